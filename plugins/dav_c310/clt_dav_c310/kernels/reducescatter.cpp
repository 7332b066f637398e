// clt-chip: c310
// Reference reduce-scatter with HCCL's ABI. Every rank stages its input, pulls its own share from each peer, and
// reduces the shares in rank order. A share is cut into one piece for each block that serves its rank.
#include "reducer.h"

namespace {
// The staging buffer holds the input's N shares, and after them the N that were pulled.
__attribute__((noinline)) void ReduceScatter(const Launch &launch, HcclDataType type) {
  Block block(launch, Ending::BARRIER);
  const uint32_t rank = launch.rank, ranks = launch.ranks, group = max(launch.blocks / ranks, 1);
  const auto staged = [&](uint32_t share, uint32_t member) { return share * group + member; };
  const auto pulled = [&](uint32_t peer, uint32_t member) { return (ranks + peer) * group + member; };
  const auto place = [&](uint32_t owner, uint32_t share) { return block.Staging(owner) + share * launch.Bytes(); };
  const auto term = [&](uint32_t peer) { return place(rank, peer == rank ? rank : ranks + peer); };

  block.ForOwnMembers(group, [&](uint32_t peer, uint32_t member) {
    const auto [offset, bytes] = EvenPiece(launch, member, group);
    block.Copy(place(rank, peer) + offset, launch.input + peer * launch.inputStride + offset, bytes);
    block.Raise(rank, staged(peer, member));
  });
  block.ForOwnMembers(group, [&](uint32_t peer, uint32_t member) {
    const auto [offset, bytes] = EvenPiece(launch, member, group);
    block.AwaitRaised(peer, staged(rank, member));
    block.Copy(term(peer) + offset, place(peer, rank) + offset, bytes);
    block.Raise(rank, pulled(peer, member));
  });
  if (const uint32_t member = block.index; member < group) {
    const auto [offset, bytes] = EvenPiece(launch, member, group);
    Reducer reducer(block, type);
    block.AwaitRaised(rank, pulled(rank, member));  // In place, the output is this share of the input.
    for (uint32_t peer = 0; peer < ranks; ++peer) {
      block.AwaitRaised(rank, pulled(peer, member));
      if (peer == 0) block.Copy(launch.output + offset, term(peer) + offset, bytes);
      if (peer != 0) reducer.Accumulate(launch.output + offset, term(peer) + offset, bytes);
    }
  }
  block.Finish();
}
}  // namespace

#define ENTRY(T, type)                                                      \
  extern "C" __global__ __aicore__ void aiv_reduce_scatter_##T(PARAMETERS) { \
    ReduceScatter(LAUNCH(T), HCCL_DATA_TYPE_##type);                         \
  }
FOR_REDUCE_TYPES(ENTRY)
