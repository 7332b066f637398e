// The HCCL types that the toolkit's kernel_operator.h brings into scope.
#pragma once

#include <stdint.h>

namespace AscendC {
enum HcclReduceOp { HCCL_REDUCE_SUM, HCCL_REDUCE_PROD, HCCL_REDUCE_MAX, HCCL_REDUCE_MIN, HCCL_REDUCE_RESERVED };

enum HcclDataType {
  HCCL_DATA_TYPE_INT8,
  HCCL_DATA_TYPE_INT16,
  HCCL_DATA_TYPE_INT32,
  HCCL_DATA_TYPE_FP16,
  HCCL_DATA_TYPE_FP32,
  HCCL_DATA_TYPE_INT64,
  HCCL_DATA_TYPE_UINT64,
  HCCL_DATA_TYPE_UINT8,
  HCCL_DATA_TYPE_UINT16,
  HCCL_DATA_TYPE_UINT32,
  HCCL_DATA_TYPE_FP64,
  HCCL_DATA_TYPE_BFP16,
  HCCL_DATA_TYPE_INT128,
  HCCL_DATA_TYPE_HIF8 = 14,
  HCCL_DATA_TYPE_FP8E4M3,
  HCCL_DATA_TYPE_FP8E5M2,
  HCCL_DATA_TYPE_FP8E8M0,
  HCCL_DATA_TYPE_RESERVED = 255,
};

// A buffer that is registered for remote access.
struct MemDetails {
  uint64_t size, addr;
  uint32_t key;
};
}  // namespace AscendC
