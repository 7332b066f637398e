// What the big algorithms share: rounds that fit the staging buffer, and copies that a consumer follows batch by batch.
#pragma once

#include "block.h"

constexpr uint64_t BATCH = 8 * CHUNK;

// An empty copy counts as one batch, so that its consumer still hears from its producer.
inline int32_t Batches(uint64_t bytes) { return max((bytes + BATCH - 1) / BATCH, 1); }

// Flag values only grow, from round to round and from launch to launch, so an old one never releases a wait.
class StagingRound {
 public:
  uint64_t offset = 0, bytes;
  int32_t base;

  // A full round is a multiple of `unit` bytes.
  StagingRound(const Launch &launch, uint64_t unit)
      : StagingRound(launch, launch.Bytes(), launch.bufferBytes / unit * unit) {}
  StagingRound(const Launch &launch, uint64_t total, uint64_t capacity)
      : base(launch.tag << 15), total_(total), capacity_(capacity) {
    if (capacity_ == 0) Trap();  // The staging buffer holds nothing.
    bytes = min(total_, capacity_);
  }
  bool Remains() const { return bytes != 0; }
  bool IsLast() const { return offset + bytes == total_; }
  int32_t Mark() const { return base + 1; }
  void Advance() {
    base += Batches(bytes);
    offset += bytes;
    bytes = min(total_ - offset, capacity_);
  }

 private:
  const uint64_t total_, capacity_;
};

inline void CopyBatches(Block &block, GM_ADDR to, GM_ADDR from, uint64_t bytes, int32_t first, int32_t end) {
  const uint64_t offset = first * BATCH;
  block.Copy(to + offset, from + offset, min(end * BATCH, bytes) - offset);
}

inline void Produce(Block &block, GM_ADDR to, GM_ADDR from, uint64_t bytes, GM_ADDR progress,
                    const StagingRound &round) {
  for (int32_t batch = 0; batch < Batches(bytes); ++batch) {
    CopyBatches(block, to, from, bytes, batch, batch + 1);
    block.Signal(progress, round.base + batch + 1);
  }
}

// Copies whatever `progress()` says is ready, until all of it is.
template <class Progress>
void Follow(Block &block, GM_ADDR to, GM_ADDR from, uint64_t bytes, const StagingRound &round, Progress progress) {
  const int32_t batches = Batches(bytes), base = round.base;
  for (int32_t copied = 0; copied < batches;) {
    const int32_t ready = progress() - base;
    if (ready <= copied) continue;
    CopyBatches(block, to, from, bytes, copied, ready);
    copied = ready;
  }
}

// Afterwards, neither rank reads the other's staging buffer in this round.
inline void ExchangeDone(Block &block, const Launch &launch, uint32_t peer, const StagingRound &round) {
  block.Signal(launch.Between(launch.rank, peer, PairFlag::ROUND_DONE), round.Mark());
  block.Await(launch.Between(peer, launch.rank, PairFlag::ROUND_DONE), round.Mark());
}
