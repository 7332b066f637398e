// clt-chip: c310
// Reference alltoall with the SuperKernel ABI: a device function that finds its arguments in the parameter table.
#define __ASCENDC_ENABLE_SUPER_KERNEL__
#include "push_shares.h"

namespace {
struct Arguments {
  GM_ADDR info;
  uint64_t rank, rankSize, len, dataType, unitSize, reduceOp, numBlocks, tag, clearEnable;
  uint64_t sliceStrides[2], repeatNum, repeatStrides[2], input, output, cclBufferSize;
};

__attribute__((noinline)) void AllToAll(uint64_t firstSlot, uint32_t elementBytes) {
  GM_ADDR *slots = (GM_ADDR *)get_para_base() + firstSlot;
  const auto given = (const __gm__ Arguments *)slots[0];
  const uint64_t share = given->len * given->unitSize;
  const uint64_t capacity = given->cclBufferSize / given->rankSize / elementBytes * elementBytes;
  if (capacity == 0) Trap();  // The staging buffer does not hold one element for each rank.

  Launch launch{given->info, slots[1], slots[2]};
  launch.rank = given->rank;
  launch.ranks = given->rankSize;
  launch.blocks = given->numBlocks;
  launch.count = given->len;
  launch.inputStride = launch.outputStride = share;
  launch.sliceId = 1;
  launch.elementBytes = elementBytes;
  launch.mayClear = given->clearEnable == 1;

  Block block(launch, Ending::BARRIER);
  for (uint64_t offset = 0; offset < share; offset += capacity) {
    PushShares(block, {offset, min(capacity, share - offset)});
    block.Finish();
    block.NextRound();
  }
}
}  // namespace

#define ENTRY(name, bytes) \
  extern "C" __aicore__ void sk_alltoall_mesh_1d_##name(uint64_t args_offset) { AllToAll(args_offset, bytes); }
ENTRY(int8, 1)
ENTRY(uint8, 1)
ENTRY(int16, 2)
ENTRY(uint16, 2)
ENTRY(float16, 2)
ENTRY(bfloat16, 2)
ENTRY(int32, 4)
ENTRY(uint32, 4)
ENTRY(float32, 4)
ENTRY(int64, 8)
ENTRY(uint64, 8)
