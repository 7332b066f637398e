// Queues of local buffers. They order a producing pipe and a consuming pipe: by events on C220, by locks on C310.
#pragma once

#include "pipe.h"

namespace AscendC {
template <TPosition source, TPosition destination, int32_t depth, auto mask = 0> class TQueBind {
  static_assert(source != TPosition::GM || destination != TPosition::GM, "a queue needs one end in the local buffer");

  static constexpr bool IN_CUBE_CORE =
      (source > TPosition::GM && source < TPosition::VECIN) ||
      (destination > TPosition::GM && destination < TPosition::VECIN);
  static constexpr bool BYPASS = source == TPosition::VECIN && destination == TPosition::VECOUT;
  static constexpr pipe_t PRODUCER = BYPASS || source == TPosition::GM ? PIPE_MTE2 : PIPE_V;
  static constexpr pipe_t CONSUMER = BYPASS || destination == TPosition::GM ? PIPE_MTE3 : PIPE_V;
  static constexpr HardEvent FREED = HardEvent(Detail::Between(CONSUMER, PRODUCER));

 public:
  // Takes the next free buffer. Later work of the producer waits until the consumer has finished with it.
  template <class T> LocalTensor<T> AllocTensor() {
    Detail::Buffer *buffer = NextFree();
    buffer->taken = true;
    ++takenCount_;
#if __NPU_ARCH__ == 2201
    Await<FREED>(buffer->freed);
#else
    PassLock<PRODUCER, false>(buffer);
#endif
    return {buffer, buffer->address, buffer->bytes};
  }

  template <class T> void AllocTensor(LocalTensor<T> &tensor) { tensor = AllocTensor<T>(); }

  template <class T> bool EnQue(const LocalTensor<T> &tensor) { return Put<PRODUCER, CONSUMER>(tensor); }
  // Later work of the consumer waits for what the producer issued before EnQue.
  template <class T> LocalTensor<T> DeQue() { return Take<PRODUCER, CONSUMER, T>(); }
  // A queue of depth 0 keeps no order of its own: the caller says which tensor.
  template <class T> void DeQue(LocalTensor<T> &tensor) {
    if constexpr (depth == 0) {
      AwaitFilled<PRODUCER, CONSUMER>(tensor.GetBufferHandle());
    } else {
      tensor = DeQue<T>();
    }
  }

  // For a buffer that vector work uses between its two moves: each leg names its own two ends.
  template <TPosition from, TPosition to, class T> bool EnQue(const LocalTensor<T> &tensor) {
    return Put<from == TPosition::GM ? PIPE_MTE2 : PIPE_V, to == TPosition::GM ? PIPE_MTE3 : PIPE_V>(tensor);
  }
  template <TPosition from, TPosition to, class T> LocalTensor<T> DeQue() {
    return Take<from == TPosition::GM ? PIPE_MTE2 : PIPE_V, to == TPosition::GM ? PIPE_MTE3 : PIPE_V, T>();
  }

  template <class T> void FreeTensor(const LocalTensor<T> &tensor) {
    Detail::Buffer *buffer = tensor.GetBufferHandle();
#if __NPU_ARCH__ == 2201
    Announce<FREED>(buffer->freed);
#else
    PassLock<CONSUMER, true>(buffer);
#endif
    buffer->taken = false;
    --takenCount_;
  }

  void FreeAllEvent() {
#if __NPU_ARCH__ == 2201
    for (uint32_t i = 0; i < bufferCount_; ++i) Await<FREED>(buffers_[i].freed);
#endif
  }

  bool VacantInQue() const { return queuedCount_ < depth; }
  bool HasTensorInQue() const { return queuedCount_ > 0; }
  int32_t GetTensorCountInQue() const { return queuedCount_; }
  bool HasIdleBuffer() const { return takenCount_ < bufferCount_; }

 private:
  template <uint32_t> friend class Detail::Pool;

  template <pipe_t from, pipe_t to, class T> bool Put(const LocalTensor<T> &tensor) {
    Detail::Buffer *buffer = tensor.GetBufferHandle();
    if constexpr (depth > 0) {
      if (queuedCount_ == depth) trap();  // EnQue on a full queue.
      queued_[(head_ + queuedCount_++) % uint32_t{depth}] = buffer;
    }
#if __NPU_ARCH__ == 2201
    Announce<HardEvent(Detail::Between(from, to))>(buffer->filled);
#else
    PassLock<from, true>(buffer);
#endif
    return true;
  }
  template <pipe_t from, pipe_t to, class T> LocalTensor<T> Take() {
    static_assert(depth > 0, "DeQue on a queue of depth 0 takes the tensor as its argument");
    if (queuedCount_ == 0) trap();  // DeQue on an empty queue.
    --queuedCount_;
    Detail::Buffer *buffer = queued_[head_ % uint32_t{depth}];
    if constexpr (depth > 1) head_ = (head_ + 1) % depth;
    AwaitFilled<from, to>(buffer);
    return {buffer, buffer->address, buffer->bytes};
  }
  template <pipe_t from, pipe_t to> static void AwaitFilled(Detail::Buffer *buffer) {
#if __NPU_ARCH__ == 2201
    Await<HardEvent(Detail::Between(from, to))>(buffer->filled);
#else
    PassLock<to, false>(buffer);
#endif
  }

  Detail::Buffer *NextFree() {
    if (!HasIdleBuffer()) trap();  // AllocTensor with no free buffer: the vendor's library would spin for ever.
    for (;;) {
      Detail::Buffer *buffer = buffers_ + cursor_;
      cursor_ = cursor_ + 1 == bufferCount_ ? 0 : cursor_ + 1;
      if (!buffer->taken) return buffer;
    }
  }

#if __NPU_ARCH__ == 2201
  template <HardEvent event> static void Announce(TEventID &pending) {
    const TEventID id = pending = GetTPipePtr()->AllocEventID<event>();
    SetFlag<event>(id);
  }
  template <HardEvent event> static void Await(TEventID &pending) {
    const TEventID id = pending;
    if (id == Detail::NO_EVENT) return;
    pending = Detail::NO_EVENT;
    GetTPipePtr()->ReleaseEventID<event>(id);
    WaitFlag<event>(id);
  }
#else
  // Mode 0 holds `pipe` back until the lock's earlier releases; mode 1 lets it run on.
  template <pipe_t pipe, bool mode> static void PassLock(const Detail::Buffer *buffer) {
    const MutexID lock = buffer->lock;
    get_buf(pipe, lock, mode);
    rls_buf(pipe, lock, mode);
  }
#endif

  Detail::Buffer *buffers_, *queued_[depth > 0 ? depth : 1];
  uint32_t bufferCount_ = 0, takenCount_ = 0, cursor_ = 0, queuedCount_ = 0, head_ = 0;
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, mask> {};

// An event for each `SetFlag`, under an id that the caller picks.
template <pipe_t source, pipe_t destination> struct TQueSync {
  void SetFlag(TEventID id) { AscendC::SetFlag<HardEvent(Detail::Between(source, destination))>(id); }
  void WaitFlag(TEventID id) { AscendC::WaitFlag<HardEvent(Detail::Between(source, destination))>(id); }
};
}  // namespace AscendC
