version: 1
id: ascend-dav-c220-vec/v1
aliases: [c220, 910B, 910C, A2, A3, dav-2201]
target_cpus: [dav-c220-vec]
intrinsic_prefix: llvm.hivm.
data_layout: e-i1:8:32-i8:8:32-i16:16:32-i64:64-f16:16:32-v16:16-v32:32-n64-S64
local_buffer: {address_space: 6, size: 192KiB}
pipes: {0: S, 1: V, 2: M, 3: MTE1, 4: MTE2, 5: MTE3, 10: FIX}
scalar_pipe: S
window: {local: 0x80000, stack: 0x100000, size: 0x1000000}
cache_line: 64
address_bits: 48
include: [memory_vectors.yaml]
protocols: {hcomm.aiv_urma: hcomm_c220_urma_v1}

registers:
  CTRL: {known: 0x1C0, assumption: atomics_off_at_entry, restore: 0x1C0, restore_meaning: atomic mode}
  MASK0: {}
  MASK1: {}
  MOV.PAD.VAL: {}
  ST.ATOMIC.CFG: {}
  FFTS.BASE.ADDR: {}

assumptions:
  atomics_off_at_entry: >-
    Atomic mode (CTRL bits 8 to 6) is off when a kernel starts. Compiler-generated kernels rely on this.
  atomic_mode_sampled_at_issue: >-
    A move uses the atomic mode that CTRL held when it was issued. Vendor code clears the mode right after the move.
  empty_move_does_nothing: >-
    A move whose length or one of whose counts is 0 transfers nothing and orders nothing.
  sub_block_numbering: >-
    Unless the case gives sub-blocks, a launch has vector cores only: GET.SUBBLOCKID is 0 and GET.SUBBLOCKDIM is 1.
  inferred_launch_signature: >-
    GET.COREID and GET.PARA.BASE take nothing and return a 64-bit value. Only their names are public.
  uncached_load: >-
    LD.DEV bypasses the scalar data cache, as ST.DEV does, and zero-extends what it reads.
  atomic_lines_only: >-
    DCCI.DST of kind 3 maintains only lines of scalar atomic stores, and so publishes no ordinary store.
  cross_core_base_preset: >-
    The build sets the cross-core base address (FFTS.BASE.ADDR) before the kernel's first cross-core signal.

spellings: {
  b8: uint8, b16: uint16, b32: uint32,
  u8: uint8, u16: uint16, u32: uint32, u64: uint64, s8: int8, s16: int16, s32: int32, s64: int64,
  f16: float16, bf16: bfloat16, f32: float32,
}

selectors:
  # Launch
  - {match: GET.BLOCK.IDX, handler: launch_value, options: {value: block}}
  - {match: GET.BLOCK.NUM, handler: launch_value, options: {value: blocks}}
  - {match: GET.SUBBLOCKID, handler: launch_value, options: {value: sub_block}, assumes: [sub_block_numbering]}
  - {match: GET.SUBBLOCKDIM, handler: launch_value, options: {value: sub_blocks}, assumes: [sub_block_numbering]}
  - {match: GET.COREID, handler: launch_value, options: {value: core_id}, assumes: [inferred_launch_signature]}
  - match: GET.PARA.BASE
    handler: launch_value
    options: {value: parameter_table}
    assumes: [inferred_launch_signature]
  - {match: GET.SYS.VA.BASE, handler: launch_value, options: {value: system_base}}
  - {match: GET.SYS.CNT, handler: clock}
  - {match: TRAP, handler: trap, signature: void ()}

  # Bits and registers
  - {match: SBITSET0, handler: write_bit, signature: "i64 (i64, i64)", options: {to: 0}}
  - {match: SBITSET1, handler: write_bit, signature: "i64 (i64, i64)", options: {to: 1}}
  - {match: SFF0, handler: find_first_zero, signature: i64 (i64)}
  - {match: CLZ, handler: count_leading_zeros, signature: i64 (i64)}
  - {match: BCNT1, handler: count_ones, signature: i64 (i64)}
  - {match: GET.CTRL, handler: get_register, options: {register: CTRL}}
  - match: SET.{CTRL,MOV.PAD.VAL,ST.ATOMIC.CFG,FFTS.BASE.ADDR}
    handler: set_register
    signature: void (i64)
    options: {register: $1}
  - match: MOVEMASK
    when: {0: [0]}
    handler: set_register
    signature: void (i64, i64)
    options: {register: MASK0, argument: 1}
  - match: MOVEMASK
    when: {0: [1]}
    handler: set_register
    signature: void (i64, i64)
    options: {register: MASK1, argument: 1}

  # The scalar cache, and accesses that bypass it
  - {match: DCCI, when: {1: [0, 1]}, handler: flush_cache, signature: "void (global, i64)"}
  - {match: DCCI.UB, when: {1: [0, 1]}, handler: flush_cache, signature: "void (local, i64)"}
  - {match: DCCI.DST, when: {1: [0, 1], 2: [0, 2]}, handler: flush_cache, signature: "void (global, i64, i64)"}
  - {match: DCCI.DST.UB, when: {1: [0, 1], 2: [0, 2]}, handler: flush_cache, signature: "void (local, i64, i64)"}
  - {match: "DCCI.{DST,DST.UB}", when: {1: [0, 1], 2: [1]}, handler: ignore, signature: "void (ptr, i64, i64)"}
  - match: DCCI.{DST,DST.UB}
    when: {1: [0, 1], 2: [3]}
    handler: ignore
    signature: void (ptr, i64, i64)
    assumes: [atomic_lines_only]
  - {match: DSB, when: {0: [0, 1, 2, 3]}, handler: fence, signature: void (i64)}
  - match: ST.DEV.{u8,u16,u32,s32,u64,s64,f32}
    handler: store_uncached
    options: {dtype: $1, offset_bits: 16}
  - match: LD.DEV.{u8,u16,u32,u64}.GM
    handler: load_uncached
    signature: i64 (global, i64)
    options: {dtype: $1, offset_bits: 16}
    assumes: [uncached_load]

  # Ordering. What pipes 7 to 9 are is not public, so a barrier on one is an unknown action.
  - {match: BARRIER, when: {0: [0, 1, 2, 3, 4, 5, 6, 10]}, handler: barrier, options: {all: 6}}
  - {match: "SET.FLAG.{IMM,REG}", handler: set_event, options: {events: 8}}
  - {match: "WAIT.FLAG.{IMM,REG}", handler: wait_event, options: {events: 8}}
  # Not a device intrinsic: this is how `clt compile` marks the vendor compiler's automatic events.
  - match: AUTO.SYNC
    handler: accessor_events
    signature: void (ptr, i64, i64)
    options: {event: 8, pipes: [V, MTE2, MTE3]}
  - match: SET.CROSS.CORE
    handler: signal_cores
    options:
      marker: 1
      mode_bits: [5, 4]
      flag_bits: [11, 8]
      scopes: {0: launch, 1: block}
      base_register: FFTS.BASE.ADDR
  - {match: WAIT.FLAG.DEV.REG, handler: wait_cores, signature: void (i64), options: {pipe: S, flags: 16}}

  # Moves
  - match: MOV.OUT.TO.UB.v220
    handler: move
    decoder: c220_normal_v1
    signature: void (local, global, i64)
    options: &move {direction: gm_to_local, pipe: MTE2, local_alignment: 32, empty: empty_move_does_nothing}
  - match: MOV.OUT.TO.UB.ALIGN.{b8,b16,b32}.V220
    handler: move
    decoder: c220_normal_v1
    signature: void (local, global, i64, i64)
    options: {<<: *move, dtype: $1}
  - match: MOV.UB.TO.OUT.v220.1
    handler: move
    decoder: c220_normal_v1
    signature: void (global, local, i64)
    options: &store
      <<: *move
      direction: local_to_gm
      pipe: MTE3
      atomic:
        register: CTRL
        dtype_bits: [8, 6]
        dtypes: {1: float32, 2: float16, 3: int16, 4: int32, 5: int8, 6: bfloat16}
        op_bits: [10, 9]
        ops: {0: sum, 1: max, 2: min}
        assumes: atomic_mode_sampled_at_issue
  - match: MOV.UB.TO.OUT.ALIGN.{b8,b16,b32}.V220
    handler: move
    decoder: c220_normal_v1
    signature: void (global, local, i64, i64)
    options: {<<: *store, dtype: $1}
  - match: MOV.UB.TO.UB.v220
    handler: move
    decoder: c220_normal_v1
    signature: void (local, local, i64)
    options: {<<: *move, direction: local_to_local, pipe: V}
