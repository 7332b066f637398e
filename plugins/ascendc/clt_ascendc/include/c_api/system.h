// The C API's synchronisation, system variables, scalar work and atomic modes.
#pragma once

inline void asc_init() { AscendC::InitSocState(); }

ASCENDC_BUILTIN void asc_sync_notify(pipe_t from, pipe_t to, int id) { set_flag(from, to, id); }
ASCENDC_BUILTIN void asc_sync_wait(pipe_t from, pipe_t to, int id) { wait_flag(from, to, id); }
ASCENDC_BUILTIN void asc_sync_pipe(pipe_t pipe) {
  if (__NPU_ARCH__ == 2201 || pipe != PIPE_V) pipe_barrier(pipe);
}
inline void asc_sync() { pipe_barrier(PIPE_ALL); }
inline void asc_sync_vec() { pipe_barrier(PIPE_ALL); }
ASCENDC_MISSING(asc_sync_mte2) ASCENDC_MISSING(asc_sync_mte3)
ASCENDC_BUILTIN void asc_sync_data_barrier(mem_dsb_t kind) { dsb(kind); }

// `inter` is between the blocks of a launch and `subblock` within one. The others involve a cube core.
ASCENDC_BUILTIN void asc_sync_inter_arrive(pipe_t pipe, int64_t flag) {
  ffts_cross_core_sync(pipe, AscendC::GetffstMsg(0, flag));
}
ASCENDC_BUILTIN void asc_sync_subblock_arrive(pipe_t pipe, int64_t flag) {
  ffts_cross_core_sync(pipe, AscendC::GetffstMsg(1, flag));
}
ASCENDC_BUILTIN void asc_sync_inter_wait([[maybe_unused]] pipe_t pipe, int64_t flag) {
#if __NPU_ARCH__ == 2201
  wait_flag_dev(flag);
#else
  wait_flag_dev(pipe, flag);
#endif
}
ASCENDC_BUILTIN void asc_sync_subblock_wait(pipe_t pipe, int64_t flag) { asc_sync_inter_wait(pipe, flag); }
ASCENDC_MISSING(asc_sync_block_arrive) ASCENDC_MISSING(asc_sync_block_wait)
ASCENDC_MISSING(asc_sync_intra_arrive) ASCENDC_MISSING(asc_sync_intra_wait)

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
inline int64_t asc_get_core_id() { return get_coreid(); }
inline int64_t asc_get_system_cycle() { return get_sys_cnt(); }
inline int64_t asc_get_ctrl() { return get_ctrl(); }
inline void asc_set_ctrl(uint64_t value) { set_ctrl(value); }
inline void asc_set_ffts_base_addr(uint64_t address) { set_ffts_base_addr(address); }
inline uint64_t asc_get_phy_buf_addr(uint64_t offset) { return offset; }

inline int64_t asc_clz(uint64_t value) { return clz(value); }
inline int64_t asc_ffs(uint64_t value) { return sff1(value); }
inline int64_t asc_ffz(uint64_t value) { return sff0(value); }
inline int64_t asc_popc(uint64_t value) { return bcnt1(value); }
inline int64_t asc_zero_bits_cnt(uint64_t value) { return bcnt1(~value); }
inline uint64_t asc_set_nthbit(uint64_t value, int64_t bit) { return sbitset1(value, bit); }
inline uint64_t asc_clear_nthbit(uint64_t value, int64_t bit) { return sbitset0(value, bit); }
template <class T> inline void asc_store_dev(__gm__ T *address, std::remove_const_t<T> value) {
  st_dev(value, address, 0);
}

inline void asc_dcci_single(__gm__ void *address) { dcci(address, SINGLE_CACHE_LINE); }
inline void asc_dcci_entire_all() { dcci((__gm__ void *)nullptr, ENTIRE_DATA_CACHE, CACHELINE_ALL); }
inline void asc_dcci_entire_out() { dcci((__gm__ void *)nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT); }
inline void asc_dcci_entire_atomic() { dcci((__gm__ void *)nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC); }

inline void asc_set_atomic_none() { set_atomic_none(); }
#define ASCENDC_ATOMIC_MODES(suffix, T)                                        \
  inline void asc_set_atomic_add_##suffix() { AscendC::SetAtomicAdd<T>(); }    \
  inline void asc_set_atomic_max_##suffix() { AscendC::SetAtomicMax<T>(); }    \
  inline void asc_set_atomic_min_##suffix() { AscendC::SetAtomicMin<T>(); }
ASCENDC_ATOMIC_MODES(int8, int8_t) ASCENDC_ATOMIC_MODES(int16, int16_t) ASCENDC_ATOMIC_MODES(int, int32_t)
ASCENDC_ATOMIC_MODES(bfloat, bfloat16_t) ASCENDC_ATOMIC_MODES(float16, half) ASCENDC_ATOMIC_MODES(float, float)
#undef ASCENDC_ATOMIC_MODES

#if __NPU_ARCH__ == 3510
enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
ASCENDC_BUILTIN void asc_lock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  get_buf(pipe, id, mode);
}
ASCENDC_BUILTIN void asc_unlock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  rls_buf(pipe, id, mode);
}

#define ASCENDC_SCALAR_ATOMIC(name, Name)                                                                  \
  template <class T, class... Values> inline T asc_atomic_##name(__gm__ T *address, Values... values) {    \
    return AscendC::Atomic##Name(address, values...);                                                      \
  }
ASCENDC_SCALAR_ATOMIC(add, Add) ASCENDC_SCALAR_ATOMIC(max, Max) ASCENDC_SCALAR_ATOMIC(min, Min)
ASCENDC_SCALAR_ATOMIC(exch, Exch) ASCENDC_SCALAR_ATOMIC(cas, Cas)
#undef ASCENDC_SCALAR_ATOMIC
ASCENDC_MISSING(asc_atomic_sub) ASCENDC_MISSING(asc_atomic_inc) ASCENDC_MISSING(asc_atomic_dec)
ASCENDC_MISSING(asc_atomic_and) ASCENDC_MISSING(asc_atomic_or) ASCENDC_MISSING(asc_atomic_xor)
#endif
