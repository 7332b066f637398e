// clt-chip: c220
// Reference alltoall with HCOMM's ABI, on the queue path. A rank posts three writes to each peer: its share, an arrival
// flag, and an acknowledgement of that peer's share. Each peer belongs to one block, so no two blocks share a queue.
#include "send_queue.h"

namespace {
constexpr uint64_t DATA_AT = 2 << 20, FLAGS_AT = 18432;
constexpr uint32_t CHUNK = 190 * 1024, FLAG_PITCH = 64, FLAG_SENT = 8;

enum class Flag : uint32_t { ARRIVED, ACKNOWLEDGED };

struct Buffers {
  GM_ADDR in;
  GM_ADDR out;
};

struct Launch {
  const __gm__ Buffers *buffers;  // by rank
  const __gm__ RmaInfo *queues;
  GM_ADDR input;
  GM_ADDR output;
  uint32_t rank, ranks, blocks;
  uint64_t bytes;
  int32_t tag;
};

class Exchange {
 public:
  explicit Exchange(const Launch &launch) : launch_(launch), rank_(launch.rank), bytes_(launch.bytes) {
    TBuf<> word, chunk;
    pipe_.InitBuffer(word, ONE_BLK_SIZE);
    pipe_.InitBuffer(chunk, CHUNK);
    word_ = word.Get<uint8_t>();
    chunk_ = chunk.Get<uint8_t>();
  }

  void Send(uint32_t peer) {
    GM_ADDR share = launch_.input + peer * bytes_;
    if (peer == rank_) return Copy(launch_.output + peer * bytes_, share);
    GM_ADDR staged = launch_.buffers[rank_].in + DATA_AT + peer * bytes_;
    Copy(staged, share);
    SendQueue(launch_.queues, peer).Write(Landing(peer, rank_), staged, Memory::LOCAL_INPUT, bytes_, word_);
    Signal(peer, Flag::ARRIVED);  // it follows the share because both use one queue
  }
  void Receive(uint32_t peer) {
    Await(peer, Flag::ARRIVED);
    Copy(launch_.output + peer * bytes_, Landing(rank_, peer));
    Signal(peer, Flag::ACKNOWLEDGED);
  }
  __attribute__((noinline)) void Await(uint32_t peer, Flag flag) {
    const auto seen = word_.ReinterpretCast<int32_t>();
    do {
      DataCopy(seen, TensorAt<int32_t>(Slot(rank_, peer, flag)), ONE_BLK_SIZE / sizeof(int32_t));
      PipeBarrier<PIPE_ALL>();
    } while (seen.GetValue(0) != launch_.tag);
  }

 private:
  GM_ADDR Landing(uint32_t owner, uint32_t sender) const {
    return launch_.buffers[owner].out + DATA_AT + sender * bytes_;
  }
  // The first half of a slot receives the peer's flag, and the second is the source of the one sent to that peer.
  GM_ADDR Slot(uint32_t owner, uint32_t peer, Flag flag) const {
    return launch_.buffers[owner].out + FLAGS_AT + FLAG_PITCH * (uint32_t(flag) * launch_.ranks + peer);
  }

  void Signal(uint32_t peer, Flag flag) {
    GM_ADDR source = Slot(rank_, peer, flag) + FLAG_PITCH / 2;
    Publish<uint64_t>(source, launch_.tag, word_);
    SendQueue(launch_.queues, peer).Write(Slot(peer, rank_, flag), source, Memory::LOCAL_OUTPUT, FLAG_SENT, word_);
  }

  __attribute__((noinline)) void Copy(GM_ADDR to, GM_ADDR from) {
    for (uint64_t done = 0; done < bytes_; done += CHUNK) {
      const DataCopyExtParams burst{1, uint32_t(min(bytes_ - done, CHUNK)), 0, 0, 0};
      DataCopyPad(chunk_, TensorAt<uint8_t>(from + done), burst, {});
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(TensorAt<uint8_t>(to + done), chunk_, burst);
      PipeBarrier<PIPE_ALL>();
    }
  }

  const Launch &launch_;
  const uint32_t rank_;
  const uint64_t bytes_;
  TPipe pipe_;
  LocalTensor<uint8_t> word_, chunk_;
};

__attribute__((noinline)) void AllToAll(const Launch &launch) {
  const uint32_t block = GetBlockIdx();
  if (block >= launch.blocks) return;
  Exchange exchange(launch);
  // Peers are taken by distance, so that the ranks do not all start with the same one.
  const auto peerAt = [&](uint32_t distance) { return (launch.rank + distance) % launch.ranks; };
  for (uint32_t distance = block; distance < launch.ranks; distance += launch.blocks) exchange.Send(peerAt(distance));
  const uint32_t first = block ? block : launch.blocks;
  for (uint32_t distance = first; distance < launch.ranks; distance += launch.blocks) {
    exchange.Receive(peerAt(distance));
  }
  for (uint32_t distance = first; distance < launch.ranks; distance += launch.blocks) {
    exchange.Await(peerAt(distance), Flag::ACKNOWLEDGED);
  }
}
}  // namespace

#define UNUSED_7 GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR

// Of the 32 buffer arguments, only the 18th matters on this path: it points to every rank's pair of buffers.
#define ENTRY(T)                                                                                                      \
  extern "C" __global__ __aicore__ void aiv_all_to_all_##T(                                                           \
      UNUSED_7, UNUSED_7, GM_ADDR, GM_ADDR, GM_ADDR, const __gm__ Buffers *buffers, UNUSED_7, UNUSED_7, GM_ADDR input, \
      GM_ADDR output, uint32_t rank, uint32_t rankSize, uint64_t len, uint32_t, uint32_t, uint32_t, int32_t tag,      \
      uint32_t, bool isOpBase, uint64_t, int32_t aivRdmaStep, bool, int32_t serverNum, uint32_t, GM_ADDR, GM_ADDR,    \
      GM_ADDR, uint32_t, bool, uint32_t, uint64_t rmaInfo) {                                                          \
    if (!isOpBase || aivRdmaStep < 0 || rmaInfo == 0) Trap(); /* this kernel has only the queue path */               \
    AllToAll({buffers, (const __gm__ RmaInfo *)rmaInfo, input, output, rank, rankSize, uint32_t(serverNum),           \
              len * sizeof(T), tag});                                                                                 \
  }

ENTRY(int8_t) ENTRY(int16_t) ENTRY(int32_t) ENTRY(int64_t)
ENTRY(uint8_t) ENTRY(uint16_t) ENTRY(uint32_t) ENTRY(uint64_t)
ENTRY(half) ENTRY(bfloat16_t) ENTRY(float) ENTRY(double)
