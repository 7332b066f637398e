// clt-chip: c310
// Allgather in place over UDMA, from one core. The barriers go over load and store links.
#include "symmetric.h"

struct Tables {
  uint32_t queuesPerPe;
  uint64_t sendRows, receiveRows, completionRows, receiveCompletionRows, memoryRows;
};

struct SendRow {
  uint32_t number;
  uint64_t ring;
  uint32_t slotBytes, depth, head, tail, doorbellMode;
  uint64_t doorbell;
  uint32_t serviceLevel, requests;
  uint64_t atomicResult;
};

struct CompletionRow {
  uint32_t number;
  uint64_t ring;
  uint32_t entryBytes, depth, head, tail, doorbellMode;
  uint64_t doorbell;
};

struct MemoryRow {
  uint8_t hasToken, jettyType, hint;
  uint32_t path, tokenId, tokenValue, length;
  uint64_t address, eid;
};

class Queue {
 public:
  explicit Queue(uint32_t pe)
      : pe_(pe), tables_(At<Tables>(At<uint64_t>(ENTITY + 24))),
        send_(At<SendRow>(tables_.sendRows + pe * tables_.queuesPerPe * sizeof(SendRow))),
        completions_(At<CompletionRow>(tables_.completionRows + pe * tables_.queuesPerPe * sizeof(CompletionRow))) {}

  // `to` is in this PE's heap, and stands for the same place in the peer's.
  __attribute__((noinline)) void Put(uint64_t to, uint64_t from, uint32_t bytes, const LocalTensor<uint8_t> &scratch) {
    constexpr uint64_t WRITE = 3, SIGNALLED = 0x20, ONE_SGE = 1;
    if (send_.requests - send_.tail == send_.depth) Quiet();
    const auto &peer = At<MemoryRow>(tables_.memoryRows + pe_ * sizeof(MemoryRow));
    const uint64_t head = send_.head, owner = !(head & send_.depth);
    const uint64_t control = peer.hasToken << 4 | (peer.jettyType & 3) << 5 | owner << 7;

    const auto request = scratch.ReinterpretCast<uint64_t>();
    request.SetValue(0, SIGNALLED << 16 | control << 24 | uint64_t(peer.hint) << 32 | WRITE << 40);
    request.SetValue(1, peer.path | ONE_SGE << 24 | uint64_t(peer.tokenId) << 32);
    request.SetValue(2, At<uint64_t>(peer.eid));
    request.SetValue(3, At<uint64_t>(peer.eid + 8));
    request.SetValue(4, peer.tokenValue);
    request.SetValue(5, OnPe(to, pe_));
    request.SetValue(6, bytes);
    request.SetValue(7, from);
    PipeBarrier<PIPE_ALL>();
    const uint64_t slot = send_.ring + head % send_.depth * send_.slotBytes;
    DataCopyPad(TensorAt<uint64_t>(slot), request, DataCopyExtParams{1, LINE, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();

    st_dev(uint32_t(head + 1), (__gm__ uint32_t *)send_.doorbell, 0);
    send_.head = head + 1;
    ++send_.requests;
  }

  __attribute__((noinline)) void Quiet() {
    const uint32_t requests = send_.requests, depth = completions_.depth;
    for (uint32_t tail = completions_.tail; tail != requests; ++tail) {
      const uint64_t entry = completions_.ring + uint64_t(tail % depth) * completions_.entryBytes;
      while (bool(Fresh(entry) & 4) == bool(tail & depth)) {}
    }
    completions_.tail = send_.tail = requests;
    st_dev(requests & 0xFFFFFF, (__gm__ uint32_t *)completions_.doorbell, 0);
  }

 private:
  uint32_t pe_;
  const __gm__ Tables &tables_;
  __gm__ SendRow &send_;
  __gm__ CompletionRow &completions_;
};

extern "C" __global__ __aicore__ void shmem_allgather_udma(GM_ADDR gathered, uint64_t bytes) {
  constexpr uint64_t LONGEST = 256 << 20;
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, LINE);

  BarrierAll();  // every host has finished with the last output
  const uint64_t own = uint64_t(gathered) + MyPe() * bytes;
  for (uint32_t step = 1; step < Pes(); ++step) {
    Queue queue((MyPe() + step) % Pes());
    for (uint64_t done = 0; done < bytes; done += LONGEST) {
      queue.Put(own + done, own + done, bytes - done < LONGEST ? bytes - done : LONGEST, buffer.Get<uint8_t>());
    }
  }
  for (uint32_t step = 1; step < Pes(); ++step) Queue((MyPe() + step) % Pes()).Quiet();
  BarrierAll();
}
