// Conversions between element types.
#pragma once

#include "mask.h"

namespace AscendC {
namespace Detail {
template <class To, class From>
ASCENDC_BUILTIN void Convert(__ubuf__ To *to, __ubuf__ From *from, RoundMode mode, uint64_t config) {
  if constexpr (std::is_same_v<To, half> && std::is_same_v<From, int32_t>) {
    Hivm::VCONV_DEQ(to, from, config);
  } else if constexpr (std::is_same_v<decltype(Hivm::VCONV(to, from, config)), void>) {
    Hivm::VCONV(to, from, config);  // there is nothing to round
  } else if (mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_RINT) {
    Hivm::VCONV_r(to, from, config);
  } else if (mode == RoundMode::CAST_FLOOR) {
    Hivm::VCONV_f(to, from, config);
  } else if (mode == RoundMode::CAST_CEIL) {
    Hivm::VCONV_c(to, from, config);
  } else if (mode == RoundMode::CAST_ROUND) {
    Hivm::VCONV_a(to, from, config);
  } else if (mode == RoundMode::CAST_TRUNC) {
    Hivm::VCONV_z(to, from, config);
  } else if (mode == RoundMode::CAST_ODD) {
    Hivm::VCONV_o(to, from, config);
  } else if (mode == RoundMode::CAST_HYBRID) {
    Hivm::VCONV_h(to, from, config);
  } else {
    ASCENDC_UNSUPPORTED("Cast with an unknown RoundMode");
  }
}
}  // namespace Detail

template <class To, class From, bool isSetMask = true>
inline void Cast(const LocalTensor<To> &to, const LocalTensor<From> &from, RoundMode mode, uint32_t count) {
  const Detail::Counted<isSetMask> counted(count);
  Detail::Convert(to.Pointer(), from.Pointer(), mode, Detail::denseUnary<To, From>);
}
template <class To, class From, bool isSetMask = true>
inline void Cast(const LocalTensor<To> &to, const LocalTensor<From> &from, RoundMode mode, Detail::Mask mask,
                 uint8_t repeats, const UnaryRepeatParams &strides) {
  mask.Set<isSetMask, To, From>();
  Detail::Convert(to.Pointer(), from.Pointer(), mode, Detail::Config(repeats, strides));
}

// Rounds to whole numbers of the same type.
template <class T, RoundMode mode>
inline void Truncate(const LocalTensor<T> &to, const LocalTensor<T> &from, uint32_t count) {
  Cast(to, from, mode, count);
}

// What Cast from int32_t to half, CastDequant and AddDeqRelu multiply by.
inline void SetDeqScale(half scale) { Hivm::SET_DEQSCALE_h(scale); }

#define ASCENDC_DEQUANTISE(name)                                                                                   \
  template <class To, class From, bool = true, bool = true>                                                        \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &from, uint32_t count) {                     \
    const Detail::Counted<> counted(count);                                                                        \
    Hivm::VCONV_DEQ(to.Pointer(), from.Pointer(), Detail::denseUnary<To, From>);                                   \
  }                                                                                                                \
  template <class To, class From, bool isSetMask = true, bool = true, bool = true>                                 \
  inline void name(const LocalTensor<To> &to, const LocalTensor<From> &from, Detail::Mask mask, uint8_t repeats,   \
                   const UnaryRepeatParams &strides) {                                                             \
    mask.Set<isSetMask, To, From>();                                                                               \
    Hivm::VCONV_DEQ(to.Pointer(), from.Pointer(), Detail::Config(repeats, strides));                               \
  }
ASCENDC_DEQUANTISE(CastDequant)
ASCENDC_DEQUANTISE(CastDeq)
#undef ASCENDC_DEQUANTISE

inline void SetDeqScale(float, int16_t, bool) { ASCENDC_UNSUPPORTED("SetDeqScale for 8-bit results"); }
}  // namespace AscendC
