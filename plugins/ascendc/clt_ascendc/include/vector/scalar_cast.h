// Conversions of a single value, on the scalar pipe.
#pragma once

#include "types.h"

namespace AscendC {
namespace Detail {
template <RoundMode mode> inline int32_t RoundedToInteger(float value) {
  if (value != value) return 0;
  if (value >= 0x1p31f) return INT32_MAX;
  if (value <= -0x1p31f) return INT32_MIN;
  const int32_t whole = int32_t(value), away = value < 0 ? whole - 1 : whole + 1;
  const float rest = value < 0 ? float(whole) - value : value - float(whole);
  if (rest == 0 || mode == RoundMode::CAST_TRUNC) return whole;
  if (mode == RoundMode::CAST_FLOOR) return value < 0 ? away : whole;
  if (mode == RoundMode::CAST_CEIL) return value < 0 ? whole : away;
  return rest > 0.5f || (rest == 0.5f && (mode == RoundMode::CAST_ROUND || whole % 2)) ? away : whole;
}

// Of the two neighbours, the one whose last bit is set. Neighbouring magnitudes have neighbouring bit patterns.
inline half RoundedToOdd(float value) {
  const half nearest = half(value);
  const uint16_t bits = BitsOf(nearest);
  if (float(nearest) == value || value != value || bits % 2) return nearest;
  const bool wentOutwards = value < 0 ? float(nearest) < value : float(nearest) > value;
  return __builtin_bit_cast(half, uint16_t(wentOutwards ? bits - 1 : bits + 1));
}
}  // namespace Detail

template <class From, class To, RoundMode mode> inline To ScalarCast(From value) {
  constexpr bool isFloat = std::is_same_v<From, float>;
  if constexpr (isFloat && std::is_same_v<To, int32_t> && mode < RoundMode::CAST_ODD) {
    return Detail::RoundedToInteger<mode>(value);
  } else if constexpr (isFloat && std::is_same_v<To, half> && mode == RoundMode::CAST_ODD) {
    return Detail::RoundedToOdd(value);
  } else {
    ASCENDC_UNSUPPORTED("Cast of a scalar with these types and this rounding");
  }
}
template <class From, class To, RoundMode mode> inline To Cast(From value) { return ScalarCast<From, To, mode>(value); }

inline float Cast(fp8_e5m2_t value) { return float(__builtin_bit_cast(half, uint16_t(value.bits << 8))); }
// Its fields, placed in a half, are 2 to the 8 too small.
inline float Cast(fp8_e4m3fn_t value) {
  const uint16_t magnitude = value.bits & 0x7F, sign = (value.bits & 0x80) << 8;
  return 256 * float(__builtin_bit_cast(half, uint16_t(sign | (magnitude == 0x7F ? 0x7E00 : magnitude << 7))));
}
inline float Cast(hifloat8_t) { ASCENDC_UNSUPPORTED("Cast of a hifloat8_t scalar"); }
}  // namespace AscendC
