// The second kernel of dispatch over CTP. It waits for every peer's slots, and copies each slot to one row for each
// local expert that it names. Rows are grouped by expert.
#pragma once
#include "ep_windows.h"

namespace mc2 {
struct EpEpilogueTiling {
  EpShape shape;
  uint32_t scaleBytes, slotBytes, unused[6];
  uint64_t slotsAt, slotFlagsAt;
};

struct EpEpilogueTensors {
  Address context, tokenCounts, totals, rows, sources, rowWeights, workspace;
};

template <bool weighted> class EpEpilogue {
 public:
  EpEpilogue(const EpEpilogueTensors &tensors, const __gm__ EpEpilogueTiling &tiling)
      : gm_(tensors), tiling_(tiling), local_(tiling.shape.local), width_(AlignUp(local_, WORDS)),
        topk_(tiling.shape.topk), firstExpert_(tiling.shape.rank * local_),
        layout_(tiling.shape.hidden * sizeof(Element), topk_),
        window_((GM_ADDR)((const __gm__ EpContext *)tensors.context)->windows[tiling.shape.rank]) {}

  void Run() {
    if (IsLastCore()) AwaitSlots();
    SyncAll();
    arena_.Restart();
    uint32_t slots = 0;
    for (uint32_t source = 0; source < tiling_.shape.ranks; ++source) slots += SlotsFrom(source);
    const Share own(slots);
    slot_ = arena_.Take(tiling_.slotBytes);
    if (own.Size()) CountRows(own);
    SyncAll();
    if (!own.Size()) return;
    FindFirstRows();
    notes_ = arena_.Take<int32_t>(2 * topk_ * WORDS);
    ForEachSlot(own, [&](GM_ADDR slot, uint32_t number) { Unpack(slot, number); });
  }

 private:
  uint32_t SlotsFrom(uint32_t source) const { return ((const __gm__ int32_t *)gm_.tokenCounts)[source]; }
  int32_t Word(uint32_t at, uint32_t number) const { return slot_[at].template ReinterpretCast<int32_t>().GetValue(number); }

  void AwaitSlots() {
    const uint32_t ranks = tiling_.shape.ranks;
    AwaitFlags(arena_.Take<int32_t>(ranks * WORDS), window_ + tiling_.slotFlagsAt, ranks, LINE, ranks);
    Store(window_ + tiling_.slotFlagsAt, Zeros(arena_, ranks), BLOCK, ranks, LINE);
  }

  // `own` is a run of all sources' slots, laid end to end.
  template <class Visit> void ForEachSlot(const Share &own, Visit visit) {
    for (uint32_t source = 0, first = 0; first < own.end; first += SlotsFrom(source++)) {
      for (uint32_t at = max(first, own.begin); at < min(first + SlotsFrom(source), own.end); ++at) {
        const uint64_t number = uint64_t(source) * tiling_.shape.mostTokens + at - first;
        visit(window_ + tiling_.slotsAt + number * tiling_.slotBytes, at - first);
      }
    }
  }

  // Publishes how many rows this core has for each local expert.
  void CountRows(const Share &own) {
    for (uint32_t expert = 0; expert < local_; ++expert) next_[expert] = 0;
    const Words table = arena_.Take<int32_t>(width_);
    Duplicate(table, 0, width_);
    Order<HardEvent::V_S>();
    ForEachSlot(own, [&](GM_ADDR slot, uint32_t) {
      Load(slot_[layout_.idsAt], slot + layout_.idsAt, layout_.listBytes);
      Order<HardEvent::MTE2_S>();
      for (uint32_t choice = 0; choice < topk_; ++choice) {
        const uint32_t expert = Word(layout_.idsAt, choice) - firstExpert_;
        if (expert < local_) table.SetValue(expert, ++next_[expert]);
      }
    });
    Order<HardEvent::S_MTE3>();
    Store(gm_.workspace + GetBlockIdx() * width_ * sizeof(int32_t), table, width_ * sizeof(int32_t));
  }

  // This core's rows of an expert follow the earlier experts' rows, and the earlier cores' rows of the same expert.
  void FindFirstRows() {
    const uint32_t cores = GetBlockIdx(), atOnce = max(TABLE_WORDS / width_, 1u);
    const Words tables = arena_.Take<int32_t>((1 + atOnce) * width_);
    Duplicate(tables, 0, width_);
    for (uint32_t done = 0; done < cores; done += atOnce) {
      const uint32_t count = min(cores - done, atOnce);
      Load(tables[width_], gm_.workspace + done * width_ * sizeof(int32_t), count * width_ * sizeof(int32_t));
      PipeBarrier<PIPE_ALL>();
      SumRows(tables, 1 + count, width_);
      Order<HardEvent::V_MTE2>();
    }
    Order<HardEvent::V_S>();
    for (uint32_t expert = 0, start = 0; expert < local_; start += ((const __gm__ int64_t *)gm_.totals)[expert++]) {
      next_[expert] = next_[expert] ? start + tables.GetValue(expert) : 0;
    }
  }

  void Unpack(GM_ADDR slot, uint32_t number) {
    Load(slot_, slot, layout_.sourceAt + BLOCK);
    PipeBarrier<PIPE_ALL>();
    for (uint32_t choice = 0; choice < topk_; ++choice) {
      const uint32_t expert = Word(layout_.idsAt, choice) - firstExpert_;
      if (expert >= local_) continue;
      const uint64_t row = next_[expert]++;
      const Words source = notes_[2 * choice * WORDS], weight = source[WORDS];
      source.SetValue(0, Word(layout_.sourceAt, 0));
      source.SetValue(1, Word(layout_.sourceAt, 1));
      source.SetValue(2, choice);
      source.SetValue(3, number);
      if (weighted) weight.SetValue(0, Word(layout_.weightsAt, choice));
      Order<HardEvent::S_MTE3>();
      Store(gm_.rows + row * layout_.rowBytes, slot_, layout_.rowBytes);
      Store(gm_.sources + row * SOURCE_WORDS * sizeof(int32_t), source, SOURCE_WORDS * sizeof(int32_t));
      if (weighted) Store(gm_.rowWeights + row * sizeof(float), weight, sizeof(float));
    }
    PipeBarrier<PIPE_ALL>();
  }

  static constexpr uint32_t TABLE_WORDS = 16 * 1024;

  EpEpilogueTensors gm_;
  const __gm__ EpEpilogueTiling &tiling_;
  uint32_t local_, width_, topk_, firstExpert_;
  SlotLayout layout_;
  GM_ADDR window_;
  Arena arena_;
  Bytes slot_;
  Words notes_;
  uint32_t next_[MOST_EXPERTS];  // by local expert: first this core's number of rows, then its next row
};
}  // namespace mc2
