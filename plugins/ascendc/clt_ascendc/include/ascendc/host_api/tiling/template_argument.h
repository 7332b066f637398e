// The template parameters of an operator's entry, and how a tiling key encodes them: each takes some bits, from the
// lowest up. An unsigned parameter is stored as its place in the declared list, any other as itself.
#pragma once

#include "kernel_operator.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7

namespace AscendC::Detail {
// Not constexpr, so that reaching it is an error with this name in it.
uint64_t TheTilingKeyHoldsAValueThatIsNotDeclared();

template <uint32_t width> struct PlainParameter {
  static constexpr uint32_t WIDTH = width;
  static constexpr uint64_t Value(uint64_t code) { return code; }
};
template <uint32_t width, int form, uint64_t... numbers> struct ListedParameter {
  static constexpr uint32_t WIDTH = width;
  static constexpr uint64_t Value(uint64_t place) {
    // Unless it is a plain list: a count of ranges, the first and last of each, and then single values.
    const uint64_t list[] = {numbers...};
    uint64_t at = form != ASCENDC_TPL_UI_LIST;
    for (uint64_t ranges = at ? list[0] : 0; ranges > 0; --ranges, at += 2) {
      if (place <= list[at + 1] - list[at]) return list[at] + place;
      place -= list[at + 1] - list[at] + 1;
    }
    return at + place < sizeof...(numbers) ? list[at + place] : TheTilingKeyHoldsAValueThatIsNotDeclared();
  }
};

template <class... Parameters> constexpr uint64_t TemplateArgument(uint64_t key, uint32_t index, Parameters...) {
  uint64_t value = 0;
  uint32_t at = 0;
  ((at++ == index ? value = Parameters::Value(Field(key, 0, Parameters::WIDTH)) : 0, key >>= Parameters::WIDTH), ...);
  return key == 0 && index < at ? value : TheTilingKeyHoldsAValueThatIsNotDeclared();
}

template <uint64_t code> struct TypeOfCode;
#define ASCENDC_TYPE_CODE(name, Type)                                          \
  template <> struct TypeOfCode<DT_##name> { using type = Type; };             \
  }                                                                            \
  constexpr uint64_t C_DT_##name = DT_##name;                                  \
  namespace AscendC::Detail {
ASCENDC_TYPE_CODE(FLOAT, float) ASCENDC_TYPE_CODE(FLOAT16, half) ASCENDC_TYPE_CODE(BF16, bfloat16_t)
ASCENDC_TYPE_CODE(INT8, int8_t) ASCENDC_TYPE_CODE(INT16, int16_t) ASCENDC_TYPE_CODE(INT32, int32_t)
ASCENDC_TYPE_CODE(UINT8, uint8_t) ASCENDC_TYPE_CODE(UINT16, uint16_t) ASCENDC_TYPE_CODE(UINT32, uint32_t)
ASCENDC_TYPE_CODE(INT64, int64_t) ASCENDC_TYPE_CODE(UINT64, uint64_t) ASCENDC_TYPE_CODE(BOOL, bool)
ASCENDC_TYPE_CODE(DOUBLE, double) ASCENDC_TYPE_CODE(HIFLOAT8, hifloat8_t)
ASCENDC_TYPE_CODE(FLOAT8_E5M2, fp8_e5m2_t) ASCENDC_TYPE_CODE(FLOAT8_E4M3FN, fp8_e4m3fn_t)
#undef ASCENDC_TYPE_CODE
}  // namespace AscendC::Detail

#define ASCENDC_TPL_BOOL_DECL(...) ::AscendC::Detail::PlainParameter<1>()
#define ASCENDC_TPL_DTYPE_DECL(...) ::AscendC::Detail::PlainParameter<8>()
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_UINT_DECL(name, ...) ::AscendC::Detail::ListedParameter<__VA_ARGS__>()

// `clt compile` looks for this function. A list may end in a comma, which only braces allow.
#define ASCENDC_TPL_ARGS_DECL(name, ...)                                               \
  constexpr uint64_t AscendcTemplateArgument(uint64_t key, uint32_t index) {           \
    return ::AscendC::Detail::Decoded{key, index, __VA_ARGS__}.value;                  \
  }                                                                                    \
  static_assert(true)
namespace AscendC::Detail {
struct Decoded {
  uint64_t value;
  template <class... Parameters>
  constexpr Decoded(uint64_t key, uint32_t index, Parameters... all) : value(TemplateArgument(key, index, all...)) {}
};
}  // namespace AscendC::Detail

// The combinations that the vendor's build compiles ahead. CLT compiles the one that is asked for.
#define ASCENDC_TPL_SEL(...) static_assert(true)
