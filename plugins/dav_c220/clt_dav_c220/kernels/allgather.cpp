// clt-chip: c220
// Reference allgather with HCOMM's ABI. Block p pulls from rank p; the block of this rank's own number stages.
#include "rounds.h"

namespace {
constexpr uint64_t SMALL_LIMIT = 700 * KiB;

void GatherSmall(Block &block, const Launch &launch) {
  const uint32_t peer = block.index;
  if (peer >= launch.ranks) return;
  const uint64_t bytes = launch.Bytes();
  GM_ADDR share = launch.output + peer * bytes;
  if (peer == launch.rank) {
    block.Copy(launch.AlternatingStaging(peer), launch.input, bytes);
    block.Signal(launch.InputStaged(peer), launch.tag);
    block.Copy(share, launch.input, bytes);
  } else {
    block.Await(launch.InputStaged(peer), launch.tag);
    block.Copy(share, launch.AlternatingStaging(peer), bytes);
  }
}

void GatherBig(Block &block, const Launch &launch) {
  const uint32_t peer = block.index;
  const uint32_t ownCopier = launch.blocks > launch.ranks ? launch.ranks : launch.rank;
  if (peer == ownCopier) block.Copy(launch.output + launch.rank * launch.Bytes(), launch.input, launch.Bytes());
  if (peer >= launch.ranks) return;

  GM_ADDR staged = launch.stagingOf[peer];
  GM_ADDR progress = launch.Progress(peer, 0);
  GM_ADDR peersDone = launch.CounterOf(launch.rank, Counter::PEERS_DONE);
  for (StagingRound round(launch, ONE_BLK_SIZE); round.Remains(); round.Advance()) {
    if (peer == launch.rank) {
      Produce(block, staged, launch.input + round.offset, round.bytes, progress, round);
      block.Await(peersDone, (launch.ranks - 1) * round.Mark());
      block.Reset(peersDone);
    } else {
      GM_ADDR share = launch.output + peer * launch.Bytes() + round.offset;
      Follow(block, share, staged, round.bytes, round, [&] { return block.Peek(progress); });
      ExchangeDone(block, launch, peer, round);
      block.AddTo(peersDone, round.Mark());
    }
  }
}

__attribute__((noinline)) void AllGather(const Launch &launch) {
  const bool small = launch.Bytes() <= SMALL_LIMIT;
  Block block(launch, small ? Buffering::SINGLE : Buffering::DOUBLE);
  small ? GatherSmall(block, launch) : GatherBig(block, launch);
}
}  // namespace

#define ENTRY(T) \
  extern "C" __global__ __aicore__ void aiv_all_gather_##T(PARAMETERS) { AllGather(LAUNCH(T)); }
FOR_COPY_TYPES(ENTRY)
