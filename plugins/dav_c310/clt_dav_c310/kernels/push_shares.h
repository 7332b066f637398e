// The push form of alltoall.
#pragma once

#include "block.h"

// Exchanges one piece of every share. Slot p, of both the flags and the staging buffer, is written by rank p.
inline void PushShares(Block &block, Piece piece) {
  const Launch &launch = block.launch;
  const uint32_t rank = launch.rank;
  block.ForOwnPeers([&](uint32_t peer) {
    GM_ADDR sent = launch.input + peer * launch.inputStride + piece.offset;
    block.Copy(block.Staging(peer) + rank * piece.bytes, sent, piece.bytes);
    block.Raise(peer, rank);
  });
  block.ForOwnPeers([&](uint32_t peer) {
    GM_ADDR received = launch.output + peer * launch.outputStride + piece.offset;
    block.AwaitRaised(rank, peer);
    block.Copy(received, block.Staging(rank) + peer * piece.bytes, piece.bytes);
  });
}
