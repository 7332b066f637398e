// The 55 arguments of an HCOMM entry, and the places in the buffers that they name.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint64_t KiB = 1024, MiB = 1024 * KiB;
constexpr uint32_t MAX_RANKS = 16;
constexpr uint32_t FLAG_BYTES = 32;

// Algorithms with no closing handshake alternate between two copies of their flags and data. A rank can be only one
// launch ahead of a peer, so it never overwrites what that peer still reads.
enum class Bank { FIXED, ALTERNATING };

// Each algorithm has slots of its own, so that one launch cannot disturb a different one that is still ending.
enum class PairFlag { SHARE_STAGED = 0, SHARE_PULLED = 1, SLICE_STAGED = 3, ROUND_DONE = 6 };
enum class Counter { MID_REDUCED, PEERS_DONE, BIG_REDUCED };

struct Launch {
  GM_ADDR stagingOf[MAX_RANKS];
  GM_ADDR flagsOf[MAX_RANKS];
  GM_ADDR input;
  GM_ADDR output;
  uint32_t rank, ranks, blocks;
  uint64_t count, bufferBytes;
  uint32_t reduceOp;
  int32_t tag;
  bool supported;
  uint32_t elementBytes;

  uint64_t Bytes() const { return count * elementBytes; }
  GM_ADDR AlternatingStaging(uint32_t owner) const { return stagingOf[owner] + (tag % 2 ? 16 * MiB : 0); }

  GM_ADDR Between(uint32_t sender, uint32_t owner, PairFlag row, Bank bank = Bank::FIXED) const {
    return Flags(owner, bank) + FLAG_BYTES * (uint32_t(row) * ranks + sender);
  }
  GM_ADDR BetweenBlocks(uint32_t slot, Bank bank = Bank::FIXED) const {
    return Flags(rank, bank) + 384 * ranks + FLAG_BYTES * slot;
  }
  GM_ADDR InputStaged(uint32_t owner) const { return Flags(owner, Bank::ALTERNATING) + 3072 + 384 * ranks; }
  GM_ADDR CounterOf(uint32_t owner, Counter slot, Bank bank = Bank::FIXED) const {
    return Flags(owner, bank) + 3072 + 8192 + 384 * ranks + 512 * uint32_t(slot);
  }
  GM_ADDR Progress(uint32_t owner, uint32_t slot) const {
    return flagsOf[owner] + 2 * BankBytes() + FLAG_BYTES * slot;
  }
  GM_ADDR Zeros() const { return flagsOf[rank] + 1 * MiB; }
  GM_ADDR StartSlot(uint32_t owner, uint32_t row, uint32_t index) const {
    return flagsOf[owner] + 2 * MiB + FLAG_BYTES * (row * MAX_RANKS + index);
  }

 private:
  uint32_t BankBytes() const { return 19456 + 384 * ranks; }
  GM_ADDR Flags(uint32_t owner, Bank bank) const {
    return flagsOf[owner] + (bank == Bank::ALTERNATING && tag % 2 == 0 ? BankBytes() : 0);
  }
};

#define SIXTEEN(name)                                                                                         \
  name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8, name##9, name##10, name##11, \
      name##12, name##13, name##14, name##15

#define PARAMETERS                                                                                                  \
  SIXTEEN(GM_ADDR buffIn), SIXTEEN(GM_ADDR buffOut), GM_ADDR input, GM_ADDR output, uint32_t rank,                  \
      uint32_t rankSize, uint64_t len, uint32_t dataType, uint32_t reduceOp, uint32_t root, int32_t tag,            \
      uint32_t numBlocks, bool isOpBase, uint64_t bufferSize, int32_t aivRdmaStep, bool useAivRdmaSmall,            \
      int32_t serverNum, uint32_t devType, GM_ADDR headCountMem, GM_ADDR tailCountMem, GM_ADDR addOneMem,           \
      uint32_t counterMemSize, bool isEnableCounter, uint32_t deterministic, uint64_t rmaInfo

// These kernels cover single-operator launches on a 910B over load/store links, without the deterministic forms.
#define LAUNCH(T)                                                                                          \
  Launch {                                                                                                 \
    {SIXTEEN(buffIn)}, {SIXTEEN(buffOut)}, input, output, rank, rankSize, numBlocks, len, bufferSize,      \
        reduceOp, tag, isOpBase && aivRdmaStep < 0 && devType == 2 && deterministic == 0, sizeof(T)        \
  }

#define FOR_COPY_TYPES(entry)                                                                                   \
  entry(int8_t) entry(int16_t) entry(int32_t) entry(int64_t) entry(uint8_t) entry(uint16_t) entry(uint32_t)     \
  entry(uint64_t) entry(half) entry(bfloat16_t) entry(float) entry(double)

#define FOR_REDUCE_TYPES(entry)                                                                                 \
  entry(int8_t, INT8) entry(int16_t, INT16) entry(int32_t, INT32) entry(half, FP16) entry(bfloat16_t, BFP16)    \
  entry(float, FP32)
