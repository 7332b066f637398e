// Reduces one range of this rank's memory into another.
#pragma once

#include "block.h"

class Reducer {
 public:
  Reducer(Block &block, HcclDataType type) : block_(block), type_(type), operation_(block.launch.reduceOp) {
    if (operation_ != HCCL_REDUCE_SUM && operation_ != HCCL_REDUCE_MAX && operation_ != HCCL_REDUCE_MIN) {
      Trap();  // Only sum, max and min exist.
    }
    if (type != HCCL_DATA_TYPE_INT64) return;
    block.pipe.InitBuffer(totals_, 1, VECTOR_BYTES);
    block.pipe.InitBuffer(terms_, 1, VECTOR_BYTES);
    block.pipe.InitBuffer(results_, 1, VECTOR_BYTES);
  }

  // Waits for the block's earlier work, so that terms are added in the order of the calls.
  __attribute__((noinline)) void Accumulate(GM_ADDR total, GM_ADDR term, uint64_t bytes) {
    PipeBarrier<PIPE_ALL>();
    if (type_ == HCCL_DATA_TYPE_INT64) return AccumulateInRegisters(total, term, bytes);
    TurnAtomicsOn();
    block_.Copy(total, term, bytes);
    SetAtomicNone();
  }

 private:
  static constexpr uint32_t VECTOR_BYTES = 2048 * sizeof(int64_t);

  void TurnAtomicsOn() const {
    if (operation_ == HCCL_REDUCE_SUM) set_atomic_add();
    if (operation_ == HCCL_REDUCE_MAX) set_atomic_max();
    if (operation_ == HCCL_REDUCE_MIN) set_atomic_min();
    if (type_ == HCCL_DATA_TYPE_FP32) return SetAtomicType<float>();
    if (type_ == HCCL_DATA_TYPE_FP16) return SetAtomicType<half>();
    if (type_ == HCCL_DATA_TYPE_BFP16) return SetAtomicType<bfloat16_t>();
    if (type_ == HCCL_DATA_TYPE_INT32) return SetAtomicType<int32_t>();
    if (type_ == HCCL_DATA_TYPE_INT16) return SetAtomicType<int16_t>();
    SetAtomicType<int8_t>();
  }

  // No atomic move is 64 bits wide.
  void AccumulateInRegisters(GM_ADDR total, GM_ADDR term, uint64_t bytes) {
    for (uint64_t done = 0; done < bytes; done += VECTOR_BYTES) {
      const uint32_t size = min(bytes - done, VECTOR_BYTES), count = size / sizeof(int64_t);
      const auto a = Fetch(totals_, total + done, size), b = Fetch(terms_, term + done, size);
      const auto result = results_.AllocTensor<int64_t>();
      if (operation_ == HCCL_REDUCE_SUM) Add(result, a, b, count);
      if (operation_ == HCCL_REDUCE_MAX) Max(result, a, b, count);
      if (operation_ == HCCL_REDUCE_MIN) Min(result, a, b, count);
      results_.EnQue(result);
      totals_.FreeTensor(a);
      terms_.FreeTensor(b);
      Store(total + done, results_.DeQue<int64_t>(), size);
      results_.FreeTensor(result);
    }
  }

  static LocalTensor<int64_t> Fetch(TQue<TPosition::VECIN, 1> &queue, GM_ADDR from, uint32_t bytes) {
    const auto tensor = queue.AllocTensor<int64_t>();
    Load(tensor, from, bytes);
    queue.EnQue(tensor);
    return queue.DeQue<int64_t>();
  }

  Block &block_;
  const HcclDataType type_;
  const uint32_t operation_;
  TQue<TPosition::VECIN, 1> totals_, terms_;
  TQue<TPosition::VECOUT, 1> results_;
};
