// The communicator as the moe_ep operators see it: one window on each rank, and a CTP channel to each peer.
#pragma once
#include "common.h"

namespace mc2 {
struct EpContext {
  uint32_t rank, ranksPerServer;
  uint64_t windows[MOST_RANKS], channels[MOST_RANKS];
  uint32_t channelsPerRank;
};

struct EpShape {
  uint32_t ranks, rank, experts, local, tokens, hidden, topk, mostTokens;
};

// A dispatch slot holds the token, its expert ids, their weights, and then its source and number.
struct SlotLayout {
  uint32_t rowBytes, listBytes, idsAt, weightsAt, sourceAt;
  SlotLayout(uint32_t bytes, uint32_t topk)
      : rowBytes(bytes), listBytes(topk * sizeof(int32_t)), idsAt(AlignUp(bytes, BLOCK)),
        weightsAt(idsAt + AlignUp(listBytes, BLOCK)), sourceAt(weightsAt + AlignUp(listBytes, BLOCK)) {}
};

constexpr uint32_t SOURCE_WORDS = 4;  // for each row: its source, token, choice and slot

// Each peer belongs to one core, so no two cores share a queue.
class Peers {
 public:
  Peers(GM_ADDR context, uint32_t ranks, Arena &arena) : own(ranks), context_(*(const __gm__ EpContext *)context) {
    if (hcomm_.Init(arena.Take(HCOMM_UB_BUF_SIZE), HCOMM_UB_BUF_SIZE) != HCOMM_SUCCESS) Trap();
  }
  GM_ADDR Window(uint32_t rank) const { return (GM_ADDR)context_.windows[rank]; }

  // The notify follows the data. Both places are offsets in the peer's window.
  void Write(uint32_t peer, uint64_t to, GM_ADDR from, uint64_t bytes, uint64_t notify, uint64_t value) {
    GM_ADDR window = Window(peer);
    if (hcomm_.WriteWithNotifyNbi(Channel(peer), window + to, from, bytes, window + notify, value)) Trap();
  }
  // The caller may reuse what the requests read once the kernel has returned.
  void Drain() {
    for (uint32_t peer = own.begin; peer < own.end; ++peer) {
      if (peer != context_.rank && hcomm_.Drain(Channel(peer)) != HCOMM_SUCCESS) Trap();
    }
  }

  const Share own;

 private:
  ChannelHandle Channel(uint32_t peer) const { return context_.channels[peer * max(context_.channelsPerRank, 1u)]; }

  const __gm__ EpContext &context_;
  Hcomm<COMM_PROTOCOL_UBC_CTP> hcomm_;
};

// What a notify does, for a rank's own window.
inline void NotifySelf(GM_ADDR flag, uint64_t value) { WriteGmByPassDCache((__gm__ uint64_t *)flag, value); }

inline bool IsLastCore() { return GetBlockIdx() == GetBlockNum() - 1; }
}  // namespace mc2
