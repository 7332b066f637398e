# Sources:
#   [samples]  mirror-cann/asc-devkit 82b89a1: the samples add_high_performance and data_copy
#   [model]    Ascend/msmodeling 84fec85: tensor_cast/device.py
#   [pto]      hw-native-sys/pto-isa 3186c38: costmodel/arch_config.hpp and the sample tget_bandwidth
#   [hcomm]    libochao-huawei/hcomm 8958adb: device_capacity.cc and task_profiling.h
version: 1
description: Atlas A2 (910B). Servers of eight devices in a full mesh, joined by RoCE.
dialects: [ascend-dav-c220-vec/v1]
accuracy: >
  Three A2 allreduces are published. Such estimates match two within 1%, and are 43% below the third, which ran another
  kernel.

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
  hccs:
    shape: mesh
    ranks: 8
    bandwidth: 18.3GB/s         # [hcomm] what the library plans with, of a raw 28 GB/s
    latency: 110ns              # [pto] set so that one core copies a peer's tile of 4 KiB in 0.73 us
  roce:
    shape: switch
    bandwidth: 25GB/s           # [model]
    latency: 750ns              # [model] 1.5 us over two links
    queues_only: true

transports:
  roce: {network: roce, overhead: 4us}  # [hcomm] 7 us for an RDMA task, less the round trip
  urma: {network: roce, overhead: 4us}  # [hcomm] the same NIC: this chip's cores post to no other
  sdma: {overhead: 2us}                 # [pto] an asynchronous read of 4 KiB takes 2.7 us
