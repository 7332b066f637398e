// The device intrinsics. An asm label makes a call of one a direct call of `llvm.hivm.<name>`.
#pragma once

#include "language.h"

// `nomerge` keeps two calls from becoming one with variable operands and no source line.
#define ASCENDC_INTRINSIC(name) noexcept __asm__("llvm.hivm." name) __attribute__((nomerge))
#define ASCENDC_PURE_INTRINSIC(name) noexcept __asm__("llvm.hivm." name) __attribute__((const))

namespace AscendC::Hivm {
using Gm = __gm__ void *;
using Ub = __ubuf__ void *;

int64_t BlockIndex() ASCENDC_PURE_INTRINSIC("GET.BLOCK.IDX");
int64_t BlockCount() ASCENDC_PURE_INTRINSIC("GET.BLOCK.NUM");
int64_t SubBlockIndex() ASCENDC_PURE_INTRINSIC("GET.SUBBLOCKID");
int64_t SubBlockCount() ASCENDC_PURE_INTRINSIC("GET.SUBBLOCKDIM");
int64_t CoreId() ASCENDC_PURE_INTRINSIC("GET.COREID");
uint64_t ParameterBase() ASCENDC_PURE_INTRINSIC("GET.PARA.BASE");
int64_t Cycles() ASCENDC_INTRINSIC("GET.SYS.CNT");
[[noreturn]] void Trap() ASCENDC_INTRINSIC("TRAP");

uint64_t ClearBit(uint64_t value, uint64_t bit) ASCENDC_PURE_INTRINSIC("SBITSET0");
uint64_t SetBit(uint64_t value, uint64_t bit) ASCENDC_PURE_INTRINSIC("SBITSET1");
int64_t FirstZero(uint64_t) ASCENDC_PURE_INTRINSIC("SFF0");
int64_t LeadingZeros(uint64_t) ASCENDC_PURE_INTRINSIC("CLZ");
int64_t CountOnes(uint64_t) ASCENDC_PURE_INTRINSIC("BCNT1");

uint64_t GetControl() ASCENDC_INTRINSIC("GET.CTRL");
void SetControl(uint64_t) ASCENDC_INTRINSIC("SET.CTRL");
void SetPadValue(uint64_t) ASCENDC_INTRINSIC("SET.MOV.PAD.VAL");
void SetStoreAtomics(uint64_t) ASCENDC_INTRINSIC("SET.ST.ATOMIC.CFG");
void SetCrossCoreBase(uint64_t) ASCENDC_INTRINSIC("SET.FFTS.BASE.ADDR");

void Barrier(uint64_t pipe) ASCENDC_INTRINSIC("BARRIER");
void Fence(uint64_t kind) ASCENDC_INTRINSIC("DSB");
void SetFixedEvent(uint64_t from, uint64_t to, uint64_t id) ASCENDC_INTRINSIC("SET.FLAG.IMM");
void WaitFixedEvent(uint64_t from, uint64_t to, uint64_t id) ASCENDC_INTRINSIC("WAIT.FLAG.IMM");
void SetEvent(uint64_t from, uint64_t to, uint64_t id) ASCENDC_INTRINSIC("SET.FLAG.REG");
void WaitEvent(uint64_t from, uint64_t to, uint64_t id) ASCENDC_INTRINSIC("WAIT.FLAG.REG");
void SignalCores(uint64_t pipe, uint64_t message) ASCENDC_INTRINSIC("SET.CROSS.CORE");

void Flush(Gm, uint64_t entire) ASCENDC_INTRINSIC("DCCI");
void Flush(Ub, uint64_t entire) ASCENDC_INTRINSIC("DCCI.UB");
void Flush(Gm, uint64_t entire, uint64_t kind) ASCENDC_INTRINSIC("DCCI.DST");
void Flush(Ub, uint64_t entire, uint64_t kind) ASCENDC_INTRINSIC("DCCI.DST.UB");

// Overloads differ by the pointer's element type, which the IR does not keep.
#define ASCENDC_UNCACHED(bits)                                                                             \
  uint64_t LoadUncached(__gm__ uint##bits##_t *, int64_t offset) ASCENDC_INTRINSIC("LD.DEV.u" #bits ".GM"); \
  void StoreUncached(uint64_t, __gm__ uint##bits##_t *, int64_t offset) ASCENDC_INTRINSIC("ST.DEV.u" #bits);
ASCENDC_UNCACHED(8) ASCENDC_UNCACHED(16) ASCENDC_UNCACHED(32) ASCENDC_UNCACHED(64)
#undef ASCENDC_UNCACHED

#if __NPU_ARCH__ == 2201
void SetMask(uint64_t half, uint64_t bits) ASCENDC_INTRINSIC("MOVEMASK");
void WaitCores(uint64_t flag) ASCENDC_INTRINSIC("WAIT.FLAG.DEV.REG");

void MoveBlocks(Ub, Gm, uint64_t) ASCENDC_INTRINSIC("MOV.OUT.TO.UB.v220");
void MoveBlocks(Gm, Ub, uint64_t) ASCENDC_INTRINSIC("MOV.UB.TO.OUT.v220.1");
void MoveBlocks(Ub, Ub, uint64_t) ASCENDC_INTRINSIC("MOV.UB.TO.UB.v220");
#define ASCENDC_BYTE_MOVES(bits)                                    \
  void MoveBytes(__ubuf__ uint##bits##_t *, Gm, uint64_t, uint64_t) \
      ASCENDC_INTRINSIC("MOV.OUT.TO.UB.ALIGN.b" #bits ".V220");     \
  void MoveBytes(Gm, __ubuf__ uint##bits##_t *, uint64_t, uint64_t) \
      ASCENDC_INTRINSIC("MOV.UB.TO.OUT.ALIGN.b" #bits ".V220");
#else
void SetMask(uint64_t half, uint64_t bits) ASCENDC_INTRINSIC("MOVEMASK.V300");
void WaitFixedCores(uint64_t pipe, uint64_t flag) ASCENDC_INTRINSIC("WAIT.FLAG.DEV.PIPE.IMM");
void WaitCores(uint64_t pipe, uint64_t flag) ASCENDC_INTRINSIC("WAIT.FLAG.DEV.PIPE.REG");
void GetFixedBuffer(uint64_t pipe, uint64_t id, uint64_t mode) ASCENDC_INTRINSIC("GET.BUFI.mode");
void ReleaseFixedBuffer(uint64_t pipe, uint64_t id, uint64_t mode) ASCENDC_INTRINSIC("RLS.BUFI.mode");
void GetBuffer(uint64_t pipe, uint64_t id, uint64_t mode) ASCENDC_INTRINSIC("GET.BUF.mode");
void ReleaseBuffer(uint64_t pipe, uint64_t id, uint64_t mode) ASCENDC_INTRINSIC("RLS.BUF.mode");

void SetLoadLoops(uint64_t) ASCENDC_INTRINSIC("SET.LOOP.SIZE.OUTTOUB");
void SetLoadInnerStrides(uint64_t) ASCENDC_INTRINSIC("SET.LOOP1.STRIDE.OUTTOUB");
void SetLoadOuterStrides(uint64_t) ASCENDC_INTRINSIC("SET.LOOP2.STRIDE.OUTTOUB");
void SetStoreLoops(uint64_t) ASCENDC_INTRINSIC("SET.LOOP.SIZE.UBTOOUT");
void SetStoreInnerStrides(uint64_t) ASCENDC_INTRINSIC("SET.LOOP1.STRIDE.UBTOOUT");
void SetStoreOuterStrides(uint64_t) ASCENDC_INTRINSIC("SET.LOOP2.STRIDE.UBTOOUT");

void MoveBlocks(Ub, Ub, uint64_t) ASCENDC_INTRINSIC("MOV.UB.TO.UB.v310");
void MoveBytes(Gm, Ub, uint64_t, uint64_t) ASCENDC_INTRINSIC("MOV.UB.TO.OUT.ALIGN.V2.DV");
#define ASCENDC_BYTE_MOVES(bits)                                    \
  void MoveBytes(__ubuf__ uint##bits##_t *, Gm, uint64_t, uint64_t) \
      ASCENDC_INTRINSIC("MOV.OUT.TO.UB.ALIGN.V2.u" #bits ".DV");
#endif
ASCENDC_BYTE_MOVES(8) ASCENDC_BYTE_MOVES(16) ASCENDC_BYTE_MOVES(32)
#undef ASCENDC_BYTE_MOVES
}  // namespace AscendC::Hivm
