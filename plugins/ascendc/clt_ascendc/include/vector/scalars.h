// Element-wise work with a scalar. On C310 the scalar may also stand first, or be the first element of a tensor.
#pragma once

#include "mask.h"

namespace AscendC {
namespace Detail {
// The element type of whichever source is a tensor.
template <class A, class B> using ElementOf = typename std::conditional_t<isTensor<A>, A, B>::PrimType;

template <class T, class Value> ASCENDC_BUILTIN void HoldScalar(const Value &value) {
  if constexpr (isTensor<Value>) {
    Hivm::CLT_LOAD_SCALAR(value.Pointer(), sizeof(T));
  } else {
    Hivm::CLT_SET_SCALAR(uint64_t{BitsOf(static_cast<T>(value))});
  }
}

// Calls `binary(a, b, config)` with the scalar held in a register, which the config word names as one of the sources.
template <const BinaryConfig &config, class A, class B, class Binary>
ASCENDC_BUILTIN void WithHeldScalar(const A &a, const B &b, uint8_t repeats, const UnaryRepeatParams &strides,
                                    Binary binary) {
  using T = ElementOf<A, B>;
  constexpr bool isFirst = !isTensor<A> || (isTensor<B> && config.scalarTensorIndex == 0);
  if (strides.dstBlkStride > 255 || strides.srcBlkStride > 255) ASCENDC_UNSUPPORTED("a block stride above 255 here");
  const BinaryRepeatParams both(strides.dstBlkStride, strides.srcBlkStride, strides.srcBlkStride, strides.dstRepStride,
                                strides.srcRepStride, strides.srcRepStride);
  const uint64_t word = Config(repeats, both) | Field(isFirst ? 1 : 2, 50, 2);
  if constexpr (isFirst) {
    HoldScalar<T>(a);
    binary(b.Pointer(), b.Pointer(), word);
  } else {
    HoldScalar<T>(b);
    binary(a.Pointer(), a.Pointer(), word);
  }
}
}  // namespace Detail

#define ASCENDC_INLINED __attribute__((always_inline, nodebug))

// `direct` is the intrinsic that takes a scalar, if there is one, and `binary` the one for two tensors.
#define ASCENDC_WITH_SCALAR(name, hasDirect, direct, binary)                                                          \
  namespace Detail {                                                                                                  \
  template <const BinaryConfig &config, class To, class A, class B>                                                   \
  ASCENDC_BUILTIN void name(const LocalTensor<To> &to, const A &a, const B &b, uint8_t repeats,                       \
                            const UnaryRepeatParams &strides) {                                                       \
    if constexpr (hasDirect && !isTensor<B>) {                                                                        \
      Hivm::direct(to.Pointer(), a.Pointer(), static_cast<ElementOf<A, B>>(b), Config(repeats, strides));             \
    } else {                                                                                                          \
      WithHeldScalar<config>(a, b, repeats, strides, [&](auto left, auto right, uint64_t word) ASCENDC_INLINED {      \
        Hivm::binary(to.Pointer(), left, right, word);                                                                \
      });                                                                                                             \
    }                                                                                                                 \
  }                                                                                                                   \
  }                                                                                                                   \
  template <class = BinaryDefaultType, bool isSetMask = true, const BinaryConfig &config = DEFAULT_BINARY_CONFIG,     \
            class To, class A, class B>                                                                               \
  inline void name(const LocalTensor<To> &to, const A &a, const B &b, int32_t count) {                                \
    using From = Detail::ElementOf<A, B>;                                                                             \
    const Detail::Counted<isSetMask> counted(count);                                                                  \
    Detail::name<config>(to, a, b, 1, {1, 1, Detail::blocksOf<To, From>, Detail::blocksOf<From, To>});                \
  }                                                                                                                   \
  template <class = BinaryDefaultType, bool isSetMask = true, const BinaryConfig &config = DEFAULT_BINARY_CONFIG,     \
            class To, class A, class B>                                                                               \
  inline void name(const LocalTensor<To> &to, const A &a, const B &b, Detail::Mask mask, uint8_t repeats,             \
                   const UnaryRepeatParams &strides) {                                                                \
    mask.Set<isSetMask, To>();                                                                                        \
    Detail::name<config>(to, a, b, repeats, strides);                                                                 \
  }
ASCENDC_WITH_SCALAR(Adds, true, VADDS, VADD)
ASCENDC_WITH_SCALAR(Muls, true, VMULS, VMUL)
ASCENDC_WITH_SCALAR(Maxs, true, VMAXS, VMAX)
ASCENDC_WITH_SCALAR(Mins, true, VMINS, VMIN)
ASCENDC_WITH_SCALAR(Subs, false, VSUB, VSUB)
ASCENDC_WITH_SCALAR(Divs, false, VDIV, VDIV)
ASCENDC_WITH_SCALAR(Ands, false, VAND, VAND)
ASCENDC_WITH_SCALAR(Ors, false, VOR, VOR)
ASCENDC_WITH_SCALAR(MulsCast, false, VMULSCAST, VMULSCAST)
#undef ASCENDC_WITH_SCALAR

template <class To, class From, const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class A, class B>
inline void MulsCast(const LocalTensor<Detail::Given<To>> &to, const A &a, const B &b, int32_t count) {
  MulsCast<BinaryDefaultType, true, config>(to, a, b, count);
}

#define ASCENDC_SCALAR_LAST(name, intrinsic, To, From, ...)                                                           \
  template <__VA_ARGS__, bool isSetMask = true>                                                                       \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &a, Detail::Given<From> value, int32_t count) { \
    const Detail::Counted<isSetMask> counted(count);                                                                  \
    intrinsic(to.Pointer(), a.Pointer(), value, Detail::denseUnary<To, From>);                                        \
  }                                                                                                                   \
  template <__VA_ARGS__, bool isSetMask = true>                                                                       \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &a, Detail::Given<From> value,                  \
                   Detail::Mask mask, uint8_t repeats, const UnaryRepeatParams &strides) {                            \
    mask.Set<isSetMask, To, From>();                                                                                  \
    intrinsic(to.Pointer(), a.Pointer(), value, Detail::Config(repeats, strides));                                    \
  }
#define ASCENDC_UNROUNDED_SHIFT(...) Hivm::VSHR(__VA_ARGS__, uint64_t{0})
ASCENDC_SCALAR_LAST(LeakyRelu, Hivm::VLRELU, T, T, class T)
ASCENDC_SCALAR_LAST(ShiftLeft, Hivm::VSHL, T, T, class T)
ASCENDC_SCALAR_LAST(ShiftRight, ASCENDC_UNROUNDED_SHIFT, T, T, class T)
ASCENDC_SCALAR_LAST(Axpy, Hivm::VAXPY, T, U, class T, class U)
#undef ASCENDC_UNROUNDED_SHIFT
#undef ASCENDC_SCALAR_LAST

// Only signed elements round.
template <class T, bool isSetMask = true>
inline void ShiftRight(const LocalTensor<T> &to, const LocalTensor<T> &a, Detail::Given<T> distance, Detail::Mask mask,
                       uint8_t repeats, const UnaryRepeatParams &strides, bool rounds) {
  mask.Set<isSetMask, T>();
  Hivm::VSHR(to.Pointer(), a.Pointer(), distance, Detail::Config(repeats, strides), uint64_t{rounds && T(-1) < T(0)});
}
}  // namespace AscendC
