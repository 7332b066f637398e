// Element-wise arithmetic and logic on one or two tensors. Each function takes a count, or a mask and repeats.
#pragma once

#include "mask.h"

// The template parameters are spelt out by each user, since functions with one type and with two differ in them.
#define ASCENDC_UNARY_FORMS(name, intrinsic, To, From, ...)                                                    \
  template <__VA_ARGS__>                                                                                       \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &a, int32_t count) {                     \
    const Detail::Counted<> counted(count);                                                                    \
    Hivm::intrinsic(to.Pointer(), a.Pointer(), Detail::denseUnary<To, From>);                                  \
  }                                                                                                            \
  template <__VA_ARGS__, bool isSetMask = true, const auto &config = DEFAULT_BINARY_CONFIG>                    \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &a, Detail::Mask mask, uint8_t repeats,  \
                   const UnaryRepeatParams &strides) {                                                         \
    mask.Set<isSetMask, To, From>();                                                                           \
    Hivm::intrinsic(to.Pointer(), a.Pointer(), Detail::Config(repeats, strides));                              \
  }
#define ASCENDC_BINARY_FORMS(name, intrinsic, To, From, ...)                                                   \
  template <__VA_ARGS__, bool isSetMask = true>                                                                \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &a, const LocalTensor<From> &b,          \
                   int32_t count) {                                                                            \
    const Detail::Counted<isSetMask> counted(count);                                                           \
    Hivm::intrinsic(to.Pointer(), a.Pointer(), b.Pointer(), Detail::denseBinary<To, From>);                    \
  }                                                                                                            \
  template <__VA_ARGS__, bool isSetMask = true, const auto &config = DEFAULT_BINARY_CONFIG>                    \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &a, const LocalTensor<From> &b,          \
                   Detail::Mask mask, uint8_t repeats, const BinaryRepeatParams &strides) {                    \
    mask.Set<isSetMask, To, From>();                                                                           \
    Hivm::intrinsic(to.Pointer(), a.Pointer(), b.Pointer(), Detail::Config(repeats, strides));                 \
  }
#define ASCENDC_UNARY(name, intrinsic) ASCENDC_UNARY_FORMS(name, intrinsic, T, T, class T)
#define ASCENDC_BINARY(name, intrinsic) ASCENDC_BINARY_FORMS(name, intrinsic, T, T, class T)
#define ASCENDC_CONVERTING(name, intrinsic) ASCENDC_BINARY_FORMS(name, intrinsic, T, U, class T, class U)
#define ASCENDC_FUNCTION(name, intrinsic)                                              \
  ASCENDC_UNARY(name, intrinsic)                                                       \
  template <class T, const name##Config &>                                             \
  inline void name(const LocalTensor<T> &to, const LocalTensor<T> &a, int32_t count) { \
    name<T>(to, a, count);                                                             \
  }

namespace AscendC {
ASCENDC_UNARY(Abs, VABS)
ASCENDC_UNARY(Neg, VNEG)
ASCENDC_UNARY(Not, VNOT)
ASCENDC_UNARY(Relu, VRELU)
ASCENDC_FUNCTION(Exp, VEXP)
ASCENDC_FUNCTION(Ln, VLN)
ASCENDC_FUNCTION(Sqrt, VSQRT)
ASCENDC_FUNCTION(Rsqrt, VRSQRT)
ASCENDC_FUNCTION(Reciprocal, VREC)

ASCENDC_BINARY(Add, VADD)
ASCENDC_BINARY(Sub, VSUB)
ASCENDC_BINARY(Mul, VMUL)
ASCENDC_BINARY(Div, VDIV)
ASCENDC_BINARY(Max, VMAX)
ASCENDC_BINARY(Min, VMIN)
ASCENDC_BINARY(And, VAND)
ASCENDC_BINARY(Or, VOR)
ASCENDC_BINARY(Prelu, VPRELU)
ASCENDC_BINARY(AbsSub, VABSSUB)
ASCENDC_BINARY(AddRelu, VADDRELU)
ASCENDC_BINARY(SubRelu, VSUBRELU)
ASCENDC_BINARY(FusedMulAdd, VMADD)
ASCENDC_BINARY(MulAddRelu, VMADDRELU)
ASCENDC_BINARY(FusedMulAddRelu, VMADDRELU)
ASCENDC_CONVERTING(MulAddDst, VMLA)
ASCENDC_CONVERTING(ExpSub, VEXPSUB)
ASCENDC_CONVERTING(AddReluCast, VADDRELUCONV)
ASCENDC_CONVERTING(SubReluCast, VSUBRELUCONV)
ASCENDC_CONVERTING(MulCast, VMULCONV)
ASCENDC_CONVERTING(AddDeqRelu, VADDDEQRELU)

template <class T, const DivConfig &>
inline void Div(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<T> &b, int32_t count) {
  Div<T, true>(to, a, b, count);
}

// The low and the high half of each product.
template <class T>
inline void Mull(const LocalTensor<T> &low, const LocalTensor<T> &high, const LocalTensor<T> &a,
                 const LocalTensor<T> &b, uint32_t count) {
  const auto isSource = [&](const LocalTensor<T> &to) {
    return to.Pointer() == a.Pointer() || to.Pointer() == b.Pointer();
  };
  if (isSource(low) && isSource(high)) ASCENDC_UNSUPPORTED("Mull with both results in place");
  const Detail::Counted<> counted(count);
  if (!isSource(low)) Hivm::VMUL(low.Pointer(), a.Pointer(), b.Pointer(), Detail::denseBinary<T, T>);
  Hivm::VMULHIGH(high.Pointer(), a.Pointer(), b.Pointer(), Detail::denseBinary<T, T>);
  if (isSource(low)) Hivm::VMUL(low.Pointer(), a.Pointer(), b.Pointer(), Detail::denseBinary<T, T>);
}

#define ASCENDC_SHIFT_BY_TENSOR(name, intrinsic)                                                                   \
  template <class T, class U>                                                                                      \
  inline void name(const LocalTensor<T> &to, const LocalTensor<T> &a, const LocalTensor<U> &by, int32_t count) {   \
    static_assert(sizeof(T) == sizeof(U), "the distances must be as wide as the elements");                        \
    const Detail::Counted<> counted(count);                                                                        \
    Hivm::intrinsic(to.Pointer(), a.Pointer(), (__ubuf__ T *)by.Pointer(), Detail::denseBinary<T, T>);             \
  }
ASCENDC_SHIFT_BY_TENSOR(ShiftLeft, VSHLV)
ASCENDC_SHIFT_BY_TENSOR(ShiftRight, VSHRV)
}  // namespace AscendC

#undef ASCENDC_SHIFT_BY_TENSOR
#undef ASCENDC_FUNCTION
#undef ASCENDC_CONVERTING
#undef ASCENDC_BINARY
#undef ASCENDC_UNARY
#undef ASCENDC_BINARY_FORMS
#undef ASCENDC_UNARY_FORMS
