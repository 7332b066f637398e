// The path under which the vendor ships Hcomm.
#pragma once

#include "kernel_operator.h"
