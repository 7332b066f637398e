// Sums and extremes: of pairs, of blocks, of repeats and of whole tensors.
#pragma once

#include "mask.h"

namespace AscendC {
// The destination's stride counts the results of one repeat.
#define ASCENDC_SHAPE int32_t toRepeat, int32_t fromBlock, int32_t fromRepeat
#define ASCENDC_OPERANDS \
  to.Pointer(), from.Pointer(), Hivm::Reduce(Detail::Repeats(repeats), toRepeat, fromBlock, fromRepeat)

template <ReduceType type, class T, class U, bool isSetMask = true>
inline void ReduceRepeat(const LocalTensor<T> &to, const LocalTensor<U> &from, Detail::Mask mask, int32_t repeats,
                         ASCENDC_SHAPE, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  mask.Set<isSetMask, U>();
  if constexpr (type == ReduceType::SUM) Hivm::VCADD(ASCENDC_OPERANDS, uint64_t{0});
  if constexpr (type == ReduceType::MAX) Hivm::VCMAX(ASCENDC_OPERANDS, uint64_t(order));
  if constexpr (type == ReduceType::MIN) Hivm::VCMIN(ASCENDC_OPERANDS, uint64_t(order));
}
template <ReduceType type, class T, class U, bool isSetMask = true>
inline void ReduceDataBlock(const LocalTensor<T> &to, const LocalTensor<U> &from, Detail::Mask mask, int32_t repeats,
                            ASCENDC_SHAPE) {
  mask.Set<isSetMask, U>();
  if constexpr (type == ReduceType::SUM) Hivm::VCGADD(ASCENDC_OPERANDS);
  if constexpr (type == ReduceType::MAX) Hivm::VCGMAX(ASCENDC_OPERANDS);
  if constexpr (type == ReduceType::MIN) Hivm::VCGMIN(ASCENDC_OPERANDS);
}
template <ReduceType type, class T, class U, bool isSetMask = true>
inline void ReducePairElem(const LocalTensor<T> &to, const LocalTensor<U> &from, Detail::Mask mask, int32_t repeats,
                           ASCENDC_SHAPE) {
  static_assert(type == ReduceType::SUM, "pairs can only be summed");
  mask.Set<isSetMask, U>();
  Hivm::VCPADD(ASCENDC_OPERANDS);
}

// The older names. Those for blocks and pairs take the repeats before the mask.
#define ASCENDC_OF_GROUPS(name, newName, type)                                                                    \
  template <class T, bool isSetMask = true>                                                                       \
  inline void name(const LocalTensor<T> &to, const LocalTensor<T> &from, int32_t repeats, Detail::Mask mask,      \
                   ASCENDC_SHAPE) {                                                                               \
    newName<ReduceType::type, T, T, isSetMask>(to, from, mask, repeats, toRepeat, fromBlock, fromRepeat);         \
  }
#define ASCENDC_OLDER_NAMES(Name, type)                                                                           \
  ASCENDC_OF_GROUPS(BlockReduce##Name, ReduceDataBlock, type)                                                     \
  template <class T, bool isSetMask = true, class To>                                                             \
  inline void WholeReduce##Name(const LocalTensor<To> &to, const LocalTensor<T> &from, Detail::Mask mask,         \
                                int32_t repeats, ASCENDC_SHAPE, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
    ReduceRepeat<ReduceType::type, To, T, isSetMask>(to, from, mask, repeats, toRepeat, fromBlock, fromRepeat, order); \
  }
ASCENDC_OLDER_NAMES(Sum, SUM)
ASCENDC_OLDER_NAMES(Max, MAX)
ASCENDC_OLDER_NAMES(Min, MIN)
ASCENDC_OF_GROUPS(PairReduceSum, ReducePairElem, SUM)
#undef ASCENDC_OLDER_NAMES
#undef ASCENDC_OF_GROUPS
#undef ASCENDC_OPERANDS
#undef ASCENDC_SHAPE

template <class T, bool isSetMask = true>
inline void RepeatReduceSum(const LocalTensor<T> &to, const LocalTensor<T> &from, int32_t repeats, int32_t mask,
                            int32_t, int32_t fromBlock, int32_t toRepeat, int32_t fromRepeat) {
  WholeReduceSum<T, isSetMask>(to, from, mask, repeats, toRepeat, fromBlock, fromRepeat);
}

namespace Detail {
template <class T> ASCENDC_BUILTIN T FromBits(uint64_t bits) {
  return __builtin_bit_cast(T, Unsigned<sizeof(T)>(bits));
}

// C220 keeps the results of each repeat in the scratch tensor.
template <class T> ASCENDC_BUILTIN constexpr uint64_t ScratchBytes(uint64_t results) {
  return __NPU_ARCH__ == 2201 ? results * sizeof(T) : 0;
}
}  // namespace Detail

#define ASCENDC_TENSORS const LocalTensor<T> &to, const LocalTensor<T> &from, const LocalTensor<T> &scratch

namespace Detail {
// C310 has no register for a sum, so the library keeps the last one of ReduceSum by count.
template <class T> static T lastSum;
}  // namespace Detail

template <class T> inline T GetReduceRepeatSumSpr() {
  if constexpr (__NPU_ARCH__ == 3510) return Detail::lastSum<T>;
  Hivm::CLT_AWAIT();
  return Detail::FromBits<T>(Hivm::CLT_GET_SUM());
}
template <class T> inline T GetAccVal() { return GetReduceRepeatSumSpr<T>(); }

// On C220 the sum goes through a register, and the scalar pipe stores it for the vector and store pipes to use.
template <class T, bool isSetMask = true> inline void ReduceSum(ASCENDC_TENSORS, int32_t count) {
  if (isSetMask && !count) return;
  const Detail::Counted<isSetMask> counted(count);
  if constexpr (__NPU_ARCH__ == 2201) {
    Hivm::VCADD(to.Pointer(), from.Pointer(), Hivm::Reduce(1, 1, 1, 8), uint64_t{1});
    Hivm::CLT_AWAIT();
    *Detail::AsBits(to) = Hivm::CLT_GET_SUM();
    Hivm::CLT_SCALAR_BEFORE_V();
    Hivm::CLT_SCALAR_BEFORE_MTE3();
  } else {
    Hivm::CLT_REDUCE_ADD(to.Pointer(), from.Pointer(), Hivm::ReduceAll(1, 8), scratch.Pointer(), 0ul, 0ul);
    // The library waits for a floating-point sum, and so the scalar pipe may read it at once.
    if constexpr (__is_same(T, float) || __is_same(T, half)) {
      Hivm::CLT_AWAIT();
      Detail::lastSum<T> = *to.Pointer();
    }
  }
}
template <class T> inline void ReduceSum(ASCENDC_TENSORS, Detail::Mask mask, int32_t repeats, int32_t fromRepeat) {
  mask.Set<true, T>();
  Hivm::CLT_REDUCE_ADD(to.Pointer(), from.Pointer(), Hivm::ReduceAll(repeats, fromRepeat), scratch.Pointer(),
                       Detail::ScratchBytes<T>(repeats), 0ul);
}

// The index follows the value, as an integer of the element's size.
#define ASCENDC_EXTREME(name, intrinsic)                                                                            \
  template <class T> inline void name(ASCENDC_TENSORS, int32_t count, bool withIndex = false) {                     \
    const Detail::Counted<> counted(count);                                                                         \
    Hivm::intrinsic(to.Pointer(), from.Pointer(), Hivm::ReduceAll(1, 8), scratch.Pointer(),                         \
                    Detail::ScratchBytes<T>(2 * (count / Detail::lanesOf<T>)), uint64_t{withIndex});                \
  }                                                                                                                 \
  template <class T>                                                                                                \
  inline void name(ASCENDC_TENSORS, Detail::Mask mask, int32_t repeats, int32_t fromRepeat, bool withIndex = false) { \
    if (withIndex && repeats > 1 && fromRepeat != 8) ASCENDC_UNSUPPORTED(#name " with an index and gaps");          \
    mask.Set<true, T>();                                                                                            \
    Hivm::intrinsic(to.Pointer(), from.Pointer(), Hivm::ReduceAll(repeats, fromRepeat), scratch.Pointer(),          \
                    Detail::ScratchBytes<T>(2 * repeats), uint64_t{withIndex});                                     \
  }
ASCENDC_EXTREME(ReduceMax, CLT_REDUCE_MAX)
ASCENDC_EXTREME(ReduceMin, CLT_REDUCE_MIN)
#undef ASCENDC_EXTREME
#undef ASCENDC_TENSORS

template <class T> inline void GetReduceRepeatMaxMinSpr(T &value, T &index) {
  Hivm::CLT_AWAIT();
  const uint64_t both = Hivm::GET_MAX_MIN_CNT();
  value = Detail::FromBits<T>(both);
  index = Detail::FromBits<T>(both >> 32);
}
template <class T> inline void GetReduceRepeatMaxMinSpr(T &value) {
  T index;
  GetReduceRepeatMaxMinSpr(value, index);
}
template <class T, class... Index> inline void GetReduceMaxMinCount(T &value, Index &...index) {
  GetReduceRepeatMaxMinSpr(value, index...);
}
}  // namespace AscendC
