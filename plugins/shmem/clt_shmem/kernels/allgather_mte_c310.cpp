// clt-chip: c310
#include "allgather_mte.h"

extern "C" __global__ __aicore__ void shmem_allgather(uint64_t fftsBase, GM_ADDR input, GM_ADDR output, uint64_t bytes) {
  Allgather(fftsBase, input, output, bytes);
}
