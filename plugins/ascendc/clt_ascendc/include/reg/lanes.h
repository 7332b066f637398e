// Filling a register, and moving lanes within and between registers.
#pragma once

#include "reg/operands.h"

namespace AscendC::Reg {
template <class T = DefaultType, class U, class R> ASCENDC_REG void Duplicate(R &to, U scalar) {
  using namespace Inner;
  Lanewise<Op<"vbr."_w, suffix<Element<R>>>, R>(to, ScalarOf<Element<R>>(scalar));
}
template <class T = DefaultType, ASCENDC_ZEROING, class U, class R, class = std::enable_if_t<!Inner::isTensor<U>>>
ASCENDC_REG void Duplicate(R &to, U scalar, const MaskReg &mask) {
  Inner::Masked<"vdups"_w, 0, mode>(to, Inner::ScalarOf<Inner::Element<R>>(scalar), mask, 1);
}
template <class T = DefaultType, HighLowPart lane = HighLowPart::LOWEST, ASCENDC_ZEROING, class R>
ASCENDC_REG void Duplicate(R &to, const R &from, const MaskReg &mask) {
  constexpr Inner::Word name = lane == HighLowPart::LOWEST ? "vdup"_w : "vdupm"_w;
  if constexpr (R::REG_NUM == 1) {
    Inner::Masked<name, 0, mode>(to, from, mask, 1);
  } else {
    for (int words = 0; words < 2; ++words) {
      Inner::Masked<name, 0, mode>((vector_u32 &)to.reg[words], (const vector_u32 &)from.reg[words], mask, 1);
    }
  }
}

// `lowest` is in the first lane, or with DECREASE_ORDER in the last.
template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class R>
ASCENDC_REG void Arange(R &to, U lowest) {
  using namespace Inner;
  using Indices = Op<"vci."_w, suffix<Element<R>>>;
  if constexpr (R::REG_NUM == 1) {
    Indices::To(to.reg[0], ScalarOf<Element<R>>(lowest), int(order));
  } else {
    Register<Element<R>> parts[2];
    Indices::To(parts[0], Element<R>(lowest), int(order));
    Indices::To(parts[1], Element<R>(lowest) + 32, int(order));
    Join(to, parts[int(order)], parts[1 - int(order)]);
  }
}

template <class T = DefaultType, class R> ASCENDC_REG void Select(R &to, const R &a, const R &b, const MaskReg &mask) {
  Inner::Lanewise<Inner::Op<"vsel."_w, Inner::suffix<Inner::Element<R>>>, R>(to, a, b, mask);
}

#define ASCENDC_MOVE(Name)                                                                             \
  template <class T = DefaultType, class R> ASCENDC_REG void Name(R &to, const R &from) { to = from; } \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class R>               \
  ASCENDC_REG void Name(R &to, const R &from, const MaskReg &mask) {                                   \
    static_assert(mode == MaskMergeMode::MERGING, #Name " can only merge");                            \
    Inner::Masked<"vmov"_w, 0, mode>(to, from, mask);                                                  \
  }
ASCENDC_MOVE(Move)
ASCENDC_MOVE(Copy)

#define ASCENDC_SHUFFLE(Name, name)                                                                       \
  template <class T = DefaultType, class R, class = Inner::Element<R>>                                    \
  ASCENDC_REG void Name(R &first, R &second, const R &a, const R &b) {                                    \
    using Shuffle = Inner::Op<name##_w, R::REG_NUM == 1 ? Inner::suffix<Inner::Element<R>> : "v64u32"_w>; \
    Shuffle::ToPair(first.reg[0], second.reg[0], a.reg[0], b.reg[0]);                                     \
    if constexpr (R::REG_NUM == 2) Shuffle::ToPair(first.reg[1], second.reg[1], a.reg[1], b.reg[1]);      \
  }
ASCENDC_SHUFFLE(Interleave, "vintlv.")
ASCENDC_SHUFFLE(DeInterleave, "vdintlv.")

template <class T = DefaultType, class U = DefaultType, class R, class V, class = std::enable_if_t<Inner::isTensor<R>>>
ASCENDC_REG void Gather(R &to, const R &from, const V &indices) {
  static_assert(R::REG_NUM == 1 && sizeof(Inner::Element<R>) == sizeof(Inner::Element<V>),
                "an index is as wide as a lane");
  Inner::Op<"vselr."_w, Inner::suffix<Inner::Element<R>>>::To(to.reg[0], from.reg[0], indices.reg[0]);
}

// The low half of each lane, into one half of the register.
template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class R, class V,
          class = Inner::Element<R>>
ASCENDC_REG void Pack(R &to, const V &from) {
  if constexpr (V::REG_NUM == 2) ASCENDC_UNSUPPORTED("Reg::Pack with RegTraitNumTwo");
  else Inner::Op<"vpack.x."_w, Inner::suffix<Inner::Element<V>>>::To(to.reg[0], from.reg[0], int(part));
}
template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class R, class V,
          class = Inner::Element<R>>
ASCENDC_REG void UnPack(R &to, const V &from) {
  using namespace Inner;
  using Widen = Op<isSigned<Element<V>> ? "vsunpack"_w : "vzunpack"_w, "."_w, suffix<Element<R>>>;
  if constexpr (R::REG_NUM == 2) ASCENDC_UNSUPPORTED("Reg::UnPack with RegTraitNumTwo");
  else Widen::To(to.reg[0], from.reg[0], int(part));
}

#define ASCENDC_SQUEEZE(Squeeze, Unsqueeze)                                                                 \
  template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class R>            \
  ASCENDC_REG void Squeeze(R &to, const R &from, const MaskReg &mask) {                                     \
    static_assert(R::REG_NUM == 1, #Squeeze " takes one register");                                         \
    Inner::Op<"vsqz.x."_w, Inner::suffix<Inner::Element<R>>>::To(to.reg[0], from.reg[0], mask, int(store)); \
  }                                                                                                         \
  template <class T = DefaultType, class R> ASCENDC_REG void Unsqueeze(R &to, const MaskReg &mask) {        \
    static_assert(R::REG_NUM == 1, #Unsqueeze " takes one register");                                       \
    Inner::Op<"vusqz.m."_w, Inner::suffix<Inner::Element<R>>>::To(to.reg[0], to.reg[0], mask);              \
  }
ASCENDC_SQUEEZE(Squeeze, Unsqueeze)
ASCENDC_SQUEEZE(GatherMask, PrefixSum)

// AR counts the bytes that StoreUnAlign has written after Squeeze.
template <SpecialPurposeReg spr> ASCENDC_REG void ClearSpr() { Inner::Op<"sprclr"_w>::Do(int16_t(spr)); }

#undef ASCENDC_SQUEEZE
#undef ASCENDC_SHUFFLE
#undef ASCENDC_MOVE
}  // namespace AscendC::Reg

namespace AscendC {
using Reg::ClearSpr;
template <SpecialPurposeReg> ASCENDC_REG int64_t GetSpr() {
  using namespace Reg::Inner;
  int64_t bytes;
  Op<"CLT."_w, "AWAIT"_w>::Do();
  Op<"CLT."_w, "GET.AR"_w>::To(bytes);
  return bytes;
}
}  // namespace AscendC
