# The register-vector intrinsics. A name's last suffix, such as v64f32, gives the type of its lanes.
# Mode x leaves inactive lanes undefined, z zeroes them, and m takes them from an extra first operand.
version: 1
part: true

registers:
  NEXT.VARIABLES: {known: 0xFFFFFFFFFFFFFFFF}  # no hardware register: see CLT.variables

assumptions:
  predicate_bit_per_byte: >-
    A predicate has one bit for each byte of a vector, and a lane is active if the bit of its first byte is set.
  inactive_lanes_undefined: >-
    The inactive lanes of a result in .x mode are undefined.
  vector_accesses_in_order: >-
    In IR that clt compile did not make, the loads and stores of a vector function take effect in program order. A
    missing mem.bar is not detected there.
  carry_chain_is_64_bit_add: >-
    vaddc on the low words, then vaddcs with its carry on the high words, is an addition of 64-bit lanes.
  pairwise_load: >-
    vldsx2 reads 512 bytes, and parts their even elements from the odd ones.
  native_64_bit_lanes: >-
    Vector intrinsics on 32 lanes of 64 bits exist only in IR from clt compile. They stand for the sequences of
    32-bit operations that the vendor's compiler emits.
  rounded_register_functions: >-
    Division, square root, exponential and logarithm of registers are rounded correctly. The device may be off by one
    unit in the last place.
  unaligned_streams: >-
    An unaligned load takes its first bytes from the block that it was prepared with. An unaligned store writes up to
    the last block boundary, and leaves the rest to the next store or the closing one.

spellings: {
  f8e4m3: float8_e4m3, f8e5m2: float8_e5m2, f8e8m0: float8_e8m0, hif8: hifloat8,
  f4e2m1x2: float4_e2m1, f4e1m2x2: float4_e1m2, s4x2: int4,
  b8: uint8, b16: uint16, b32: uint32,
  u8: uint8, u16: uint16, u32: uint32, s8: int8, s16: int16, s32: int32, s64: int64,
  f16: float16, bf16: bfloat16, f32: float32,
  add: sum, sub: subtract, mul: multiply, div: divide, neg: negate, rec: reciprocal,
  shl: shift_left_signed, shr: shift_right_signed,
  lrelu: leaky_relu, prelu: leaky_relu, absdif: absolute_difference, mula: add_product, madd: multiply_add,
  dup: lowest, dupm: highest, dhist: false, chist: true,
}

selectors:
  # Vector functions. The three marks are not device intrinsics: clt compile writes them.
  - {match: CLT.begin.function, handler: c310_vector_function_begin, signature: i32 ()}
  - {match: CLT.end.function, handler: c310_vector_function_end, signature: void ()}
  - {match: CLT.variables, handler: c310_vector_variables, signature: "void (i32, i32)"}
  - match: mem.bar.{vst.vld,vld.vst,vst.vst,vst.ld,vst.st,vld.st,st.vld,st.vst,ld.vst,st.ld,ld.st,st.st,vv.all,vs.all,sv.all,ss.all}
    handler: c310_memory_barrier
    signature: void ()
    options: {between: $1}

  # Predicates
  - match: pset.{b8,b16,b32}
    when: &patterns {0: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15]}
    handler: c310_predicate_pattern
    signature: vec256 (i32)
    options: {dtype: $1}
  - match: pge.{b8,b16,b32}
    when: *patterns
    handler: c310_predicate_pattern
    signature: vec256 (i32, i32)
    options: {dtype: $1}
  - match: plt.{b8,b16,b32}.v300
    handler: c310_predicate_first
    signature: "{vec256 i32}|vec256 (i32)"
    options: {dtype: $1}
  - {match: "pltm.{b8,b16,b32}.v300", handler: c310_predicate_first_in_pass, signature: "vec256 (int, i32)", options: {dtype: $1}}
  - {match: "movp.{b16,b32}", handler: c310_predicate_from_mask_registers, signature: vec256 (), options: {dtype: $1}}
  - {match: "movvp.{b16,b32}", handler: c310_predicate_from_vector, signature: "vec256 (vec2048, int)", options: {dtype: $1}}
  - {match: "p{and,or,xor}.z", handler: c310_predicate_logic, signature: "vec256 (vec256, vec256, vec256)", options: {op: $1}}
  - {match: psel, handler: c310_predicate_logic, signature: "vec256 (vec256, vec256, vec256)", options: {op: select}}
  - {match: pnot.z, handler: c310_predicate_logic, signature: "vec256 (vec256, vec256)", options: {op: not}}
  - {match: pmov.z, handler: c310_predicate_logic, signature: "vec256 (vec256, vec256)", options: {op: move}}
  - {match: ppack.z, when: {1: [0, 1]}, handler: c310_predicate_pack, signature: "vec256 (vec256, i32)"}
  - {match: punpack, when: {1: [0, 1]}, handler: c310_predicate_unpack, signature: "vec256 (vec256, i32)"}
  - match: p{intlv,dintlv}.{b8,b16,b32}
    handler: c310_predicate_shuffle
    signature: "{vec256 vec256} (vec256, vec256)"
    options: {shuffle: $1, dtype: $2}

  # Aligned loads and stores. Offsets count bytes.
  - match: vldsx1.v*
    when: {2: &single_loads [0, 1, 2, 3, 6, 7, 8, 9, 13, 14, 15, 16, 17, 18, 20], 3: [0]}
    handler: c310_vector_load
    signature: vec2048 (local, i32, i32, i32)
  - match: vldsx1.post.v*
    when: {2: *single_loads, 3: [1]}
    handler: c310_vector_load
    signature: "{vec2048 local} (local, i32, i32, i32)"
    options: &post {post: true}
  - match: vldsx2.v*
    when: {2: &paired_loads [10, 11, 12, 19], 3: [0]}
    handler: c310_vector_load_pairs
    signature: "{vec2048 vec2048} (local, i32, i32, i32)"
    assumes: [pairwise_load]
  - match: vldsx2.post.v*
    when: {2: *paired_loads, 3: [1]}
    handler: c310_vector_load_pairs
    signature: "{vec2048 vec2048 local} (local, i32, i32, i32)"
    options: *post
    assumes: [pairwise_load]
  - match: vstsx1.v*
    when: {3: &single_stores [0, 1, 2, 3, 4, 5, 6, 7, 10, 12], 4: [0]}
    handler: c310_vector_store
    signature: void (vec2048, local, i32, i32, i32, vec256)
  - match: vstsx1.post.v*
    when: {3: *single_stores, 4: [1]}
    handler: c310_vector_store
    signature: local (vec2048, local, i32, i32, i32, vec256)
    options: *post
  - match: vstsx2.v*
    when: {4: [8, 9, 11], 5: [0]}
    handler: c310_vector_store_pairs
    signature: void (vec2048, vec2048, local, i32, i32, i32, vec256)
  - {match: vsldb.v*, when: {2: [0]}, handler: c310_vector_load_blocks, signature: "vec2048 (local, i32, i32, vec256)"}
  - match: vsldb.post.v*
    when: {2: [1]}
    handler: c310_vector_load_blocks
    signature: "{vec2048 local} (local, i32, i32, vec256)"
    options: *post
  - match: vsstb.v*
    when: {3: [0]}
    handler: c310_vector_store_blocks
    signature: void (vec2048, local, i32, i32, vec256)
  - match: vsstb.post.v*
    when: {3: [1]}
    handler: c310_vector_store_blocks
    signature: local (vec2048, local, i32, i32, vec256)
    options: *post
  - {match: plds.b8, when: {2: [0, 1, 2], 3: [0]}, handler: c310_predicate_load, signature: "vec256 (local, i32, i32, i32)"}
  - match: plds.post.b8
    when: {2: [0, 1, 2], 3: [1]}
    handler: c310_predicate_load
    signature: "{vec256 local} (local, i32, i32, i32)"
    options: *post
  - match: psts.b8
    when: {3: [0, 1], 4: [0]}
    handler: c310_predicate_store
    signature: void (vec256, local, i32, i32, i32)
  - match: psts.post.b8
    when: {3: [0, 1], 4: [1]}
    handler: c310_predicate_store
    signature: local (vec256, local, i32, i32, i32)
    options: *post

  # Unaligned loads and stores
  - {match: init.vector.align.data, handler: c310_stream_start, signature: vec256 ()}
  - {match: vldas, handler: c310_stream_prime, signature: vec256 (local)}
  - match: vldus.v*
    handler: c310_stream_load
    signature: "{vec2048 vec256 local}|{vec2048 vec256} (local, vec256)"
    assumes: &streams [unaligned_streams]
  - {match: vldus.post.v*, handler: c310_stream_load, signature: "{vec2048 vec256 local} (local, vec256, i32)", assumes: *streams}
  - match: vstus.post.v*
    handler: c310_stream_store
    signature: "{vec256 local} (vec2048, local, i32, vec256)"
    assumes: *streams
  - match: pstu.{b16,b32}
    handler: c310_stream_store_predicate
    signature: "{vec256 local} (vec256, local, vec256)"
    options: {dtype: $1}
    assumes: *streams
  - {match: vstas, when: {3: [0]}, handler: c310_stream_close, signature: "void (vec256, local, i32, i32)"}
  - {match: vstas.post, when: {3: [1]}, handler: c310_stream_close, signature: "local (vec256, local, i32, i32)", options: *post}
  - match: vstur
    when: {3: [0, 1], 4: [0]}
    handler: c310_stream_store_squeezed
    signature: vec256 (vec2048, local, vec256, i32, i32)
    assumes: *streams
  - {match: vstar, when: {2: [0]}, handler: c310_stream_close_squeezed, signature: "void (vec256, local, i32)"}
  - {match: sprclr, when: {0: [74]}, handler: c310_stream_clear_count, signature: void (int)}
  - {match: sprsts, when: {0: [74], 3: [0]}, handler: c310_stream_store_count, signature: "void (int, local, i32, i32)"}
  - {match: CLT.GET.AR, handler: vector_get_result, signature: i64 (), options: {result: AR}}

  # Gathers and scatters
  - {match: vgather2.v300.v*, handler: c310_vector_gather, signature: &gather "vec2048 (local, vec2048, vec256)", options: {index_size: 2}}
  - {match: vgather2.bc.v*, handler: c310_vector_gather, signature: *gather, options: {index_size: 4}}
  - {match: "vgatherb.{v300,v310}.v*", handler: c310_vector_gather_blocks, signature: *gather}
  - {match: vscatter.v*.v300, handler: c310_vector_scatter, signature: "void (vec2048, local, vec2048, vec256)"}

  # Fills and shuffles
  - {match: "{vbr,vbr.signed}.v*", handler: c310_vector_fill, signature: vec2048 (scalar)}
  - {match: vdups.z.v*, handler: c310_vector_fill, signature: "vec2048 (scalar, vec256, i32)"}
  - {match: vdups.m.v*, handler: c310_vector_fill, signature: "vec2048 (vec2048, scalar, vec256, i32)", options: {mode: m}}
  - match: v{dup,dupm}.z.v*
    handler: c310_vector_spread
    signature: vec2048 (vec2048, vec256, i32)
    options: {lane: $1, mode: z}
  - match: v{dup,dupm}.m.v*
    handler: c310_vector_spread
    signature: vec2048 (vec2048, vec2048, vec256, i32)
    options: {lane: $1, mode: m}
  - {match: vci.v*, when: {1: [0, 1]}, handler: c310_vector_indices, signature: "vec2048 (scalar, i32)"}
  - {match: vsel.v*, handler: c310_vector_select, signature: &binary "vec2048 (vec2048, vec2048, vec256)"}
  - {match: vmov.m.v*, handler: c310_vector_select, signature: *binary, options: {mode: m}}
  - match: v{intlv,dintlv}.v*
    handler: c310_vector_shuffle
    signature: "{vec2048 vec2048} (vec2048, vec2048)"
    options: {shuffle: $1}
  - {match: vselr.v*, handler: c310_vector_permute, signature: "vec2048 (vec2048, vec2048)"}
  - {match: vpack.x.v*, when: {1: [0, 1]}, handler: c310_vector_pack, signature: "vec2048 (vec2048, i32)"}
  - match: v{s,z}unpack.v*
    when: {1: [0, 1]}
    handler: c310_vector_unpack
    signature: vec2048 (vec2048, i32)
    options: {extend: $1}
  - {match: vsqz.x.v*, when: {2: [0, 1]}, handler: c310_vector_squeeze, signature: "vec2048 (vec2048, vec256, i32)"}
  - {match: vusqz.m.v*, handler: c310_vector_unsqueeze, signature: &unary "vec2048 (vec2048, vec256)"}

  # Arithmetic. A form with `.subnormal` stands for the vendor's longer sequence that does not flush them to zero.
  # vlog2 and vlog10 stand for such sequences too.
  - <<: &lanewise {handler: c310_vector_binary, assumes: [plain_vector_arithmetic]}
    match: v{add,sub,mul,max,min,shl,shr,absdif}.{s,u}.{x,z}.v*
    signature: *binary
    options: &signed {op: $1, sign: $2, mode: $3}
  - <<: *lanewise
    match: v{add,sub,mul,max,min,shl,shr,absdif}.{s,u}.{m}.v*
    signature: &ternary vec2048 (vec2048, vec2048, vec2048, vec256)
    options: *signed
  - <<: *lanewise
    match: v{add,mul,max,min,shl,shr}s.{s,u}.{x,z}.v*
    signature: &with_scalar vec2048 (vec2048, scalar, vec256)
    options: *signed
  - <<: *lanewise
    match: v{add,mul,max,min,shl,shr}s.{s,u}.{m}.v*
    signature: &merging_with_scalar vec2048 (vec2048, vec2048, scalar, vec256)
    options: *signed
  - {<<: *lanewise, match: "v{add,sub,mul,max,min}.v*.x", signature: *binary, options: {op: $1}}
  - {<<: *lanewise, match: "v{and,or,xor,prelu}.{x,z}.v*", signature: *binary, options: &signless {op: $1, mode: $2}}
  - {<<: *lanewise, match: "v{and,or,xor,prelu}.{m}.v*", signature: *ternary, options: *signless}
  - {<<: *lanewise, match: "v{abs,neg,not,relu}.{x,z}.v*", signature: *unary, options: *signless}
  - {<<: *lanewise, match: "v{abs,neg,not,relu}.{m}.v*", signature: *binary, options: *signless}
  - {<<: *lanewise, match: "v{lrelu}.{x,z}.v*", signature: *with_scalar, options: *signless}
  - {<<: *lanewise, match: "v{lrelu}.{m}.v*", signature: *merging_with_scalar, options: *signless}
  - {<<: *lanewise, match: "v{mula}.{s,u}.{m,z}.v*", signature: *ternary, options: {<<: *signed, accumulates: true}}
  - {<<: *lanewise, match: "v{madd}.{m,z}.v*", signature: *ternary, options: {<<: *signless, accumulates: true}}
  - <<: *lanewise
    match: vaxpy.{m,z}.v*
    signature: *merging_with_scalar
    options: {op: add_product, mode: $1, accumulates: true}
  - <<: &rounded {handler: c310_vector_binary, assumes: [plain_vector_arithmetic, rounded_register_functions]}
    match: v{div}.{s,u}.{x,z}.v*
    signature: *binary
    options: *signed
  - {<<: *rounded, match: "v{div}.{s,u}.{m}.v*", signature: *ternary, options: *signed}
  - {<<: *rounded, match: "v{exp,ln,log2,log10,sqrt,rsqrt,rec}.{x,z}.v*", signature: *unary, options: *signless}
  - {<<: *rounded, match: "v{exp,ln,log2,log10,sqrt,rsqrt,rec}.{m}.v*", signature: *binary, options: *signless}
  - {<<: *rounded, match: "v{div}.subnormal.{z}.v*", signature: *binary, options: &exact {<<: *signless, subnormals: true}}
  - {<<: *rounded, match: "v{exp,ln,log2,log10,sqrt}.subnormal.{z}.v*", signature: *unary, options: *exact}
  - match: "{vexpdif,vexpdif.interleave}.{v64f32,v128f16}"
    when: {3: [0, 1]}
    handler: c310_vector_exponential_of_difference
    signature: vec2048 (vec2048, vec2048, vec256, i32)
    assumes: [rounded_register_functions]
  - match: vmulscvt.v128f16
    when: {3: [0, 1]}
    handler: c310_vector_scale_to_halves
    signature: vec2048 (vec2048, scalar, vec256, i32)
  - match: vmull.{v64s32,v64u32}
    handler: c310_vector_wide_product
    signature: "{vec2048 vec2048} (vec2048, vec2048, vec256)"
  - match: v{add,sub}c.{v64s32,v64u32}
    handler: c310_vector_add_low
    signature: "{vec2048 vec256} (vec2048, vec2048, vec256)"
    options: {op: $1}
  - match: v{add,sub}cs.{v64s32,v64u32}
    handler: c310_vector_add_high
    signature: "{vec2048 vec256} (vec2048, vec2048, vec256, vec256)"
    options: {op: $1}

  # Comparisons and reductions
  - match: vcmp.{eq,ne,lt,le,gt,ge}.{s,u}.z.v*
    handler: c310_vector_compare
    signature: vec256 (vec2048, vec2048, vec256)
    options: &relation {relation: $1, sign: $2}
  - match: vcmps.{eq,ne,lt,le,gt,ge}.{s,u}.z.v*
    handler: c310_vector_compare
    signature: vec256 (vec2048, scalar, vec256)
    options: *relation
  - {match: "vc{add,max,min}.{s,u}.x.v*", handler: c310_vector_reduce, signature: *unary, options: {op: $1, sign: $2, over: vector}}
  - {match: "vcg{add,max,min}.{s,u}.x.v*", handler: c310_vector_reduce, signature: *unary, options: {op: $1, sign: $2, over: block}}
  - {match: vcpadd.x.v*, handler: c310_vector_reduce, signature: *unary, options: {op: sum, over: pair}}
  - match: "{dhist,chist}v2.m"
    when: {3: [0, 1]}
    handler: c310_vector_histogram
    signature: vec2048 (vec2048, vec2048, vec256, i32)
    options: {cumulative: $1}

  # Conversions. Each pair of types has only the immediates that it needs.
  - match: vtrc.{f16,bf16,f32}.{x,z}
    handler: c310_vector_round
    signature: vec2048 (vec2048, i32, vec256)
    options: {dtype: $1, mode: $2}
  - <<: &part
      handler: c310_vector_convert
      signature: vec2048 (vec2048, vec256, i32)
      options: &pair {source: $1, result: $2, mode: $3, immediates: [part]}
    match: vcvtff.{f16,bf16,f8e4m3,f8e5m2,hif8}2{f32}.{x,z}
  - {<<: *part, match: "vcvtff.{hif8}2{f16}.{x,z}"}
  - {<<: *part, match: "vcvtff.{f8e8m0}2{bf16}.{x,z}"}
  - {<<: *part, match: "vcvtff.{bf16}2{f8e8m0}.{x,z}"}
  - {<<: *part, match: "vcvtff2.{f4e2m1x2,f4e1m2x2}2{bf16}.{x,z}"}
  - {<<: *part, match: "vcvtif.{s8,u8}2{f16}.{x,z}"}
  - {<<: *part, match: "vcvtif.{s4x2}2{f16,bf16}.{x,z}"}
  - {<<: *part, match: "vcvtif.{s16}2{f32}.{x,z}"}
  - {<<: *part, match: "vcvtii.{s4x2}2{s16}.{x,z}"}
  - {<<: *part, match: "vcvtii.{s8}2{s16,s32}.{x,z}"}
  - {<<: *part, match: "vcvtii.{u8}2{u16,u32}.{x,z}"}
  - {<<: *part, match: "vcvtii.{s16}2{s32,u32}.{x,z}"}
  - {<<: *part, match: "vcvtii.{u16}2{u32}.{x,z}"}
  - {<<: *part, match: "vcvtii.{s32}2{s64}.{x,z}"}
  - {<<: *part, match: "vcvtff.{f16}2{bf16}.{x,z}", options: &rounding {<<: *pair, immediates: [rounding]}}
  - {<<: *part, match: "vcvtif.{s16}2{f16}.{x,z}", options: *rounding}
  - {<<: *part, match: "vcvtif.{s32}2{f32}.{x,z}", options: *rounding}
  - <<: &two {handler: c310_vector_convert, signature: "vec2048 (vec2048, vec256, i32, i32)"}
    match: vcvtff.{bf16}2{f16}.{x,z}
    options: {<<: *pair, immediates: [saturation, rounding]}
  - {<<: *two, match: "vcvtfi.{f16}2{s16}.{x,z}", options: &saturating {<<: *pair, immediates: [rounding, saturation]}}
  - {<<: *two, match: "vcvtfi.{f32}2{s32}.{x,z}", options: *saturating}
  - {<<: *two, match: "vcvtfi.{f16}2{s32}.{x,z}", options: &rounded_part {<<: *pair, immediates: [rounding, part]}}
  - {<<: *two, match: "vcvtif.{s64}2{f32}.{x,z}", options: *rounded_part}
  - {<<: *two, match: "vcvtff2.{bf16}2{f4e2m1x2,f4e1m2x2}.{x,z}", options: *rounded_part}
  - {<<: *two, match: "vcvtii.{s16}2{s4x2,u8}.{x,z}", options: &narrowing {<<: *pair, immediates: [saturation, part]}}
  - {<<: *two, match: "vcvtii.{u16}2{u8}.{x,z}", options: *narrowing}
  - {<<: *two, match: "vcvtii.{s32,u32}2{u8,s16,u16}.{x,z}", options: *narrowing}
  - {<<: *two, match: "vcvtii.{s64}2{s32}.{x,z}", options: *narrowing}
  - <<: &three
      handler: c310_vector_convert
      signature: vec2048 (vec2048, vec256, i32, i32, i32)
      options: {<<: *pair, immediates: [rounding, saturation, part]}
    match: vcvtff.{f32}2{f16,bf16}.{x,z}
  - {<<: *three, match: "vcvtff.{f32,f16,bf16}2{f8e4m3,f8e5m2,hif8}.{x,z}"}
  - {<<: *three, match: "vcvtfi.{f16}2{s4x2,s8,u8}.{x,z}"}
  - {<<: *three, match: "vcvtfi.{bf16}2{s32}.{x,z}"}
  - {<<: *three, match: "vcvtfi.{f32}2{s16,s64}.{x,z}"}
