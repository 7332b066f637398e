// The tables that the host prepares for a CTP channel. Gaps are fields that no kernel reads.
#pragma once

#include <cstdint>

namespace AscendC {
using ChannelHandle = uint64_t;

enum CommProtocol {
  COMM_PROTOCOL_RESERVED = -1,
  COMM_PROTOCOL_HCCS,
  COMM_PROTOCOL_ROCE,
  COMM_PROTOCOL_PCIE,
  COMM_PROTOCOL_SIO,
  COMM_PROTOCOL_UBC_CTP,
  COMM_PROTOCOL_UBC_TP,
  COMM_PROTOCOL_UB_MEM,
  COMM_PROTOCOL_UBOE,
  COMM_PROTOCOL_HCCS_ONLY,
  COMM_PROTOCOL_UB_CTP = COMM_PROTOCOL_UBC_CTP,
};

namespace Detail {
struct CtpBuffer {
  uint64_t kind, address, size;
  uint32_t protection, tokenId, tokenValue;
  uint8_t gap[28];
};

struct CtpSendQueue {
  uint64_t kind;
  GM_ADDR ring;
  __gm__ uint64_t *headAndCount;  // slots filled, and above them the number of requests
  __gm__ uint32_t *tail;
  __gm__ uint32_t *doorbell;
  uint32_t id, slotBytes, depth, tpId;
  uint64_t remoteEid[2];
};

struct CtpCompletionQueue {
  uint64_t kind;
  GM_ADDR ring;
  uint64_t gap;
  __gm__ uint32_t *tail;
  __gm__ uint32_t *doorbell;
  uint32_t id, entryBytes, depth;
};

struct CtpChannel {
  uint8_t header[36];
  uint32_t remoteBufferCount;
  uint8_t gap[32];
  const __gm__ CtpBuffer *remoteBuffers;
  const __gm__ CtpSendQueue *send;
  const __gm__ CtpCompletionQueue *completions;
};

static_assert(sizeof(CtpBuffer) == 64 && sizeof(CtpSendQueue) == 72 && sizeof(CtpChannel) == 96);
}  // namespace Detail
}  // namespace AscendC
