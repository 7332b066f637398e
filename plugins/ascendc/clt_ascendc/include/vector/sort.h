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
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(stopsEarly), validBit(lists),
        repeatTimes(repeats) {}
};

template <class T>
inline void Sort32(const LocalTensor<T> &to, const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices, int32_t repeats) {
  Hivm::VBS32(to.Pointer(), scores.Pointer(), indices.Pointer(), Hivm::Sort(repeats));
}

template <class T> inline void MrgSort(const LocalTensor<T> &to, const MrgSortSrcList<T> &from, const MrgSort4Info &shape) {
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
}  // namespace AscendC
