// The C API: the same instructions as the C++ one, on plain pointers.
#pragma once

#include "basic/hide_macros.h"

#include "kernel_operator.h"

#include "moves.h"
#include "system.h"
#if __NPU_ARCH__ == 2201
#include "vector.h"
#elif __has_include("reg.h")
#include "reg.h"
#endif

ASCENDC_RESTORE_MACROS
