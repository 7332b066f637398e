// Copies a buffer to the next rank again and again, with as little scalar work in between as a loop allows.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void moves(GM_ADDR input, __gm__ uint64_t* outputs, uint32_t peer, uint32_t bytes,
                                            uint32_t rounds) {
  __ubuf__ uint8_t* local = (__ubuf__ uint8_t*)0;
  GM_ADDR output = (GM_ADDR)outputs[peer];
  for (uint32_t round = 0; round < rounds; ++round) {
    copy_gm_to_ubuf(local, input, 0, 1, bytes / 32, 0, 0);
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm(output, local, 0, 1, bytes / 32, 0, 0);
    pipe_barrier(PIPE_ALL);
  }
}
