// Carries out a table of steps, so that a test can post any bytes and leave out any step.
#include "kernel_operator.h"
using namespace AscendC;

enum Kind : uint64_t { END, STORE, FLUSH, SEND, SEND_UNORDERED, UNCACHED, AWAIT, LOAD, RESULT };

struct Step {
  uint64_t kind, address, size, mask, words[16];
};

template <class T> GlobalTensor<T> Tensor(uint64_t address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}

template <class T> volatile __gm__ T &At(uint64_t address) { return *(volatile __gm__ T *)address; }

static void Flush(uint64_t line) {
  DataCacheCleanAndInvalid<uint8_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(Tensor<uint8_t>(line));
}

extern "C" __global__ __aicore__ uint64_t script(__gm__ Step *step) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 4096);
  uint64_t result = 0;
  for (uint32_t sends = 0; step->kind != END; ++step) {
    const uint64_t address = step->address, size = step->size;
    switch (step->kind) {
      case STORE:
        if (size == 1) At<uint8_t>(address) = step->words[0];
        if (size == 4) At<uint32_t>(address) = step->words[0];
        for (uint32_t word = 0; word < size / 8; ++word) At<uint64_t>(address + 8 * word) = step->words[word];
        break;
      case FLUSH: Flush(address); break;
      case SEND:
      case SEND_UNORDERED: {
        const auto staged = buffer.Get<uint64_t>()[sends++ % 32 * 16];
        for (uint32_t word = 0; 8 * word < size; ++word) staged.SetValue(word, step->words[word]);
        SetFlag<HardEvent::S_MTE3>(0);
        WaitFlag<HardEvent::S_MTE3>(0);
        DataCopyPad(Tensor<uint64_t>(address), staged, DataCopyExtParams{1, uint32_t(size), 0, 0, 0});
        if (step->kind == SEND) PipeBarrier<PIPE_ALL>();
        break;
      }
      case UNCACHED:
        if (size == 4) st_dev(uint32_t(step->words[0]), (__gm__ uint32_t *)address, 0);
        if (size == 8) st_dev(step->words[0], (__gm__ uint64_t *)address, 0);
        break;
      case AWAIT:
        do Flush(address);
        while ((At<uint64_t>(address) & step->mask) != step->words[0]);
        break;
      case LOAD:
        Flush(address);
        (void)uint32_t(At<uint32_t>(address));
        break;
      case RESULT:
        Flush(address);
        result = size == 4 ? At<uint32_t>(address) : At<uint64_t>(address);
        break;
    }
  }
  return result;
}
