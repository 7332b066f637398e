// CTP without the library: rank 0 sends `posts` requests of 64 bytes to rank 1 and drains them, and can be told to get
// any one step wrong. No function here has a name that the extraction knows.
#include "kernel_operator.h"

using namespace AscendC;

enum Fault : uint32_t {
  NONE, NO_POST, NO_HEAD_READ, NO_COPY, NO_COPY_EVENT, NO_HEAD_UPDATE, NO_DOORBELL, SHORT_DOORBELL, NO_CONTEXT_READ,
  NO_BUFFER_READ, NO_DRAIN, NO_CQ_TAIL_READ, NO_POLL, NO_OWNER_TEST, NO_STATUS_TEST, NO_CQ_TAIL, NO_CQ_DOORBELL,
  NO_SQ_TAIL, CQ_DOORBELL_AHEAD, SCALAR_STORES, SCALAR_STORES_NO_FLUSH, DOORBELL_FIRST, INDEXES_AT_96, INDEXES_AT_144,
};
enum Shape : uint32_t { WRITE, NOTIFY, INLINE, REDUCE, GATHER };
constexpr uint32_t BYTES = 64, ENTRY_AT = 128;

template <class T> __gm__ T &At(uint64_t address) { return *(__gm__ T *)address; }
template <class T> T Load(uint64_t address) { return ld_dev((__gm__ T *)address, 0); }
template <class T> void Store(uint64_t address, T value) { st_dev(value, (__gm__ T *)address, 0); }
GlobalTensor<uint32_t> Words(uint64_t address) {
  GlobalTensor<uint32_t> words;
  words.SetGlobalBuffer((__gm__ uint32_t *)address);
  return words;
}
template <HardEvent event> void Order() {
  SetFlag<event>(0);
  WaitFlag<event>(0);
}
LocalTensor<uint32_t> Staged(uint32_t offset) { return {TPosition::VECOUT, offset, 32}; }

// The u32 at offset `field` is left out if `change` is 0, else `change` is added to it.
// `ring` and `token` stand in for the tables where the fault is not to read them.
extern "C" __global__ __aicore__ void steps(uint64_t channel, uint64_t local, uint64_t ring, uint64_t token,
                                            uint32_t rank, uint32_t posts, Shape shape, Fault fault, uint32_t field,
                                            uint32_t change) {
  if (rank != 0 || fault == NO_POST) return;
  const uint64_t sq = At<uint64_t>(channel + 80), cq = At<uint64_t>(channel + 88), buffer = At<uint64_t>(channel + 72);
  if (fault != NO_CONTEXT_READ) ring = At<volatile uint64_t>(sq + 8);
  if (fault != NO_BUFFER_READ) {
    token = At<volatile uint32_t>(buffer + 28) | uint64_t(At<volatile uint32_t>(buffer + 32)) << 32;
  }
  const uint64_t entity = fault == INDEXES_AT_96 ? channel + 96 : fault == INDEXES_AT_144 ? channel + 144 : 0;
  const uint64_t headAt = entity ? entity : At<uint64_t>(sq + 16), countAt = headAt + (entity ? 8 : 4);
  const uint64_t sqTailAt = entity ? entity + 4 : At<uint64_t>(sq + 24);
  const uint64_t cqTailAt = entity ? entity + 12 : At<uint64_t>(cq + 24);
  const uint32_t depth = At<uint32_t>(sq + 48), slots = shape == NOTIFY || shape == GATHER ? 2 : 1;
  const bool scalar = fault == SCALAR_STORES || fault == SCALAR_STORES_NO_FLUSH;

  for (uint32_t post = 0; post < posts; ++post) {
    const uint32_t head = fault == NO_HEAD_READ ? post * slots : Load<uint32_t>(headAt);
    const auto slot = [&](uint32_t index) { return ring + (head + index) % depth * 64; };
    const auto put = [&](uint32_t offset, uint32_t value) {
      if (offset == field && !change) return;
      value += offset == field ? change : 0;
      scalar ? void(At<uint32_t>(slot(offset / 64) + offset % 64) = value) : Staged(0).SetValue(offset / 4, value);
    };
    const auto putWide = [&](uint32_t offset, uint64_t value) {
      put(offset, value);
      put(offset + 4, value >> 32);
    };
    const uint64_t remote = At<uint64_t>(buffer + 8), source = local + post * BYTES;
    const uint32_t flags = 0x2D | (shape == INLINE) << 6 | (shape == REDUCE) << 7;
    put(0, flags << 16 | 3 << 28 | uint32_t(!(head & depth)) << 31);
    put(4, (shape == NOTIFY ? 5 : 3) << 8 | (shape == INLINE ? 8 : 0) << 22);
    put(8, At<uint32_t>(sq + 52) | (shape == INLINE ? 0 : shape == GATHER ? 2 : 1) << 24);
    put(12, token);
    putWide(16, At<uint64_t>(sq + 56));
    putWide(24, At<uint64_t>(sq + 64));
    put(32, token >> 32);
    if (shape == REDUCE) put(36, 2 << 8 | 10 << 12);  // sum of int32
    putWide(40, remote + (shape == REDUCE ? 0 : post * BYTES));
    const uint32_t sge = shape == NOTIFY ? 80 : 48;
    if (shape == INLINE) {
      putWide(48, 0x1122334455667788);
    } else {
      put(sge, shape == GATHER ? BYTES / 2 : BYTES);
      putWide(sge + 8, shape == GATHER ? source + BYTES / 2 : source);
    }
    if (shape == GATHER) {
      put(64, BYTES / 2);
      putWide(72, source);
    } else if (shape == NOTIFY) {
      putWide(48, token);
      putWide(56, remote + 2048);
      putWide(64, 7);
    }

    Order<HardEvent::S_MTE3>();
    for (uint32_t index = 0; index < slots; ++index) {
      if (fault == SCALAR_STORES) dcci((__gm__ uint8_t *)slot(index), 0);
      if (!scalar && fault != NO_COPY) DataCopy(Words(slot(index)), Staged(64 * index), 16);
    }
    if (fault == SCALAR_STORES) DataSyncBarrier<MemDsbT::ALL>();
    if (fault != NO_COPY_EVENT) Order<HardEvent::MTE3_S>();
    if (fault == DOORBELL_FIRST) Store(At<uint64_t>(sq + 32), head + slots);
    Store(countAt, Load<uint32_t>(countAt) + 1);
    if (fault != NO_HEAD_UPDATE) Store(headAt, head + slots);
    if (fault != NO_DOORBELL && fault != DOORBELL_FIRST) {
      Store(At<uint64_t>(sq + 32), head + slots - (fault == SHORT_DOORBELL));
    }
  }
  if (fault == NO_DRAIN) return;

  const uint32_t count = Load<uint32_t>(countAt), entries = At<uint32_t>(cq + 48);
  const uint32_t first = fault == NO_CQ_TAIL_READ ? 0 : Load<uint32_t>(cqTailAt);
  for (uint32_t tail = first; fault != NO_POLL && tail != count; ++tail) {
    const auto fetch = [&] {
      Order<HardEvent::S_MTE2>();
      DataCopy(Staged(ENTRY_AT), Words(At<uint64_t>(cq + 8) + tail % entries * 64), 16);
      Order<HardEvent::MTE2_S>();
      return Staged(ENTRY_AT).GetValue(0);
    };
    uint32_t word = fetch();
    while (fault != NO_OWNER_TEST && (word >> 2 & 1) == (tail / entries & 1)) word = fetch();
    if (fault != NO_STATUS_TEST && fault != NO_OWNER_TEST && word >> 16) return;
  }
  if (fault != NO_CQ_TAIL) Store(cqTailAt, count);
  if (fault != NO_CQ_DOORBELL) Store(At<uint64_t>(cq + 32), (count + (fault == CQ_DOORBELL_AHEAD)) & 0xFFFFFF);
  if (fault != NO_SQ_TAIL) Store(sqTailAt, count);
}
