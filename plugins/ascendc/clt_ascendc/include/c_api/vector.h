// The C API's element-wise work on the local buffer of C220, by count or by repeats under the current mask.
#pragma once

namespace AscendC::Detail {
template <class T> ASCENDC_BUILTIN LocalTensor<T> TensorAt(__ubuf__ T *first) {
  return {TPosition::VECCALC, uint32_t(uint64_t(first)), 0};
}
template <class T> ASCENDC_BUILTIN T TensorAt(T scalar) { return scalar; }
}  // namespace AscendC::Detail

inline void asc_set_mask_count() { set_mask_count(); }
inline void asc_set_mask_norm() { set_mask_norm(); }
inline void asc_set_vector_mask(uint64_t high, uint64_t low) { set_vector_mask(high, low); }

// With up to four arguments, the last is a count. With more, they are those of the builtin.
#define ASCENDC_C_FORM(name, Name, builtin)                                              \
  template <class... Arguments> inline void asc_##name(Arguments... arguments) {         \
    if constexpr (sizeof...(arguments) <= 4) {                                           \
      AscendC::Name(AscendC::Detail::TensorAt(arguments)...);                            \
    } else {                                                                             \
      builtin(arguments...);                                                             \
    }                                                                                    \
  }                                                                                      \
  ASCENDC_WITH_SYNC(asc_##name)
ASCENDC_C_FORM(add, Add, vadd) ASCENDC_C_FORM(sub, Sub, vsub) ASCENDC_C_FORM(mul, Mul, vmul)
ASCENDC_C_FORM(div, Div, vdiv) ASCENDC_C_FORM(max, Max, vmax) ASCENDC_C_FORM(min, Min, vmin)
ASCENDC_C_FORM(and, And, vand) ASCENDC_C_FORM(or, Or, vor) ASCENDC_C_FORM(not, Not, vnot)
ASCENDC_C_FORM(add_scalar, Adds, vadds) ASCENDC_C_FORM(mul_scalar, Muls, vmuls)
ASCENDC_C_FORM(max_scalar, Maxs, vmaxs) ASCENDC_C_FORM(min_scalar, Mins, vmins)
ASCENDC_C_FORM(abs, Abs, vabs) ASCENDC_C_FORM(exp, Exp, vexp) ASCENDC_C_FORM(log, Ln, vln)
ASCENDC_C_FORM(sqrt, Sqrt, vsqrt) ASCENDC_C_FORM(rsqrt, Rsqrt, vrsqrt) ASCENDC_C_FORM(rcp, Reciprocal, vrec)
ASCENDC_C_FORM(relu, Relu, vrelu) ASCENDC_C_FORM(axpy, Axpy, vaxpy)
#undef ASCENDC_C_FORM

template <class T> inline void asc_duplicate(__ubuf__ T *to, std::remove_const_t<T> value, uint32_t count) {
  AscendC::Duplicate(AscendC::Detail::TensorAt(to), value, count);
}
ASCENDC_WITH_SYNC(asc_duplicate)
