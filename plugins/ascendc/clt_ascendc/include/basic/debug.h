// Printing and assertions.
#pragma once

#include "builtins.h"

// Dumping is off, as in a vendor build with ASCENDC_DUMP=0. The warning says so.
#define ASCENDC_NO_DUMP(name, ...)                                                  \
  template <__VA_ARGS__> inline void name(const Values &...)                        \
      __attribute__((diagnose_if(true, "PRINTF prints nothing under CLT", "warning"))) {}
ASCENDC_NO_DUMP(printf, class... Values)
ASCENDC_NO_DUMP(asc_dump, class T, class... Values)
ASCENDC_NO_DUMP(asc_dump_gm, class T, class... Values)
ASCENDC_NO_DUMP(asc_dump_ubuf, class T, class... Values)
ASCENDC_NO_DUMP(asc_dump_reg, class T, class... Values)
namespace AscendC {
using ::printf;
ASCENDC_NO_DUMP(PRINTF, class... Values)
ASCENDC_NO_DUMP(DumpTensor, class... Values)
ASCENDC_NO_DUMP(DumpAccChkPoint, class... Values)
inline void PrintTimeStamp(uint32_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
}  // namespace AscendC
#undef ASCENDC_NO_DUMP
#define KERNEL_LOG(...)

// A failed assertion stops the core, and the report gives its line.
#define ascendc_assert(condition, ...) ((condition) ? void() : trap())
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#define ASCENDC_DEBUG_ASSERT(condition, ...) ascendc_assert(condition)
#define ASSERT(condition) ascendc_assert(condition)
#ifndef assert
#define assert(condition, ...) ascendc_assert(condition)
#endif
