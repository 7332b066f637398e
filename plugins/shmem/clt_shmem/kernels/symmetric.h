// SHMEM's device state, the symmetric heap, and a barrier of all PEs over load and store links.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint64_t ENTITY = 0x17FFBE000000 + 128, STATE = 0x17FFBE000000 + 0x10000;
constexpr uint32_t LINE = 64;

template <class T> __gm__ T &At(uint64_t address) { return *(__gm__ T *)address; }

inline uint32_t MyPe() { return At<uint32_t>(STATE + 4); }
inline uint32_t Pes() { return At<uint32_t>(STATE + 8); }
inline uint64_t WorldSlots() { return At<uint64_t>(STATE + 32856); }
inline uint64_t WorldCounter() { return At<uint64_t>(STATE + 32864); }

// Where a PE has what this one has at `address`.
inline uint64_t OnPe(uint64_t address, uint32_t pe) {
  return At<uint64_t>(At<uint64_t>(STATE + 32) + 8 * pe) + (address - At<uint64_t>(STATE + 16));
}

template <class T> GlobalTensor<T> TensorAt(uint64_t address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}

inline void Flush(uint64_t line) {
  DataCacheCleanAndInvalid<uint8_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(TensorAt<uint8_t>(line));
}

inline uint32_t Fresh(uint64_t word) {
  Flush(word);
  return At<volatile uint32_t>(word);
}

inline void StoreAndFlush(uint64_t word, uint32_t value) {
  At<volatile uint32_t>(word) = value;
  Flush(word);
}

// A peer may already be one barrier further.
inline void AwaitBarrier(uint64_t word, uint32_t count) {
  while (Fresh(word) - count > 1) {}
}

// Copies one word to global memory through the local buffer, after everything that was issued before.
template <class T> void Publish(uint64_t to, T value, const LocalTensor<uint8_t> &scratch) {
  const auto word = scratch.ReinterpretCast<T>();
  word.SetValue(0, value);
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(TensorAt<T>(to), word, DataCopyExtParams{1, sizeof(T), 0, 0, 0});
  PipeBarrier<PIPE_ALL>();
}

inline void UseCoreBarriers(uint64_t fftsBase) {
#if __NPU_ARCH__ == 2201
  SetSyncBaseAddr(fftsBase);
#endif
}

// Every core of every PE calls it. A PE announces itself in its own slot, and its cores share the polls of the others.
__attribute__((noinline)) inline void BarrierAll() {
  const uint32_t count = Fresh(WorldCounter()) + 1;
  SyncAll();
  if (GetBlockIdx() == 0) {
    StoreAndFlush(WorldCounter(), count);
    StoreAndFlush(WorldSlots(), count);
  }
  for (uint32_t pe = GetBlockIdx(); pe < Pes(); pe += GetBlockNum()) {
    if (pe != MyPe()) AwaitBarrier(OnPe(WorldSlots(), pe), count);
  }
  SyncAll();
}
