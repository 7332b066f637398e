// Generated from tools/vector_table/table.yaml by `python -m tools.vector_table`. Do not edit.
// declare.h defines the macros, and says what they mean.

#if __NPU_ARCH__ == 2201
namespace AscendC::Hivm {
ASCENDC_BUILTIN constexpr Word Unary(Word repeats = 0, Word d_block = 0, Word a_block = 0, Word d_repeat = 0, Word
    a_repeat = 0) {
  return Field(repeats, 56, 8) | Field(d_block, 0, 16) | Field(a_block, 16, 16) | Field(d_repeat, 32, 8) |
  Field(d_repeat >> 8, 52, 4) | Field(a_repeat, 40, 12);
}
ASCENDC_BUILTIN constexpr Word Binary(Word repeats = 0, Word d_block = 0, Word a_block = 0, Word b_block = 0, Word
    d_repeat = 0, Word a_repeat = 0, Word b_repeat = 0, Word mode = 0) {
  return Field(repeats, 56, 8) | Field(d_block, 0, 8) | Field(a_block, 8, 8) | Field(b_block, 16, 8) |
  Field(d_repeat, 24, 8) | Field(a_repeat, 32, 8) | Field(b_repeat, 40, 8) | Field(mode, 48, 2);
}
ASCENDC_BUILTIN constexpr Word Reduce(Word repeats = 0, Word d_repeat = 0, Word a_block = 0, Word a_repeat = 0) {
  return Field(repeats, 56, 8) | Field(d_repeat, 0, 16) | Field(a_block, 16, 16) | Field(a_repeat, 32, 16);
}
ASCENDC_BUILTIN constexpr Word ReduceAll(Word repeats = 0, Word a_repeat = 0) {
  return Field(repeats, 32, 32) | Field(a_repeat, 0, 16);
}
ASCENDC_BUILTIN constexpr Word Keep(Word repeats = 0, Word a_block = 0, Word pattern = 0, Word a_repeat = 0, Word
    bits_repeat = 0) {
  return Field(repeats, 0, 8) | Field(repeats >> 8, 56, 8) | Field(a_block, 8, 8) | Field(pattern, 16, 8) |
  Field(a_repeat, 24, 16) | Field(bits_repeat, 40, 16);
}
ASCENDC_BUILTIN constexpr Word Spread(Word d_block = 0, Word d_repeat = 0, Word repeats = 0) {
  return Field(d_block, 0, 16) | Field(d_repeat, 32, 8) | Field(d_repeat >> 8, 52, 4) | Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word Gather(Word base = 0, Word d_repeat = 0, Word repeats = 0) {
  return Field(base, 0, 32) | Field(d_repeat, 32, 8) | Field(d_repeat >> 8, 52, 4) | Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word GatherBlocks(Word base = 0, Word d_repeat = 0, Word d_block = 0, Word repeats = 0) {
  return Field(base, 0, 32) | Field(d_repeat, 32, 8) | Field(d_repeat >> 8, 52, 4) | Field(d_block, 40, 8) |
  Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word Rows(Word repeats = 0, Word d_repeat = 0, Word a_repeat = 0) {
  return Field(repeats, 56, 8) | Field(d_repeat, 0, 16) | Field(a_repeat, 16, 16);
}
ASCENDC_BUILTIN constexpr Word Sort(Word repeats = 0) {
  return Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word Merge(Word repeats = 0, Word lists = 0, Word stops_early = 0) {
  return Field(repeats, 0, 8) | Field(lists, 8, 4) | Field(stops_early, 12, 1);
}
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void MOVEV(Ptr<D>, Scalar<T>, Word) ASCENDC_INTRINSIC("MOVEV" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32")
ASCENDC_FORM(uint32_t, uint32_t, ".u32") ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCOPY(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCOPY" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint16_t, uint16_t, ".u16")
ASCENDC_FORM(uint32_t, uint32_t, ".u32") ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_INDEX(Ptr<D>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.INDEX" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADD(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VADD" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSUB(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VSUB" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMUL(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VMUL" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMAX(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VMAX" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMIN(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VMIN" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VDIV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VDIV" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VAND(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VAND" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VOR(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VOR" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VADDS" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMULS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VMULS" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMAXS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VMAXS" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMINS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VMINS" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VLRELU(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VLRELU" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSHL(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VSHL" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32")
ASCENDC_FORM(uint32_t, uint32_t, ".u32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSHR(Ptr<D>, Ptr<T>, Scalar<T>, Word, Word) ASCENDC_INTRINSIC("VSHR" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32")
ASCENDC_FORM(uint32_t, uint32_t, ".u32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VABS(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VABS" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VRELU(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VRELU" t);
ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VNOT(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VNOT" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VEXP(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VEXP" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VLN(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VLN" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSQRT(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VSQRT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VRSQRT(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VRSQRT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VREC(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VREC" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VAXPY(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VAXPY" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32") ASCENDC_FORM(half, float, ".fmix")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMLA(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VMLA" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32") ASCENDC_FORM(half, float, ".fmix")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMADD(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VMADD" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMADDRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VMADDRELU" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VADDRELU" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSUBRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VSUBRELU" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDRELUCONV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VADDRELUCONV" t);
ASCENDC_FORM(half, int8_t, ".f162s8") ASCENDC_FORM(int16_t, int8_t, ".s162s8") ASCENDC_FORM(float, half, ".f322f16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSUBRELUCONV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VSUBRELUCONV" t);
ASCENDC_FORM(half, int8_t, ".f162s8") ASCENDC_FORM(int16_t, int8_t, ".s162s8") ASCENDC_FORM(float, half, ".f322f16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMULCONV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VMULCONV" t);
ASCENDC_FORM(half, int8_t, ".f162s8") ASCENDC_FORM(half, uint8_t, ".f162u8")
void SET_DEQSCALE_h(half) ASCENDC_INTRINSIC("SET.DEQSCALE.h");
void SET_DEQSCALE_i(uint64_t) ASCENDC_INTRINSIC("SET.DEQSCALE.i");
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCONV_DEQ(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCONV.DEQ" t);
ASCENDC_FORM(int32_t, half, "")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDDEQRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VADDDEQRELU" t);
ASCENDC_FORM(int32_t, half, "")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_EQ(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMPV.EQ" t);
ASCENDC_FORM(int32_t, int32_t, ".s32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_EQ(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VCMPVS.EQ" t);
ASCENDC_FORM(int32_t, int32_t, ".s32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_EQ(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMPV.EQ" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_NE(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMPV.NE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_LT(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMPV.LT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_LE(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMPV.LE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_GT(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMPV.GT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_GE(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMPV.GE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_EQ(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VCMPVS.EQ" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_NE(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VCMPVS.NE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_LT(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VCMPVS.LT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_LE(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VCMPVS.LE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_GT(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VCMPVS.GT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_GE(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("VCMPVS.GE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_EQ(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMP.EQ" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_NE(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMP.NE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_LT(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMP.LT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_LE(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMP.LE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_GT(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMP.GT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_GE(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCMP.GE" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSEL(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("VSEL" t ".1");
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VREDUCEv2(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("VREDUCEv2" t);
ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCADD(Ptr<D>, Ptr<T>, Word, Word) ASCENDC_INTRINSIC("VCADD" t ".order");
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMAX(Ptr<D>, Ptr<T>, Word, Word) ASCENDC_INTRINSIC("VCMAX" t ".order.v220");
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMIN(Ptr<D>, Ptr<T>, Word, Word) ASCENDC_INTRINSIC("VCMIN" t ".order.v220");
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCGADD(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCGADD" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCGMAX(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCGMAX" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCGMIN(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCGMIN" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCPADD(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VCPADD" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_ADD(Ptr<D>, Ptr<T>, Word, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.ADD" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_MAX(Ptr<D>, Ptr<T>, Word, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.MAX" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_MIN(Ptr<D>, Ptr<T>, Word, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.MIN" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_AXIS_ADD(Ptr<D>, Ptr<T>, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.AXIS.ADD" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_AXIS_MAX(Ptr<D>, Ptr<T>, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.AXIS.MAX" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_AXIS_MIN(Ptr<D>, Ptr<T>, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.AXIS.MIN" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_SCAN(Ptr<D>, Ptr<T>, Word, Word, Word) ASCENDC_INTRINSIC("CLT.SCAN" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VBRCB(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("VBRCB" t);
ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VGATHER(Ptr<D>, Ptr<void>, Word) ASCENDC_INTRINSIC("VGATHER" t);
ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VGATHERB(Ptr<D>, Ptr<void>, Word) ASCENDC_INTRINSIC("VGATHERB" t);
ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VTRANSPOSE(Ptr<D>, Ptr<T>) ASCENDC_INTRINSIC("VTRANSPOSE" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REARRANGE(Ptr<D>, Ptr<T>, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REARRANGE" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
void MOVEVA(Word, Word, Word, Word) ASCENDC_INTRINSIC("MOVEVA");
void S_VNCHWCONV_b16(Word, Word, Word) ASCENDC_INTRINSIC("S.VNCHWCONV.b16");
void S_VNCHWCONV_b32(Word, Word, Word) ASCENDC_INTRINSIC("S.VNCHWCONV.b32");
void S_VNCHWCONV_b8(Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("S.VNCHWCONV.b8");
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VBS32(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("VBS32" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_SORT_RECORDS(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.SORT.RECORDS" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMRGSORT(Ptr<D>, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("VMRGSORT" t ".V220");
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
void CLT_MAP_sin(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sin");
void CLT_MAP_cos(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.cos");
void CLT_MAP_tan(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.tan");
void CLT_MAP_asin(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.asin");
void CLT_MAP_acos(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.acos");
void CLT_MAP_atan(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.atan");
void CLT_MAP_sinh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sinh");
void CLT_MAP_cosh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.cosh");
void CLT_MAP_tanh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.tanh");
void CLT_MAP_asinh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.asinh");
void CLT_MAP_acosh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.acosh");
void CLT_MAP_atanh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.atanh");
void CLT_MAP_log(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.log");
void CLT_MAP_log2(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.log2");
void CLT_MAP_log10(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.log10");
void CLT_MAP_erf(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.erf");
void CLT_MAP_erfc(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.erfc");
void CLT_MAP_lgamma(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.lgamma");
void CLT_MAP_sigmoid(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sigmoid");
void CLT_MAP_silu(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.silu");
void CLT_MAP_gelu(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.gelu");
void CLT_MAP_hypot(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.hypot");
void CLT_MAP_fmod(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.fmod");
void CLT_MAP_power(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.power");
void CLT_MAP_floor(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.floor");
void CLT_MAP_ceil(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.ceil");
void CLT_MAP_trunc(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.trunc");
void CLT_MAP_rint(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.rint");
void CLT_MAP_frac(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.frac");
void CLT_MAP_sign(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sign");
void CLT_MAP_isfinite(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.isfinite");
void CLT_MAP_isinf(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.isinf");
void CLT_MAP_isnan(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.isnan");
void CLT_MAP_not(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.not");
void CLT_MAP_logical_not(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_not");
void CLT_MAP_min(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.min");
void CLT_MAP_max(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.max");
void CLT_MAP_and(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.and");
void CLT_MAP_or(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.or");
void CLT_MAP_xor(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.xor");
void CLT_MAP_logical_and(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_and");
void CLT_MAP_logical_or(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_or");
void CLT_MAP_logical_xor(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_xor");
void CLT_MAP_clamp(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.clamp");
void CLT_MAP_where(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.where");
void CLT_MAP_multiply_add(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.multiply_add");
void SET_CMPMASK(Ptr<void>) ASCENDC_INTRINSIC("SET.CMPMASK");
void CLT_SET_CMPMASK_BITS(Word) ASCENDC_INTRINSIC("CLT.SET.CMPMASK.BITS");
void CLT_STORE_CMPMASK(Ptr<void>) ASCENDC_INTRINSIC("CLT.STORE.CMPMASK");
Word GET_MAX_MIN_CNT() ASCENDC_INTRINSIC("GET.MAX.MIN.CNT");
Word CLT_GET_SUM() ASCENDC_INTRINSIC("CLT.GET.SUM");
Word CLT_GET_KEPT() ASCENDC_INTRINSIC("CLT.GET.KEPT");
Word CLT_GET_MERGED() ASCENDC_INTRINSIC("CLT.GET.MERGED");
void CLT_AWAIT() ASCENDC_INTRINSIC("CLT.AWAIT");
void CLT_SCALAR_BEFORE_V() ASCENDC_INTRINSIC("CLT.SCALAR.BEFORE.V");
void CLT_SCALAR_BEFORE_MTE3() ASCENDC_INTRINSIC("CLT.SCALAR.BEFORE.MTE3");
void CLT_VECTOR_BEFORE_MTE3() ASCENDC_INTRINSIC("CLT.VECTOR.BEFORE.MTE3");
ASCENDC_CAST(VCONV, int4b_t, half, "VCONV.s42f16.v220") ASCENDC_CAST(VCONV, int8_t, half, "VCONV.s82f16.v220")
ASCENDC_CAST(VCONV, uint8_t, half, "VCONV.u82f16.v220") ASCENDC_CAST(VCONV_r, int16_t, half, "VCONV.s162f16r.v220")
ASCENDC_CAST(VCONV_a, int16_t, half, "VCONV.s162f16a.v220") ASCENDC_CAST(VCONV_f, int16_t, half, "VCONV.s162f16f.v220")
ASCENDC_CAST(VCONV_c, int16_t, half, "VCONV.s162f16c.v220") ASCENDC_CAST(VCONV_z, int16_t, half, "VCONV.s162f16z.v220")
ASCENDC_CAST(VCONV, int16_t, float, "VCONV.s162f32.v220") ASCENDC_CAST(VCONV_r, half, int4b_t, "VCONV.f162s4r.v220")
ASCENDC_CAST(VCONV_a, half, int4b_t, "VCONV.f162s4a.v220") ASCENDC_CAST(VCONV_f, half, int4b_t, "VCONV.f162s4f.v220")
ASCENDC_CAST(VCONV_c, half, int4b_t, "VCONV.f162s4c.v220") ASCENDC_CAST(VCONV_z, half, int4b_t, "VCONV.f162s4z.v220")
ASCENDC_CAST(VCONV_r, half, int8_t, "VCONV.f162s8r.v220") ASCENDC_CAST(VCONV_a, half, int8_t, "VCONV.f162s8a.v220")
ASCENDC_CAST(VCONV_f, half, int8_t, "VCONV.f162s8f.v220") ASCENDC_CAST(VCONV_c, half, int8_t, "VCONV.f162s8c.v220")
ASCENDC_CAST(VCONV_z, half, int8_t, "VCONV.f162s8z.v220") ASCENDC_CAST(VCONV_r, half, uint8_t, "VCONV.f162u8r.v220")
ASCENDC_CAST(VCONV_a, half, uint8_t, "VCONV.f162u8a.v220") ASCENDC_CAST(VCONV_f, half, uint8_t, "VCONV.f162u8f.v220")
ASCENDC_CAST(VCONV_c, half, uint8_t, "VCONV.f162u8c.v220") ASCENDC_CAST(VCONV_z, half, uint8_t, "VCONV.f162u8z.v220")
ASCENDC_CAST(VCONV_r, half, int16_t, "VCONV.f162s16r.v220") ASCENDC_CAST(VCONV_a, half, int16_t, "VCONV.f162s16a.v220")
ASCENDC_CAST(VCONV_f, half, int16_t, "VCONV.f162s16f.v220") ASCENDC_CAST(VCONV_c, half, int16_t, "VCONV.f162s16c.v220")
ASCENDC_CAST(VCONV_z, half, int16_t, "VCONV.f162s16z.v220") ASCENDC_CAST(VCONV_r, half, int32_t, "VCONV.f162s32r.v220")
ASCENDC_CAST(VCONV_a, half, int32_t, "VCONV.f162s32a.v220") ASCENDC_CAST(VCONV_f, half, int32_t, "VCONV.f162s32f.v220")
ASCENDC_CAST(VCONV_c, half, int32_t, "VCONV.f162s32c.v220") ASCENDC_CAST(VCONV_z, half, int32_t, "VCONV.f162s32z.v220")
ASCENDC_CAST(VCONV, half, float, "VCONV.f162f32.v220")
ASCENDC_CAST(VCONV_r, bfloat16_t, int32_t, "VCONV.bf162s32r.v220")
ASCENDC_CAST(VCONV_a, bfloat16_t, int32_t, "VCONV.bf162s32a.v220")
ASCENDC_CAST(VCONV_f, bfloat16_t, int32_t, "VCONV.bf162s32f.v220")
ASCENDC_CAST(VCONV_c, bfloat16_t, int32_t, "VCONV.bf162s32c.v220")
ASCENDC_CAST(VCONV_z, bfloat16_t, int32_t, "VCONV.bf162s32z.v220")
ASCENDC_CAST(VCONV, bfloat16_t, float, "VCONV.bf162f32.v220")
ASCENDC_CAST(VCONV, int32_t, int16_t, "VCONV.s322s16.v220") ASCENDC_CAST(VCONV_r, int32_t, float, "VCONV.s322f32r.v220")
ASCENDC_CAST(VCONV_a, int32_t, float, "VCONV.s322f32a.v220")
ASCENDC_CAST(VCONV_f, int32_t, float, "VCONV.s322f32f.v220")
ASCENDC_CAST(VCONV_c, int32_t, float, "VCONV.s322f32c.v220")
ASCENDC_CAST(VCONV_z, int32_t, float, "VCONV.s322f32z.v220")
ASCENDC_CAST(VCONV, int32_t, int64_t, "VCONV.s322s64.1.v220")
ASCENDC_CAST(VCONV_r, float, int16_t, "VCONV.f322s16r.v220")
ASCENDC_CAST(VCONV_a, float, int16_t, "VCONV.f322s16a.v220")
ASCENDC_CAST(VCONV_f, float, int16_t, "VCONV.f322s16f.v220")
ASCENDC_CAST(VCONV_c, float, int16_t, "VCONV.f322s16c.v220")
ASCENDC_CAST(VCONV_z, float, int16_t, "VCONV.f322s16z.v220") ASCENDC_CAST(VCONV_r, float, half, "VCONV.f322f16r.v220")
ASCENDC_CAST(VCONV_a, float, half, "VCONV.f322f16a.v220") ASCENDC_CAST(VCONV_f, float, half, "VCONV.f322f16f.v220")
ASCENDC_CAST(VCONV_c, float, half, "VCONV.f322f16c.v220") ASCENDC_CAST(VCONV_z, float, half, "VCONV.f322f16z.v220")
ASCENDC_CAST(VCONV_o, float, half, "VCONV.f322f16o.v220")
ASCENDC_CAST(VCONV_r, float, bfloat16_t, "VCONV.f322bf16r.v220")
ASCENDC_CAST(VCONV_a, float, bfloat16_t, "VCONV.f322bf16a.v220")
ASCENDC_CAST(VCONV_f, float, bfloat16_t, "VCONV.f322bf16f.v220")
ASCENDC_CAST(VCONV_c, float, bfloat16_t, "VCONV.f322bf16c.v220")
ASCENDC_CAST(VCONV_z, float, bfloat16_t, "VCONV.f322bf16z.v220")
ASCENDC_CAST(VCONV_r, float, int32_t, "VCONV.f322s32r.v220")
ASCENDC_CAST(VCONV_a, float, int32_t, "VCONV.f322s32a.v220")
ASCENDC_CAST(VCONV_f, float, int32_t, "VCONV.f322s32f.v220")
ASCENDC_CAST(VCONV_c, float, int32_t, "VCONV.f322s32c.v220")
ASCENDC_CAST(VCONV_z, float, int32_t, "VCONV.f322s32z.v220") ASCENDC_CAST(VCONV_r, float, float, "VCONV.f322f32r.v220")
ASCENDC_CAST(VCONV_a, float, float, "VCONV.f322f32a.v220") ASCENDC_CAST(VCONV_f, float, float, "VCONV.f322f32f.v220")
ASCENDC_CAST(VCONV_c, float, float, "VCONV.f322f32c.v220") ASCENDC_CAST(VCONV_z, float, float, "VCONV.f322f32z.v220")
ASCENDC_CAST(VCONV_r, float, int64_t, "VCONV.f322s64r.v220")
ASCENDC_CAST(VCONV_a, float, int64_t, "VCONV.f322s64a.v220")
ASCENDC_CAST(VCONV_f, float, int64_t, "VCONV.f322s64f.v220")
ASCENDC_CAST(VCONV_c, float, int64_t, "VCONV.f322s64c.v220")
ASCENDC_CAST(VCONV_z, float, int64_t, "VCONV.f322s64z.v220")
ASCENDC_CAST(VCONV, int64_t, int32_t, "VCONV.s642s32.1.v220")
ASCENDC_CAST(VCONV_r, int64_t, float, "VCONV.s642f32r.1.v220")
ASCENDC_CAST(VCONV_a, int64_t, float, "VCONV.s642f32a.1.v220")
ASCENDC_CAST(VCONV_f, int64_t, float, "VCONV.s642f32f.1.v220")
ASCENDC_CAST(VCONV_c, int64_t, float, "VCONV.s642f32c.1.v220")
ASCENDC_CAST(VCONV_z, int64_t, float, "VCONV.s642f32z.1.v220")
}  // namespace AscendC::Hivm
#endif

#if __NPU_ARCH__ == 3510
namespace AscendC::Hivm {
ASCENDC_BUILTIN constexpr Word Unary(Word repeats = 0, Word d_block = 0, Word a_block = 0, Word d_repeat = 0, Word
    a_repeat = 0) {
  return Field(repeats, 56, 8) | Field(d_block, 0, 16) | Field(a_block, 16, 16) | Field(d_repeat, 32, 8) |
  Field(d_repeat >> 8, 52, 4) | Field(a_repeat, 40, 12);
}
ASCENDC_BUILTIN constexpr Word Binary(Word repeats = 0, Word d_block = 0, Word a_block = 0, Word b_block = 0, Word
    d_repeat = 0, Word a_repeat = 0, Word b_repeat = 0, Word mode = 0, Word scalar_source = 0) {
  return Field(repeats, 56, 8) | Field(d_block, 0, 8) | Field(a_block, 8, 8) | Field(b_block, 16, 8) |
  Field(d_repeat, 24, 8) | Field(a_repeat, 32, 8) | Field(b_repeat, 40, 8) | Field(mode, 48, 2) |
  Field(scalar_source, 50, 2);
}
ASCENDC_BUILTIN constexpr Word Reduce(Word repeats = 0, Word d_repeat = 0, Word a_block = 0, Word a_repeat = 0) {
  return Field(repeats, 56, 8) | Field(d_repeat, 0, 16) | Field(a_block, 16, 16) | Field(a_repeat, 32, 16);
}
ASCENDC_BUILTIN constexpr Word ReduceAll(Word repeats = 0, Word a_repeat = 0) {
  return Field(repeats, 32, 32) | Field(a_repeat, 0, 16);
}
ASCENDC_BUILTIN constexpr Word Keep(Word repeats = 0, Word a_block = 0, Word pattern = 0, Word a_repeat = 0, Word
    bits_repeat = 0) {
  return Field(repeats, 0, 8) | Field(repeats >> 8, 56, 8) | Field(a_block, 8, 8) | Field(pattern, 16, 8) |
  Field(a_repeat, 24, 16) | Field(bits_repeat, 40, 16);
}
ASCENDC_BUILTIN constexpr Word Spread(Word d_block = 0, Word d_repeat = 0, Word repeats = 0) {
  return Field(d_block, 0, 16) | Field(d_repeat, 32, 8) | Field(d_repeat >> 8, 52, 4) | Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word Gather(Word base = 0, Word d_repeat = 0, Word repeats = 0) {
  return Field(base, 0, 32) | Field(d_repeat, 32, 8) | Field(d_repeat >> 8, 52, 4) | Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word GatherBlocks(Word base = 0, Word d_repeat = 0, Word d_block = 0, Word repeats = 0) {
  return Field(base, 0, 32) | Field(d_repeat, 32, 8) | Field(d_repeat >> 8, 52, 4) | Field(d_block, 40, 8) |
  Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word Rows(Word repeats = 0, Word d_repeat = 0, Word a_repeat = 0) {
  return Field(repeats, 56, 8) | Field(d_repeat, 0, 16) | Field(a_repeat, 16, 16);
}
ASCENDC_BUILTIN constexpr Word Sort(Word repeats = 0) {
  return Field(repeats, 56, 8);
}
ASCENDC_BUILTIN constexpr Word Merge(Word repeats = 0, Word lists = 0, Word stops_early = 0) {
  return Field(repeats, 0, 8) | Field(lists, 8, 4) | Field(stops_early, 12, 1);
}
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void MOVEV(Ptr<D>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.MOVEV" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCOPY(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCOPY" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_INDEX(Ptr<D>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.INDEX" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADD(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VADD" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSUB(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VSUB" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMUL(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMUL" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMAX(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMAX" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMIN(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMIN" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VDIV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VDIV" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VAND(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VAND" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VOR(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VOR" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VADDS" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMULS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VMULS" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMAXS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VMAXS" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMINS(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VMINS" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VLRELU(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VLRELU" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSHL(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VSHL" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSHR(Ptr<D>, Ptr<T>, Scalar<T>, Word, Word) ASCENDC_INTRINSIC("CLT.VSHR" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VABS(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VABS" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VRELU(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VRELU" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VNOT(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VNOT" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VEXP(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VEXP" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VLN(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VLN" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSQRT(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VSQRT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VRSQRT(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VRSQRT" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VREC(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VREC" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VNEG(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VNEG" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VPRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VPRELU" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMULHIGH(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMULHIGH" t);
ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSHLV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VSHLV" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSHRV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VSHRV" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VAXPY(Ptr<D>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VAXPY" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32") ASCENDC_FORM(half, float, ".fmix")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMLA(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMLA" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32") ASCENDC_FORM(half, float, ".fmix")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMADD(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMADD" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMADDRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMADDRELU" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VADDRELU" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSUBRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VSUBRELU" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDRELUCONV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VADDRELUCONV" t);
ASCENDC_FORM(half, int8_t, ".f162s8") ASCENDC_FORM(int16_t, int8_t, ".s162s8") ASCENDC_FORM(float, half, ".f322f16")
ASCENDC_FORM(int64_t, float, ".s642f32") ASCENDC_FORM(int64_t, int32_t, ".s642s32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSUBRELUCONV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VSUBRELUCONV" t);
ASCENDC_FORM(half, int8_t, ".f162s8") ASCENDC_FORM(int16_t, int8_t, ".s162s8") ASCENDC_FORM(float, half, ".f322f16")
ASCENDC_FORM(int64_t, float, ".s642f32") ASCENDC_FORM(int64_t, int32_t, ".s642s32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMULCONV(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMULCONV" t);
ASCENDC_FORM(half, int8_t, ".f162s8") ASCENDC_FORM(half, uint8_t, ".f162u8") ASCENDC_FORM(int64_t, float, ".s642f32")
ASCENDC_FORM(int64_t, int32_t, ".s642s32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMULSCAST(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VMULSCAST" t);
ASCENDC_FORM(float, half, ".f322f16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VABSSUB(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VABSSUB" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VEXPSUB(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VEXPSUB" t);
ASCENDC_FORM(float, float, ".f32") ASCENDC_FORM(half, float, ".f162f32")
void SET_DEQSCALE_h(half) ASCENDC_INTRINSIC("CLT.SET.DEQSCALE.h");
void SET_DEQSCALE_i(uint64_t) ASCENDC_INTRINSIC("CLT.SET.DEQSCALE.i");
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCONV_DEQ(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCONV.DEQ" t);
ASCENDC_FORM(int32_t, half, "")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VADDDEQRELU(Ptr<D>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VADDDEQRELU" t);
ASCENDC_FORM(int32_t, half, "")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_EQ(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPV.EQ" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_NE(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPV.NE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_LT(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPV.LT" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_LE(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPV.LE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_GT(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPV.GT" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPV_GE(Ptr<void>, Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPV.GE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_EQ(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPVS.EQ" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_NE(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPVS.NE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_LT(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPVS.LT" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_LE(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPVS.LE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_GT(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPVS.GT" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMPVS_GE(Ptr<void>, Ptr<T>, Scalar<T>, Word) ASCENDC_INTRINSIC("CLT.VCMPVS.GE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_EQ(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMP.EQ" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_NE(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMP.NE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_LT(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMP.LT" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_LE(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMP.LE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_GT(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMP.GT" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMP_GE(Ptr<T>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCMP.GE" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSEL(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.VSEL" t ".1");
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VREDUCEv2(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.VREDUCEv2" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCADD(Ptr<D>, Ptr<T>, Word, Word) ASCENDC_INTRINSIC("CLT.VCADD" t ".order");
ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(float, float, ".f32") ASCENDC_FORM(int16_t, int32_t, ".s162s32")
ASCENDC_FORM(uint16_t, uint32_t, ".u162u32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMAX(Ptr<D>, Ptr<T>, Word, Word) ASCENDC_INTRINSIC("CLT.VCMAX" t ".order.v220");
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32")
ASCENDC_FORM(uint32_t, uint32_t, ".u32") ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCMIN(Ptr<D>, Ptr<T>, Word, Word) ASCENDC_INTRINSIC("CLT.VCMIN" t ".order.v220");
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32")
ASCENDC_FORM(uint32_t, uint32_t, ".u32") ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCGADD(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCGADD" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCGMAX(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCGMAX" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCGMIN(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCGMIN" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VCPADD(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VCPADD" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_ADD(Ptr<D>, Ptr<T>, Word, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.ADD" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_MAX(Ptr<D>, Ptr<T>, Word, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.MAX" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_MIN(Ptr<D>, Ptr<T>, Word, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.MIN" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_AXIS_ADD(Ptr<D>, Ptr<T>, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.AXIS.ADD" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_AXIS_MAX(Ptr<D>, Ptr<T>, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.AXIS.MAX" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REDUCE_AXIS_MIN(Ptr<D>, Ptr<T>, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REDUCE.AXIS.MIN" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_SCAN(Ptr<D>, Ptr<T>, Word, Word, Word) ASCENDC_INTRINSIC("CLT.SCAN" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VBRCB(Ptr<D>, Ptr<T>, Word) ASCENDC_INTRINSIC("CLT.VBRCB" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VGATHER(Ptr<D>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.VGATHER" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VGATHERB(Ptr<D>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.VGATHERB" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VSCATTER(Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.VSCATTER" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VTRANSPOSE(Ptr<D>, Ptr<T>) ASCENDC_INTRINSIC("CLT.VTRANSPOSE" t);
ASCENDC_FORM(int16_t, int16_t, ".s16") ASCENDC_FORM(uint16_t, uint16_t, ".u16")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_REARRANGE(Ptr<D>, Ptr<T>, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.REARRANGE" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void INTERLEAVE(Ptr<D>, Ptr<D>, Ptr<T>, Ptr<T>, Word, Word) ASCENDC_INTRINSIC("CLT.INTERLEAVE" t);
ASCENDC_FORM(uint8_t, uint8_t, ".b8") ASCENDC_FORM(uint16_t, uint16_t, ".b16") ASCENDC_FORM(uint32_t, uint32_t, ".b32")
ASCENDC_FORM(uint64_t, uint64_t, ".b64")
void MOVEVA(Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MOVEVA");
void S_VNCHWCONV_b16(Word, Word, Word) ASCENDC_INTRINSIC("CLT.S.VNCHWCONV.b16");
void S_VNCHWCONV_b32(Word, Word, Word) ASCENDC_INTRINSIC("CLT.S.VNCHWCONV.b32");
void S_VNCHWCONV_b8(Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.S.VNCHWCONV.b8");
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VBS32(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.VBS32" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void CLT_SORT_RECORDS(Ptr<D>, Ptr<T>, Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.SORT.RECORDS" t);
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void SORT_KEYS(Ptr<D>, Ptr<T>, Ptr<void>, Ptr<void>, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.SORT.KEYS" t);
ASCENDC_FORM(int8_t, int8_t, ".s8") ASCENDC_FORM(uint8_t, uint8_t, ".u8") ASCENDC_FORM(int16_t, int16_t, ".s16")
ASCENDC_FORM(uint16_t, uint16_t, ".u16") ASCENDC_FORM(int32_t, int32_t, ".s32") ASCENDC_FORM(uint32_t, uint32_t, ".u32")
ASCENDC_FORM(int64_t, int64_t, ".s64") ASCENDC_FORM(uint64_t, uint64_t, ".u64") ASCENDC_FORM(half, half, ".f16")
ASCENDC_FORM(bfloat16_t, bfloat16_t, ".bf16") ASCENDC_FORM(float, float, ".f32")
#undef ASCENDC_FORM
#define ASCENDC_FORM(T, D, t) void VMRGSORT(Ptr<D>, Ptr<void>, Word, Word) ASCENDC_INTRINSIC("CLT.VMRGSORT" t ".V220");
ASCENDC_FORM(half, half, ".f16") ASCENDC_FORM(float, float, ".f32")
void CLT_MAP_sin(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sin");
void CLT_MAP_cos(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.cos");
void CLT_MAP_tan(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.tan");
void CLT_MAP_asin(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.asin");
void CLT_MAP_acos(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.acos");
void CLT_MAP_atan(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.atan");
void CLT_MAP_sinh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sinh");
void CLT_MAP_cosh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.cosh");
void CLT_MAP_tanh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.tanh");
void CLT_MAP_asinh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.asinh");
void CLT_MAP_acosh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.acosh");
void CLT_MAP_atanh(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.atanh");
void CLT_MAP_log(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.log");
void CLT_MAP_log2(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.log2");
void CLT_MAP_log10(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.log10");
void CLT_MAP_erf(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.erf");
void CLT_MAP_erfc(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.erfc");
void CLT_MAP_lgamma(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.lgamma");
void CLT_MAP_sigmoid(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sigmoid");
void CLT_MAP_silu(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.silu");
void CLT_MAP_gelu(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.gelu");
void CLT_MAP_hypot(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.hypot");
void CLT_MAP_fmod(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.fmod");
void CLT_MAP_power(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.power");
void CLT_MAP_floor(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.floor");
void CLT_MAP_ceil(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.ceil");
void CLT_MAP_trunc(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.trunc");
void CLT_MAP_rint(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.rint");
void CLT_MAP_frac(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.frac");
void CLT_MAP_sign(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.sign");
void CLT_MAP_isfinite(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.isfinite");
void CLT_MAP_isinf(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.isinf");
void CLT_MAP_isnan(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.isnan");
void CLT_MAP_not(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.not");
void CLT_MAP_logical_not(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_not");
void CLT_MAP_min(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.min");
void CLT_MAP_max(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.max");
void CLT_MAP_and(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.and");
void CLT_MAP_or(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.or");
void CLT_MAP_xor(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.xor");
void CLT_MAP_logical_and(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_and");
void CLT_MAP_logical_or(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_or");
void CLT_MAP_logical_xor(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.logical_xor");
void CLT_MAP_clamp(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.clamp");
void CLT_MAP_where(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.where");
void CLT_MAP_multiply_add(Ptr<void>, Word, Word, Word, Word, Word, Word, Word) ASCENDC_INTRINSIC("CLT.MAP.multiply_add");
void SET_CMPMASK(Ptr<void>) ASCENDC_INTRINSIC("CLT.SET.CMPMASK");
void CLT_SET_CMPMASK_BITS(Word) ASCENDC_INTRINSIC("CLT.SET.CMPMASK.BITS");
void CLT_STORE_CMPMASK(Ptr<void>) ASCENDC_INTRINSIC("CLT.STORE.CMPMASK");
void CLT_SET_SCALAR(Word) ASCENDC_INTRINSIC("CLT.SET.SCALAR");
void CLT_LOAD_SCALAR(Ptr<void>, Word) ASCENDC_INTRINSIC("CLT.LOAD.SCALAR");
void CLT_SET_COUNT(Word) ASCENDC_INTRINSIC("CLT.SET.COUNT");
Word GET_MAX_MIN_CNT() ASCENDC_INTRINSIC("CLT.GET.MAX.MIN.CNT");
Word CLT_GET_SUM() ASCENDC_INTRINSIC("CLT.GET.SUM");
Word CLT_GET_KEPT() ASCENDC_INTRINSIC("CLT.GET.KEPT");
Word CLT_GET_MERGED() ASCENDC_INTRINSIC("CLT.GET.MERGED");
void CLT_AWAIT() ASCENDC_INTRINSIC("CLT.AWAIT");
void CLT_VECTOR_BEFORE_MTE3() ASCENDC_INTRINSIC("CLT.VECTOR.BEFORE.MTE3");
ASCENDC_CAST(VCONV, int4b_t, int16_t, "CLT.VCONV.s42s16") ASCENDC_CAST(VCONV, int4b_t, bfloat16_t, "CLT.VCONV.s42bf16")
ASCENDC_CAST(VCONV, int8_t, int16_t, "CLT.VCONV.s82s16") ASCENDC_CAST(VCONV, int8_t, int32_t, "CLT.VCONV.s82s32")
ASCENDC_CAST(VCONV, uint8_t, uint16_t, "CLT.VCONV.u82u16") ASCENDC_CAST(VCONV, uint8_t, uint32_t, "CLT.VCONV.u82u32")
ASCENDC_CAST(VCONV, fp4x2_e2m1_t, bfloat16_t, "CLT.VCONV.e2m12bf16")
ASCENDC_CAST(VCONV, fp4x2_e1m2_t, bfloat16_t, "CLT.VCONV.e1m22bf16")
ASCENDC_CAST(VCONV, hifloat8_t, half, "CLT.VCONV.hif82f16") ASCENDC_CAST(VCONV, hifloat8_t, float, "CLT.VCONV.hif82f32")
ASCENDC_CAST(VCONV, fp8_e5m2_t, float, "CLT.VCONV.e5m22f32")
ASCENDC_CAST(VCONV, fp8_e4m3fn_t, float, "CLT.VCONV.e4m32f32") ASCENDC_CAST(VCONV, int16_t, int4b_t, "CLT.VCONV.s162s4")
ASCENDC_CAST(VCONV, int16_t, uint8_t, "CLT.VCONV.s162u8") ASCENDC_CAST(VCONV, int16_t, int32_t, "CLT.VCONV.s162s32")
ASCENDC_CAST(VCONV, int16_t, uint32_t, "CLT.VCONV.s162u32") ASCENDC_CAST(VCONV, uint16_t, uint8_t, "CLT.VCONV.u162u8")
ASCENDC_CAST(VCONV, uint16_t, uint32_t, "CLT.VCONV.u162u32")
ASCENDC_CAST(VCONV_a, half, hifloat8_t, "CLT.VCONV.f162hif8a")
ASCENDC_CAST(VCONV_h, half, hifloat8_t, "CLT.VCONV.f162hif8h") ASCENDC_CAST(VCONV_r, half, half, "CLT.VCONV.f162f16r")
ASCENDC_CAST(VCONV_a, half, half, "CLT.VCONV.f162f16a") ASCENDC_CAST(VCONV_f, half, half, "CLT.VCONV.f162f16f")
ASCENDC_CAST(VCONV_c, half, half, "CLT.VCONV.f162f16c") ASCENDC_CAST(VCONV_z, half, half, "CLT.VCONV.f162f16z")
ASCENDC_CAST(VCONV_r, half, bfloat16_t, "CLT.VCONV.f162bf16r")
ASCENDC_CAST(VCONV_a, half, bfloat16_t, "CLT.VCONV.f162bf16a")
ASCENDC_CAST(VCONV_f, half, bfloat16_t, "CLT.VCONV.f162bf16f")
ASCENDC_CAST(VCONV_c, half, bfloat16_t, "CLT.VCONV.f162bf16c")
ASCENDC_CAST(VCONV_z, half, bfloat16_t, "CLT.VCONV.f162bf16z")
ASCENDC_CAST(VCONV_r, bfloat16_t, fp4x2_e2m1_t, "CLT.VCONV.bf162e2m1r")
ASCENDC_CAST(VCONV_a, bfloat16_t, fp4x2_e2m1_t, "CLT.VCONV.bf162e2m1a")
ASCENDC_CAST(VCONV_f, bfloat16_t, fp4x2_e2m1_t, "CLT.VCONV.bf162e2m1f")
ASCENDC_CAST(VCONV_c, bfloat16_t, fp4x2_e2m1_t, "CLT.VCONV.bf162e2m1c")
ASCENDC_CAST(VCONV_z, bfloat16_t, fp4x2_e2m1_t, "CLT.VCONV.bf162e2m1z")
ASCENDC_CAST(VCONV_r, bfloat16_t, fp4x2_e1m2_t, "CLT.VCONV.bf162e1m2r")
ASCENDC_CAST(VCONV_a, bfloat16_t, fp4x2_e1m2_t, "CLT.VCONV.bf162e1m2a")
ASCENDC_CAST(VCONV_f, bfloat16_t, fp4x2_e1m2_t, "CLT.VCONV.bf162e1m2f")
ASCENDC_CAST(VCONV_c, bfloat16_t, fp4x2_e1m2_t, "CLT.VCONV.bf162e1m2c")
ASCENDC_CAST(VCONV_z, bfloat16_t, fp4x2_e1m2_t, "CLT.VCONV.bf162e1m2z")
ASCENDC_CAST(VCONV_r, bfloat16_t, half, "CLT.VCONV.bf162f16r")
ASCENDC_CAST(VCONV_a, bfloat16_t, half, "CLT.VCONV.bf162f16a")
ASCENDC_CAST(VCONV_f, bfloat16_t, half, "CLT.VCONV.bf162f16f")
ASCENDC_CAST(VCONV_c, bfloat16_t, half, "CLT.VCONV.bf162f16c")
ASCENDC_CAST(VCONV_z, bfloat16_t, half, "CLT.VCONV.bf162f16z")
ASCENDC_CAST(VCONV_r, bfloat16_t, bfloat16_t, "CLT.VCONV.bf162bf16r")
ASCENDC_CAST(VCONV_a, bfloat16_t, bfloat16_t, "CLT.VCONV.bf162bf16a")
ASCENDC_CAST(VCONV_f, bfloat16_t, bfloat16_t, "CLT.VCONV.bf162bf16f")
ASCENDC_CAST(VCONV_c, bfloat16_t, bfloat16_t, "CLT.VCONV.bf162bf16c")
ASCENDC_CAST(VCONV_z, bfloat16_t, bfloat16_t, "CLT.VCONV.bf162bf16z")
ASCENDC_CAST(VCONV, int32_t, uint8_t, "CLT.VCONV.s322u8") ASCENDC_CAST(VCONV, int32_t, uint16_t, "CLT.VCONV.s322u16")
ASCENDC_CAST(VCONV, uint32_t, uint8_t, "CLT.VCONV.u322u8") ASCENDC_CAST(VCONV, uint32_t, int16_t, "CLT.VCONV.u322s16")
ASCENDC_CAST(VCONV, uint32_t, uint16_t, "CLT.VCONV.u322u16")
ASCENDC_CAST(VCONV_a, float, hifloat8_t, "CLT.VCONV.f322hif8a")
ASCENDC_CAST(VCONV_h, float, hifloat8_t, "CLT.VCONV.f322hif8h")
ASCENDC_CAST(VCONV_r, float, fp8_e5m2_t, "CLT.VCONV.f322e5m2r")
ASCENDC_CAST(VCONV_r, float, fp8_e4m3fn_t, "CLT.VCONV.f322e4m3r")
ASCENDC_CAST(VCONV_r, int64_t, double, "CLT.VCONV.s642f64r")
ASCENDC_CAST(VCONV_a, int64_t, double, "CLT.VCONV.s642f64a")
ASCENDC_CAST(VCONV_f, int64_t, double, "CLT.VCONV.s642f64f")
ASCENDC_CAST(VCONV_c, int64_t, double, "CLT.VCONV.s642f64c")
ASCENDC_CAST(VCONV_z, int64_t, double, "CLT.VCONV.s642f64z")
ASCENDC_CAST(VCONV_r, double, bfloat16_t, "CLT.VCONV.f642bf16r")
ASCENDC_CAST(VCONV_a, double, bfloat16_t, "CLT.VCONV.f642bf16a")
ASCENDC_CAST(VCONV_f, double, bfloat16_t, "CLT.VCONV.f642bf16f")
ASCENDC_CAST(VCONV_c, double, bfloat16_t, "CLT.VCONV.f642bf16c")
ASCENDC_CAST(VCONV_z, double, bfloat16_t, "CLT.VCONV.f642bf16z")
ASCENDC_CAST(VCONV_z, double, int32_t, "CLT.VCONV.f642s32z") ASCENDC_CAST(VCONV_r, double, float, "CLT.VCONV.f642f32r")
ASCENDC_CAST(VCONV_a, double, float, "CLT.VCONV.f642f32a") ASCENDC_CAST(VCONV_f, double, float, "CLT.VCONV.f642f32f")
ASCENDC_CAST(VCONV_c, double, float, "CLT.VCONV.f642f32c") ASCENDC_CAST(VCONV_z, double, float, "CLT.VCONV.f642f32z")
ASCENDC_CAST(VCONV_z, double, int64_t, "CLT.VCONV.f642s64z") ASCENDC_CAST(VCONV, int4b_t, half, "CLT.VCONV.s42f16")
ASCENDC_CAST(VCONV, int8_t, half, "CLT.VCONV.s82f16") ASCENDC_CAST(VCONV, uint8_t, half, "CLT.VCONV.u82f16")
ASCENDC_CAST(VCONV_r, int16_t, half, "CLT.VCONV.s162f16r") ASCENDC_CAST(VCONV_a, int16_t, half, "CLT.VCONV.s162f16a")
ASCENDC_CAST(VCONV_f, int16_t, half, "CLT.VCONV.s162f16f") ASCENDC_CAST(VCONV_c, int16_t, half, "CLT.VCONV.s162f16c")
ASCENDC_CAST(VCONV_z, int16_t, half, "CLT.VCONV.s162f16z") ASCENDC_CAST(VCONV, int16_t, float, "CLT.VCONV.s162f32")
ASCENDC_CAST(VCONV_r, half, int4b_t, "CLT.VCONV.f162s4r") ASCENDC_CAST(VCONV_a, half, int4b_t, "CLT.VCONV.f162s4a")
ASCENDC_CAST(VCONV_f, half, int4b_t, "CLT.VCONV.f162s4f") ASCENDC_CAST(VCONV_c, half, int4b_t, "CLT.VCONV.f162s4c")
ASCENDC_CAST(VCONV_z, half, int4b_t, "CLT.VCONV.f162s4z") ASCENDC_CAST(VCONV_r, half, int8_t, "CLT.VCONV.f162s8r")
ASCENDC_CAST(VCONV_a, half, int8_t, "CLT.VCONV.f162s8a") ASCENDC_CAST(VCONV_f, half, int8_t, "CLT.VCONV.f162s8f")
ASCENDC_CAST(VCONV_c, half, int8_t, "CLT.VCONV.f162s8c") ASCENDC_CAST(VCONV_z, half, int8_t, "CLT.VCONV.f162s8z")
ASCENDC_CAST(VCONV_r, half, uint8_t, "CLT.VCONV.f162u8r") ASCENDC_CAST(VCONV_a, half, uint8_t, "CLT.VCONV.f162u8a")
ASCENDC_CAST(VCONV_f, half, uint8_t, "CLT.VCONV.f162u8f") ASCENDC_CAST(VCONV_c, half, uint8_t, "CLT.VCONV.f162u8c")
ASCENDC_CAST(VCONV_z, half, uint8_t, "CLT.VCONV.f162u8z") ASCENDC_CAST(VCONV_r, half, int16_t, "CLT.VCONV.f162s16r")
ASCENDC_CAST(VCONV_a, half, int16_t, "CLT.VCONV.f162s16a") ASCENDC_CAST(VCONV_f, half, int16_t, "CLT.VCONV.f162s16f")
ASCENDC_CAST(VCONV_c, half, int16_t, "CLT.VCONV.f162s16c") ASCENDC_CAST(VCONV_z, half, int16_t, "CLT.VCONV.f162s16z")
ASCENDC_CAST(VCONV_r, half, int32_t, "CLT.VCONV.f162s32r") ASCENDC_CAST(VCONV_a, half, int32_t, "CLT.VCONV.f162s32a")
ASCENDC_CAST(VCONV_f, half, int32_t, "CLT.VCONV.f162s32f") ASCENDC_CAST(VCONV_c, half, int32_t, "CLT.VCONV.f162s32c")
ASCENDC_CAST(VCONV_z, half, int32_t, "CLT.VCONV.f162s32z") ASCENDC_CAST(VCONV, half, float, "CLT.VCONV.f162f32")
ASCENDC_CAST(VCONV_r, bfloat16_t, int32_t, "CLT.VCONV.bf162s32r")
ASCENDC_CAST(VCONV_a, bfloat16_t, int32_t, "CLT.VCONV.bf162s32a")
ASCENDC_CAST(VCONV_f, bfloat16_t, int32_t, "CLT.VCONV.bf162s32f")
ASCENDC_CAST(VCONV_c, bfloat16_t, int32_t, "CLT.VCONV.bf162s32c")
ASCENDC_CAST(VCONV_z, bfloat16_t, int32_t, "CLT.VCONV.bf162s32z")
ASCENDC_CAST(VCONV, bfloat16_t, float, "CLT.VCONV.bf162f32") ASCENDC_CAST(VCONV, int32_t, int16_t, "CLT.VCONV.s322s16")
ASCENDC_CAST(VCONV_r, int32_t, float, "CLT.VCONV.s322f32r") ASCENDC_CAST(VCONV_a, int32_t, float, "CLT.VCONV.s322f32a")
ASCENDC_CAST(VCONV_f, int32_t, float, "CLT.VCONV.s322f32f") ASCENDC_CAST(VCONV_c, int32_t, float, "CLT.VCONV.s322f32c")
ASCENDC_CAST(VCONV_z, int32_t, float, "CLT.VCONV.s322f32z") ASCENDC_CAST(VCONV, int32_t, int64_t, "CLT.VCONV.s322s64")
ASCENDC_CAST(VCONV_r, float, int16_t, "CLT.VCONV.f322s16r") ASCENDC_CAST(VCONV_a, float, int16_t, "CLT.VCONV.f322s16a")
ASCENDC_CAST(VCONV_f, float, int16_t, "CLT.VCONV.f322s16f") ASCENDC_CAST(VCONV_c, float, int16_t, "CLT.VCONV.f322s16c")
ASCENDC_CAST(VCONV_z, float, int16_t, "CLT.VCONV.f322s16z") ASCENDC_CAST(VCONV_r, float, half, "CLT.VCONV.f322f16r")
ASCENDC_CAST(VCONV_a, float, half, "CLT.VCONV.f322f16a") ASCENDC_CAST(VCONV_f, float, half, "CLT.VCONV.f322f16f")
ASCENDC_CAST(VCONV_c, float, half, "CLT.VCONV.f322f16c") ASCENDC_CAST(VCONV_z, float, half, "CLT.VCONV.f322f16z")
ASCENDC_CAST(VCONV_o, float, half, "CLT.VCONV.f322f16o") ASCENDC_CAST(VCONV_r, float, bfloat16_t, "CLT.VCONV.f322bf16r")
ASCENDC_CAST(VCONV_a, float, bfloat16_t, "CLT.VCONV.f322bf16a")
ASCENDC_CAST(VCONV_f, float, bfloat16_t, "CLT.VCONV.f322bf16f")
ASCENDC_CAST(VCONV_c, float, bfloat16_t, "CLT.VCONV.f322bf16c")
ASCENDC_CAST(VCONV_z, float, bfloat16_t, "CLT.VCONV.f322bf16z")
ASCENDC_CAST(VCONV_r, float, int32_t, "CLT.VCONV.f322s32r") ASCENDC_CAST(VCONV_a, float, int32_t, "CLT.VCONV.f322s32a")
ASCENDC_CAST(VCONV_f, float, int32_t, "CLT.VCONV.f322s32f") ASCENDC_CAST(VCONV_c, float, int32_t, "CLT.VCONV.f322s32c")
ASCENDC_CAST(VCONV_z, float, int32_t, "CLT.VCONV.f322s32z") ASCENDC_CAST(VCONV_r, float, float, "CLT.VCONV.f322f32r")
ASCENDC_CAST(VCONV_a, float, float, "CLT.VCONV.f322f32a") ASCENDC_CAST(VCONV_f, float, float, "CLT.VCONV.f322f32f")
ASCENDC_CAST(VCONV_c, float, float, "CLT.VCONV.f322f32c") ASCENDC_CAST(VCONV_z, float, float, "CLT.VCONV.f322f32z")
ASCENDC_CAST(VCONV_r, float, int64_t, "CLT.VCONV.f322s64r") ASCENDC_CAST(VCONV_a, float, int64_t, "CLT.VCONV.f322s64a")
ASCENDC_CAST(VCONV_f, float, int64_t, "CLT.VCONV.f322s64f") ASCENDC_CAST(VCONV_c, float, int64_t, "CLT.VCONV.f322s64c")
ASCENDC_CAST(VCONV_z, float, int64_t, "CLT.VCONV.f322s64z") ASCENDC_CAST(VCONV, int64_t, int32_t, "CLT.VCONV.s642s32")
ASCENDC_CAST(VCONV_r, int64_t, float, "CLT.VCONV.s642f32r") ASCENDC_CAST(VCONV_a, int64_t, float, "CLT.VCONV.s642f32a")
ASCENDC_CAST(VCONV_f, int64_t, float, "CLT.VCONV.s642f32f") ASCENDC_CAST(VCONV_c, int64_t, float, "CLT.VCONV.s642f32c")
ASCENDC_CAST(VCONV_z, int64_t, float, "CLT.VCONV.s642f32z")
}  // namespace AscendC::Hivm
#endif

namespace AscendC::Hivm {
ASCENDC_ELSE(MOVEV) ASCENDC_ELSE(VCOPY) ASCENDC_ELSE(CLT_INDEX) ASCENDC_ELSE(VADD) ASCENDC_ELSE(VSUB) ASCENDC_ELSE(VMUL)
ASCENDC_ELSE(VMAX) ASCENDC_ELSE(VMIN) ASCENDC_ELSE(VDIV) ASCENDC_ELSE(VAND) ASCENDC_ELSE(VOR) ASCENDC_ELSE(VADDS)
ASCENDC_ELSE(VMULS) ASCENDC_ELSE(VMAXS) ASCENDC_ELSE(VMINS) ASCENDC_ELSE(VLRELU) ASCENDC_ELSE(VSHL) ASCENDC_ELSE(VSHR)
ASCENDC_ELSE(VABS) ASCENDC_ELSE(VRELU) ASCENDC_ELSE(VNOT) ASCENDC_ELSE(VEXP) ASCENDC_ELSE(VLN) ASCENDC_ELSE(VSQRT)
ASCENDC_ELSE(VRSQRT) ASCENDC_ELSE(VREC) ASCENDC_ELSE(VAXPY) ASCENDC_ELSE(VMLA) ASCENDC_ELSE(VMADD)
ASCENDC_ELSE(VMADDRELU) ASCENDC_ELSE(VADDRELU) ASCENDC_ELSE(VSUBRELU) ASCENDC_ELSE(VADDRELUCONV)
ASCENDC_ELSE(VSUBRELUCONV) ASCENDC_ELSE(VMULCONV) ASCENDC_ELSE(SET_DEQSCALE_h) ASCENDC_ELSE(SET_DEQSCALE_i)
ASCENDC_ELSE(VCONV_DEQ) ASCENDC_ELSE(VADDDEQRELU) ASCENDC_ELSE(VCMPV_EQ) ASCENDC_ELSE(VCMPVS_EQ) ASCENDC_ELSE(VCMPV_NE)
ASCENDC_ELSE(VCMPV_LT) ASCENDC_ELSE(VCMPV_LE) ASCENDC_ELSE(VCMPV_GT) ASCENDC_ELSE(VCMPV_GE) ASCENDC_ELSE(VCMPVS_NE)
ASCENDC_ELSE(VCMPVS_LT) ASCENDC_ELSE(VCMPVS_LE) ASCENDC_ELSE(VCMPVS_GT) ASCENDC_ELSE(VCMPVS_GE) ASCENDC_ELSE(VCMP_EQ)
ASCENDC_ELSE(VCMP_NE) ASCENDC_ELSE(VCMP_LT) ASCENDC_ELSE(VCMP_LE) ASCENDC_ELSE(VCMP_GT) ASCENDC_ELSE(VCMP_GE)
ASCENDC_ELSE(VSEL) ASCENDC_ELSE(VREDUCEv2) ASCENDC_ELSE(VCADD) ASCENDC_ELSE(VCMAX) ASCENDC_ELSE(VCMIN)
ASCENDC_ELSE(VCGADD) ASCENDC_ELSE(VCGMAX) ASCENDC_ELSE(VCGMIN) ASCENDC_ELSE(VCPADD) ASCENDC_ELSE(CLT_REDUCE_ADD)
ASCENDC_ELSE(CLT_REDUCE_MAX) ASCENDC_ELSE(CLT_REDUCE_MIN) ASCENDC_ELSE(CLT_REDUCE_AXIS_ADD)
ASCENDC_ELSE(CLT_REDUCE_AXIS_MAX) ASCENDC_ELSE(CLT_REDUCE_AXIS_MIN) ASCENDC_ELSE(CLT_SCAN) ASCENDC_ELSE(VBRCB)
ASCENDC_ELSE(VGATHER) ASCENDC_ELSE(VGATHERB) ASCENDC_ELSE(VTRANSPOSE) ASCENDC_ELSE(CLT_REARRANGE) ASCENDC_ELSE(MOVEVA)
ASCENDC_ELSE(S_VNCHWCONV_b16) ASCENDC_ELSE(S_VNCHWCONV_b32) ASCENDC_ELSE(S_VNCHWCONV_b8) ASCENDC_ELSE(VBS32)
ASCENDC_ELSE(CLT_SORT_RECORDS) ASCENDC_ELSE(VMRGSORT) ASCENDC_ELSE(CLT_MAP_sin) ASCENDC_ELSE(CLT_MAP_cos)
ASCENDC_ELSE(CLT_MAP_tan) ASCENDC_ELSE(CLT_MAP_asin) ASCENDC_ELSE(CLT_MAP_acos) ASCENDC_ELSE(CLT_MAP_atan)
ASCENDC_ELSE(CLT_MAP_sinh) ASCENDC_ELSE(CLT_MAP_cosh) ASCENDC_ELSE(CLT_MAP_tanh) ASCENDC_ELSE(CLT_MAP_asinh)
ASCENDC_ELSE(CLT_MAP_acosh) ASCENDC_ELSE(CLT_MAP_atanh) ASCENDC_ELSE(CLT_MAP_log) ASCENDC_ELSE(CLT_MAP_log2)
ASCENDC_ELSE(CLT_MAP_log10) ASCENDC_ELSE(CLT_MAP_erf) ASCENDC_ELSE(CLT_MAP_erfc) ASCENDC_ELSE(CLT_MAP_lgamma)
ASCENDC_ELSE(CLT_MAP_sigmoid) ASCENDC_ELSE(CLT_MAP_silu) ASCENDC_ELSE(CLT_MAP_gelu) ASCENDC_ELSE(CLT_MAP_hypot)
ASCENDC_ELSE(CLT_MAP_fmod) ASCENDC_ELSE(CLT_MAP_power) ASCENDC_ELSE(CLT_MAP_floor) ASCENDC_ELSE(CLT_MAP_ceil)
ASCENDC_ELSE(CLT_MAP_trunc) ASCENDC_ELSE(CLT_MAP_rint) ASCENDC_ELSE(CLT_MAP_frac) ASCENDC_ELSE(CLT_MAP_sign)
ASCENDC_ELSE(CLT_MAP_isfinite) ASCENDC_ELSE(CLT_MAP_isinf) ASCENDC_ELSE(CLT_MAP_isnan) ASCENDC_ELSE(CLT_MAP_not)
ASCENDC_ELSE(CLT_MAP_logical_not) ASCENDC_ELSE(CLT_MAP_min) ASCENDC_ELSE(CLT_MAP_max) ASCENDC_ELSE(CLT_MAP_and)
ASCENDC_ELSE(CLT_MAP_or) ASCENDC_ELSE(CLT_MAP_xor) ASCENDC_ELSE(CLT_MAP_logical_and) ASCENDC_ELSE(CLT_MAP_logical_or)
ASCENDC_ELSE(CLT_MAP_logical_xor) ASCENDC_ELSE(CLT_MAP_clamp) ASCENDC_ELSE(CLT_MAP_where)
ASCENDC_ELSE(CLT_MAP_multiply_add) ASCENDC_ELSE(SET_CMPMASK) ASCENDC_ELSE(CLT_SET_CMPMASK_BITS)
ASCENDC_ELSE(CLT_STORE_CMPMASK) ASCENDC_ELSE(GET_MAX_MIN_CNT) ASCENDC_ELSE(CLT_GET_SUM) ASCENDC_ELSE(CLT_GET_KEPT)
ASCENDC_ELSE(CLT_GET_MERGED) ASCENDC_ELSE(CLT_AWAIT) ASCENDC_ELSE(CLT_SCALAR_BEFORE_V)
ASCENDC_ELSE(CLT_SCALAR_BEFORE_MTE3) ASCENDC_ELSE(CLT_VECTOR_BEFORE_MTE3) ASCENDC_ELSE(VNEG) ASCENDC_ELSE(VPRELU)
ASCENDC_ELSE(VMULHIGH) ASCENDC_ELSE(VSHLV) ASCENDC_ELSE(VSHRV) ASCENDC_ELSE(VMULSCAST) ASCENDC_ELSE(VABSSUB)
ASCENDC_ELSE(VEXPSUB) ASCENDC_ELSE(VSCATTER) ASCENDC_ELSE(INTERLEAVE) ASCENDC_ELSE(SORT_KEYS)
ASCENDC_ELSE(CLT_SET_SCALAR) ASCENDC_ELSE(CLT_LOAD_SCALAR) ASCENDC_ELSE(CLT_SET_COUNT) ASCENDC_ELSE(VCONV)
ASCENDC_ELSE(VCONV_r) ASCENDC_ELSE(VCONV_a) ASCENDC_ELSE(VCONV_f) ASCENDC_ELSE(VCONV_c) ASCENDC_ELSE(VCONV_z)
ASCENDC_ELSE(VCONV_o) ASCENDC_ELSE(VCONV_h)
}  // namespace AscendC::Hivm

#if __NPU_ARCH__ == 2201
ASCENDC_BUILTIN_2(vector_dup, MOVEV, Unary) ASCENDC_BUILTIN_2(vcopy, VCOPY, Unary) ASCENDC_BUILTIN_3(vadd, VADD, Binary)
ASCENDC_BUILTIN_3(vsub, VSUB, Binary) ASCENDC_BUILTIN_3(vmul, VMUL, Binary) ASCENDC_BUILTIN_3(vmax, VMAX, Binary)
ASCENDC_BUILTIN_3(vmin, VMIN, Binary) ASCENDC_BUILTIN_3(vdiv, VDIV, Binary) ASCENDC_BUILTIN_3(vand, VAND, Binary)
ASCENDC_BUILTIN_3(vor, VOR, Binary) ASCENDC_BUILTIN_3(vadds, VADDS, Unary) ASCENDC_BUILTIN_3(vmuls, VMULS, Unary)
ASCENDC_BUILTIN_3(vmaxs, VMAXS, Unary) ASCENDC_BUILTIN_3(vmins, VMINS, Unary) ASCENDC_BUILTIN_3(vlrelu, VLRELU, Unary)
ASCENDC_BUILTIN_3(vshl, VSHL, Unary) ASCENDC_BUILTIN_2(vabs, VABS, Unary) ASCENDC_BUILTIN_2(vrelu, VRELU, Unary)
ASCENDC_BUILTIN_2(vnot, VNOT, Unary) ASCENDC_BUILTIN_2(vexp, VEXP, Unary) ASCENDC_BUILTIN_2(vln, VLN, Unary)
ASCENDC_BUILTIN_2(vsqrt, VSQRT, Unary) ASCENDC_BUILTIN_2(vrsqrt, VRSQRT, Unary) ASCENDC_BUILTIN_2(vrec, VREC, Unary)
ASCENDC_BUILTIN_3(vaxpy, VAXPY, Unary) ASCENDC_BUILTIN_3(vmla, VMLA, Binary) ASCENDC_BUILTIN_3(vmadd, VMADD, Binary)
ASCENDC_BUILTIN_3(vmaddrelu, VMADDRELU, Binary) ASCENDC_BUILTIN_3(vaddrelu, VADDRELU, Binary)
ASCENDC_BUILTIN_3(vsubrelu, VSUBRELU, Binary) ASCENDC_BUILTIN_2(vconv_deq, VCONV_DEQ, Unary)
ASCENDC_BUILTIN_3(vadddeqrelu, VADDDEQRELU, Binary) ASCENDC_BUILTIN_3(vcmpv_eq, VCMPV_EQ, Binary)
ASCENDC_BUILTIN_3(vcmpvs_eq, VCMPVS_EQ, Unary) ASCENDC_BUILTIN_3(vcmpv_ne, VCMPV_NE, Binary)
ASCENDC_BUILTIN_3(vcmpv_lt, VCMPV_LT, Binary) ASCENDC_BUILTIN_3(vcmpv_le, VCMPV_LE, Binary)
ASCENDC_BUILTIN_3(vcmpv_gt, VCMPV_GT, Binary) ASCENDC_BUILTIN_3(vcmpv_ge, VCMPV_GE, Binary)
ASCENDC_BUILTIN_3(vcmpvs_ne, VCMPVS_NE, Unary) ASCENDC_BUILTIN_3(vcmpvs_lt, VCMPVS_LT, Unary)
ASCENDC_BUILTIN_3(vcmpvs_le, VCMPVS_LE, Unary) ASCENDC_BUILTIN_3(vcmpvs_gt, VCMPVS_GT, Unary)
ASCENDC_BUILTIN_3(vcmpvs_ge, VCMPVS_GE, Unary) ASCENDC_BUILTIN_2(vcmp_eq, VCMP_EQ, Binary)
ASCENDC_BUILTIN_2(vcmp_ne, VCMP_NE, Binary) ASCENDC_BUILTIN_2(vcmp_lt, VCMP_LT, Binary)
ASCENDC_BUILTIN_2(vcmp_le, VCMP_LE, Binary) ASCENDC_BUILTIN_2(vcmp_gt, VCMP_GT, Binary)
ASCENDC_BUILTIN_2(vcmp_ge, VCMP_GE, Binary) ASCENDC_BUILTIN_3(vsel, VSEL, Binary)
ASCENDC_BUILTIN_3(vreducev2, VREDUCEv2, Keep) ASCENDC_BUILTIN_2(vcgadd, VCGADD, Reduce)
ASCENDC_BUILTIN_2(vcgmax, VCGMAX, Reduce) ASCENDC_BUILTIN_2(vcgmin, VCGMIN, Reduce)
ASCENDC_BUILTIN_2(vcpadd, VCPADD, Reduce) ASCENDC_BUILTIN_2(vbrcb, VBRCB, Spread)
ASCENDC_BUILTIN_2(vgather, VGATHER, Gather) ASCENDC_BUILTIN_2(vgatherb, VGATHERB, GatherBlocks)
ASCENDC_BUILTIN_2(vconv_s42f16, VCONV, Unary) ASCENDC_BUILTIN_2(vconv_s82f16, VCONV, Unary)
ASCENDC_BUILTIN_2(vconv_u82f16, VCONV, Unary) ASCENDC_BUILTIN_2(vconv_s162f16r, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_s162f16a, VCONV_a, Unary) ASCENDC_BUILTIN_2(vconv_s162f16f, VCONV_f, Unary)
ASCENDC_BUILTIN_2(vconv_s162f16c, VCONV_c, Unary) ASCENDC_BUILTIN_2(vconv_s162f16z, VCONV_z, Unary)
ASCENDC_BUILTIN_2(vconv_s162f16, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_s162f32, VCONV, Unary)
ASCENDC_BUILTIN_2(vconv_f162s4r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f162s4a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_f162s4f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_f162s4c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_f162s4z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_f162s4, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f162s8r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f162s8a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_f162s8f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_f162s8c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_f162s8z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_f162s8, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f162u8r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f162u8a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_f162u8f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_f162u8c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_f162u8z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_f162u8, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f162s16r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f162s16a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_f162s16f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_f162s16c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_f162s16z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_f162s16, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f162s32r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f162s32a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_f162s32f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_f162s32c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_f162s32z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_f162s32, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f162f32, VCONV, Unary) ASCENDC_BUILTIN_2(vconv_bf162s32r, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_bf162s32a, VCONV_a, Unary) ASCENDC_BUILTIN_2(vconv_bf162s32f, VCONV_f, Unary)
ASCENDC_BUILTIN_2(vconv_bf162s32c, VCONV_c, Unary) ASCENDC_BUILTIN_2(vconv_bf162s32z, VCONV_z, Unary)
ASCENDC_BUILTIN_2(vconv_bf162s32, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_bf162f32, VCONV, Unary)
ASCENDC_BUILTIN_2(vconv_s322s16, VCONV, Unary) ASCENDC_BUILTIN_2(vconv_s322f32r, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_s322f32a, VCONV_a, Unary) ASCENDC_BUILTIN_2(vconv_s322f32f, VCONV_f, Unary)
ASCENDC_BUILTIN_2(vconv_s322f32c, VCONV_c, Unary) ASCENDC_BUILTIN_2(vconv_s322f32z, VCONV_z, Unary)
ASCENDC_BUILTIN_2(vconv_s322f32, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_s322s64, VCONV, Unary)
ASCENDC_BUILTIN_2(vconv_f322s16r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f322s16a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_f322s16f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_f322s16c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_f322s16z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_f322s16, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f322f16r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f322f16a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_f322f16f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_f322f16c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_f322f16z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_f322f16o, VCONV_o, Unary)
ASCENDC_BUILTIN_2(vconv_f322f16, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f322bf16r, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f322bf16a, VCONV_a, Unary) ASCENDC_BUILTIN_2(vconv_f322bf16f, VCONV_f, Unary)
ASCENDC_BUILTIN_2(vconv_f322bf16c, VCONV_c, Unary) ASCENDC_BUILTIN_2(vconv_f322bf16z, VCONV_z, Unary)
ASCENDC_BUILTIN_2(vconv_f322bf16, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f322s32r, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f322s32a, VCONV_a, Unary) ASCENDC_BUILTIN_2(vconv_f322s32f, VCONV_f, Unary)
ASCENDC_BUILTIN_2(vconv_f322s32c, VCONV_c, Unary) ASCENDC_BUILTIN_2(vconv_f322s32z, VCONV_z, Unary)
ASCENDC_BUILTIN_2(vconv_f322s32, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f322f32r, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f322f32a, VCONV_a, Unary) ASCENDC_BUILTIN_2(vconv_f322f32f, VCONV_f, Unary)
ASCENDC_BUILTIN_2(vconv_f322f32c, VCONV_c, Unary) ASCENDC_BUILTIN_2(vconv_f322f32z, VCONV_z, Unary)
ASCENDC_BUILTIN_2(vconv_f322f32, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_f322s64r, VCONV_r, Unary)
ASCENDC_BUILTIN_2(vconv_f322s64a, VCONV_a, Unary) ASCENDC_BUILTIN_2(vconv_f322s64f, VCONV_f, Unary)
ASCENDC_BUILTIN_2(vconv_f322s64c, VCONV_c, Unary) ASCENDC_BUILTIN_2(vconv_f322s64z, VCONV_z, Unary)
ASCENDC_BUILTIN_2(vconv_f322s64, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_s642s32, VCONV, Unary)
ASCENDC_BUILTIN_2(vconv_s642f32r, VCONV_r, Unary) ASCENDC_BUILTIN_2(vconv_s642f32a, VCONV_a, Unary)
ASCENDC_BUILTIN_2(vconv_s642f32f, VCONV_f, Unary) ASCENDC_BUILTIN_2(vconv_s642f32c, VCONV_c, Unary)
ASCENDC_BUILTIN_2(vconv_s642f32z, VCONV_z, Unary) ASCENDC_BUILTIN_2(vconv_s642f32, VCONV_r, Unary)
#endif
