// clt-chip: c310
// Reference reduce with HCCL's ABI. Every rank pushes slice p to rank p, which reduces it; the root pulls the totals.
#include "reducer.h"

namespace {
// With enough blocks and elements, a group of blocks shares each slice, and the last pieces are short or empty.
class Slices {
 public:
  explicit Slices(const Launch &launch)
      : launch_(launch), grouped_(launch.blocks > launch.ranks && launch.count >= launch.blocks) {}

  uint32_t Group() const { return grouped_ ? launch_.blocks / (launch_.ranks + 1) : 1; }
  // The bytes of the longest piece.
  uint64_t Pitch() const { return grouped_ ? Full() : FloorPiece(launch_, launch_.ranks - 1, launch_.ranks).bytes; }
  Piece Of(uint32_t owner, uint32_t member) const {
    if (!grouped_) return FloorPiece(launch_, owner, launch_.ranks);
    const uint64_t offset = min((owner * Group() + member) * Full(), launch_.Bytes());
    return {offset, min(Full(), launch_.Bytes() - offset)};
  }

 private:
  uint64_t Full() const {
    const uint64_t pieces = launch_.ranks * Group();
    return (launch_.count + pieces - 1) / pieces * launch_.elementBytes;
  }

  const Launch &launch_;
  const bool grouped_;
};

// Flags and staging have a slot for each sender and member. The totals take the place of rank 0's pieces.
__attribute__((noinline)) void Reduce(const Launch &launch, HcclDataType type) {
  Block block(launch, Ending::BARRIER);
  const Slices slices(launch);
  const uint32_t rank = launch.rank, group = slices.Group(), reduced = launch.ranks;
  const auto slot = [&](uint32_t sender, uint32_t member) { return sender * group + member; };
  const auto place = [&](uint32_t owner, uint32_t at) { return block.Staging(owner) + at * slices.Pitch(); };

  block.ForOwnMembers(group, [&](uint32_t owner, uint32_t member) {
    const auto [offset, bytes] = slices.Of(owner, member);
    block.Copy(place(owner, slot(rank, member)), launch.input + offset, bytes);
    block.Raise(owner, slot(rank, member));
  });
  if (const uint32_t member = launch.blocks - 1 - block.index; member < group) {
    Reducer reducer(block, type);
    block.AwaitRaised(rank, slot(0, member));
    for (uint32_t sender = 1; sender < launch.ranks; ++sender) {
      block.AwaitRaised(rank, slot(sender, member));
      reducer.Accumulate(place(rank, member), place(rank, slot(sender, member)), slices.Of(rank, member).bytes);
    }
    block.Raise(launch.root, slot(reduced + rank, member));
  }
  if (rank == launch.root) {
    block.ForOwnMembers(group, [&](uint32_t owner, uint32_t member) {
      const auto [offset, bytes] = slices.Of(owner, member);
      block.AwaitRaised(rank, slot(reduced + owner, member));
      block.Copy(launch.output + offset, place(owner, member), bytes);
    });
  }
  block.Finish();
}
}  // namespace

#define ENTRY(T, type) \
  extern "C" __global__ __aicore__ void aiv_reduce_##T(PARAMETERS) { Reduce(LAUNCH(T), HCCL_DATA_TYPE_##type); }
FOR_REDUCE_TYPES(ENTRY)
