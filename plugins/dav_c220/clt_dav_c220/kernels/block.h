// What one block can do: copy through the local buffer, and set and await flags.
#pragma once

#include "launch.h"

constexpr uint32_t CHUNK = 95 * KiB;

// One buffer of twice the chunk saves requests; two buffers overlap a load with the store before it.
enum class Buffering : uint8_t { SINGLE = 1, DOUBLE = 2 };

class Block {
 public:
  const uint32_t index = GetBlockIdx();

  Block(const Launch &launch, Buffering buffering)
      : elementBytes_(launch.elementBytes), chunk_(2 * CHUNK / uint32_t(buffering)) {
    if (!launch.supported) Trap();  // Graph mode, the queue path, other devices and deterministic forms are absent.
    TBuf<> flags;
    pipe_.InitBuffer(flags, 2 * FLAG_BYTES);
    sent_ = flags.GetWithOffset<int32_t>(LANES, 0);
    seen_ = flags.GetWithOffset<int32_t>(LANES, FLAG_BYTES);
    pipe_.InitBuffer(chunks_, uint8_t(buffering), chunk_);
    if (launch.tag == 1) ClearFlags(launch);
  }

  // `Load` and `Store` move at most one chunk.
  void Load(GM_ADDR from, uint32_t bytes) {
    const auto chunk = chunks_.AllocTensor<uint8_t>();
    Move<true>(chunk, from, bytes);
    chunks_.EnQue(chunk);
  }
  void Store(GM_ADDR to, uint32_t bytes) {
    const auto chunk = chunks_.DeQue<uint8_t>();
    Move<false>(chunk, to, bytes);
    chunks_.FreeTensor(chunk);
  }
  __attribute__((noinline)) void Copy(GM_ADDR to, GM_ADDR from, uint64_t bytes) {
    if (to == from) return;  // an operation in place
    for (uint64_t offset = 0; offset < bytes; offset += chunk_) {
      const uint32_t size = min(bytes - offset, chunk_);
      Load(from + offset, size);
      Store(to + offset, size);
    }
  }

  // The flag is written once everything that this block has issued is complete.
  __attribute__((noinline)) void Signal(GM_ADDR flag, int32_t value) {
    PipeBarrier<PIPE_ALL>();
    sent_.SetValue(0, value);
    Order<HardEvent::S_MTE3>();
    DataCopy(At<int32_t>(flag), sent_, LANES);
  }
  __attribute__((noinline)) void AddTo(GM_ADDR counter, int32_t value) {
    SetAtomicAdd<int32_t>();
    WriteLanes(counter, value);
    SetAtomicNone();
  }
  __attribute__((noinline)) void Reset(GM_ADDR counter) { WriteLanes(counter, 0); }

  int32_t Peek(GM_ADDR flag) {
    DataCopy(seen_, At<int32_t>(flag), LANES);
    Order<HardEvent::MTE2_S>();
    return seen_.GetValue(0);
  }
  __attribute__((noinline)) void Await(GM_ADDR flag, int32_t value) {
    while (Peek(flag) != value) {}
  }
  void AwaitAtLeast(GM_ADDR flag, int32_t value) {
    while (Peek(flag) < value) {}
  }

  // Two ranks must meet on two rows in turn, or one could signal again before the other has seen it.
  void Meet(const Launch &launch, uint32_t peer, PairFlag row) {
    Signal(launch.Between(launch.rank, peer, row), launch.tag);
    Await(launch.Between(peer, launch.rank, row), launch.tag);
  }

 private:
  static constexpr uint32_t LANES = FLAG_BYTES / sizeof(int32_t);

  template <class T> static GlobalTensor<T> At(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
  }

  template <HardEvent event> void Order() {
    const TEventID id = pipe_.FetchEventID(event);
    SetFlag<event>(id);
    WaitFlag<event>(id);
  }

  void WriteLanes(GM_ADDR counter, int32_t value) {
    PipeBarrier<PIPE_ALL>();
    Duplicate(sent_, value, LANES);
    Order<HardEvent::V_MTE3>();
    DataCopy(At<int32_t>(counter), sent_, LANES);
  }

  template <bool inward> void Move(const LocalTensor<uint8_t> &chunk, GM_ADDR global, uint32_t bytes) {
    if (bytes % ONE_BLK_SIZE == 0) {
      inward ? DataCopy(chunk, At<uint8_t>(global), bytes) : DataCopy(At<uint8_t>(global), chunk, bytes);
    } else if (elementBytes_ == 1) {
      MovePadded<inward>(chunk, At<uint8_t>(global), bytes);
    } else if (elementBytes_ == 2) {
      MovePadded<inward>(chunk.ReinterpretCast<uint16_t>(), At<uint16_t>(global), bytes);
    } else {
      MovePadded<inward>(chunk.ReinterpretCast<uint32_t>(), At<uint32_t>(global), bytes);
    }
  }
  template <bool inward, class T>
  static void MovePadded(const LocalTensor<T> &chunk, const GlobalTensor<T> &global, uint32_t bytes) {
    const DataCopyExtParams burst{1, bytes, 0, 0, 0};
    inward ? DataCopyPad(chunk, global, burst, {true, 0, 0, 0}) : DataCopyPad(global, chunk, burst);
  }

  // Tags start again at 1, so the flags of earlier launches must go. No rank may use its flags meanwhile.
  __attribute__((noinline)) void ClearFlags(const Launch &launch) {
    constexpr uint32_t BEFORE = 0, AFTER = 1, RELEASE = 2;
    if (index != 0) {
      Consume(launch.StartSlot(launch.rank, RELEASE, index));
      return;
    }
    MeetRanks(launch, BEFORE);
    Copy(launch.flagsOf[launch.rank], launch.Zeros(), 1 * MiB);
    MeetRanks(launch, AFTER);
    for (uint32_t other = 1; other < launch.blocks; ++other) Signal(launch.StartSlot(launch.rank, RELEASE, other), 1);
  }
  void MeetRanks(const Launch &launch, uint32_t row) {
    for (uint32_t peer = 0; peer < launch.ranks; ++peer) {
      if (peer != launch.rank) Signal(launch.StartSlot(peer, row, launch.rank), 1);
    }
    for (uint32_t peer = 0; peer < launch.ranks; ++peer) {
      if (peer != launch.rank) Consume(launch.StartSlot(launch.rank, row, peer));
    }
  }
  void Consume(GM_ADDR flag) {
    Await(flag, 1);
    Signal(flag, 0);
  }

  TPipe pipe_;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> chunks_;
  LocalTensor<int32_t> sent_, seen_;
  const uint32_t elementBytes_, chunk_;
};
