// Records that tell the vendor's loader what kind of core a kernel needs. They have no effect on execution.
#pragma once

struct BaseTlv {
  unsigned short type, len;
};
struct FunMetaKType {
  BaseTlv head;
  unsigned ktype;
};
struct FunMetaMixCoreType {
  BaseTlv head;
  unsigned short taskRation0, taskRation1;
};
struct FunLevelKType {
  FunMetaKType ktypeMeta;
};
struct FunLevelMixCoreType {
  FunMetaKType ktypeMeta;
  FunMetaMixCoreType mixCoreType;
};

enum FuncMetaType { F_TYPE_KTYPE = 1, F_TYPE_CROSS_CORE_SYNC, F_TYPE_MIX_TASK_RATION };
enum KernelType { K_TYPE_AICORE = 1, K_TYPE_AIC, K_TYPE_AIV, K_TYPE_MIX_AIC_MAIN, K_TYPE_MIX_AIV_MAIN };

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
};
// Only the vector cores' half of a kernel is compiled, so one that also runs on cube cores stops.
#define KERNEL_TASK_TYPE_DEFAULT(kind)                                                  \
  if constexpr ((kind) != KERNEL_TYPE_AIV_ONLY && (kind) != KERNEL_TYPE_MIX_AIV_1_0) {  \
    ASCENDC_UNSUPPORTED(#kind " with cube cores");                                      \
  }
#define KERNEL_TASK_TYPE(key, kind) \
  if (TILING_KEY_IS(key)) KERNEL_TASK_TYPE_DEFAULT(kind)

// The SuperKernel form of an entry is a plain device function, which SK_BIND ties to that entry for the loader.
#define __sk__
#define SK_BIND(...) static_assert(true)
