// The extent of a vector function. All that it does, its scalar code included, runs on the vector pipe.
#pragma once

#include "reg/instruction.h"

namespace AscendC::Reg::Inner {
struct Scope {
  int32_t pass;  // starts at 0, which the optimiser must not know, or it would remove the loop

  ASCENDC_REG Scope() { Op<"CLT."_w, "begin."_w, "function"_w>::To(pass); }
  ASCENDC_REG ~Scope() { Op<"CLT."_w, "end."_w, "function"_w>::Do(); }
};

template <auto function, class... Arguments>
ASCENDC_REG auto Call(int, Arguments &&...arguments) -> decltype(function(arguments...)) {
  return function(arguments...);
}
// A function of threads is given their number as well.
template <auto function, class... Arguments> ASCENDC_REG void Call(long, Arguments &&...) {
  ASCENDC_UNSUPPORTED("asc_vf_call of a SIMT function");
}
}  // namespace AscendC::Reg::Inner

// A loop of one pass, as in the vendor's IR. `clt compile` turns the hint into the vendor's tag.
#define __VEC_SCOPE__                                                                                      \
  _Pragma("clang loop pipeline_initiation_interval(3510)") for (::AscendC::Reg::Inner::Scope ascendcScope; \
                                                                ascendcScope.pass < 1; ++ascendcScope.pass)
#define __local_mem__ __ubuf__

template <auto function, class... Arguments> ASCENDC_REG void asc_vf_call(Arguments &&...arguments) {
  AscendC::Reg::Inner::Call<function>(0, arguments...);
}

namespace AscendC {
using ::asc_vf_call;
template <auto function, class... Arguments> ASCENDC_REG void VF_CALL(Arguments &&...arguments) {
  function(arguments...);
}

constexpr uint32_t VECTOR_REG_WIDTH = 256, VECTOR_REG_WIDTH_2XVL = 512;
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
}  // namespace AscendC
