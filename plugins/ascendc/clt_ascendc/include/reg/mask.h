// Making predicates, and working on them. A predicate has one bit for each byte of a register.
#pragma once

#include "reg/operands.h"

namespace AscendC::Reg {
template <class T, MaskPattern pattern = MaskPattern::ALL, const RegTrait &trait = RegTraitNumOne>
ASCENDC_REG MaskReg CreateMask() {
  // No pattern knows 64-bit lanes, so their mask is made for words and then spread out.
  constexpr bool isWide = sizeof(T) / trait.REG_NUM == 8;
  constexpr MaskPattern ofWords = pattern == MaskPattern::H   ? MaskPattern::VL16
                                  : pattern == MaskPattern::Q ? MaskPattern::VL8
                                                              : pattern;
  MaskReg mask;
  Inner::Op<"pset."_w, Inner::width<T>>::To(mask, int(isWide ? ofWords : pattern));
  if constexpr (isWide) mask = Inner::Part<0>(mask);
  return mask;
}

// The first `count` lanes. It takes one register's lanes off `count`.
template <class T, const RegTrait &trait = RegTraitNumOne> ASCENDC_REG MaskReg UpdateMask(uint32_t &count) {
  constexpr uint32_t lanes = VECTOR_REG_WIDTH * trait.REG_NUM / sizeof(T);
  MaskReg mask;
  Inner::Op<"plt."_w, Inner::width<T>, ".v300"_w>::To(mask, count);
  if constexpr (lanes == 32) mask = Inner::Part<0>(mask);
  count = count < lanes ? 0 : count - lanes;
  return mask;
}

template <class T> ASCENDC_REG MaskReg MoveMask() {
  MaskReg mask;
  Inner::Op<"movp."_w, Inner::width<T>>::To(mask);
  return mask;
}

template <class T = DefaultType, int16_t part, class R>
ASCENDC_REG void MaskGenWithRegTensor(MaskReg &to, const R &from) {
  using Element = Inner::Element<R>;
  Inner::Op<"movvp."_w, Inner::width<Element>>::To(to, Inner::As<uint8_t>(from.reg[0]), part);
}

// Each of these also has an earlier name.
#define ASCENDC_LOGIC(Name, name)                                                               \
  ASCENDC_REG void Name(MaskReg &to, const MaskReg &a, const MaskReg &b, const MaskReg &mask) { \
    Inner::Op<name##_w>::To(to, a, b, mask);                                                    \
  }
#define ASCENDC_UNARY(Name, name)                                                \
  ASCENDC_REG void Name(MaskReg &to, const MaskReg &from, const MaskReg &mask) { \
    Inner::Op<name##_w>::To(to, from, mask);                                     \
  }
#define ASCENDC_HALF(Name, name)                                                                              \
  template <HighLowPart part = HighLowPart::LOWEST> ASCENDC_REG void Name(MaskReg &to, const MaskReg &from) { \
    Inner::Op<name##_w>::To(to, from, int(part));                                                             \
  }
#define ASCENDC_SHUFFLE(Name, name)                                                                               \
  template <class T> ASCENDC_REG void Name(MaskReg &first, MaskReg &second, const MaskReg &a, const MaskReg &b) { \
    Inner::Op<name##_w, Inner::width<T>>::ToPair(first, second, a, b);                                            \
  }
ASCENDC_LOGIC(And, "pand.z")
ASCENDC_LOGIC(MaskAnd, "pand.z")
ASCENDC_LOGIC(Or, "por.z")
ASCENDC_LOGIC(MaskOr, "por.z")
ASCENDC_LOGIC(Xor, "pxor.z")
ASCENDC_LOGIC(MaskXor, "pxor.z")
ASCENDC_LOGIC(Select, "psel")
ASCENDC_LOGIC(MaskSel, "psel")
ASCENDC_UNARY(Not, "pnot.z")
ASCENDC_UNARY(MaskNot, "pnot.z")
ASCENDC_UNARY(Move, "pmov.z")
ASCENDC_UNARY(MaskMov, "pmov.z")
ASCENDC_HALF(Pack, "ppack.z")
ASCENDC_HALF(MaskPack, "ppack.z")
ASCENDC_HALF(UnPack, "punpack")
ASCENDC_HALF(MaskUnPack, "punpack")
ASCENDC_SHUFFLE(Interleave, "pintlv.")
ASCENDC_SHUFFLE(MaskInterleave, "pintlv.")
ASCENDC_SHUFFLE(DeInterleave, "pdintlv.")
ASCENDC_SHUFFLE(MaskDeInterleave, "pdintlv.")
ASCENDC_REG void Move(MaskReg &to, const MaskReg &from) { to = from; }
ASCENDC_REG void MaskMov(MaskReg &to, const MaskReg &from) { to = from; }
#undef ASCENDC_SHUFFLE
#undef ASCENDC_HALF
#undef ASCENDC_UNARY
#undef ASCENDC_LOGIC
}  // namespace AscendC::Reg
