// The parts of an operator's tiling data that the toolkit's host library fills. Kernels see them as opaque bytes.
#pragma once

#include <stdint.h>

// Toolkits before March 2026 have 280.
#ifndef CLT_MC2_CC_TILING_BYTES
#define CLT_MC2_CC_TILING_BYTES 512
#endif

namespace AscendC::tiling {
struct alignas(8) Mc2InitTiling {
  uint8_t reserved[64];
};
struct alignas(8) Mc2CcTiling {
  uint8_t reserved[CLT_MC2_CC_TILING_BYTES];
};
}  // namespace AscendC::tiling
using AscendC::tiling::Mc2CcTiling;
using AscendC::tiling::Mc2InitTiling;
