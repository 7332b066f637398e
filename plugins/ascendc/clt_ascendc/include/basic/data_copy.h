// DataCopy and DataCopyPad. In their parameters a "stride" is the gap between two bursts.
#pragma once

#include "tensor.h"

namespace AscendC {
// DataCopy counts the length and both gaps in 32-byte blocks.
// DataCopyPad counts the length, and the gap in global memory, in bytes.
template <class Length, class Gap> struct BurstParams {
  uint16_t blockCount = 1;
  Length blockLen = 0;
  union {
    Gap srcStride = 0, srcGap;
  };
  union {
    Gap dstStride = 0, dstGap;
  };
  uint32_t rsv = 0;

  BurstParams() = default;
  BurstParams(uint16_t count, Length length, Gap sourceGap, Gap destinationGap, uint32_t reserved = 0)
      : blockCount(count), blockLen(length), srcStride(sourceGap), dstStride(destinationGap), rsv(reserved) {}
};

struct DataCopyParams : BurstParams<uint16_t, uint16_t> {
  DataCopyParams() = default;
  DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap, uint16_t destinationGap)
      : BurstParams(count, length, sourceGap, destinationGap) {}
};

// The number of fields in braces tells this apart from DataCopyParams.
struct DataCopyExtParams : BurstParams<uint32_t, std::conditional_t<__NPU_ARCH__ == 3510, int64_t, uint32_t>> {
  using Gap = decltype(srcStride);

  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, Gap sourceGap, Gap destinationGap, uint32_t reserved)
      : BurstParams(count, length, sourceGap, destinationGap, reserved) {}
};

template <class T> struct DataCopyPadExtParams {
  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue{};

  DataCopyPadExtParams() = default;
  template <class Value>
  DataCopyPadExtParams(bool withValue, uint8_t left, uint8_t right, Value value)
      : isPad(withValue), leftPadding(left), rightPadding(right), paddingValue(Element(value)) {}

 private:
  template <class Value> static T Element(Value value) {
    // The 8-bit floats have no arithmetic: an integer gives their bits.
    if constexpr (sizeof(T) == 1 && __is_class(T) && std::is_integral_v<Value>) {
      return T{uint8_t(value)};
    } else {
      return static_cast<T>(value);
    }
  }
};
template <class T> DataCopyPadExtParams(bool, uint8_t, uint8_t, T) -> DataCopyPadExtParams<T>;
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

// On C310, `Compact` packs the bursts in the local buffer, where `Normal` starts each on a new block.
enum class PaddingMode : uint8_t { Normal, Compact };

namespace Detail {
// There are no 64-bit moves: wider elements travel as 32-bit words.
template <class T> using Word = Unsigned<sizeof(T) < 4 ? sizeof(T) : 4>;

template <class T> ASCENDC_BUILTIN DataCopyParams OneBurst(uint32_t count) {
  DataCopyParams params;
  params.blockLen = count * sizeof(T) / ONE_BLK_SIZE;  // The vendor's library drops a partial block too.
  return params;
}

#if __NPU_ARCH__ == 3510
ASCENDC_BUILTIN uint32_t LocalStride(uint32_t bytes, uint32_t gapBlocks) {
  return WholeBlocks(bytes) + gapBlocks * ONE_BLK_SIZE;
}
ASCENDC_BUILTIN constexpr uint64_t LoopCounts(uint64_t inner, uint64_t outer) {
  return Field(inner, 0, 21) | Field(outer, 21, 22);
}
#endif

template <PaddingMode mode, class T, class Params, class Padding>
ASCENDC_BUILTIN void LoadBytes(const LocalTensor<T> &to, const GlobalTensor<T> &from, const Params &params,
                               const Padding &padding) {
  if (padding.isPad) set_mov_pad_val(BitsOf(padding.paddingValue));
  const auto words = (__ubuf__ Word<T> *)to.Pointer();
  constexpr bool isCompact = mode == PaddingMode::Compact;
  const uint8_t left = isCompact ? 0 : padding.leftPadding * sizeof(T) / sizeof(Word<T>);
  const uint8_t right = isCompact ? 0 : padding.rightPadding * sizeof(T) / sizeof(Word<T>);
#if __NPU_ARCH__ == 2201
  MoveAligned(words, (Hivm::Gm)from.GetPhyAddr(), 0, params.blockCount, params.blockLen, left, right, params.srcStride,
              params.dstStride);
#else
  const bool withValue = padding.isPad || left || right;  // without isPad, the value is that of SetPadValue
  const uint32_t padded = params.blockLen + (left + right) * sizeof(Word<T>);
  copy_gm_to_ubuf_align_v2(words, from.GetPhyAddr(), 0, params.blockCount, params.blockLen, left, right, withValue,
                           from.CachePolicy(), params.blockLen + params.srcStride,
                           isCompact ? params.blockLen : LocalStride(padded, params.dstStride));
#endif
}

template <PaddingMode mode, class T, class Params>
ASCENDC_BUILTIN void StoreBytes(const GlobalTensor<T> &to, const LocalTensor<T> &from, const Params &params) {
#if __NPU_ARCH__ == 2201
  MoveAligned((Hivm::Gm)to.GetPhyAddr(), (__ubuf__ Word<T> *)from.Pointer(), 0, params.blockCount, params.blockLen, 0,
              0, params.srcStride, params.dstStride);
#else
  copy_ubuf_to_gm_align_v2(to.GetPhyAddr(), from.Pointer(), 0, params.blockCount, params.blockLen, to.CachePolicy(),
                           params.blockLen + params.dstStride,
                           mode == PaddingMode::Compact ? params.blockLen : LocalStride(params.blockLen, params.srcStride));
#endif
}
}  // namespace Detail

template <class T>
inline void DataCopy(const LocalTensor<T> &to, const GlobalTensor<T> &from, const DataCopyParams &params) {
#if __NPU_ARCH__ == 2201
  copy_gm_to_ubuf(to.Pointer(), from.GetPhyAddr(), 0, params.blockCount, params.blockLen, params.srcStride,
                  params.dstStride);
#else
  copy_gm_to_ubuf_align_v2((__ubuf__ Detail::Word<T> *)to.Pointer(), from.GetPhyAddr(), 0, params.blockCount,
                           params.blockLen * ONE_BLK_SIZE, 0, 0, true, from.CachePolicy(),
                           (params.blockLen + params.srcStride) * ONE_BLK_SIZE,
                           (params.blockLen + params.dstStride) * ONE_BLK_SIZE);
#endif
}

template <class T>
inline void DataCopy(const GlobalTensor<T> &to, const LocalTensor<T> &from, const DataCopyParams &params) {
#if __NPU_ARCH__ == 2201
  copy_ubuf_to_gm(to.GetPhyAddr(), from.Pointer(), 0, params.blockCount, params.blockLen, params.srcStride,
                  params.dstStride);
#else
  copy_ubuf_to_gm_align_v2(to.GetPhyAddr(), from.Pointer(), 0, params.blockCount, params.blockLen * ONE_BLK_SIZE,
                           to.CachePolicy(), (params.blockLen + params.dstStride) * ONE_BLK_SIZE,
                           (params.blockLen + params.srcStride) * ONE_BLK_SIZE);
#endif
}

template <class T>
inline void DataCopy(const LocalTensor<T> &to, const LocalTensor<T> &from, const DataCopyParams &params) {
  copy_ubuf_to_ubuf(to.Pointer(), from.Pointer(), 0, params.blockCount, params.blockLen, params.srcStride,
                    params.dstStride);
}

template <class T> inline void DataCopy(const LocalTensor<T> &to, const GlobalTensor<T> &from, uint32_t count) {
  DataCopy(to, from, Detail::OneBurst<T>(count));
}
template <class T> inline void DataCopy(const GlobalTensor<T> &to, const LocalTensor<T> &from, uint32_t count) {
  DataCopy(to, from, Detail::OneBurst<T>(count));
}
template <class T> inline void DataCopy(const LocalTensor<T> &to, const LocalTensor<T> &from, uint32_t count) {
  DataCopy(to, from, Detail::OneBurst<T>(count));
}

template <class T, PaddingMode mode = PaddingMode::Normal>
inline void DataCopyPad(const LocalTensor<T> &to, const GlobalTensor<T> &from, const DataCopyParams &params,
                        const DataCopyPadParams &padding) {
  Detail::LoadBytes<mode>(to, from, params, padding);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
inline void DataCopyPad(const LocalTensor<T> &to, const GlobalTensor<T> &from, const DataCopyExtParams &params,
                        const DataCopyPadExtParams<T> &padding) {
  Detail::LoadBytes<mode>(to, from, params, padding);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
inline void DataCopyPad(const GlobalTensor<T> &to, const LocalTensor<T> &from, const DataCopyParams &params) {
  Detail::StoreBytes<mode>(to, from, params);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
inline void DataCopyPad(const GlobalTensor<T> &to, const LocalTensor<T> &from, const DataCopyExtParams &params) {
  Detail::StoreBytes<mode>(to, from, params);
}

template <class T, TPosition = TPosition::GM> inline void SetPadValue(T value) {
  set_mov_pad_val(Detail::BitsOf(value));
}

#if __NPU_ARCH__ == 3510
// Two loops around every later move in one direction. The strides count bytes, from start to start.
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };
struct LoopModeParams {
  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};
inline void SetLoopModePara(const LoopModeParams &loops, DataCopyMVType direction) {
  const uint64_t counts = Detail::LoopCounts(loops.loop1Size, loops.loop2Size);
  if (direction == DataCopyMVType::OUT_TO_UB) {
    set_loop_size_outtoub(counts);
    set_loop1_stride_outtoub(Detail::Strides(loops.loop1SrcStride, loops.loop1DstStride));
    set_loop2_stride_outtoub(Detail::Strides(loops.loop2SrcStride, loops.loop2DstStride));
  } else {
    set_loop_size_ubtoout(counts);
    set_loop1_stride_ubtoout(Detail::Strides(loops.loop1DstStride, loops.loop1SrcStride));
    set_loop2_stride_ubtoout(Detail::Strides(loops.loop2DstStride, loops.loop2SrcStride));
  }
}
inline void ResetLoopModePara(DataCopyMVType direction) { SetLoopModePara({1, 1}, direction); }
#endif
}  // namespace AscendC
