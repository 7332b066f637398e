# The vector operations that work on the local buffer. `python -m tools.vector_table` turns this table into the
# declarations and builtins of `clt compile` and into the selectors of both dialects.
#
# On C220 these are the chip's own intrinsics, apart from the names that start with CLT. C310 has only register
# intrinsics, from which the vendor builds the same API; there every name gains that prefix.

# A type's spelling in a name: its name in CLT and in C++.
types:
  s4: [int4, int4b_t]
  s8: [int8, int8_t]
  u8: [uint8, uint8_t]
  b8: [uint8, uint8_t]
  s16: [int16, int16_t]
  u16: [uint16, uint16_t]
  b16: [uint16, uint16_t]
  s32: [int32, int32_t]
  u32: [uint32, uint32_t]
  b32: [uint32, uint32_t]
  s64: [int64, int64_t]
  u64: [uint64, uint64_t]
  b64: [uint64, uint64_t]
  f16: [float16, half]
  bf16: [bfloat16, bfloat16_t]
  f32: [float32, float]
  f64: [float64, double]
  e4m3: [float8_e4m3, fp8_e4m3fn_t]
  e5m2: [float8_e5m2, fp8_e5m2_t]
  hif8: [hifloat8, hifloat8_t]
  e2m1: [float4_e2m1, fp4x2_e2m1_t]
  e1m2: [float4_e1m2, fp4x2_e1m2_t]

# Other parts of a name that stand for an option's value.
spellings: {
  ADD: sum, MAX: max, MIN: min, MUL: multiply, EQ: eq, NE: ne, LT: lt, LE: le, GT: gt, GE: ge,
  r: even, a: away, f: floor, c: ceiling, z: zero, o: odd, h: hybrid,
}

# The types of a family on each chip. `source>result` is a pair, and `name=` gives a pair another spelling.
groups:
  numbers: {c220: s16 s32 f16 f32, c310: &all s8 u8 s16 u16 s32 u32 s64 u64 f16 bf16 f32}
  floats: {c220: f16 f32, c310: f16 bf16 f32}
  floats_or_all: {c220: f16 f32, c310: *all}
  logic: {c220: s16 u16, c310: &integers s8 u8 s16 u16 s32 u32 s64 u64}
  shifts: {c220: s16 u16 s32 u32, c310: *integers}
  bits: {c220: b16 b32, c310: b8 b16 b32 b64}
  any_bits: {c220: b8 b16 b32 b64, c310: b8 b16 b32 b64}
  products: {c220: f16 f32 fmix=f16>f32, c310: s8 u8 s16 u16 s32 u32 s64 u64 f16 bf16 f32 fmix=f16>f32}
  rectified: {c220: s16 f16 f32, c310: *all}

unit:
  pipe: V
  block: 32
  blocks: 8
  mask: [MASK0, MASK1]
  count_mode: [CTRL, 56]
  # A mode is on if the kernel has given these bits of a register this value.
  modes:
    saturate_floats: [CTRL, 0x1000000000000, 0]
    saturate_integers: [CTRL, 0x20000000000000, 0x20000000000000]
    wrap_conversions: [CTRL, 0x800000000000000, 0x800000000000000]
  # A field is one or more [highest bit, lowest bit], its low part first. A builtin takes the fields in this order.
  layouts:
    Unary:
      repeats: &repeats [[63, 56]]
      d_block: &low [[15, 0]]
      a_block: &second [[31, 16]]
      d_repeat: &split [[39, 32], [55, 52]]
      a_repeat: [[51, 40]]
    Binary:
      repeats: *repeats
      d_block: [[7, 0]]
      a_block: [[15, 8]]
      b_block: [[23, 16]]
      d_repeat: [[31, 24]]
      a_repeat: [[39, 32]]
      b_repeat: [[47, 40]]
      mode: [[49, 48]]
    Reduce: {repeats: *repeats, d_repeat: *low, a_block: *second, a_repeat: [[47, 32]]}
    ReduceAll: {repeats: [[63, 32]], a_repeat: *low}
    Keep: {repeats: [[7, 0], [63, 56]], a_block: [[15, 8]], pattern: [[23, 16]], a_repeat: [[39, 24]],
           bits_repeat: [[55, 40]]}
    Spread: {d_block: *low, d_repeat: *split, repeats: *repeats}
    Gather: {base: [[31, 0]], d_repeat: *split, repeats: *repeats}
    GatherBlocks: {base: [[31, 0]], d_repeat: *split, d_block: [[47, 40]], repeats: *repeats}
    Rows: {repeats: *repeats, d_repeat: *low, a_repeat: *second}
    Sort: {repeats: *repeats}
    Merge: {repeats: [[7, 0]], lists: [[11, 8]], stops_early: [[12, 12]]}

chips:
  c220:
    npu_arch: 2201
    selectors: plugins/dav_c220/clt_dav_c220/memory_vectors.yaml
    prefix: ""
  c310:
    npu_arch: 3510
    selectors: plugins/dav_c310/clt_dav_c310/memory_vectors.yaml
    prefix: CLT.
    # A call with a count leaves the mask alone on this chip, so the count, plus 1, has a register of its own.
    count: CLT.COUNT
    fields: {Binary: {scalar_source: [[51, 50]]}}

assumptions:
  plain_vector_arithmetic: >-
    Unless a kernel sets the saturation bits of CTRL, integer vector arithmetic wraps, floats follow IEEE 754 with
    subnormals, and a conversion to an integer saturates. A left shift may change the sign.
  rounded_vector_functions: >-
    Division, roots, exponentials and other functions give the correctly rounded result. The chip's own may differ in
    the last digits, or more for the library's functions, and may flush subnormals.
  unfused_vector_products: >-
    An operation that multiplies and then adds rounds after each step.
  vector_sum_order: >-
    A vector sum adds neighbours, then neighbouring sums, and so on. The repeats of a C220 sum by count are added in
    turn.
  vector_results_wait: >-
    Reading the count of GatherMask, or another result register, through the API waits for the vector pipe.
  inferred_vector_layouts: >-
    VAXPY, VMLA and the other compound operations lay out their config word as VADDS and VADD do. The compare register
    holds the other value of VSEL's mode 1, and bit 12 of VMRGSORT stops it at the first list that runs out.
    Sorting puts a NaN beyond the infinity of its sign.
  whole_vector_calls: >-
    A call of the vector API that the vendor builds from several instructions is one operation on the vector pipe. It
    spoils only the scratch memory that its documentation describes.

# `operands` has a letter for each parameter: d the destination, a and b sources, s a scalar, p any other pointer, c the
# config word, x a switch, n a number. `parameters` overrides the letters for the declaration alone. The handler is
# `vector_elementwise` unless named, without its `vector_`. A key named after a chip holds options for that chip alone,
# and keys that the generator does not use become options too.
defaults:
  unary: &unary {operands: dac, layout: Unary, assumes: [plain_vector_arithmetic]}
  binary: &binary {operands: dabc, layout: Binary, assumes: [plain_vector_arithmetic]}
  scalar: &scalar {operands: dasc, layout: Unary, assumes: [plain_vector_arithmetic]}
  function: &function {<<: *unary, types: floats, assumes: [plain_vector_arithmetic, rounded_vector_functions]}
  compound: &compound {<<: *binary, assumes: [plain_vector_arithmetic, inferred_vector_layouts]}
  product: &product {<<: *binary, assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products]}
  reduce: &reduce {handler: reduce, operands: dac, layout: Reduce, types: floats_or_all, assumes: [vector_sum_order]}
  compare: &compare {handler: compare, relation: $1, c310: {masked: true}}
  exact: &exact {handler: library, parameters: pnnnnnnn, function: $1, assumes: [whole_vector_calls]}
  library: &library {<<: *exact, assumes: [whole_vector_calls, rounded_vector_functions]}

families:
  - name: MOVEV
    builtin: vector_dup
    types: {c220: s16 u16 s32 u32 f16 bf16 f32, c310: *all}
    operands: dsc
    layout: Unary
    formula: s
  - name: VCOPY
    builtin: vcopy
    types: {c220: s16 u16 s32 u32 b16 b32 f16 bf16 f32, c310: b8 b16 b32 b64}
    operands: dac
    layout: Unary
    formula: a
    count_per_repeat: true
  - {name: CLT.INDEX, handler: index, types: numbers, operands: dsc, layout: Spread}

  # Arithmetic and logic
  - {<<: *binary, name: VADD, builtin: vadd, types: numbers, formula: [sum, a, b]}
  - {<<: *binary, name: VSUB, builtin: vsub, types: numbers, formula: [subtract, a, b]}
  - {<<: *binary, name: VMUL, builtin: vmul, types: numbers, formula: [multiply, a, b]}
  - {<<: *binary, name: VMAX, builtin: vmax, types: numbers, formula: [max, a, b]}
  - {<<: *binary, name: VMIN, builtin: vmin, types: numbers, formula: [min, a, b]}
  - {<<: *binary, name: VDIV, builtin: vdiv, types: floats_or_all, formula: [divide, a, b],
     assumes: [plain_vector_arithmetic, rounded_vector_functions]}
  - {<<: *binary, name: VAND, builtin: vand, types: logic, formula: [and, a, b]}
  - {<<: *binary, name: VOR, builtin: vor, types: logic, formula: [or, a, b]}
  - {<<: *scalar, name: VADDS, builtin: vadds, types: numbers, formula: [sum, a, s]}
  - {<<: *scalar, name: VMULS, builtin: vmuls, types: numbers, formula: [multiply, a, s]}
  - {<<: *scalar, name: VMAXS, builtin: vmaxs, types: numbers, formula: [max, a, s]}
  - {<<: *scalar, name: VMINS, builtin: vmins, types: numbers, formula: [min, a, s]}
  - {<<: *scalar, name: VLRELU, builtin: vlrelu, types: floats, formula: [leaky_relu, a, s]}
  - {<<: *scalar, name: VSHL, builtin: vshl, types: shifts, formula: [shift_left, a, s]}
  - {<<: *scalar, name: VSHR, types: shifts, operands: dascx, formula: [shift_right, a, s],
     alternative: [shift_right_rounded, a, s]}
  - {<<: *unary, name: VABS, builtin: vabs, types: floats_or_all, formula: [abs, a]}
  - {<<: *unary, name: VRELU, builtin: vrelu, types: {c220: s32 f16 f32, c310: *all}, formula: [relu, a]}
  - {<<: *unary, name: VNOT, builtin: vnot, types: {c220: s16 u16, c310: *all}, formula: [not, a]}
  - {<<: *function, name: VEXP, builtin: vexp, formula: [exp, a]}
  - {<<: *function, name: VLN, builtin: vln, formula: [ln, a]}
  - {<<: *function, name: VSQRT, builtin: vsqrt, formula: [sqrt, a]}
  - {<<: *function, name: VRSQRT, builtin: vrsqrt, formula: [rsqrt, a]}
  - {<<: *function, name: VREC, builtin: vrec, formula: [reciprocal, a]}
  - {<<: *unary, name: VNEG, types: {c310: *all}, formula: [negate, a]}
  - {<<: *binary, name: VPRELU, types: {c310: f16 f32}, formula: [leaky_relu, a, b]}
  - {<<: *binary, name: VMULHIGH, types: {c310: s32 u32}, formula: [multiply_high, a, b]}
  - {<<: *binary, name: VSHLV, types: {c310: *integers}, formula: [shift_left_signed, a, b]}
  - {<<: *binary, name: VSHRV, types: {c310: *integers}, formula: [shift_right_signed, a, b]}

  # Compound operations
  - {<<: *scalar, name: VAXPY, builtin: vaxpy, types: products,
     formula: [sum, d, [multiply, [result, a], [result, s]]],
     assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products]}
  - {<<: *product, name: VMLA, builtin: vmla, types: products, formula: [sum, d, [multiply, [result, a], [result, b]]]}
  - {<<: *product, name: VMADD, builtin: vmadd, types: floats_or_all, formula: [sum, [multiply, a, d], b]}
  - {<<: *product, name: VMADDRELU, builtin: vmaddrelu, types: floats_or_all,
     formula: [relu, [sum, [multiply, a, d], b]]}
  - {<<: *compound, name: VADDRELU, builtin: vaddrelu, types: rectified, formula: [relu, [sum, a, b]]}
  - {<<: *compound, name: VSUBRELU, builtin: vsubrelu, types: rectified, formula: [relu, [subtract, a, b]]}
  - {<<: *compound, name: VADDRELUCONV, formula: [result, [relu, [sum, a, b]]],
     types: &narrowed {c220: f16>s8 s16>s8 f32>f16, c310: f16>s8 s16>s8 f32>f16 s64>f32 s64>s32}}
  - {<<: *compound, name: VSUBRELUCONV, types: *narrowed, formula: [result, [relu, [subtract, a, b]]]}
  - {<<: *compound, name: VMULCONV, formula: [result, [multiply, a, b]],
     types: {c220: f16>s8 f16>u8, c310: f16>s8 f16>u8 s64>f32 s64>s32}}
  - {<<: *compound, name: VMULSCAST, types: {c310: f32>f16}, formula: [result, [multiply, a, b]], rounding: away}
  - {<<: *compound, name: VABSSUB, types: {c310: f16 f32}, formula: [abs, [subtract, a, b]]}
  - {<<: *compound, name: VEXPSUB, types: {c310: f32 f16>f32}, formula: [exp, [subtract, [result, a], [result, b]]],
     assumes: [plain_vector_arithmetic, rounded_vector_functions]}

  # Conversions that scale
  - {name: "SET.DEQSCALE.{h,i}", handler: set_control, parameters: s, scalars: [half, uint64_t], register: DEQSCALE}
  - {<<: *unary, name: VCONV.DEQ, builtin: vconv_deq, types: &dequantised {c220: "=s32>f16", c310: "=s32>f16"},
     scale: DEQSCALE, formula: [result, [multiply, [float64, a], [float64, q]]]}
  - {<<: *compound, name: VADDDEQRELU, builtin: vadddeqrelu, types: *dequantised, scale: DEQSCALE,
     formula: [relu, [result, [multiply, [float64, [sum, a, b]], [float64, q]]]]}

  # Comparing and choosing
  - {<<: *compare, name: "VCMPV.{EQ}", builtin: vcmpv, operands: dabc, parameters: pabc, layout: Binary,
     types: {c220: s32}}
  - {<<: *compare, name: "VCMPVS.{EQ}", builtin: vcmpvs, operands: dasc, parameters: pasc, layout: Unary,
     types: {c220: s32}}
  - {<<: *compare, name: "VCMPV.{EQ,NE,LT,LE,GT,GE}", builtin: vcmpv, operands: dabc, parameters: pabc, layout: Binary,
     types: floats_or_all}
  - {<<: *compare, name: "VCMPVS.{EQ,NE,LT,LE,GT,GE}", builtin: vcmpvs, operands: dasc, parameters: pasc,
     layout: Unary, types: floats_or_all}
  - {<<: *compare, name: "VCMP.{EQ,NE,LT,LE,GT,GE}", builtin: vcmp, operands: abc, layout: Binary, types: floats_or_all}
  - {name: VSEL, suffix: ".1", builtin: vsel, handler: select, types: floats_or_all, parameters: dapc, layout: Binary,
     assumes: [inferred_vector_layouts]}
  - {name: VREDUCEv2, builtin: vreducev2, handler: compress, types: bits, parameters: dapc, layout: Keep}

  # Reductions
  - {<<: *reduce, name: VCADD, suffix: .order, operands: dacx, op: sum, group: repeat,
     types: {c220: f16 f32, c310: s32 u32 f16 f32 s16>s32 u16>u32}}
  - {<<: *reduce, name: "VC{MAX,MIN}", suffix: .order.v220, operands: dacx, op: $1, group: repeat, assumes: [],
     types: {c220: f16 f32, c310: s16 u16 s32 u32 f16 f32}}
  - {<<: *reduce, name: "VCG{ADD,MAX,MIN}", builtin: vcg, op: $1, group: block, c310: {writes_empty_groups: true}}
  - {<<: *reduce, name: VCPADD, builtin: vcpadd, op: sum, group: pair, c310: {writes_empty_groups: true}}
  - {name: "CLT.REDUCE.{ADD,MAX,MIN}", handler: reduce_all, types: floats_or_all, parameters: dacpnn, layout: ReduceAll,
     op: $1, assumes: &whole [vector_sum_order, whole_vector_calls]}
  - {name: "CLT.REDUCE.AXIS.{ADD,MAX,MIN}", handler: reduce_axis, types: floats_or_all, parameters: dannnn, op: $1,
     assumes: *whole}
  - {name: CLT.SCAN, handler: scan, types: floats_or_all, parameters: dannn, assumes: [whole_vector_calls]}

  # Moving elements
  - {name: VBRCB, builtin: vbrcb, handler: broadcast, types: bits, parameters: dac, layout: Spread}
  - {name: VGATHER, builtin: vgather, handler: gather, types: bits, parameters: dpc, layout: Gather}
  - {name: VGATHERB, builtin: vgatherb, handler: gather, types: bits, parameters: dpc, layout: GatherBlocks,
     blocks: true}
  - {name: VSCATTER, handler: scatter, types: {c310: b8 b16 b32 b64}, parameters: apc, layout: Gather}
  - {name: VTRANSPOSE, handler: rearrange, types: {c220: s16 u16, c310: s16 u16}, parameters: da,
     shape: [16, 16, 1, 16]}
  - {name: CLT.REARRANGE, handler: rearrange, types: any_bits, parameters: dannnnnn, assumes: [whole_vector_calls]}
  - {name: INTERLEAVE, handler: interleave, types: {c310: b8 b16 b32 b64}, parameters: ddaann}
  - {name: MOVEVA, handler: set_addresses, parameters: nnnn, <<: &addresses {prefix: VA, registers: 8}}
  - {<<: *addresses, name: "S.VNCHWCONV.{b16,b32}", handler: transpose_blocks, parameters: nnc, layout: Rows, type: $1}
  - {<<: *addresses, name: "S.VNCHWCONV.{b8}", handler: transpose_blocks, parameters: nncxx, layout: Rows, type: $1}
  - {name: VBS32, handler: sort, types: {c220: f16 f32, c310: f16 f32}, parameters: dapc, layout: Sort,
     assumes: [inferred_vector_layouts]}
  - {name: CLT.SORT.RECORDS, handler: sort, types: {c220: f16 f32, c310: f16 f32}, parameters: dapc, layout: Sort,
     whole: true, assumes: [inferred_vector_layouts, whole_vector_calls]}
  - {name: SORT.KEYS, handler: sort_keys, types: {c310: *all}, parameters: dappnnnn, assumes: [inferred_vector_layouts]}
  - {name: VMRGSORT, suffix: .V220, handler: merge, types: {c220: f16 f32, c310: f16 f32}, parameters: dpnc,
     layout: Merge, assumes: [inferred_vector_layouts]}

  # The mathematical library
  - {<<: *library, name: "CLT.MAP.{sin,cos,tan,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,atanh}", arity: 1}
  - {<<: *library, name: "CLT.MAP.{log,log2,log10,erf,erfc,lgamma,sigmoid,silu,gelu}", arity: 1}
  - {<<: *library, name: "CLT.MAP.{hypot,fmod,power}", arity: 2}
  - {<<: *exact, name: "CLT.MAP.{floor,ceil,trunc,rint,frac,sign,isfinite,isinf,isnan,not,logical_not}", arity: 1}
  - {<<: *exact, name: "CLT.MAP.{min,max,and,or,xor,logical_and,logical_or,logical_xor}", arity: 2}
  - {<<: *exact, name: "CLT.MAP.{clamp,where,multiply_add}", arity: 3}

  # Result registers
  - {name: SET.CMPMASK, handler: load_result, parameters: p, result: compare, c220: {size: 16}}
  - {name: CLT.SET.CMPMASK.BITS, handler: set_result, parameters: n, result: compare}
  - {name: CLT.STORE.CMPMASK, handler: store_result, parameters: p, result: compare, size: 16}
  - {name: CLT.SET.SCALAR, handler: set_result, parameters: n, result: scalar, only: c310}
  - {name: CLT.LOAD.SCALAR, handler: load_result, parameters: pn, result: scalar, only: c310}
  - {name: CLT.SET.COUNT, handler: set_control, parameters: n, register: CLT.COUNT, only: c310}
  - {name: GET.MAX.MIN.CNT, handler: get_result, parameters: "", result: extreme}
  - {name: CLT.GET.SUM, handler: get_result, parameters: "", result: sum}
  - {name: CLT.GET.KEPT, handler: get_result, parameters: "", result: kept}
  - {name: CLT.GET.MERGED, handler: get_result, parameters: "", result: merged}
  - {name: CLT.AWAIT, handler: order, parameters: "", from: V, to: S, event: 9, assumes: [vector_results_wait]}
  - {name: "CLT.SCALAR.BEFORE.{V,MTE3}", handler: order, parameters: "", from: S, to: $1, event: 9, only: c220}
  - {name: CLT.VECTOR.BEFORE.MTE3, handler: order, parameters: "", from: V, to: MTE3, event: 9}

# Each pair has the roundings that follow it, or none if it is exact or only saturates. A dash is the plain form.
conversions:
  c220: &conversions
    s4>f16: "-"
    s8>f16: "-"
    u8>f16: "-"
    s16>f16: rafcz
    s16>f32: "-"
    f16>s4: rafcz
    f16>s8: rafcz
    f16>u8: rafcz
    f16>s16: rafcz
    f16>s32: rafcz
    f16>f32: "-"
    bf16>s32: rafcz
    bf16>f32: "-"
    s32>s16: "-"
    s32>f32: rafcz
    s32>s64: "-"
    f32>s16: rafcz
    f32>f16: rafczo
    f32>bf16: rafcz
    f32>s32: rafcz
    f32>f32: rafcz
    f32>s64: rafcz
    s64>s32: "-"
    s64>f32: rafcz
  c310:
    <<: *conversions
    s4>s16: "-"
    s4>bf16: "-"
    s8>s16: "-"
    s8>s32: "-"
    u8>u16: "-"
    u8>u32: "-"
    e2m1>bf16: "-"
    e1m2>bf16: "-"
    hif8>f16: "-"
    hif8>f32: "-"
    e5m2>f32: "-"
    e4m3>f32: "-"
    s16>s4: "-"
    s16>u8: "-"
    s16>s32: "-"
    s16>u32: "-"
    u16>u8: "-"
    u16>u32: "-"
    f16>hif8: ah
    f16>f16: rafcz
    f16>bf16: rafcz
    bf16>e2m1: rafcz
    bf16>e1m2: rafcz
    bf16>f16: rafcz
    bf16>bf16: rafcz
    s32>u8: "-"
    s32>u16: "-"
    u32>u8: "-"
    u32>s16: "-"
    u32>u16: "-"
    f32>hif8: ah
    f32>e5m2: r
    f32>e4m3: r
    s64>f64: rafcz
    f64>bf16: rafcz
    f64>s32: z
    f64>f32: rafcz
    f64>s64: z
