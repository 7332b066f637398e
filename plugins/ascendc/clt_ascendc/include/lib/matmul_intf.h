// CLT has no cube core. Vector kernels include this header all the same, and some call these functions of it.
#pragma once

#include "kernel_operator.h"

namespace AscendC {
// The toolkit's take 16 bits too. As templates, these give way to a kernel's own functions of the same names.
template <class = void> constexpr uint16_t CeilDiv(uint16_t value, uint16_t unit) { return Ceil(value, unit); }
template <class = void> constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return AlignUp(value, unit); }
template <class Integer, class = std::enable_if_t<(sizeof(Integer) > 2)>>
constexpr Integer CeilAlign(Integer value, Integer unit) {
  return (value + unit - 1) / unit * unit;
}
}  // namespace AscendC
namespace matmul = AscendC;
