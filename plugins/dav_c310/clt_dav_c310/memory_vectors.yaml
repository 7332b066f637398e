# Generated from tools/vector_table/table.yaml by `python -m tools.vector_table`. Do not edit.
part: true
vector_unit:
  {pipe: V, block: 32, blocks: 8, mask: [MASK0, MASK1], count_mode: [CTRL, 56], modes: {saturate_floats: [
  CTRL, 281474976710656, 0], saturate_integers: [CTRL, 9007199254740992, 9007199254740992], wrap_conversions: [
  CTRL, 576460752303423488, 576460752303423488]}, layouts: {Unary: {repeats: [[63, 56]], d_block: [[15,
  0]], a_block: [[31, 16]], d_repeat: [[39, 32], [55, 52]], a_repeat: [[51, 40]]}, Binary: {repeats: [[
  63, 56]], d_block: [[7, 0]], a_block: [[15, 8]], b_block: [[23, 16]], d_repeat: [[31, 24]], a_repeat: [
   [39, 32]], b_repeat: [[47, 40]], mode: [[49, 48]], scalar_source: [[51, 50]]}, Reduce: {repeats: [[63,
  56]], d_repeat: [[15, 0]], a_block: [[31, 16]], a_repeat: [[47, 32]]}, ReduceAll: {repeats: [[63, 32]],
  a_repeat: [[15, 0]]}, Keep: {repeats: [[7, 0], [63, 56]], a_block: [[15, 8]], pattern: [[23, 16]], a_repeat: [
   [39, 24]], bits_repeat: [[55, 40]]}, Spread: {d_block: [[15, 0]], d_repeat: [[39, 32], [55, 52]], repeats: [
   [63, 56]]}, Gather: {base: [[31, 0]], d_repeat: [[39, 32], [55, 52]], repeats: [[63, 56]]}, GatherBlocks: {
  base: [[31, 0]], d_repeat: [[39, 32], [55, 52]], d_block: [[47, 40]], repeats: [[63, 56]]}, Rows: {repeats: [
   [63, 56]], d_repeat: [[15, 0]], a_repeat: [[31, 16]]}, Sort: {repeats: [[63, 56]]}, Merge: {repeats: [
   [7, 0]], lists: [[11, 8]], stops_early: [[12, 12]]}}, count: CLT.COUNT}
assumptions:
  plain_vector_arithmetic: Unless a kernel sets the saturation bits of CTRL, integer vector
    arithmetic wraps, floats follow IEEE 754 with subnormals, and a conversion to an integer
    saturates. A left shift may change the sign.
  rounded_vector_functions: Division, roots, exponentials and other functions give the correctly
    rounded result. The chip's own may differ in the last digits, or more for the library's
    functions, and may flush subnormals.
  unfused_vector_products: An operation that multiplies and then adds rounds after each step.
  vector_sum_order: A vector sum adds neighbours, then neighbouring sums, and so on. The repeats of
    a C220 sum by count are added in turn.
  vector_results_wait: Reading the count of GatherMask, or another result register, through the API
    waits for the vector pipe.
  inferred_vector_layouts: VAXPY, VMLA and the other compound operations lay out their config word
    as VADDS and VADD do. The compare register holds the other value of VSEL's mode 1, and bit 12 of
    VMRGSORT stops it at the first list that runs out. Sorting puts a NaN beyond the infinity of its
    sign.
  whole_vector_calls: A call of the vector API that the vendor builds from several instructions is
    one operation on the vector pipe. It spoils only the scratch memory that its documentation
    describes.
registers:
  {DEQSCALE: {}, VA0.0: {}, VA0.1: {}, VA0.2: {}, VA0.3: {}, VA1.0: {}, VA1.1: {}, VA1.2: {}, VA1.3: {},
  VA2.0: {}, VA2.1: {}, VA2.2: {}, VA2.3: {}, VA3.0: {}, VA3.1: {}, VA3.2: {}, VA3.3: {}, VA4.0: {}, VA4.1: {},
  VA4.2: {}, VA4.3: {}, VA5.0: {}, VA5.1: {}, VA5.2: {}, VA5.3: {}, VA6.0: {}, VA6.1: {}, VA6.2: {}, VA6.3: {},
  VA7.0: {}, VA7.1: {}, VA7.2: {}, VA7.3: {}, CLT.COUNT: {known: 18446744073709551615}}
spellings:
  {s4: int4, s8: int8, u8: uint8, b8: uint8, s16: int16, u16: uint16, b16: uint16, s32: int32, u32: uint32,
  b32: uint32, s64: int64, u64: uint64, b64: uint64, f16: float16, bf16: bfloat16, f32: float32, f64: float64,
  e4m3: float8_e4m3, e5m2: float8_e5m2, hif8: hifloat8, e2m1: float4_e2m1, e1m2: float4_e1m2, ADD: sum,
  MAX: max, MIN: min, MUL: multiply, EQ: eq, NE: ne, LT: lt, LE: le, GT: gt, GE: ge, r: even, a: away, f: floor,
  c: ceiling, z: zero, o: odd, h: hybrid}
selectors:
- {match: 'CLT.MOVEV.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, scalar, i64)', options: {operands: dsc, layout: Unary, formula: s, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VCOPY.{b8,b16,b32,b64}', handler: vector_elementwise, signature: 'void (local, local, i64)',
  options: {operands: dac, layout: Unary, formula: a, count_per_repeat: true, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.INDEX.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_index, signature: 'void
  (local, scalar, i64)', options: {operands: dsc, layout: Spread, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VADD.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [sum, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VSUB.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [subtract, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VMUL.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [multiply, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VMAX.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [max, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VMIN.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [min, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VDIV.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [divide, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, rounded_vector_functions, whole_vector_calls]}
- {match: 'CLT.VAND.{s8,u8,s16,u16,s32,u32,s64,u64}', handler: vector_elementwise, signature: 'void (local,
  local, local, i64)', options: {formula: [and, a, b], operands: dabc, layout: Binary, type: $1}, assumes: [
  plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VOR.{s8,u8,s16,u16,s32,u32,s64,u64}', handler: vector_elementwise, signature: 'void (local,
  local, local, i64)', options: {formula: [or, a, b], operands: dabc, layout: Binary, type: $1}, assumes: [
  plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VADDS.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, scalar, i64)', options: {formula: [sum, a, s], operands: dasc, layout: Unary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VMULS.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, scalar, i64)', options: {formula: [multiply, a, s], operands: dasc, layout: Unary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VMAXS.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, scalar, i64)', options: {formula: [max, a, s], operands: dasc, layout: Unary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VMINS.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, scalar, i64)', options: {formula: [min, a, s], operands: dasc, layout: Unary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VLRELU.{f16,bf16,f32}', handler: vector_elementwise, signature: 'void (local, local, scalar,
  i64)', options: {formula: [leaky_relu, a, s], operands: dasc, layout: Unary, type: $1}, assumes: [plain_vector_arithmetic,
  whole_vector_calls]}
- {match: 'CLT.VSHL.{s8,u8,s16,u16,s32,u32,s64,u64}', handler: vector_elementwise, signature: 'void (local,
  local, scalar, i64)', options: {formula: [shift_left, a, s], operands: dasc, layout: Unary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VSHR.{s8,u8,s16,u16,s32,u32,s64,u64}', handler: vector_elementwise, signature: 'void (local,
  local, scalar, i64, i64)', options: {operands: dascx, formula: [shift_right, a, s], alternative: [shift_right_rounded,
  a, s], layout: Unary, type: $1}, assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VABS.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, i64)', options: {formula: [abs, a], operands: dac, layout: Unary, type: $1}, assumes: [
  plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VRELU.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, i64)', options: {formula: [relu, a], operands: dac, layout: Unary, type: $1}, assumes: [
  plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VNOT.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, i64)', options: {formula: [not, a], operands: dac, layout: Unary, type: $1}, assumes: [
  plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VEXP.{f16,bf16,f32}', handler: vector_elementwise, signature: 'void (local, local, i64)',
  options: {formula: [exp, a], operands: dac, layout: Unary, type: $1}, assumes: [plain_vector_arithmetic,
  rounded_vector_functions, whole_vector_calls]}
- {match: 'CLT.VLN.{f16,bf16,f32}', handler: vector_elementwise, signature: 'void (local, local, i64)',
  options: {formula: [ln, a], operands: dac, layout: Unary, type: $1}, assumes: [plain_vector_arithmetic,
  rounded_vector_functions, whole_vector_calls]}
- {match: 'CLT.VSQRT.{f16,bf16,f32}', handler: vector_elementwise, signature: 'void (local, local, i64)',
  options: {formula: [sqrt, a], operands: dac, layout: Unary, type: $1}, assumes: [plain_vector_arithmetic,
  rounded_vector_functions, whole_vector_calls]}
- {match: 'CLT.VRSQRT.{f16,bf16,f32}', handler: vector_elementwise, signature: 'void (local, local, i64)',
  options: {formula: [rsqrt, a], operands: dac, layout: Unary, type: $1}, assumes: [plain_vector_arithmetic,
  rounded_vector_functions, whole_vector_calls]}
- {match: 'CLT.VREC.{f16,bf16,f32}', handler: vector_elementwise, signature: 'void (local, local, i64)',
  options: {formula: [reciprocal, a], operands: dac, layout: Unary, type: $1}, assumes: [plain_vector_arithmetic,
  rounded_vector_functions, whole_vector_calls]}
- {match: 'CLT.VNEG.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, i64)', options: {formula: [negate, a], operands: dac, layout: Unary, type: $1}, assumes: [
  plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VPRELU.{f16,f32}', handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [leaky_relu, a, b], operands: dabc, layout: Binary, type: $1}, assumes: [plain_vector_arithmetic,
  whole_vector_calls]}
- {match: 'CLT.VMULHIGH.{s32,u32}', handler: vector_elementwise, signature: 'void (local, local, local,
  i64)', options: {formula: [multiply_high, a, b], operands: dabc, layout: Binary, type: $1}, assumes: [
  plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VSHLV.{s8,u8,s16,u16,s32,u32,s64,u64}', handler: vector_elementwise, signature: 'void (local,
  local, local, i64)', options: {formula: [shift_left_signed, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VSHRV.{s8,u8,s16,u16,s32,u32,s64,u64}', handler: vector_elementwise, signature: 'void (local,
  local, local, i64)', options: {formula: [shift_right_signed, a, b], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: 'CLT.VAXPY.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, scalar, i64)', options: {formula: [sum, d, [multiply, [result, a], [result, s]]], operands: dasc,
  layout: Unary, type: $1}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products,
  whole_vector_calls]}
- {match: CLT.VAXPY.fmix, handler: vector_elementwise, signature: 'void (local, local, scalar, i64)', options: {
  formula: [sum, d, [multiply, [result, a], [result, s]]], operands: dasc, layout: Unary, type: float16,
  result: float32}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products,
  whole_vector_calls]}
- {match: 'CLT.VMLA.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [sum, d, [multiply, [result, a], [result, b]]], operands: dabc,
  layout: Binary, type: $1}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products,
  whole_vector_calls]}
- {match: CLT.VMLA.fmix, handler: vector_elementwise, signature: 'void (local, local, local, i64)', options: {
  formula: [sum, d, [multiply, [result, a], [result, b]]], operands: dabc, layout: Binary, type: float16,
  result: float32}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products,
  whole_vector_calls]}
- {match: 'CLT.VMADD.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [sum, [multiply, a, d], b], operands: dabc, layout: Binary,
  type: $1}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products, whole_vector_calls]}
- {match: 'CLT.VMADDRELU.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [relu, [sum, [multiply, a, d], b]], operands: dabc, layout: Binary,
  type: $1}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, unfused_vector_products, whole_vector_calls]}
- {match: 'CLT.VADDRELU.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [relu, [sum, a, b]], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: 'CLT.VSUBRELU.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_elementwise, signature: 'void
  (local, local, local, i64)', options: {formula: [relu, [subtract, a, b]], operands: dabc, layout: Binary,
  type: $1}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VADDRELUCONV.f162s8, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [relu, [sum, a, b]]], operands: dabc, layout: Binary, type: float16, result: int8},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VADDRELUCONV.s162s8, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [relu, [sum, a, b]]], operands: dabc, layout: Binary, type: int16, result: int8},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VADDRELUCONV.f322f16, handler: vector_elementwise, signature: 'void (local, local, local,
  i64)', options: {formula: [result, [relu, [sum, a, b]]], operands: dabc, layout: Binary, type: float32,
  result: float16}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VADDRELUCONV.s642f32, handler: vector_elementwise, signature: 'void (local, local, local,
  i64)', options: {formula: [result, [relu, [sum, a, b]]], operands: dabc, layout: Binary, type: int64,
  result: float32}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VADDRELUCONV.s642s32, handler: vector_elementwise, signature: 'void (local, local, local,
  i64)', options: {formula: [result, [relu, [sum, a, b]]], operands: dabc, layout: Binary, type: int64,
  result: int32}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VSUBRELUCONV.f162s8, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [relu, [subtract, a, b]]], operands: dabc, layout: Binary, type: float16,
  result: int8}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VSUBRELUCONV.s162s8, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [relu, [subtract, a, b]]], operands: dabc, layout: Binary, type: int16, result: int8},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VSUBRELUCONV.f322f16, handler: vector_elementwise, signature: 'void (local, local, local,
  i64)', options: {formula: [result, [relu, [subtract, a, b]]], operands: dabc, layout: Binary, type: float32,
  result: float16}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VSUBRELUCONV.s642f32, handler: vector_elementwise, signature: 'void (local, local, local,
  i64)', options: {formula: [result, [relu, [subtract, a, b]]], operands: dabc, layout: Binary, type: int64,
  result: float32}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VSUBRELUCONV.s642s32, handler: vector_elementwise, signature: 'void (local, local, local,
  i64)', options: {formula: [result, [relu, [subtract, a, b]]], operands: dabc, layout: Binary, type: int64,
  result: int32}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VMULCONV.f162s8, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [multiply, a, b]], operands: dabc, layout: Binary, type: float16, result: int8},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VMULCONV.f162u8, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [multiply, a, b]], operands: dabc, layout: Binary, type: float16, result: uint8},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VMULCONV.s642f32, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [multiply, a, b]], operands: dabc, layout: Binary, type: int64, result: float32},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VMULCONV.s642s32, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [multiply, a, b]], operands: dabc, layout: Binary, type: int64, result: int32},
  assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: CLT.VMULSCAST.f322f16, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [result, [multiply, a, b]], rounding: away, operands: dabc, layout: Binary, type: float32,
  result: float16}, assumes: [plain_vector_arithmetic, inferred_vector_layouts, whole_vector_calls]}
- {match: 'CLT.VABSSUB.{f16,f32}', handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [abs, [subtract, a, b]], operands: dabc, layout: Binary, type: $1}, assumes: [plain_vector_arithmetic,
  inferred_vector_layouts, whole_vector_calls]}
- {match: 'CLT.VEXPSUB.{f32}', handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [exp, [subtract, [result, a], [result, b]]], operands: dabc, layout: Binary, type: $1},
  assumes: [plain_vector_arithmetic, rounded_vector_functions, whole_vector_calls]}
- {match: CLT.VEXPSUB.f162f32, handler: vector_elementwise, signature: 'void (local, local, local, i64)',
  options: {formula: [exp, [subtract, [result, a], [result, b]]], operands: dabc, layout: Binary, type: float16,
  result: float32}, assumes: [plain_vector_arithmetic, rounded_vector_functions, whole_vector_calls]}
- {match: 'CLT.SET.DEQSCALE.{h,i}', handler: vector_set_control, signature: void (scalar), options: {register: DEQSCALE},
  assumes: [whole_vector_calls]}
- {match: CLT.VCONV.DEQ, handler: vector_elementwise, signature: 'void (local, local, i64)', options: {
  scale: DEQSCALE, formula: [result, [multiply, [float64, a], [float64, q]]], operands: dac, layout: Unary,
  type: int32, result: float16}, assumes: [plain_vector_arithmetic, whole_vector_calls]}
- {match: CLT.VADDDEQRELU, handler: vector_elementwise, signature: 'void (local, local, local, i64)', options: {
  scale: DEQSCALE, formula: [relu, [result, [multiply, [float64, [sum, a, b]], [float64, q]]]], operands: dabc,
  layout: Binary, type: int32, result: float16}, assumes: [plain_vector_arithmetic, inferred_vector_layouts,
  whole_vector_calls]}
- {match: 'CLT.VCMPV.{EQ,NE,LT,LE,GT,GE}.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_compare,
  signature: 'void (local, local, local, i64)', options: {operands: dabc, layout: Binary, relation: $1,
  masked: true, type: $2}, assumes: [whole_vector_calls]}
- {match: 'CLT.VCMPVS.{EQ,NE,LT,LE,GT,GE}.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_compare,
  signature: 'void (local, local, scalar, i64)', options: {operands: dasc, layout: Unary, relation: $1,
  masked: true, type: $2}, assumes: [whole_vector_calls]}
- {match: 'CLT.VCMP.{EQ,NE,LT,LE,GT,GE}.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_compare,
  signature: 'void (local, local, i64)', options: {operands: abc, layout: Binary, relation: $1, masked: true,
  type: $2}, assumes: [whole_vector_calls]}
- {match: 'CLT.VSEL.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}.1', handler: vector_select, signature: 'void
  (local, local, local, i64)', options: {layout: Binary, type: $1}, assumes: [inferred_vector_layouts, whole_vector_calls]}
- {match: 'CLT.VREDUCEv2.{b8,b16,b32,b64}', handler: vector_compress, signature: 'void (local, local, local,
  i64)', options: {layout: Keep, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VCADD.{s32,u32,f16,f32}.order', handler: vector_reduce, signature: 'void (local, local, i64,
  i64)', options: {operands: dacx, op: sum, group: repeat, layout: Reduce, type: $1}, assumes: [vector_sum_order,
  whole_vector_calls]}
- {match: CLT.VCADD.s162s32.order, handler: vector_reduce, signature: 'void (local, local, i64, i64)', options: {
  operands: dacx, op: sum, group: repeat, layout: Reduce, type: int16, result: int32}, assumes: [vector_sum_order,
  whole_vector_calls]}
- {match: CLT.VCADD.u162u32.order, handler: vector_reduce, signature: 'void (local, local, i64, i64)', options: {
  operands: dacx, op: sum, group: repeat, layout: Reduce, type: uint16, result: uint32}, assumes: [vector_sum_order,
  whole_vector_calls]}
- {match: 'CLT.VC{MAX,MIN}.{s16,u16,s32,u32,f16,f32}.order.v220', handler: vector_reduce, signature: 'void
  (local, local, i64, i64)', options: {operands: dacx, op: $1, group: repeat, layout: Reduce, type: $2},
  assumes: [whole_vector_calls]}
- {match: 'CLT.VCG{ADD,MAX,MIN}.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_reduce, signature: 'void
  (local, local, i64)', options: {op: $1, group: block, operands: dac, layout: Reduce, writes_empty_groups: true,
  type: $2}, assumes: [vector_sum_order, whole_vector_calls]}
- {match: 'CLT.VCPADD.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_reduce, signature: 'void
  (local, local, i64)', options: {op: sum, group: pair, operands: dac, layout: Reduce, writes_empty_groups: true,
  type: $1}, assumes: [vector_sum_order, whole_vector_calls]}
- {match: 'CLT.REDUCE.{ADD,MAX,MIN}.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_reduce_all,
  signature: 'void (local, local, i64, local, i64, i64)', options: {layout: ReduceAll, op: $1, type: $2},
  assumes: [vector_sum_order, whole_vector_calls]}
- {match: 'CLT.REDUCE.AXIS.{ADD,MAX,MIN}.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_reduce_axis,
  signature: 'void (local, local, i64, i64, i64, i64)', options: {op: $1, type: $2}, assumes: [vector_sum_order,
  whole_vector_calls]}
- {match: 'CLT.SCAN.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_scan, signature: 'void
  (local, local, i64, i64, i64)', options: {type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VBRCB.{b8,b16,b32,b64}', handler: vector_broadcast, signature: 'void (local, local, i64)',
  options: {layout: Spread, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VGATHER.{b8,b16,b32,b64}', handler: vector_gather, signature: 'void (local, local, i64)',
  options: {layout: Gather, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VGATHERB.{b8,b16,b32,b64}', handler: vector_gather, signature: 'void (local, local, i64)',
  options: {layout: GatherBlocks, blocks: true, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VSCATTER.{b8,b16,b32,b64}', handler: vector_scatter, signature: 'void (local, local, i64)',
  options: {layout: Gather, type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.VTRANSPOSE.{s16,u16}', handler: vector_rearrange, signature: 'void (local, local)', options: {
  shape: [16, 16, 1, 16], type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.REARRANGE.{b8,b16,b32,b64}', handler: vector_rearrange, signature: 'void (local, local, i64,
  i64, i64, i64, i64, i64)', options: {type: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.INTERLEAVE.{b8,b16,b32,b64}', handler: vector_interleave, signature: 'void (local, local,
  local, local, i64, i64)', options: {type: $1}, assumes: [whole_vector_calls]}
- {match: CLT.MOVEVA, handler: vector_set_addresses, signature: 'void (i64, i64, i64, i64)', options: {
  prefix: VA, registers: 8}, assumes: [whole_vector_calls]}
- {match: 'CLT.S.VNCHWCONV.{b16,b32}', handler: vector_transpose_blocks, signature: 'void (i64, i64, i64)',
  options: {layout: Rows, type: $1, prefix: VA, registers: 8}, assumes: [whole_vector_calls]}
- {match: 'CLT.S.VNCHWCONV.{b8}', handler: vector_transpose_blocks, signature: 'void (i64, i64, i64, i64,
  i64)', options: {layout: Rows, type: $1, prefix: VA, registers: 8}, assumes: [whole_vector_calls]}
- {match: 'CLT.VBS32.{f16,f32}', handler: vector_sort, signature: 'void (local, local, local, i64)', options: {
  layout: Sort, type: $1}, assumes: [inferred_vector_layouts, whole_vector_calls]}
- {match: 'CLT.SORT.RECORDS.{f16,f32}', handler: vector_sort, signature: 'void (local, local, local, i64)',
  options: {layout: Sort, whole: true, type: $1}, assumes: [inferred_vector_layouts, whole_vector_calls]}
- {match: 'CLT.SORT.KEYS.{s8,u8,s16,u16,s32,u32,s64,u64,f16,bf16,f32}', handler: vector_sort_keys, signature: 'void
  (local, local, local, local, i64, i64, i64, i64)', options: {type: $1}, assumes: [inferred_vector_layouts,
  whole_vector_calls]}
- {match: 'CLT.VMRGSORT.{f16,f32}.V220', handler: vector_merge, signature: 'void (local, local, i64, i64)',
  options: {layout: Merge, type: $1}, assumes: [inferred_vector_layouts, whole_vector_calls]}
- {match: 'CLT.MAP.{sin,cos,tan,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,atanh}', handler: vector_library,
  signature: 'void (local, i64, i64, i64, i64, i64, i64, i64)', options: {arity: 1, function: $1}, assumes: [
  whole_vector_calls, rounded_vector_functions]}
- {match: 'CLT.MAP.{log,log2,log10,erf,erfc,lgamma,sigmoid,silu,gelu}', handler: vector_library, signature: 'void
  (local, i64, i64, i64, i64, i64, i64, i64)', options: {arity: 1, function: $1}, assumes: [whole_vector_calls,
  rounded_vector_functions]}
- {match: 'CLT.MAP.{hypot,fmod,power}', handler: vector_library, signature: 'void (local, i64, i64, i64,
  i64, i64, i64, i64)', options: {arity: 2, function: $1}, assumes: [whole_vector_calls, rounded_vector_functions]}
- {match: 'CLT.MAP.{floor,ceil,trunc,rint,frac,sign,isfinite,isinf,isnan,not,logical_not}', handler: vector_library,
  signature: 'void (local, i64, i64, i64, i64, i64, i64, i64)', options: {arity: 1, function: $1}, assumes: [
  whole_vector_calls]}
- {match: 'CLT.MAP.{min,max,and,or,xor,logical_and,logical_or,logical_xor}', handler: vector_library, signature: 'void
  (local, i64, i64, i64, i64, i64, i64, i64)', options: {arity: 2, function: $1}, assumes: [whole_vector_calls]}
- {match: 'CLT.MAP.{clamp,where,multiply_add}', handler: vector_library, signature: 'void (local, i64, i64,
  i64, i64, i64, i64, i64)', options: {arity: 3, function: $1}, assumes: [whole_vector_calls]}
- {match: CLT.SET.CMPMASK, handler: vector_load_result, signature: void (local), options: {result: compare},
  assumes: [whole_vector_calls]}
- {match: CLT.SET.CMPMASK.BITS, handler: vector_set_result, signature: void (i64), options: {result: compare},
  assumes: [whole_vector_calls]}
- {match: CLT.STORE.CMPMASK, handler: vector_store_result, signature: void (local), options: {result: compare,
  size: 16}, assumes: [whole_vector_calls]}
- {match: CLT.SET.SCALAR, handler: vector_set_result, signature: void (i64), options: {result: scalar},
  assumes: [whole_vector_calls]}
- {match: CLT.LOAD.SCALAR, handler: vector_load_result, signature: 'void (local, i64)', options: {result: scalar},
  assumes: [whole_vector_calls]}
- {match: CLT.SET.COUNT, handler: vector_set_control, signature: void (i64), options: {register: CLT.COUNT},
  assumes: [whole_vector_calls]}
- {match: CLT.GET.MAX.MIN.CNT, handler: vector_get_result, signature: i64 (), options: {result: extreme},
  assumes: [whole_vector_calls]}
- {match: CLT.GET.SUM, handler: vector_get_result, signature: i64 (), options: {result: sum}, assumes: [
  whole_vector_calls]}
- {match: CLT.GET.KEPT, handler: vector_get_result, signature: i64 (), options: {result: kept}, assumes: [
  whole_vector_calls]}
- {match: CLT.GET.MERGED, handler: vector_get_result, signature: i64 (), options: {result: merged}, assumes: [
  whole_vector_calls]}
- {match: CLT.AWAIT, handler: vector_order, signature: void (), options: {from: V, to: S, event: 9}, assumes: [
  vector_results_wait, whole_vector_calls]}
- {match: CLT.VECTOR.BEFORE.MTE3, handler: vector_order, signature: void (), options: {from: V, to: MTE3,
  event: 9}, assumes: [whole_vector_calls]}
- {match: 'CLT.VCONV.{s4,s16,bf16,s8,s32,u8,u16,u32,e2m1,e1m2,hif8,f16,f32,e5m2,e4m3,s64,f64}2{s4,s16,bf16,s8,s32,u8,u16,u32,e2m1,e1m2,hif8,f16,f32,e5m2,e4m3,s64,f64}{,r,a,f,c,z,o,h}{,.1}{,.v220}',
  handler: vector_elementwise, signature: 'void (local, local, i64)', options: {operands: dac, layout: Unary,
  formula: [result, a], type: $1, result: $2, rounding: $3}, assumes: [plain_vector_arithmetic, whole_vector_calls]}
