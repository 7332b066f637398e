// Ordering between the pipes of one core, and flags between cores.
#pragma once

#include "builtins.h"

namespace AscendC {
namespace Detail {
constexpr uint8_t Between(pipe_t from, pipe_t to) { return from << 4 | to; }
}  // namespace Detail

// Named source_destination.
enum class HardEvent : uint8_t {
  S_V = Detail::Between(PIPE_S, PIPE_V),
  S_MTE2 = Detail::Between(PIPE_S, PIPE_MTE2),
  S_MTE3 = Detail::Between(PIPE_S, PIPE_MTE3),
  V_S = Detail::Between(PIPE_V, PIPE_S),
  V_V = Detail::Between(PIPE_V, PIPE_V),
  V_MTE2 = Detail::Between(PIPE_V, PIPE_MTE2),
  V_MTE3 = Detail::Between(PIPE_V, PIPE_MTE3),
  MTE2_S = Detail::Between(PIPE_MTE2, PIPE_S),
  MTE2_V = Detail::Between(PIPE_MTE2, PIPE_V),
  MTE2_MTE3 = Detail::Between(PIPE_MTE2, PIPE_MTE3),
  MTE3_S = Detail::Between(PIPE_MTE3, PIPE_S),
  MTE3_V = Detail::Between(PIPE_MTE3, PIPE_V),
  MTE3_MTE2 = Detail::Between(PIPE_MTE3, PIPE_MTE2),
  // The cube core's.
  MTE2_MTE1 = Detail::Between(PIPE_MTE2, PIPE_MTE1),
  MTE1_MTE2 = Detail::Between(PIPE_MTE1, PIPE_MTE2),
  MTE1_M = Detail::Between(PIPE_MTE1, PIPE_M),
  M_MTE1 = Detail::Between(PIPE_M, PIPE_MTE1),
  M_FIX = Detail::Between(PIPE_M, PIPE_FIX),
  FIX_M = Detail::Between(PIPE_FIX, PIPE_M),
};
using TEventID = int8_t;

namespace Detail {
ASCENDC_BUILTIN constexpr pipe_t SourceOf(HardEvent event) { return pipe_t(uint8_t(event) >> 4); }
ASCENDC_BUILTIN constexpr pipe_t DestinationOf(HardEvent event) { return pipe_t(uint8_t(event) & 15); }
}  // namespace Detail

template <pipe_t pipe> inline void PipeBarrier() {
  // The C310 orders vector functions itself.
  if constexpr (__NPU_ARCH__ == 2201 || pipe != PIPE_V) pipe_barrier(pipe);
}

template <HardEvent event> inline void SetFlag(int32_t id) {
  if constexpr (event == HardEvent::V_V) {
    PipeBarrier<PIPE_V>();
  } else {
    set_flag(Detail::SourceOf(event), Detail::DestinationOf(event), id);
  }
}
template <HardEvent event> inline void WaitFlag(int32_t id) {
  if constexpr (event != HardEvent::V_V) wait_flag(Detail::SourceOf(event), Detail::DestinationOf(event), id);
}

enum class MemDsbT { ALL, DDR, UB, SEQ };
template <MemDsbT kind> inline void DataSyncBarrier() { dsb(mem_dsb_t(kind)); }

constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t flag) { return 1 | (mode & 3) << 4 | (flag & 15) << 8; }
inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

template <uint8_t mode, pipe_t pipe> inline void CrossCoreSetFlag(uint16_t flag) {
  if constexpr (mode > 1) ASCENDC_UNSUPPORTED("CrossCoreSetFlag to a cube core");
  ffts_cross_core_sync(pipe, GetffstMsg(mode, flag));
}
template <uint8_t mode = 0, pipe_t pipe = PIPE_S> inline void CrossCoreWaitFlag(uint16_t flag) {
  if constexpr (mode > 1) ASCENDC_UNSUPPORTED("CrossCoreWaitFlag for a cube core");
#if __NPU_ARCH__ == 2201
  wait_flag_dev(flag);
#else
  wait_flag_dev(pipe, flag);
#endif
}

// These let the kernels of a SuperKernel overlap. In a launch of its own, a kernel has nothing to wait for.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX> inline void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

#if __NPU_ARCH__ == 3510
using MutexID = uint8_t;

namespace Detail {
inline uint32_t locksInUse;
}

inline MutexID AllocMutexID() {
  const int64_t id = sff0(Detail::locksInUse);
  if (id > 27) trap();  // Out of buffer locks: the last four belong to the system.
  Detail::locksInUse = sbitset1(Detail::locksInUse, id);
  return id;
}
inline void ReleaseMutexID(MutexID id) { Detail::locksInUse = sbitset0(Detail::locksInUse, id); }

struct Mutex {
  template <pipe_t pipe> static void Lock(MutexID id) { get_buf(pipe, id, false); }
  template <pipe_t pipe> static void Unlock(MutexID id) { rls_buf(pipe, id, false); }
};
#endif
}  // namespace AscendC
