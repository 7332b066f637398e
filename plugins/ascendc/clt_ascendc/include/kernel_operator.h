// The Ascend C API, for a stock clang.
// `clt compile` defines __NPU_ARCH__: 2201 for C220, 3510 for C310. Only the vector core is covered.
#pragma once

#include "basic/hide_macros.h"

#include <initializer_list>
#include <tuple>

#include "basic/atomic.h"
#include "basic/data_copy.h"
#include "basic/hccl_types.h"
#include "basic/kernel_meta.h"
#include "basic/operator_build.h"
#include "basic/queue.h"
#include "basic/simt.h"
#include "basic/sync_all.h"
#include "basic/system.h"
#include "kernel_tiling/kernel_tiling.h"

#if __NPU_ARCH__ == 3510
#include "reg/reg.h"
#endif
#include "basic/tensor_operators.h"
#include "basic/vector.h"

#if __NPU_ARCH__ == 3510
#include "hcomm.h"
#endif

ASCENDC_RESTORE_MACROS
