version: 1
id: kestrel/v1
target_cpus: [kestrel]
intrinsic_prefix: kestrel.
data_layout: e-i64:64-n64-S64
pipes: {0: scalar, 1: dma}
scalar_pipe: scalar
local_buffer: {address_space: 3, size: 64KiB}
window: {local: 0x10000, stack: 0x20000, size: 0x100000}
cache_line: 64

assumptions:
  ring_in_rank_order: The cards are cabled in a ring, in the order of their ranks.

selectors:
  - match: drain
    handler: fixed_barrier
  - match: add
    handler: scalar_atomic
    options: {op: sum, dtype: uint64}
  - match: peek
    handler: load_uncached
    options: {dtype: uint64}
  - match: neighbour
    handler: kestrel_neighbour
    signature: i64 (i64, i64)
    assumes: [ring_in_rank_order]
  - match: copy.in
    handler: move
    decoder: kestrel_rows_v1
    signature: void (local, global, i64)
    options: {direction: gm_to_local, pipe: dma, local_alignment: 16}
  - match: copy.out
    handler: move
    decoder: kestrel_rows_v1
    signature: void (global, local, i64)
    options: {direction: local_to_gm, pipe: dma, local_alignment: 16}
