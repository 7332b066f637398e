# A dialect file of format version 1. Every later release must read it unchanged.
version: 1
id: saved/v1
target_cpus: [saved]
intrinsic_prefix: llvm.hivm.
data_layout: e-i64:64
pipes: {0: scalar, 4: in, 5: out}
scalar_pipe: scalar
local_buffer: {address_space: 6, size: 64KiB}
window: {local: 0x10000, stack: 0x20000, size: 0x100000}
cache_line: 64
assumptions:
  saved_barrier: A barrier waits for every pipe.
selectors:
  - {match: BARRIER, when: {0: [6]}, handler: fixed_barrier, assumes: [saved_barrier]}
  - match: MOV.OUT.TO.UB.*
    handler: move
    decoder: c220_normal_v1
    signature: void (local, global, i64)
    options: {direction: gm_to_local, pipe: in, local_alignment: 32}
  - match: MOV.UB.TO.OUT.*
    handler: move
    decoder: c220_normal_v1
    signature: void (global, local, i64)
    options: {direction: local_to_gm, pipe: out, local_alignment: 32}
