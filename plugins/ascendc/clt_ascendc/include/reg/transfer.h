// What the loads and stores of access.h do, and the barrier between them. Offsets count bytes here.
#pragma once

#include "reg/lanes.h"
#include "reg/mask.h"

namespace AscendC::Reg {
namespace Inner {
using Pointer = __ubuf__ void *;

// Tells `check` which variables the next access loads or stores.
template <class V> ASCENDC_REG void Names(const V &first, const V &second) {
  Op<"CLT."_w, "variable"_w, "s"_w>::Do(first.name, second.name);
}

template <class R> ASCENDC_REG void Load(R &to, Pointer from, int32_t offset, LoadDist distribution) {
  Names(to.reg[0], to.reg[0]);
  if constexpr (R::REG_NUM == 1) Op<"vldsx1."_w, suffix<Element<R>>>::To(to.reg[0], from, offset, int(distribution), 0);
  else Op<"vldsx2."_w, "v64u32"_w>::ToPair(to.reg[0], to.reg[1], from, offset, int(LoadDist::DIST_DINTLV_B32), 0);
}
template <class R> ASCENDC_REG void Load(R &even, R &odd, Pointer from, int32_t offset, LoadDist distribution) {
  Names(even.reg[0], odd.reg[0]);
  Op<"vldsx2."_w, suffix<Element<R>>>::ToPair(even.reg[0], odd.reg[0], from, offset, int(distribution), 0);
}
ASCENDC_REG void Load(MaskReg &to, Pointer from, int32_t offset, MaskDist distribution) {
  Names(to, to);
  Op<"plds.b8"_w>::To(to, from, offset, int(distribution), 0);
}

template <class T, StoreDist distribution, class R>
ASCENDC_REG void Store(Pointer to, const R &from, int32_t offset, const MaskReg &mask) {
  using Intrinsic = Op<"vstsx1."_w, suffix<Element<R>>>;
  constexpr int words = int(StoreDist::DIST_NORM_B32);
  if constexpr (sizeof(Element<R>) == 8 && (distribution == StoreDist::DIST_NORM || R::REG_NUM == 2)) {
    static_assert(distribution == StoreDist::DIST_NORM, "RegTraitNumTwo is stored with DIST_NORM");
    // No store knows 64-bit lanes: each is two words.
    MaskReg lanes = mask, first, second;
    if constexpr (R::REG_NUM == 1) Pack(lanes, mask);
    Interleave<uint32_t>(first, second, lanes, lanes);
    Names(from.reg[0], from.reg[0]);
    Intrinsic::Do(Part<0>(from), to, offset, words, 0, first);
    if constexpr (R::REG_NUM == 2) {
      Names(from.reg[0], from.reg[0]);
      Intrinsic::Do(Part<1>(from), to, offset + int32_t(VECTOR_REG_WIDTH), words, 0, second);
    }
  } else {
    constexpr int code = distribution != StoreDist::DIST_NORM ? int(distribution)
                         : sizeof(T) < 4                      ? sizeof(T) - 1
                                                              : words;
    Names(from.reg[0], from.reg[0]);
    Intrinsic::Do(from.reg[0], to, offset, code, 0, mask);
  }
}
template <class R>
ASCENDC_REG void Store(Pointer to, const R &even, const R &odd, int32_t offset, StoreDist distribution,
                       const MaskReg &mask) {
  Names(even.reg[0], odd.reg[0]);
  Op<"vstsx2."_w, suffix<Element<R>>>::Do(even.reg[0], odd.reg[0], to, offset, int(distribution), 0, mask);
}
ASCENDC_REG void Store(Pointer to, const MaskReg &from, int32_t offset, MaskDist distribution) {
  Names(from, from);
  Op<"psts.b8"_w>::Do(from, to, offset, int(distribution == MaskDist::DIST_PACK), 0);
}

template <class T> ASCENDC_REG void Advance(__ubuf__ T *&pointer, int64_t bytes) {
  pointer = (__ubuf__ T *)((__ubuf__ uint8_t *)pointer + bytes);
}

// The hardware's two strides count blocks. The second is added before the access, unless it updates the pointer.
template <PostLiteral post> ASCENDC_REG uint32_t Strides(uint32_t block, uint32_t repeat) {
  return block << 16 | (post == PostLiteral::POST_MODE_UPDATE ? 0 : repeat & 0xFFFF);
}

// `step` is how far the next load of the stream lies from this one.
template <class R> ASCENDC_REG void LoadStream(R &to, UnalignReg &stream, Pointer from, uint32_t step) {
  using Intrinsic = Op<"vldus."_w, "post."_w, suffix<Element<R>>>;
  Names(to.reg[0], to.reg[0]);
  if constexpr (R::REG_NUM == 1) {
    Intrinsic::ToTriple(to.reg[0], stream.state, from, from, stream.state, step);
  } else {
    Register<Element<R>> first, second;
    Intrinsic::ToTriple(first, stream.state, from, from, stream.state, VECTOR_REG_WIDTH);
    Names(to.reg[0], to.reg[0]);
    Intrinsic::ToTriple(second, stream.state, from, from, stream.state, step - VECTOR_REG_WIDTH);
    Join(to, first, second);
  }
}
template <class R> ASCENDC_REG void StoreStream(Pointer to, const R &from, UnalignReg &stream, uint32_t bytes) {
  using Intrinsic = Op<"vstus."_w, "post."_w, suffix<Element<R>>>;
  const uint32_t first = R::REG_NUM == 2 && bytes > VECTOR_REG_WIDTH ? VECTOR_REG_WIDTH : bytes;
  Names(from.reg[0], from.reg[0]);
  Intrinsic::ToPair(stream.state, to, Part<0>(from), to, first, stream.state);
  if constexpr (R::REG_NUM == 2) {
    Names(from.reg[0], from.reg[0]);
    Intrinsic::ToPair(stream.state, to, Part<1>(from), to, bytes - first, stream.state);
  }
  stream.state.name = from.reg[0].name;  // the closing store writes the rest of this variable
}

// Indices as wide as 64-bit lanes, for one part of a tensor.
template <int part, class V> ASCENDC_REG Register<uint64_t> WideIndices(const V &indices) {
  if constexpr (sizeof(Element<V>) == 8) {
    return As<uint64_t>(Part<part>(indices));
  } else {
    Register<uint64_t> wide;
    Op<"vzunpack"_w, ".v32u64"_w>::To(wide, indices.reg[0], part);
    return wide;
  }
}

template <class T, class R, class V>
ASCENDC_REG void Gather(R &to, Pointer base, const V &indices, const MaskReg &mask) {
  constexpr bool hasWideIndices = sizeof(T) < 4 && sizeof(Element<V>) == 4;
  using Intrinsic = Op<"vgather2"_w, hasWideIndices ? ".bc."_w : ".v300."_w, suffix<T>>;
  Names(to.reg[0], to.reg[0]);
  if constexpr (sizeof(T) < 8) {
    static_assert(sizeof(Element<V>) == (sizeof(T) == 4 || hasWideIndices ? 4 : 2), "the indices have the wrong width");
    Intrinsic::To(to.reg[0], base, indices.reg[0], mask);
  } else if constexpr (R::REG_NUM == 1) {
    Intrinsic::To(to.reg[0], base, WideIndices<0>(indices), mask);
  } else {
    Register<Element<R>> first, second;
    Intrinsic::To(first, base, WideIndices<0>(indices), Part<0>(mask));
    Names(to.reg[0], to.reg[0]);
    Intrinsic::To(second, base, WideIndices<1>(indices), Part<1>(mask));
    Join(to, first, second);
  }
}
template <class T, class R, class V>
ASCENDC_REG void Scatter(Pointer base, const R &from, const V &indices, const MaskReg &mask) {
  using Intrinsic = Op<"vscatter"_w, "."_w, suffix<T>, ".v300"_w>;
  Names(from.reg[0], from.reg[0]);
  if constexpr (sizeof(T) < 8) {
    static_assert(sizeof(Element<V>) == (sizeof(T) == 4 ? 4 : 2), "the indices have the wrong width");
    Intrinsic::Do(from.reg[0], base, indices.reg[0], mask);
  } else if constexpr (R::REG_NUM == 1) {
    Intrinsic::Do(from.reg[0], base, WideIndices<0>(indices), mask);
  } else {
    Intrinsic::Do(Part<0>(from), base, WideIndices<0>(indices), Part<0>(mask));
    Names(from.reg[0], from.reg[0]);
    Intrinsic::Do(Part<1>(from), base, WideIndices<1>(indices), Part<1>(mask));
  }
}

constexpr Word accessKinds[] = {"vst"_w, "vld"_w, "st"_w, "ld"_w, "v"_w, "s"_w};  // in the order of MemType
}  // namespace Inner

// Later accesses of kind `later` wait for the earlier ones of kind `earlier`.
template <MemType earlier, MemType later> ASCENDC_REG void LocalMemBar() {
  constexpr bool isAll = earlier >= MemType::VEC_ALL;
  static_assert(isAll == (later >= MemType::VEC_ALL),
                "LocalMemBar takes VEC_ALL or SCALAR_ALL on both sides, or on none");
  constexpr Inner::Word first = Inner::accessKinds[int(earlier)], second = Inner::accessKinds[int(later)];
  Inner::Op<"mem.bar."_w, first, isAll ? 0 : "."_w, second, isAll ? ".all"_w : 0>::Do();
}

// A register's worth of bytes, or `count` elements, at any address.
template <class T = DefaultType, class R> ASCENDC_REG void Load(R &to, __ubuf__ T *from) {
  UnalignReg stream;
  Inner::Op<"vldas"_w>::To(stream.state, Inner::Address(from));
  Inner::LoadStream(to, stream, Inner::Address(from), VECTOR_REG_WIDTH * R::REG_NUM);
}
template <class T = DefaultType, class R>
ASCENDC_REG void Store(__ubuf__ T *to, const R &from, uint32_t count = VECTOR_REG_WIDTH * R::REG_NUM / sizeof(T)) {
  UnalignReg stream;
  Inner::StoreStream(Inner::Address(to), from, stream, count * sizeof(T));
  Inner::Names(stream.state, stream.state);
  Inner::Op<"vstas"_w>::Do(stream.state, Inner::Address(to + count), 0, 0);
}
}  // namespace AscendC::Reg
