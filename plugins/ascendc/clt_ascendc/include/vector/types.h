// The enumerations and parameter structures of the vector API. A stride counts 32-byte blocks, from start to start.
#pragma once

#include "basic/tensor.h"

namespace AscendC {
// Nearest even (also NONE, where digits are lost), down, up, nearest away from zero, towards zero, to odd, and hybrid.
enum class RoundMode : uint8_t {
  CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD, CAST_HYBRID, UNKNOWN = 0xFF
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

constexpr uint64_t MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {0, 0}, FULL_MASK = UINT64_MAX;
constexpr uint8_t MAX_REPEAT_TIMES = 255, HALF_DEFAULT_REPEAT_STRIDE = 4;

// CLT rounds every function correctly, so the choice of algorithm changes nothing.
#define ASCENDC_ALGORITHMS(Name, NAME)                                                                       \
  enum class Name##Algo {                                                                                    \
    INTRINSIC, DIFF_COMPENSATION, FAST_INVERSE, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,           \
    PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE                                                        \
  };                                                                                                         \
  struct Name##Config { Name##Algo algo = Name##Algo::INTRINSIC; };                                          \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{};
ASCENDC_ALGORITHMS(Exp, EXP) ASCENDC_ALGORITHMS(Ln, LN) ASCENDC_ALGORITHMS(Div, DIV) ASCENDC_ALGORITHMS(Sqrt, SQRT)
ASCENDC_ALGORITHMS(Rsqrt, RSQRT) ASCENDC_ALGORITHMS(Reciprocal, RECIPROCAL)
#undef ASCENDC_ALGORITHMS

// Which source is the scalar, when both are tensors.
struct BinaryConfig { int8_t scalarTensorIndex = 1; };
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{1};
struct BinaryDefaultType {};

struct UnaryRepeatParams {
  uint32_t blockNumber = 8;
  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;

  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t toBlock, uint16_t fromBlock, uint8_t toRepeat, uint8_t fromRepeat,
                              bool half = false)
      : dstBlkStride(toBlock),
        srcBlkStride(fromBlock),
        dstRepStride(toRepeat),
        srcRepStride(fromRepeat),
        halfBlock(half) {}
};

struct BinaryRepeatParams {
  uint32_t blockNumber = 8;
  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;

  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint8_t toBlock, uint8_t aBlock, uint8_t bBlock, uint8_t toRepeat, uint8_t aRepeat,
                               uint8_t bRepeat)
      : dstBlkStride(toBlock), src0BlkStride(aBlock), src1BlkStride(bBlock), dstRepStride(toRepeat),
        src0RepStride(aRepeat), src1RepStride(bRepeat) {}
};

struct CopyRepeatParams {
  uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;

  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(uint16_t toBlock, uint16_t fromBlock, uint16_t toRepeat, uint16_t fromRepeat)
      : dstStride(toBlock), srcStride(fromBlock), dstRepeatSize(toRepeat), srcRepeatSize(fromRepeat) {}
};

struct BrcbRepeatParams {
  uint16_t dstBlkStride = 1, dstRepStride = 8;

  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(uint16_t toBlock, uint16_t toRepeat) : dstBlkStride(toBlock), dstRepStride(toRepeat) {}
};
struct GatherRepeatParams : BrcbRepeatParams {
  using BrcbRepeatParams::BrcbRepeatParams;
};

struct GatherMaskParams {
  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;

  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(uint8_t fromBlock, uint16_t repeats, uint16_t fromRepeat, uint8_t bitsRepeat)
      : src0BlockStride(fromBlock), repeatTimes(repeats), src0RepeatStride(fromRepeat), src1RepeatStride(bitsRepeat) {}
};
}  // namespace AscendC
