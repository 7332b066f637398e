// `to = a + b` and its kin, which work on as many elements as `to` has.
#pragma once

#include "vector.h"

namespace AscendC {
#define ASCENDC_OPERATOR(symbol, Name)                                                                       \
  template <class T> struct Detail::Expression<#symbol[0], T> {                                              \
    LocalTensor<T> left, right;                                                                              \
    void StoreIn(const LocalTensor<T> &to) const { AscendC::Name(to, left, right, to.GetSize()); }                    \
  };                                                                                                         \
  template <class T>                                                                                         \
  Detail::Expression<#symbol[0], T> operator symbol(const LocalTensor<T> &left, const LocalTensor<T> &right) { \
    return {left, right};                                                                                    \
  }
ASCENDC_OPERATOR(+, Add) ASCENDC_OPERATOR(-, Sub) ASCENDC_OPERATOR(*, Mul) ASCENDC_OPERATOR(/, Div)
ASCENDC_OPERATOR(&, And) ASCENDC_OPERATOR(|, Or)
#undef ASCENDC_OPERATOR
}  // namespace AscendC
