// SIMT code compiles, so that the rest of its file can run. CLT has no model of threads: starting some stops the core.
#pragma once

#include "builtins.h"

namespace AscendC::Simt {
struct Dim3 {
  uint32_t x, y, z;
  constexpr Dim3(uint32_t width = 1, uint32_t height = 1, uint32_t depth = 1) : x(width), y(height), z(depth) {}
};
template <auto function, class... Arguments> ASCENDC_BUILTIN void VF_CALL(Dim3, Arguments &&...) {
  ASCENDC_UNSUPPORTED("Simt::VF_CALL");
}
ASCENDC_MISSING_AS(uint32_t, GetThreadIdx) ASCENDC_MISSING_AS(uint32_t, GetThreadNum)
ASCENDC_MISSING_AS(uint32_t, GetBlockIdx) ASCENDC_MISSING_AS(uint32_t, GetBlockNum)
ASCENDC_MISSING(ThreadBarrier) ASCENDC_MISSING(ThreadFence) ASCENDC_MISSING(AtomicAdd)
}  // namespace AscendC::Simt
