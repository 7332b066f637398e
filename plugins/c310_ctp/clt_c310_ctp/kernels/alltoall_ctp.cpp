// clt-chip: c310
// Reference alltoall over CTP: one write-with-notify to each peer, straight from the input into that peer's window.
//
// A window has two banks, which launches use in turn. A rank finishes a launch only once every peer has started it, so
// it is never two launches ahead, and no acknowledgement is needed.
#include "kernel_operator.h"

using namespace AscendC;

namespace {
constexpr uint32_t FLAG_BYTES = 64, CHUNK = 128 * 1024;

// A bank holds one flag for each sender, then one share for each.
struct Bank {
  uint64_t start, shareBytes;
  uint32_t ranks;

  GM_ADDR Flag(uint64_t window, uint32_t sender) const { return (GM_ADDR)(window + start + sender * FLAG_BYTES); }
  GM_ADDR Share(uint64_t window, uint32_t sender) const { return Flag(window, ranks) + sender * shareBytes; }
};

GlobalTensor<uint8_t> Bytes(GM_ADDR address) {
  GlobalTensor<uint8_t> bytes;
  bytes.SetGlobalBuffer(address);
  return bytes;
}

void Copy(GM_ADDR to, GM_ADDR from, uint64_t bytes, const LocalTensor<uint8_t> &chunk) {
  for (uint64_t done = 0; done < bytes; done += CHUNK) {
    const DataCopyExtParams burst{1, uint32_t(min(bytes - done, CHUNK)), 0, 0, 0};
    DataCopyPad(chunk, Bytes(from + done), burst, {false, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(Bytes(to + done), chunk, burst);
    PipeBarrier<PIPE_ALL>();
  }
}
}  // namespace

// `channels` and `windows` have one entry for each rank. `launch` counts from 1.
extern "C" __global__ __aicore__ void ctp_all_to_all(const __gm__ ChannelHandle *channels,
                                                     const __gm__ uint64_t *windows, GM_ADDR input, GM_ADDR output,
                                                     uint32_t rank, uint32_t ranks, uint64_t bytes, uint64_t launch) {
  TPipe pipe;
  TBuf<> workspace, chunk;
  pipe.InitBuffer(workspace, HCOMM_UB_BUF_SIZE);
  pipe.InitBuffer(chunk, CHUNK);
  Hcomm<COMM_PROTOCOL_UBC_CTP> hcomm;
  if (hcomm.Init(workspace.Get<uint8_t>(), HCOMM_UB_BUF_SIZE) != HCOMM_SUCCESS) Trap();

  const uint64_t shareBytes = (bytes + FLAG_BYTES - 1) / FLAG_BYTES * FLAG_BYTES;
  const Bank bank{launch % 2 * ranks * (FLAG_BYTES + shareBytes), shareBytes, ranks};
  // Each peer belongs to one block, so no two blocks share a queue.
  const uint32_t first = GetBlockIdx(), step = GetBlockNum();

  for (uint32_t peer = first; peer < ranks; peer += step) {
    if (peer == rank) continue;
    GM_ADDR to = bank.Share(windows[peer], rank);
    GM_ADDR flag = bank.Flag(windows[peer], rank);
    if (hcomm.WriteWithNotifyNbi(channels[peer], to, input + peer * bytes, bytes, flag, launch) != HCOMM_SUCCESS) {
      Trap();
    }
  }
  for (uint32_t peer = first; peer < ranks; peer += step) {
    GM_ADDR share = input + rank * bytes;
    if (peer != rank) {
      while (ld_dev((__gm__ uint64_t *)bank.Flag(windows[rank], peer), 0) != launch) {}
      share = bank.Share(windows[rank], peer);
    }
    Copy(output + peer * bytes, share, bytes, chunk.Get<uint8_t>());
  }
  // The host rewrites the input once the kernel returns.
  for (uint32_t peer = first; peer < ranks; peer += step) {
    if (peer != rank && hcomm.Drain(channels[peer]) != HCOMM_SUCCESS) Trap();
  }
}
