// clt-chip: c310
// Reference alltoallv with HCCL's ABI. Shares are staged and pulled in rounds: `len` is the room that each peer has in
// the staging buffer. Every pair makes a first round, even with nothing to send, as the closing barrier needs.
#include "block.h"

// In elements, by peer.
struct Counts {
  uint64_t sent[256], sendStarts[256], received[256], receiveStarts[256];
};

namespace {
class Exchange {
 public:
  Exchange(const Launch &launch, const Counts &counts)
      : block_(launch, Ending::BARRIER),
        launch_(launch),
        counts_(counts),
        group_(max(launch.blocks / launch.ranks, 1)) {}

  __attribute__((noinline)) void Run() {
    for (bool more = true; more; done_ += launch_.count) {
      more = false;
      block_.ForOwnMembers(group_, [&](uint32_t peer, uint32_t member) { Stage(peer, member); });
      block_.ForOwnMembers(group_, [&](uint32_t peer, uint32_t member) { Pull(peer, member); });
      block_.NextRound();
      block_.ForOwnMembers(group_, [&](uint32_t peer, uint32_t member) {
        const uint64_t next = done_ + launch_.count;
        if (counts_.received[peer] > next) block_.Raise(peer, Freed(launch_.rank, member));
        more |= max(counts_.sent[peer], counts_.received[peer]) > next;
      });
    }
    block_.Finish();
  }

 private:
  uint32_t Staged(uint32_t sender, uint32_t member) const { return sender * group_ + member; }
  uint32_t Freed(uint32_t receiver, uint32_t member) const { return (launch_.ranks + receiver) * group_ + member; }
  bool Takes(uint64_t count) const { return done_ == 0 || count > done_; }

  // A member's part of this round of a share. Its room does not move from round to round.
  Piece Part(uint64_t start, uint64_t count, uint32_t member) const {
    const uint64_t size = launch_.elementBytes;
    return EvenPiece(launch_, {(start + done_) * size, min(count - done_, launch_.count) * size}, member, group_);
  }
  GM_ADDR Room(uint32_t sender, uint32_t receiver, uint32_t member) const {
    return block_.Staging(sender) + receiver * launch_.Bytes() + EvenPiece(launch_, member, group_).offset;
  }

  void Stage(uint32_t peer, uint32_t member) {
    if (!Takes(counts_.sent[peer])) return;
    const auto [offset, bytes] = Part(counts_.sendStarts[peer], counts_.sent[peer], member);
    if (done_ != 0) block_.AwaitRaised(launch_.rank, Freed(peer, member));
    block_.Copy(Room(launch_.rank, peer, member), launch_.input + offset, bytes);
    block_.Raise(peer, Staged(launch_.rank, member));
  }

  void Pull(uint32_t peer, uint32_t member) {
    if (!Takes(counts_.received[peer])) return;
    const auto [offset, bytes] = Part(counts_.receiveStarts[peer], counts_.received[peer], member);
    block_.AwaitRaised(launch_.rank, Staged(peer, member));
    block_.Copy(launch_.output + offset, Room(peer, launch_.rank, member), bytes);
  }

  Block block_;
  const Launch &launch_;
  const Counts &counts_;
  const uint32_t group_;
  uint64_t done_ = 0;  // elements of each share
};
}  // namespace

#define ENTRY(T)                                                                       \
  extern "C" __global__ __aicore__ void aiv_alltoallv_##T(PARAMETERS, Counts counts) { \
    Exchange(LAUNCH(T), counts).Run();                                                 \
  }
FOR_COPY_TYPES(ENTRY)
