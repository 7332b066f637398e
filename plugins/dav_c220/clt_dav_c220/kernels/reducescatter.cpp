// clt-chip: c220
// Reference reduce-scatter with HCOMM's ABI. The output starts as the rank's own share of its input, and the shares
// that it pulls from its peers are added by atomic moves.
#include "pairwise.h"
#include "reducing.h"

namespace {
constexpr uint64_t SMALL_LIMIT = 190 * KiB, MID_LIMIT = 2 * MiB, HALF_OF_STAGING = 16 * MiB;

// Block p stages the share for rank p, and pulls the share from rank p.
void ReduceAtOnce(Block &block, const Launch &launch, HcclDataType type) {
  const uint32_t rank = launch.rank, peer = block.index;
  const uint64_t bytes = launch.Bytes();
  if (peer >= launch.ranks) return;
  // Shares that do not fit one half of the buffer must wait until no peer reads the other half any more.
  const bool fits = launch.ranks * bytes <= HALF_OF_STAGING;
  const auto staging = [&](uint32_t owner) {
    return fits ? launch.AlternatingStaging(owner) : launch.stagingOf[owner];
  };
  GM_ADDR outputSeeded = launch.BetweenBlocks(0, Bank::ALTERNATING);
  if (peer == rank) {
    if (!fits) block.Signal(launch.InputStaged(rank), launch.tag);
    block.Copy(launch.output, launch.input + rank * bytes, bytes);
    return block.Signal(outputSeeded, launch.tag);
  }
  for (uint32_t other = 0; other < launch.ranks && !fits; ++other) block.Await(launch.InputStaged(other), launch.tag);
  block.Copy(staging(rank) + peer * bytes, launch.input + peer * bytes, bytes);
  block.Meet(launch, peer, PairFlag::SHARE_STAGED);
  block.Await(outputSeeded, launch.tag);
  {
    const Reducing reducing(launch.reduceOp, type);
    block.Copy(launch.output, staging(peer) + rank * bytes, bytes);
  }
  block.Meet(launch, peer, PairFlag::SHARE_PULLED);
}

// Block p stages the share for rank p, and block N + p follows both rank p and the seeding of the output.
void ReduceInRounds(Block &block, const Launch &launch, HcclDataType type) {
  if (launch.blocks < 2 * launch.ranks) Trap();  // A block that both staged and pulled would wait for itself.
  const uint32_t rank = launch.rank, peer = block.index % launch.ranks;
  const uint64_t bytes = launch.Bytes();
  GM_ADDR share = launch.input + peer * bytes;
  GM_ADDR seeded = launch.Progress(rank, rank);
  if (block.index == rank) {
    for (StagingRound round(launch, bytes, RoomForEach(launch)); round.Remains(); round.Advance()) {
      Produce(block, launch.output + round.offset, share + round.offset, round.bytes, seeded, round);
    }
  }
  if (peer == rank || block.index >= 2 * launch.ranks) return;
  if (block.index < launch.ranks) return StageShare(block, launch, peer, share, bytes);
  PullShare(block, launch, peer, bytes, [&](GM_ADDR room, const StagingRound &round, GM_ADDR progress) {
    const Reducing reducing(launch.reduceOp, type);
    const auto ready = [&] { return min(block.Peek(progress), block.Peek(seeded)); };
    Follow(block, launch.output + round.offset, room, round.bytes, round, ready);
  });
}

__attribute__((noinline)) void ReduceScatter(const Launch &launch, HcclDataType type) {
  Block block(launch, launch.Bytes() <= SMALL_LIMIT ? Buffering::SINGLE : Buffering::DOUBLE);
  launch.Bytes() <= MID_LIMIT ? ReduceAtOnce(block, launch, type) : ReduceInRounds(block, launch, type);
}
}  // namespace

#define ENTRY(T, type)                                                       \
  extern "C" __global__ __aicore__ void aiv_reduce_scatter_##T(PARAMETERS) { \
    ReduceScatter(LAUNCH(T), HCCL_DATA_TYPE_##type);                         \
  }
FOR_REDUCE_TYPES(ENTRY)
