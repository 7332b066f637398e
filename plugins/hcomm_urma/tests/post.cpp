// Rank 0 posts `posts` requests of 64 bytes to rank 1, and can be told to get any one step of the protocol wrong.
#include "kernel_operator.h"

using namespace AscendC;

enum Fault : uint32_t {
  NONE, NO_HEAD_READ, NO_TAIL_POLL, NO_FLUSH, NO_DOORBELL, NO_HEAD_UPDATE, NO_HEAD_FLUSH, NO_TAIL_FLUSH, NO_BARRIERS,
  LAST_DOORBELL_ONLY, HEAD_FIRST, DOORBELL_AHEAD, HALF_DOORBELL, OTHER_QUEUE_NUMBER, CACHED_DOORBELL,
  FLUSHED_DOORBELL, SIGNAL_LAST_ONLY, BLOCKS_MEET,
};
constexpr uint32_t WRITE = 3, BYTES = 64;

template <class T> __gm__ T &At(uint64_t address) { return *(__gm__ T *)address; }
template <class T> GlobalTensor<T> Tensor(uint64_t address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}
void Flush(uint64_t address) {
  DataCacheCleanAndInvalid<uint8_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(Tensor<uint8_t>(address));
}
template <class T> void Send(uint64_t to, T value, bool ordered) {
  const LocalTensor<T> word(TPosition::VECOUT, 0, 1);
  word.SetValue(0, value);
  if (ordered) PipeBarrier<PIPE_ALL>();
  DataCopyPad(Tensor<T>(to), word, DataCopyExtParams{1, sizeof(T), 0, 0, 0});
  if (ordered) PipeBarrier<PIPE_ALL>();
}

// Bit n of `verbs` makes request n a read. The field at offset `field` is left out if `change` is 0, else `change` is
// added to it; that applies from request `from` on.
extern "C" __global__ __aicore__ void post(uint64_t info, uint32_t rank, uint32_t posts, uint32_t verbs, Fault fault,
                                           uint32_t field, uint64_t change, uint32_t from, uint32_t pair,
                                           bool quiet) {
  if (rank != 0) return;
  const uint64_t queue = At<uint64_t>(info + 24) + (At<uint32_t>(info + 8) + pair) * At<uint32_t>(info + 12);
  const uint64_t buffers = At<uint64_t>(At<uint64_t>(info + 56) + At<uint32_t>(info + 20) + 8);
  const uint64_t headAt = At<uint64_t>(queue + 24), tailAt = At<uint64_t>(queue + 32), bell = At<uint64_t>(queue + 48);
  const uint32_t depth = At<uint32_t>(queue + 20);
  for (uint32_t post = 0; post < posts; ++post) {
    const bool last = post + 1 == posts, reads = post < 32 && verbs >> post & 1;
    if (fault != NO_HEAD_FLUSH) Flush(headAt);
    const uint32_t head = fault == NO_HEAD_READ ? post : At<volatile uint32_t>(headAt);
    if (fault == BLOCKS_MEET) SyncAll();
    while (fault != NO_TAIL_POLL) {
      if (fault != NO_TAIL_FLUSH) Flush(tailAt);
      if (head - At<volatile uint32_t>(tailAt) < depth - 1) break;
    }

    const uint64_t slot = At<uint64_t>(queue + 8) + At<uint32_t>(queue + 16) * (head % depth);
    const auto put = [&](uint32_t offset, auto value) {
      if (offset != field || post < from) {
        At<decltype(value)>(slot + offset) = value;
      } else if (change) {
        At<decltype(value)>(slot + offset) = value + change;
      }
    };
    // A write goes from this rank's input to the peer's output, and a read from the peer's input to this output.
    const uint64_t local = buffers + (reads ? 48 : 0), remote = buffers + (reads ? 24 : 72);
    const uint32_t signalled = fault != SIGNAL_LAST_ONLY || last;
    put(0, (reads ? 5 : WRITE) | (~head >> 15 & 1) << 7 | signalled << 8);
    put(4, BYTES);
    put(8, 0u);
    put(12, 1u << 24);
    put(16, 0u);
    put(20, uint32_t{At<uint32_t>(remote + 16)});
    put(24, At<uint64_t>(remote + 8) + post * BYTES);
    put(32, BYTES);
    put(36, uint32_t{At<uint32_t>(local + 16)});
    put(40, At<uint64_t>(local + 8) + post * BYTES);
    if (fault != NO_FLUSH) Flush(slot);

    const bool ordered = fault != NO_BARRIERS;
    const uint64_t rung = uint16_t(head + 1 + (fault == DOORBELL_AHEAD));
    const uint64_t word = At<uint32_t>(queue) + (fault == OTHER_QUEUE_NUMBER) * 77 | rung << 32;
    if (fault == HEAD_FIRST) Send(headAt, head + 1, ordered);
    if (fault == CACHED_DOORBELL || fault == FLUSHED_DOORBELL) {
      At<uint64_t>(bell) = word;
      if (fault == FLUSHED_DOORBELL) Flush(bell);
    } else if (fault == HALF_DOORBELL) {
      Send(bell, uint32_t(word), ordered);
    } else if (fault != NO_DOORBELL && (fault != LAST_DOORBELL_ONLY || last)) {
      Send(bell, word, ordered);
    }
    if (fault != NO_HEAD_UPDATE && fault != HEAD_FIRST) Send(headAt, head + 1, ordered);
  }
  while (quiet) {
    Flush(headAt);
    Flush(tailAt);
    if (At<volatile uint32_t>(tailAt) == At<volatile uint32_t>(headAt)) break;
  }
}
