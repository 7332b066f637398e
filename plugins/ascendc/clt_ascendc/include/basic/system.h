// Launch geometry, the scalar cache, arithmetic helpers and debugging aids.
#pragma once

#include "tensor.h"

namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
constexpr int32_t g_coreType = AIV;
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetBlockIdx() { return get_block_idx() * get_subblockdim() + get_subblockid(); }
inline int64_t GetSystemCycle() { return get_sys_cnt(); }
[[noreturn]] inline void Trap() { trap(); }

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

constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return Ceil(a, b); }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return Ceil(a, b) * b; }
template <class Left, class Right> using IsSameType = std::is_same<Left, Right>;
template <class T, class... Choices> constexpr bool SupportType() { return Detail::isOneOf<T, Choices...>; }

// Dumping is off, as in a vendor build with ASCENDC_DUMP=0. The warning says so.
#define ASCENDC_NO_DUMP __attribute__((diagnose_if(true, "PRINTF prints nothing under CLT", "warning")))
template <class... Values> inline void PRINTF(const char *, Values...) ASCENDC_NO_DUMP {}
template <class... Values> inline void printf(const char *, Values...) ASCENDC_NO_DUMP {}
#undef ASCENDC_NO_DUMP
}  // namespace AscendC

// A failed assertion stops the core, and the report gives its line.
#define ascendc_assert(condition, ...) ((condition) ? void() : trap())
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#define ASSERT(condition) ascendc_assert(condition)
#ifndef assert
#define assert(condition, ...) ascendc_assert(condition)
#endif
