// Filling tensors, and moving their elements: copies, gathers and interleaving.
#pragma once

#include "mask.h"

namespace AscendC {
namespace Detail {
// A float keeps its type, and so its place in a proof.
template <class T> ASCENDC_BUILTIN void Fill(const LocalTensor<T> &to, T value, uint64_t config) {
  if constexpr (isOneOf<T, half, bfloat16_t, float>) {
    Hivm::MOVEV(to.Pointer(), value, config);
  } else {
    Hivm::MOVEV(AsBits(to), uint64_t{BitsOf(value)}, config);
  }
}
template <class T> ASCENDC_BUILTIN uint64_t AddressOf(const LocalTensor<T> &tensor) {
  return uint64_t(tensor.Pointer());
}
}  // namespace Detail

#define ASCENDC_TENSORS const LocalTensor<T> &to, const LocalTensor<T> &from

template <class T, bool isSetMask = true>
inline void Duplicate(const LocalTensor<T> &to, Detail::Given<T> value, int32_t count) {
  const Detail::Counted<isSetMask> counted(count);
  Detail::Fill(to, value, Hivm::Unary(1, 1, 1, 8));
}
template <class T, bool isSetMask = true>
inline void Duplicate(const LocalTensor<T> &to, Detail::Given<T> value, Detail::Mask mask, uint8_t repeats,
                      uint16_t toBlock, uint8_t toRepeat) {
  mask.Set<isSetMask, T>();
  Detail::Fill(to, value, Hivm::Unary(repeats, toBlock, 0, toRepeat));
}
template <class T> inline void Duplicate(ASCENDC_TENSORS, int32_t count) {
  Hivm::CLT_REARRANGE(Detail::AsBits(to), Detail::AsBits(from), 1ul, 1ul, uint64_t(count), 0ul, 0ul, 0ul);
}

template <class T> inline void CreateVecIndex(const LocalTensor<T> &to, Detail::Given<T> first, uint32_t count) {
  const Detail::Counted<> counted(count);
  Hivm::CLT_INDEX(to.Pointer(), first, Hivm::Spread(1, 8, 1));
}
template <class T>
inline void CreateVecIndex(const LocalTensor<T> &to, Detail::Given<T> first, Detail::Mask mask, uint8_t repeats,
                           uint16_t toBlock, uint8_t toRepeat) {
  mask.Set<true, T>();
  Hivm::CLT_INDEX(to.Pointer(), first, Hivm::Spread(toBlock, toRepeat, repeats));
}

template <class T, bool isSetMask = true> inline void Copy(ASCENDC_TENSORS, uint32_t count) {
  const Detail::Counted<isSetMask> counted(count);
  Hivm::VCOPY(Detail::AsBits(to), Detail::AsBits(from), Detail::denseUnary<T, T>);
}
template <class T, bool isSetMask = true>
inline void Copy(ASCENDC_TENSORS, Detail::Mask mask, uint8_t repeats, const CopyRepeatParams &strides) {
  mask.Set<isSetMask, T>();
  Hivm::VCOPY(Detail::AsBits(to), Detail::AsBits(from),
              Hivm::Unary(repeats, strides.dstStride, strides.srcStride, strides.dstRepeatSize, strides.srcRepeatSize));
}

// Each repeat spreads 8 elements over 8 blocks.
template <class T> inline void Brcb(ASCENDC_TENSORS, uint8_t repeats, const BrcbRepeatParams &strides) {
  Hivm::VBRCB(Detail::AsBits(to), Detail::AsBits(from),
              Hivm::Spread(strides.dstBlkStride, strides.dstRepStride, repeats));
}

// Offsets and bases count bytes.
#define ASCENDC_BY_OFFSETS(name, intrinsic, dense, scattered)                                               \
  template <class T>                                                                                        \
  inline void name(ASCENDC_TENSORS, const LocalTensor<uint32_t> &offsets, uint32_t base, uint32_t count) {  \
    const Detail::Counted<> counted(count);                                                                 \
    Hivm::intrinsic(Detail::AsBits(dense), offsets.Pointer(),                                               \
                    Hivm::Gather(Detail::AddressOf(scattered) + base, 8, 1));                               \
  }                                                                                                         \
  template <class T>                                                                                        \
  inline void name(ASCENDC_TENSORS, const LocalTensor<uint32_t> &offsets, uint32_t base, Detail::Mask mask, \
                   uint8_t repeats, uint16_t stride) {                                                      \
    mask.Set<true, T>();                                                                                    \
    Hivm::intrinsic(Detail::AsBits(dense), offsets.Pointer(),                                               \
                    Hivm::Gather(Detail::AddressOf(scattered) + base, stride, repeats));                    \
  }
ASCENDC_BY_OFFSETS(Gather, VGATHER, to, from)
ASCENDC_BY_OFFSETS(Scatter, VSCATTER, from, to)
#undef ASCENDC_BY_OFFSETS

template <class T>
inline void Gatherb(ASCENDC_TENSORS, const LocalTensor<uint32_t> &offsets, uint8_t repeats,
                    const GatherRepeatParams &strides) {
  Hivm::VGATHERB(Detail::AsBits(to), offsets.Pointer(),
                 Hivm::GatherBlocks(Detail::AddressOf(from), strides.dstRepStride, strides.dstBlkStride, repeats));
}
#undef ASCENDC_TENSORS

#define ASCENDC_TWO_TO_TWO(name, inverse)                                                                          \
  template <class T>                                                                                               \
  inline void name(const LocalTensor<T> &first, const LocalTensor<T> &second, const LocalTensor<T> &a,             \
                   const LocalTensor<T> &b, int32_t count) {                                                       \
    using Detail::AsBits;                                                                                          \
    Hivm::INTERLEAVE(AsBits(first), AsBits(second), AsBits(a), AsBits(b), uint64_t(count), uint64_t{inverse});     \
  }
ASCENDC_TWO_TO_TWO(Interleave, false)
ASCENDC_TWO_TO_TWO(DeInterleave, true)
#undef ASCENDC_TWO_TO_TWO

template <class T>
inline void DeInterleave(const LocalTensor<T> &even, const LocalTensor<T> &odd, const LocalTensor<T> &from,
                         int32_t count) {
  DeInterleave(even, odd, from, from[count / 2], count / 2);
}
}  // namespace AscendC
