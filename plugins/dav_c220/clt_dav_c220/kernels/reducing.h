// Atomic moves.
#pragma once

#include "launch.h"

// While one of these lives, the block's stores reduce into their destination.
class Reducing {
 public:
  __attribute__((noinline)) Reducing(uint32_t operation, HcclDataType type) {
    switch (operation) {
      case HCCL_REDUCE_SUM: set_atomic_add(); break;
      case HCCL_REDUCE_MAX: set_atomic_max(); break;
      case HCCL_REDUCE_MIN: set_atomic_min(); break;
      default: Trap();  // No atomic move has this operation.
    }
    switch (type) {
      case HCCL_DATA_TYPE_INT8: SetAtomicType<int8_t>(); break;
      case HCCL_DATA_TYPE_INT16: SetAtomicType<int16_t>(); break;
      case HCCL_DATA_TYPE_INT32: SetAtomicType<int32_t>(); break;
      case HCCL_DATA_TYPE_FP16: SetAtomicType<half>(); break;
      case HCCL_DATA_TYPE_BFP16: SetAtomicType<bfloat16_t>(); break;
      default: SetAtomicType<float>(); break;
    }
  }
  ~Reducing() { SetAtomicNone(); }
};
