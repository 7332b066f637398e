// A user's kernel over a few calls with SHMEM's names, each made of the instructions that the library uses.
#include "../clt_shmem/kernels/symmetric.h"

inline void aclshmem_quiet() { PipeBarrier<PIPE_ALL>(); }

inline void aclshmem_putmem_nbi(GM_ADDR to, GM_ADDR from, uint32_t bytes, int pe, const LocalTensor<uint8_t> &scratch) {
  DataCopy(scratch, TensorAt<uint8_t>(uint64_t(from)), bytes);
  SetFlag<HardEvent::MTE2_MTE3>(0);
  WaitFlag<HardEvent::MTE2_MTE3>(0);
  DataCopy(TensorAt<uint8_t>(OnPe(uint64_t(to), pe)), scratch, bytes);
}

inline void aclshmemx_signal_op(GM_ADDR signal, uint32_t value, int pe) {
  StoreAndFlush(OnPe(uint64_t(signal), pe), value);
}

inline void aclshmem_signal_wait_until(GM_ADDR signal, uint32_t value) {
  while (Fresh(uint64_t(signal)) != value) {}
}

inline void aclshmemx_roce_probe() { (void)uint64_t(At<volatile uint64_t>(ENTITY + 24)); }
inline void aclshmemx_sdma_probe() { (void)uint64_t(At<volatile uint64_t>(STATE + 32968)); }

inline void aclshmem_engine_probe(int pe) { (void)uint8_t(At<volatile uint8_t>(STATE + 80 + pe)); }
inline void aclshmem_barrier_all() { BarrierAll(); }
inline void aclshmem_barrier_with_cubes() { SyncAll<false>(); }

inline void aclshmem_count_request(int pe) {
  const uint64_t rows = At<uint64_t>(At<uint64_t>(ENTITY + 24) + 8);
  At<volatile uint32_t>(rows + 64 * pe + 52) += 1;
}

enum Mistake : uint32_t {
  NONE, NO_QUIET, NO_WAIT, SCRATCH_REUSED, OVERRUN, BARRIER_FIRST, ROCE, SDMA, PE_2, BARRIER, ONE_PLACE, ONE_QUEUE, CUBES
};

extern "C" __global__ __aicore__ void shift(uint64_t fftsAddr, GM_ADDR input, GM_ADDR inbox, GM_ADDR signal,
                                            GM_ADDR output, Mistake mistake) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 512);
  const auto scratch = buffer.Get<uint8_t>();
  if (mistake == BARRIER_FIRST) SyncAll();
  UseCoreBarriers(fftsAddr);
  SyncAll();
  if (mistake == ROCE) aclshmemx_roce_probe();
  if (mistake == SDMA) aclshmemx_sdma_probe();
  if (mistake == CUBES) aclshmem_barrier_with_cubes();
  if (mistake == PE_2) return aclshmem_engine_probe(2);
  if (mistake == BARRIER) return aclshmem_barrier_all();  // barrier

  const int next = (MyPe() + 1) % Pes();
  if (mistake == ONE_QUEUE) return aclshmem_count_request(next);
  if (mistake == ONE_PLACE) return aclshmem_putmem_nbi(inbox, input + 32 * GetBlockIdx(), 32, next, scratch);  // own part
  aclshmem_putmem_nbi(inbox, input, 128, next, scratch);  // first put
  if (mistake != SCRATCH_REUSED) aclshmem_quiet();
  aclshmem_putmem_nbi(inbox + (mistake == OVERRUN ? 256 : 128), input + 128, 128, next, scratch);  // second put
  if (mistake != NO_QUIET) aclshmem_quiet();
  aclshmemx_signal_op(signal, 1, next);  // signal
  if (mistake != NO_WAIT) aclshmem_signal_wait_until(signal, 1);
  aclshmem_putmem_nbi(output, inbox, 256, MyPe(), buffer.Get<uint8_t>()[256]);  // copy out
}
