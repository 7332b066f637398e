// An allreduce through Ascend C queues, in tiles that are smaller than a C310 vector register.
#include "kernel_operator.h"
using namespace AscendC;

constexpr uint32_t TILE = 24;

inline GlobalTensor<float> Floats(uint64_t address) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer((__gm__ float*)address);
  return tensor;
}

// With one rank, the vector is its own sum; it is added to zeros in tiles.
extern "C" __global__ __aicore__ void tiled_sum(uint64_t input, uint64_t output, uint64_t, uint64_t, uint64_t, uint64_t,
                                                uint64_t, uint64_t, uint32_t, uint32_t, uint32_t, uint32_t size,
                                                uint32_t fault) {
  TPipe pipe;
  TQue<QuePosition::VECIN, 2> in;
  TQue<QuePosition::VECOUT, 2> out;
  pipe.InitBuffer(in, 2, TILE * sizeof(float));
  pipe.InitBuffer(out, 2, TILE * sizeof(float));
  for (uint32_t done = 0; done < size / sizeof(float); done += TILE) {
    LocalTensor<float> term = in.AllocTensor<float>(), sum = out.AllocTensor<float>();
    DataCopy(term, Floats(input)[done], TILE);
    in.EnQue(term);
    term = in.DeQue<float>();
    Duplicate(sum, 0.0f, TILE);
    PipeBarrier<PIPE_V>();
    if (fault) in.FreeTensor(term);
    Add(sum, sum, term, TILE);
    if (!fault) in.FreeTensor(term);
    out.EnQue(sum);
    DataCopy(Floats(output)[done], out.DeQue<float>(), TILE);
    out.FreeTensor(sum);
  }
}
