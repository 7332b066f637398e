// The communicator as the C220 operators see it: each rank has a state page and a data window, both in two banks.
#pragma once
#include "common.h"

namespace mc2 {
constexpr uint32_t TILING_PREFIX = 576;
constexpr int32_t FLAG_SET = 0x3F800000;  // the float 1.0
constexpr uint32_t DISPATCH_BANK_BITS = 768 * 1024, COMBINE_BANK_BITS = 818 * 1024;

class Windows {
 public:
  // Every core flips a bank bit of its own at each launch, so no argument needs to number the launches.
  Windows(uint32_t rank, uint64_t windowBytes, uint32_t bankBits)
      : context_((GM_ADDR)GetHcclContext<0>()), rank_(rank) {
    const auto bit = (__gm__ uint32_t *)(Word(context_ + OWN_STATE) + bankBits + GetBlockIdx() * LINE);
    const uint32_t bank = ReadGmByPassDCache(bit);
    WriteGmByPassDCache(bit, 1 - bank);
    dataBank_ = bank * (windowBytes / 2);
    stateBank_ = bank * STATE_BANK;
  }
  GM_ADDR Data(uint32_t rank) const { return Base(rank, OWN_DATA, PEER_DATA) + dataBank_; }
  GM_ADDR Notes(uint32_t rank) const { return Base(rank, OWN_STATE, PEER_STATE) + stateBank_; }
  GM_ADDR CombineFlags(uint32_t rank) const { return Notes(rank) + 64 * 1024; }

 private:
  static constexpr uint32_t OWN_DATA = 32, OWN_STATE = 184, PEERS = 2992, PEER_DATA = 8, PEER_STATE = 24;
  static constexpr uint32_t STATE_BANK = 384 * 1024;

  static GM_ADDR Word(GM_ADDR address) { return (GM_ADDR) * (__gm__ uint64_t *)address; }
  GM_ADDR Base(uint32_t rank, uint32_t own, uint32_t peer) const {
    return rank == rank_ ? Word(context_ + own) : Word(Word(context_ + PEERS + 16 * rank) + peer);
  }

  GM_ADDR context_;
  uint32_t rank_;
  uint64_t dataBank_, stateBank_;
};

// Which of a rank's choices send their token somewhere.
struct Mask {
  GM_ADDR mask;
  bool byToken, byChoice;
  uint32_t topk;

  bool Has(uint32_t token, uint32_t choice) const {
    return byChoice ? mask[token * topk + choice] : !byToken || mask[token];
  }
  uint32_t Choices(uint32_t token) const {
    uint32_t active = 0;
    for (uint32_t choice = 0; choice < topk; ++choice) active += Has(token, choice);
    return active;
  }
};
}  // namespace mc2
