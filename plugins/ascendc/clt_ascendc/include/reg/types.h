// Registers, and the enumerations of the register-level API. Those that an intrinsic takes have its numbers.
#pragma once

#include "reg/vector_function.h"
#include "vector/types.h"

namespace AscendC {
enum class SpecialPurposeReg { AR = 74 };
using LogAlgo = LnAlgo;
using Log2Algo = LnAlgo;
using Log10Algo = LnAlgo;
}  // namespace AscendC

namespace AscendC::Reg {
using AscendC::DivAlgo, AscendC::ExpAlgo, AscendC::LnAlgo, AscendC::LogAlgo, AscendC::Log2Algo, AscendC::Log10Algo;
using AscendC::ReduceType, AscendC::RoundMode, AscendC::SpecialPurposeReg, AscendC::SqrtAlgo;

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class HighLowPart { LOWEST, HIGHEST };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK };
enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8 = 6,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_BDINTLV,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_UNPACK_B32,
  DIST_DINTLV_B32,
  DIST_UNPACK4_B8
};
enum class StoreDist {
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_PACK_B64,
  DIST_INTLV_B32,
  DIST_PACK4_B32,
  DIST_NORM = 255
};
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

struct DefaultType {};
struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

// Where a variable is declared. By it `check` knows that two accesses use one register, which keeps them in order.
#define ASCENDC_VARIABLE uint32_t variable = __builtin_LINE() << 8 | __builtin_COLUMN() % 256

namespace Inner {
// The elements of an array and the members of a structure are declared in one place. What tells them apart is their
// distance from its end, which the optimiser knows. Their address would do too, but would keep them in memory.
ASCENDC_REG uint32_t NameOf(const void *object, uint32_t variable) {
#ifdef __OPTIMIZE__
  variable += uint32_t(__builtin_dynamic_object_size(object, 0) / 32) << 24;
#endif
  return variable;
}

template <class T>
using Lane = std::conditional_t<__is_class(T) || std::is_same_v<T, bool>, Detail::Unsigned<sizeof(T)>, T>;

template <class Element, int bytes = 256> struct Register {
  typedef Element Lanes __attribute__((vector_size(bytes), aligned(32)));
  Lanes lanes;
  uint32_t name;

  ASCENDC_REG Register(ASCENDC_VARIABLE) : name(NameOf(this, variable)) {}
  ASCENDC_REG Register(const Register &other, ASCENDC_VARIABLE) : lanes(other.lanes), name(NameOf(this, variable)) {}
  ASCENDC_REG Register &operator=(const Register &other) { return lanes = other.lanes, *this; }
};
template <class Element, int bytes> constexpr bool isRegister<Register<Element, bytes>> = true;
}  // namespace Inner

using MaskReg = Inner::Register<uint8_t, 32>;

// With RegTraitNumTwo, `reg[0]` holds the low words of 64 lanes of 64 bits, and `reg[1]` their high words.
template <class T, const RegTrait &regTrait = RegTraitNumOne> struct RegTensor {
  static_assert(regTrait.REG_NUM == 1 || sizeof(T) == 8, "RegTraitNumTwo is for 64-bit elements");
  using ActualT = T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;
  Inner::Register<std::conditional_t<REG_NUM == 1, Inner::Lane<T>, uint32_t>> reg[REG_NUM];

  ASCENDC_REG RegTensor(ASCENDC_VARIABLE) { reg[0].name = reg[REG_NUM - 1].name = Inner::NameOf(this, variable); }
  // A cast keeps the bits, and stands for the same register.
  template <class Other> ASCENDC_REG explicit RegTensor(const RegTensor<Other, regTrait> &other) {
    static_assert(REG_NUM == 1, "only a single register can be cast");
    reg[0] = (decltype(reg[0]))other.reg[0];
    reg[0].name = other.reg[0].name;
  }
};

struct AddrReg {
  uint32_t bytes;
};
struct UnalignReg {
  MaskReg state;  // as wide as a predicate

  ASCENDC_REG UnalignReg() {
    using namespace Inner;
    Op<"init."_w, "vector."_w, "align."_w, "data"_w>::To(state);
  }
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

template <class Element> struct TypeGet {
  using T = RegTensor<Element>;
};

template <class T>
ASCENDC_REG AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                                  uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0,
                                  uint32_t stride3 = 0) {
  return {uint32_t(sizeof(T)) * (index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3)};
}
}  // namespace AscendC::Reg

using vector_bool = AscendC::Reg::MaskReg;
#define ASCENDC_VECTOR(T, brief, name)               \
  using vector_##brief = AscendC::Reg::RegTensor<T>; \
  using vector_##name = vector_##brief;
ASCENDC_VECTOR(int8_t, s8, int8_t)
ASCENDC_VECTOR(int16_t, s16, int16_t)
ASCENDC_VECTOR(int32_t, s32, int32_t)
ASCENDC_VECTOR(uint8_t, u8, uint8_t)
ASCENDC_VECTOR(uint16_t, u16, uint16_t)
ASCENDC_VECTOR(uint32_t, u32, uint32_t)
ASCENDC_VECTOR(int64_t, s64, int64_t)
ASCENDC_VECTOR(uint64_t, u64, uint64_t)
ASCENDC_VECTOR(int4x2_t, s4x2, int4x2_t)
ASCENDC_VECTOR(half, f16, half)
ASCENDC_VECTOR(bfloat16_t, bf16, bfloat16_t)
ASCENDC_VECTOR(float, f32, float)
ASCENDC_VECTOR(fp8_e4m3fn_t, f8e4m3, fp8_e4m3fn_t)
ASCENDC_VECTOR(fp8_e5m2_t, f8e5m2, fp8_e5m2_t)
ASCENDC_VECTOR(fp8_e8m0_t, f8e8m0, fp8_e8m0_t)
ASCENDC_VECTOR(hifloat8_t, hif8, hifloat8_t)
ASCENDC_VECTOR(fp4x2_e2m1_t, f4e2m1x2, fp4x2_e2m1_t)
ASCENDC_VECTOR(fp4x2_e1m2_t, f4e1m2x2, fp4x2_e1m2_t)
#undef ASCENDC_VECTOR
