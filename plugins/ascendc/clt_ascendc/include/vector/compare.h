// Comparisons give one bit for each element. Select and GatherMask choose elements by such bits.
#pragma once

#include "scalars.h"

namespace AscendC {
namespace Detail {
#define ASCENDC_RELATIONS(name, family)                                                                 \
  template <class... Operands> ASCENDC_BUILTIN void name(CMPMODE mode, Operands... operands) {          \
    switch (mode) {                                                                                     \
      case CMPMODE::LT: Hivm::family##_LT(operands...); return;                                         \
      case CMPMODE::GT: Hivm::family##_GT(operands...); return;                                         \
      case CMPMODE::EQ: Hivm::family##_EQ(operands...); return;                                         \
      case CMPMODE::LE: Hivm::family##_LE(operands...); return;                                         \
      case CMPMODE::GE: Hivm::family##_GE(operands...); return;                                         \
      case CMPMODE::NE: Hivm::family##_NE(operands...); return;                                         \
    }                                                                                                   \
  }
ASCENDC_RELATIONS(CompareTensors, VCMPV)
ASCENDC_RELATIONS(CompareWithScalar, VCMPVS)
ASCENDC_RELATIONS(CompareIntoRegister, VCMP)
#undef ASCENDC_RELATIONS

// C220 compares whole repeats only, and leaves out the rest.
template <class T> ASCENDC_BUILTIN constexpr uint32_t Compared(uint32_t count) {
  return __NPU_ARCH__ == 2201 ? count - count % lanesOf<T> : count;
}

template <const BinaryConfig &config, class A, class B>
ASCENDC_BUILTIN void Compares(__ubuf__ void *to, const A &a, const B &b, CMPMODE mode, uint8_t repeats,
                              const UnaryRepeatParams &strides) {
  if constexpr (!isTensor<B>) {
    CompareWithScalar(mode, to, a.Pointer(), static_cast<ElementOf<A, B>>(b), Config(repeats, strides));
  } else {
    WithHeldScalar<config>(a, b, repeats, strides, [&](auto left, auto right, uint64_t word) ASCENDC_INLINED {
      CompareTensors(mode, to, left, right, word);
    });
  }
}

ASCENDC_BUILTIN constexpr uint64_t SelectMode(SELMODE mode) {
  return Hivm::Binary(0, 0, 0, 0, 0, 0, 0, uint64_t(mode));
}

// The compare register holds the bits, the scalar or the bits' address. On C220 loading it drains the vector pipe.
template <const BinaryConfig &config, class T, class A, class B>
ASCENDC_BUILTIN void Select(__ubuf__ T *to, __ubuf__ void *bits, const A &a, const B &b, SELMODE mode, uint8_t repeats,
                            const BinaryRepeatParams &strides) {
  if (__NPU_ARCH__ == 2201) pipe_barrier(PIPE_V);
  const uint64_t word = Config(repeats, strides), byAddress = word | SelectMode(SELMODE::VSEL_TENSOR_TENSOR_MODE);
  const bool hasScalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  if constexpr (!isTensor<B>) {
    if (!hasScalar) ASCENDC_UNSUPPORTED("Select with a scalar in a mode for two tensors");
    Hivm::CLT_SET_CMPMASK_BITS(uint64_t{BitsOf(static_cast<T>(b))});
    Hivm::VSEL(to, a.Pointer(), bits, word | SelectMode(mode));
  } else if (!isTensor<A> || hasScalar) {
    Hivm::CLT_SET_CMPMASK_BITS(uint64_t(bits));
    WithHeldScalar<config>(a, b, 0, {0, 0, 0, 0}, [&](auto left, auto right, uint64_t source) ASCENDC_INLINED {
      Hivm::VSEL(to, left, right, byAddress | source);
    });
  } else if constexpr (isTensor<A>) {
    const bool repeatsBits = mode == SELMODE::VSEL_CMPMASK_SPR;
    repeatsBits ? Hivm::SET_CMPMASK(bits) : Hivm::CLT_SET_CMPMASK_BITS(uint64_t(bits));
    Hivm::VSEL(to, a.Pointer(), b.Pointer(), repeatsBits ? word : byAddress);
  }
}

// With `byCount` each repeat has `count` elements, and without it all of its own.
template <class T>
ASCENDC_BUILTIN uint64_t Keep(const LocalTensor<T> &to, const LocalTensor<T> &from, __ubuf__ void *bits,
                              uint8_t pattern, bool byCount, uint32_t count, const GatherMaskParams &shape) {
  {
    const Counted<> counted(byCount ? count : lanesOf<T>);
    Hivm::VREDUCEv2(
        AsBits(to), AsBits(from), bits,
        Hivm::Keep(shape.repeatTimes, shape.src0BlockStride, pattern, shape.src0RepeatStride, shape.src1RepeatStride));
  }
  if (__NPU_ARCH__ == 3510) set_mask_norm();
  Hivm::CLT_AWAIT();
  return Hivm::CLT_GET_KEPT();
}
}  // namespace Detail

template <class T, class U>
inline void Compare(const LocalTensor<U> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode,
                    uint32_t count) {
  const Detail::Counted<> counted(Detail::Compared<T>(count));
  Detail::CompareTensors(mode, to.Pointer(), a.Pointer(), b.Pointer(), Detail::denseBinary<T, T>);
}
template <class T, class U, bool isSetMask = true>
inline void Compare(const LocalTensor<U> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode,
                    Detail::Mask mask, uint8_t repeats, const BinaryRepeatParams &strides) {
  mask.Set<isSetMask, T>();
  Detail::CompareTensors(mode, to.Pointer(), a.Pointer(), b.Pointer(), Detail::Config(repeats, strides));
}
template <class T, bool isSetMask = true>
inline void Compare(const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode, Detail::Mask mask,
                    const BinaryRepeatParams &strides) {
  mask.Set<isSetMask, T>();
  Detail::CompareIntoRegister(mode, a.Pointer(), b.Pointer(), Detail::Config(1, strides));
}
template <class T> inline void SetCmpMask(const LocalTensor<T> &from) { Hivm::SET_CMPMASK(from.Pointer()); }
template <class T> inline void GetCmpMask(const LocalTensor<T> &to) {
  if (__NPU_ARCH__ == 2201) pipe_barrier(PIPE_V);
  Hivm::CLT_STORE_CMPMASK(to.Pointer());
}

#define ASCENDC_FLEXIBLE(...) \
  template <class = BinaryDefaultType, class = BinaryDefaultType, __VA_ARGS__, class To, class A, class B>
#define ASCENDC_SCALAR_PLACE const BinaryConfig &config = DEFAULT_BINARY_CONFIG
#define ASCENDC_COMPARE_WITH_SCALAR(name)                                                                    \
  ASCENDC_FLEXIBLE(bool isSetMask = true, ASCENDC_SCALAR_PLACE)                                              \
  inline void name(const LocalTensor<To> &to, const A &a, const B &b, CMPMODE mode, uint32_t count) {        \
    const Detail::Counted<> counted(Detail::Compared<Detail::ElementOf<A, B>>(count));                       \
    Detail::Compares<config>(to.Pointer(), a, b, mode, 1, {});                                               \
  }                                                                                                          \
  ASCENDC_FLEXIBLE(bool isSetMask = true, ASCENDC_SCALAR_PLACE)                                              \
  inline void name(const LocalTensor<To> &to, const A &a, const B &b, CMPMODE mode, Detail::Mask mask,       \
                   uint8_t repeats, const UnaryRepeatParams &strides) {                                      \
    mask.Set<isSetMask, Detail::ElementOf<A, B>>();                                                          \
    Detail::Compares<config>(to.Pointer(), a, b, mode, repeats, strides);                                    \
  }
ASCENDC_COMPARE_WITH_SCALAR(Compares)
ASCENDC_COMPARE_WITH_SCALAR(CompareScalar)

ASCENDC_FLEXIBLE(ASCENDC_SCALAR_PLACE, class U)
inline void Select(const LocalTensor<To> &to, const LocalTensor<U> &bits, const A &a, const B &b, SELMODE mode,
                   uint32_t count) {
  const Detail::Counted<> counted(count);
  Detail::Select<config>(to.Pointer(), bits.Pointer(), a, b, mode, 1, {});
}
ASCENDC_FLEXIBLE(bool isSetMask = true, ASCENDC_SCALAR_PLACE, class U)
inline void Select(const LocalTensor<To> &to, const LocalTensor<U> &bits, const A &a, const B &b, SELMODE mode,
                   Detail::Mask mask, uint8_t repeats, const BinaryRepeatParams &strides) {
  mask.Set<isSetMask, To>();
  Detail::Select<config>(to.Pointer(), bits.Pointer(), a, b, mode, repeats, strides);
}
#undef ASCENDC_COMPARE_WITH_SCALAR
#undef ASCENDC_SCALAR_PLACE
#undef ASCENDC_FLEXIBLE

// These two take the mask and the compare register as the kernel has set them.
template <class T, SELMODE mode>
inline void Select(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, uint8_t repeats,
                   const BinaryRepeatParams &strides) {
  Hivm::VSEL(to.Pointer(), a.Pointer(), b.Pointer(), Detail::Config(repeats, strides) | Detail::SelectMode(mode));
}
template <class T, class U>
inline void Select(const LocalTensor<T> &to, const LocalTensor<U> &bits, const LocalTensor<T> &a, uint8_t repeats,
                   const BinaryRepeatParams &strides) {
  const uint64_t mode = Detail::SelectMode(SELMODE::VSEL_TENSOR_SCALAR_MODE);
  Hivm::VSEL(to.Pointer(), a.Pointer(), bits.Pointer(), Detail::Config(repeats, strides) | mode);
}

template <class T, class U, GatherMaskMode = defaultGatherMaskMode>
inline void GatherMask(const LocalTensor<T> &to, const LocalTensor<T> &from, const LocalTensor<U> &bits, bool byCount,
                       uint32_t count, const GatherMaskParams &shape, uint64_t &kept) {
  kept = Detail::Keep(to, from, bits.Pointer(), 0, byCount, count, shape);
}
template <class T, GatherMaskMode = defaultGatherMaskMode>
inline void GatherMask(const LocalTensor<T> &to, const LocalTensor<T> &from, uint8_t pattern, bool byCount,
                       uint32_t count, const GatherMaskParams &shape, uint64_t &kept) {
  if (!pattern) ASCENDC_UNSUPPORTED("GatherMask with the pattern 0");
  kept = Detail::Keep(to, from, from.Pointer(), pattern, byCount, count, shape);
}
}  // namespace AscendC

#undef ASCENDC_INLINED
