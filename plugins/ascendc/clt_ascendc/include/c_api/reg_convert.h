// The C API's conversions of registers, such as asc_float2half_rn_sat_v2. The name gives the rounding, whether it
// saturates, and from `_v2` on the place of the narrow lane within the wide one.
#pragma once

#include "reg/reg.h"

namespace AscendC::Reg::Inner {
// There are over a thousand names, and an object is much quicker to compile than a function.
template <class To, class From> struct Conversion {
  int rounding, saturation, part;

  ASCENDC_REG void operator()(RegTensor<To> &to, const RegTensor<From> &from, const MaskReg &mask) const {
    Convert<To, From>(to.reg[0], from.reg[0], mask, rounding, saturation, part);
  }
};
}  // namespace AscendC::Reg::Inner

#define ASCENDC_ONE(name, rounding, saturation) name{rounding, saturation, 0}
#define ASCENDC_TWO(name, rounding, saturation) name{rounding, saturation, 0}, name##_v2{rounding, saturation, 1}
#define ASCENDC_FOUR(name, rounding, saturation) \
  ASCENDC_TWO(name, rounding, saturation), name##_v3{rounding, saturation, 2}, name##_v4{rounding, saturation, 3}
#define ASCENDC_EXACT(name, PARTS) PARTS(name, 0, 0)
#define ASCENDC_SATURATING(name, PARTS, rounding) PARTS(name, rounding, 0), PARTS(name##_sat, rounding, 1)
#define ASCENDC_NARROWING(name, PARTS) ASCENDC_SATURATING(name, PARTS, 0)
#define ASCENDC_ROUNDING(name, PARTS)                                                   \
  ASCENDC_SATURATING(name##_rn, PARTS, 0), ASCENDC_SATURATING(name##_rna, PARTS, 1),    \
      ASCENDC_SATURATING(name##_rd, PARTS, 2), ASCENDC_SATURATING(name##_ru, PARTS, 3), \
      ASCENDC_SATURATING(name##_rz, PARTS, 4)
#define ASCENDC_ALSO_ODD(name, PARTS) ASCENDC_ROUNDING(name, PARTS), ASCENDC_SATURATING(name##_ro, PARTS, 5)
#define ASCENDC_NEAREST(name, PARTS) ASCENDC_SATURATING(name##_rn, PARTS, 0)
#define ASCENDC_AWAY(name, PARTS) ASCENDC_SATURATING(name##_rna, PARTS, 1), ASCENDC_SATURATING(name##_rh, PARTS, 6)
#define ASCENDC_CONVERT(name, From, To, MODES, PARTS) \
  inline constexpr AscendC::Reg::Inner::Conversion<To, From> ASCENDC_##MODES(asc_##name, ASCENDC_##PARTS);

ASCENDC_CONVERT(bfloat162float, bfloat16_t, float, EXACT, TWO)
ASCENDC_CONVERT(e1m2x22bfloat16, fp4x2_e1m2_t, bfloat16_t, EXACT, FOUR)
ASCENDC_CONVERT(e2m1x22bfloat16, fp4x2_e2m1_t, bfloat16_t, EXACT, FOUR)
ASCENDC_CONVERT(e4m32float, fp8_e4m3fn_t, float, EXACT, FOUR)
ASCENDC_CONVERT(e5m22float, fp8_e5m2_t, float, EXACT, FOUR)
ASCENDC_CONVERT(half2float, half, float, EXACT, TWO)
ASCENDC_CONVERT(hif82float, hifloat8_t, float, EXACT, FOUR)
ASCENDC_CONVERT(hif82half, hifloat8_t, half, EXACT, TWO)
ASCENDC_CONVERT(int4x22bfloat16, int4x2_t, bfloat16_t, EXACT, FOUR)
ASCENDC_CONVERT(int4x22half, int4x2_t, half, EXACT, FOUR)
ASCENDC_CONVERT(int4x22int16, int4x2_t, int16_t, EXACT, FOUR)
ASCENDC_CONVERT(int82half, int8_t, half, EXACT, TWO)
ASCENDC_CONVERT(int82int16, int8_t, int16_t, EXACT, TWO)
ASCENDC_CONVERT(int82int32, int8_t, int32_t, EXACT, FOUR)
ASCENDC_CONVERT(int162float, int16_t, float, EXACT, TWO)
ASCENDC_CONVERT(int162int32, int16_t, int32_t, EXACT, TWO)
ASCENDC_CONVERT(int162uint32, int16_t, uint32_t, EXACT, TWO)
ASCENDC_CONVERT(int322int64, int32_t, int64_t, EXACT, TWO)
ASCENDC_CONVERT(uint82half, uint8_t, half, EXACT, TWO)
ASCENDC_CONVERT(uint82uint16, uint8_t, uint16_t, EXACT, TWO)
ASCENDC_CONVERT(uint82uint32, uint8_t, uint32_t, EXACT, FOUR)
ASCENDC_CONVERT(uint162uint32, uint16_t, uint32_t, EXACT, TWO)
ASCENDC_CONVERT(int162uint8, int16_t, uint8_t, NARROWING, TWO)
ASCENDC_CONVERT(int322int16, int32_t, int16_t, NARROWING, TWO)
ASCENDC_CONVERT(int322uint16, int32_t, uint16_t, NARROWING, TWO)
ASCENDC_CONVERT(int322uint8, int32_t, uint8_t, NARROWING, FOUR)
ASCENDC_CONVERT(int642int32, int64_t, int32_t, NARROWING, TWO)
ASCENDC_CONVERT(uint162uint8, uint16_t, uint8_t, NARROWING, TWO)
ASCENDC_CONVERT(uint322int16, uint32_t, int16_t, NARROWING, TWO)
ASCENDC_CONVERT(uint322uint16, uint32_t, uint16_t, NARROWING, TWO)
ASCENDC_CONVERT(uint322uint8, uint32_t, uint8_t, NARROWING, FOUR)
ASCENDC_CONVERT(bfloat162e1m2x2, bfloat16_t, fp4x2_e1m2_t, ROUNDING, FOUR)
ASCENDC_CONVERT(bfloat162e2m1x2, bfloat16_t, fp4x2_e2m1_t, ROUNDING, FOUR)
ASCENDC_CONVERT(bfloat162half, bfloat16_t, half, ROUNDING, ONE)
ASCENDC_CONVERT(bfloat162int32, bfloat16_t, int32_t, ROUNDING, TWO)
ASCENDC_CONVERT(float2bfloat16, float, bfloat16_t, ROUNDING, TWO)
ASCENDC_CONVERT(float2int16, float, int16_t, ROUNDING, TWO)
ASCENDC_CONVERT(float2int32, float, int32_t, ROUNDING, ONE)
ASCENDC_CONVERT(float2int64, float, int64_t, ROUNDING, TWO)
ASCENDC_CONVERT(half2bfloat16, half, bfloat16_t, ROUNDING, ONE)
ASCENDC_CONVERT(half2int4x2, half, int4x2_t, ROUNDING, FOUR)
ASCENDC_CONVERT(half2int8, half, int8_t, ROUNDING, TWO)
ASCENDC_CONVERT(half2uint8, half, uint8_t, ROUNDING, TWO)
ASCENDC_CONVERT(half2int16, half, int16_t, ROUNDING, ONE)
ASCENDC_CONVERT(half2int32, half, int32_t, ROUNDING, TWO)
ASCENDC_CONVERT(int162half, int16_t, half, ROUNDING, ONE)
ASCENDC_CONVERT(int322float, int32_t, float, ROUNDING, ONE)
ASCENDC_CONVERT(int642float, int64_t, float, ROUNDING, TWO)
ASCENDC_CONVERT(float2half, float, half, ALSO_ODD, TWO)
ASCENDC_CONVERT(float2e4m3, float, fp8_e4m3fn_t, NEAREST, FOUR)
ASCENDC_CONVERT(float2e5m2, float, fp8_e5m2_t, NEAREST, FOUR)
ASCENDC_CONVERT(float2hif8, float, hifloat8_t, AWAY, FOUR)
ASCENDC_CONVERT(half2hif8, half, hifloat8_t, AWAY, TWO)

#undef ASCENDC_CONVERT
#undef ASCENDC_AWAY
#undef ASCENDC_NEAREST
#undef ASCENDC_ALSO_ODD
#undef ASCENDC_ROUNDING
#undef ASCENDC_NARROWING
#undef ASCENDC_SATURATING
#undef ASCENDC_EXACT
#undef ASCENDC_FOUR
#undef ASCENDC_TWO
#undef ASCENDC_ONE
