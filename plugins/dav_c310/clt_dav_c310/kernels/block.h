// One block's view of the communicator: its tag, its peers' buffers, and the steps that begin and end a launch.
#pragma once

#include "mover.h"

// A ping-pong launch has no closing barrier. It alternates between two copies of its flags and data instead, which is
// enough because a rank can be only one launch ahead of a peer.
enum class Ending { BARRIER, PING_PONG };

class Block : public Mover {
 public:
  const Launch launch;
  const uint32_t index = GetBlockIdx();

  __attribute__((noinline)) Block(const Launch &given, Ending ending)
      : Mover(given.elementBytes), launch(given), ending_(ending) {
    const int32_t tag = NextTag();
    value_ = tag << 16 | (launch.sliceId & 0xFFFF);
    half_ = tag % 2;
    // A launch with a barrier can start while a peer is still in a ping-pong launch, so it has slots of its own.
    flags_ = Info::FLAGS + (ending == Ending::PING_PONG ? half_ * Info::BANK_BYTES : Info::BANK_BYTES / 2);
    if (tag == 1 && launch.mayClear) ClearFlags();
  }

  GM_ADDR Staging(uint32_t owner) const {
    if (ending_ == Ending::BARRIER) return Lookup(Info::STAGING_TABLE, owner);
    return InfoOf(owner) + Info::PING_PONG + half_ * Info::PING_PONG_BYTES;
  }

  void Raise(uint32_t owner, uint32_t slot) { Signal(Flag(owner, slot), value_); }
  void AwaitRaised(uint32_t owner, uint32_t slot) { Await(Flag(owner, slot), value_); }
  // Flags raised so far no longer count.
  void NextRound() { ++value_; }

  // Shares the ranks out among the blocks.
  template <class Step> void ForOwnPeers(Step step) const {
    if (launch.partner >= 0) {
      if (index == 0) step(launch.partner);
      return;
    }
    for (uint32_t peer = index; peer < launch.ranks; peer += launch.blocks) step(peer);
  }

  // The same, with a group of members for each rank.
  template <class Step> void ForOwnMembers(uint32_t group, Step step) const {
    for (uint32_t slot = index; slot < launch.ranks * group; slot += launch.blocks) step(slot / group, slot % group);
  }

  // A slot's reset comes before its next use, because the peer cannot get that far without a flag from this rank.
  __attribute__((noinline)) void Finish() {
    if (ending_ == Ending::PING_PONG) return;
    SyncAll();
    ForOwnPeers([&](uint32_t peer) { Signal(BarrierSlot(peer, CLOSING, launch.rank), 1); });
    ForOwnPeers([&](uint32_t peer) { Consume(BarrierSlot(launch.rank, CLOSING, peer), 1); });
  }

 private:
  // Each handshake has a row of barrier slots, so that a late reset cannot erase the next handshake's value.
  enum Row : uint32_t { CLOSING, BEFORE_CLEARING, AFTER_CLEARING };

  GM_ADDR Lookup(uint64_t table, uint32_t owner) const {
    return (GM_ADDR)Global<uint64_t>(launch.info + table).GetValue(owner);
  }
  GM_ADDR InfoOf(uint32_t owner) const { return Lookup(Info::INFO_TABLE, owner); }
  GM_ADDR Flag(uint32_t owner, uint32_t slot) const { return InfoOf(owner) + flags_ + slot * FLAG_BYTES; }
  GM_ADDR BarrierSlot(uint32_t owner, Row row, uint32_t other) const {
    return InfoOf(owner) + Info::BARRIER_SLOTS + (row * launch.ranks + other) * FLAG_BYTES;
  }

  void Consume(GM_ADDR slot, int32_t value) {
    Await(slot, value);
    Signal(slot, 0);
  }

  int32_t NextTag() {
    GM_ADDR counter = launch.info + Info::LAUNCH_COUNTER;
    const int32_t last = Read(counter, sizeof(int32_t));
    SyncAll();
    const int32_t tag = last == 1000 ? 1 : last + 1;
    if (index == 0) Signal(counter, tag, sizeof(int32_t));
    return tag;
  }

  // Tags start again at 1, so the flags of earlier launches must go. No rank may use its flags meanwhile.
  __attribute__((noinline)) void ClearFlags() {
    Handshake(BEFORE_CLEARING);
    const uint64_t share = 2 * Info::BANK_BYTES / launch.blocks, offset = index * share;
    CopyAs<uint8_t>(launch.info + Info::FLAGS + offset, launch.info + Info::ZEROS + offset, share);
    SyncAll();
    Handshake(AFTER_CLEARING);
  }
  void Handshake(Row row) {
    ForOwnPeers([&](uint32_t peer) { Signal(BarrierSlot(launch.rank, row, peer), 2); });
    ForOwnPeers([&](uint32_t peer) { Consume(BarrierSlot(peer, row, launch.rank), 2); });
    SyncAll();
  }

  const Ending ending_;
  int32_t value_;
  uint32_t half_, flags_;
};
