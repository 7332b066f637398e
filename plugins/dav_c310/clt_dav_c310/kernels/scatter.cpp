// clt-chip: c310
// Reference scatter with HCCL's ABI. The root pushes each share into its owner's staging buffer.
#include "block.h"

namespace {
// Every rank signals every rank, although only the root's flag announces data: the closing barrier relies on that.
__attribute__((noinline)) void Scatter(const Launch &launch) {
  Block block(launch, Ending::BARRIER);
  const uint32_t rank = launch.rank;
  block.ForOwnPeers([&](uint32_t peer) {
    if (rank == launch.root) block.Copy(block.Staging(peer), launch.input + peer * launch.inputStride, launch.Bytes());
    block.Raise(peer, rank);
  });
  block.ForOwnPeers([&](uint32_t peer) {
    block.AwaitRaised(rank, peer);
    if (peer == launch.root) block.Copy(launch.output, block.Staging(rank), launch.Bytes());
  });
  block.Finish();
}
}  // namespace

#define ENTRY(T) \
  extern "C" __global__ __aicore__ void aiv_scatter_##T(PARAMETERS) { Scatter(LAUNCH(T)); }
FOR_COPY_TYPES(ENTRY)
