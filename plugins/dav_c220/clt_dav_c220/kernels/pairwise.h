// A share on its way from one rank to another, in rounds, through the receiver's part of the sender's staging buffer.
#pragma once

#include "rounds.h"

inline uint64_t RoomForEach(const Launch &launch) {
  return launch.bufferBytes / launch.ranks / ONE_BLK_SIZE * ONE_BLK_SIZE;
}

// An empty share still makes one round, so that neither rank gets more than a launch ahead of the other.
inline void StageShare(Block &block, const Launch &launch, uint32_t receiver, GM_ADDR from, uint64_t bytes) {
  GM_ADDR room = launch.stagingOf[launch.rank] + receiver * RoomForEach(launch);
  StagingRound round(launch, bytes, RoomForEach(launch));
  do {
    Produce(block, room, from + round.offset, round.bytes, launch.Progress(launch.rank, receiver), round);
    block.Await(launch.Between(receiver, launch.rank, PairFlag::ROUND_DONE), round.Mark());
    round.Advance();
  } while (round.Remains());
}

// `copy(room, round, progress)` takes one round out of the sender's buffer.
template <class Copy> void PullShare(Block &block, const Launch &launch, uint32_t sender, uint64_t bytes, Copy copy) {
  GM_ADDR room = launch.stagingOf[sender] + launch.rank * RoomForEach(launch);
  StagingRound round(launch, bytes, RoomForEach(launch));
  do {
    copy(room, round, launch.Progress(sender, launch.rank));
    block.Signal(launch.Between(launch.rank, sender, PairFlag::ROUND_DONE), round.Mark());
    round.Advance();
  } while (round.Remains());
}
