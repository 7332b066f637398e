// clt-chip: c310
// Reference alltoall with HCCL's ABI. Small shares are pushed; large ones are staged and pulled.
#include "push_shares.h"

namespace {
constexpr uint64_t PUSH_LIMIT = 512 * KiB;

// Each share is cut into as many pieces as there are blocks for its rank. Slot i says that piece i of all is staged.
void PullShares(Block &block) {
  const Launch &launch = block.launch;
  const uint32_t rank = launch.rank, group = max(launch.blocks / launch.ranks, 1), pieces = launch.ranks * group;
  const uint64_t share = launch.Bytes();
  for (uint32_t slot = block.index; slot < pieces; slot += launch.blocks) {
    const uint32_t peer = slot / group;
    const auto [offset, bytes] = EvenPiece(launch, slot % group, group);
    block.Copy(block.Staging(rank) + peer * share + offset, launch.input + peer * launch.inputStride + offset, bytes);
    block.Raise(rank, slot);
  }
  for (uint32_t slot = block.index; slot < pieces; slot += launch.blocks) {
    const uint32_t peer = slot / group;
    const auto [offset, bytes] = EvenPiece(launch, slot % group, group);
    block.AwaitRaised(peer, rank * group + slot % group);
    block.Copy(launch.output + peer * launch.outputStride + offset, block.Staging(peer) + rank * share + offset, bytes);
  }
}

__attribute__((noinline)) void AllToAll(const Launch &launch) {
  Block block(launch, launch.FitsPingPong() ? Ending::PING_PONG : Ending::BARRIER);
  if (launch.blocks >= launch.ranks && launch.Bytes() <= PUSH_LIMIT) {
    PushShares(block, {0, launch.Bytes()});
  } else {
    PullShares(block);
  }
  block.Finish();
}
}  // namespace

#define ENTRY(T) \
  extern "C" __global__ __aicore__ void aiv_alltoall_##T(PARAMETERS) { AllToAll(LAUNCH(T)); }
FOR_COPY_TYPES(ENTRY)
