// TPipe: resets the core, and hands out the local buffer and event ids.
#pragma once

#include "sync.h"
#include "tensor.h"

namespace AscendC {
class TPipe;

namespace Detail {
constexpr TEventID NO_EVENT = -1;

// One buffer of a queue.
struct Buffer {
  uint32_t address, bytes;
  bool taken;
#if __NPU_ARCH__ == 2201
  HardEvent freedKind;
  TEventID filled, freed;  // set and not yet waited for
#else
  MutexID lock;
#endif
};

inline TPipe *currentPipe;
}  // namespace Detail

inline TPipe *GetTPipePtr() { return Detail::currentPipe; }

inline void InitSocState() {
  set_atomic_none();
  set_mask_norm();
#if __NPU_ARCH__ == 3510
  constexpr uint64_t KEPT = uint64_t{1} << 48, DEFAULTS = uint64_t{1} << 60 | 8, ONE_BY_ONE = 1 << 21 | 1;
  set_ctrl((get_ctrl() & KEPT) | DEFAULTS);
#endif
  set_vector_mask(UINT64_MAX, UINT64_MAX);
#if __NPU_ARCH__ == 3510
  set_loop_size_ubtoout(ONE_BY_ONE);
  set_loop_size_outtoub(ONE_BY_ONE);
  set_st_atomic_cfg(0x24);
#endif
}

// Scratch space with no synchronisation of its own.
template <TPosition position = TPosition::VECCALC> class TBuf {
 public:
  template <class T> LocalTensor<T> Get() const { return {nullptr, address_, bytes_}; }
  template <class T> LocalTensor<T> Get(uint32_t count) const { return GetWithOffset<T>(count, 0); }
  template <class T> LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset) const {
    return {position, address_ + byteOffset, count};
  }

 private:
  friend class TPipe;
  uint32_t address_, bytes_;
};

class TPipe {
 public:
  TPipe() {
    InitSocState();
    Init();
  }
  TPipe(const TPipe &) = delete;
  ~TPipe() {
    if (!destroyed_) Destroy();
  }

  void Init() {
    ForgetAllocations();
    destroyed_ = false;
    Detail::currentPipe = this;
  }
  void Destroy() {
    destroyed_ = true;
    ConsumeFreeEvents();
#ifndef __ASCENDC_ENABLE_SUPER_KERNEL__
    pipe_barrier(PIPE_ALL);
#endif
  }
  void Reset() {
    ConsumeFreeEvents();
#if __NPU_ARCH__ == 3510
    get_buf(PIPE_V, 0, true);
    rls_buf(PIPE_V, 0, true);
    get_buf(PIPE_MTE3, 0, false);
    rls_buf(PIPE_MTE3, 0, false);
    pipe_barrier(PIPE_MTE2);
    pipe_barrier(PIPE_MTE3);
#endif
    InitSocState();
    ForgetAllocations();
  }

  template <TPosition position> bool InitBuffer(TBuf<position> &buffer, uint32_t bytes) {
    buffer.bytes_ = WholeBlocks(bytes);
    buffer.address_ = Reserve(buffer.bytes_);
    return true;
  }
  template <class Queue> bool InitBuffer(Queue &queue, uint8_t count, uint32_t bytes) {
    if (bufferCount_ + count > MAX_BUFFERS) trap();  // Too many queue buffers.
    queue.buffers_ = buffers_ + bufferCount_;
    queue.bufferCount_ = count;
    for (uint8_t i = 0; i < count; ++i) {
      Detail::Buffer &buffer = buffers_[bufferCount_++];
      buffer.bytes = WholeBlocks(bytes);
      buffer.address = Reserve(buffer.bytes);
      buffer.taken = false;
#if __NPU_ARCH__ == 2201
      buffer.freedKind = Queue::FREED;
      buffer.filled = buffer.freed = Detail::NO_EVENT;
#else
      buffer.lock = AllocMutexID();
#endif
    }
    return true;
  }

  // The lowest id that is not allocated. It stays free.
  TEventID FetchEventID(HardEvent event) { return sff0(EventsInUse(event)); }
  template <HardEvent event> TEventID FetchEventID() { return FetchEventID(event); }
  template <HardEvent event> TEventID AllocEventID() {
    const TEventID id = FetchEventID(event);
    EventsInUse(event) = sbitset1(EventsInUse(event), id);
    return id;
  }
  template <HardEvent event> void ReleaseEventID(TEventID id) { EventsInUse(event) = sbitset0(EventsInUse(event), id); }

 private:
  static constexpr uint32_t MAX_BUFFERS = 64;

  static uint32_t WholeBlocks(uint32_t bytes) { return (bytes + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE; }
  // As in the vendor's library, reserving too much is no error: only an access past the end is.
  uint32_t Reserve(uint32_t bytes) { return (reserved_ += bytes) - bytes; }
  uint8_t &EventsInUse(HardEvent event) { return events_[Detail::SourceOf(event)][Detail::DestinationOf(event)]; }

  void ForgetAllocations() {
    reserved_ = bufferCount_ = 0;
    __builtin_memset(events_, 0, sizeof events_);
#if __NPU_ARCH__ == 3510
    Detail::locksInUse = 0;
#endif
  }
  void ConsumeFreeEvents() {
#if __NPU_ARCH__ == 2201
    for (Detail::Buffer *buffer = buffers_; buffer != buffers_ + bufferCount_; ++buffer) {
      if (buffer->freed == Detail::NO_EVENT) continue;
      if (buffer->freedKind != HardEvent::V_V) {
        wait_flag(Detail::SourceOf(buffer->freedKind), Detail::DestinationOf(buffer->freedKind), buffer->freed);
      }
      buffer->freed = Detail::NO_EVENT;
    }
#endif
  }

  Detail::Buffer buffers_[MAX_BUFFERS];
  uint32_t bufferCount_, reserved_;
  uint8_t events_[PIPE_ALL][PIPE_ALL];  // a bit for each allocated id
  bool destroyed_;
};
}  // namespace AscendC
