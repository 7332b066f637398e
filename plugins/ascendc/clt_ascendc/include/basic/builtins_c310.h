// The C310's own builtins. Its moves to and from global memory give strides, from start to start, in bytes.
#pragma once

#include "reg/vector_function.h"

ASCENDC_BUILTIN void wait_flag_dev(pipe_t pipe, int64_t flag) {
  __builtin_constant_p(flag) ? AscendC::Hivm::WaitFixedCores(pipe, flag) : AscendC::Hivm::WaitCores(pipe, flag);
}
ASCENDC_BUILTIN void get_buf(pipe_t pipe, uint64_t id, bool mode) {
  __builtin_constant_p(id) ? AscendC::Hivm::GetFixedBuffer(pipe, id, mode) : AscendC::Hivm::GetBuffer(pipe, id, mode);
}
ASCENDC_BUILTIN void rls_buf(pipe_t pipe, uint64_t id, bool mode) {
  __builtin_constant_p(id) ? AscendC::Hivm::ReleaseFixedBuffer(pipe, id, mode)
                           : AscendC::Hivm::ReleaseBuffer(pipe, id, mode);
}

ASCENDC_BUILTIN void set_loop_size_outtoub(uint64_t counts) { AscendC::Hivm::SetLoadLoops(counts); }
ASCENDC_BUILTIN void set_loop1_stride_outtoub(uint64_t strides) { AscendC::Hivm::SetLoadInnerStrides(strides); }
ASCENDC_BUILTIN void set_loop2_stride_outtoub(uint64_t strides) { AscendC::Hivm::SetLoadOuterStrides(strides); }
ASCENDC_BUILTIN void set_loop_size_ubtoout(uint64_t counts) { AscendC::Hivm::SetStoreLoops(counts); }
ASCENDC_BUILTIN void set_loop1_stride_ubtoout(uint64_t strides) { AscendC::Hivm::SetStoreInnerStrides(strides); }
ASCENDC_BUILTIN void set_loop2_stride_ubtoout(uint64_t strides) { AscendC::Hivm::SetStoreOuterStrides(strides); }

namespace AscendC::Detail {
ASCENDC_BUILTIN constexpr uint64_t Bursts(uint8_t sid, uint32_t bursts, uint32_t length, uint8_t cachePolicy) {
  return Field(sid, 0, 4) | Field(bursts, 4, 21) | Field(length, 25, 21) | Field(cachePolicy, 60, 4);
}
ASCENDC_BUILTIN constexpr uint64_t Strides(uint64_t global, uint32_t local) {
  return Field(global, 0, 40) | Field(local, 40, 21);
}
}  // namespace AscendC::Detail

template <class T>
ASCENDC_BUILTIN void copy_gm_to_ubuf_align_v2(__ubuf__ T *to, const __gm__ void *from, uint8_t sid, uint32_t bursts,
                                              uint32_t length, uint8_t leftPad, uint8_t rightPad, bool padWithValue,
                                              uint8_t cachePolicy, uint64_t sourceStride, uint32_t destinationStride) {
  using namespace AscendC::Detail;
  static_assert(sizeof(T) <= 4, "copy_gm_to_ubuf_align_v2 moves elements of at most 4 bytes");
  const uint64_t padding = Field(leftPad, 46, 6) | Field(rightPad, 52, 6) | Field(padWithValue, 58, 1);
  AscendC::Hivm::MoveBytes((__ubuf__ Unsigned<sizeof(T)> *)to, (__gm__ void *)from,
                           Bursts(sid, bursts, length, cachePolicy) | padding,
                           Strides(sourceStride, destinationStride));
}

ASCENDC_BUILTIN void copy_ubuf_to_gm_align_v2(const __gm__ void *to, const __ubuf__ void *from, uint8_t sid,
                                              uint32_t bursts, uint32_t length, uint8_t cachePolicy,
                                              uint64_t destinationStride, uint32_t sourceStride) {
  using namespace AscendC::Detail;
  AscendC::Hivm::MoveBytes((__gm__ void *)to, (__ubuf__ void *)from, Bursts(sid, bursts, length, cachePolicy),
                           Strides(destinationStride, sourceStride));
}

// The block moves take what they take on C220: lengths and gaps in 32-byte blocks.
ASCENDC_BUILTIN void copy_gm_to_ubuf(__ubuf__ void *to, const __gm__ void *from, uint8_t sid, uint16_t bursts,
                                     uint16_t length, uint16_t sourceGap, uint16_t destinationGap) {
  copy_gm_to_ubuf_align_v2((__ubuf__ uint8_t *)to, from, sid, bursts, length * 32, 0, 0, false, 0,
                           (length + sourceGap) * 32, (length + destinationGap) * 32);
}
ASCENDC_BUILTIN void copy_ubuf_to_gm(__gm__ void *to, const __ubuf__ void *from, uint8_t sid, uint16_t bursts,
                                     uint16_t length, uint16_t sourceGap, uint16_t destinationGap) {
  copy_ubuf_to_gm_align_v2(to, from, sid, bursts, length * 32, 0, (length + destinationGap) * 32,
                           (length + sourceGap) * 32);
}
ASCENDC_BUILTIN void copy_ubuf_to_ubuf(__ubuf__ void *to, const __ubuf__ void *from, uint8_t /* no sid on C310 */,
                                       uint16_t bursts, uint16_t length, uint16_t sourceGap, uint16_t destinationGap) {
  using AscendC::Detail::Field;
  AscendC::Hivm::MoveBlocks(
      to, (__ubuf__ void *)from,
      Field(bursts, 0, 16) | Field(length, 16, 16) | Field(sourceGap, 32, 16) | Field(destinationGap, 48, 16));
}
