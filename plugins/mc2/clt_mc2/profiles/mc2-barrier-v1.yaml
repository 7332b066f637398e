version: 1
id: mc2-barrier/v1
description: The host of distribute_barrier, apart from each chip's context

parameters:
  buffer_size: {default: 200MiB, min: 1MiB, description: HCCL_BUFFSIZE}

derived: {operator_version: 2, communicators: 1, communicator: 0}

entry: distribute_barrier
blocks: cores
max_ranks: 1024

compile:
  hccl_groups: 1
  define: {DTYPE_X_REF: half, ORIG_DTYPE_X_REF: DT_FLOAT16}

regions:
  x: {size: 32}
  workspace: {size: 16MiB + 512 * blocks}
  tiling:
    init:
      - {name: for the runtime, zeros: 576}
      - {struct: [{u32: [ranks, rank, blocks]}, {u64: [local_buffer_size, buffer_size]}, {u64: 0}]}

args:
  - {when: has_cross_core_base, value: 0}
  - {address: context}
  - {address: x}
  - {value: 0, count: 2}
  - {address: x}
  - {address: workspace}
  - {address: tiling}
