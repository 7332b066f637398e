// The vector API on local tensors, which is the same on both chips.
#pragma once

#include "vector/arithmetic.h"
#include "vector/axes.h"
#include "vector/cast.h"
#include "vector/compare.h"
#include "vector/library.h"
#include "vector/reduce.h"
#include "vector/scalar_cast.h"
#include "vector/sort.h"
#include "vector/transpose.h"

namespace AscendC {
ASCENDC_MISSING(BilinearInterpolation) ASCENDC_MISSING(VectorPadding)
ASCENDC_MISSING(ProposalConcat) ASCENDC_MISSING(ProposalExtract) ASCENDC_MISSING(RpSort16) ASCENDC_MISSING(MrgSort4)
ASCENDC_MISSING(ReduceProd) ASCENDC_MISSING(ReduceAll) ASCENDC_MISSING(ReduceAny) ASCENDC_MISSING(ReduceXorSum)
ASCENDC_MISSING(AscendQuant) ASCENDC_MISSING(AscendDequant) ASCENDC_MISSING(AscendAntiQuant)
ASCENDC_MISSING(Digamma) ASCENDC_MISSING(SinCos) ASCENDC_MISSING(Swish) ASCENDC_MISSING(SwiGLU)
}  // namespace AscendC
