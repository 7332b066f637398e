# Sources:
#   [samples]  mirror-cann/asc-devkit 82b89a1: the samples add_high_performance and data_copy
#   [model]    Ascend/msmodeling 84fec85: tensor_cast/device.py
#   [pto]      hw-native-sys/pto-isa 3186c38: costmodel/arch_config.hpp and the sample tget_bandwidth
#   [hcomm]    libochao-huawei/hcomm 8958adb: device_capacity.cc and task_profiling.h
#   [hixl]     xiaojia151/Hixl: benchmarks/
#   [papers]   arXiv 2506.12708 and 2607.06202, as their readers report them
version: 1
description: Atlas A3 (910C). A rank is one of a chip's two dies; 16 dies share a tier of switches, in a pod of 768.
dialects: [ascend-dav-c220-vec/v1]
accuracy: >
  On published A3 measurements of collectives and MoE at 8 to 32 ranks, half of such estimates are within about 10%, and
  all within 30%.

launch:
  overhead: 2us                 # [model] the fixed cost of a vector kernel
  per_core: 40ns                # [samples] a task outlasts its cores by 2 us more on 48 cores than on one

core:
  count: 48                     # [samples]
  clock: 1.85GHz                # [samples]
  cycles_per_instruction: 2     # assumed, with an eye on the measured MoE dispatch
  vector_bytes_per_cycle: 256   # [samples] an add takes 128 halves a cycle
  load_bandwidth: 100.9GiB/s    # [pto] the cost model
  store_bandwidth: 188.5GiB/s   # [pto] the cost model
  move_overhead: 11ns           # [samples] 48 cores read 302 MB in 548 us with moves of 128 B
  buffer_access: 10ns           # assumed
  event: 10ns                   # assumed
  barrier: 1us                  # assumed

memory:
  bandwidth: 1.5TB/s            # [samples] 48 cores read 302 MB in 203 us with moves of 128 KiB
  latency: 115ns                # [samples] lone moves of 8 KiB reach 43 GB/s inwards and 51 GB/s outwards

main_network: hccs
networks:
  die-to-die:
    shape: mesh
    ranks: 2
    bandwidth: 224GB/s          # [model]
    latency: 200ns              # [model]
  hccs:
    shape: clos
    ranks: 768
    ranks_per_leaf: 16
    bandwidth: 165GB/s          # [papers] reads reach 164 to 167 GB/s, of a raw 196
    write_efficiency: 0.75      # [hixl] large writes reach 124 GB/s
    latency: 205ns              # [papers] a read over one tier takes 0.929 us: four links and the memory
    uplink_latency: 390ns       # [papers] and over two tiers 2.5 us
  roce:
    shape: switch
    bandwidth: 25GB/s           # assumed to be as on the A2
    latency: 750ns              # assumed likewise
    queues_only: true

transports:
  roce: {network: roce, overhead: 4us}  # [hcomm] 7 us for an RDMA task, less the round trip
  urma: {network: roce, overhead: 4us}  # [hcomm] the same NIC: this chip's cores post to no other
  sdma: {overhead: 2us}                 # [pto] an asynchronous read of 4 KiB takes 2.7 us
