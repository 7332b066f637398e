// Follows a plan: rows of sender, offset in its input, offset in the output, bytes, and whether to add. The hosts'
// barriers take the place of flags.
#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void pull(__gm__ uint64_t *inputs, uint64_t output, __gm__ uint32_t *plan,
                                           uint32_t rows) {
  TPipe pipe;
  const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 1024);
  for (__gm__ uint32_t *row = plan; row < plan + 5 * rows; row += 5) {
    GlobalTensor<int32_t> from, to;
    from.SetGlobalBuffer((__gm__ int32_t *)(inputs[row[0]] + row[1]));
    to.SetGlobalBuffer((__gm__ int32_t *)(output + row[2]));
    DataCopy(tile, from, row[3] / 4);
    PipeBarrier<PIPE_ALL>();
    if (row[4]) SetAtomicAdd<int32_t>();
    DataCopy(to, tile, row[3] / 4);
    PipeBarrier<PIPE_ALL>();
    SetAtomicNone();
  }
}
