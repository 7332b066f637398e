// clt-chip: c220
// Reference alltoallv with HCOMM's ABI. Block p stages the share for rank p, and block N + p pulls the one from rank p.
#include "pairwise.h"

// In elements. The matrix has a row of N for each sender; the other lists are this rank's, by peer.
struct Counts {
  uint64_t matrix[MAX_RANKS * MAX_RANKS];
  uint64_t sent[MAX_RANKS], sendStarts[MAX_RANKS], received[MAX_RANKS], receiveStarts[MAX_RANKS];
  uint64_t largest;
};

namespace {
struct Share {
  uint64_t start, count;
};

__attribute__((noinline)) void Exchange(const Launch &launch, Share sent, Share received) {
  Block block(launch, Buffering::DOUBLE);
  if (launch.blocks < 2 * launch.ranks) Trap();  // A block that both staged and pulled would wait for itself.
  const uint32_t peer = block.index % launch.ranks, size = launch.elementBytes;
  GM_ADDR from = launch.input + sent.start * size;
  GM_ADDR to = launch.output + received.start * size;
  if (block.index == launch.rank) block.Copy(to, from, sent.count * size);
  if (peer == launch.rank || block.index >= 2 * launch.ranks) return;
  if (block.index < launch.ranks) return StageShare(block, launch, peer, from, sent.count * size);
  PullShare(block, launch, peer, received.count * size, [&](GM_ADDR room, const StagingRound &round, GM_ADDR progress) {
    Follow(block, to + round.offset, room, round.bytes, round, [&] { return block.Peek(progress); });
  });
}

void ByLists(const Launch &launch, const Counts &counts) {
  const uint32_t peer = GetBlockIdx() % launch.ranks;
  Exchange(launch, {counts.sendStarts[peer], counts.sent[peer]}, {counts.receiveStarts[peer], counts.received[peer]});
}

// The shares are packed in rank order.
__attribute__((noinline)) void ByMatrix(const Launch &launch, const Counts &counts) {
  Share sent{0, 0}, received{0, 0};
  for (uint32_t peer = 0; peer <= GetBlockIdx() % launch.ranks; ++peer) {
    sent = {sent.start + sent.count, counts.matrix[launch.rank * launch.ranks + peer]};
    received = {received.start + received.count, counts.matrix[peer * launch.ranks + launch.rank]};
  }
  Exchange(launch, sent, received);
}
}  // namespace

#define ENTRIES(T)                                                                         \
  extern "C" __global__ __aicore__ void aiv_all_to_all_v_##T(PARAMETERS, Counts counts) {  \
    ByLists(LAUNCH(T), counts);                                                            \
  }                                                                                        \
  extern "C" __global__ __aicore__ void aiv_all_to_all_vc_##T(PARAMETERS, Counts counts) { \
    ByMatrix(LAUNCH(T), counts);                                                           \
  }
FOR_COPY_TYPES(ENTRIES)
