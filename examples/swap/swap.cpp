// swap.cpp
#include "kernel_operator.h"
using namespace AscendC;

template <HardEvent event> __aicore__ void Order() {
  SetFlag<event>(EVENT_ID0);
  WaitFlag<event>(EVENT_ID0);
}

__aicore__ GlobalTensor<int32_t> At(uint64_t address) {
  GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer((__gm__ int32_t *)address);
  return tensor;
}

extern "C" __global__ __aicore__ void swap(uint64_t input, __gm__ uint64_t *outputs, __gm__ uint64_t *flags,
                                           uint32_t rank) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 320);
  auto data = buffer.GetWithOffset<int32_t>(64, 0);
  auto sent = buffer.GetWithOffset<int32_t>(8, 256), seen = buffer.GetWithOffset<int32_t>(8, 288);

  DataCopy(data, At(input), 64);
  Order<HardEvent::MTE2_MTE3>();
  DataCopy(At(outputs[rank] + 256 * rank), data, 64);
  DataCopy(At(outputs[1 - rank] + 256 * rank), data, 64);
#ifdef MENDED
  PipeBarrier<PIPE_MTE3>();
#endif
  sent.SetValue(0, 1);
  Order<HardEvent::S_MTE3>();
  DataCopy(At(flags[1 - rank]), sent, 8);
  do {
    DataCopy(seen, At(flags[rank]), 8);
    Order<HardEvent::MTE2_S>();
  } while (seen.GetValue(0) != 1);
}
