// clt-chip: c220
// Allgather in place over SDMA. Each core sends its part of this PE's share to every other PE, through its own queue.
#include "symmetric.h"

struct Channel {
  uint32_t head, tail;
  uint64_t ring, registers;
  uint32_t depth, ids[6], stream, device;
};

struct Entry {
  uint32_t type, streamAndTask, unused, credit, opcode, streams[2], bytes;
  uint64_t from, to;
  uint32_t link;
};

class Queue {
 public:
  explicit Queue(const LocalTensor<uint8_t> &scratch)
      : scratch_(scratch), workspace_(At<uint64_t>(STATE + 32968)), own_(LINE * GetBlockIdx()),
        channel_(At<Channel>(workspace_ + LINE + own_)), tail_(Fresh(uint64_t(&channel_.tail))) {}

  void Copy(uint64_t to, uint64_t from, uint32_t bytes) {
    if (unfinished_ + 2 >= channel_.depth) Quiet();  // which needs an entry too
    Post(to, from, bytes);
  }

  // The queue runs in order, so a last copy of a nonzero word shows that all before it are done.
  __attribute__((noinline)) void Quiet() {
    const uint64_t nonzero = workspace_ + 3200 + own_, done = workspace_ + 6272 + own_;
    Publish<uint32_t>(nonzero, 1, scratch_);
    Post(done, nonzero, sizeof(uint32_t));
    while (!Fresh(done)) {}
    Publish<uint32_t>(done, 0, scratch_);
    unfinished_ = 0;
  }

 private:
  __attribute__((noinline)) void Post(uint64_t to, uint64_t from, uint32_t bytes) {
    constexpr uint32_t SDMA = 11, CREDIT = 240 << 16, ANY_LINK = 255, DOORBELL = 8;
    const uint64_t slot = channel_.ring + uint64_t(tail_) * LINE;
    auto &entry = At<Entry>(slot);
    entry.type = SDMA;
    entry.streamAndTask = channel_.stream | tail_ << 16;
    entry.credit = CREDIT;
    entry.opcode = 0;
    entry.bytes = bytes;
    entry.from = from;
    entry.to = to;
    entry.link = ANY_LINK;
    Flush(slot);
    tail_ = (tail_ + 1) % channel_.depth;
    ++unfinished_;
    Publish(channel_.registers + DOORBELL, tail_, scratch_);
    Publish(uint64_t(&channel_.tail), tail_, scratch_);
  }

  LocalTensor<uint8_t> scratch_;
  uint64_t workspace_, own_;
  const __gm__ Channel &channel_;
  uint32_t tail_, unfinished_ = 0;
};

extern "C" __global__ __aicore__ void shmem_allgather_sdma(uint64_t fftsBase, GM_ADDR gathered, uint64_t bytes) {
  constexpr uint64_t LONGEST = 1 << 20;
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 32);
  UseCoreBarriers(fftsBase);
  Queue queue(buffer.Get<uint8_t>());

  BarrierAll();  // every host has finished with the last output
  const uint64_t own = uint64_t(gathered) + MyPe() * bytes;
  const uint64_t end = own + bytes * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint32_t step = 1; step < Pes(); ++step) {
    for (uint64_t at = own + bytes * GetBlockIdx() / GetBlockNum(); at < end; at += LONGEST) {
      queue.Copy(OnPe(at, (MyPe() + step) % Pes()), at, end - at < LONGEST ? end - at : LONGEST);
    }
  }
  queue.Quiet();
  BarrierAll();
}
