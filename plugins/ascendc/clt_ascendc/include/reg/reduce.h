// Reductions across the lanes of a register, and histograms. Results stand in the first lanes, with zeros above.
#pragma once

#include "reg/arithmetic.h"
#include "reg/lanes.h"
#include "reg/mask.h"

namespace AscendC::Reg {
namespace Inner {
template <Word name, ReduceType type, class T>
using Reduction = Op<name,
                     type == ReduceType::SUM   ? "add."_w
                     : type == ReduceType::MAX ? "max."_w
                                               : "min."_w,
                     sign<T>, "x."_w, suffix<T>>;
}

// A maximum or minimum is followed by the index of its first lane.
template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType, ASCENDC_ZEROING, class R,
          class V>
ASCENDC_REG void Reduce(R &to, const V &from, const MaskReg &mask) {
  using namespace Inner;
  using Reduced = Reduction<"vc"_w, type, Element<V>>;
  if constexpr (V::REG_NUM == 1) {
    Reduced::To(to.reg[0], from.reg[0], mask);
  } else {
    // Each half of the lanes is reduced alone. If the second half wins, its index must count the first half's lanes
    // too.
    RegTensor<Element<V>> first, second, spare;
    const MaskReg all = CreateMask<uint8_t>();
    Reduced::To(first.reg[0], Part<0>(from), Part<0>(mask));
    Reduced::To(second.reg[0], Part<1>(from), Part<1>(mask));
    if constexpr (type == ReduceType::SUM) {
      Add(first, first, second, all);
    } else {
      MaskReg wins;
      RegTensor<Element<V>> other;
      Duplicate(spare, first, all);
      Duplicate(other, second, all);
      Compare<DefaultType, type == ReduceType::MAX ? CMPMODE::GT : CMPMODE::LT>(wins, other, spare, all);
      Arange(spare, 0);
      Muls(spare, spare, 32, CreateMask<int64_t, MaskPattern::VL2>());
      Add(second, second, spare, all);
      Select(first, second, first, wins);
    }
    Duplicate(spare, 0);
    Join(to, first.reg[0], spare.reg[0]);
  }
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, ASCENDC_ZEROING, class R, class V>
ASCENDC_REG void ReduceDataBlock(R &to, const V &from, const MaskReg &mask) {
  static_assert(sizeof(Inner::Element<V>) <= 4, "ReduceDataBlock takes lanes of at most 32 bits");
  Inner::Reduction<"vcg"_w, type, Inner::Element<V>>::To(to.reg[0], from.reg[0], mask);
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType, ASCENDC_ZEROING, class R>
ASCENDC_REG void PairReduceElem(R &to, const R &from, const MaskReg &mask) {
  Inner::Op<"vcpadd."_w, "x."_w, Inner::suffix<Inner::Element<R>>>::To(to.reg[0], from.reg[0], mask);
}

#define ASCENDC_EARLIER(Name, ...)                                                                            \
  template <class T = DefaultType, auto... modes, class R, class V>                                           \
  ASCENDC_REG void Name(R &to, const V &from, const MaskReg &mask) {                                          \
    __VA_ARGS__(to, from, mask);                                                                              \
  }                                                                                                           \
  template <class T, class U, auto... modes, class R, class V, class = std::enable_if_t<!Inner::isTensor<U>>> \
  ASCENDC_REG void Name(R &to, const V &from, const MaskReg &mask) {                                          \
    __VA_ARGS__(to, from, mask);                                                                              \
  }
ASCENDC_EARLIER(ReduceSum, Reduce<ReduceType::SUM>)
ASCENDC_EARLIER(ReduceSumWithDataBlock, ReduceDataBlock<ReduceType::SUM>)
ASCENDC_EARLIER(ReduceMax, Reduce<ReduceType::MAX>)
ASCENDC_EARLIER(ReduceMaxWithDataBlock, ReduceDataBlock<ReduceType::MAX>)
ASCENDC_EARLIER(ReduceMin, Reduce<ReduceType::MIN>)
ASCENDC_EARLIER(ReduceMinWithDataBlock, ReduceDataBlock<ReduceType::MIN>)
ASCENDC_EARLIER(PairReduceSum, PairReduceElem)
#undef ASCENDC_EARLIER

// Adds to 128 counts of 16 bits: those of the byte values below 128, or with BIN1 those of the others.
template <class T = DefaultType, class U = DefaultType, HistogramsBinType half, HistogramsType type, class V, class R>
ASCENDC_REG void Histograms(R &counts, const V &bytes, const MaskReg &mask) {
  using Count = Inner::Op<type == HistogramsType::FREQUENCY ? "dhist"_w : "chist"_w, "v2.m"_w>;
  Count::To(counts.reg[0], counts.reg[0], bytes.reg[0], mask, int(half));
}
}  // namespace AscendC::Reg
