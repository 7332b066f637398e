// What the reference kernels share: moves, shares of work, and waits for a run of flags.
#pragma once
#include "kernel_operator.h"

using namespace AscendC;

namespace mc2 {
constexpr uint32_t BLOCK = 32, WORDS = BLOCK / sizeof(int32_t);  // a flag takes one block
constexpr uint32_t LINE = 512;                                   // slots in a window start on such a line
constexpr uint32_t MOST_RANKS = 1024, MOST_EXPERTS = 2048;
constexpr uint32_t ROWS_AT_ONCE = 4;

using Address = GM_ADDR;
using Bytes = LocalTensor<uint8_t>;
using Words = LocalTensor<int32_t>;

template <HardEvent event> inline void Order() {
  SetFlag<event>(EVENT_ID0);
  WaitFlag<event>(EVENT_ID0);
}

// The whole local buffer, handed out from its start. A phase that ends with a full barrier may start it again.
class Arena {
 public:
  Arena() { pipe_.InitBuffer(all_, SIZE); }
  template <class T = uint8_t> LocalTensor<T> Take(uint32_t count) {
    const uint32_t start = used_, bytes = AlignUp(max(count, 1u) * sizeof(T), BLOCK);
    used_ += bytes;
    if (used_ > SIZE) Trap();  // the shape is too large for the local buffer
    return all_.GetWithOffset<T>(bytes / sizeof(T), start);
  }
  void Restart() { used_ = 0; }

 private:
  static constexpr uint32_t SIZE = 184 * 1024;
  TPipe pipe_;
  TBuf<> all_;
  uint32_t used_ = 0;
};

// This core's run of `total` items. Only as many cores take part as can have `least` items each.
struct Share {
  uint32_t begin, end;
  explicit Share(uint32_t total, uint32_t least = 1) {
    const uint32_t cores = min(uint32_t(GetBlockNum()), max(total / least, 1u)), core = GetBlockIdx();
    const uint32_t each = total / cores, rest = total % cores;
    begin = min(core * each + min(core, rest), total);
    end = min(begin + each + (core < rest), total);
  }
  uint32_t Size() const { return end - begin; }
  bool Has(uint32_t item) const { return item - begin < end - begin; }
};

template <class T> inline GlobalTensor<T> At(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}

// `count` bursts of `bytes`, `pitch` apart in global memory. In the local buffer each takes whole blocks.
template <class T>
inline void Load(const LocalTensor<T> &to, GM_ADDR from, uint32_t bytes, uint32_t count = 1, uint32_t pitch = 0) {
  const DataCopyExtParams bursts(count, bytes, count > 1 ? pitch - bytes : 0, 0, 0);
  DataCopyPad(to, At<T>(from), bursts, DataCopyPadExtParams<T>());
}
template <class T>
inline void Store(GM_ADDR to, const LocalTensor<T> &from, uint32_t bytes, uint32_t count = 1, uint32_t pitch = 0) {
  DataCopyPad(At<T>(to), from, DataCopyExtParams(count, bytes, 0, count > 1 ? pitch - bytes : 0, 0));
}

// Leaves in the first row the sum of `rows` rows of `width` words. Loads must have finished.
inline void SumRows(const Words &table, uint32_t rows, uint32_t width) {
  for (; rows > 1; rows -= rows / 2) {
    Add(table, table, table[(rows - rows / 2) * width], rows / 2 * width);
    PipeBarrier<PIPE_V>();
  }
}

// Fetches `count` flag blocks until `wanted` of them are set, which shows in a `word` that is no longer 0.
inline void AwaitFlags(const Words &seen, GM_ADDR flags, uint32_t count, uint32_t pitch, uint32_t wanted,
                       uint32_t word = 0) {
  uint32_t set;
  do {
    Load(seen, flags, BLOCK, count, pitch);
    Order<HardEvent::MTE2_S>();
    set = 0;
    for (uint32_t flag = 0; flag < count; ++flag) set += seen.GetValue(flag * WORDS + word) != 0;
  } while (set != wanted);
}

// Zeros that the store pipe may read.
inline Words Zeros(Arena &arena, uint32_t blocks) {
  const Words zeros = arena.Take<int32_t>(blocks * WORDS);
  Duplicate(zeros, 0, max(blocks, 1u) * WORDS);
  Order<HardEvent::V_MTE3>();
  return zeros;
}

// Adds up rows of T in float32, and rounds once at the end.
template <class T> class RowSum {
 public:
  RowSum(Arena &arena, uint32_t hidden)
      : hidden_(hidden), row_(arena.Take<T>(hidden)), result_(arena.Take<T>(hidden)), wide_(arena.Take<float>(hidden)),
        sum_(arena.Take<float>(hidden)) {}

  void Start() { Duplicate(sum_, 0.0f, hidden_); }
  void Add(GM_ADDR row) {
    Widen(row);
    Accumulate();
  }
  void Add(GM_ADDR row, float weight) {
    Widen(row);
    Muls(wide_, wide_, weight, hidden_);
    PipeBarrier<PIPE_V>();
    Accumulate();
  }
  void Finish(GM_ADDR to) {
    Cast(result_, sum_, RoundMode::CAST_RINT, hidden_);
    Order<HardEvent::V_MTE3>();
    Store(to, result_, hidden_ * sizeof(T));
    PipeBarrier<PIPE_ALL>();
  }

 private:
  void Widen(GM_ADDR row) {
    Load(row_, row, hidden_ * sizeof(T));
    Order<HardEvent::MTE2_V>();
    Cast(wide_, row_, RoundMode::CAST_NONE, hidden_);
    Order<HardEvent::V_MTE2>();
    PipeBarrier<PIPE_V>();
  }
  void Accumulate() {
    AscendC::Add(sum_, sum_, wide_, hidden_);
    PipeBarrier<PIPE_V>();
  }

  uint32_t hidden_;
  LocalTensor<T> row_, result_;
  LocalTensor<float> wide_, sum_;
};
}  // namespace mc2
