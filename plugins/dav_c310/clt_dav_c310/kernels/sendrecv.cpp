// clt-chip: c310
// Reference send and receive with HCCL's ABI. Each block of the sender stages a part, which its twin on the receiver
// pulls. Both raise their flags at home and watch the other's.
#include "block.h"

namespace {
enum class Role { SENDER, RECEIVER };

__attribute__((noinline)) void Transfer(Launch launch, uint32_t partner, Role role) {
  launch.partner = partner;
  Block block(launch, Ending::BARRIER);
  const auto [offset, bytes] = EvenPiece(launch, block.index, launch.blocks);
  if (bytes != 0 && role == Role::SENDER) {
    block.Copy(block.Staging(launch.rank) + offset, launch.input + offset, bytes);
    block.Raise(launch.rank, block.index);
    block.AwaitRaised(partner, block.index);
  } else if (bytes != 0) {
    block.AwaitRaised(partner, block.index);
    block.Copy(launch.output + offset, block.Staging(partner) + offset, bytes);
    block.Raise(launch.rank, block.index);
  }
  block.Finish();
}
}  // namespace

#define ENTRIES(T)                                                \
  extern "C" __global__ __aicore__ void aiv_send_##T(PARAMETERS) { \
    Transfer(LAUNCH(T), sendRecvRemoteRank, Role::SENDER);         \
  }                                                                \
  extern "C" __global__ __aicore__ void aiv_recv_##T(PARAMETERS) { \
    Transfer(LAUNCH(T), sendRecvRemoteRank, Role::RECEIVER);       \
  }
FOR_COPY_TYPES(ENTRIES)
