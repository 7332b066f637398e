// The C220's own builtins. Its moves give gaps, from the end of one burst to the start of the next.
#pragma once

ASCENDC_BUILTIN void wait_flag_dev(int64_t flag) { AscendC::Hivm::WaitCores(flag); }

// Lengths and gaps count 32-byte blocks.
#define ASCENDC_BLOCK_MOVE(name, To, From)                                                                       \
  ASCENDC_BUILTIN void name(To void *to, const From void *from, uint8_t sid, uint16_t bursts, uint16_t length,   \
                            uint16_t sourceGap, uint16_t destinationGap) {                                       \
    using AscendC::Detail::Field;                                                                                \
    AscendC::Hivm::MoveBlocks(to, (From void *)from,                                                             \
                              Field(sid, 0, 4) | Field(bursts, 4, 12) | Field(length, 16, 16) |                  \
                                  Field(sourceGap, 32, 16) | Field(destinationGap, 48, 16));                     \
  }
ASCENDC_BLOCK_MOVE(copy_gm_to_ubuf, __ubuf__, __gm__)
ASCENDC_BLOCK_MOVE(copy_ubuf_to_gm, __gm__, __ubuf__)
ASCENDC_BLOCK_MOVE(copy_ubuf_to_ubuf, __ubuf__, __ubuf__)
#undef ASCENDC_BLOCK_MOVE

namespace AscendC::Detail {
// The length and the gap in global memory count bytes, the gap in the local buffer blocks, and the pads elements.
template <class To, class From>
ASCENDC_BUILTIN void MoveAligned(To to, From from, uint8_t sid, uint16_t bursts, uint32_t length, uint8_t leftPad,
                                 uint8_t rightPad, uint32_t sourceGap, uint32_t destinationGap) {
  Hivm::MoveBytes(
      to, from,
      Field(sid, 0, 4) | Field(bursts, 4, 12) | Field(length, 16, 21) | Field(leftPad, 48, 6) | Field(rightPad, 54, 6),
      Field(sourceGap, 0, 32) | Field(destinationGap, 32, 32));
}
}  // namespace AscendC::Detail

#define ASCENDC_ALIGNED_MOVES(bits)                                                                                 \
  template <class... Fields>                                                                                        \
  ASCENDC_BUILTIN void copy_gm_to_ubuf_align_b##bits(__ubuf__ void *to, const __gm__ void *from, Fields... fields) { \
    AscendC::Detail::MoveAligned((__ubuf__ uint##bits##_t *)to, (__gm__ void *)from, fields...);                    \
  }                                                                                                                 \
  template <class... Fields>                                                                                        \
  ASCENDC_BUILTIN void copy_ubuf_to_gm_align_b##bits(__gm__ void *to, const __ubuf__ void *from, Fields... fields) { \
    AscendC::Detail::MoveAligned(to, (__ubuf__ uint##bits##_t *)from, fields...);                                   \
  }
ASCENDC_ALIGNED_MOVES(8) ASCENDC_ALIGNED_MOVES(16) ASCENDC_ALIGNED_MOVES(32)
#undef ASCENDC_ALIGNED_MOVES

#include "vector/builtins.h"
