// The compiler's builtins, which kernels may call directly. Each packs its operands and is one or two intrinsics.
#pragma once

#include "hide_macros.h"

#include "intrinsics.h"
#include "missing.h"

// Like a true builtin, one leaves no call and no frame, whatever the optimisation level.
#define ASCENDC_BUILTIN inline __attribute__((always_inline, nodebug))

ASCENDC_BUILTIN int64_t get_block_idx() { return AscendC::Hivm::BlockIndex(); }
ASCENDC_BUILTIN int64_t get_block_num() { return AscendC::Hivm::BlockCount(); }
ASCENDC_BUILTIN int64_t get_subblockid() { return AscendC::Hivm::SubBlockIndex(); }
ASCENDC_BUILTIN int64_t get_subblockdim() { return AscendC::Hivm::SubBlockCount(); }
ASCENDC_BUILTIN int64_t get_coreid() { return AscendC::Hivm::CoreId(); }
ASCENDC_BUILTIN uint64_t get_para_base() { return AscendC::Hivm::ParameterBase(); }
ASCENDC_BUILTIN uint64_t get_imm(uint64_t value) { return value; }
ASCENDC_BUILTIN int64_t get_sys_cnt() { return AscendC::Hivm::Cycles(); }
[[noreturn]] ASCENDC_BUILTIN void trap() { AscendC::Hivm::Trap(); }

// The built-in variables. Objects and not macros, so that a kernel can use these names for its own variables.
namespace AscendC::Detail {
template <bool isIndex> struct BlockVariable {
  ASCENDC_BUILTIN operator int64_t() const { return isIndex ? get_block_idx() : get_block_num(); }
};
}  // namespace AscendC::Detail
constexpr AscendC::Detail::BlockVariable<true> block_idx;
constexpr AscendC::Detail::BlockVariable<false> block_num;

ASCENDC_BUILTIN uint64_t sbitset0(uint64_t value, int64_t bit) { return AscendC::Hivm::ClearBit(value, bit); }
ASCENDC_BUILTIN uint64_t sbitset1(uint64_t value, int64_t bit) { return AscendC::Hivm::SetBit(value, bit); }
ASCENDC_BUILTIN int64_t sff0(uint64_t value) { return AscendC::Hivm::FirstZero(value); }
ASCENDC_BUILTIN int64_t sff1(uint64_t value) { return AscendC::Hivm::FirstZero(~value); }
ASCENDC_BUILTIN int64_t clz(uint64_t value) { return AscendC::Hivm::LeadingZeros(value); }
ASCENDC_BUILTIN int64_t bcnt1(uint64_t value) { return AscendC::Hivm::CountOnes(value); }

ASCENDC_BUILTIN uint64_t get_ctrl() { return AscendC::Hivm::GetControl(); }
ASCENDC_BUILTIN void set_ctrl(uint64_t value) { AscendC::Hivm::SetControl(value); }
ASCENDC_BUILTIN void set_mov_pad_val(uint64_t value) { AscendC::Hivm::SetPadValue(value); }
ASCENDC_BUILTIN void set_st_atomic_cfg(uint64_t value) { AscendC::Hivm::SetStoreAtomics(value); }
ASCENDC_BUILTIN void set_ffts_base_addr(uint64_t address) { AscendC::Hivm::SetCrossCoreBase(address); }

namespace AscendC::Detail {
ASCENDC_BUILTIN constexpr uint64_t Field(uint64_t value, int low, int width) {
  return (value & ((uint64_t{1} << width) - 1)) << low;
}
ASCENDC_BUILTIN void SetControlField(uint64_t value, int low, int width) {
  set_ctrl((get_ctrl() & ~Field(UINT64_MAX, low, width)) | Field(value, low, width));
}
ASCENDC_BUILTIN void SetAtomicTypeCode(uint64_t code) { SetControlField(code, 6, 3); }
ASCENDC_BUILTIN void SetAtomicOperationCode(uint64_t code) { SetControlField(code, 9, 2); }
}  // namespace AscendC::Detail

ASCENDC_BUILTIN void set_atomic_none() { AscendC::Detail::SetAtomicTypeCode(0); }
ASCENDC_BUILTIN void set_atomic_f32() { AscendC::Detail::SetAtomicTypeCode(1); }
ASCENDC_BUILTIN void set_atomic_f16() { AscendC::Detail::SetAtomicTypeCode(2); }
ASCENDC_BUILTIN void set_atomic_s16() { AscendC::Detail::SetAtomicTypeCode(3); }
ASCENDC_BUILTIN void set_atomic_s32() { AscendC::Detail::SetAtomicTypeCode(4); }
ASCENDC_BUILTIN void set_atomic_s8() { AscendC::Detail::SetAtomicTypeCode(5); }
ASCENDC_BUILTIN void set_atomic_bf16() { AscendC::Detail::SetAtomicTypeCode(6); }
ASCENDC_BUILTIN void set_atomic_add() { AscendC::Detail::SetAtomicOperationCode(0); }
ASCENDC_BUILTIN void set_atomic_max() { AscendC::Detail::SetAtomicOperationCode(1); }
ASCENDC_BUILTIN void set_atomic_min() { AscendC::Detail::SetAtomicOperationCode(2); }

ASCENDC_BUILTIN void set_mask_norm() { set_ctrl(sbitset0(get_ctrl(), 56)); }
ASCENDC_BUILTIN void set_mask_count() { set_ctrl(sbitset1(get_ctrl(), 56)); }
ASCENDC_BUILTIN void set_vector_mask(uint64_t high, uint64_t low) {
  AscendC::Hivm::SetMask(1, high);
  AscendC::Hivm::SetMask(0, low);
}

ASCENDC_BUILTIN void pipe_barrier(pipe_t pipe) { AscendC::Hivm::Barrier(pipe); }
ASCENDC_BUILTIN void dsb(mem_dsb_t kind) { AscendC::Hivm::Fence(kind); }
ASCENDC_BUILTIN void set_flag(pipe_t from, pipe_t to, int id) {
  __builtin_constant_p(id) ? AscendC::Hivm::SetFixedEvent(from, to, id) : AscendC::Hivm::SetEvent(from, to, id);
}
ASCENDC_BUILTIN void wait_flag(pipe_t from, pipe_t to, int id) {
  __builtin_constant_p(id) ? AscendC::Hivm::WaitFixedEvent(from, to, id) : AscendC::Hivm::WaitEvent(from, to, id);
}
ASCENDC_BUILTIN void ffts_cross_core_sync(pipe_t pipe, uint64_t message) { AscendC::Hivm::SignalCores(pipe, message); }

#define ASCENDC_DCCI(space)                                                                        \
  ASCENDC_BUILTIN void dcci(const volatile space void *address, uint64_t entire) {                 \
    AscendC::Hivm::Flush((space void *)address, entire);                                           \
  }                                                                                                \
  ASCENDC_BUILTIN void dcci(const volatile space void *address, uint64_t entire, uint64_t kind) {  \
    AscendC::Hivm::Flush((space void *)address, entire, kind);                                     \
  }
ASCENDC_DCCI(__gm__) ASCENDC_DCCI(__ubuf__)
#undef ASCENDC_DCCI

// These two bypass the scalar cache. `offset` counts bytes.
template <class T> ASCENDC_BUILTIN uint64_t ld_dev(const __gm__ T *address, int16_t offset) {
  return AscendC::Hivm::LoadUncached((__gm__ AscendC::Detail::Unsigned<sizeof(T)> *)address, offset);
}
template <class T> ASCENDC_BUILTIN void st_dev(std::remove_const_t<T> value, __gm__ T *address, int16_t offset) {
  using Bits = AscendC::Detail::Unsigned<sizeof(T)>;
  AscendC::Hivm::StoreUncached(__builtin_bit_cast(Bits, value), (__gm__ Bits *)address, offset);
}

#if __NPU_ARCH__ == 2201
#include "builtins_c220.h"
#else
#include "builtins_c310.h"
#endif

ASCENDC_RESTORE_MACROS
