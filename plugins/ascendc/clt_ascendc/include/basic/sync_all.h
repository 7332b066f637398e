// Barriers over all blocks of a launch.
#pragma once

#include "data_copy.h"
#include "pipe.h"
#include "system.h"

namespace AscendC {
template <bool isAIVOnly = true> inline void SyncAll() {
  static_assert(isAIVOnly, "SyncAll<false> involves cube cores, which CLT does not model");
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
}  // namespace AscendC
