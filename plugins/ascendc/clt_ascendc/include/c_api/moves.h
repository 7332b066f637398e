// The C API's moves. As in their builtins, C220 gives gaps in 32-byte blocks and C310 gives strides in bytes.
#pragma once

template <class T> inline void asc_set_copy_pad_val(T value) { AscendC::SetPadValue(value); }

inline void asc_copy_ub2ub(__ubuf__ void *to, const __ubuf__ void *from, uint16_t bursts, uint16_t blocks,
                           uint16_t sourceGap, uint16_t destinationGap) {
  copy_ubuf_to_ubuf(to, from, 0, bursts, blocks, sourceGap, destinationGap);
}
inline void asc_copy_ub2ub(__ubuf__ void *to, const __ubuf__ void *from, uint32_t bytes) {
  asc_copy_ub2ub(to, from, 1, bytes / 32, 0, 0);
}

#if __NPU_ARCH__ == 2201
inline void asc_copy_gm2ub(__ubuf__ void *to, const __gm__ void *from, uint16_t bursts, uint16_t blocks,
                           uint16_t sourceGap, uint16_t destinationGap) {
  copy_gm_to_ubuf(to, from, 0, bursts, blocks, sourceGap, destinationGap);
}
inline void asc_copy_ub2gm(__gm__ void *to, const __ubuf__ void *from, uint16_t bursts, uint16_t blocks,
                           uint16_t sourceGap, uint16_t destinationGap) {
  copy_ubuf_to_gm(to, from, 0, bursts, blocks, sourceGap, destinationGap);
}
inline void asc_copy_gm2ub(__ubuf__ void *to, const __gm__ void *from, uint32_t bytes) {
  asc_copy_gm2ub(to, from, 1, bytes / 32, 0, 0);
}
inline void asc_copy_ub2gm(__gm__ void *to, const __ubuf__ void *from, uint32_t bytes) {
  asc_copy_ub2gm(to, from, 1, bytes / 32, 0, 0);
}

// Here the length, and the gap in global memory, count bytes.
template <class T>
inline void asc_copy_gm2ub_align(__ubuf__ T *to, const __gm__ void *from, uint16_t bursts, uint32_t bytes,
                                 uint8_t leftPad, uint8_t rightPad, uint32_t sourceGap, uint32_t destinationGap) {
  AscendC::Detail::MoveAligned((__ubuf__ AscendC::Detail::Word<T> *)to, (__gm__ void *)from, 0, bursts, bytes, leftPad,
                               rightPad, sourceGap, destinationGap);
}
template <class T>
inline void asc_copy_ub2gm_align(__gm__ void *to, const __ubuf__ T *from, uint16_t bursts, uint32_t bytes,
                                 uint8_t leftPad, uint8_t rightPad, uint32_t sourceGap, uint32_t destinationGap) {
  AscendC::Detail::MoveAligned(to, (__ubuf__ AscendC::Detail::Word<T> *)from, 0, bursts, bytes, leftPad, rightPad,
                               sourceGap, destinationGap);
}
template <class T> inline void asc_copy_gm2ub_align(__ubuf__ T *to, const __gm__ void *from, uint32_t bytes) {
  asc_copy_gm2ub_align(to, from, 1, bytes, 0, 0, 0, 0);
}
template <class T> inline void asc_copy_ub2gm_align(__gm__ void *to, const __ubuf__ T *from, uint32_t bytes) {
  asc_copy_ub2gm_align(to, from, 1, bytes, 0, 0, 0, 0);
}
#else
enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4,
};

template <class T, class Policy>
inline void asc_copy_gm2ub_align(__ubuf__ T *to, const __gm__ void *from, uint16_t bursts, uint32_t bytes,
                                 uint8_t leftPad, uint8_t rightPad, bool padWithValue, Policy policy,
                                 uint64_t sourceStride, uint32_t destinationStride) {
  copy_gm_to_ubuf_align_v2((__ubuf__ AscendC::Detail::Word<T> *)to, from, 0, bursts, bytes, leftPad, rightPad,
                           padWithValue, uint8_t(policy), sourceStride, destinationStride);
}
template <class Policy>
inline void asc_copy_ub2gm_align(__gm__ void *to, const __ubuf__ void *from, uint16_t bursts, uint32_t bytes,
                                 Policy policy, uint64_t destinationStride, uint32_t sourceStride) {
  copy_ubuf_to_gm_align_v2(to, from, 0, bursts, bytes, uint8_t(policy), destinationStride, sourceStride);
}
template <class T> inline void asc_copy_gm2ub_align(__ubuf__ T *to, const __gm__ void *from, uint32_t bytes) {
  asc_copy_gm2ub_align(to, from, 1, bytes, 0, 0, false, 0, 0, 0);
}
inline void asc_copy_ub2gm_align(__gm__ void *to, const __ubuf__ void *from, uint32_t bytes) {
  asc_copy_ub2gm_align(to, from, 1, bytes, 0, 0, 0);
}

inline void asc_copy_gm2ub(__ubuf__ void *to, const __gm__ void *from, uint16_t bursts, uint16_t bytes,
                           uint16_t sourceStride, uint16_t destinationStride) {
  asc_copy_gm2ub_align((__ubuf__ uint8_t *)to, from, bursts, bytes, 0, 0, false, 0, sourceStride, destinationStride);
}
inline void asc_copy_ub2gm(__gm__ void *to, const __ubuf__ void *from, uint16_t bursts, uint16_t bytes,
                           uint16_t destinationStride, uint16_t sourceStride) {
  asc_copy_ub2gm_align(to, from, bursts, bytes, 0, destinationStride, sourceStride);
}
inline void asc_copy_gm2ub(__ubuf__ void *to, const __gm__ void *from, uint32_t bytes) {
  asc_copy_gm2ub_align((__ubuf__ uint8_t *)to, from, bytes);
}
inline void asc_copy_ub2gm(__gm__ void *to, const __ubuf__ void *from, uint32_t bytes) {
  asc_copy_ub2gm_align(to, from, bytes);
}

inline void asc_set_gm2ub_loop_size(uint64_t inner, uint64_t outer) {
  set_loop_size_outtoub(AscendC::Detail::LoopCounts(inner, outer));
}
inline void asc_set_ub2gm_loop_size(uint64_t inner, uint64_t outer) {
  set_loop_size_ubtoout(AscendC::Detail::LoopCounts(inner, outer));
}
#define ASCENDC_LOOP_STRIDES(loop)                                                  \
  inline void asc_set_gm2ub_##loop##_stride(uint64_t source, uint64_t destination) { \
    set_##loop##_stride_outtoub(AscendC::Detail::Strides(source, destination));     \
  }                                                                                 \
  inline void asc_set_ub2gm_##loop##_stride(uint64_t source, uint64_t destination) { \
    set_##loop##_stride_ubtoout(AscendC::Detail::Strides(destination, source));     \
  }
ASCENDC_LOOP_STRIDES(loop1) ASCENDC_LOOP_STRIDES(loop2)
#undef ASCENDC_LOOP_STRIDES
ASCENDC_MISSING(asc_ndim_copy_gm2ub) ASCENDC_MISSING(asc_set_ndim_loop_stride)
ASCENDC_MISSING(asc_set_ndim_pad_count) ASCENDC_MISSING(asc_set_ndim_pad_value)
#endif

// The form of a call that also waits for it.
#define ASCENDC_WITH_SYNC(name)                                                  \
  template <class... Arguments> inline void name##_sync(Arguments... arguments) { \
    name(arguments...);                                                          \
    pipe_barrier(PIPE_ALL);                                                      \
  }
ASCENDC_WITH_SYNC(asc_copy_gm2ub) ASCENDC_WITH_SYNC(asc_copy_gm2ub_align) ASCENDC_WITH_SYNC(asc_copy_ub2ub)
ASCENDC_WITH_SYNC(asc_copy_ub2gm) ASCENDC_WITH_SYNC(asc_copy_ub2gm_align)
