// Copies and flags. All of them pass through the local buffer.
#pragma once

#include "launch.h"

template <class T> GlobalTensor<T> Global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}

template <class T> void Load(const LocalTensor<T> &to, GM_ADDR from, uint32_t bytes) {
  if (bytes % ONE_BLK_SIZE == 0) return DataCopy(to, Global<T>(from), bytes / sizeof(T));
  DataCopyPad(to, Global<T>(from), DataCopyExtParams{1, bytes, 0, 0, 0}, {true, 0, 0, 0});
}

template <class T> void Store(GM_ADDR to, const LocalTensor<T> &from, uint32_t bytes) {
  if (bytes % ONE_BLK_SIZE == 0) return DataCopy(Global<T>(to), from, bytes / sizeof(T));
  DataCopyPad(Global<T>(to), from, DataCopyExtParams{1, bytes, 0, 0, 0});
}

class Mover {
 public:
  TPipe pipe;

  explicit Mover(uint32_t elementBytes) : elementBytes_(elementBytes) {
    TBuf<> flags;
    pipe.InitBuffer(flags, 2 * FLAG_BYTES);
    outgoing_ = flags.Get<int32_t>();
    incoming_ = outgoing_[FLAG_BYTES / sizeof(int32_t)];
    pipe.InitBuffer(chunks_, 1, CHUNK);
  }

  void Copy(GM_ADDR to, GM_ADDR from, uint64_t bytes) {
    if (to == from) return;  // an operation in place
    switch (elementBytes_) {
      case 1: return CopyAs<uint8_t>(to, from, bytes);
      case 2: return CopyAs<uint16_t>(to, from, bytes);
      default: return CopyAs<uint32_t>(to, from, bytes);
    }
  }

  // Only the queue's buffer locks order a chunk's load and its store.
  template <class T> __attribute__((noinline)) void CopyAs(GM_ADDR to, GM_ADDR from, uint64_t bytes) {
    for (uint64_t done = 0; done < bytes; done += CHUNK) {
      const uint32_t size = min(bytes - done, CHUNK);
      auto chunk = chunks_.AllocTensor<T>();
      Load(chunk, from + done, size);
      chunks_.EnQue(chunk);
      chunk = chunks_.DeQue<T>();
      Store(to + done, chunk, size);
      chunks_.FreeTensor(chunk);
    }
  }

  // The value lands after all earlier work of this block. The rest of the flag is whatever the local buffer held.
  __attribute__((noinline)) void Signal(GM_ADDR flag, int32_t value, uint32_t bytes = FLAG_BYTES) {
    PipeBarrier<PIPE_ALL>();
    outgoing_.SetValue(0, value);
    PipeBarrier<PIPE_ALL>();
    Store(flag, outgoing_, bytes);
  }

  int32_t Read(GM_ADDR flag, uint32_t bytes) {
    Load(incoming_, flag, bytes);
    PipeBarrier<PIPE_ALL>();
    return incoming_.GetValue(0);
  }

  __attribute__((noinline)) void Await(GM_ADDR flag, int32_t value) {
    while (Read(flag, FLAG_BYTES) != value) {}
  }

 private:
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> chunks_;
  LocalTensor<int32_t> outgoing_, incoming_;
  const uint32_t elementBytes_;
};
