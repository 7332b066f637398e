// The C220's vector builtins that do not follow the table's pattern.
#pragma once

#include "declare.h"

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

#define ASCENDC_REDUCTION(name, intrinsic)                                                                      \
  template <class To, class From>                                                                               \
  ASCENDC_BUILTIN void name(To to, From from, uint8_t repeats, uint16_t toRepeat, uint16_t fromBlock,           \
                            uint16_t fromRepeat, uint64_t mode = 0) {                                           \
    AscendC::Hivm::intrinsic(From(to), from, AscendC::Hivm::Reduce(repeats, toRepeat, fromBlock, fromRepeat), mode); \
  }
ASCENDC_REDUCTION(vcadd, VCADD) ASCENDC_REDUCTION(vcmax, VCMAX) ASCENDC_REDUCTION(vcmin, VCMIN)
#undef ASCENDC_REDUCTION

template <class T>
ASCENDC_BUILTIN void vshr(T to, T from, int64_t distance, uint8_t repeats, uint16_t toBlock, uint16_t fromBlock,
                          uint16_t toRepeat, uint16_t fromRepeat, bool rounds) {
  AscendC::Hivm::VSHR(to, from, distance, AscendC::Hivm::Unary(repeats, toBlock, fromBlock, toRepeat, fromRepeat),
                      rounds);
}
template <class T> ASCENDC_BUILTIN void vtranspose(T to, T from) { AscendC::Hivm::VTRANSPOSE(to, from); }
template <class T> ASCENDC_BUILTIN void vbitsort(T to, T scores, __ubuf__ void *indices, uint8_t repeats) {
  AscendC::Hivm::VBS32(to, scores, indices, AscendC::Hivm::Sort(repeats));
}

ASCENDC_BUILTIN void set_cmpmask(__ubuf__ void *from) { AscendC::Hivm::SET_CMPMASK(from); }
ASCENDC_BUILTIN void get_cmpmask(__ubuf__ void *to) { AscendC::Hivm::CLT_STORE_CMPMASK(to); }
ASCENDC_BUILTIN void set_deqscale(half scale) { AscendC::Hivm::SET_DEQSCALE_h(scale); }
ASCENDC_BUILTIN void set_deqscale(uint64_t config) { AscendC::Hivm::SET_DEQSCALE_i(config); }
ASCENDC_BUILTIN int64_t get_max_min_cnt() { return AscendC::Hivm::GET_MAX_MIN_CNT(); }
ASCENDC_BUILTIN int64_t get_acc_val() { return AscendC::Hivm::CLT_GET_SUM(); }
ASCENDC_BUILTIN int64_t get_rsvd_cnt() {
  AscendC::Hivm::CLT_AWAIT();
  return AscendC::Hivm::CLT_GET_KEPT();
}
