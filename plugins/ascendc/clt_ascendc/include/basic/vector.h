// Element-wise work on the vector pipe, over the first `count` elements of local tensors.
#pragma once

#include "tensor.h"

namespace AscendC {
inline void SetMaskCount() { set_mask_count(); }
inline void SetMaskNorm() { set_mask_norm(); }
inline void ResetMask() { set_vector_mask(UINT64_MAX, UINT64_MAX); }
}  // namespace AscendC

// Each chip supplies Detail::Fill, and Detail::<Operation> and Detail::<Operation>Scalar for the types that it has.
#if __NPU_ARCH__ == 2201
#include "vector_c220.h"
#else
#include "vector_c310.h"
#endif

namespace AscendC {
template <class T> inline void Duplicate(const LocalTensor<T> &to, const std::remove_const_t<T> &value, int32_t count) {
  Detail::Fill((__ubuf__ Detail::Unsigned<sizeof(T)> *)to.Pointer(), Detail::BitsOf(value), count);
}

#define ASCENDC_BINARY(name)                                                                                     \
  template <class T>                                                                                             \
  inline void name(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, int32_t count) {  \
    Detail::name(to.Pointer(), a.Pointer(), b.Pointer(), count);                                                 \
  }
#define ASCENDC_WITH_SCALAR(name)                                                                                \
  ASCENDC_BINARY(name)                                                                                           \
  template <class T>                                                                                             \
  inline void name##s(const LocalTensor<T> &to, const LocalTensor<T> &a, const std::remove_const_t<T> &value,    \
                      int32_t count) {                                                                           \
    Detail::name##Scalar(to.Pointer(), a.Pointer(), value, count);                                               \
  }
ASCENDC_WITH_SCALAR(Add)
ASCENDC_WITH_SCALAR(Mul)
ASCENDC_WITH_SCALAR(Max)
ASCENDC_WITH_SCALAR(Min)
ASCENDC_BINARY(Sub)
#undef ASCENDC_WITH_SCALAR
#undef ASCENDC_BINARY
}  // namespace AscendC
