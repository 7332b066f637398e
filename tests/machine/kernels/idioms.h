// What the test kernels share: C220 moves and flags, with no library in between.
#pragma once
#include "kernel_operator.h"

using Table = const __gm__ uint64_t*;
constexpr uint64_t SLOT = 32, SEND = 0x8000, POLL = 0x8100;

#define KERNEL(name)                                                                                              \
  extern "C" __global__ __aicore__ int name(GM_ADDR input, GM_ADDR output, GM_ADDR flags, Table outputs, Table peers, \
                                            uint32_t rank, uint32_t ranks, uint32_t launch)

inline __ubuf__ uint8_t* local(uint64_t offset) { return (__ubuf__ uint8_t*)offset; }
inline volatile __ubuf__ int32_t* words(uint64_t offset) { return (volatile __ubuf__ int32_t*)offset; }
inline GM_ADDR at(Table table, uint32_t rank) { return (GM_ADDR)table[rank]; }
inline void drain() { pipe_barrier(PIPE_ALL); }
inline void fetch(uint64_t to, GM_ADDR from, uint32_t bytes) { copy_gm_to_ubuf(local(to), from, 0, 1, bytes / 32, 0, 0); }
inline void put(GM_ADDR to, uint64_t from, uint32_t bytes) { copy_ubuf_to_gm(to, local(from), 0, 1, bytes / 32, 0, 0); }

inline void copy(GM_ADDR to, GM_ADDR from, uint32_t bytes) {
  fetch(0, from, bytes);
  drain();
  put(to, 0, bytes);
  drain();
}

inline void raise(GM_ADDR flag, int32_t value, int32_t second = 0) {
  for (int lane = 0; lane < 8; ++lane) words(SEND)[lane] = lane == 0 ? value : lane == 1 ? second : 0;
  drain();
  put(flag, SEND, SLOT);
  drain();
}

inline int32_t peek(GM_ADDR flag) {
  fetch(POLL, flag, SLOT);
  drain();
  return *words(POLL);
}
