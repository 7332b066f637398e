# Sources:
#   [samples]  mirror-cann/asc-devkit 82b89a1: the samples add_high_performance and data_copy
#   [model]    Ascend/msmodeling 84fec85: tensor_cast/device.py
#   [hccl]     hicann/hccl 09300b7: selector/cost_model.cc and cost_table.cc
version: 1
description: Ascend 950. Boards of eight devices in a full mesh, each device with eight more ports into a Clos.
dialects: [ascend-dav-c310-vec/v1]
accuracy: >
  No measured collective on the 950 was found. For allreduce, such estimates are 1.1 to 1.7 times those of HCCL's own
  cost model with two-shot, and 3 to 4 times with one-shot.

launch:
  overhead: 2us                 # [model] the fixed cost of a vector kernel
  per_core: 40ns                # assumed to be as on the A3

core:
  count: 64                     # [samples]
  clock: 1.65GHz                # [samples]
  cycles_per_instruction: 2     # assumed to be as on the A3
  vector_bytes_per_cycle: 256   # [samples] an add takes 128 halves a cycle
  load_bandwidth: 100.9GiB/s    # assumed to be as on the A3
  store_bandwidth: 188.5GiB/s   # assumed to be as on the A3
  move_overhead: 24ns           # [samples] 64 cores read 302 MB in 881 us with moves of 128 B
  buffer_access: 10ns           # assumed
  event: 10ns                   # assumed
  barrier: 1us                  # assumed

memory:
  bandwidth: 1.6TB/s            # [samples] 64 cores read 302 MB in 186 us with moves of 128 KiB
  latency: 160ns                # [samples] lone moves of 8 KiB reach 35 GB/s

main_network: ub-mesh
networks:
  ub-mesh:
    shape: mesh
    ranks: 8
    bandwidth: 36.4GB/s         # [hccl] vector cores reach 0.65 of a link's 56 GB/s
    latency: 750ns              # [model] a round trip takes 1.5 us
  ub-clos:
    shape: switch               # no public source gives its tiers, so it is taken not to block
    bandwidth: 260GB/s          # [hccl] eight ports of 56 GB/s, of which vector cores reach 0.58
    latency: 750ns              # assumed: each link as in the mesh

transports:
  urma: {overhead: 1us}         # assumed: a descriptor's fetch and its completion
  udma: {overhead: 1us}         # assumed likewise
  sdma: {overhead: 2us}         # assumed to be as on the A3
