// The mathematical library, element by element. Each function is one operation, and needs no scratch memory.
#pragma once

#include "arithmetic.h"
#include "basic/data_copy.h"
#include "basic/pipe.h"
#include "move.h"
#include "scalars.h"

namespace AscendC {
namespace Detail {
template <class T> constexpr uint64_t TypeCode() {
  if constexpr (isOneOf<T, half, float, double>) return 32 + sizeof(T);
  else if constexpr (std::is_same_v<T, bfloat16_t>) return 48 + sizeof(T);
  else return (T(-1) < T(0) ? 0 : 16) + sizeof(T);
}

// An operand is a tensor, a scalar, or the first element of a tensor.
struct Operand {
  uint64_t form = 0, value = 0;
};
template <class T, class Value> ASCENDC_BUILTIN Operand OperandOf(const Value &value, bool isElement = false) {
  if constexpr (isTensor<Value>) return {isElement ? 2u : 0u, AddressOf(value)};
  else return {1, BitsOf(static_cast<T>(value))};
}

// Scratch memory and a count may follow the operands. Without a count, the whole of `sized` is meant.
template <class T> ASCENDC_BUILTIN uint64_t CountIn(const LocalTensor<T> &sized) { return sized.GetSize(); }
template <class T, class First, class... Rest>
ASCENDC_BUILTIN uint64_t CountIn(const LocalTensor<T> &sized, const First &first, const Rest &...rest) {
  if constexpr (isTensor<First>) return CountIn(sized, rest...);
  else return uint32_t(first);
}

template <class From, class To, class Function>
ASCENDC_BUILTIN void Map(Function function, const LocalTensor<To> &to, uint64_t count, Operand a, Operand b = {},
                         Operand c = {}) {
  function(to.Pointer(), count, TypeCode<To>(), TypeCode<From>(), a.form | b.form << 2 | c.form << 4, a.value, b.value,
           c.value);
}
}  // namespace Detail

#define ASCENDC_MAP(From, function, ...)                                                                     \
  Detail::Map<From>([](auto... words) __attribute__((always_inline, nodebug)) { Hivm::CLT_MAP_##function(words...); }, \
                    __VA_ARGS__)
#define ASCENDC_OF(value) Detail::OperandOf<T>(value)

// CLT rounds each result correctly, whichever algorithm is named.
#define ASCENDC_ALGORITHMS(Name, standard, ...)           \
  enum class Name##Algo { __VA_ARGS__ };                  \
  struct Name##Config {                                   \
    Name##Algo algo{};                                    \
    uint32_t iterationNum = 0;                            \
  };                                                      \
  inline constexpr Name##Config standard{};
ASCENDC_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCENDC_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASCENDC_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
ASCENDC_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASCENDC_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
ASCENDC_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
ASCENDC_ALGORITHMS(Fmod, DEFAULT_FMOD_CONFIG, NORMAL, ITERATION_COMPENSATION)
#undef ASCENDC_ALGORITHMS

// The functions that name their type first.
#define ASCENDC_TYPE_FIRST \
  template <class T, bool = false, const auto & = DEFAULT_BINARY_CONFIG, class... Rest> inline void
#define ASCENDC_UNARY(name, function)                                                                    \
  ASCENDC_TYPE_FIRST name(const LocalTensor<T> &to, const LocalTensor<T> &a, const Rest &...rest) {      \
    ASCENDC_MAP(T, function, to, Detail::CountIn(a, rest...), ASCENDC_OF(a));                            \
  }
#define ASCENDC_BINARY(name, function)                                                                    \
  ASCENDC_TYPE_FIRST                                                                                      \
  name(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, const Rest &...rest) { \
    ASCENDC_MAP(T, function, to, Detail::CountIn(a, rest...), ASCENDC_OF(a), ASCENDC_OF(b));              \
  }
ASCENDC_UNARY(Sin, sin) ASCENDC_UNARY(Cos, cos) ASCENDC_UNARY(Tan, tan)
ASCENDC_UNARY(Asin, asin) ASCENDC_UNARY(Acos, acos) ASCENDC_UNARY(Atan, atan)
ASCENDC_UNARY(Sinh, sinh) ASCENDC_UNARY(Cosh, cosh) ASCENDC_UNARY(Tanh, tanh)
ASCENDC_UNARY(Asinh, asinh) ASCENDC_UNARY(Acosh, acosh) ASCENDC_UNARY(Atanh, atanh)
ASCENDC_UNARY(Log, log) ASCENDC_UNARY(Log2, log2) ASCENDC_UNARY(Log10, log10)
ASCENDC_UNARY(Erf, erf) ASCENDC_UNARY(Erfc, erfc) ASCENDC_UNARY(Lgamma, lgamma)
ASCENDC_UNARY(Floor, floor) ASCENDC_UNARY(Ceil, ceil) ASCENDC_UNARY(Trunc, trunc)
ASCENDC_UNARY(Frac, frac) ASCENDC_UNARY(Sign, sign) ASCENDC_UNARY(Sigmoid, sigmoid) ASCENDC_UNARY(Silu, silu)
ASCENDC_BINARY(Hypot, hypot) ASCENDC_BINARY(Fmod, fmod) ASCENDC_BINARY(Xor, xor) ASCENDC_BINARY(Power, power)

ASCENDC_TYPE_FIRST Power(const LocalTensor<T> &to, const LocalTensor<T> &a, Detail::Given<T> b, const Rest &...rest) {
  ASCENDC_MAP(T, power, to, Detail::CountIn(a, rest...), ASCENDC_OF(a), ASCENDC_OF(b));
}
ASCENDC_TYPE_FIRST Power(const LocalTensor<T> &to, Detail::Given<T> a, const LocalTensor<T> &b, const Rest &...rest) {
  ASCENDC_MAP(T, power, to, Detail::CountIn(b, rest...), ASCENDC_OF(a), ASCENDC_OF(b));
}
template <class T, bool = false, bool = false, class... Rest>
inline void Gelu(const LocalTensor<T> &to, const LocalTensor<T> &a, const Rest &...rest) {
  ASCENDC_MAP(T, gelu, to, Detail::CountIn(a, rest...), ASCENDC_OF(a));
}
// The library's own forms of two basic functions. The number is that of the terms of a series.
template <class T, uint8_t, bool = false>
inline void Exp(const LocalTensor<T> &to, const LocalTensor<T> &a, uint32_t count) {
  Exp<T>(to, a, count);
}
template <class T, uint8_t, bool = false>
inline void Exp(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<uint8_t> &, uint32_t count) {
  Exp<T>(to, a, count);
}
template <class T, class U, bool = false>
inline void Axpy(const LocalTensor<T> &to, const LocalTensor<U> &a, Detail::Given<U> factor,
                 const LocalTensor<uint8_t> &, uint32_t count) {
  Axpy(to, a, factor, count);
}
template <class T, class U> inline void IsFinite(const LocalTensor<U> &to, const LocalTensor<T> &a, uint32_t count) {
  ASCENDC_MAP(T, isfinite, to, count, ASCENDC_OF(a));
}
#define ASCENDC_CLAMP(name, function)                                                                                 \
  template <class T, bool = false>                                                                                    \
  inline void name(const LocalTensor<T> &to, const LocalTensor<T> &a, Detail::Given<T> bound, uint32_t count) {       \
    ASCENDC_MAP(T, function, to, count, ASCENDC_OF(a), ASCENDC_OF(bound));                                            \
  }                                                                                                                   \
  template <class T, bool = false>                                                                                    \
  inline void name(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<uint8_t> &,                   \
                   Detail::Given<T> bound, uint32_t count) {                                                          \
    name(to, a, bound, count);                                                                                        \
  }
ASCENDC_CLAMP(ClampMax, min) ASCENDC_CLAMP(ClampMin, max)
template <class T, class A, class B, class Condition>
inline void Where(const LocalTensor<T> &to, const A &a, const B &b, const LocalTensor<Condition> &condition,
                  uint32_t count) {
  static_assert(sizeof(Condition) == 1, "each condition is a bool");
  ASCENDC_MAP(T, where, to, count, ASCENDC_OF(a), ASCENDC_OF(b), ASCENDC_OF(condition));
}
#undef ASCENDC_CLAMP
#undef ASCENDC_BINARY
#undef ASCENDC_UNARY
#undef ASCENDC_TYPE_FIRST

// The functions that name a configuration first.
#define ASCENDC_CONFIG_FIRST(name, NAME, ...)                                  \
  struct name##Config {                                                        \
    bool isReuseSource = false;                                                \
    int8_t scalarTensorIndex = 1;                                              \
  };                                                                           \
  inline constexpr name##Config DEFAULT_##NAME##_CONFIG{};                     \
  template <const name##Config &config = DEFAULT_##NAME##_CONFIG, __VA_ARGS__> inline void name
#define ASCENDC_UNARY(name, NAME, function)                                                              \
  ASCENDC_CONFIG_FIRST(name, NAME, class To, class T, class... Rest)                                     \
  (const LocalTensor<To> &to, const LocalTensor<T> &a, const Rest &...rest) {                            \
    ASCENDC_MAP(T, function, to, Detail::CountIn(a, rest...), ASCENDC_OF(a));                            \
  }
#define ASCENDC_BINARY(name, NAME, function)                                                             \
  ASCENDC_CONFIG_FIRST(name, NAME, class To, class T)                                                    \
  (const LocalTensor<To> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, uint32_t count) {        \
    ASCENDC_MAP(T, function, to, count, ASCENDC_OF(a), ASCENDC_OF(b));                                   \
  }
#define ASCENDC_WITH_SCALAR(name, NAME, function)                                                        \
  ASCENDC_CONFIG_FIRST(name, NAME, class To, class A, class B)                                           \
  (const LocalTensor<To> &to, const A &a, const B &b, uint32_t count) {                                  \
    using T = typename std::conditional_t<Detail::isTensor<A>, A, B>::PrimType;                          \
    constexpr int element = Detail::isTensor<A> && Detail::isTensor<B> ? config.scalarTensorIndex : -1;  \
    ASCENDC_MAP(T, function, to, count, Detail::OperandOf<T>(a, element == 0), Detail::OperandOf<T>(b, element == 1)); \
  }
ASCENDC_UNARY(IsInf, IS_INF, isinf) ASCENDC_UNARY(IsNan, IS_NAN, isnan) ASCENDC_UNARY(Rint, RINT, rint)
ASCENDC_UNARY(BitwiseNot, BITWISE_NOT, not) ASCENDC_UNARY(LogicalNot, LOGICAL_NOT, logical_not)
ASCENDC_BINARY(BitwiseAnd, BITWISE_AND, and) ASCENDC_BINARY(LogicalAnd, LOGICAL_AND, logical_and)
ASCENDC_BINARY(BitwiseOr, BITWISE_OR, or) ASCENDC_BINARY(LogicalOr, LOGICAL_OR, logical_or)
ASCENDC_BINARY(BitwiseXor, BITWISE_XOR, xor) ASCENDC_BINARY(LogicalXor, LOGICAL_XOR, logical_xor)
ASCENDC_WITH_SCALAR(LogicalAnds, LOGICAL_ANDS, logical_and) ASCENDC_WITH_SCALAR(LogicalOrs, LOGICAL_ORS, logical_or)

ASCENDC_CONFIG_FIRST(Clamp, CLAMP, class T, class Low, class High)
(const LocalTensor<T> &to, const LocalTensor<T> &a, const Low &low, const High &high, uint32_t count) {
  ASCENDC_MAP(T, clamp, to, count, ASCENDC_OF(a), ASCENDC_OF(low), ASCENDC_OF(high));
}
ASCENDC_CONFIG_FIRST(Fma, FMA, class T, class... Rest)
(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, const LocalTensor<T> &c,
 const Rest &...rest) {
  ASCENDC_MAP(T, multiply_add, to, Detail::CountIn(a, rest...), ASCENDC_OF(a), ASCENDC_OF(b), ASCENDC_OF(c));
}
#undef ASCENDC_WITH_SCALAR
#undef ASCENDC_BINARY
#undef ASCENDC_UNARY
#undef ASCENDC_CONFIG_FIRST
#undef ASCENDC_OF
#undef ASCENDC_MAP

// Sets global memory, through the part of the local buffer that the TPipe has not given out.
template <class T> inline void Fill(const GlobalTensor<T> &to, uint64_t count, Detail::Given<T> value) {
  LocalTensor<T> values;
  PopStackBuffer<T, TPosition::LCM>(values);
  const uint32_t most = values.GetSize() - values.GetSize() % (32 / sizeof(T)), used = count < most ? count : most;
  if (count && !most) ASCENDC_UNSUPPORTED("Fill with no room left in the local buffer");
  using Bits = std::conditional_t<sizeof(T) == 1, uint16_t, Detail::Unsigned<sizeof(T)>>;
  const Bits bits = Detail::BitsOf(value) * Bits(sizeof(T) == 1 ? 0x101 : 1);
  Duplicate(values.template ReinterpretCast<Bits>(), bits, (used * sizeof(T) + sizeof(Bits) - 1) / sizeof(Bits));
  Hivm::CLT_VECTOR_BEFORE_MTE3();
  for (uint64_t done = 0; done < count; done += used) {
    const uint32_t part = count - done < used ? count - done : used;
    DataCopyPad(to[done], values, DataCopyExtParams{1, uint32_t(part * sizeof(T)), 0, 0, 0});
  }
}
template <class T> inline void InitGlobalMemory(const GlobalTensor<T> &to, uint64_t count, Detail::Given<T> value) {
  Fill(to, count, value);
}
}  // namespace AscendC
