// The library's functions on matrices: reductions along an axis, running sums and broadcasts.
#pragma once

#include "move.h"
#include "scalars.h"

namespace AscendC {
namespace Pattern::Reduce {
struct AR { static constexpr uint64_t axis = 1; };  // one result for each row
struct RA { static constexpr uint64_t axis = 0; };  // one result for each column
}  // namespace Pattern::Reduce

// Rows lie `inner` elements apart, and `n` of those count.
struct SumParams { uint32_t outter = 1, inner, n; };
struct MeanParams { uint32_t outter = 1, inner, n; };

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};
struct CumSumInfo { uint32_t outter = 0, inner = 0; };

namespace Detail {
using Scratch = const LocalTensor<uint8_t> &;

// C220 pads each row to whole blocks.
template <class T> ASCENDC_BUILTIN uint64_t RowStride(uint32_t columns, bool isPadded) {
  constexpr uint32_t block = 32 / sizeof(T);
  return __NPU_ARCH__ == 2201 && isPadded ? (columns + block - 1) / block * block : columns;
}
template <class T> ASCENDC_BUILTIN void DivideByCount(const LocalTensor<T> &sums, uint32_t terms, uint32_t count) {
  pipe_barrier(PIPE_V);
  AscendC::Muls(sums, sums, static_cast<T>(1.0f / static_cast<float>(terms)), count);
}
}  // namespace Detail

#define ASCENDC_TENSORS const LocalTensor<T> &to, const LocalTensor<T> &from
#define ASCENDC_ALONG_AXIS(name, intrinsic, isMean)                                            \
  template <class T, class Axes, bool = false>                                                 \
  inline void name(ASCENDC_TENSORS, const uint32_t *shape, bool isPadded) {                    \
    Hivm::intrinsic(to.Pointer(), from.Pointer(), uint64_t{shape[0]}, uint64_t{shape[1]},      \
                    Detail::RowStride<T>(shape[1], isPadded), Axes::axis);                     \
    if constexpr (isMean) Detail::DivideByCount(to, shape[Axes::axis], shape[1 - Axes::axis]); \
  }                                                                                            \
  template <class T, class Axes, bool = false>                                                 \
  inline void name(ASCENDC_TENSORS, Detail::Scratch, const uint32_t *shape, bool isPadded) {   \
    name<T, Axes>(to, from, shape, isPadded);                                                  \
  }
ASCENDC_ALONG_AXIS(ReduceSum, CLT_REDUCE_AXIS_ADD, false)
ASCENDC_ALONG_AXIS(ReduceMean, CLT_REDUCE_AXIS_ADD, true)
ASCENDC_ALONG_AXIS(ReduceMax, CLT_REDUCE_AXIS_MAX, false)
ASCENDC_ALONG_AXIS(ReduceMin, CLT_REDUCE_AXIS_MIN, false)
#undef ASCENDC_ALONG_AXIS

template <class T, int32_t = -1, bool = false, bool = false> inline void Sum(ASCENDC_TENSORS, const SumParams &shape) {
  Hivm::CLT_REDUCE_AXIS_ADD(to.Pointer(), from.Pointer(), uint64_t{shape.outter}, uint64_t{shape.n},
                            uint64_t{shape.inner}, 1ul);
}
template <class T, int32_t = -1, bool = false, bool = false>
inline void Sum(ASCENDC_TENSORS, Detail::Scratch, const SumParams &shape) {
  Sum(to, from, shape);
}

template <class T, class Total = T, bool = false, bool = false, int32_t = -1>
inline void Mean(ASCENDC_TENSORS, const MeanParams &shape) {
  if (!std::is_same_v<T, Total>) ASCENDC_UNSUPPORTED("Mean with a wider type for its sums");
  Sum(to, from, SumParams{shape.outter, shape.inner, shape.n});
  Detail::DivideByCount(to, shape.n, shape.outter);
}
template <class T, class Total = T, bool = false, bool = false, int32_t = -1>
inline void Mean(ASCENDC_TENSORS, Detail::Scratch, const MeanParams &shape) {
  Mean<T, Total>(to, from, shape);
}

template <class T, const CumSumConfig &config = defaultCumSumConfig>
inline void CumSum(const LocalTensor<T> &to, const LocalTensor<T> &lastRow, const LocalTensor<T> &from,
                   const CumSumInfo &shape) {
  Hivm::CLT_SCAN(to.Pointer(), from.Pointer(), uint64_t{shape.outter}, uint64_t{shape.inner},
                 uint64_t{config.isLastAxis});
  if constexpr (config.outputLastRow) {
    pipe_barrier(PIPE_V);
    Copy(lastRow, to[(shape.outter - 1) * shape.inner], shape.inner);
  }
}
template <class T, const CumSumConfig &config = defaultCumSumConfig>
inline void CumSum(const LocalTensor<T> &to, const LocalTensor<T> &lastRow, const LocalTensor<T> &from, Detail::Scratch,
                   const CumSumInfo &shape) {
  CumSum<T, config>(to, lastRow, from, shape);
}

#define ASCENDC_BROADCAST(name)                                                                                    \
  template <class T, int32_t rank, int32_t axis, bool = false>                                                     \
  inline void name(ASCENDC_TENSORS, const uint32_t *toShape, const uint32_t *fromShape) {                          \
    static_assert(rank == 1 || rank == 2, "a broadcast has one or two dimensions");                                \
    const uint64_t rows = rank == 2 ? toShape[0] : 1, columns = fromShape[rank - 1];                               \
    Hivm::CLT_REARRANGE(Detail::AsBits(to), Detail::AsBits(from), 1ul, rows, uint64_t{toShape[rank - 1]}, 0ul,     \
                        fromShape[0] == 1 ? 0 : columns, uint64_t{columns != 1});                                  \
  }                                                                                                                \
  template <class T, int32_t rank, int32_t axis, bool = false>                                                     \
  inline void name(ASCENDC_TENSORS, const uint32_t *toShape, const uint32_t *fromShape, Detail::Scratch) {         \
    name<T, rank, axis>(to, from, toShape, fromShape);                                                             \
  }
ASCENDC_BROADCAST(Broadcast)
ASCENDC_BROADCAST(BroadCast)
#undef ASCENDC_BROADCAST
#undef ASCENDC_TENSORS

template <class T>
inline void Arange(const LocalTensor<T> &to, Detail::Given<T> first, Detail::Given<T> step, int32_t count) {
  CreateVecIndex(to, T(0), count);
  pipe_barrier(PIPE_V);
  Muls(to, to, step, count);
  pipe_barrier(PIPE_V);
  Adds(to, to, first, count);
}
template <class T>
inline void ArithProgression(const LocalTensor<T> &to, Detail::Given<T> first, Detail::Given<T> step, int32_t count) {
  Arange(to, first, step, count);
}
}  // namespace AscendC
