// Integer helpers that the toolkit gives to operators.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {
template <class Integer> constexpr Integer FloorDiv(Integer value, Integer unit) { return value / unit; }
template <class Integer> constexpr Integer FloorAlign(Integer value, Integer unit) { return value / unit * unit; }
template <class Integer> constexpr Integer CeilDiv(Integer value, Integer unit) {
  return value / unit + (value % unit > 0);
}
template <class Integer> constexpr Integer CeilAlign(Integer value, Integer unit) {
  return Base::CeilDiv(value, unit) * unit;
}
}  // namespace Ops::Base
