// Allgathers that differ only in how they wait. Each says whether it is correct, and why.
#include "kernel_operator.h"
using namespace AscendC;
using Table = __gm__ uint64_t *;  // one address for each rank

constexpr uint32_t SIZE = 256, SENT = 0x1000, SEEN = 0x1100, LINE = 64;

inline LocalTensor<int32_t> Local(uint32_t place) { return {TPosition::VECCALC, place, 64}; }
inline GlobalTensor<int32_t> Global(uint64_t address) {
  GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer((__gm__ int32_t *)address);
  return tensor;
}
inline void Fetch(uint32_t place, uint64_t from, uint32_t bytes) {
  DataCopy(Local(place), Global(from), bytes / 4);
  PipeBarrier<PIPE_ALL>();
}
inline void Put(uint64_t to, uint32_t place, uint32_t bytes) {
  PipeBarrier<PIPE_ALL>();
  DataCopy(Global(to), Local(place), bytes / 4);
  PipeBarrier<PIPE_ALL>();
}

struct Rank {
  Table input, output, stage, flags;
  uint32_t rank, ranks;

  void Signal(uint32_t peer, int32_t value) const {
    Duplicate(Local(SENT), value, 8);
    Put(flags[peer] + rank * LINE, SENT, 32);
  }
  void Send() const {
    Fetch(0, input[rank], SIZE);
    Put(output[rank] + rank * SIZE, 0, SIZE);
    for (uint32_t step = 1; step < ranks; ++step) {
      Put(stage[Next(step)] + rank * SIZE, 0, SIZE);
      Signal(Next(step), 1);
    }
  }
  int32_t Peek(uint32_t peer) const {
    Fetch(SEEN, flags[rank] + peer * LINE, 32);
    return Local(SEEN).GetValue(0);
  }
  void Take(uint32_t peer) const {
    Fetch(0, stage[rank] + peer * SIZE, SIZE);
    Put(output[rank] + peer * SIZE, 0, SIZE);
  }
  void Receive(uint32_t peer) const {
    while (!Peek(peer)) {}
    Take(peer);
  }
  uint32_t Next(uint32_t step = 1) const { return (rank + step) % ranks; }
};

#define KERNEL(name)                                                                                   \
  inline void name##_body(const Rank &me);                                                             \
  extern "C" __global__ __aicore__ void name(Table input, Table output, Table stage, Table flags,      \
                                             uint32_t rank, uint32_t ranks) {                          \
    const Rank me{input, output, stage, flags, rank, ranks};                                           \
    me.Send();                                                                                         \
    name##_body(me);                                                                                   \
  }                                                                                                    \
  inline void name##_body(const Rank &me)

// Correct: one look only picks the order. With optimisation, that choice is a `select` and no branch.
KERNEL(ready_peer_first) {
  const bool is_ready = me.Peek(me.Next()) == 1;
  me.Receive(me.Next(is_ready ? 1 : 2));
  me.Receive(me.Next(is_ready ? 2 : 1));
}

// Faulty: if the look succeeds, it waits twice for that peer and takes the other's share unannounced.
KERNEL(ready_peer_twice) {
  const bool is_ready = me.Peek(me.Next()) == 1;
  while (!me.Peek(me.Next(is_ready ? 1 : 2))) {}
  me.Receive(me.Next());
  me.Take(me.Next(2));
}

// Faulty: the flag is fetched once, outside the loop.
KERNEL(fetched_once) {
  me.Peek(me.Next());
  while (!Local(SEEN).GetValue(0)) PipeBarrier<PIPE_ALL>();
  me.Take(me.Next());
}

// Correct: a long loop on the local buffer that does end.
KERNEL(counts_locally) {
  Local(SENT).SetValue(0, 0);
  while (Local(SENT).GetValue(0) < 3000) {
    Local(SENT).SetValue(0, Local(SENT).GetValue(0) + 1);
    PipeBarrier<PIPE_ALL>();
  }
  me.Receive(me.Next());
}

// Faulty: a rank that is slow enough to see its peer's second signal spins for ever.
KERNEL(spins_if_late) {
  me.Signal(me.Next(), 2);
  int32_t seen;
  do seen = me.Peek(me.Next());
  while (!seen);
  while (seen == 2) asm volatile("");
  me.Take(me.Next());
}

// Correct: the vector unit picks the flag out of its block, and a failed pass makes no use of the word beside it.
KERNEL(gathers_the_flag) {
  const auto pattern = Local(SENT).ReinterpretCast<uint32_t>();
  pattern.SetValue(0, 2);
  PipeBarrier<PIPE_ALL>();
  for (uint64_t kept;;) {
    Fetch(SEEN, me.flags[me.rank] + me.Next() * LINE, 32);
    GatherMask(Local(SEEN + 256), Local(SEEN), pattern, true, 2, {1, 1, 1, 0}, kept);
    PipeBarrier<PIPE_ALL>();
    if (Local(SEEN + 256).GetValue(0)) break;
    Duplicate(Local(SEEN + 512), 0, 8);  // work that only a failed pass does, so that `check` keeps one
    PipeBarrier<PIPE_ALL>();
  }
  me.Take(me.Next());
}

// Faulty: only the first pass invalidates the flag's line, so the later ones may read the cached value for ever.
KERNEL(invalidates_once) {
  const uint64_t flag = me.flags[me.rank] + me.Next() * LINE;
  for (bool is_first = true; !*(volatile __gm__ int32_t *)flag; is_first = false)
    if (is_first) DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(Global(flag));
  me.Take(me.Next());
}

// Faulty: every rank raises one count on rank 0 without a lock, once for each peer, and rank 0 waits for the total.
KERNEL(counts_without_a_lock) {
  for (uint32_t step = 1; step < me.ranks; ++step) {
    Fetch(SEEN, me.flags[0], 32);
    const int32_t count = Local(SEEN).GetValue(0);
    if (count > 100) PipeBarrier<PIPE_ALL>();  // a branch, but no wait
    Duplicate(Local(SENT), count + 1, 8);
    Put(me.flags[0], SENT, 32);
    Fetch(0, me.input[me.rank] + 32 * count, 32);
  }
  for (uint32_t step = 1; step < me.ranks; ++step) me.Receive(me.Next(step));
  while (me.rank == 0 && me.Peek(0) != me.ranks * (me.ranks - 1)) {}
}

// Each scan stops at the first flag that is missing, and the next begins again. So the last flag that a scan has read is
// tested twice, once by each loop.
inline void ScanUntilAllAre(const Rank &me, uint32_t peers) {
  me.Signal(me.rank, 1);
  for (bool all = false; !all;) {
    all = true;
    for (uint32_t peer = 0; peer < peers && all; ++peer) all = me.Peek(peer) >= 1;
  }
  for (uint32_t step = 1; step < me.ranks; ++step) me.Take(me.Next(step));
}

// Correct.
KERNEL(scans_again) { ScanUntilAllAre(me, me.ranks); }

// Faulty: it never looks at the last peer's flag.
KERNEL(scans_one_short) { ScanUntilAllAre(me, me.ranks - 1); }

// Correct: one early look only says which waits can be skipped, however often its value is compared.
KERNEL(skips_waits) {
  const int32_t seen = me.Peek(me.Next());
  for (int32_t round = 0; round < 20; ++round) {
    if (seen + round < 30 && seen < 1) {
      while (!me.Peek(me.Next())) {}
    }
  }
  me.Take(me.Next());
}
