// Small programs on the Hcomm class. Each runs on rank 0, against rank 1 unless it says otherwise.
#include "adv_api/hcomm/hcomm.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr UrmaWqeEntry STRONG{.odr = 6, .fence = 0, .se = 0, .cqe = 1, .inlineEn = 0};
constexpr UrmaWqeEntry UNORDERED{.odr = 0, .fence = 0, .se = 0, .cqe = 1, .inlineEn = 0};
constexpr UrmaWqeEntry SILENT{.odr = 5, .fence = 1, .se = 0, .cqe = 0, .inlineEn = 0};

struct Job {
  Hcomm<> hcomm;
  const __gm__ ChannelHandle *channels;
  const __gm__ uint64_t *windows;
  GM_ADDR input;
  GM_ADDR output;
  GM_ADDR flag;  // rank 1's, in its second registered buffer
  uint32_t count;

  ChannelHandle Channel() const { return channels[1]; }
  GM_ADDR Window(uint32_t offset, uint32_t peer = 1) const { return (GM_ADDR)windows[peer] + offset; }
  template <const auto &config = URMA_DEFAULT_CFG, bool commit = true> int32_t Write(uint32_t index) {
    return hcomm.WriteNbi<commit, PIPE_S, PIPE_MTE3, config>(Channel(), Window(64 * index), input + 64 * index, 64);
  }
  int32_t Drain() { return hcomm.Drain(Channel()); }
};

#define PROGRAM(name)                                                                                              \
  static int32_t name##_body(Job &job);                                                                            \
  extern "C" __global__ __aicore__ int32_t name(const __gm__ ChannelHandle *channels, const __gm__ uint64_t *windows, \
                                                GM_ADDR input, GM_ADDR output, GM_ADDR flag, uint32_t rank,        \
                                                uint32_t count) {                                                  \
    Job job{{}, channels, windows, input, output, flag, count};                                                    \
    return rank == 0 && job.hcomm.Init((__ubuf__ uint8_t *)8, 512) == 0 ? name##_body(job) : 0;                    \
  }                                                                                                                \
  static int32_t name##_body(Job &job)

PROGRAM(write_read_notify) {
  job.Write(0);
  job.hcomm.ReadNbi(job.Channel(), job.output, job.Window(1024), 128);
  job.hcomm.WriteWithNotifyNbi(job.Channel(), job.Window(256), job.input + 64, 32, job.Window(2048), 9);
  return job.Drain();
}
PROGRAM(batch) {
  for (uint32_t index = 0; index < job.count; ++index) job.Write<URMA_DEFAULT_CFG, false>(index);
  job.hcomm.Commit(job.Channel());
  job.hcomm.Commit(job.Channel());
  return job.Drain();
}
PROGRAM(no_commit) {
  job.Write<URMA_DEFAULT_CFG, false>(0);
  return job.Drain();
}
PROGRAM(stream) {
  for (uint32_t index = 0; index < job.count; ++index) job.Write(index);
  return job.Drain();
}
PROGRAM(silent_stream) {
  for (uint32_t index = 0; index < job.count; ++index) job.Write<SILENT>(index);
  return 0;
}
// Every channel to every peer. `count` is the number of channels to each of ranks 1 and 2.
PROGRAM(every_channel) {
  for (uint32_t at = job.count; at < 3 * job.count; ++at) {
    job.hcomm.WriteNbi(job.channels[at], job.Window(64 * at, at / job.count), job.input + 64 * at, 64);
  }
  for (uint32_t at = job.count; at < 3 * job.count; ++at) job.hcomm.Drain(job.channels[at]);
  return 0;
}
PROGRAM(orders) {
  job.Write(0);
  job.Write(1);
  job.Write<UNORDERED>(2);
  job.Write<STRONG>(3);
  job.hcomm.ReadNbi(job.Channel(), job.output, job.Window(1024), 64);
  job.Write<UNORDERED>(5);
  job.Write(6);
  return job.Drain();
}
PROGRAM(atomics) {
  job.hcomm.AtomicFAA<int32_t>(job.Channel(), job.Window(2048), job.output, 5);
  job.hcomm.AtomicFAA<int32_t>(job.Channel(), job.Window(2048), job.output + 4, -2);
  job.hcomm.AtomicCAS<uint32_t>(job.Channel(), job.Window(2048), job.output + 8, 99, 1);
  job.hcomm.AtomicCAS<uint32_t>(job.Channel(), job.Window(2048), job.output + 12, 3, 7);
  job.hcomm.AtomicFAA<uint64_t>(job.Channel(), job.Window(2048), job.output + 16, 0);
  job.Drain();
  int32_t digits = 0;
  for (uint32_t at = 0; at < 5; ++at) digits = 10 * digits + ld_dev((__gm__ uint32_t *)job.output + at, 0);
  return digits;
}
// `count` bytes of data, which may be none.
PROGRAM(notify_elsewhere) {
  job.hcomm.WriteWithNotifyNbi(job.Channel(), job.Window(0), job.input, job.count, job.flag, 1);
  return job.Drain();
}
PROGRAM(outside_the_window) { return job.hcomm.WriteNbi(job.Channel(), job.Window(4096 - 63), job.input, 64); }
