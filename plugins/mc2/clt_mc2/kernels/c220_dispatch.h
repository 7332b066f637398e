// Dispatch by remote writes. Each choice sends one record: the token, then its source, token number and choice.
// Once all records have landed, every expert gets a note with their number, even if that is 0.
//
// No rank can be two launches ahead, since each launch needs a note from everybody, so two banks are enough.
#pragma once
#include "c220_windows.h"

namespace mc2 {
struct DispatchTiling {
  uint32_t ranks, unused0, rank, unused1[2], sharedExperts, sharedRanks, experts, quantize, allTokens;
  uint32_t tokens, topk, hidden, rows, cores;
  bool tokenMask, choiceMask, unused2[6];
  uint64_t localBytes, windowBytes;
  uint32_t plainTotals;
};

struct DispatchTensors {
  Address x, ids, mask, rows, scales, sources, totals, counts, workspace;
};

template <class T, bool quantized> class Dispatch {
 public:
  Dispatch(const DispatchTensors &tensors, const __gm__ DispatchTiling &tiling)
      : gm_(tensors), windows_(tiling.rank, tiling.windowBytes, DISPATCH_BANK_BITS),
        mask_{tensors.mask, tiling.tokenMask, tiling.choiceMask, tiling.topk}, ranks_(tiling.ranks), rank_(tiling.rank),
        sharedExperts_(tiling.sharedExperts), sharedRanks_(tiling.sharedRanks), experts_(tiling.experts),
        tokens_(tiling.tokens), topk_(tiling.topk), hidden_(tiling.hidden), mostTokens_(tiling.allTokens / ranks_),
        local_(experts_ / (ranks_ - sharedRanks_)), plainTotals_(tiling.plainTotals) {
    rowBytes_ = quantized ? hidden_ : hidden_ * sizeof(T);
    sourceAt_ = AlignUp(AlignUp(rowBytes_, BLOCK) + (quantized ? sizeof(float) : 0), BLOCK);
    recordBytes_ = sourceAt_ + SOURCE_BYTES;
    slotsAt_ = uint64_t(AlignUp(hidden_ * sizeof(T), LINE)) * mostTokens_ * (topk_ + sharedExperts_);
  }

  void Run() {
    SendRecords();
    Meet();
    SendNotes();
    Receive();
    Meet();
    if (GetBlockIdx() == 0) WriteTotals();
  }

 private:
  static constexpr uint32_t SOURCE_BYTES = 3 * sizeof(int32_t), NOTES_AT_ONCE = 16, FLAGS_AT_ONCE = 6;
  struct Choice {
    uint32_t token, choice;
    GM_ADDR slot;
  };

  void Meet() {
    SyncAll();
    arena_.Restart();
  }
  uint32_t ExpertsOn(uint32_t rank) const { return rank < sharedRanks_ ? 1 : local_; }
  GM_ADDR Slot(uint32_t rank, uint32_t source, uint32_t local, uint32_t position) const {
    const uint64_t number = uint64_t(source * ExpertsOn(rank) + local) * mostTokens_ + position;
    return windows_.Data(rank) + slotsAt_ + number * AlignUp(recordBytes_, LINE);
  }
  uint32_t SharedRank(uint32_t expert) const {
    const uint32_t group = sharedRanks_ / sharedExperts_;
    return expert * group + rank_ % group;
  }
  Bytes Record(uint32_t number) const { return records_[number * AlignUp(recordBytes_, BLOCK)]; }

  // Every core counts all choices, which gives each its slot, and sends its own share of them.
  void SendRecords() {
    records_ = arena_.Take(ROWS_AT_ONCE * AlignUp(recordBytes_, BLOCK));
    if constexpr (quantized) TakeQuantizerBuffers();
    for (uint32_t expert = 0; expert < experts_; ++expert) sent_[expert] = 0;
    const uint32_t width = topk_ + sharedExperts_;
    const Share own(tokens_ * width);
    const auto ids = (const __gm__ int32_t *)gm_.ids;
    for (uint32_t token = 0; token < tokens_; ++token) {
      bool active = false;
      for (uint32_t choice = 0; choice < topk_; ++choice) {
        if (!mask_.Has(token, choice)) continue;
        active = true;
        const uint32_t expert = ids[token * topk_ + choice], position = sent_[expert]++;
        if (own.Has(token * width + choice)) {
          Queue({token, choice, Slot(sharedRanks_ + expert / local_, rank_, expert % local_, position)});
        }
      }
      for (uint32_t choice = topk_; active && choice < width; ++choice) {
        if (own.Has(token * width + choice)) Queue({token, choice, Slot(SharedRank(choice - topk_), rank_, 0, active_)});
      }
      active_ += active;
    }
    if (queued_) Flush();
  }
  void Queue(const Choice &choice) {
    queue_[queued_++] = choice;
    if (queued_ == ROWS_AT_ONCE) Flush();
  }
  void Flush() {
    for (uint32_t at = 0; at < queued_; ++at) {
      GM_ADDR token = gm_.x + uint64_t(queue_[at].token) * hidden_ * sizeof(T);
      if constexpr (quantized) {
        Quantize(Record(at), token);
      } else {
        Load(Record(at), token, rowBytes_);
      }
      const Words source = Record(at)[sourceAt_].template ReinterpretCast<int32_t>();
      source.SetValue(0, rank_);
      source.SetValue(1, queue_[at].token);
      source.SetValue(2, queue_[at].choice);
    }
    PipeBarrier<PIPE_ALL>();
    Order<HardEvent::S_MTE3>();
    for (uint32_t at = 0; at < queued_; ++at) Store(queue_[at].slot, Record(at), recordBytes_);
    PipeBarrier<PIPE_ALL>();
    queued_ = 0;
  }

  void TakeQuantizerBuffers() {
    narrow_ = arena_.Take<T>(hidden_);
    wide_ = arena_.Take<float>(hidden_);
    work_ = arena_.Take<float>(hidden_);
    halves_ = arena_.Take<half>(hidden_);
    largest_ = arena_.Take<float>(WORDS);
  }
  // The largest magnitude becomes 127. The scale that undoes this follows the row.
  void Quantize(const Bytes &record, GM_ADDR token) {
    Load(narrow_, token, hidden_ * sizeof(T));
    Order<HardEvent::MTE2_V>();
    Cast(wide_, narrow_, RoundMode::CAST_NONE, hidden_);
    PipeBarrier<PIPE_V>();
    Abs(work_, wide_, hidden_);
    PipeBarrier<PIPE_V>();
    ReduceMax(largest_, work_, work_, hidden_, false);
    PipeBarrier<PIPE_ALL>();
    const float factor = 127.0f / largest_.GetValue(0);
    record[AlignUp(rowBytes_, BLOCK)].template ReinterpretCast<float>().SetValue(0, 1.0f / factor);
    Muls(wide_, wide_, factor, hidden_);
    PipeBarrier<PIPE_V>();
    Cast(halves_, wide_, RoundMode::CAST_RINT, hidden_);
    PipeBarrier<PIPE_V>();
    Cast(record.template ReinterpretCast<int8_t>(), halves_, RoundMode::CAST_RINT, hidden_);
    PipeBarrier<PIPE_ALL>();
  }

  // The shared ranks come first, then the routed experts. All notes that say 0 leave from one block.
  void SendNotes() {
    const Share own(sharedRanks_ + experts_, NOTES_AT_ONCE);
    if (!own.Size()) return;
    const Words notes = arena_.Take<int32_t>((own.Size() + 1) * WORDS);
    Duplicate(notes, 0, (own.Size() + 1) * WORDS);
    Order<HardEvent::V_S>();
    notes.SetValue(0, FLAG_SET);
    const auto block = [&](uint32_t target) { return RecordsFor(target) ? notes[(1 + target - own.begin) * WORDS] : notes; };
    for (uint32_t target = own.begin; target < own.end; ++target) {
      if (!RecordsFor(target)) continue;
      block(target).SetValue(0, FLAG_SET);
      block(target).SetValue(1, RecordsFor(target));
    }
    Order<HardEvent::S_MTE3>();
    for (uint32_t target = own.begin; target < own.end; ++target) {
      const bool shared = target < sharedRanks_;
      const uint32_t expert = target - sharedRanks_;
      const uint32_t rank = shared ? target : sharedRanks_ + expert / local_, local = shared ? 0 : expert % local_;
      Store(windows_.Notes(rank) + (local * ranks_ + rank_) * BLOCK, block(target), BLOCK);
    }
  }
  uint32_t RecordsFor(uint32_t target) const {
    if (target >= sharedRanks_) return sent_[target - sharedRanks_];
    return SharedRank(target / (sharedRanks_ / sharedExperts_)) == target ? active_ : 0;
  }

  // A segment is what one source sent to one local expert. Each core serves a run of them.
  void Receive() {
    // With few tokens most segments are empty, and a few cores do.
    const uint32_t segments = ExpertsOn(rank_) * ranks_;
    const Share own(segments, min(NOTES_AT_ONCE, Ceil(segments, mostTokens_ * topk_)));
    uint16_t arrived[MOST_EXPERTS];
    uint32_t subtotal = 0;
    if (own.Size()) {
      const Words notes = arena_.Take<int32_t>(own.Size() * WORDS);
      GM_ADDR window = windows_.Notes(rank_) + own.begin * BLOCK;
      // A few notes at a time, so that those which have arrived are not fetched again and again.
      for (uint32_t first = 0; first < own.Size(); first += FLAGS_AT_ONCE) {
        const uint32_t count = min(own.Size() - first, FLAGS_AT_ONCE);
        AwaitFlags(notes[first * WORDS], window + first * BLOCK, count, BLOCK, count);
      }
      for (uint32_t at = 0; at < own.Size(); ++at) subtotal += arrived[at] = notes.GetValue(at * WORDS + 1);
      Store(window, Zeros(arena_, own.Size()), own.Size() * BLOCK);
      Publish(subtotal);
    }
    Meet();
    if (!own.Size()) return;

    uint32_t row = RowsOfEarlierCores();
    const Words counts = arena_.Take<int32_t>(own.Size());
    records_ = arena_.Take(ROWS_AT_ONCE * AlignUp(recordBytes_, BLOCK));
    for (uint32_t at = 0; at < own.Size(); ++at) {
      const uint32_t segment = own.begin + at;
      for (uint32_t done = 0; done < arrived[at]; done += ROWS_AT_ONCE) {
        GM_ADDR slots = Slot(rank_, segment % ranks_, segment / ranks_, done);
        Unpack(slots, row + done, min(arrived[at] - done, ROWS_AT_ONCE));
      }
      row += arrived[at];
      counts.SetValue(at, row);
    }
    Order<HardEvent::S_MTE3>();
    Store(gm_.counts + own.begin * sizeof(int32_t), counts, own.Size() * sizeof(int32_t));
  }
  // Subtotals are floats, which the vector unit can add up. They are exact up to 2 ** 24 rows.
  void Publish(uint32_t subtotal) {
    const LocalTensor<float> word = arena_.Take<float>(1);
    word.SetValue(0, float(int32_t(subtotal)));
    Order<HardEvent::S_MTE3>();
    Store(gm_.workspace + GetBlockIdx() * sizeof(float), word, sizeof(float));
  }
  uint32_t RowsOfEarlierCores() {
    const uint32_t cores = GetBlockIdx();
    if (!cores) return 0;
    const LocalTensor<float> subtotals = arena_.Take<float>(cores), sum = arena_.Take<float>(cores);
    Load(subtotals, gm_.workspace, cores * sizeof(float));
    Order<HardEvent::MTE2_V>();
    ReduceSum(sum, subtotals, sum, cores);
    PipeBarrier<PIPE_ALL>();
    return int32_t(sum.GetValue(0));
  }
  void Unpack(GM_ADDR slots, uint64_t row, uint32_t count) {
    for (uint32_t at = 0; at < count; ++at) Load(Record(at), slots + at * AlignUp(recordBytes_, LINE), recordBytes_);
    Order<HardEvent::MTE2_MTE3>();
    for (uint32_t at = 0; at < count; ++at, ++row) {
      Store(gm_.rows + row * rowBytes_, Record(at), rowBytes_);
      Store(gm_.sources + row * SOURCE_BYTES, Record(at)[sourceAt_], SOURCE_BYTES);
      if (quantized) Store(gm_.scales + row * sizeof(float), Record(at)[AlignUp(rowBytes_, BLOCK)], sizeof(float));
    }
    Order<HardEvent::MTE3_MTE2>();
  }

  void WriteTotals() {
    const uint32_t experts = ExpertsOn(rank_), pitch = ranks_ * sizeof(int32_t);
    const Words ends = arena_.Take<int32_t>(experts * WORDS);
    const LocalTensor<int64_t> totals = arena_.Take<int64_t>(experts);
    Load(ends, gm_.counts + pitch - sizeof(int32_t), sizeof(int32_t), experts, pitch);
    Order<HardEvent::MTE2_S>();
    for (int32_t local = 0, before = 0; local < experts; ++local) {
      const int32_t end = ends.GetValue(local * WORDS);
      totals.SetValue(local, plainTotals_ ? end - before : end);
      before = end;
    }
    Order<HardEvent::S_MTE3>();
    Store(gm_.totals, totals, experts * sizeof(int64_t));
  }

  DispatchTensors gm_;
  Arena arena_;
  Windows windows_;
  Mask mask_;
  uint32_t ranks_, rank_, sharedExperts_, sharedRanks_, experts_, tokens_, topk_, hidden_, mostTokens_, local_;
  bool plainTotals_;
  uint32_t rowBytes_, sourceAt_, recordBytes_;
  uint64_t slotsAt_;  // the combine slots lie before them

  uint16_t sent_[MOST_EXPERTS];
  uint32_t active_ = 0, queued_ = 0;
  Choice queue_[ROWS_AT_ONCE];
  Bytes records_;
  LocalTensor<T> narrow_;
  LocalTensor<float> wide_, work_, largest_;
  LocalTensor<half> halves_;
};
}  // namespace mc2
