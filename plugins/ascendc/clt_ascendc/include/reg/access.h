// Loads and stores of registers. reg.h includes this twice, for today's names and for the earlier ones.
// A stride counts elements of T, except for predicates (bytes) and with DATA_BLOCK_COPY (blocks).

#include "reg/transfer.h"

#define ASCENDC_LOAD ASCENDC_REG void ASCENDC_NAMED(LoadAlign, DataCopy)
#define ASCENDC_STORE ASCENDC_REG void ASCENDC_NAMED(StoreAlign, DataCopy)
#define ASCENDC_PREPARE ASCENDC_REG void ASCENDC_NAMED(LoadUnAlignPre, DataCopyUnAlignPre)
#define ASCENDC_LOAD_STREAM ASCENDC_REG void ASCENDC_NAMED(LoadUnAlign, DataCopyUnAlign)
#define ASCENDC_STORE_STREAM ASCENDC_REG void ASCENDC_NAMED(StoreUnAlign, DataCopyUnAlign)
#define ASCENDC_CLOSE ASCENDC_REG void ASCENDC_NAMED(StoreUnAlignPost, DataCopyUnAlignPost)
#define ASCENDC_TENSOR class R, class = Inner::Element<R>
#define ASCENDC_UPDATING PostLiteral post = PostLiteral::POST_MODE_UPDATE
#define ASCENDC_ONLY_UPDATING static_assert(post == PostLiteral::POST_MODE_UPDATE, "this form needs POST_MODE_UPDATE")

namespace AscendC::Reg {
// Aligned loads
template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, ASCENDC_TENSOR>
ASCENDC_LOAD(R &to, __ubuf__ T *from, AddrReg offset = {}) {
  Inner::Load(to, Inner::Address(from), offset.bytes, dist);
}
template <class T = DefaultType, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, ASCENDC_TENSOR>
ASCENDC_LOAD(R &to, __ubuf__ T *&from, int32_t stride) {
  ASCENDC_ONLY_UPDATING;
  Inner::Load(to, Inner::Address(from), 0, dist);
  from += stride;
}
template <class T = DefaultType, LoadDist dist, ASCENDC_TENSOR>
ASCENDC_LOAD(R &even, R &odd, __ubuf__ T *from, AddrReg offset = {}) {
  Inner::Load(even, odd, Inner::Address(from), offset.bytes, dist);
}
template <class T = DefaultType, PostLiteral post, LoadDist dist, ASCENDC_TENSOR>
ASCENDC_LOAD(R &even, R &odd, __ubuf__ T *&from, int32_t stride) {
  ASCENDC_ONLY_UPDATING;
  Inner::Load(even, odd, Inner::Address(from), 0, dist);
  from += stride;
}
template <class T = DefaultType, DataCopyMode, PostLiteral post, ASCENDC_TENSOR>
ASCENDC_LOAD(R &to, __ubuf__ T *&from, uint32_t blockStride, uint32_t repeatStride, const MaskReg &mask) {
  using namespace Inner;
  Names(to.reg[0], to.reg[0]);
  Op<"vsldb."_w, suffix<Element<R>>>::To(to.reg[0], Address(from), Strides<post>(blockStride, repeatStride), 0, mask);
  if constexpr (post == PostLiteral::POST_MODE_UPDATE) Advance(from, repeatStride * 32);
}
template <class T = DefaultType, DataCopyMode blocks, ASCENDC_TENSOR>
ASCENDC_LOAD(R &to, __ubuf__ T *from, uint32_t blockStride, const MaskReg &mask) {
  LoadAlign<T, blocks, PostLiteral::POST_MODE_NORMAL>(to, from, blockStride, 0, mask);
}
template <class T, MaskDist dist = MaskDist::DIST_NORM>
ASCENDC_LOAD(MaskReg &to, __ubuf__ T *from, AddrReg offset = {}) {
  Inner::Load(to, Inner::Address(from), offset.bytes, dist);
}
template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>
ASCENDC_LOAD(MaskReg &to, __ubuf__ T *&from, int32_t bytes) {
  ASCENDC_ONLY_UPDATING;
  Inner::Load(to, Inner::Address(from), 0, dist);
  Inner::Advance(from, bytes);
}

// Aligned stores
template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, ASCENDC_TENSOR>
ASCENDC_STORE(__ubuf__ T *to, const R &from, const MaskReg &mask) {
  Inner::Store<T, dist>(Inner::Address(to), from, 0, mask);
}
template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, ASCENDC_TENSOR>
ASCENDC_STORE(__ubuf__ T *to, const R &from, AddrReg offset, const MaskReg &mask) {
  Inner::Store<T, dist>(Inner::Address(to), from, offset.bytes, mask);
}
template <class T = DefaultType, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, ASCENDC_TENSOR>
ASCENDC_STORE(__ubuf__ T *&to, const R &from, int32_t stride, const MaskReg &mask) {
  ASCENDC_ONLY_UPDATING;
  Inner::Store<T, dist>(Inner::Address(to), from, 0, mask);
  to += stride;
}
template <class T = DefaultType, StoreDist dist, ASCENDC_TENSOR>
ASCENDC_STORE(__ubuf__ T *to, const R &even, const R &odd, const MaskReg &mask) {
  Inner::Store(Inner::Address(to), even, odd, 0, dist, mask);
}
template <class T = DefaultType, StoreDist dist, ASCENDC_TENSOR>
ASCENDC_STORE(__ubuf__ T *to, const R &even, const R &odd, AddrReg offset, const MaskReg &mask) {
  Inner::Store(Inner::Address(to), even, odd, offset.bytes, dist, mask);
}
template <class T = DefaultType, DataCopyMode, PostLiteral post, ASCENDC_TENSOR>
ASCENDC_STORE(__ubuf__ T *&to, const R &from, uint32_t blockStride, uint32_t repeatStride, const MaskReg &mask) {
  using namespace Inner;
  Names(from.reg[0], from.reg[0]);
  Op<"vsstb."_w, suffix<Element<R>>>::Do(from.reg[0], Address(to), Strides<post>(blockStride, repeatStride), 0, mask);
  if constexpr (post == PostLiteral::POST_MODE_UPDATE) Advance(to, repeatStride * 32);
}
template <class T = DefaultType, DataCopyMode blocks, ASCENDC_TENSOR>
ASCENDC_STORE(__ubuf__ T *to, const R &from, uint32_t blockStride, const MaskReg &mask) {
  StoreAlign<T, blocks, PostLiteral::POST_MODE_NORMAL>(to, from, blockStride, 0, mask);
}
template <class T, MaskDist dist = MaskDist::DIST_NORM>
ASCENDC_STORE(__ubuf__ T *to, const MaskReg &from, AddrReg offset = {}) {
  Inner::Store(Inner::Address(to), from, offset.bytes, dist);
}
template <class T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>
ASCENDC_STORE(__ubuf__ T *&to, const MaskReg &from, int32_t bytes) {
  ASCENDC_ONLY_UPDATING;
  Inner::Store(Inner::Address(to), from, 0, dist);
  Inner::Advance(to, bytes);
}

// Unaligned loads: prepare a stream at its first address, and then load from it.
template <class T> ASCENDC_PREPARE(UnalignReg &stream, __ubuf__ T *from, AddrReg offset = {}) {
  Inner::Advance(from, offset.bytes);
  Inner::Op<"vldas"_w>::To(stream.state, Inner::Address(from));
}
template <class T = DefaultType, ASCENDC_TENSOR>
ASCENDC_LOAD_STREAM(R &to, UnalignReg &stream, __ubuf__ T *from, AddrReg offset = {}, uint32_t /* unused */ = 0) {
  Inner::Advance(from, offset.bytes);
  Inner::LoadStream(to, stream, Inner::Address(from), VECTOR_REG_WIDTH * R::REG_NUM);
}
template <class T = DefaultType, ASCENDC_UPDATING, ASCENDC_TENSOR>
ASCENDC_LOAD_STREAM(R &to, UnalignReg &stream, __ubuf__ T *&from, uint32_t stride) {
  ASCENDC_ONLY_UPDATING;
  Inner::LoadStream(to, stream, Inner::Address(from), stride * sizeof(T));
  from += stride;
}

// Unaligned stores: add to a stream, and close it to write what is left over.
template <class T = DefaultType, ASCENDC_UPDATING, ASCENDC_TENSOR>
ASCENDC_STORE_STREAM(__ubuf__ T *&to, const R &from, UnalignReg &stream, uint32_t count) {
  ASCENDC_ONLY_UPDATING;
  Inner::StoreStream(Inner::Address(to), from, stream, count * sizeof(T));
  to += count;
}
template <class T> ASCENDC_STORE_STREAM(__ubuf__ T *&to, const MaskReg &from, UnalignReg &stream) {
  Inner::Names(from, from);
  Inner::Op<"pstu."_w, Inner::width<T>>::ToPair(stream.state, to, from, Inner::Address(to), stream.state);
}
template <class T, ASCENDC_UPDATING> ASCENDC_CLOSE(__ubuf__ T *&to, UnalignReg &stream, int32_t stride) {
  constexpr bool updates = post == PostLiteral::POST_MODE_UPDATE;
  Inner::Names(stream.state, stream.state);
  Inner::Op<"vstas"_w>::Do(stream.state, Inner::Address(updates ? to : to + stride), 0, 0);
  stream = {};
  if (updates) to += stride;
}
// After Squeeze with STORE_REG: the lanes that it kept go to `base` plus the register AR.
template <class T = DefaultType, ASCENDC_UPDATING, ASCENDC_TENSOR>
ASCENDC_STORE_STREAM(__ubuf__ T *base, const R &from, UnalignReg &stream) {
  using namespace Inner;
  Names(from.reg[0], from.reg[0]);
  Op<"vstur"_w>::To(stream.state, As<uint8_t>(from.reg[0]), Address(base), stream.state, int(post), 0);
  stream.state.name = from.reg[0].name;
}
template <class T> ASCENDC_CLOSE(__ubuf__ T *base, UnalignReg &stream) {
  Inner::Names(stream.state, stream.state);
  Inner::Op<"vstar"_w>::Do(stream.state, Inner::Address(base), 0);
  stream = {};
}
// How many bytes these write is not documented.
template <class T = DefaultType, ASCENDC_UPDATING, ASCENDC_TENSOR>
ASCENDC_STORE_STREAM(__ubuf__ T *, const R &, UnalignReg &, AddrReg) {
  ASCENDC_UNSUPPORTED("Reg::StoreUnAlign with an AddrReg");
}
template <class T> ASCENDC_CLOSE(__ubuf__ T *, UnalignReg &, AddrReg) {
  ASCENDC_UNSUPPORTED("Reg::StoreUnAlignPost with an AddrReg");
}

// Indices count elements, or for GatherB bytes.
template <class To = DefaultType, class T, class Index = DefaultType, class R, class V>
ASCENDC_REG void ASCENDC_NAMED(Gather, DataCopyGather)(R &to, __ubuf__ T *base, const V &indices, const MaskReg &mask) {
  Inner::Gather<std::remove_const_t<T>>(to, Inner::Address(base), indices, mask);
}
template <class T = DefaultType, class R, class V>
ASCENDC_REG void ASCENDC_NAMED(GatherB, DataCopyGatherB)(R &to, __ubuf__ T *base, const V &offsets,
                                                         const MaskReg &mask) {
  using namespace Inner;
  Names(to.reg[0], to.reg[0]);
  Op<"vgatherb"_w, ".v300."_w, suffix<Element<R>>>::To(to.reg[0], Address(base), offsets.reg[0], mask);
}
template <class T = DefaultType, class Index = DefaultType, class R, class V>
ASCENDC_REG void ASCENDC_NAMED(Scatter, DataCopyScatter)(__ubuf__ T *base, const R &from, const V &indices,
                                                         const MaskReg &mask) {
  Inner::Scatter<T>(Inner::Address(base), from, indices, mask);
}
}  // namespace AscendC::Reg

#undef ASCENDC_ONLY_UPDATING
#undef ASCENDC_UPDATING
#undef ASCENDC_TENSOR
#undef ASCENDC_CLOSE
#undef ASCENDC_STORE_STREAM
#undef ASCENDC_LOAD_STREAM
#undef ASCENDC_PREPARE
#undef ASCENDC_STORE
#undef ASCENDC_LOAD
