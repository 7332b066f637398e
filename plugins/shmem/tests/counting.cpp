// A barrier of one PE's cores in software. As in SHMEM's, every core keeps the count in the same cached word, and
// only a quiet or the return writes it back.
#include "../clt_shmem/kernels/symmetric.h"

inline void Meet() {
  const uint64_t slots = At<uint64_t>(STATE + 32872), counter = At<uint64_t>(STATE + 32880);
  const uint32_t count = At<volatile uint32_t>(counter) + 1;
  StoreAndFlush(slots + LINE * GetBlockIdx(), count);
  for (uint32_t core = 0; core < GetBlockNum(); ++core) AwaitBarrier(slots + LINE * core, count);
  At<volatile uint32_t>(counter) = count;
}

inline void QuietOn(uint32_t core) {
  if (GetBlockIdx() != core) return;
  PipeBarrier<PIPE_ALL>();
  DataCacheCleanAndInvalid<uint8_t, CacheLine::ENTIRE_DATA_CACHE, DcciDst::CACHELINE_OUT>(TensorAt<uint8_t>(STATE));
}

extern "C" __global__ __aicore__ void meet() {
  Meet();
  Meet();
  QuietOn(0);
  Meet();
  QuietOn(1);
  Meet();
}
