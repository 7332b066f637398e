// Barriers over all blocks of a launch, and flags between two of them.
#pragma once

#include "data_copy.h"
#include "pipe.h"
#include "system.h"

namespace AscendC {
template <bool isAIVOnly = true> inline void SyncAll() {
#ifndef CLT_IDLE_CUBE_CORES  // the user's word that the cube cores do nothing but join each barrier
  if constexpr (!isAIVOnly) ASCENDC_UNSUPPORTED("SyncAll<false> with cube cores");
#endif
  PipeBarrier<PIPE_ALL>();
  CrossCoreSetFlag<0, PIPE_MTE3>(SYNC_AIV_ONLY_ALL);
  CrossCoreWaitFlag(SYNC_AIV_ONLY_ALL);
}

namespace Detail {
template <HardEvent event> inline void Order() {
  const TEventID id = GetTPipePtr()->FetchEventID(event);
  SetFlag<event>(id);
  WaitFlag<event>(id);
}
}  // namespace Detail

// The software form. Both workspaces hold 32 bytes for each block, and the global one starts as zeros.
// A block counts its arrivals in its own slot, then polls all slots until none is behind.
template <bool isAIVOnly = true>
inline void SyncAll(const GlobalTensor<int32_t> &shared, const LocalTensor<int32_t> &local, int32_t usedCores = 0) {
  constexpr uint32_t SLOT = ONE_BLK_SIZE / sizeof(int32_t);
  const uint32_t blocks = usedCores != 0 ? usedCores : GetBlockNum() * (isAIVOnly ? 1 : GetTaskRation());
  const uint32_t own = SLOT * (isAIVOnly ? get_block_idx() : GetBlockIdx());

  PipeBarrier<PIPE_ALL>();
  DataCopy(local[own], shared[own], SLOT);
  Detail::Order<HardEvent::MTE2_S>();
  const int32_t arrivals = local.GetValue(own) + 1;
  local.SetValue(own, arrivals);
  Detail::Order<HardEvent::S_MTE3>();
  DataCopy(shared[own], local[own], SLOT);
  Detail::Order<HardEvent::MTE3_MTE2>();

  for (uint32_t arrived = 0; arrived != blocks;) {
    DataCopy(local, shared, SLOT * blocks);
    Detail::Order<HardEvent::MTE2_S>();
    arrived = 0;
    for (uint32_t block = 0; block < blocks; ++block) arrived += local.GetValue(SLOT * block) >= arrivals;
    Detail::Order<HardEvent::S_MTE2>();
  }
}

namespace Detail {
constexpr uint32_t FLAG_WORDS = ONE_BLK_SIZE / sizeof(int32_t);

// Polls a flag of 32 bytes until it holds `awaited`, then gives it the value `next`.
inline void TurnFlag(const GlobalTensor<int32_t> &flag, const LocalTensor<int32_t> &local, int32_t awaited,
                     int32_t next) {
  PipeBarrier<PIPE_ALL>();
  do {
    DataCopy(local, flag, FLAG_WORDS);
    Order<HardEvent::MTE2_S>();
  } while (*local.Pointer() != awaited);
  *local.Pointer() = next;
  Order<HardEvent::S_MTE3>();
  DataCopy(flag, local, FLAG_WORDS);
  PipeBarrier<PIPE_ALL>();
}
}  // namespace Detail

// The global workspace starts as zeros, and holds 32 bytes for each pair of an event and a block that sets it.
template <bool isAIVOnly = true>
inline void IBSet(const GlobalTensor<int32_t> &shared, const LocalTensor<int32_t> &local, int32_t block,
                  int32_t event) {
  if constexpr (!isAIVOnly) ASCENDC_UNSUPPORTED("IBSet<false> with cube cores");
  Detail::TurnFlag(shared[(event * GetBlockNum() + block) * Detail::FLAG_WORDS], local, 0, 1);
}
template <bool isAIVOnly = true>
inline void IBWait(const GlobalTensor<int32_t> &shared, const LocalTensor<int32_t> &local, int32_t block,
                   int32_t event) {
  if constexpr (!isAIVOnly) ASCENDC_UNSUPPORTED("IBWait<false> with cube cores");
  Detail::TurnFlag(shared[(event * GetBlockNum() + block) * Detail::FLAG_WORDS], local, 1, 0);
}

// Blocks take turns in the order of their numbers. The global workspace holds 32 bytes for each block.
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t> &shared, const LocalTensor<int32_t> &local) {
  PipeBarrier<PIPE_ALL>();
  for (uint32_t word = 0; word < Detail::FLAG_WORDS; ++word) *local.Pointer(word) = 0;
  Detail::Order<HardEvent::S_MTE3>();
  DataCopy(shared[GetBlockIdx() * Detail::FLAG_WORDS], local, Detail::FLAG_WORDS);
  SyncAll();
}
inline void WaitPreBlock(const GlobalTensor<int32_t> &shared, const LocalTensor<int32_t> &local) {
  if (GetBlockIdx() > 0) IBWait(shared, local, GetBlockIdx() - 1, 0);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t> &shared, const LocalTensor<int32_t> &local) {
  if (GetBlockIdx() + 1 < GetBlockNum()) IBSet(shared, local, GetBlockIdx(), 0);
}
}  // namespace AscendC
