// The register-level vector API of C310: AscendC::Reg, also named MicroAPI.
#pragma once

#include "reg/arithmetic.h"
#include "reg/cast.h"
#include "reg/lanes.h"
#include "reg/mask.h"
#include "reg/reduce.h"

// Loads and stores go by two sets of names, so their header is read once for each.
#define ASCENDC_NAMED(current, earlier) current
#include "reg/access.h"
#undef ASCENDC_NAMED
#define ASCENDC_NAMED(current, earlier) earlier
#include "reg/access.h"
#undef ASCENDC_NAMED

namespace AscendC {
namespace MicroAPI = Reg;
}
