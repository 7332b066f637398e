// Scalar arithmetic, and questions about types.
#pragma once

#include <limits>

#include "builtins.h"

namespace AscendC {
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return Ceil(a, b); }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return Ceil(a, b) * b; }

// Each has an older name too, which starts with Scalar.
template <int bit> inline int64_t GetSFFValue(uint64_t value) { return bit ? sff1(value) : sff0(value); }
template <int bit> inline int64_t GetBitCount(uint64_t value) { return bcnt1(bit ? value : ~value); }
inline int64_t CountLeadingZero(uint64_t value) { return clz(value); }
template <int bit> inline int64_t ScalarGetSFFValue(uint64_t value) { return GetSFFValue<bit>(value); }
template <int bit> inline int64_t ScalarGetCountOfValue(uint64_t value) { return GetBitCount<bit>(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return clz(value); }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : clz(value < 0 ? ~value : value) - 1;
}

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }
inline float Cast(const bfloat16_t &value) { return value; }
inline bfloat16_t Cast(const float &value) { return value; }

template <class T> struct NumericLimits {
  static constexpr T Max() { return std::numeric_limits<T>::max(); }
  static constexpr T Min() { return std::numeric_limits<T>::min(); }
  static constexpr T Lowest() { return std::numeric_limits<T>::lowest(); }
  static constexpr T Infinity() { return std::numeric_limits<T>::infinity(); }
  static constexpr T NegativeInfinity() { return -Infinity(); }
  static constexpr T QuietNaN() { return std::numeric_limits<T>::quiet_NaN(); }
  static constexpr T DeNormMin() { return std::numeric_limits<T>::denorm_min(); }
};

template <class Left, class Right> using IsSameType = std::is_same<Left, Right>;
template <bool condition, class Left, class Right> using Conditional = std::conditional<condition, Left, Right>;
template <class T, class... Choices> constexpr bool SupportType() { return Detail::isOneOf<T, Choices...>; }
}  // namespace AscendC

// The scalar unit's own functions. A kernel may have these names too, so they are templates in a namespace apart.
namespace AscendcScalar {
template <class = void> ASCENDC_BUILTIN float sqrt(float value) { return __builtin_sqrtf(value); }
template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> ASCENDC_BUILTIN constexpr T abs(T value) {
  return value <= 0 ? 0 - value : value;
}
}  // namespace AscendcScalar
