// Hcomm over CTP, with the memory accesses of CANN 9.2 in their order. Like that version, it counts a request that
// asks for no completion entry (so a later Drain never ends), and does not wrap a two-slot request round the ring.
// Where that version's Drain gives up after a million polls, this one goes on, so that CLT reports the hang.
// Define CLT_NO_HCOMM to bring another implementation.
#pragma once
#ifndef CLT_NO_HCOMM

#include "basic/data_copy.h"
#include "basic/pipe.h"
#include "hcomm_channel.h"

namespace AscendC {
constexpr int32_t HCOMM_SUCCESS = 0, HCOMM_FAILED = -1;
constexpr uint32_t HCOMM_UB_BUF_SIZE = 512;

// `odr` is the execution order (0 none, 1 relaxed, 2 strong), plus 4 if completions come in order.
struct UrmaWqeEntry {
  uint32_t odr : 3, fence : 1, se : 1, cqe : 1, inlineEn : 1;
};
inline constexpr UrmaWqeEntry URMA_DEFAULT_CFG{5, 1, 0, 1, 0};

// The pipe parameters are accepted and ignored, as on the device.
#define ASCENDC_CTP_POST \
  bool commit = true, pipe_t commitPipe = PIPE_S, pipe_t reqPipe = PIPE_MTE3, const auto &config = URMA_DEFAULT_CFG

template <CommProtocol protocol = COMM_PROTOCOL_UBC_CTP> class Hcomm {
  static_assert(protocol == COMM_PROTOCOL_UBC_CTP, "Hcomm: CLT has only COMM_PROTOCOL_UBC_CTP");

 public:
  int32_t Init(__ubuf__ uint8_t *workspace, uint32_t bytes) {
    return Adopt((uint64_t(workspace) + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE, bytes);
  }
  template <class T> int32_t Init(const LocalTensor<T> &workspace, uint32_t bytes) {
    return bytes > workspace.GetSize() ? HCOMM_FAILED : Adopt(workspace.GetPhyAddr(), bytes);
  }

  template <ASCENDC_CTP_POST> int32_t WriteNbi(ChannelHandle channel, GM_ADDR to, GM_ADDR from, uint64_t bytes) {
    return PostSend<WRITE, commit>(channel, FlagByte(config), to, from, bytes);
  }
  template <ASCENDC_CTP_POST> int32_t ReadNbi(ChannelHandle channel, GM_ADDR to, GM_ADDR from, uint64_t bytes) {
    return PostSend<READ, commit>(channel, FlagByte(config), from, to, bytes);
  }
  template <ASCENDC_CTP_POST>
  int32_t WriteWithNotifyNbi(ChannelHandle channel, GM_ADDR to, GM_ADDR from, uint64_t bytes, GM_ADDR notify,
                             uint64_t value) {
    return PostSend<WRITE_WITH_NOTIFY, commit>(channel, FlagByte(config), to, from, bytes, uint64_t(notify), value);
  }
  template <class T, ASCENDC_CTP_POST> int32_t AtomicFAA(ChannelHandle channel, GM_ADDR word, GM_ADDR old, T addend) {
    return PostSend<FETCH_AND_ADD, commit, Operand<T>>(channel, FlagByte(config), word, old, sizeof(T), addend);
  }
  template <class T, ASCENDC_CTP_POST>
  int32_t AtomicCAS(ChannelHandle channel, GM_ADDR word, GM_ADDR old, T expected, T desired) {
    return PostSend<COMPARE_AND_SWAP, commit, Operand<T>>(channel, FlagByte(config), word, old, sizeof(T), desired,
                                                          expected);
  }

  // One doorbell for everything posted so far.
  template <pipe_t pipe = PIPE_S> int32_t Commit(ChannelHandle channel) {
    const auto *queue = Entity(channel)->send;
    st_dev(uint32_t(ld_dev((__gm__ uint32_t *)queue->headAndCount, 0)), queue->doorbell, 0);
    return HCOMM_SUCCESS;
  }
  // Waits for everything posted so far. It does not commit.
  template <pipe_t pipe = PIPE_MTE3> int32_t Drain(ChannelHandle channel) {
    return PollCq(channel, ld_dev(Entity(channel)->send->headAndCount, 0) >> 32);
  }

 private:
  enum Opcode : uint32_t { WRITE = 3, WRITE_WITH_NOTIFY = 5, READ = 6, COMPARE_AND_SWAP = 7, FETCH_AND_ADD = 11 };
  static constexpr uint32_t ENTRY_AT = 128 / sizeof(uint32_t);  // a completion entry is staged after the request
  static constexpr uint32_t NEARLY_FULL = 10, REAPED_AT_ONCE = 100;

  template <class T>
  using Operand = std::enable_if_t<Detail::isOneOf<T, int32_t, uint32_t, int64_t, uint64_t>, Detail::Unsigned<sizeof(T)>>;

  static constexpr uint32_t FlagByte(const UrmaWqeEntry &config) {
    return config.odr | config.fence << 3 | config.se << 4 | config.cqe << 5 | config.inlineEn << 6;
  }
  static const __gm__ Detail::CtpChannel *Entity(ChannelHandle channel) {
    return (const __gm__ Detail::CtpChannel *)channel;
  }
  static GlobalTensor<uint32_t> Words(GM_ADDR address) {
    GlobalTensor<uint32_t> words;
    words.SetGlobalBuffer((__gm__ uint32_t *)address);
    return words;
  }
  template <HardEvent event> static void Order() {
    const TEventID id = GetTPipePtr() ? GetTPipePtr()->FetchEventID(event) : 0;
    SetFlag<event>(id);
    WaitFlag<event>(id);
  }

  int32_t Adopt(uint32_t address, uint32_t bytes) {
    if (bytes < HCOMM_UB_BUF_SIZE) return HCOMM_FAILED;
    workspace_ = {nullptr, address, bytes};
    return HCOMM_SUCCESS;
  }
  template <class T> void Put(uint32_t offset, T value) const {
    workspace_.template ReinterpretCast<T>().SetValue(offset / sizeof(T), value);
  }

  static const __gm__ Detail::CtpBuffer *Holding(ChannelHandle channel, uint64_t address, uint64_t bytes) {
    const auto *buffer = Entity(channel)->remoteBuffers;
    for (uint32_t left = buffer ? Entity(channel)->remoteBufferCount : 0; left; --left, ++buffer) {
      if (address >= buffer->address && bytes <= buffer->size && address - buffer->address <= buffer->size - bytes) {
        return buffer;
      }
    }
    return nullptr;
  }

  // `first` and `second` are a notify's address and value, or an atomic's operands.
  template <Opcode opcode, bool commit, class T = uint64_t>
  int32_t PostSend(ChannelHandle channel, uint32_t flags, GM_ADDR remote, GM_ADDR local, uint64_t bytes,
                   uint64_t first = 0, uint64_t second = 0) {
    const auto *buffer = Holding(channel, uint64_t(remote), bytes);
    if (!buffer) return HCOMM_FAILED;
    const auto *queue = Entity(channel)->send;
    const uint64_t position = ld_dev(queue->headAndCount, 0);
    const uint32_t head = position, count = position >> 32;
    const uint32_t tail = ld_dev(queue->tail, 0), entries = Entity(channel)->completions->depth;
    if ((count + NEARLY_FULL) % entries == tail % entries) PollCq(channel, min(tail + REAPED_AT_ONCE, count));

    constexpr uint32_t TOKEN_ENABLED = 1 << 28, TO_A_JETTY = 1 << 29, ONE_SGE = 1 << 24;
    const uint64_t token = buffer->tokenId & 0xFFFFF;
    Put<uint32_t>(0, flags << 16 | TOKEN_ENABLED | TO_A_JETTY | uint32_t((head & queue->depth) == 0) << 31);
    Put<uint32_t>(4, opcode << 8);
    Put<uint64_t>(8, (queue->tpId & 0xFFFFFF) | ONE_SGE | token << 32);
    Put<uint64_t>(16, queue->remoteEid[0]);
    Put<uint64_t>(24, queue->remoteEid[1]);
    Put<uint32_t>(32, buffer->tokenValue);
    Put<uint64_t>(40, uint64_t(remote));
    constexpr uint32_t sge = opcode == WRITE_WITH_NOTIFY ? 80 : 48;
    Put<uint32_t>(sge, bytes);
    Put<uint64_t>(sge + 8, uint64_t(local));
    if constexpr (opcode == WRITE_WITH_NOTIFY) {
      Put<uint64_t>(48, token | uint64_t(buffer->tokenValue) << 32);
      Put<uint64_t>(56, first);
      Put<uint64_t>(64, second);
    }
    if constexpr (opcode == FETCH_AND_ADD || opcode == COMPARE_AND_SWAP) Put<T>(64, first);
    if constexpr (opcode == COMPARE_AND_SWAP) Put<T>(64 + sizeof(T), second);

    constexpr uint32_t slots = opcode == WRITE || opcode == READ ? 1 : 2;
    Order<HardEvent::S_MTE3>();
    DataCopy(Words(queue->ring + queue->slotBytes * (head % queue->depth)), workspace_,
             slots * queue->slotBytes / sizeof(uint32_t));
    Order<HardEvent::MTE3_S>();
    st_dev(uint64_t(count + 1) << 32 | uint32_t(head + slots), queue->headAndCount, 0);
    if constexpr (commit) st_dev(head + slots, queue->doorbell, 0);
    return HCOMM_SUCCESS;
  }

  int32_t PollCq(ChannelHandle channel, uint32_t count) {
    if (count == 0) return HCOMM_SUCCESS;
    const auto *queue = Entity(channel)->completions;
    uint32_t tail = ld_dev(queue->tail, 0);
    for (; tail != count; ++tail) {
      const auto entry = Words(queue->ring + queue->entryBytes * (tail & (queue->depth - 1)));
      const uint32_t staleOwner = tail / queue->depth & 1;
      uint32_t word;
      do {
        Order<HardEvent::S_MTE2>();
        DataCopy(workspace_[ENTRY_AT], entry, queue->entryBytes / sizeof(uint32_t));
        Order<HardEvent::MTE2_S>();
        word = workspace_.GetValue(ENTRY_AT);
      } while ((word >> 2 & 1) == staleOwner);
      if (word >> 16) return HCOMM_FAILED;  // the status and the substatus
    }
    st_dev(tail, queue->tail, 0);
    st_dev(tail & 0xFFFFFF, queue->doorbell, 0);
    st_dev(tail, Entity(channel)->send->tail, 0);
    return HCOMM_SUCCESS;
  }

  LocalTensor<uint32_t> workspace_;
};

#undef ASCENDC_CTP_POST
}  // namespace AscendC

#endif
