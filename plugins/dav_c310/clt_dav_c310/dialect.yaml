version: 1
id: ascend-dav-c310-vec/v1
target_cpus: [dav-c310-vec]
aliases: [c310, "950", A5, dav-3510]
intrinsic_prefix: llvm.hivm.
data_layout: e-i1:8:32-i8:8:32-i16:16:32-i64:64-f16:16:32-v16:16-v32:32-n8:16:32:64-S64
local_buffer: {address_space: 6, size: 256KiB}  # Ascend C keeps the top 8 KiB, but kernels can reach it
pipes: {0: S, 1: V, 2: M, 3: MTE1, 4: MTE2, 5: MTE3, 10: FIX}
scalar_pipe: S
window: {local: 0x80000, stack: 0x100000, size: 0x1000000}
cache_line: 64
address_bits: 48
in_order_pipes: [V]
scopes: {llvm.loop.aivector_scope: V}
include: [memory_vectors.yaml, regbase.yaml]
protocols: []

registers:
  CTRL: {known: 0x1C0, assumption: atomics_off_at_entry, restore: 0x1C0, restore_meaning: atomic mode}
  MASK0: {}
  MASK1: {}
  MOV.PAD.VAL: {}
  ST.ATOMIC.CFG: {}
  FFTS.BASE.ADDR: {}
  LOOP.SIZE.OUTTOUB: &one_by_one {value: 0x200001, known: 0xFFFFFFFFFFFFFFFF, assumption: single_loops_at_entry}
  LOOP.SIZE.UBTOOUT: *one_by_one
  LOOP1.STRIDE.OUTTOUB: {}
  LOOP2.STRIDE.OUTTOUB: {}
  LOOP1.STRIDE.UBTOOUT: {}
  LOOP2.STRIDE.UBTOOUT: {}
  LOOP0.STRIDE.NDDMA: {}
  LOOP1.STRIDE.NDDMA: {}
  LOOP2.STRIDE.NDDMA: {}
  LOOP3.STRIDE.NDDMA: {}
  LOOP4.STRIDE.NDDMA: {}
  PAD.CNT.NDDMA: {}
  PAD.VAL.NDDMA: {}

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
  plain_vector_arithmetic: >-
    The saturation bits of CTRL are at their defaults: integer arithmetic wraps, floats follow IEEE 754, and a
    conversion to an integer saturates.
  single_loops_at_entry: >-
    Both loop-size registers hold 1 x 1 when a kernel starts. Compiler-generated kernels never set them.
  compact_filler: >-
    A load in compact mode fills up to the block boundary after its last burst only, whatever its right pad count.
  long_burst_count: >-
    A burst count above the documented 4095 is honoured, since its field has 21 bits.
  local_move_in_blocks: >-
    MOV.UB.TO.UB.v310 counts its length and gaps in blocks of 32 bytes, as its C220 form does.
  nd_move_writes_elements_only: >-
    ND.DMA without padding writes its elements and nothing else: no filler up to a block boundary.
  atomic_returns_old_value: >-
    A scalar atomic returns the value that memory held before it.

spellings: {
  b8: uint8, b16: uint16, b32: uint32,
  u8: uint8, u16: uint16, u32: uint32, u64: uint64, s8: int8, s16: int16, s32: int32, s64: int64,
  f16: float16, fp16: float16, bf16: bfloat16, f32: float32, fp32: float32, e4m3: float8_e4m3, e5m2: float8_e5m2,
  v256i8: int8, v128i16: int16, v64i32: int32, v32i64: int64,
  v256s8: int8, v128s16: int16, v64s32: int32, v32s64: int64,
  v256u8: uint8, v128u16: uint16, v64u32: uint32, v32u64: uint64,
  v128f16: float16, v128bf16: bfloat16, v64f32: float32,
  ADD: sum, MAX: max, MIN: min, AND: and, OR: or, XOR: xor, EXCH: exchange,
  add: sum, sub: subtract, mul: multiply,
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
  - match: MOVEMASK.V300
    when: {0: [0]}
    handler: set_register
    signature: void (i64, i64)
    options: {register: MASK0, argument: 1}
  - match: MOVEMASK.V300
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
  # No device intrinsic: with this, clt compile marks where the vendor's compiler adds events by itself.
  - match: AUTO.SYNC
    handler: accessor_events
    signature: void (ptr, i64, i64)
    options: {event: 8, pipes: [V, MTE2, MTE3]}
  - match: SET.CROSS.CORE
    handler: signal_cores
    options: {marker: 1, mode_bits: [5, 4], flag_bits: [11, 8], scopes: {0: launch, 1: block}}
  - {match: "WAIT.FLAG.DEV.PIPE.{IMM,REG}", handler: wait_cores, signature: "void (i64, i64)", options: {flags: 16}}
  - match: GET.{BUF,BUFI}.mode
    when: {2: [0]}
    handler: get_lock
    signature: void (i64, i64, i64)
    options: {locks: 32, blocking: true}
  - match: GET.{BUF,BUFI}.mode
    when: {2: [1]}
    handler: get_lock
    signature: void (i64, i64, i64)
    options: {locks: 32, blocking: false}
  - match: RLS.{BUF,BUFI}.mode
    when: {2: [0]}
    handler: release_lock
    signature: void (i64, i64, i64)
    options: {locks: 32, chained: false}
  - match: RLS.{BUF,BUFI}.mode
    when: {2: [1]}
    handler: release_lock
    signature: void (i64, i64, i64)
    options: {locks: 32, chained: true}

  # Scalar atomics
  - match: atom.{ADD,MAX,MIN,AND,OR,XOR,EXCH}.G.{s32,u32,s64,u64,fp16,bf16,fp32}
    handler: scalar_atomic
    signature: scalar (global, scalar, i32)
    options: {op: $1, dtype: $2, hints: 1}
    assumes: [atomic_returns_old_value]
  - match: atom.{ADD,MAX,MIN,AND,OR,XOR,EXCH}.S.{s32,u32,fp16,bf16,fp32}
    handler: scalar_atomic
    signature: scalar (local, scalar, i32)
    options: {op: $1, dtype: $2, hints: 1}
    assumes: [atomic_returns_old_value]
  - match: atom.CAS.{G,S}.{s32,u32,s64,u64,fp32}
    handler: scalar_atomic
    signature: scalar (ptr, scalar, scalar, i32)
    options: {op: compare_exchange, dtype: $2, hints: 1}
    assumes: [atomic_returns_old_value]

  # Sorting is as on C220. The other operations on whole tensors are in memory_vectors.yaml.
  - {match: VBS32.V300.f16, handler: alias, options: {to: CLT.VBS32.f16}}
  - {match: VBS32.V300.f32, handler: alias, options: {to: CLT.VBS32.f32}}
  - {match: VMRGSORT.f16.V300, handler: alias, options: {to: CLT.VMRGSORT.f16.V220}}
  - {match: VMRGSORT.f32.V300, handler: alias, options: {to: CLT.VMRGSORT.f32.V220}}

  # Moves
  - match: "SET.{LOOP.SIZE.OUTTOUB,LOOP1.STRIDE.OUTTOUB,LOOP2.STRIDE.OUTTOUB}"
    <<: &sets_its_register {handler: set_register, signature: void (i64), options: {register: $1}}
  - match: "SET.{LOOP.SIZE.UBTOOUT,LOOP1.STRIDE.UBTOOUT,LOOP2.STRIDE.UBTOOUT}"
    <<: *sets_its_register
  - match: "SET.{LOOP0.STRIDE.NDDMA,LOOP1.STRIDE.NDDMA,LOOP2.STRIDE.NDDMA,LOOP3.STRIDE.NDDMA,LOOP4.STRIDE.NDDMA}"
    <<: *sets_its_register
  - match: "SET.{PAD.CNT.NDDMA,PAD.VAL.NDDMA}"
    <<: *sets_its_register
  - match: MOV.UB.TO.UB.v310
    handler: move
    decoder: c310_align_v2_v1
    signature: void (local, local, i64)
    options: &move {direction: local_to_local, pipe: V, local_alignment: 32, empty: empty_move_does_nothing}
    assumes: [local_move_in_blocks]
  - match: MOV.OUT.TO.UB.ALIGN.V2.{u8,s8,u16,s16,u32,s32,f16,bf16,f32,e4m3,e5m2}.DV
    handler: move
    decoder: c310_align_v2_v1
    signature: void (local, global, i64, i64)
    options: &load {<<: *move, direction: gm_to_local, pipe: MTE2, aligned_global: true, dtype: $1}
  - match: ND.DMA.OUT.TO.UB.{b8,b16,b32}
    handler: move
    decoder: c310_nd_v1
    signature: void (local, global, i64, i64)
    options: *load
    assumes: [nd_move_writes_elements_only]
  - match: MOV.UB.TO.OUT.ALIGN.V2.DV
    handler: move
    decoder: c310_align_v2_v1
    signature: void (global, local, i64, i64)
    options:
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
