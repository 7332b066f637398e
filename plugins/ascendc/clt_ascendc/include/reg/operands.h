// From the API's types to an intrinsic's name and operands.
#pragma once

#include "reg/types.h"

namespace AscendC::Reg::Inner {
template <class R> using Element = typename R::ActualT;
template <class T> constexpr bool isFloat = Detail::isOneOf<T, half, bfloat16_t, float>;
template <class T> constexpr bool isSigned = isFloat<T> || Lane<T>(-1) < Lane<T>(0);

template <class T> constexpr Word BySize(Word one, Word two, Word four, Word eight) {
  return sizeof(T) == 1 ? one : sizeof(T) == 2 ? two : sizeof(T) == 4 ? four : eight;
}
template <class T> constexpr Word Suffix() {
  if (std::is_same_v<T, bfloat16_t>) return "v128bf16"_w;
  if (isFloat<T>) return BySize<T>(0, "v128f16"_w, "v64f32"_w, 0);
  if (isSigned<T>) return BySize<T>("v256s8"_w, "v128s16"_w, "v64s32"_w, "v32s64"_w);
  return BySize<T>("v256u8"_w, "v128u16"_w, "v64u32"_w, "v32u64"_w);
}
template <class T> constexpr Word suffix = Suffix<T>();
template <class T> constexpr Word sign = isSigned<T> ? "s."_w : "u."_w;
template <class T> constexpr Word width = BySize<T>("b8"_w, "b16"_w, "b32"_w, "b32"_w);
template <MaskMergeMode mode> constexpr Word merging = mode == MaskMergeMode::MERGING ? "m."_w : "z."_w;

template <class T, class Value> ASCENDC_REG Lane<T> ScalarOf(Value value) {
  if constexpr (__is_class(Value)) return Detail::BitsOf(value);
  else if constexpr (std::is_same_v<T, bool>) return bool(value);
  else if constexpr (isFloat<T> && isFloat<Value>) return T(float(value));
  else return Lane<T>(value);
}
template <class T> ASCENDC_REG __ubuf__ void *Address(__ubuf__ T *pointer) { return (__ubuf__ void *)pointer; }

template <class T, class V> ASCENDC_REG const Register<T> &As(const V &bytes) { return (const Register<T> &)bytes; }

// A tensor of two registers is worked on as two vectors of 32 lanes of 64 bits. Anything else is its own only part.
template <int part, class T, const RegTrait &trait>
ASCENDC_REG Register<Lane<T>> Part(const RegTensor<T, trait> &tensor) {
  if constexpr (trait.REG_NUM == 1) {
    return tensor.reg[0];
  } else {
    Register<uint32_t> parts[2];
    Op<"vintlv."_w, "v64u32"_w>::ToPair(parts[0], parts[1], tensor.reg[0], tensor.reg[1]);
    return As<Lane<T>>(parts[part]);
  }
}
template <int part> ASCENDC_REG MaskReg Part(const MaskReg &mask) {
  MaskReg result;
  Op<"punpack"_w>::To(result, mask, part);
  return result;
}
template <int part, class Scalar, class = std::enable_if_t<!__is_class(Scalar)>>
ASCENDC_REG Scalar Part(Scalar scalar) {
  return scalar;
}

template <class R, class V> ASCENDC_REG void Join(R &tensor, const V &first, const V &second) {
  Op<"vdintlv."_w, "v64u32"_w>::ToPair(tensor.reg[0], tensor.reg[1], As<uint32_t>(first), As<uint32_t>(second));
}
ASCENDC_REG void Join(MaskReg &mask, const MaskReg &first, const MaskReg &second) {
  MaskReg odd;
  Op<"pdintlv."_w, "b32"_w>::ToPair(mask, odd, first, second);
}

template <class T, const RegTrait &trait> ASCENDC_REG auto &Only(RegTensor<T, trait> &tensor) { return tensor.reg[0]; }
template <class T, const RegTrait &trait> ASCENDC_REG auto &Only(const RegTensor<T, trait> &tensor) {
  return tensor.reg[0];
}
template <class Other> ASCENDC_REG Other &Only(Other &other) { return other; }

// An intrinsic that works lane by lane on tensors of type R. Its result is such a tensor, or a predicate.
template <class Intrinsic, class R, class Result, class... Operands>
ASCENDC_REG void Lanewise(Result &result, const Operands &...operands) {
  if constexpr (R::REG_NUM == 1) {
    Intrinsic::To(Only(result), Only(operands)...);
  } else {
    std::conditional_t<std::is_same_v<Result, MaskReg>, MaskReg, Register<Element<R>>> first, second;
    Intrinsic::To(first, Part<0>(operands)...);
    Intrinsic::To(second, Part<1>(operands)...);
    Join(result, first, second);
  }
}

// The same, with the inactive lanes zeroed or kept. `infix` is the sign, if the intrinsic's name has one.
template <Word name, Word infix, MaskMergeMode mode, class R, class... Operands>
ASCENDC_REG void Masked(R &result, const Operands &...operands) {
  using Intrinsic = Op<name, "."_w, infix, merging<mode>, suffix<Element<R>>>;
  if constexpr (mode == MaskMergeMode::MERGING) Lanewise<Intrinsic, R>(result, result, operands...);
  else Lanewise<Intrinsic, R>(result, operands...);
}

template <class T> constexpr bool isTensor = false;
template <class T, const RegTrait &trait> constexpr bool isTensor<RegTensor<T, trait>> = true;
}  // namespace AscendC::Reg::Inner

namespace AscendC::Reg {
using Inner::operator""_w;
}

#define ASCENDC_ZEROING MaskMergeMode mode = MaskMergeMode::ZEROING
