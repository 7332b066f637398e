// clt-chip: c220
// Reference alltoall with HCOMM's ABI. Block p stages the share for rank p, and pulls the share from rank p.
#include "block.h"

namespace {
// From here up the host uses another entry. Like the real entry, this one then returns without moving anything.
constexpr uint64_t LIMIT = 512 * KiB;

__attribute__((noinline)) void AllToAll(const Launch &launch) {
  Block block(launch, Buffering::SINGLE);
  const uint32_t rank = launch.rank, peer = block.index;
  const uint64_t bytes = launch.Bytes();
  if (bytes >= LIMIT || peer >= launch.ranks) return;

  GM_ADDR sent = launch.input + peer * bytes;
  GM_ADDR received = launch.output + peer * bytes;
  if (peer == rank) return block.Copy(received, sent, bytes);

  block.Copy(launch.AlternatingStaging(rank) + peer * bytes, sent, bytes);
  block.Meet(launch, peer, PairFlag::SHARE_STAGED);
  block.Copy(received, launch.AlternatingStaging(peer) + rank * bytes, bytes);
  block.Meet(launch, peer, PairFlag::SHARE_PULLED);
}
}  // namespace

#define ENTRY(T) \
  extern "C" __global__ __aicore__ void aiv_all_to_all_##T(PARAMETERS) { AllToAll(LAUNCH(T)); }
FOR_COPY_TYPES(ENTRY)
