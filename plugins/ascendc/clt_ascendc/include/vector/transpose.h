// Transposes of matrices, and changes between the layouts of images.
#pragma once

#include "move.h"

namespace AscendC {
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
};

struct TransDataTo5HDParams {
  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;

  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool toHigh, bool fromHigh, uint8_t repeats, uint16_t toRepeat, uint16_t fromRepeat)
      : dstHighHalf(toHigh),
        srcHighHalf(fromHigh),
        repeatTimes(repeats),
        dstRepStride(toRepeat),
        srcRepStride(fromRepeat) {}
};

// Of 16 by 16 elements of 16 bits.
template <class T> inline void Transpose(const LocalTensor<T> &to, const LocalTensor<T> &from) {
  Hivm::VTRANSPOSE(Detail::AsBits(to), Detail::AsBits(from));
}

template <class T>
inline void Transpose(const LocalTensor<T> &to, const LocalTensor<T> &from, const LocalTensor<uint8_t> &,
                      const TransposeParamsExt &shape) {
  if (shape.transposeType == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (shape.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) return Transpose(to, from);
  if (shape.transposeType < TransposeType::TRANSPOSE_NCHW2NHWC)
    ASCENDC_UNSUPPORTED("Transpose with this TransposeType");
  const uint64_t channels = shape.cSize, pixels = uint64_t{shape.hSize} * shape.wSize;
  const bool channelsLast = shape.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  const uint64_t rows = channelsLast ? pixels : channels, columns = channelsLast ? channels : pixels;
  Hivm::CLT_REARRANGE(Detail::AsBits(to), Detail::AsBits(from), uint64_t{shape.nSize}, rows, columns, rows * columns,
                      1ul, rows);
}

// Each list has the addresses of 16 blocks.
template <class T>
inline void TransDataTo5HD(const uint64_t *to, const uint64_t *from, const TransDataTo5HDParams &shape) {
  for (uint64_t row = 0; row < NCHW_CONV_ADDR_LIST_SIZE; row += 2) {
    Hivm::MOVEVA(row / 8, row % 8, to[row], to[row + 1]);
    Hivm::MOVEVA(2 + row / 8, row % 8, from[row], from[row + 1]);
  }
  const uint64_t config = Hivm::Rows(shape.repeatTimes, shape.dstRepStride, shape.srcRepStride);
  if constexpr (sizeof(T) == 1) Hivm::S_VNCHWCONV_b8(0, 2, config, shape.dstHighHalf, shape.srcHighHalf);
  if constexpr (sizeof(T) == 2) Hivm::S_VNCHWCONV_b16(0, 2, config);
  if constexpr (sizeof(T) == 4) Hivm::S_VNCHWCONV_b32(0, 2, config);
  if constexpr (sizeof(T) > 4) ASCENDC_UNSUPPORTED("TransDataTo5HD on 64-bit elements");
}
template <class T>
inline void TransDataTo5HD(const LocalTensor<T> *to, const LocalTensor<T> *from, const TransDataTo5HDParams &shape) {
  uint64_t toList[NCHW_CONV_ADDR_LIST_SIZE], fromList[NCHW_CONV_ADDR_LIST_SIZE];
  for (int row = 0; row < NCHW_CONV_ADDR_LIST_SIZE; ++row) {
    toList[row] = Detail::AddressOf(to[row]);
    fromList[row] = Detail::AddressOf(from[row]);
  }
  TransDataTo5HD<T>(toList, fromList, shape);
}
template <class T>
inline void TransDataTo5HD(const LocalTensor<uint64_t> &, const LocalTensor<uint64_t> &, const TransDataTo5HDParams &) {
  ASCENDC_UNSUPPORTED("TransDataTo5HD with its addresses in tensors");
}
}  // namespace AscendC
