// The first kernel of dispatch over CTP. A token is staged once for each rank that has one of its experts.
// Every peer gets its counts by expert in one write, and then all its slots in another.
//
// There is one bank. A peer's counts show that it has finished the launches before, so its slots may be overwritten.
#pragma once
#include "ep_windows.h"

namespace mc2 {
struct EpDispatchTiling {
  EpShape shape;
  uint32_t unused0[8];
  uint64_t countsAt, slotFlagsAt, slotsAt, unused1[2], stagingAt, unused2[7];
  uint32_t scaleBytes, slotBytes;
};

struct EpDispatchTensors {
  Address context, x, ids, weights, tokenCounts, totals, slotNumbers, workspace;
};

template <bool weighted> class EpDispatch {
 public:
  EpDispatch(const EpDispatchTensors &tensors, const __gm__ EpDispatchTiling &tiling)
      : gm_(tensors), tiling_(tiling), ranks_(tiling.shape.ranks), rank_(tiling.shape.rank), local_(tiling.shape.local),
        topk_(tiling.shape.topk), tableBytes_(AlignUp(local_ * sizeof(int32_t), BLOCK)),
        layout_(tiling.shape.hidden * sizeof(Element), topk_), peers_(tensors.context, ranks_, arena_) {}

  void Run() {
    Stage();
    SendCounts();
    if (IsLastCore()) ReceiveCounts();
    SyncAll();
    SendSlots();
    peers_.Drain();
  }

 private:
  uint64_t SlotsOf(uint64_t rank) const { return rank * tiling_.shape.mostTokens * tiling_.slotBytes; }
  uint64_t CountFlagAt(uint32_t source) const { return tiling_.countsAt + source * LINE; }
  uint64_t CountTableAt(uint32_t source) const { return CountFlagAt(ranks_) + source * AlignUp(tableBytes_, LINE); }
  GM_ADDR Staged(uint32_t peer) const {
    return peers_.Window(rank_) + (peer == rank_ ? tiling_.slotsAt : tiling_.stagingAt) + SlotsOf(peer);
  }
  GM_ADDR CountsFor(uint32_t peer) const { return gm_.workspace + peer * tableBytes_; }

  // Every core counts all choices, which gives each token its slots, and stages its own share of the tokens.
  void Stage() {
    for (uint32_t expert = 0; expert < ranks_ * local_; ++expert) rows_[expert] = 0;
    uint32_t lastToken[MOST_RANKS];
    for (uint32_t peer = 0; peer < ranks_; ++peer) slots_[peer] = lastToken[peer] = 0;
    const Bytes slot = arena_.Take(tiling_.slotBytes);
    const Words numbers = arena_.Take<int32_t>(topk_);
    const uint32_t tokens = tiling_.shape.tokens;
    const Share own(tokens);
    const auto ids = (const __gm__ int32_t *)gm_.ids;
    for (uint32_t token = 0; token < tokens; ++token) {
      const bool mine = own.Has(token);
      if (mine) Fill(slot, token);
      for (uint32_t choice = 0; choice < topk_; ++choice) {
        const int32_t expert = ids[token * topk_ + choice];
        if (expert < 0) {
          if (mine) numbers.SetValue(choice, -1);
          continue;
        }
        ++rows_[expert];
        const uint32_t peer = uint32_t(expert) / local_;
        if (lastToken[peer] != token + 1) {
          lastToken[peer] = token + 1;
          if (mine) Store(Staged(peer) + uint64_t(slots_[peer]) * tiling_.slotBytes, slot, tiling_.slotBytes);
          ++slots_[peer];
        }
        if (mine) numbers.SetValue(choice, slots_[peer] - 1);
      }
      if (!mine) continue;
      Order<HardEvent::S_MTE3>();
      Store(gm_.slotNumbers + token * layout_.listBytes, numbers, layout_.listBytes);
      PipeBarrier<PIPE_ALL>();
    }
  }
  void Fill(const Bytes &slot, uint64_t token) {
    Load(slot, gm_.x + token * layout_.rowBytes, layout_.rowBytes);
    Load(slot[layout_.idsAt], gm_.ids + token * layout_.listBytes, layout_.listBytes);
    if (weighted) Load(slot[layout_.weightsAt], gm_.weights + token * layout_.listBytes, layout_.listBytes);
    const Words source = slot[layout_.sourceAt].template ReinterpretCast<int32_t>();
    source.SetValue(0, rank_);
    source.SetValue(1, token);
    Order<HardEvent::S_MTE3>();
    Order<HardEvent::MTE2_MTE3>();
  }

  // The notify's low word is 1, and its high word is the number of slots that will follow.
  void SendCounts() {
    const Words table = arena_.Take<int32_t>(tableBytes_ / sizeof(int32_t));
    for (uint32_t peer = peers_.own.begin; peer < peers_.own.end; ++peer) {
      for (uint32_t at = 0; at < tableBytes_ / sizeof(int32_t); ++at) {
        table.SetValue(at, at < local_ ? rows_[peer * local_ + at] : 0);
      }
      Order<HardEvent::S_MTE3>();
      Store(peer == rank_ ? peers_.Window(rank_) + CountTableAt(rank_) : CountsFor(peer), table, tableBytes_);
      Order<HardEvent::MTE3_S>();
      const uint64_t notify = uint64_t(slots_[peer]) << 32 | 1;
      if (peer == rank_) {
        NotifySelf(peers_.Window(rank_) + CountFlagAt(rank_), notify);
      } else {
        peers_.Write(peer, CountTableAt(rank_), CountsFor(peer), local_ * sizeof(int32_t), CountFlagAt(rank_), notify);
      }
    }
  }

  void ReceiveCounts() {
    GM_ADDR window = peers_.Window(rank_);
    const Words flags = arena_.Take<int32_t>(ranks_ * WORDS), tokens = arena_.Take<int32_t>(ranks_);
    AwaitFlags(flags, window + CountFlagAt(0), ranks_, LINE, ranks_);
    for (uint32_t source = 0; source < ranks_; ++source) tokens.SetValue(source, flags.GetValue(source * WORDS + 1));
    Store(window + CountFlagAt(0), Zeros(arena_, ranks_), BLOCK, ranks_, LINE);

    const uint32_t width = tableBytes_ / sizeof(int32_t);
    const Words tables = arena_.Take<int32_t>(ranks_ * width);
    Load(tables, window + CountTableAt(0), tableBytes_, ranks_, AlignUp(tableBytes_, LINE));
    Order<HardEvent::MTE2_V>();
    SumRows(tables, ranks_, width);
    PipeBarrier<PIPE_ALL>();
    const LocalTensor<int64_t> totals = arena_.Take<int64_t>(local_);
    for (uint32_t expert = 0; expert < local_; ++expert) totals.SetValue(expert, tables.GetValue(expert));
    Order<HardEvent::S_MTE3>();
    Store(gm_.tokenCounts, tokens, ranks_ * sizeof(int32_t));
    Store(gm_.totals, totals, local_ * sizeof(int64_t));
  }

  // A notify needs a write to follow, so a peer with no slot gets one block that it never reads.
  void SendSlots() {
    const uint64_t to = tiling_.slotsAt + SlotsOf(rank_), flag = tiling_.slotFlagsAt + rank_ * LINE;
    for (uint32_t peer = peers_.own.begin; peer < peers_.own.end; ++peer) {
      if (peer == rank_) {
        NotifySelf(peers_.Window(rank_) + flag, 1);
      } else if (slots_[peer]) {
        peers_.Write(peer, to, Staged(peer), uint64_t(slots_[peer]) * tiling_.slotBytes, flag, 1);
      } else {
        peers_.Write(peer, to, CountsFor(peer), BLOCK, flag, 1);
      }
    }
  }

  EpDispatchTensors gm_;
  const __gm__ EpDispatchTiling &tiling_;
  uint32_t ranks_, rank_, local_, topk_, tableBytes_;
  SlotLayout layout_;
  Arena arena_;
  Peers peers_;
  uint32_t rows_[MOST_EXPERTS], slots_[MOST_RANKS];
};
}  // namespace mc2
