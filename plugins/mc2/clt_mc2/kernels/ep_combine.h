// Combine over CTP. Each row goes home straight from the input, to the slot of its token and choice. Its notify has
// the row's weight in the low word and 1 in the high one. Home adds up a token's rows, and hands the weights back.
//
// There is one bank, and only the dispatch between two combines keeps them apart.
#pragma once
#include "ep_windows.h"

namespace mc2 {
struct EpCombineTiling {
  EpShape shape;
  uint32_t scaleBytes, slotBytes, unused[10];
  uint64_t flagsAt, slotsAt;
};

struct EpCombineTensors {
  Address context, rows, ids, sources, totals, rowWeights, y, weights;
};

template <bool weighted> class EpCombine {
 public:
  EpCombine(const EpCombineTensors &tensors, const __gm__ EpCombineTiling &tiling)
      : gm_(tensors), tiling_(tiling), rank_(tiling.shape.rank), topk_(tiling.shape.topk),
        rowBytes_(tiling.shape.hidden * sizeof(Element)), peers_(tensors.context, tiling.shape.ranks, arena_) {}

  void Run() {
    if (peers_.own.Size()) Send();
    Reduce();
    peers_.Drain();
  }

 private:
  uint64_t SlotAt(uint64_t number) const { return tiling_.slotsAt + number * tiling_.slotBytes; }
  uint64_t FlagAt(uint64_t number) const { return tiling_.flagsAt + number * LINE; }

  void Send() {
    uint64_t rows = 0;
    for (uint32_t expert = 0; expert < tiling_.shape.local; ++expert) rows += ((const __gm__ int64_t *)gm_.totals)[expert];
    const Bytes copy = arena_.Take(rowBytes_);
    for (uint64_t row = 0; row < rows; ++row) {
      const auto source = (const __gm__ int32_t *)gm_.sources + row * SOURCE_WORDS;
      const uint32_t home = source[0];
      if (!peers_.own.Has(home)) continue;
      const uint32_t slot = source[1] * topk_ + source[2];
      const uint64_t notify = 1ull << 32 | (weighted ? ((const __gm__ uint32_t *)gm_.rowWeights)[row] : 0);
      GM_ADDR from = gm_.rows + row * rowBytes_;
      if (home != rank_) {
        peers_.Write(home, SlotAt(slot), from, rowBytes_, FlagAt(slot), notify);
        continue;
      }
      Load(copy, from, rowBytes_);
      Order<HardEvent::MTE2_MTE3>();
      Store(peers_.Window(rank_) + SlotAt(slot), copy, rowBytes_);
      PipeBarrier<PIPE_ALL>();  // the row lands before its flag
      NotifySelf(peers_.Window(rank_) + FlagAt(slot), notify);
    }
  }

  void Reduce() {
    const Share own(tiling_.shape.tokens);
    if (!own.Size()) return;
    GM_ADDR window = peers_.Window(rank_);
    RowSum<Element> sum(arena_, tiling_.shape.hidden);
    const Words seen = arena_.Take<int32_t>(topk_ * WORDS), zeros = Zeros(arena_, topk_);
    for (uint64_t token = own.begin; token < own.end; ++token) {
      const auto ids = (const __gm__ int32_t *)gm_.ids + token * topk_;
      uint32_t active = 0;
      for (uint32_t choice = 0; choice < topk_; ++choice) active += ids[choice] >= 0;
      if (!active) continue;
      GM_ADDR flags = window + FlagAt(token * topk_);
      AwaitFlags(seen, flags, topk_, LINE, active, 1);
      if (weighted) Store(gm_.weights + token * topk_ * sizeof(float), seen, sizeof(float), topk_, sizeof(float));
      Store(flags, zeros, BLOCK, topk_, LINE);
      sum.Start();
      for (uint32_t choice = 0; choice < topk_; ++choice) {
        if (ids[choice] >= 0) sum.Add(window + SlotAt(token * topk_ + choice));
      }
      sum.Finish(gm_.y + token * rowBytes_);
    }
  }

  EpCombineTensors gm_;
  const __gm__ EpCombineTiling &tiling_;
  uint32_t rank_, topk_, rowBytes_;
  Arena arena_;
  Peers peers_;
};
}  // namespace mc2
