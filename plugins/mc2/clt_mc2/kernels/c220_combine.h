// Combine by remote writes. Each row goes home to the slot of its token and choice, and a flag follows it.
// Home waits for a token's flags, and adds up its rows with their weights.
//
// Only the dispatch between two combines keeps a rank from running two banks ahead.
#pragma once
#include "c220_windows.h"

namespace mc2 {
struct CombineTiling {
  uint32_t ranks, unused0, rank, unused1[2], sharedExperts, sharedRanks, experts, local, unused2[3], allTokens;
  uint32_t tokens, topk, hidden, rows, cores;
  bool tokenMask, choiceMask, sharedInput, unused3[5];
  uint64_t localBytes, windowBytes;
};

struct CombineTensors {
  Address rows, sources, counts, weights, mask, sharedInput, y;
};

template <class T> class Combine {
 public:
  Combine(const CombineTensors &tensors, const __gm__ CombineTiling &tiling)
      : gm_(tensors), tiling_(tiling), windows_(tiling.rank, tiling.windowBytes, COMBINE_BANK_BITS),
        topk_(tiling.topk), width_(topk_ + tiling.sharedExperts), rowBytes_(tiling.hidden * sizeof(T)) {}

  void Run() {
    Send();
    arena_.Restart();
    Reduce();
  }

 private:
  GM_ADDR Slot(uint32_t rank, uint64_t number) const { return windows_.Data(rank) + number * AlignUp(rowBytes_, LINE); }

  void Send() {
    const uint32_t segments = (tiling_.rank < tiling_.sharedRanks ? 1 : tiling_.local) * tiling_.ranks;
    const Share own(((const __gm__ int32_t *)gm_.counts)[segments - 1]);
    if (!own.Size()) return;
    const uint32_t pitch = AlignUp(rowBytes_, BLOCK);
    const Bytes rows = arena_.Take(ROWS_AT_ONCE * pitch);
    const Words flag = arena_.Take<int32_t>(WORDS);
    Duplicate(flag, FLAG_SET, WORDS);
    Order<HardEvent::V_MTE3>();
    for (uint64_t first = own.begin; first < own.end; first += ROWS_AT_ONCE) {
      const uint32_t count = min(uint32_t(own.end - first), ROWS_AT_ONCE);
      uint32_t homes[ROWS_AT_ONCE], slots[ROWS_AT_ONCE];
      for (uint32_t at = 0; at < count; ++at) {
        const auto source = (const __gm__ int32_t *)gm_.sources + 3 * (first + at);
        homes[at] = source[0];
        slots[at] = source[1] * width_ + source[2];
        Load(rows[at * pitch], gm_.rows + (first + at) * rowBytes_, rowBytes_);
      }
      Order<HardEvent::MTE2_MTE3>();
      for (uint32_t at = 0; at < count; ++at) Store(Slot(homes[at], slots[at]), rows[at * pitch], rowBytes_);
      PipeBarrier<PIPE_ALL>();  // the rows land before their flags
      for (uint32_t at = 0; at < count; ++at) Store(windows_.CombineFlags(homes[at]) + slots[at] * BLOCK, flag, BLOCK);
    }
    PipeBarrier<PIPE_ALL>();
  }

  void Reduce() {
    const Share own(tiling_.tokens);
    if (!own.Size()) return;
    const uint32_t rank = tiling_.rank;
    const Mask mask{gm_.mask, tiling_.tokenMask, tiling_.choiceMask, topk_};
    RowSum<T> sum(arena_, tiling_.hidden);
    const LocalTensor<float> weights = arena_.Take<float>(topk_);
    const Words seen = arena_.Take<int32_t>(width_ * WORDS), zeros = Zeros(arena_, width_);
    for (uint64_t token = own.begin; token < own.end; ++token) {
      const uint32_t routed = mask.Choices(token);
      if (!routed) continue;
      Load(weights, gm_.weights + token * topk_ * sizeof(float), topk_ * sizeof(float));
      GM_ADDR flags = windows_.CombineFlags(rank) + token * width_ * BLOCK;
      AwaitFlags(seen, flags, width_, BLOCK, routed + width_ - topk_);
      Store(flags, zeros, width_ * BLOCK);
      sum.Start();
      for (uint32_t choice = 0; choice < topk_; ++choice) {
        if (mask.Has(token, choice)) sum.Add(Slot(rank, token * width_ + choice), weights.GetValue(choice));
      }
      for (uint32_t choice = topk_; choice < width_; ++choice) sum.Add(Slot(rank, token * width_ + choice));
      if (tiling_.sharedInput) sum.Add(gm_.sharedInput + token * rowBytes_);
      sum.Finish(gm_.y + token * rowBytes_);
    }
  }

  CombineTensors gm_;
  const __gm__ CombineTiling &tiling_;
  Arena arena_;
  Windows windows_;
  uint32_t topk_, width_, rowBytes_;
};
}  // namespace mc2
