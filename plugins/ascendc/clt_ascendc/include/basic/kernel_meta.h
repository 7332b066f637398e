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

// Only the kinds of launch that use no cube core exist here, so naming another is an error.
enum KernelMetaType { KERNEL_TYPE_AIV_ONLY, KERNEL_TYPE_MIX_AIV_1_0 };
#define KERNEL_TASK_TYPE_DEFAULT(kind) static_assert(KernelMetaType{kind} == kind)

// The SuperKernel form of an entry is a plain device function, which SK_BIND ties to that entry for the loader.
#define __sk__
#define SK_BIND(...) static_assert(true)
