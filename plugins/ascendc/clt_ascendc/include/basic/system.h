// Launch geometry, the control register and the scalar cache.
#pragma once

#include "debug.h"
#include "scalar.h"
#include "tensor.h"

namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}
constexpr int32_t g_coreType = AscendC::AIV;

namespace AscendC {
using ::g_coreType;
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetBlockIdx() { return get_block_idx() * get_subblockdim() + get_subblockid(); }
inline int64_t GetSystemCycle() { return get_sys_cnt(); }
[[noreturn]] inline void Trap() { trap(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

// Bits `first` to `last` of the control register.
template <int8_t first, int8_t last> inline void SetCtrlSpr(int64_t value) {
  if constexpr (last - first == 63) return set_ctrl(value);
  Detail::SetControlField(value, first, last - first + 1);
}
template <int8_t first, int8_t last> inline int64_t GetCtrlSpr() {
  return get_ctrl() >> first & UINT64_MAX >> (63 - last + first);
}
template <int8_t first, int8_t last> inline void ResetCtrlSpr() {
  SetCtrlSpr<first, last>((__NPU_ARCH__ == 3510 ? uint64_t{1} << 60 | 8 : 0) >> first);
}

// Hints, which change no result.
template <class T> inline void DataCachePreload(const GlobalTensor<uint64_t> &, T) {}
inline void ICachePreLoad(int64_t) {}
template <int count = 1> inline void Nop() {}

constexpr uint32_t CACHE_LINE_SIZE = 64;
enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine extent, DcciDst kind> inline void DataCacheCleanAndInvalid(const GlobalTensor<T> &at) {
  dcci(at.GetPhyAddr(), uint64_t(extent), uint64_t(kind));
}
template <class T, CacheLine extent> inline void DataCacheCleanAndInvalid(const GlobalTensor<T> &at) {
  dcci(at.GetPhyAddr(), uint64_t(extent));
}
template <class T, CacheLine extent, DcciDst kind> inline void DataCacheCleanAndInvalid(const LocalTensor<T> &at) {
  dcci(at.Pointer(), uint64_t(extent), uint64_t(kind));
}

template <class T> inline T ReadGmByPassDCache(__gm__ T *address) {
  return __builtin_bit_cast(T, Detail::Unsigned<sizeof(T)>(ld_dev(address, 0)));
}
template <class T> inline void WriteGmByPassDCache(__gm__ T *address, std::remove_const_t<T> value) {
  st_dev(value, address, 0);
}
}  // namespace AscendC
