// Queues of local buffers. They order a producing pipe and a consuming pipe: by events on C220, by locks on C310.
#pragma once

#include "pipe.h"

namespace AscendC {
template <TPosition source, TPosition destination, int32_t depth, auto mask = 0> class TQueBind {
  static_assert(depth > 0, "CLT's kernel_operator.h lacks in-place queues (depth 0)");
  static_assert(source != TPosition::GM || destination != TPosition::GM, "a queue needs one end in the local buffer");

  static constexpr bool BYPASS = source == TPosition::VECIN && destination == TPosition::VECOUT;
  static constexpr pipe_t PRODUCER = BYPASS || source == TPosition::GM ? PIPE_MTE2 : PIPE_V;
  static constexpr pipe_t CONSUMER = BYPASS || destination == TPosition::GM ? PIPE_MTE3 : PIPE_V;
  static constexpr HardEvent FILLED = HardEvent(Detail::Between(PRODUCER, CONSUMER));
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

  template <class T> bool EnQue(const LocalTensor<T> &tensor) {
    if (queuedCount_ == depth) trap();  // EnQue on a full queue.
    Detail::Buffer *buffer = tensor.GetBufferHandle();
    queued_[(head_ + queuedCount_++) % uint32_t{depth}] = buffer;
#if __NPU_ARCH__ == 2201
    Announce<FILLED>(buffer->filled);
#else
    PassLock<PRODUCER, true>(buffer);
#endif
    return true;
  }

  // Later work of the consumer waits for what the producer issued before EnQue.
  template <class T> LocalTensor<T> DeQue() {
    if (queuedCount_ == 0) trap();  // DeQue on an empty queue.
    --queuedCount_;
    Detail::Buffer *buffer = queued_[head_ % uint32_t{depth}];
    if constexpr (depth > 1) head_ = (head_ + 1) % depth;
#if __NPU_ARCH__ == 2201
    Await<FILLED>(buffer->filled);
#else
    PassLock<CONSUMER, false>(buffer);
#endif
    return {buffer, buffer->address, buffer->bytes};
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
  friend class TPipe;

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

  Detail::Buffer *buffers_, *queued_[depth];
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
