// Cast: conversions between element types on the C220's vector pipe.
#pragma once

#include "vector.h"

namespace AscendC {
// Nearest even (also NONE, where digits are lost), down, up, nearest away from zero, towards zero.
enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC };

namespace Detail {
#define ASCENDC_CONVERSION(name, From, To, mnemonic) \
  void name(__ubuf__ To *, __ubuf__ From *, uint64_t) ASCENDC_INTRINSIC("VCONV." mnemonic ".v220");
#define ASCENDC_EXACT(From, To, pair)                                                               \
  ASCENDC_CONVERSION(Widen, From, To, pair)                                                         \
  ASCENDC_BUILTIN void Convert(__ubuf__ To *to, __ubuf__ From *from, RoundMode, uint64_t layout) {  \
    Widen(to, from, layout);                                                                        \
  }
#define ASCENDC_ROUNDED(From, To, pair)                                                                  \
  ASCENDC_CONVERSION(ToEven, From, To, pair "r")                                                         \
  ASCENDC_CONVERSION(Down, From, To, pair "f")                                                           \
  ASCENDC_CONVERSION(Up, From, To, pair "c")                                                             \
  ASCENDC_CONVERSION(Away, From, To, pair "a")                                                           \
  ASCENDC_CONVERSION(ToZero, From, To, pair "z")                                                         \
  ASCENDC_BUILTIN void Convert(__ubuf__ To *to, __ubuf__ From *from, RoundMode mode, uint64_t layout) {  \
    if (mode == RoundMode::CAST_FLOOR) return Down(to, from, layout);                                    \
    if (mode == RoundMode::CAST_CEIL) return Up(to, from, layout);                                       \
    if (mode == RoundMode::CAST_ROUND) return Away(to, from, layout);                                    \
    if (mode == RoundMode::CAST_TRUNC) return ToZero(to, from, layout);                                  \
    ToEven(to, from, layout);                                                                            \
  }
ASCENDC_EXACT(half, float, "f162f32")
ASCENDC_EXACT(bfloat16_t, float, "bf162f32")
ASCENDC_EXACT(int16_t, float, "s162f32")
ASCENDC_EXACT(int8_t, half, "s82f16")
ASCENDC_ROUNDED(float, half, "f322f16")
ASCENDC_ROUNDED(float, bfloat16_t, "f322bf16")
ASCENDC_ROUNDED(float, int32_t, "f322s32")
ASCENDC_ROUNDED(int32_t, float, "s322f32")
ASCENDC_ROUNDED(half, int8_t, "f162s8")
#undef ASCENDC_ROUNDED
#undef ASCENDC_EXACT
#undef ASCENDC_CONVERSION
}  // namespace Detail

template <class To, class From>
inline void Cast(const LocalTensor<To> &to, const LocalTensor<From> &from, RoundMode mode, uint32_t count) {
  using Detail::Field;
  // A repeat covers 8 blocks of the wider type.
  constexpr uint64_t wider = max(sizeof(To), sizeof(From));
  constexpr uint64_t repeatStrides = Field(8 * sizeof(To) / wider, 32, 8) | Field(8 * sizeof(From) / wider, 40, 12);
  const Detail::CountMode countMode(count);
  Detail::Convert(to.Pointer(), from.Pointer(), mode, Field(0x10001, 0, 32) | repeatStrides | Field(1, 56, 8));
}
}  // namespace AscendC
