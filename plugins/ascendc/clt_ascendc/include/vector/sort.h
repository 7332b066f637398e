// Sorting by descending score. A record is 8 bytes: the score first, and a 32-bit index last.
#pragma once

#include "move.h"

namespace AscendC {
constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

template <class T> struct MrgSortSrcList {
  LocalTensor<T> src1, src2, src3, src4;

  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T> &a, const LocalTensor<T> &b, const LocalTensor<T> &c, const LocalTensor<T> &d)
      : src1(a), src2(b), src3(c), src4(d) {}
};

struct MrgSort4Info {
  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;

  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t *lengths, bool stopsEarly, uint16_t lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stopsEarly),
        validBit(lists),
        repeatTimes(repeats) {}
};

template <class T>
inline void Sort32(const LocalTensor<T> &to, const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
                   int32_t repeats) {
  Hivm::VBS32(to.Pointer(), scores.Pointer(), indices.Pointer(), Hivm::Sort(Detail::Repeats(repeats)));
}

template <class T>
inline void MrgSort(const LocalTensor<T> &to, const MrgSortSrcList<T> &from, const MrgSort4Info &shape) {
  const LocalTensor<T> *lists[] = {&from.src1, &from.src2, &from.src3, &from.src4};
  uint64_t starts = 0, lengths = 0;
  for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) {
    if (!(shape.validBit >> list & 1)) continue;
    starts |= Detail::Field(Detail::AddressOf(*lists[list]) / 8, 16 * list, 16);
    lengths |= Detail::Field(shape.elementLengths[list], 16 * list, 16);
  }
  Hivm::VMRGSORT(to.Pointer(), (__ubuf__ void *)starts, lengths,
                 Hivm::Merge(shape.repeatTimes, shape.validBit, shape.ifExhaustedSuspension));
}

// How many records MrgSort took from each list.
inline void GetMrgSortResult(uint16_t &first, uint16_t &second, uint16_t &third, uint16_t &fourth) {
  Hivm::CLT_AWAIT();
  const uint64_t taken = Hivm::CLT_GET_MERGED();
  first = taken, second = taken >> 16, third = taken >> 32, fourth = taken >> 48;
}

template <class T, bool stopsEarly = false>
inline void MrgSort(const LocalTensor<T> &to, const MrgSortSrcList<T> &from, const uint16_t *lengths, uint32_t *taken,
                    uint16_t lists, int32_t repeats) {
  MrgSort(to, from, MrgSort4Info(lengths, stopsEarly, lists, repeats));
  if constexpr (stopsEarly) {
    uint16_t counts[MRG_SORT_ELEMENT_LEN];
    GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
    for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) taken[list] = counts[list];
  }
}

// How many elements of T the records of `count` scores take.
template <class T> inline uint32_t GetSortLen(uint32_t count) { return count * (8 / sizeof(T)); }
template <class T> inline uint32_t GetSortOffset(uint32_t index) { return GetSortLen<T>(index); }

// These chips sort the scores where they lie.
template <class T>
inline void Concat(LocalTensor<T> &prepared, const LocalTensor<T> &scores, const LocalTensor<T> &, int32_t) {
  prepared = scores;
}

template <class T, bool isWhole>
inline void Sort(const LocalTensor<T> &to, const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
                 const LocalTensor<T> &, int32_t repeats) {
  if constexpr (!isWhole) return Sort32(to, scores, indices, repeats);
  Hivm::CLT_SORT_RECORDS(to.Pointer(), scores.Pointer(), indices.Pointer(), Hivm::Sort(Detail::Repeats(repeats)));
}

template <class T>
inline void Extract(const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices, const LocalTensor<T> &records,
                    int32_t repeats) {
  const uint64_t count = 32 * repeats;
  Hivm::CLT_REARRANGE(Detail::AsBits(scores), Detail::AsBits(records), 1ul, 1ul, count, 0ul, 0ul, 8 / sizeof(T));
  Hivm::CLT_REARRANGE(indices.Pointer(), (__ubuf__ uint32_t *)records.Pointer() + 1, 1ul, 1ul, count, 0ul, 0ul, 2ul);
}

// Sorting plain elements. Equal ones keep their order.
enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
};
inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

namespace Detail {
// The indices that move with the elements are those given, or else count from 0.
template <const SortConfig &config, class T, class Index = uint32_t>
ASCENDC_BUILTIN void SortKeys(const LocalTensor<T> &to, const LocalTensor<T> &from, uint32_t count,
                              const LocalTensor<Index> *toIndices = nullptr,
                              const LocalTensor<Index> *indices = nullptr) {
  Hivm::SORT_KEYS(to.Pointer(), from.Pointer(), toIndices ? Hivm::Ptr<void>(toIndices->Pointer()) : to.Pointer(),
                  indices ? Hivm::Ptr<void>(indices->Pointer()) : to.Pointer(), uint64_t{count},
                  uint64_t{config.isDescend}, toIndices ? sizeof(Index) : 0, uint64_t{indices != nullptr});
}
}  // namespace Detail

#define ASCENDC_SORT(...)                                                                                    \
  template <class T, bool = false, const SortConfig &config = DEFAULT_SORT_CONFIG>                           \
  inline void Sort(const LocalTensor<T> &to, const LocalTensor<T> &from, __VA_ARGS__) {                      \
    Detail::SortKeys<config>(to, from, count);                                                               \
  }                                                                                                          \
  template <class T, bool = false, const SortConfig &config = DEFAULT_SORT_CONFIG>                           \
  inline void Sort(const LocalTensor<T> &to, const LocalTensor<uint32_t> &order, const LocalTensor<T> &from, \
                   __VA_ARGS__) {                                                                            \
    Detail::SortKeys<config>(to, from, count, &order);                                                       \
  }                                                                                                          \
  template <class T, class Index, bool = false, const SortConfig &config = DEFAULT_SORT_CONFIG>              \
  inline void Sort(const LocalTensor<T> &to, const LocalTensor<Index> &order, const LocalTensor<T> &from,    \
                   const LocalTensor<Index> &indices, __VA_ARGS__) {                                         \
    Detail::SortKeys<config>(to, from, count, &order, &indices);                                             \
  }
ASCENDC_SORT(uint32_t count)
ASCENDC_SORT(const LocalTensor<uint8_t> &, uint32_t count)
#undef ASCENDC_SORT
}  // namespace AscendC
