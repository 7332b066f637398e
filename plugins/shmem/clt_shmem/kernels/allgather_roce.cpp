// clt-chip: c220
// Allgather in place over the default RoCE card, from one core.
#include "symmetric.h"

struct Tables {
  uint32_t queuesPerPe;
  uint64_t sendRows, receiveRows, completionRows, receiveCompletionRows, memoryRows;
};

struct SendRow {
  uint32_t number;
  uint64_t ring;
  uint32_t slotBytes, depth;
  uint64_t head, tail, doorbellMode, doorbell, serviceLevel, unused[4];
};

struct CompletionRow {
  uint32_t number;
  uint64_t ring;
  uint32_t entryBytes, depth;
  uint64_t head, tail, doorbellMode, doorbell, unused;
};

struct MemoryRow {
  uint64_t size, address;
  uint32_t localKey, remoteKey;
};

struct WorkRequest {
  uint32_t control, bytes, immediate, sgeCount, firstSge, remoteKey;
  uint64_t remote;
  uint32_t sgeBytes, localKey;
  uint64_t local;
};

class Queue {
 public:
  Queue(uint32_t pe, const LocalTensor<uint8_t> &scratch)
      : pe_(pe), scratch_(scratch), tables_(At<Tables>(At<uint64_t>(ENTITY + 24))),
        send_(At<SendRow>(tables_.sendRows + pe * tables_.queuesPerPe * sizeof(SendRow))),
        completions_(At<CompletionRow>(tables_.completionRows + pe * tables_.queuesPerPe * sizeof(CompletionRow))) {}

  // Both addresses are in this PE's heap; `to` stands for the same place in the peer's.
  __attribute__((noinline)) void Put(uint64_t to, uint64_t from, uint32_t bytes) const {
    constexpr uint32_t WRITE = 3, OWNER = 1 << 7, SIGNALLED = 1 << 8, ONE_SGE = 1 << 24;
    const uint32_t head = Fresh(send_.head);
    if (head - Fresh(send_.tail) == send_.depth) Quiet();

    const uint64_t slot = send_.ring + uint64_t(head % send_.depth) * send_.slotBytes;
    auto &request = At<WorkRequest>(slot);
    request.control = WRITE | SIGNALLED | (head & send_.depth ? 0 : OWNER);
    request.bytes = request.sgeBytes = bytes;
    request.immediate = request.firstSge = 0;
    request.sgeCount = ONE_SGE;
    request.remoteKey = Memory(pe_).remoteKey;
    request.remote = OnPe(to, pe_);
    request.localKey = Memory(MyPe()).localKey;
    request.local = from;
    Flush(slot);

    const uint64_t next = uint16_t(head + 1);
    Publish<uint64_t>(send_.doorbell, send_.number | next << 32 | send_.serviceLevel << 48, scratch_);
    Publish<uint32_t>(send_.head, head + 1, scratch_);
  }

  __attribute__((noinline)) void Quiet() const {
    const uint32_t head = Fresh(send_.head), depth = completions_.depth;
    for (uint32_t tail = Fresh(completions_.tail); tail != head; ++tail) {
      const uint64_t entry = completions_.ring + uint64_t(tail % depth) * completions_.entryBytes;
      while (bool(Fresh(entry) & 0x80) == bool(tail & depth)) {}
    }
    Publish<uint32_t>(completions_.tail, head, scratch_);
    Publish<uint32_t>(completions_.doorbell, head & 0xFFFFFF, scratch_);
    Publish<uint32_t>(send_.tail, head, scratch_);
  }

 private:
  const __gm__ MemoryRow &Memory(uint32_t pe) const { return At<MemoryRow>(tables_.memoryRows + pe * sizeof(MemoryRow)); }

  uint32_t pe_;
  LocalTensor<uint8_t> scratch_;
  const __gm__ Tables &tables_;
  const __gm__ SendRow &send_;
  const __gm__ CompletionRow &completions_;
};

// Dissemination: in each round a PE sends its count twice as far as in the last.
__attribute__((noinline)) static void BarrierOverRoce(const LocalTensor<uint8_t> &scratch) {
  const uint32_t count = Fresh(WorldCounter()) + 1;
  StoreAndFlush(WorldCounter(), count);
  uint64_t slot = WorldSlots();
  for (uint32_t distance = 1; distance < Pes(); distance *= 2, slot += LINE) {
    const Queue queue((MyPe() + distance) % Pes(), scratch);
    queue.Put(slot, WorldCounter(), sizeof(count));
    queue.Quiet();
    AwaitBarrier(slot, count);
  }
}

extern "C" __global__ __aicore__ void shmem_allgather_roce(GM_ADDR gathered, uint64_t bytes) {
  constexpr uint64_t LONGEST = 1 << 30;
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 32);
  const LocalTensor<uint8_t> scratch = buffer.Get<uint8_t>();

  BarrierOverRoce(scratch);  // every host has finished with the last output
  const uint64_t own = uint64_t(gathered) + MyPe() * bytes;
  for (uint32_t step = 1; step < Pes(); ++step) {
    const Queue queue((MyPe() + step) % Pes(), scratch);
    for (uint64_t done = 0; done < bytes; done += LONGEST) {
      queue.Put(own + done, own + done, bytes - done < LONGEST ? bytes - done : LONGEST);
    }
  }
  for (uint32_t step = 1; step < Pes(); ++step) Queue((MyPe() + step) % Pes(), scratch).Quiet();
  BarrierOverRoce(scratch);
}
