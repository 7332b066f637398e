// The 26 arguments of an HCCL entry, and the layout of the info region.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint64_t KiB = 1024, MiB = 1024 * KiB;
constexpr uint32_t FLAG_BYTES = 128;

// The real SuperKernel takes its chunk size from a member that it never sets. This is what a zeroed stack gives it.
#ifdef __ASCENDC_ENABLE_SUPER_KERNEL__
constexpr uint32_t CHUNK = 190 * KiB;
#else
constexpr uint32_t CHUNK = 95 * KiB;
#endif

namespace Info {
constexpr uint64_t STAGING_TABLE = 0, INFO_TABLE = 16 * KiB, LAUNCH_COUNTER = 512 * KiB;
constexpr uint64_t FLAGS = 1 * MiB, BANK_BYTES = 4 * MiB, BARRIER_SLOTS = 9 * MiB, ZEROS = 10 * MiB;
constexpr uint64_t PING_PONG = 18 * MiB, PING_PONG_BYTES = 16 * MiB;
}  // namespace Info

struct Launch {
  GM_ADDR info;
  GM_ADDR input;
  GM_ADDR output;
  uint32_t rank, ranks, blocks;
  uint64_t count, inputStride, outputStride;
  uint32_t reduceOp, sliceId, elementBytes;
  bool mayClear;
  uint32_t root = 0;
  int32_t partner = -1;  // of a send or a receive, in which no other rank takes part

  uint64_t Bytes() const { return count * elementBytes; }
  bool FitsPingPong() const { return Bytes() <= 512 * KiB && ranks * Bytes() <= 8 * MiB; }
  // With at least two blocks for each rank, N blocks stage and the others form a group of this size for each peer.
  uint32_t GroupSize() const { return blocks / ranks - 1; }
};

struct Piece {
  uint64_t offset, bytes;
};

// Piece `index` of `pieces` that differ by at most one element, the longer ones first.
inline Piece EvenPiece(const Launch &launch, Piece whole, uint32_t index, uint32_t pieces) {
  const uint64_t count = whole.bytes / launch.elementBytes, each = count / pieces, longer = count % pieces;
  const uint64_t before = index * each + min(index, longer);
  return {whole.offset + before * launch.elementBytes, (each + (index < longer)) * launch.elementBytes};
}

inline Piece EvenPiece(const Launch &launch, uint32_t index, uint32_t pieces) {
  return EvenPiece(launch, {0, launch.Bytes()}, index, pieces);
}

// Piece `index` of `pieces` of one size, rounded down, of which the last also takes the rest.
inline Piece FloorPiece(const Launch &launch, uint32_t index, uint32_t pieces) {
  const uint64_t each = launch.count / pieces * launch.elementBytes;
  return {index * each, index == pieces - 1 ? launch.Bytes() - index * each : each};
}

#define PARAMETERS                                                                                                  \
  GM_ADDR buffIn, uint64_t input, uint64_t output, uint32_t rank, uint32_t sendRecvRemoteRank, uint32_t rankSize,   \
      uint64_t xRankSize, uint64_t yRankSize, uint64_t zRankSize, uint64_t len, uint32_t dataType,                  \
      uint32_t reduceOp, uint32_t root, uint32_t sliceId, uint64_t inputSliceStride, uint64_t outputSliceStride,    \
      uint64_t repeatNum, uint64_t inputRepeatStride, uint64_t outputRepeatStride, uint32_t numBlocks,              \
      bool isOpBase, GM_ADDR headCountMem, GM_ADDR tailCountMem, GM_ADDR addOneMem, uint32_t counterMemSize,        \
      bool isEnableCounter

#define LAUNCH(T)                                                                                                   \
  Launch {                                                                                                          \
    buffIn, (GM_ADDR)input, (GM_ADDR)output, rank, rankSize, numBlocks, len, inputSliceStride, outputSliceStride,   \
        reduceOp, sliceId, sizeof(T), sliceId == 1, root                                                            \
  }

#define FOR_COPY_TYPES(entry)                                                                                   \
  entry(half) entry(bfloat16_t) entry(float) entry(fp8_e4m3fn_t) entry(fp8_e5m2_t) entry(fp8_e8m0_t)            \
  entry(hifloat8_t) entry(int8_t) entry(uint8_t) entry(int16_t) entry(uint16_t) entry(int32_t) entry(uint32_t)  \
  entry(int64_t) entry(uint64_t)

#define FOR_REDUCE_TYPES(entry)                                                                                 \
  entry(float, FP32) entry(half, FP16) entry(bfloat16_t, BFP16) entry(int8_t, INT8) entry(int16_t, INT16)       \
  entry(int32_t, INT32) entry(int64_t, INT64)
