// The C API's functions on registers, for C310. Each is a call of AscendC::Reg under another name.
#pragma once

#include "c_api/reg_access.h"
#include "c_api/reg_convert.h"

#define ASCENDC_SAME(name, ...)                                                      \
  template <class... Operands> ASCENDC_REG void asc_##name(Operands &&...operands) { \
    using namespace AscendC::Reg;                                                    \
    using AscendC::CMPMODE;                                                          \
    AscendC::Reg::__VA_ARGS__(operands...);                                          \
  }
ASCENDC_SAME(add, Add)
ASCENDC_SAME(sub, Sub)
ASCENDC_SAME(mul, Mul)
ASCENDC_SAME(div, Div)
ASCENDC_SAME(addc, AddC)
ASCENDC_SAME(subc, SubC)
ASCENDC_SAME(mull, Mull)
ASCENDC_SAME(max, Max)
ASCENDC_SAME(min, Min)
ASCENDC_SAME(add_scalar, Adds)
ASCENDC_SAME(mul_scalar, Muls)
ASCENDC_SAME(max_scalar, Maxs)
ASCENDC_SAME(min_scalar, Mins)
ASCENDC_SAME(abs, Abs)
ASCENDC_SAME(neg, Neg)
ASCENDC_SAME(exp, Exp)
ASCENDC_SAME(ln, Ln)
ASCENDC_SAME(sqrt, Sqrt)
ASCENDC_SAME(relu, Relu)
ASCENDC_SAME(leakyrelu, LeakyRelu)
ASCENDC_SAME(prelu, Prelu)
ASCENDC_SAME(axpy, Axpy)
ASCENDC_SAME(abs_sub, AbsSub)
ASCENDC_SAME(madd, MulDstAdd)
ASCENDC_SAME(and, And)
ASCENDC_SAME(or, Or)
ASCENDC_SAME(xor, Xor)
ASCENDC_SAME(not, Not)
ASCENDC_SAME(shiftleft, ShiftLeft)
ASCENDC_SAME(shiftleft_scalar, ShiftLefts)
ASCENDC_SAME(shiftright, ShiftRight)
ASCENDC_SAME(shiftright_scalar, ShiftRights)

#define ASCENDC_RELATION(name, RELATION)                      \
  ASCENDC_SAME(name, Compare<DefaultType, CMPMODE::RELATION>) \
  ASCENDC_SAME(name##_scalar, Compares<DefaultType, CMPMODE::RELATION>)
ASCENDC_RELATION(eq, EQ)
ASCENDC_RELATION(ne, NE)
ASCENDC_RELATION(lt, LT)
ASCENDC_RELATION(le, LE)
ASCENDC_RELATION(gt, GT)
ASCENDC_RELATION(ge, GE)
ASCENDC_SAME(select, Select)
ASCENDC_SAME(copy, Move)
ASCENDC_SAME(gather, Gather)
ASCENDC_SAME(scatter, Scatter)
ASCENDC_SAME(squeeze, Squeeze)
ASCENDC_SAME(squeeze_with_status, Squeeze<DefaultType, AscendC::Reg::GatherMaskMode::STORE_REG>)
ASCENDC_SAME(squeeze_v2, Squeeze<DefaultType, AscendC::Reg::GatherMaskMode::STORE_REG>)
ASCENDC_SAME(exp_sub, ExpSub)
ASCENDC_SAME(exp_sub_v2, ExpSub<DefaultType, DefaultType, RegLayout::ONE>)
ASCENDC_SAME(muls, MulsCast)
ASCENDC_SAME(muls_v2, MulsCast<DefaultType, DefaultType, float, RegLayout::ONE>)
ASCENDC_SAME(unsqueeze, Unsqueeze)
ASCENDC_SAME(clear_ar_spr, ClearSpr<SpecialPurposeReg::AR>)
ASCENDC_SAME(duplicate, Duplicate)
ASCENDC_SAME(duplicate_scalar, Duplicate)
ASCENDC_SAME(arange, Arange)
ASCENDC_SAME(arange_descend, Arange<DefaultType, IndexOrder::DECREASE_ORDER>)
ASCENDC_SAME(intlv, Interleave)
ASCENDC_SAME(deintlv, DeInterleave)
ASCENDC_SAME(load, Load)
ASCENDC_SAME(store, Store)

ASCENDC_SAME(reduce_sum, ReduceSum)
ASCENDC_SAME(reduce_sum_datablock, ReduceSumWithDataBlock)
ASCENDC_SAME(reduce_max, ReduceMax)
ASCENDC_SAME(reduce_max_datablock, ReduceMaxWithDataBlock)
ASCENDC_SAME(reduce_min, ReduceMin)
ASCENDC_SAME(reduce_min_datablock, ReduceMinWithDataBlock)
ASCENDC_SAME(pair_reduce_sum, PairReduceElem)
#define ASCENDC_HISTOGRAM(name, TYPE)                                                                     \
  ASCENDC_SAME(name##_bin0, Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::TYPE>) \
  ASCENDC_SAME(name##_bin1, Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::TYPE>)
ASCENDC_HISTOGRAM(frequency_histogram, FREQUENCY)
ASCENDC_HISTOGRAM(cumulative_histogram, ACCUMULATE)

ASCENDC_SAME(rint, Truncate<DefaultType, RoundMode::CAST_RINT>)
ASCENDC_SAME(round, Truncate<DefaultType, RoundMode::CAST_ROUND>)
ASCENDC_SAME(floor, Truncate<DefaultType, RoundMode::CAST_FLOOR>)
ASCENDC_SAME(ceil, Truncate<DefaultType, RoundMode::CAST_CEIL>)
ASCENDC_SAME(trunc, Truncate<DefaultType, RoundMode::CAST_TRUNC>)

#define ASCENDC_HALF(name, Name, PART)                                                             \
  template <class R, class V> ASCENDC_REG void asc_##name(R &to, const V &from) {                  \
    using namespace AscendC::Reg;                                                                  \
    if constexpr (Inner::isTensor<R>) Name<DefaultType, DefaultType, HighLowPart::PART>(to, from); \
    else Name<HighLowPart::PART>(to, from);                                                        \
  }
ASCENDC_HALF(pack_to_low, Pack, LOWEST)
ASCENDC_HALF(pack_to_high, Pack, HIGHEST)
ASCENDC_HALF(pack, Pack, LOWEST)
ASCENDC_HALF(pack_v2, Pack, HIGHEST)
ASCENDC_HALF(unpack_lower, UnPack, LOWEST)
ASCENDC_HALF(unpack_upper, UnPack, HIGHEST)

#define ASCENDC_PATTERN(NAME) \
  inline constexpr std::integral_constant<AscendC::Reg::MaskPattern, AscendC::Reg::MaskPattern::NAME> PAT_##NAME{};
ASCENDC_PATTERN(ALL)
ASCENDC_PATTERN(VL1)
ASCENDC_PATTERN(VL2)
ASCENDC_PATTERN(VL3)
ASCENDC_PATTERN(VL4)
ASCENDC_PATTERN(VL8)
ASCENDC_PATTERN(VL16)
ASCENDC_PATTERN(VL32)
ASCENDC_PATTERN(VL64)
ASCENDC_PATTERN(VL128)
ASCENDC_PATTERN(M3)
ASCENDC_PATTERN(M4)
ASCENDC_PATTERN(H)
ASCENDC_PATTERN(Q)
ASCENDC_PATTERN(ALLF)

// An address register follows the loops around it by itself, which a function cannot do.
#define ASCENDC_BY_WIDTH(bits)                                                                            \
  template <class Pattern> ASCENDC_REG vector_bool asc_create_mask_b##bits(Pattern) {                     \
    return AscendC::Reg::CreateMask<uint##bits##_t, Pattern::value>();                                    \
  }                                                                                                       \
  ASCENDC_REG vector_bool asc_update_mask_b##bits(uint32_t &count) {                                      \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(count);                                               \
  }                                                                                                       \
  ASCENDC_REG vector_bool asc_get_mask_spr_b##bits() { return AscendC::Reg::MoveMask<uint##bits##_t>(); } \
  ASCENDC_SAME(intlv_b##bits, Interleave<uint##bits##_t>)                                                 \
  ASCENDC_SAME(deintlv_b##bits, DeInterleave<uint##bits##_t>)                                             \
  ASCENDC_MISSING_AS(addr_reg, asc_update_addr_reg_b##bits)                                               \
  ASCENDC_MISSING_AS(addr_reg, asc_create_iter_reg_b##bits)
ASCENDC_BY_WIDTH(8)
ASCENDC_BY_WIDTH(16)
ASCENDC_BY_WIDTH(32)

namespace AscendC::Reg::Inner {
template <MemType earlier, MemType later> struct Between {};
}  // namespace AscendC::Reg::Inner
#define ASCENDC_BARRIER(NAME, EARLIER, LATER) \
  inline constexpr AscendC::Reg::Inner::Between<AscendC::Reg::MemType::EARLIER, AscendC::Reg::MemType::LATER> NAME{};
ASCENDC_BARRIER(VV_ALL, VEC_ALL, VEC_ALL)
ASCENDC_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL)
ASCENDC_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL)
ASCENDC_BARRIER(SS_ALL, SCALAR_ALL, SCALAR_ALL)
ASCENDC_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD)
ASCENDC_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE)
ASCENDC_BARRIER(VST_VST, VEC_STORE, VEC_STORE)
ASCENDC_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD)
ASCENDC_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE)
ASCENDC_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE)
ASCENDC_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD)
ASCENDC_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE)
ASCENDC_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE)
ASCENDC_BARRIER(ST_LD, SCALAR_STORE, SCALAR_LOAD)
ASCENDC_BARRIER(LD_ST, SCALAR_LOAD, SCALAR_STORE)
ASCENDC_BARRIER(ST_ST, SCALAR_STORE, SCALAR_STORE)
template <AscendC::Reg::MemType earlier, AscendC::Reg::MemType later>
ASCENDC_REG void asc_mem_bar(AscendC::Reg::Inner::Between<earlier, later>) {
  AscendC::Reg::LocalMemBar<earlier, later>();
}

constexpr int64_t asc_get_vf_len() { return AscendC::VECTOR_REG_WIDTH; }

#undef ASCENDC_BARRIER
#undef ASCENDC_BY_WIDTH
#undef ASCENDC_PATTERN
#undef ASCENDC_HALF
#undef ASCENDC_HISTOGRAM
#undef ASCENDC_RELATION
#undef ASCENDC_SAME
