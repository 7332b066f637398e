// clt-chip: c310
// Reference allgather with HCCL's ABI. Every rank stages its input, and pulls the others'.
#include "block.h"

namespace {
constexpr uint64_t LARGE_FROM = 512 * KiB;

void Stage(Block &block, Piece piece) {
  block.Copy(block.Staging(block.launch.rank) + piece.offset, block.launch.input + piece.offset, piece.bytes);
}

void Pull(Block &block, uint32_t peer, Piece piece) {
  const Launch &launch = block.launch;
  GM_ADDR share = launch.output + peer * launch.outputStride;
  block.Copy(share + piece.offset, block.Staging(peer) + piece.offset, piece.bytes);
}

// Slot p says that rank p has staged its input, and slot N + p that it has pulled this rank's.
void GatherSmall(Block &block) {
  const Launch &launch = block.launch;
  const uint32_t rank = launch.rank, stagers = min(launch.blocks, launch.ranks);
  if (block.index < stagers) Stage(block, EvenPiece(launch, block.index, stagers));
  SyncAll();
  block.ForOwnPeers([&](uint32_t peer) { block.Raise(peer, rank); });
  block.ForOwnPeers([&](uint32_t peer) {
    block.AwaitRaised(rank, peer);
    Pull(block, peer, {0, launch.Bytes()});
    block.Raise(peer, launch.ranks + rank);
  });
  block.ForOwnPeers([&](uint32_t peer) { block.AwaitRaised(rank, launch.ranks + peer); });
}

// Slot i says that its owner has staged piece i. Each stager makes one piece for each member of a group.
void GatherLarge(Block &block) {
  const Launch &launch = block.launch;
  const uint32_t group = launch.GroupSize(), pieces = launch.ranks * group;
  if (block.index < launch.ranks) {
    for (uint32_t piece = block.index * group; piece < (block.index + 1) * group; ++piece) {
      Stage(block, EvenPiece(launch, piece, pieces));
      block.Raise(launch.rank, piece);
    }
  } else if (const uint32_t puller = block.index - launch.ranks; puller < pieces) {
    for (uint32_t piece = puller % group; piece < pieces; piece += group) {
      block.AwaitRaised(puller / group, piece);
      Pull(block, puller / group, EvenPiece(launch, piece, pieces));
    }
  }
}

__attribute__((noinline)) void AllGather(const Launch &launch) {
  Block block(launch, launch.FitsPingPong() ? Ending::PING_PONG : Ending::BARRIER);
  launch.Bytes() >= LARGE_FROM && launch.blocks >= 2 * launch.ranks ? GatherLarge(block) : GatherSmall(block);
  block.Finish();
}
}  // namespace

#define ENTRY(T) \
  extern "C" __global__ __aicore__ void aiv_all_gather_##T(PARAMETERS) { AllGather(LAUNCH(T)); }
FOR_COPY_TYPES(ENTRY)
