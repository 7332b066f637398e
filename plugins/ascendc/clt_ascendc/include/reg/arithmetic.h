// Arithmetic, logic and comparisons on registers. T is there for callers to name; the registers' type decides.
#pragma once

#include "reg/operands.h"

namespace AscendC::Reg {
#define ASCENDC_SIGN Inner::sign<Inner::Element<R>>
#define ASCENDC_UNARY(Name, name)                                    \
  template <class T = DefaultType, ASCENDC_ZEROING, class R>         \
  ASCENDC_REG void Name(R &to, const R &from, const MaskReg &mask) { \
    Inner::Masked<name##_w, 0, mode>(to, from, mask);                \
  }
#define ASCENDC_BINARY(Name, name, infix)                                     \
  template <class T = DefaultType, ASCENDC_ZEROING, class R>                  \
  ASCENDC_REG void Name(R &to, const R &a, const R &b, const MaskReg &mask) { \
    Inner::Masked<name##_w, infix, mode>(to, a, b, mask);                     \
  }
#define ASCENDC_WITH_SCALAR(Name, name, infix, Scalar)                                     \
  template <class T = DefaultType, class U, ASCENDC_ZEROING, class R>                      \
  ASCENDC_REG void Name(R &to, const R &from, U scalar, const MaskReg &mask) {             \
    Inner::Masked<name##_w, infix, mode>(to, from, Inner::ScalarOf<Scalar>(scalar), mask); \
  }
#define ASCENDC_SHIFT(Name, name)                                                            \
  template <class T = DefaultType, class U = DefaultType, ASCENDC_ZEROING, class R, class V> \
  ASCENDC_REG void Name(R &to, const R &from, const V &counts, const MaskReg &mask) {        \
    Inner::Masked<name##_w, ASCENDC_SIGN, mode>(to, from, counts, mask);                     \
  }
#define ASCENDC_ACCUMULATING(Name, name, infix)                                              \
  template <class T = DefaultType, ASCENDC_ZEROING, class R>                                 \
  ASCENDC_REG void Name(R &to, const R &a, const R &b, const MaskReg &mask) {                \
    using namespace Inner;                                                                   \
    Lanewise<Op<name##_w, infix, merging<mode>, suffix<Element<R>>>, R>(to, to, a, b, mask); \
  }

ASCENDC_UNARY(Abs, "vabs")
ASCENDC_UNARY(Neg, "vneg")
ASCENDC_UNARY(Relu, "vrelu")
ASCENDC_UNARY(Not, "vnot")
ASCENDC_BINARY(Add, "vadd", ASCENDC_SIGN)
ASCENDC_BINARY(Sub, "vsub", ASCENDC_SIGN)
ASCENDC_BINARY(Mul, "vmul", ASCENDC_SIGN)
ASCENDC_BINARY(Max, "vmax", ASCENDC_SIGN)
ASCENDC_BINARY(Min, "vmin", ASCENDC_SIGN)
ASCENDC_BINARY(Prelu, "vprelu", 0)
ASCENDC_BINARY(AbsSub, "vabsdif", ASCENDC_SIGN)
ASCENDC_BINARY(FusedAbsSub, "vabsdif", ASCENDC_SIGN)
ASCENDC_BINARY(And, "vand", 0)
ASCENDC_BINARY(Or, "vor", 0)
ASCENDC_BINARY(Xor, "vxor", 0)
ASCENDC_WITH_SCALAR(Adds, "vadds", ASCENDC_SIGN, Inner::Element<R>)
ASCENDC_WITH_SCALAR(Muls, "vmuls", ASCENDC_SIGN, Inner::Element<R>)
ASCENDC_WITH_SCALAR(Maxs, "vmaxs", ASCENDC_SIGN, Inner::Element<R>)
ASCENDC_WITH_SCALAR(Mins, "vmins", ASCENDC_SIGN, Inner::Element<R>)
ASCENDC_WITH_SCALAR(LeakyRelu, "vlrelu", 0, Inner::Element<R>)
ASCENDC_WITH_SCALAR(ShiftLefts, "vshls", ASCENDC_SIGN, int16_t)
ASCENDC_WITH_SCALAR(ShiftRights, "vshrs", ASCENDC_SIGN, int16_t)
ASCENDC_SHIFT(ShiftLeft, "vshl")
ASCENDC_SHIFT(ShiftRight, "vshr")
ASCENDC_ACCUMULATING(MulAddDst, "vmula.", ASCENDC_SIGN)
ASCENDC_ACCUMULATING(MulDstAdd, "vmadd.", 0)
ASCENDC_ACCUMULATING(FusedMulDstAdd, "vmadd.", 0)

template <class T = DefaultType, class U, ASCENDC_ZEROING, class R>
ASCENDC_REG void Axpy(R &to, const R &from, U scalar, const MaskReg &mask) {
  using namespace Inner;
  Lanewise<Op<"vaxpy."_w, merging<mode>, suffix<Element<R>>>, R>(to, to, from, ScalarOf<Element<R>>(scalar), mask);
}

template <class T = DefaultType, class R>
ASCENDC_REG void Mull(R &low, R &high, const R &a, const R &b, const MaskReg &mask) {
  Inner::Op<"vmull."_w, Inner::suffix<Inner::Element<R>>>::ToPair(low.reg[0], high.reg[0], a.reg[0], b.reg[0], mask);
}

// A subtraction's carry is set where it does not borrow.
#define ASCENDC_CARRY(Name, Continued, name)                                                                          \
  template <class T = DefaultType, class R>                                                                           \
  ASCENDC_REG void Name(MaskReg &carry, R &to, const R &a, const R &b, const MaskReg &mask) {                         \
    Inner::Op<name##_w, "."_w, Inner::suffix<Inner::Element<R>>>::ToPair(to.reg[0], carry, a.reg[0], b.reg[0], mask); \
  }                                                                                                                   \
  template <class T = DefaultType, class R>                                                                           \
  ASCENDC_REG void Continued(MaskReg &carry, R &to, const R &a, const R &b, const MaskReg &in, const MaskReg &mask) { \
    Inner::Op<name##_w, "s."_w, Inner::suffix<Inner::Element<R>>>::ToPair(to.reg[0], carry, a.reg[0], b.reg[0], in,   \
                                                                          mask);                                      \
  }
ASCENDC_CARRY(Add, AddC, "vaddc")
ASCENDC_CARRY(AddCarryOut, AddCarryOuts, "vaddc")
ASCENDC_CARRY(Sub, SubC, "vsubc")
ASCENDC_CARRY(SubCarryOut, SubCarryOuts, "vsubc")

// These flush subnormal numbers to zero, unless `mode` points to a structure whose algorithm keeps them.
#define ASCENDC_MODE(Name, ...)                          \
  struct Name##SpecificMode {                            \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;      \
    __VA_ARGS__ Name##Algo algo = Name##Algo::INTRINSIC; \
  };
ASCENDC_MODE(Div, bool precisionMode = false;)
ASCENDC_MODE(Sqrt, bool precisionMode = false;)
ASCENDC_MODE(Exp)
ASCENDC_MODE(Ln)
ASCENDC_MODE(Log)
ASCENDC_MODE(Log2)
ASCENDC_MODE(Log10)

namespace Inner {
template <class Algo> constexpr bool KeepsSubnormals(Algo algo) {
  return algo == Algo::PRECISION_0ULP_FTZ_FALSE || algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}

template <Word name, Word infix, auto mode, class R, class... Operands>
ASCENDC_REG void Rounded(R &to, const Operands &...operands) {
  if constexpr (std::is_same_v<decltype(mode), MaskMergeMode>) {
    Masked<name, infix, mode>(to, operands...);
  } else if constexpr (isFloat<Element<R>> && KeepsSubnormals(mode->algo)) {
    static_assert(mode->mrgMode != MaskMergeMode::MERGING, "an algorithm that keeps subnormals cannot merge");
    Lanewise<Op<name, ".subnorm"_w, "al.z."_w, suffix<Element<R>>>, R>(to, operands...);
  } else {
    Masked<name, infix, mode->mrgMode>(to, operands...);
  }
}
}  // namespace Inner

#define ASCENDC_FUNCTION(Name, name)                                            \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class R> \
  ASCENDC_REG void Name(R &to, const R &from, const MaskReg &mask) {            \
    Inner::Rounded<name##_w, 0, mode>(to, from, mask);                          \
  }
ASCENDC_FUNCTION(Exp, "vexp")
ASCENDC_FUNCTION(Sqrt, "vsqrt")
ASCENDC_FUNCTION(Ln, "vln")
ASCENDC_FUNCTION(Log, "vln")
ASCENDC_FUNCTION(Log2, "vlog2")
ASCENDC_FUNCTION(Log10, "vlog10")

template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class R>
ASCENDC_REG void Div(R &to, const R &a, const R &b, const MaskReg &mask) {
  Inner::Rounded<"vdiv"_w, ASCENDC_SIGN, mode>(to, a, b, mask);
}

#define ASCENDC_FUSED(ExpSub, MulsCast)                                                                           \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO, ASCENDC_ZEROING,    \
            class R, class V>                                                                                     \
  ASCENDC_REG void ExpSub(R &to, const V &a, const V &b, const MaskReg &mask) {                                   \
    using namespace Inner;                                                                                        \
    Op<"vexpdif."_w, suffix<Element<V>>>::To(to.reg[0], a.reg[0], b.reg[0], mask, int(layout == RegLayout::ONE)); \
  }                                                                                                               \
  template <class T = DefaultType, class U = DefaultType, class S, RegLayout layout = RegLayout::ZERO, class R,   \
            class V>                                                                                              \
  ASCENDC_REG void MulsCast(R &to, const V &from, S scalar, const MaskReg &mask) {                                \
    Inner::Op<"vmulscvt"_w, ".v128f16"_w>::To(to.reg[0], from.reg[0], float(scalar), mask,                        \
                                              int(layout == RegLayout::ONE));                                     \
  }
ASCENDC_FUSED(ExpSub, MulsCast)
ASCENDC_FUSED(FusedExpSub, FusedMulsCast)

namespace Inner {
constexpr Word relations[] = {"lt."_w, "gt."_w, "eq."_w, "le."_w, "ge."_w, "ne."_w};  // in the order of CMPMODE
template <Word name, CMPMODE relation, class T>
using Comparison = Op<name, relations[int(relation)], sign<T>, "z."_w, suffix<T>>;
}  // namespace Inner

template <class T = DefaultType, CMPMODE relation = CMPMODE::EQ, class R>
ASCENDC_REG void Compare(MaskReg &to, const R &a, const R &b, const MaskReg &mask) {
  Inner::Lanewise<Inner::Comparison<"vcmp."_w, relation, Inner::Element<R>>, R>(to, a, b, mask);
}
#define ASCENDC_COMPARE(Name)                                                                                \
  template <class T = DefaultType, CMPMODE relation = CMPMODE::EQ, class R, class S>                         \
  ASCENDC_REG void Name(MaskReg &to, const R &from, S scalar, const MaskReg &mask) {                         \
    using namespace Inner;                                                                                   \
    Lanewise<Comparison<"vcmps."_w, relation, Element<R>>, R>(to, from, ScalarOf<Element<R>>(scalar), mask); \
  }
ASCENDC_COMPARE(Compares)
ASCENDC_COMPARE(CompareScalar)

#undef ASCENDC_COMPARE
#undef ASCENDC_FUSED
#undef ASCENDC_FUNCTION
#undef ASCENDC_MODE
#undef ASCENDC_CARRY
#undef ASCENDC_ACCUMULATING
#undef ASCENDC_SHIFT
#undef ASCENDC_WITH_SCALAR
#undef ASCENDC_BINARY
#undef ASCENDC_UNARY
#undef ASCENDC_SIGN
}  // namespace AscendC::Reg
