// The intrinsics of the vector operations that work on the local buffer, and on C220 their builtins.
#pragma once

#include "basic/missing.h"

namespace AscendC::Hivm {
using Word = uint64_t;
using Detail::Field;
template <class T> using Ptr = __ubuf__ T *;
// An integer travels in 64 bits.
template <class T> using Scalar = std::conditional_t<Detail::isOneOf<T, half, bfloat16_t, float>, T, Word>;
// What a call gives when this chip has no intrinsic for its types.
struct Absent {};
}  // namespace AscendC::Hivm

// ASCENDC_FORM(source type, destination type, suffix) declares one overload of the current family.
#define ASCENDC_CAST(name, From, To, symbol) void name(Ptr<To>, Ptr<From>, Word) ASCENDC_INTRINSIC(symbol);
#define ASCENDC_ELSE(name)                                                              \
  template <class...> ASCENDC_BUILTIN Absent name(ASCENDC_ANY_4, ASCENDC_ANY_4) {       \
    ASCENDC_UNSUPPORTED(#name " for these element types on this chip");                 \
  }

// A builtin takes its operands, and then the config word or its fields.
#define ASCENDC_CONFIG(Layout) (sizeof...(fields) == 1 ? (uint64_t(fields) | ...) : AscendC::Hivm::Layout(fields...))
#define ASCENDC_BUILTIN_2(name, intrinsic, Layout)                                                     \
  template <class A, class B, class... Fields> ASCENDC_BUILTIN void name(A a, B b, Fields... fields) { \
    AscendC::Hivm::intrinsic(a, b, ASCENDC_CONFIG(Layout));                                            \
  }
#define ASCENDC_BUILTIN_3(name, intrinsic, Layout)                                                                   \
  template <class A, class B, class C, class... Fields> ASCENDC_BUILTIN void name(A a, B b, C c, Fields... fields) { \
    AscendC::Hivm::intrinsic(a, b, c, ASCENDC_CONFIG(Layout));                                                       \
  }

#include "table.h"

#undef ASCENDC_BUILTIN_3
#undef ASCENDC_BUILTIN_2
#undef ASCENDC_CONFIG
#undef ASCENDC_ELSE
#undef ASCENDC_CAST
#undef ASCENDC_FORM
