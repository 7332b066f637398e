// C220 moves and flags for the algorithms. Every helper drains the pipes, so that only a kernel's `fault` races.
#pragma once
#include "kernel_operator.h"

using Table = const __gm__ uint64_t*;
constexpr uint64_t SLOT = 32, SENT = 0x8000, SEEN = 0x8100, SPARE = 0x9000;

#define KERNEL(name)                                                                                       \
  extern "C" __global__ __aicore__ int name(GM_ADDR input, GM_ADDR output, GM_ADDR flags, GM_ADDR work,    \
                                            Table inputs, Table outputs, Table peers, Table works,         \
                                            uint32_t rank, uint32_t ranks, uint32_t launch, uint32_t size, \
                                            uint32_t fault)

template <class T = int32_t> inline volatile __ubuf__ T& held(uint64_t offset) { return *(volatile __ubuf__ T*)offset; }
inline __ubuf__ uint8_t* local(uint64_t offset) { return (__ubuf__ uint8_t*)offset; }
inline GM_ADDR at(Table table, uint32_t rank) { return (GM_ADDR)table[rank]; }
inline void drain() { pipe_barrier(PIPE_ALL); }

inline void fetch(uint64_t to, GM_ADDR from, uint32_t bytes) {
  copy_gm_to_ubuf(local(to), from, 0, 1, bytes / 32, 0, 0);
  drain();
}

inline void put(GM_ADDR to, uint64_t from, uint32_t bytes) {
  drain();
  copy_ubuf_to_gm(to, local(from), 0, 1, bytes / 32, 0, 0);
  drain();
}

inline void copy(GM_ADDR to, GM_ADDR from, uint32_t bytes) {
  fetch(0, from, bytes);
  put(to, 0, bytes);
}

inline void accumulate(GM_ADDR to, GM_ADDR from, uint32_t bytes) {
  AscendC::SetAtomicAdd<int32_t>();
  copy(to, from, bytes);
  AscendC::SetAtomicNone();
}

// The rest of the slot stays undefined.
inline void raise(GM_ADDR flag, int32_t value) {
  held(SENT) = value;
  put(flag, SENT, SLOT);
}

inline void add(GM_ADDR counter, int32_t value) {
  AscendC::SetAtomicAdd<int32_t>();
  raise(counter, value);
  AscendC::SetAtomicNone();
}

inline int32_t peek(GM_ADDR flag) {
  fetch(SEEN, flag, SLOT);
  return held(SEEN);
}

inline void reach(GM_ADDR flag, int32_t value) {
  while (peek(flag) < value) {}
}

inline void meet(GM_ADDR flags, Table peers, uint32_t rank, uint32_t ranks, int32_t value) {
  for (uint32_t peer = 0; peer < ranks; ++peer)
    if (peer != rank) raise(at(peers, peer) + rank * SLOT, value);
  for (uint32_t peer = 0; peer < ranks; ++peer)
    if (peer != rank) reach(flags + peer * SLOT, value);
}
