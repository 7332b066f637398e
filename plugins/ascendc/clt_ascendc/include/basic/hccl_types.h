// The HCCL types that the toolkit's kernel_operator.h brings into scope.
#pragma once

#include "missing.h"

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
struct IbVerbsData {
  MemDetails remoteInput, remoteOutput, localInput, localOutput;
  uint8_t reserved[24];
};

constexpr uint32_t HCCL_MAX_RANK_NUM = 32;

// The context of a communicator on C310, and on C220 within one server of 910B cards.
struct HcclCombineOpParam {
  uint64_t workSpace, workSpaceSize;
  uint32_t rankId, rankNum;
  uint64_t winSize;
#if __NPU_ARCH__ == 3510
  uint64_t windowsIn[64], windowsOut[64];
  __gm__ uint8_t *xnOffset, *ckeOffset;
#else
  uint64_t windowsIn[HCCL_MAX_RANK_NUM], windowsOut[HCCL_MAX_RANK_NUM];
  uint8_t reserved[8328], multiFlag;
  __gm__ IbVerbsData *data;
#endif
};

enum HcclServerType { HCCL_SERVER_TYPE_AICPU, HCCL_SERVER_TYPE_CCU = 5 };
enum class CoreType : uint8_t { DEFAULT, ON_AIV, ON_AIC };
enum class ScopeType : uint8_t { ALL, QUEUE, BLOCK };
using HcclHandle = int8_t;
constexpr HcclHandle INVALID_HANDLE_ID = -1;
struct HcclServerConfig {
  CoreType type;
  int64_t blockId;
};
constexpr HcclServerConfig DEFAULT_CFG = {CoreType::DEFAULT, 0};

// The client of a server on the AI CPU or the CCU. CLT has no such server, so only the plain questions have answers.
template <HcclServerType = HCCL_SERVER_TYPE_AICPU, const auto & = DEFAULT_CFG> class Hccl {
 public:
  template <class... Tiling> void Init(__gm__ uint8_t *context, Tiling...) { context_ = (__gm__ uint32_t *)context; }
  template <class... Tiling> void InitV2(__gm__ uint8_t *context, Tiling...) { Init(context); }
  template <class Tiling> int32_t SetCcTiling(Tiling) { return 0; }
  int32_t SetCcTilingV2(uint64_t) { return 0; }
  // Every form of the context has these two after the 16 bytes that describe its workspace.
  uint32_t GetRankId() const { return context_[4]; }
  uint32_t GetRankDim() const { return context_[5]; }

  ASCENDC_MISSING_AS(__gm__ uint8_t *, GetWindowsInAddr) ASCENDC_MISSING_AS(__gm__ uint8_t *, GetWindowsOutAddr)
  ASCENDC_MISSING_AS(HcclHandle, AllReduce) ASCENDC_MISSING_AS(HcclHandle, AllGather)
  ASCENDC_MISSING_AS(HcclHandle, ReduceScatter) ASCENDC_MISSING_AS(HcclHandle, AlltoAll)
  ASCENDC_MISSING_AS(HcclHandle, AlltoAllV) ASCENDC_MISSING_AS(HcclHandle, AlltoAllvWrite)
  ASCENDC_MISSING_AS(HcclHandle, BatchWrite) ASCENDC_MISSING_AS(int32_t, Wait) ASCENDC_MISSING_AS(int32_t, Query)
  ASCENDC_MISSING_AS(int32_t, Iterate) ASCENDC_MISSING_AS(uint16_t, GetQueueNum) ASCENDC_MISSING_AS(void, Commit)
  ASCENDC_MISSING_AS(void, QueueBarrier) ASCENDC_MISSING_AS(void, InterHcclGroupSync) ASCENDC_MISSING_AS(void, Finalize)

 private:
  __gm__ uint32_t *context_;
};
}  // namespace AscendC
