// TPipe: resets the core, and hands out the local buffer and event ids.
#pragma once

#include "sync.h"
#include "tensor.h"

namespace AscendC {
class TPipe;

namespace Detail {
template <uint32_t mostBuffers> class Pool;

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
}  // namespace AscendC

// The toolkit has it at global scope, and kernels name it both ways.
inline AscendC::TPipe *GetTPipePtr() { return AscendC::Detail::currentPipe; }

namespace AscendC {
using ::GetTPipePtr;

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

  // A kernel may treat it as a queue of one buffer with nothing to wait for.
  template <class T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
  template <class T> void FreeTensor(const LocalTensor<T> &) const {}
  template <class T> void EnQue(const LocalTensor<T> &) const {}
  template <class T> LocalTensor<T> DeQue() const { return Get<T>(); }

 private:
  template <uint32_t> friend class Detail::Pool;
  uint32_t address_, bytes_;
};

namespace Detail {
// A range of the local buffer, from which queues, scratch space and smaller pools are cut.
template <uint32_t mostBuffers> class Pool {
 public:
  template <TPosition position> bool InitBuffer(TBuf<position> &buffer, uint32_t bytes) {
    if constexpr (position < TPosition::VECIN && position != TPosition::GM) ASCENDC_UNSUPPORTED("TBuf in a cube core");
    buffer.bytes_ = WholeBlocks(bytes);
    buffer.address_ = Reserve(buffer.bytes_);
    return true;
  }
  template <class Queue> bool InitBuffer(Queue &queue, uint8_t count, uint32_t bytes) {
    if constexpr (Queue::IN_CUBE_CORE) ASCENDC_UNSUPPORTED("TQue in a cube core");
    if (bufferCount_ + count > mostBuffers) trap();  // Too many queue buffers.
    queue.buffers_ = buffers_ + bufferCount_;
    queue.bufferCount_ = count;
    queue.takenCount_ = queue.cursor_ = 0;
    for (uint8_t i = 0; i < count; ++i) {
      Buffer &buffer = buffers_[bufferCount_++];
      buffer.bytes = WholeBlocks(bytes);
      buffer.address = Reserve(buffer.bytes);
      buffer.taken = false;
#if __NPU_ARCH__ == 2201
      buffer.freedKind = Queue::FREED;
      buffer.filled = buffer.freed = NO_EVENT;
#else
      buffer.lock = AllocMutexID();
#endif
    }
    return true;
  }

  template <uint32_t most> bool InitBufPool(Pool<most> &pool, uint32_t bytes) {
    pool.Start(Reserve(WholeBlocks(bytes)));
    return true;
  }
  template <uint32_t most, uint32_t other> bool InitBufPool(Pool<most> &pool, uint32_t, const Pool<other> &shared) {
    pool.Start(shared.start_);
    return true;
  }

  template <class Custom, class = typename Custom::IsCustomPool, class... Rest> bool InitBufPool(Custom &, Rest &&...) {
    ASCENDC_UNSUPPORTED("EXTERN_IMPL_BUFPOOL");
  }

 protected:
  template <uint32_t> friend class Pool;

  void Start(uint32_t address) {
    start_ = next_ = address;
    bufferCount_ = 0;
  }
  // As in the vendor's library, reserving too much is no error: only an access past the end is.
  uint32_t Reserve(uint32_t bytes) { return (next_ += bytes) - bytes; }

  // Waits for the events that FreeTensor left, and calls `release` with the kind and the id of each.
  template <class Release> void ConsumeFreeEvents(Release release) {
#if __NPU_ARCH__ == 2201
    for (Buffer *buffer = buffers_; buffer != buffers_ + bufferCount_; ++buffer) {
      if (buffer->freed == NO_EVENT) continue;
      if (buffer->freedKind != HardEvent::V_V) {
        wait_flag(SourceOf(buffer->freedKind), DestinationOf(buffer->freedKind), buffer->freed);
      }
      release(buffer->freedKind, buffer->freed);
      buffer->freed = NO_EVENT;
    }
#endif
  }

  Buffer buffers_[mostBuffers];
  uint32_t bufferCount_, start_, next_;
};

// On C310, what lets the local buffer be laid out anew.
ASCENDC_BUILTIN void FinishWithBuffers() {
#if __NPU_ARCH__ == 3510
  get_buf(PIPE_V, 0, true);
  rls_buf(PIPE_V, 0, true);
  get_buf(PIPE_MTE3, 0, false);
  rls_buf(PIPE_MTE3, 0, false);
  pipe_barrier(PIPE_MTE2);
  pipe_barrier(PIPE_MTE3);
#endif
}
}  // namespace Detail

class TPipe : public Detail::Pool<64> {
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
  void DestroyWithoutPipeAll() {
    destroyed_ = true;
    ConsumeFreeEvents([](HardEvent, TEventID) {});
  }
  void Destroy() {
    DestroyWithoutPipeAll();
#ifndef __ASCENDC_ENABLE_SUPER_KERNEL__
    pipe_barrier(PIPE_ALL);
#endif
  }
  void Reset() {
    ConsumeFreeEvents([](HardEvent, TEventID) {});
    Detail::FinishWithBuffers();
    InitSocState();
    ForgetAllocations();
  }
  // Where the part of the local buffer starts that nothing has reserved.
  uint32_t GetQueueEndAddress() const { return next_; }

  // The lowest id that is not allocated. It stays free.
  TEventID FetchEventID(HardEvent event) { return sff0(EventsInUse(event)); }
  template <HardEvent event> TEventID FetchEventID() { return FetchEventID(event); }
  template <HardEvent event> TEventID AllocEventID() {
    const TEventID id = FetchEventID(event);
    EventsInUse(event) = sbitset1(EventsInUse(event), id);
    return id;
  }
  void ReleaseEventID(HardEvent event, TEventID id) { EventsInUse(event) = sbitset0(EventsInUse(event), id); }
  template <HardEvent event> void ReleaseEventID(TEventID id) { ReleaseEventID(event, id); }

 private:
  uint8_t &EventsInUse(HardEvent event) { return events_[Detail::SourceOf(event)][Detail::DestinationOf(event)]; }

  void ForgetAllocations() {
    Start(Detail::FirstFreeByte());
    __builtin_memset(events_, 0, sizeof events_);
#if __NPU_ARCH__ == 3510
    Detail::locksInUse = 0;
#endif
  }

  uint8_t events_[PIPE_ALL][PIPE_ALL];  // a bit for each allocated id
  bool destroyed_;
};

template <TPosition, uint32_t mostBuffers = 4> class TBufPool : public Detail::Pool<mostBuffers> {
 public:
  // Ends the pool's events, before another pool uses the same bytes.
  void Reset() {
    this->ConsumeFreeEvents([](HardEvent event, TEventID id) { GetTPipePtr()->ReleaseEventID(event, id); });
    Detail::FinishWithBuffers();
#if __NPU_ARCH__ == 3510
    for (uint32_t i = 0; i < this->bufferCount_; ++i) ReleaseMutexID(this->buffers_[i].lock);
#endif
    this->Start(this->start_);
  }
};

// A pool of the kernel's own making. It compiles, but cannot be given memory.
#define EXTERN_IMPL_BUFPOOL(Pool, position, mostBuffers)                                                     \
 public:                                                                                                     \
  using IsCustomPool = void;                                                                                 \
  void Init() {}                                                                                             \
  ASCENDC_MISSING(Reset) ASCENDC_MISSING(GetBufHandle) ASCENDC_MISSING(SetCurAddr)                           \
  ASCENDC_MISSING(SetCurBufSize) ASCENDC_MISSING_AS(uint32_t, GetCurAddr) ASCENDC_MISSING_AS(uint32_t, GetCurBufSize) \
  static_assert(true)

// All of the local buffer that the TPipe has not handed out.
template <class T, TPosition position> inline bool PopStackBuffer(LocalTensor<T> &rest) {
  const uint32_t start = GetTPipePtr()->GetQueueEndAddress();
  rest = LocalTensor<T>(position, start, start < TOTAL_UB_SIZE ? (TOTAL_UB_SIZE - start) / sizeof(T) : 0);
  return true;
}
}  // namespace AscendC
