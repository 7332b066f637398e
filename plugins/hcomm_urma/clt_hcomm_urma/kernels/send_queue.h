// Posts RDMA writes to the send queues that HcclRMAInfo describes.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

struct RmaInfo {
  uint32_t rank, ranks, queuesPerPeer, queueStride, completionQueueStride, memoryStride;
  uint64_t sendQueues, otherQueues[3], memoryRows;
};

struct RmaQueue {
  uint32_t number;
  GM_ADDR ring;
  uint32_t slotBytes, depth;
  GM_ADDR head;
  GM_ADDR tail;
  uint64_t doorbellMode;
  GM_ADDR doorbell;
  uint32_t serviceLevel;
};

struct RmaMemoryRow {
  uint32_t count, stride;
  uint64_t buffers;
};

struct RmaBuffer {
  uint64_t size, address;
  uint32_t key;
};

struct WorkRequest {
  uint32_t control, bytes, immediate, sgeCount, firstSge, remoteKey;
  GM_ADDR remote;
  uint32_t sgeBytes, localKey;
  GM_ADDR local;
};

// The order of a peer's memory row.
enum class Memory : uint32_t { LOCAL_INPUT, REMOTE_INPUT, LOCAL_OUTPUT, REMOTE_OUTPUT };

template <class T> GlobalTensor<T> TensorAt(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}

// Copies one word to global memory through the local buffer, after everything that was issued before.
template <class T> void Publish(GM_ADDR to, T value, const LocalTensor<uint8_t> &scratch) {
  const auto word = scratch.ReinterpretCast<T>();
  word.SetValue(0, value);
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(TensorAt<T>(to), word, DataCopyExtParams{1, sizeof(T), 0, 0, 0});
  PipeBarrier<PIPE_ALL>();
}

// Only one block may use a queue during a launch: nothing locks its head.
class SendQueue {
 public:
  SendQueue(const __gm__ RmaInfo *info, uint32_t peer)
      : queue_((const __gm__ RmaQueue *)(info->sendQueues + uint64_t(peer) * info->queuesPerPeer * info->queueStride)),
        memory_((const __gm__ RmaMemoryRow *)(info->memoryRows + uint64_t(peer) * info->memoryStride)) {}

  // The remote address lies in the peer's output buffer.
  __attribute__((noinline)) void Write(GM_ADDR remote, GM_ADDR local, Memory source, uint32_t bytes,
                                       const LocalTensor<uint8_t> &scratch) const {
    constexpr uint32_t RDMA_WRITE = 3, OWNER = 1 << 7, SIGNALLED = 1 << 8, ONE_SGE = 1 << 24;
    const uint32_t head = Fresh(queue_->head);
    while (head - Fresh(queue_->tail) >= queue_->depth - 1) {}

    GM_ADDR slot = queue_->ring + uint64_t(head % queue_->depth) * queue_->slotBytes;
    auto *request = (__gm__ WorkRequest *)slot;
    request->control = RDMA_WRITE | SIGNALLED | (head >> 15 & 1 ? 0 : OWNER);
    request->bytes = request->sgeBytes = bytes;
    request->immediate = request->firstSge = 0;
    request->sgeCount = ONE_SGE;
    request->remoteKey = Key(Memory::REMOTE_OUTPUT);
    request->remote = remote;
    request->localKey = Key(source);
    request->local = local;
    Flush(slot);

    const uint64_t next = uint16_t(head + 1), level = queue_->serviceLevel;
    Publish<uint64_t>(queue_->doorbell, queue_->number | next << 32 | level << 48, scratch);
    Publish<uint32_t>(queue_->head, head + 1, scratch);
  }

 private:
  static void Flush(GM_ADDR line) {
    DataCacheCleanAndInvalid<uint8_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(TensorAt<uint8_t>(line));
  }
  static uint32_t Fresh(GM_ADDR word) {
    Flush(word);
    return *(volatile __gm__ uint32_t *)word;
  }
  uint32_t Key(Memory kind) const {
    return ((const __gm__ RmaBuffer *)(memory_->buffers + uint64_t(kind) * memory_->stride))->key;
  }

  const __gm__ RmaQueue *queue_;
  const __gm__ RmaMemoryRow *memory_;
};
