// clt-chip: c310
// Reference broadcast with HCCL's ABI. Each rank gets one slice from the root, and all pull the slices from there.
#include "block.h"

namespace {
constexpr uint64_t BIG_FROM = 512 * KiB;

// Slot i of the first row says that piece i has left the root. In the second row, its owner says that it has it.
class Broadcaster {
 public:
  explicit Broadcaster(const Launch &launch)
      : block_(launch, Ending::BARRIER),
        launch_(launch),
        pulls_(launch.blocks >= launch.ranks && launch.ranks > 8 && launch.Bytes() >= BIG_FROM &&
               (launch.Bytes() > BIG_FROM || launch.ranks > 16)),
        group_(pulls_ ? launch.blocks / launch.ranks : launch.blocks >= 2 * launch.ranks ? 2 : 1) {}

  __attribute__((noinline)) void Run() {
    if (launch_.rank == launch_.root) block_.ForOwnMembers(group_, [&](uint32_t to, uint32_t of) { Send(to, of); });
    block_.ForOwnMembers(group_, [&](uint32_t owner, uint32_t member) {
      if (owner == launch_.rank) Receive(member);
    });
    block_.ForOwnMembers(group_, [&](uint32_t owner, uint32_t member) { Gather(owner, member); });
    block_.Finish();
  }

 private:
  uint32_t Sent(uint32_t owner, uint32_t member) const { return owner * group_ + member; }
  uint32_t Held(uint32_t member) const { return launch_.ranks * group_ + member; }
  Piece Of(uint32_t owner, uint32_t member) const {
    if (pulls_) return EvenPiece(launch_, EvenPiece(launch_, owner, launch_.ranks), member, group_);
    return FloorPiece(launch_, owner * group_ + member, launch_.ranks * group_);
  }

  // The root pushes a small vector's pieces to their owners, and leaves those of a big one for them to pull.
  void Send(uint32_t owner, uint32_t member) {
    const auto [offset, bytes] = Of(owner, member);
    block_.Copy(block_.Staging(pulls_ ? launch_.root : owner) + offset, launch_.input + offset, bytes);
    block_.Raise(owner, Sent(owner, member));
  }

  void Receive(uint32_t member) {
    const uint32_t rank = launch_.rank;
    const auto [offset, bytes] = Of(rank, member);
    block_.AwaitRaised(rank, Sent(rank, member));
    if (pulls_) block_.Copy(block_.Staging(rank) + offset, block_.Staging(launch_.root) + offset, bytes);
    block_.Raise(rank, Held(member));
  }

  // The root awaits every owner even where it fetches nothing, since the closing barrier relies on that.
  void Gather(uint32_t owner, uint32_t member) {
    const auto [offset, bytes] = Of(owner, member);
    block_.AwaitRaised(owner, Held(member));
    if (pulls_ && launch_.rank == launch_.root) return;
    block_.Copy(launch_.output + offset, block_.Staging(owner) + offset, bytes);
  }

  Block block_;
  const Launch &launch_;
  const bool pulls_;
  const uint32_t group_;
};
}  // namespace

#define ENTRY(T) \
  extern "C" __global__ __aicore__ void aiv_broadcast_##T(PARAMETERS) { Broadcaster(LAUNCH(T)).Run(); }
FOR_COPY_TYPES(ENTRY)
