// Typed views of global memory and of the local buffer (UB).
#pragma once

#include "builtins.h"

namespace AscendC {
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : 248) * 1024;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8;

// Those from A1 to CO2 are in the cube core.
enum class TPosition : int32_t { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, MAX = 16 };
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
using QuePosition = TPosition;

namespace Detail {
struct Buffer;
template <char symbol, class T> struct Expression;

ASCENDC_BUILTIN constexpr uint32_t WholeBlocks(uint32_t bytes) {
  return (bytes + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE;
}

// Arrays that the kernel declares in the local buffer come first; `clt compile` gives this the address after them.
extern __ubuf__ uint8_t afterLocalArrays[];
ASCENDC_BUILTIN uint32_t FirstFreeByte() { return ASCENDC_LOCAL_ARRAYS ? uint64_t(afterLocalArrays) : 0; }

// The events that the vendor's compiler adds around an accessor: they order it with the pipes that touch its bytes.
enum AccessMoment : uint64_t { BEFORE_LOAD, BEFORE_STORE, AFTER_STORE };
void AccessorEvents(const __ubuf__ void *, uint64_t bytes, AccessMoment) ASCENDC_INTRINSIC("AUTO.SYNC");
template <class T> ASCENDC_BUILTIN __ubuf__ T *Ordered(__ubuf__ T *element, AccessMoment moment) {
  if constexpr (ASCENDC_AUTO_SYNC) AccessorEvents(element, sizeof(T), moment);
  return element;
}
// As a default argument, this lasts until the statement that stores through a reference has ended.
struct StoreEnd {
  ASCENDC_BUILTIN ~StoreEnd() { Ordered<uint8_t>(nullptr, AFTER_STORE); }
};

// A struct in another address space cannot be copied, so elements travel as integers.
template <class T, class Pointer> ASCENDC_BUILTIN T Load(Pointer bits) {
  static_assert(sizeof(T) == sizeof(*bits), "GetValue needs elements of 1, 2, 4 or 8 bytes");
  const Unsigned<sizeof(T)> value = *bits;
  return __builtin_bit_cast(T, value);
}
template <class T, class Pointer> ASCENDC_BUILTIN void Store(Pointer bits, T value) {
  static_assert(sizeof(T) == sizeof(*bits), "SetValue needs elements of 1, 2, 4 or 8 bytes");
  *bits = __builtin_bit_cast(Unsigned<sizeof(T)>, value);
}
}  // namespace Detail

enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

struct TBuffAddr {
  uint32_t dataLen, bufferAddr;
  Detail::Buffer *bufferHandle;
  uint8_t logicPos;
};

template <class T> class GlobalTensor {
 public:
  using PrimType = T;

  GlobalTensor() = default;
  void SetGlobalBuffer(__gm__ T *buffer) { address_ = buffer; }
  void SetGlobalBuffer(__gm__ T *buffer, uint64_t count) {
    address_ = buffer;
    count_ = count;
  }
  uint64_t GetSize() const { return count_; }

  __gm__ T *GetPhyAddr(uint64_t offset = 0) const {
#if __NPU_ARCH__ == 3510
    return (__gm__ T *)(uint64_t(address_) & UINT64_MAX >> 4) + offset;
#else
    return address_ + offset;
#endif
  }
  // On C310 the top four bits of an address are a hint to the L2 cache.
  uint8_t CachePolicy() const { return uint64_t(address_) >> 60; }
  // On C220 this has no effect, as in a vendor build without L2_CACHE_HINT.
  template <CacheRwMode = CacheRwMode::RW> void SetL2CacheHint(CacheMode mode) {
    const uint64_t policy =
        mode == CacheMode::CACHE_MODE_DISABLE ? 4 : mode == CacheMode::CACHE_MODE_PERSISTENT ? 2 : 0;
    if constexpr (__NPU_ARCH__ == 3510) address_ = (__gm__ T *)(uint64_t(GetPhyAddr()) | policy << 60);
  }

  T GetValue(uint64_t offset) const { return Detail::Load<T>((__gm__ Bits *)GetPhyAddr(offset)); }
  void SetValue(uint64_t offset, T value) const { Detail::Store((__gm__ Bits *)GetPhyAddr(offset), value); }
  __gm__ T &operator()(uint64_t offset) const { return *GetPhyAddr(offset); }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest;
    rest.SetGlobalBuffer(address_ + offset, count_ > offset ? count_ - offset : 0);
    return rest;
  }
  template <class U> GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.SetGlobalBuffer((__gm__ U *)address_, count_ * sizeof(T) / sizeof(U));
    return other;
  }

 private:
  using Bits = Detail::Unsigned<sizeof(T)>;
  __gm__ T *address_ = nullptr;
  uint64_t count_ = 0;
};

template <class T> class LocalTensor {
 public:
  using PrimType = T;

  // Public, because kernels that lay out the local buffer themselves fill it in.
  TBuffAddr address_{};

  LocalTensor() = default;
  // `address` counts bytes from the start of the local buffer.
  LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : address_{uint32_t(count * sizeof(T)), address, nullptr, uint8_t(position)} {}
  LocalTensor(Detail::Buffer *buffer, uint32_t address, uint32_t bytes) : address_{bytes, address, buffer} {}

  template <char symbol> void operator=(const Detail::Expression<symbol, T> &expression) const {
    expression.StoreIn(*this);
  }

  void SetAddr(const TBuffAddr &place) { address_ = place; }
  uint64_t GetPhyAddr(uint32_t offset = 0) const { return address_.bufferAddr + offset * sizeof(T); }
  __ubuf__ T *Pointer(uint32_t offset = 0) const { return (__ubuf__ T *)GetPhyAddr(offset); }
  Detail::Buffer *GetBufferHandle() const { return address_.bufferHandle; }
  uint32_t GetSize() const { return address_.dataLen / sizeof(T); }
  uint32_t GetLength() const { return address_.dataLen; }
  void SetSize(uint32_t count) { address_.dataLen = count * sizeof(T); }
  void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }

  template <class Other> void SetAddrWithOffset(const LocalTensor<Other> &other, uint32_t offset) {
    address_ = other[offset].address_;
  }

  T GetValue(uint32_t offset) const {
    return Detail::Load<T>(Detail::Ordered((__ubuf__ Bits *)Pointer(offset), Detail::BEFORE_LOAD));
  }
  template <class Value> void SetValue(uint32_t offset, Value value) const {
    Detail::Store(Detail::Ordered((__ubuf__ Bits *)Pointer(offset), Detail::BEFORE_STORE), static_cast<T>(value));
    Detail::Ordered(Pointer(offset), Detail::AFTER_STORE);
  }
  __ubuf__ T &operator()(uint32_t offset, Detail::StoreEnd && = {}) const {
    return *Detail::Ordered(Pointer(offset), Detail::BEFORE_STORE);
  }

  LocalTensor operator[](uint32_t offset) const {
    const uint32_t skipped = offset * sizeof(T);
    return {address_.bufferHandle, address_.bufferAddr + skipped, address_.dataLen - skipped};
  }
  template <class Other> LocalTensor<Other> ReinterpretCast() const {
    return {address_.bufferHandle, address_.bufferAddr, address_.dataLen};
  }

 private:
  using Bits = Detail::Unsigned<sizeof(T)>;
};

// Hands out the local buffer from its start, for kernels with no TPipe.
template <Hardware memory = Hardware::UB> class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition position, class T> LocalTensor<T> Alloc(uint32_t count) {
    if constexpr (memory != Hardware::UB) ASCENDC_UNSUPPORTED("LocalMemAllocator in a cube core");
    const LocalTensor<T> tensor(position, next_, count);
    next_ += Detail::WholeBlocks(tensor.GetLength());
    return tensor;
  }
  template <TPosition position, class T, uint32_t count> LocalTensor<T> Alloc() { return Alloc<position, T>(count); }
  template <class T> LocalTensor<T> Alloc(uint32_t count) { return Alloc<TPosition::VECCALC, T>(count); }
  template <class T, uint32_t count> LocalTensor<T> Alloc() { return Alloc<T>(count); }

 private:
  uint32_t next_ = Detail::FirstFreeByte();
};
}  // namespace AscendC
