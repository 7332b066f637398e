// The atomic mode of moves into global memory, and the C310's scalar atomics.
#pragma once

#include "builtins.h"

namespace AscendC {
// Also turns the mode on. A kernel that is generic over its element type names types with no atomic mode in code
// that never runs, which the vendor's library allows; so such a type stops the core instead of the compiler.
template <class T> inline void SetAtomicType() {
  if constexpr (std::is_same_v<T, float>) {
    set_atomic_f32();
  } else if constexpr (std::is_same_v<T, half>) {
    set_atomic_f16();
  } else if constexpr (std::is_same_v<T, int16_t>) {
    set_atomic_s16();
  } else if constexpr (std::is_same_v<T, int32_t>) {
    set_atomic_s32();
  } else if constexpr (std::is_same_v<T, int8_t>) {
    set_atomic_s8();
  } else if constexpr (std::is_same_v<T, bfloat16_t>) {
    set_atomic_bf16();
  } else {
    trap();  // Moves are atomic only on float, half, bfloat16_t, int8_t, int16_t and int32_t.
  }
}

template <class T> inline void SetAtomicAdd() {
  set_atomic_add();
  SetAtomicType<T>();
}
template <class T> inline void SetAtomicMax() {
  set_atomic_max();
  SetAtomicType<T>();
}
template <class T> inline void SetAtomicMin() {
  set_atomic_min();
  SetAtomicType<T>();
}
inline void SetAtomicNone() { set_atomic_none(); }
inline void DisableDmaAtomic() { set_atomic_none(); }

#if __NPU_ARCH__ == 3510
#define ASCENDC_SCALAR_ATOMIC(name, mnemonic, T, suffix)                                                \
  namespace Hivm {                                                                                      \
  T name(__gm__ T *, T, int32_t cacheHint) ASCENDC_INTRINSIC("atom." mnemonic ".G." suffix);            \
  }
#define ASCENDC_SCALAR_ATOMICS(name, mnemonic)                                                          \
  ASCENDC_SCALAR_ATOMIC(name, mnemonic, int32_t, "s32")                                                 \
  ASCENDC_SCALAR_ATOMIC(name, mnemonic, uint32_t, "u32")                                                \
  ASCENDC_SCALAR_ATOMIC(name, mnemonic, int64_t, "s64")                                                 \
  ASCENDC_SCALAR_ATOMIC(name, mnemonic, uint64_t, "u64")                                                \
  template <class T> inline T name(__gm__ T *address, std::remove_const_t<T> value) {                   \
    return Hivm::name(address, value, 0);                                                               \
  }
// Each returns the old value.
ASCENDC_SCALAR_ATOMIC(AtomicAdd, "ADD", float, "fp32")
ASCENDC_SCALAR_ATOMIC(AtomicMax, "MAX", float, "fp32")
ASCENDC_SCALAR_ATOMIC(AtomicMin, "MIN", float, "fp32")
ASCENDC_SCALAR_ATOMICS(AtomicAdd, "ADD")
ASCENDC_SCALAR_ATOMICS(AtomicMax, "MAX")
ASCENDC_SCALAR_ATOMICS(AtomicMin, "MIN")
ASCENDC_SCALAR_ATOMICS(AtomicExch, "EXCH")
#undef ASCENDC_SCALAR_ATOMICS
#undef ASCENDC_SCALAR_ATOMIC

namespace Hivm {
uint32_t AtomicCas(__gm__ uint32_t *, uint32_t, uint32_t, int32_t cacheHint) ASCENDC_INTRINSIC("atom.CAS.G.u32");
uint64_t AtomicCas(__gm__ uint64_t *, uint64_t, uint64_t, int32_t cacheHint) ASCENDC_INTRINSIC("atom.CAS.G.u64");
}  // namespace Hivm
template <class T>
inline T AtomicCas(__gm__ T *address, std::remove_const_t<T> expected, std::remove_const_t<T> value) {
  return Hivm::AtomicCas(address, expected, value, 0);
}
#endif
}  // namespace AscendC
