// clt-chip: c220
// Reference broadcast with HCOMM's ABI. All ranks pull a small vector from the root. The chunks of a big one go to the
// other ranks in turn, which relay them. Each pair of ranks meets before and after it copies.
#include "block.h"

namespace {
constexpr uint64_t RELAYED_CHUNK = 2 * CHUNK;

void PullFromRoot(Block &block, const Launch &launch, uint32_t root) {
  const uint32_t rank = launch.rank, peer = block.index;
  if (peer == rank && rank == root) {
    block.Copy(launch.stagingOf[root], launch.input, launch.Bytes());
    block.Signal(launch.InputStaged(root), launch.tag);
  }
  if (peer == rank || peer >= launch.ranks) return;
  block.Meet(launch, peer, PairFlag::SHARE_STAGED);
  if (peer == root) {
    block.Await(launch.InputStaged(root), launch.tag);
    block.Copy(launch.output, launch.stagingOf[root], launch.Bytes());
  }
  block.Meet(launch, peer, PairFlag::SHARE_PULLED);
}

// On every rank, block b handles the chunks that the b-th of the other ranks relays.
void Relay(Block &block, const Launch &launch, uint32_t root) {
  const uint32_t rank = launch.rank, relays = launch.ranks - 1, relay = block.index + (block.index >= root);
  if (block.index >= relays) return;
  const uint32_t peer = rank == relay ? root : relay;
  block.Meet(launch, peer, PairFlag::SHARE_STAGED);
  int32_t mark = launch.tag << 15;
  for (uint64_t offset = block.index * RELAYED_CHUNK; offset < launch.Bytes(); offset += relays * RELAYED_CHUNK) {
    const uint64_t bytes = min(launch.Bytes() - offset, RELAYED_CHUNK);
    GM_ADDR from = (rank == root ? launch.input : launch.stagingOf[peer]) + offset;
    ++mark;
    if (rank != root) block.AwaitAtLeast(launch.Progress(peer, block.index), mark);
    if (rank == root || rank == relay) {
      block.Copy(launch.stagingOf[rank] + offset, from, bytes);
      block.Signal(launch.Progress(rank, block.index), mark);
      from = launch.stagingOf[rank] + offset;
    }
    if (rank != root) block.Copy(launch.output + offset, from, bytes);
  }
  block.Meet(launch, peer, PairFlag::SHARE_PULLED);
}

__attribute__((noinline)) void Broadcast(const Launch &launch, uint32_t root) {
  Block block(launch, Buffering::SINGLE);
  launch.Bytes() <= RELAYED_CHUNK ? PullFromRoot(block, launch, root) : Relay(block, launch, root);
}
}  // namespace

#define ENTRY(T) \
  extern "C" __global__ __aicore__ void aiv_broadcast_##T(PARAMETERS) { Broadcast(LAUNCH(T), root); }
FOR_COPY_TYPES(ENTRY)
