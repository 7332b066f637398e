// clt-chip: c310
// Reference allreduce with HCCL's ABI, in one shot and in two. Every reduction is in this rank's own memory.
#include "reducer.h"

namespace {
bool IsLast(const Block &block) { return block.index == block.launch.blocks - 1; }

// Waits for the vector that each rank has pushed into its slot of the staging buffer, and reduces them in rank order.
void ReducePushed(Block &block, HcclDataType type, GM_ADDR total, uint64_t slotBytes, uint64_t bytes) {
  const uint32_t rank = block.launch.rank;
  GM_ADDR slots = block.Staging(rank);
  Reducer reducer(block, type);
  block.AwaitRaised(rank, 0);
  if (total != slots) block.Copy(total, slots, bytes);
  for (uint32_t peer = 1; peer < block.launch.ranks; ++peer) {
    block.AwaitRaised(rank, peer);
    reducer.Accumulate(total, slots + peer * slotBytes, bytes);
  }
}

__attribute__((noinline)) void OneShot(const Launch &launch, HcclDataType type) {
  Block block(launch, Ending::BARRIER);
  const uint64_t bytes = launch.Bytes();
  block.ForOwnPeers([&](uint32_t peer) {
    block.Copy(block.Staging(peer) + launch.rank * bytes, launch.input, bytes);
    block.Raise(peer, launch.rank);
  });
  SyncAll();
  if (IsLast(block)) ReducePushed(block, type, launch.output, bytes, bytes);
  block.Finish();
}

// With few blocks: push each piece to its owner, which reduces it into slot 0 and raises flag N.
void PushThenPull(Block &block, HcclDataType type) {
  const Launch &launch = block.launch;
  const uint32_t rank = launch.rank, reduced = launch.ranks;
  const uint64_t full = (launch.count + launch.ranks - 1) / launch.ranks * launch.elementBytes;
  const auto pieceOf = [&](uint32_t owner) {
    const uint64_t offset = min(owner * full, launch.Bytes());
    return Piece{offset, min(full, launch.Bytes() - offset)};
  };
  block.ForOwnPeers([&](uint32_t peer) {
    block.Copy(block.Staging(peer) + rank * full, launch.input + pieceOf(peer).offset, pieceOf(peer).bytes);
    block.Raise(peer, rank);
  });
  if (IsLast(block)) {
    ReducePushed(block, type, block.Staging(rank), full, pieceOf(rank).bytes);
    block.Raise(rank, reduced);
  }
  block.ForOwnPeers([&](uint32_t peer) {
    block.AwaitRaised(peer, reduced);
    block.Copy(launch.output + pieceOf(peer).offset, block.Staging(peer), pieceOf(peer).bytes);
  });
}

// With at least two blocks for each rank. Every owner has one slice for each member of a group. The staging buffer
// holds the input, whose own slices become the totals, and after it the peers' parts of those slices.
class PullTwice {
 public:
  explicit PullTwice(Block &block)
      : block_(block), launch_(block.launch), group_(launch_.GroupSize()), slices_(launch_.ranks * group_) {}

  void Run(HcclDataType type) {
    if (block_.index < launch_.ranks) return Stage(block_.index);
    const uint32_t worker = block_.index - launch_.ranks, peer = worker / group_, member = worker % group_;
    if (worker >= slices_) return;
    block_.AwaitRaised(peer, Slot(STAGED, launch_.rank, member));
    peer == launch_.rank ? Reduce(member, type) : Fetch(peer, member);
    block_.AwaitRaised(peer, Slot(REDUCED, peer, member));
    const auto [offset, bytes] = Slice(peer, member);
    block_.Copy(launch_.output + offset, block_.Staging(peer) + offset, bytes);
  }

 private:
  enum Step : uint32_t { STAGED, FETCHED, REDUCED };

  uint32_t Slot(Step step, uint32_t owner, uint32_t member) const { return step * slices_ + owner * group_ + member; }
  Piece Slice(uint32_t owner, uint32_t member) const { return EvenPiece(launch_, owner * group_ + member, slices_); }
  GM_ADDR Inbox(uint32_t peer, uint32_t member) const {
    const uint32_t others = peer - (peer > launch_.rank);
    return block_.Staging(launch_.rank) + launch_.Bytes() + (others * group_ + member) * Slice(0, 0).bytes;
  }

  void Stage(uint32_t owner) {
    for (uint32_t member = 0; member < group_; ++member) {
      const auto [offset, bytes] = Slice(owner, member);
      block_.Copy(block_.Staging(launch_.rank) + offset, launch_.input + offset, bytes);
      block_.Raise(launch_.rank, Slot(STAGED, owner, member));
    }
  }

  void Fetch(uint32_t peer, uint32_t member) {
    const auto [offset, bytes] = Slice(launch_.rank, member);
    block_.Copy(Inbox(peer, member), block_.Staging(peer) + offset, bytes);
    block_.Raise(launch_.rank, Slot(FETCHED, peer, member));
  }

  void Reduce(uint32_t member, HcclDataType type) {
    const uint32_t rank = launch_.rank;
    const auto [offset, bytes] = Slice(rank, member);
    Reducer reducer(block_, type);
    for (uint32_t peer = 0; peer < launch_.ranks; ++peer) {
      if (peer == rank) continue;
      block_.AwaitRaised(rank, Slot(FETCHED, peer, member));
      reducer.Accumulate(block_.Staging(rank) + offset, Inbox(peer, member), bytes);
    }
    block_.Raise(rank, Slot(REDUCED, rank, member));
  }

  Block &block_;
  const Launch &launch_;
  const uint32_t group_, slices_;
};

__attribute__((noinline)) void TwoShot(const Launch &launch, HcclDataType type) {
  Block block(launch, Ending::BARRIER);
  launch.blocks >= 2 * launch.ranks ? PullTwice(block).Run(type) : PushThenPull(block, type);
  block.Finish();
}
}  // namespace

#define ENTRIES(T, type)                                                                  \
  extern "C" __global__ __aicore__ void aiv_allreduce_##T(PARAMETERS) {                   \
    OneShot(LAUNCH(T), HCCL_DATA_TYPE_##type);                                            \
  }                                                                                       \
  extern "C" __global__ __aicore__ void aiv_allreduce_mesh1d_twoshot_##T(PARAMETERS) {    \
    TwoShot(LAUNCH(T), HCCL_DATA_TYPE_##type);                                            \
  }
FOR_REDUCE_TYPES(ENTRIES)
