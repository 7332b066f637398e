// Conversions of registers. The narrower type's lanes lie spaced out, each at the layout's place in a wide lane.
#pragma once

#include "reg/operands.h"

namespace AscendC::Reg {
namespace Inner {
template <class T> constexpr bool isFloat4 = Detail::isOneOf<T, fp4x2_e2m1_t, fp4x2_e1m2_t>;
template <class T> constexpr bool isInteger = std::is_same_v<T, int4x2_t> || !(isFloat<T> || __is_class(T));
template <class T> constexpr int bits = isFloat4<T> || std::is_same_v<T, int4x2_t> ? 4 : 8 * sizeof(T);

template <class T> constexpr Word TypeName() {
  if (std::is_same_v<T, bfloat16_t>) return "bf16"_w;
  if (std::is_same_v<T, fp8_e4m3fn_t>) return "f8e4m3"_w;
  if (std::is_same_v<T, fp8_e5m2_t>) return "f8e5m2"_w;
  if (std::is_same_v<T, fp8_e8m0_t>) return "f8e8m0"_w;
  if (std::is_same_v<T, hifloat8_t>) return "hif8"_w;
  if (std::is_same_v<T, fp4x2_e2m1_t>) return "f4e2m1x2"_w;
  if (std::is_same_v<T, fp4x2_e1m2_t>) return "f4e1m2x2"_w;
  if (std::is_same_v<T, int4x2_t>) return "s4x2"_w;
  if (isFloat<T>) return BySize<T>(0, "f16"_w, "f32"_w, 0);
  if (isSigned<T>) return BySize<T>("s8"_w, "s16"_w, "s32"_w, "s64"_w);
  return BySize<T>("u8"_w, "u16"_w, "u32"_w, "u64"_w);
}

constexpr int RoundingCode(RoundMode mode) {
  switch (mode) {
    case RoundMode::CAST_ROUND: return 1;
    case RoundMode::CAST_FLOOR: return 2;
    case RoundMode::CAST_CEIL: return 3;
    case RoundMode::CAST_TRUNC: return 4;
    case RoundMode::CAST_ODD: return 5;
    case RoundMode::CAST_HYBRID: return 6;
    default: return 0;
  }
}

// Each pair of types has only the immediates that it needs.
template <class To, class From, class R, class V>
ASCENDC_REG void Convert(R &to, const V &from, const MaskReg &mask, int rounding, int saturation, int part) {
  constexpr Word family = isInteger<From>                  ? (isInteger<To> ? "vcvtii."_w : "vcvtif."_w)
                          : isInteger<To>                  ? "vcvtfi."_w
                          : isFloat4<From> || isFloat4<To> ? "vcvtff2."_w
                                                           : "vcvtff."_w;
  using Intrinsic = Op<family, TypeName<From>(), "2"_w, TypeName<To>(), ".z"_w>;
  constexpr bool narrows = bits<To><bits<From>, widens = bits<To>> bits<From>;

  if constexpr (isInteger<From> && isInteger<To>) {
    if constexpr (narrows) Intrinsic::To(to, from, mask, saturation, part);
    else Intrinsic::To(to, from, mask, part);
  } else if constexpr (isInteger<To>) {
    if constexpr (std::is_same_v<From, half> && widens) Intrinsic::To(to, from, mask, rounding, part);
    else if constexpr (narrows || widens) Intrinsic::To(to, from, mask, rounding, saturation, part);
    else Intrinsic::To(to, from, mask, rounding, saturation);
  } else if constexpr (widens || std::is_same_v<To, fp8_e8m0_t>) {
    Intrinsic::To(to, from, mask, part);
  } else if constexpr (!narrows) {
    if constexpr (std::is_same_v<From, bfloat16_t>) Intrinsic::To(to, from, mask, saturation, rounding);
    else Intrinsic::To(to, from, mask, rounding);
  } else if constexpr (isInteger<From> || isFloat4<To>) {
    Intrinsic::To(to, from, mask, rounding, part);
  } else {
    Intrinsic::To(to, from, mask, rounding, saturation, part);
  }
}
}  // namespace Inner

inline constexpr CastTrait castTrait{};

// With RegTraitNumTwo on one side, both sides have 64 lanes, and none is spaced out.
template <class T = DefaultType, class U = DefaultType, const CastTrait &trait = castTrait, class R, class V>
ASCENDC_REG void Cast(R &to, const V &from, const MaskReg &mask) {
  using namespace Inner;
  using To = Element<R>;
  using From = Element<V>;
  constexpr int rounding = RoundingCode(trait.roundMode), saturation = trait.satMode == SatMode::SAT;
  if constexpr (trait.mrgMode == MaskMergeMode::MERGING) {
    ASCENDC_UNSUPPORTED("Reg::Cast with MaskMergeMode::MERGING");
  } else if constexpr (R::REG_NUM == 1 && V::REG_NUM == 1) {
    constexpr int part = trait.layoutMode == RegLayout::UNKNOWN ? 0 : int(trait.layoutMode);
    Convert<To, From>(to.reg[0], from.reg[0], mask, rounding, saturation, part);
  } else {
    Register<From> sources[2];
    Register<To> results[2];
    if constexpr (V::REG_NUM == 2) sources[0] = Part<0>(from), sources[1] = Part<1>(from);
    else Op<"vintlv."_w, suffix<From>>::ToPair(sources[0], sources[1], from.reg[0], from.reg[0]);
    Convert<To, From>(results[0], sources[0], Part<0>(mask), rounding, saturation, 0);
    Convert<To, From>(results[1], sources[1], Part<1>(mask), rounding, saturation, 0);
    if constexpr (R::REG_NUM == 2) Join(to, results[0], results[1]);
    else Op<"vdintlv."_w, suffix<To>>::ToPair(to.reg[0], results[1], results[0], results[1]);
  }
}

template <class T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE, ASCENDC_ZEROING, class R>
ASCENDC_REG void Truncate(R &to, const R &from, const MaskReg &mask) {
  using namespace Inner;
  static_assert(mode != MaskMergeMode::MERGING, "Truncate cannot merge");
  Op<"vtrc."_w, TypeName<Element<R>>(), ".z"_w>::To(to.reg[0], from.reg[0], RoundingCode(rounding), mask);
}

template <RoundMode mode> constexpr auto GetRound() { return std::integral_constant<int, Inner::RoundingCode(mode)>(); }
}  // namespace AscendC::Reg
