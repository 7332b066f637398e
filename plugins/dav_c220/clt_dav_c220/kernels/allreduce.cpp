// clt-chip: c220
// Reference allreduce with HCOMM's ABI. Every reduction is an atomic move into this rank's own memory.
#include "reducing.h"
#include "rounds.h"

namespace {
constexpr uint64_t SMALL_LIMIT = 64 * KiB, BIG_FROM = 16 * MiB;

// Rank i reduces slice i. Slices are whole 32-byte blocks, so the last ones are short or empty.
struct Slice {
  uint64_t offset, bytes;

  Slice(const Launch &launch, uint64_t total, uint32_t owner) {
    const uint64_t unit = uint64_t{ONE_BLK_SIZE} * launch.ranks;
    const uint64_t full = (total + unit - 1) / unit * ONE_BLK_SIZE;
    offset = min(owner * full, total);
    bytes = min(full, total - offset);
  }
};

// Block p adds rank p's whole vector into the output.
void ReduceSmall(Block &block, const Launch &launch, HcclDataType type) {
  const uint32_t peer = block.index, bytes = launch.Bytes();
  if (peer >= launch.ranks) return;
  GM_ADDR outputSeeded = launch.BetweenBlocks(0, Bank::ALTERNATING);
  if (peer == launch.rank) {
    block.Copy(launch.AlternatingStaging(peer), launch.input, bytes);
    block.Copy(launch.output, launch.input, bytes);
    block.Signal(launch.InputStaged(peer), launch.tag);
    block.Signal(outputSeeded, launch.tag);
    return;
  }
  block.Await(launch.InputStaged(peer), launch.tag);
  if (bytes == 0) return;
  block.Load(launch.AlternatingStaging(peer), bytes);
  block.Await(outputSeeded, launch.tag);
  const Reducing reducing(launch.reduceOp, type);
  block.Store(launch.output, bytes);
}

// Block p stages slice p, adds rank p's part of this rank's slice, and fetches slice p once rank p has reduced it.
void ReduceMid(Block &block, const Launch &launch, HcclDataType type) {
  const uint32_t rank = launch.rank, peer = block.index;
  if (peer >= launch.ranks) return;
  const Slice own(launch, launch.Bytes(), rank), theirs(launch, launch.Bytes(), peer);
  GM_ADDR local = launch.AlternatingStaging(rank);
  GM_ADDR remote = launch.AlternatingStaging(peer);
  GM_ADDR ownStaged = launch.BetweenBlocks(0, Bank::ALTERNATING);
  GM_ADDR contributions = launch.CounterOf(rank, Counter::MID_REDUCED, Bank::ALTERNATING);

  block.Copy(local + theirs.offset, launch.input + theirs.offset, theirs.bytes);
  if (peer == rank) {
    // Nothing tells this rank when its peers have seen the counter, so it is reset before its next use.
    block.Reset(contributions);
    block.Signal(ownStaged, launch.tag);
  } else {
    block.Signal(launch.Between(rank, peer, PairFlag::SLICE_STAGED, Bank::ALTERNATING), launch.tag);
    block.Await(launch.Between(peer, rank, PairFlag::SLICE_STAGED, Bank::ALTERNATING), launch.tag);
    block.Await(ownStaged, launch.tag);
    {
      const Reducing reducing(launch.reduceOp, type);
      block.Copy(local + own.offset, remote + own.offset, own.bytes);
    }
    block.AddTo(contributions, launch.tag);
  }
  block.Await(launch.CounterOf(peer, Counter::MID_REDUCED, Bank::ALTERNATING), (launch.ranks - 1) * launch.tag);
  block.Copy(launch.output + theirs.offset, remote + theirs.offset, theirs.bytes);
}

GM_ADDR FinishedWith(const Launch &launch, uint32_t peer) { return launch.BetweenBlocks(1 + peer); }

void StageBig(Block &block, const Launch &launch, uint32_t owner, const StagingRound &round) {
  const uint32_t rank = launch.rank;
  const Slice slice(launch, round.bytes, owner);
  if (owner == rank) block.Reset(launch.CounterOf(rank, Counter::BIG_REDUCED));
  Produce(block, launch.stagingOf[rank] + slice.offset, launch.input + round.offset + slice.offset, slice.bytes,
          launch.Progress(rank, owner), round);
}

// The next round may cut its slices elsewhere, so every peer must have finished with this one.
void AwaitRoundEnd(Block &block, const Launch &launch, const StagingRound &round) {
  for (uint32_t peer = 0; peer < launch.ranks; ++peer) block.AwaitAtLeast(FinishedWith(launch, peer), round.Mark());
}

void ReduceBehind(Block &block, const Launch &launch, uint32_t peer, const StagingRound &round, HcclDataType type) {
  const uint32_t rank = launch.rank;
  const Slice own(launch, round.bytes, rank), theirs(launch, round.bytes, peer);
  GM_ADDR remote = launch.stagingOf[peer];
  if (peer != rank) {
    GM_ADDR here = launch.Progress(rank, rank);
    GM_ADDR there = launch.Progress(peer, rank);
    {
      const Reducing reducing(launch.reduceOp, type);
      Follow(block, launch.stagingOf[rank] + own.offset, remote + own.offset, own.bytes, round, [&] {
        const int32_t staged = block.Peek(here);
        return min(staged, block.Peek(there));
      });
    }
    block.AddTo(launch.CounterOf(rank, Counter::BIG_REDUCED), round.Mark());
  } else if (launch.ranks == 1) {
    // No peer's contribution shows that the slice is staged.
    block.Await(launch.Progress(rank, rank), round.base + Batches(own.bytes));
  }
  block.Await(launch.CounterOf(peer, Counter::BIG_REDUCED), (launch.ranks - 1) * round.Mark());
  block.Copy(launch.output + round.offset + theirs.offset, remote + theirs.offset, theirs.bytes);
  if (peer != rank) ExchangeDone(block, launch, peer, round);
  if (!round.IsLast()) block.Signal(FinishedWith(launch, peer), round.Mark());
}

// As the mid form, but one block for each rank stages while another reduces behind it. With fewer than
// two blocks for each rank, one does both.
void ReduceBig(Block &block, const Launch &launch, HcclDataType type) {
  const uint32_t ranks = launch.ranks, reduced = block.index - (launch.blocks >= 2 * ranks ? ranks : 0);
  const bool stages = block.index < ranks;
  for (StagingRound round(launch, ONE_BLK_SIZE * ranks); round.Remains(); round.Advance()) {
    if (stages) StageBig(block, launch, block.index, round);
    if (reduced < ranks) ReduceBehind(block, launch, reduced, round, type);
    if (stages && !round.IsLast()) AwaitRoundEnd(block, launch, round);
  }
}

__attribute__((noinline)) void AllReduce(const Launch &launch, HcclDataType type) {
  const bool small = launch.Bytes() <= SMALL_LIMIT;
  Block block(launch, small ? Buffering::SINGLE : Buffering::DOUBLE);
  if (small) {
    ReduceSmall(block, launch, type);
  } else if (launch.Bytes() < BIG_FROM) {
    ReduceMid(block, launch, type);
  } else {
    ReduceBig(block, launch, type);
  }
}
}  // namespace

#define ENTRY(T, type) \
  extern "C" __global__ __aicore__ void aiv_all_reduce_##T(PARAMETERS) { AllReduce(LAUNCH(T), HCCL_DATA_TYPE_##type); }
FOR_REDUCE_TYPES(ENTRY)
