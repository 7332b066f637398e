// Which elements an operation works on: the first `count`, or those of a mask in each of several repeats.
#pragma once

#include "declare.h"
#include "types.h"

namespace AscendC {
inline void SetMaskCount() { set_mask_count(); }
inline void SetMaskNorm() { set_mask_norm(); }
inline void ResetMask() { set_vector_mask(UINT64_MAX, UINT64_MAX); }

namespace Detail {
template <class T> using Given = typename std::enable_if<true, T>::type;  // keeps an argument out of deduction
template <class T> constexpr bool isTensor = false;
template <class T> constexpr bool isTensor<LocalTensor<T>> = true;
template <class T> constexpr uint64_t widthOf = isOneOf<T, int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t> ? 4 : 8 * sizeof(T);
// A repeat covers 8 blocks of the wider type.
template <class T, class Other>
constexpr uint64_t blocksOf = widthOf<T> < widthOf<Other> ? 8 * widthOf<T> / widthOf<Other> : 8;
template <class T> constexpr uint32_t lanesOf = 256 / sizeof(T);

// For operations that only move elements.
template <class T> ASCENDC_BUILTIN auto AsBits(const LocalTensor<T> &tensor) {
  return (__ubuf__ Unsigned<sizeof(*tensor.Pointer())> *)tensor.Pointer();
}

// A mask argument: how many leading elements count, or an array with a bit for each.
class Mask {
 public:
  template <class Number, std::enable_if_t<__is_convertible_to(Number, uint64_t), int> = 0>
  ASCENDC_BUILTIN Mask(Number leading) : low_(Ones(leading)), high_(leading > 64 ? Ones(leading - 64) : 0) {}
  ASCENDC_BUILTIN Mask(const uint64_t *bits) : bits_(bits) {}

  // Wider elements need only the array's first word.
  template <bool isSetMask, class... Types> ASCENDC_BUILTIN void Set() const {
    constexpr bool isNarrow = ((sizeof(Types) < 4) && ...);
    if constexpr (isSetMask) bits_ ? set_vector_mask(isNarrow ? bits_[1] : 0, bits_[0]) : set_vector_mask(high_, low_);
  }

 private:
  ASCENDC_BUILTIN static constexpr uint64_t Ones(uint64_t count) {
    return count < 64 ? (uint64_t{1} << count) - 1 : UINT64_MAX;
  }
  uint64_t low_ = 0, high_ = 0;
  const uint64_t *bits_ = nullptr;
};

// While this lives, operations work on the first `count` elements.
template <bool isSetMask = true> struct Counted {
  ASCENDC_BUILTIN explicit Counted(uint32_t count) {
    if constexpr (__NPU_ARCH__ == 3510) {
      Hivm::CLT_SET_COUNT(uint64_t{count} + 1);
    } else if constexpr (isSetMask) {
      set_mask_count();
      set_vector_mask(0, count);
    }
  }
  ASCENDC_BUILTIN ~Counted() {
    if constexpr (__NPU_ARCH__ == 3510) {
      Hivm::CLT_SET_COUNT(uint64_t{0});
    } else if constexpr (isSetMask) {
      set_mask_norm();
      set_vector_mask(UINT64_MAX, UINT64_MAX);
    }
  }
};

// A few functions take their repeats in a wider type than the config word has.
ASCENDC_BUILTIN uint8_t Repeats(int32_t repeats) {
  if (uint32_t(repeats) > MAX_REPEAT_TIMES) ASCENDC_UNSUPPORTED("a vector call with more than 255 repeats");
  return repeats;
}

// Config words, for the documented parameters or for operands without gaps.
ASCENDC_BUILTIN constexpr uint64_t Config(uint8_t repeats, const UnaryRepeatParams &strides) {
  return Hivm::Unary(repeats, strides.dstBlkStride, strides.srcBlkStride, strides.dstRepStride, strides.srcRepStride);
}
ASCENDC_BUILTIN constexpr uint64_t Config(uint8_t repeats, const BinaryRepeatParams &strides) {
  return Hivm::Binary(repeats, strides.dstBlkStride, strides.src0BlkStride, strides.src1BlkStride, strides.dstRepStride,
                      strides.src0RepStride, strides.src1RepStride);
}
template <class To, class From>
constexpr uint64_t denseUnary = Hivm::Unary(1, 1, 1, blocksOf<To, From>, blocksOf<From, To>);
template <class To, class From>
constexpr uint64_t denseBinary = Hivm::Binary(1, 1, 1, 1, blocksOf<To, From>, blocksOf<From, To>, blocksOf<From, To>);
}  // namespace Detail

template <class T, MaskMode mode = MaskMode::NORMAL> inline void SetVectorMask(uint64_t high, uint64_t low) {
  set_vector_mask(high, low);
}
template <class T, MaskMode mode = MaskMode::NORMAL> inline void SetVectorMask(int32_t count) {
  mode == MaskMode::COUNTER ? set_vector_mask(0, count) : Detail::Mask(count).Set<true>();
}

// Whether narrow floats, NaNs that become 8-bit floats, integer arithmetic or conversions to integers saturate.
// The values are bits of the control register.
enum class SaturationMode : uint8_t { FLOAT = 48, FLOAT8 = 50, INT = 53, CAST = 59 };
template <SaturationMode mode> inline void SetSaturationFlag(bool saturates) {
  Detail::SetControlField(saturates == (mode == SaturationMode::INT), int(mode), 1);
}
template <SaturationMode mode> inline bool GetSaturationFlag() {
  return bool(get_ctrl() >> int(mode) & 1) == (mode == SaturationMode::INT);
}

struct AscendCUtils {
  template <class T, bool isSetMask = true> static void SetMask(int32_t leading) {
    Detail::Mask(leading).Set<isSetMask>();
  }
  template <class T, bool isSetMask = true> static void SetMask(uint64_t high, uint64_t low) {
    if constexpr (isSetMask) set_vector_mask(high, low);
  }
  // With 1, narrow floats overflow to infinity; with 0 they saturate.
  static void SetOverflow(uint64_t overflows) { SetSaturationFlag<SaturationMode::FLOAT>(overflows != 1); }
  static void ResetMask() { AscendC::ResetMask(); }
};
}  // namespace AscendC
