// C310 vector work: a function that loops over 256-byte registers. C++ cannot pass those registers as the intrinsics
// need them, so the functions are only declared here and `clt compile` adds their IR (vector_functions.py).
#pragma once

#define ASCENDC_VECTOR_FUNCTION(name) noexcept __asm__("ascendc.vector." name)

namespace AscendC::Detail {
#define ASCENDC_FILL(bits) \
  void Fill(__ubuf__ uint##bits##_t *, uint64_t value, int32_t count) ASCENDC_VECTOR_FUNCTION("fill.u" #bits);
ASCENDC_FILL(8) ASCENDC_FILL(16) ASCENDC_FILL(32) ASCENDC_FILL(64)
#undef ASCENDC_FILL

#define ASCENDC_BINARY(name, mnemonic, T, suffix) \
  void name(__ubuf__ T *, __ubuf__ T *, __ubuf__ T *, int32_t count) ASCENDC_VECTOR_FUNCTION(mnemonic "." suffix);
#define ASCENDC_WITH_SCALAR(name, mnemonic, T, suffix)                                       \
  ASCENDC_BINARY(name, mnemonic, T, suffix)                                                  \
  void name##Bits(__ubuf__ T *, __ubuf__ T *, uint64_t, int32_t count)                       \
      ASCENDC_VECTOR_FUNCTION(mnemonic "_scalar." suffix);                                   \
  ASCENDC_BUILTIN void name##Scalar(__ubuf__ T *to, __ubuf__ T *a, T value, int32_t count) { \
    name##Bits(to, a, BitsOf(value), count);                                                 \
  }
#define ASCENDC_ARITHMETIC(T, suffix)         \
  ASCENDC_WITH_SCALAR(Add, "vadd", T, suffix) \
  ASCENDC_WITH_SCALAR(Mul, "vmul", T, suffix) \
  ASCENDC_WITH_SCALAR(Max, "vmax", T, suffix) \
  ASCENDC_WITH_SCALAR(Min, "vmin", T, suffix) \
  ASCENDC_BINARY(Sub, "vsub", T, suffix)
#define ASCENDC_INTEGERS(bits) \
  ASCENDC_ARITHMETIC(int##bits##_t, "s" #bits) ASCENDC_ARITHMETIC(uint##bits##_t, "u" #bits)
ASCENDC_INTEGERS(8) ASCENDC_INTEGERS(16) ASCENDC_INTEGERS(32) ASCENDC_INTEGERS(64)
ASCENDC_ARITHMETIC(half, "f16")
ASCENDC_ARITHMETIC(bfloat16_t, "bf16")
ASCENDC_ARITHMETIC(float, "f32")
#undef ASCENDC_INTEGERS
#undef ASCENDC_ARITHMETIC
#undef ASCENDC_WITH_SCALAR
#undef ASCENDC_BINARY
}  // namespace AscendC::Detail

#undef ASCENDC_VECTOR_FUNCTION
