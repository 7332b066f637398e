// The C API's loads and stores of registers. An offset is an addr_reg, or counts elements (for a predicate, bytes).
#pragma once

#include "reg/reg.h"

using addr_reg = AscendC::Reg::AddrReg;
using vector_load_unalign = AscendC::Reg::UnalignRegForLoad;
using vector_store_unalign = AscendC::Reg::UnalignRegForStore;

namespace AscendC::Reg::Inner {
template <class R, class T> ASCENDC_REG int32_t Bytes(int32_t offset) {
  return isTensor<R> ? offset * sizeof(T) : offset;
}
template <class R, class T> ASCENDC_REG int32_t Bytes(AddrReg offset) { return offset.bytes; }

// A distribution that does not exist. The dialect knows no such number, so the call is reported.
constexpr int none = 99;

// One of the distributions for elements of 1, 2, 4 and 8 bytes.
template <class T, class Distribution, class A, class B, class C, class D = int>
constexpr Distribution ForSize(A one, B two, C four, D eight = none) {
  return Distribution(BySize<T>(Word(one), Word(two), Word(four), Word(eight)));
}
}  // namespace AscendC::Reg::Inner

#define ASCENDC_LOAD(name, ofPredicate, ...)                                                                           \
  template <class R, class T, class Offset = int32_t>                                                                  \
  ASCENDC_REG void asc_loadalign##name(R &to, __ubuf__ T *from, Offset offset = 0) {                                   \
    using namespace AscendC::Reg;                                                                                      \
    using namespace Inner;                                                                                             \
    if constexpr (isTensor<R>) Inner::Load(to, Address(from), Bytes<R, T>(offset), ForSize<T, LoadDist>(__VA_ARGS__)); \
    else Inner::Load(to, Address(from), Bytes<R, T>(offset), MaskDist(ofPredicate));                                   \
  }                                                                                                                    \
  template <class R, class T>                                                                                          \
  ASCENDC_REG void asc_loadalign##name##_postupdate(R &to, __ubuf__ T *&from, int32_t step) {                          \
    asc_loadalign##name(to, from);                                                                                     \
    AscendC::Reg::Inner::Advance(from, AscendC::Reg::Inner::Bytes<R, T>(step));                                        \
  }
#define ASCENDC_ANY_SIZE(distribution) distribution, distribution, distribution, distribution
ASCENDC_LOAD(, MaskDist::DIST_NORM, ASCENDC_ANY_SIZE(LoadDist::DIST_NORM))
ASCENDC_LOAD(_brc_elem, none, LoadDist::DIST_BRC_B8, LoadDist::DIST_BRC_B16, LoadDist::DIST_BRC_B32)
ASCENDC_LOAD(_brc_datablock, none, ASCENDC_ANY_SIZE(LoadDist::DIST_BLK))
ASCENDC_LOAD(_brc_elem2datablock, none, none, LoadDist::DIST_E2B_B16, LoadDist::DIST_E2B_B32)
ASCENDC_LOAD(_upsample, MaskDist::DIST_US, LoadDist::DIST_US_B8, LoadDist::DIST_US_B16, none)
ASCENDC_LOAD(_downsample, MaskDist::DIST_DS, LoadDist::DIST_DS_B8, LoadDist::DIST_DS_B16, none)
ASCENDC_LOAD(_unpack, none, LoadDist::DIST_UNPACK_B8, LoadDist::DIST_UNPACK_B16, LoadDist::DIST_UNPACK_B32)
ASCENDC_LOAD(_unpack4, none, LoadDist::DIST_UNPACK4_B8, none, none)
#undef ASCENDC_LOAD

template <class R, class T, class Offset = int32_t>
ASCENDC_REG void asc_loadalign_deintlv(R &even, R &odd, __ubuf__ T *from, Offset offset = 0) {
  using namespace AscendC::Reg;
  constexpr LoadDist parted =
      Inner::ForSize<T, LoadDist>(LoadDist::DIST_DINTLV_B8, LoadDist::DIST_DINTLV_B16, LoadDist::DIST_DINTLV_B32);
  Inner::Load(even, odd, Inner::Address(from), Inner::Bytes<R, T>(offset), parted);
}
template <class R, class T>
ASCENDC_REG void asc_loadalign_deintlv_postupdate(R &even, R &odd, __ubuf__ T *&from, int32_t step) {
  asc_loadalign_deintlv(even, odd, from);
  from += step;
}

#define ASCENDC_STORE(name, ...)                                                                                 \
  template <class T, class R, class Offset>                                                                      \
  ASCENDC_REG void asc_storealign##name(__ubuf__ T *to, const R &from, Offset offset, const vector_bool &mask) { \
    using namespace AscendC::Reg;                                                                                \
    using namespace Inner;                                                                                       \
    Inner::Store<T, ForSize<T, StoreDist>(__VA_ARGS__)>(Address(to), from, Bytes<R, T>(offset), mask);           \
  }                                                                                                              \
  template <class T, class R>                                                                                    \
  ASCENDC_REG void asc_storealign##name(__ubuf__ T *to, const R &from, const vector_bool &mask) {                \
    asc_storealign##name(to, from, 0, mask);                                                                     \
  }                                                                                                              \
  template <class T, class R>                                                                                    \
  ASCENDC_REG void asc_storealign##name##_postupdate(__ubuf__ T *&to, const R &from, int32_t step,               \
                                                     const vector_bool &mask) {                                  \
    asc_storealign##name(to, from, mask);                                                                        \
    to += step;                                                                                                  \
  }
ASCENDC_STORE(, ASCENDC_ANY_SIZE(StoreDist::DIST_NORM))
ASCENDC_STORE(_pack, none, StoreDist::DIST_PACK_B16, StoreDist::DIST_PACK_B32, StoreDist::DIST_PACK_B64)
ASCENDC_STORE(_pack_quarter, none, none, StoreDist::DIST_PACK4_B32)
#undef ASCENDC_ANY_SIZE
#undef ASCENDC_STORE

#define ASCENDC_STORE_PREDICATE(name, DISTRIBUTION)                                                             \
  template <class T, class Offset = int32_t>                                                                    \
  ASCENDC_REG void asc_storealign##name(__ubuf__ T *to, const vector_bool &from, Offset offset = 0) {           \
    using namespace AscendC::Reg::Inner;                                                                        \
    Store(Address(to), from, Bytes<vector_bool, T>(offset), AscendC::Reg::MaskDist::DISTRIBUTION);              \
  }                                                                                                             \
  template <class T>                                                                                            \
  ASCENDC_REG void asc_storealign##name##_postupdate(__ubuf__ T *&to, const vector_bool &from, int32_t bytes) { \
    asc_storealign##name(to, from);                                                                             \
    AscendC::Reg::Inner::Advance(to, bytes);                                                                    \
  }
ASCENDC_STORE_PREDICATE(, DIST_NORM)
ASCENDC_STORE_PREDICATE(_pack, DIST_PACK)
#undef ASCENDC_STORE_PREDICATE

template <class T, class R, class Offset = int32_t>
ASCENDC_REG void asc_storealign_1st(__ubuf__ T *to, const R &from, Offset offset = 0) {
  using namespace AscendC::Reg;
  constexpr StoreDist first = Inner::ForSize<T, StoreDist>(
      StoreDist::DIST_FIRST_ELEMENT_B8, StoreDist::DIST_FIRST_ELEMENT_B16, StoreDist::DIST_FIRST_ELEMENT_B32);
  Inner::Store<T, first>(Inner::Address(to), from, Inner::Bytes<R, T>(offset), CreateMask<T>());
}
template <class T, class R>
ASCENDC_REG void asc_storealign_1st_postupdate(__ubuf__ T *&to, const R &from, int32_t step) {
  asc_storealign_1st(to, from);
  to += step;
}
template <class T, class R, class Offset = int32_t>
ASCENDC_REG void asc_storealign_intlv(__ubuf__ T *to, const R &even, const R &odd, Offset offset = 0) {
  using namespace AscendC::Reg;
  constexpr StoreDist alternating =
      Inner::ForSize<T, StoreDist>(StoreDist::DIST_INTLV_B8, StoreDist::DIST_INTLV_B16, StoreDist::DIST_INTLV_B32);
  Inner::Store(Inner::Address(to), even, odd, Inner::Bytes<R, T>(offset), alternating, CreateMask<T>());
}

// With a stride from block to block. The second stride is added before the access, or with `_postupdate` after it.
#define ASCENDC_BY_BLOCKS(suffix, Pointer, POST)                                                                  \
  template <class R, class T>                                                                                     \
  ASCENDC_REG void asc_loadalign##suffix(R &to, __ubuf__ T Pointer from, uint16_t blocks, uint16_t repeat,        \
                                         const vector_bool &mask) {                                               \
    using namespace AscendC::Reg;                                                                                 \
    LoadAlign<T, DataCopyMode::DATA_BLOCK_COPY, PostLiteral::POST>(to, from, blocks, repeat, mask);               \
  }                                                                                                               \
  template <class T, class R>                                                                                     \
  ASCENDC_REG void asc_storealign##suffix(__ubuf__ T Pointer to, const R &from, uint16_t blocks, uint16_t repeat, \
                                          const vector_bool &mask) {                                              \
    using namespace AscendC::Reg;                                                                                 \
    StoreAlign<T, DataCopyMode::DATA_BLOCK_COPY, PostLiteral::POST>(to, from, blocks, repeat, mask);              \
  }
ASCENDC_BY_BLOCKS(, *, POST_MODE_NORMAL)
ASCENDC_BY_BLOCKS(_postupdate, *&, POST_MODE_UPDATE)
#undef ASCENDC_BY_BLOCKS

// The earlier names of some of these.
#define ASCENDC_EARLIER(stem, version, current)                                                            \
  template <class... Operands> ASCENDC_REG void asc_##stem##version(Operands &&...operands) {              \
    asc_##current(operands...);                                                                            \
  }                                                                                                        \
  template <class... Operands> ASCENDC_REG void asc_##stem##_postupdate##version(Operands &&...operands) { \
    asc_##current##_postupdate(operands...);                                                               \
  }
ASCENDC_EARLIER(loadalign_brc, , loadalign_brc_elem)
ASCENDC_EARLIER(loadalign_brc, _v2, loadalign_brc_datablock)
ASCENDC_EARLIER(loadalign_brc, _v3, loadalign_brc_elem2datablock)
ASCENDC_EARLIER(loadalign_unpack, _v2, loadalign_unpack4)
ASCENDC_EARLIER(storealign_pack, _v2, storealign_pack_quarter)
#undef ASCENDC_EARLIER

template <class R, class T>
ASCENDC_REG void asc_gather_datablock(R &to, __ubuf__ T *base, const vector_u32 &offsets,
                                      const vector_bool &mask = AscendC::Reg::CreateMask<uint8_t>()) {
  AscendC::Reg::GatherB(to, base, offsets, mask);
}

// Without `_postupdate` in its name, a function leaves the caller's pointer as it is.
#define ASCENDC_STREAM(name, Name) \
  template <class... Operands> ASCENDC_REG void asc_##name(Operands &&...operands) { AscendC::Reg::Name(operands...); }
ASCENDC_STREAM(loadunalign_pre, LoadUnAlignPre)
ASCENDC_STREAM(loadunalign, LoadUnAlign)
ASCENDC_STREAM(loadunalign_postupdate, LoadUnAlign)
ASCENDC_STREAM(storeunalign_post_postupdate, StoreUnAlignPost)
#undef ASCENDC_STREAM

template <class Pointer, class R, class... Count>
ASCENDC_REG void asc_storeunalign_postupdate(Pointer &&to, vector_store_unalign &stream, const R &from,
                                             Count... count) {
  AscendC::Reg::StoreUnAlign(to, from, stream, count...);
}
template <class T, class R>
ASCENDC_REG void asc_storeunalign(__ubuf__ T *to, vector_store_unalign &stream, const R &from, uint32_t count) {
  AscendC::Reg::StoreUnAlign(to, from, stream, count);
}
template <class T> ASCENDC_REG void asc_storeunalign_post(__ubuf__ T *base, vector_store_unalign &stream) {
  AscendC::Reg::StoreUnAlignPost(base, stream);
}
template <class T, class Offset>
ASCENDC_REG void asc_storeunalign_post(__ubuf__ T *to, vector_store_unalign &stream, Offset offset) {
  AscendC::Reg::Inner::Advance(to, AscendC::Reg::Inner::Bytes<vector_u8, T>(offset));
  AscendC::Reg::StoreUnAlignPost(to, stream, 0);
}
