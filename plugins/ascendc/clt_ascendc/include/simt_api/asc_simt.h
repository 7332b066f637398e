// The SIMT API's global names. As in basic/simt.h, code compiles, and starting threads stops the core.
#pragma once

#include "kernel_operator.h"

using dim3 = AscendC::Simt::Dim3;
extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int32_t warpSize = 32;

template <auto function, class... Arguments> ASCENDC_BUILTIN void asc_vf_call(dim3, Arguments &&...) {
  ASCENDC_UNSUPPORTED("asc_vf_call of SIMT threads");
}

#define ASCENDC_SHORT_VECTORS(name, T)                   \
  typedef T name##2 __attribute__((ext_vector_type(2))); \
  typedef T name##4 __attribute__((ext_vector_type(4)));
ASCENDC_SHORT_VECTORS(int, int32_t) ASCENDC_SHORT_VECTORS(uint, uint32_t) ASCENDC_SHORT_VECTORS(float, float)
ASCENDC_SHORT_VECTORS(long, int64_t) ASCENDC_SHORT_VECTORS(ulong, uint64_t) ASCENDC_SHORT_VECTORS(half, half)
#undef ASCENDC_SHORT_VECTORS

template <class T> inline T asc_ldca(const __gm__ T *) { ASCENDC_UNSUPPORTED("asc_ldca"); }
template <class T> inline T asc_ldcg(const __gm__ T *) { ASCENDC_UNSUPPORTED("asc_ldcg"); }
ASCENDC_MISSING(asc_stwt) ASCENDC_MISSING(asc_stcg) ASCENDC_MISSING(asc_syncthreads)
ASCENDC_MISSING(asc_threadfence) ASCENDC_MISSING(asc_threadfence_block)
[[noreturn]] ASCENDC_BUILTIN void __trap() { trap(); }
