// C220 vector work: one instruction over memory, with the mask register holding an element count.
#pragma once

namespace AscendC::Detail {
// Contiguous operands: block stride 1, repeat stride 8. In count mode the repeat field, 1, is ignored.
constexpr uint64_t UNARY_LAYOUT = Field(1, 0, 16) | Field(1, 16, 16) | Field(8, 32, 8) | Field(1, 56, 8);
constexpr uint64_t SCALAR_LAYOUT = UNARY_LAYOUT | Field(8, 40, 12);
constexpr uint64_t BINARY_LAYOUT = Field(0x010101, 0, 24) | Field(0x080808, 24, 24) | Field(1, 56, 8);

struct CountMode {
  ASCENDC_BUILTIN explicit CountMode(int32_t count) {
    set_mask_count();
    set_vector_mask(0, count);
  }
  ASCENDC_BUILTIN ~CountMode() {
    set_mask_norm();
    set_vector_mask(UINT64_MAX, UINT64_MAX);
  }
};

#define ASCENDC_FILL(bits)                                                                            \
  void FillBits(__ubuf__ uint##bits##_t *, uint64_t, uint64_t) ASCENDC_INTRINSIC("MOVEV.u" #bits);    \
  ASCENDC_BUILTIN void Fill(__ubuf__ uint##bits##_t *to, uint64_t value, int32_t count) {             \
    const CountMode mode(count);                                                                      \
    FillBits(to, value, UNARY_LAYOUT);                                                                \
  }
ASCENDC_FILL(16) ASCENDC_FILL(32)
#undef ASCENDC_FILL

#define ASCENDC_BINARY(name, mnemonic, T, suffix)                                                              \
  void name##Lanes(__ubuf__ T *, __ubuf__ T *, __ubuf__ T *, uint64_t) ASCENDC_INTRINSIC(mnemonic "." suffix); \
  ASCENDC_BUILTIN void name(__ubuf__ T *to, __ubuf__ T *a, __ubuf__ T *b, int32_t count) {                     \
    const CountMode mode(count);                                                                               \
    name##Lanes(to, a, b, BINARY_LAYOUT);                                                                      \
  }
#define ASCENDC_WITH_SCALAR(name, mnemonic, T, suffix)                                                         \
  ASCENDC_BINARY(name, mnemonic, T, suffix)                                                                    \
  void name##ScalarLanes(__ubuf__ T *, __ubuf__ T *, T, uint64_t) ASCENDC_INTRINSIC(mnemonic "S." suffix);     \
  ASCENDC_BUILTIN void name##Scalar(__ubuf__ T *to, __ubuf__ T *a, T value, int32_t count) {                   \
    const CountMode mode(count);                                                                               \
    name##ScalarLanes(to, a, value, SCALAR_LAYOUT);                                                            \
  }
#define ASCENDC_ARITHMETIC(T, suffix)           \
  ASCENDC_WITH_SCALAR(Add, "VADD", T, suffix)   \
  ASCENDC_WITH_SCALAR(Mul, "VMUL", T, suffix)   \
  ASCENDC_WITH_SCALAR(Max, "VMAX", T, suffix)   \
  ASCENDC_WITH_SCALAR(Min, "VMIN", T, suffix)   \
  ASCENDC_BINARY(Sub, "VSUB", T, suffix)
ASCENDC_ARITHMETIC(int16_t, "s16")
ASCENDC_ARITHMETIC(int32_t, "s32")
ASCENDC_ARITHMETIC(half, "f16")
ASCENDC_ARITHMETIC(float, "f32")
#undef ASCENDC_ARITHMETIC
#undef ASCENDC_WITH_SCALAR
#undef ASCENDC_BINARY
}  // namespace AscendC::Detail
