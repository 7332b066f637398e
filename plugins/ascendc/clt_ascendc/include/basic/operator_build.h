// What the toolkit generates when it builds an operator: type codes, tiling macros and the HCCL contexts.
#pragma once

#include "builtins.h"

// The build defines DTYPE_X as the type of the operator's input x, and ORIG_DTYPE_X as one of these.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_BF16 27
#define DT_UNDEFINED 28
#define DT_INT4 29
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define DT_FLOAT4_E2M1 40
#define DT_FLOAT4_E1M2 41
#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_FRACTAL_NZ 29

namespace AscendC::Detail {
template <class T, class Pointer> ASCENDC_BUILTIN void CopyTiling(T &to, Pointer from) {
  __builtin_memcpy((void *)&to, (const __gm__ uint8_t *)from, sizeof(T));
}
ASCENDC_BUILTIN uint64_t NoTilingKey() {
  ASCENDC_UNSUPPORTED("TILING_KEY_IS with no tiling key (give the compile option tiling_key)");
}
}  // namespace AscendC::Detail

#ifdef TILING_KEY_VAR
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#else
#define TILING_KEY_IS(key) (::AscendC::Detail::NoTilingKey() == (key))
#endif
#define TILING_KEY_LIST(...) static_assert(true)
#define REGISTER_TILING_DEFAULT(Tiling) using AscendcDefaultTiling [[maybe_unused]] = Tiling
#define REGISTER_TILING_FOR_TILINGKEY(condition, Tiling) static_assert(true)
#define REGISTER_NONE_TILING static_assert(true)

// A header that the build generated may be given with --include. Its macros then stand.
#ifndef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Tiling, name, pointer) \
  Tiling name;                                             \
  ::AscendC::Detail::CopyTiling(name, pointer)
#endif
#ifndef GET_TILING_DATA
#define GET_TILING_DATA(name, pointer) GET_TILING_DATA_WITH_STRUCT(AscendcDefaultTiling, name, pointer)
#endif
#ifndef GET_TILING_DATA_MEMBER
#define GET_TILING_DATA_MEMBER(Tiling, member, name, pointer) \
  GET_TILING_DATA_WITH_STRUCT(decltype(Tiling::member), name, (__gm__ uint8_t *)(pointer) + offsetof(Tiling, member))
#endif
#define __tiling_data_ptr__ __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, name, pointer) __gm__ Tiling *name = (__gm__ Tiling *)(pointer)
#define COPY_TILING_WITH_STRUCT(Tiling, pointer, name)        \
  GET_TILING_DATA_WITH_STRUCT(Tiling, name##Copy, pointer);   \
  const Tiling *name = &name##Copy
#define COPY_TILING_WITH_ARRAY(Element, count, pointer, name) \
  Element name##Copy[count];                                  \
  ::AscendC::Detail::CopyTiling(name##Copy, pointer);         \
  const Element(*name)[count] = &name##Copy

namespace AscendC {
constexpr uint32_t HCCL_GROUP_ID_0 = 0;
// The start of an operator's workspace belongs to the library.
constexpr uint64_t RESERVED_WORKSPACE = 16 << 20;

namespace Detail {
inline __gm__ uint8_t *hcclContexts[2] __asm__("ascendc.hccl_contexts");
inline __gm__ uint8_t *systemWorkspace;
#ifdef CLT_HCCL_GROUPS
// Tells `clt compile` to give each kernel this many leading parameters, and to store them in `hcclContexts`.
extern const int32_t hcclGroups __asm__("ascendc.hccl_groups") = CLT_HCCL_GROUPS;
#endif
}  // namespace Detail

template <uint32_t group> inline void SetHcclContext(__gm__ uint8_t *context) { Detail::hcclContexts[group] = context; }
template <uint32_t group> inline __gm__ uint8_t *GetHcclContext() {
  static_assert(group < 2, "an operator has at most two HCCL groups");
#ifdef CLT_HCCL_GROUPS
  if constexpr (group < CLT_HCCL_GROUPS) return Detail::hcclContexts[group];
#endif
  if (!Detail::hcclContexts[group]) {
    ASCENDC_UNSUPPORTED("GetHcclContext of a group with no context (give the compile option hccl_groups)");
  }
  return Detail::hcclContexts[group];
}

inline void SetSysWorkspace(__gm__ uint8_t *workspace) { Detail::systemWorkspace = workspace; }
inline void SetSysWorkSpace(__gm__ uint8_t *workspace) { SetSysWorkspace(workspace); }
inline void SetSysWorkspaceForce(__gm__ uint8_t *workspace) { SetSysWorkspace(workspace); }
inline __gm__ uint8_t *GetSysWorkSpacePtr() { return Detail::systemWorkspace; }
// An operator's generated entry hands the kernel the user's part. Where the kernel has set the library's part itself,
// the user's follows that.
inline __gm__ uint8_t *GetUserWorkspace(__gm__ uint8_t *workspace) {
  return Detail::systemWorkspace ? Detail::systemWorkspace + RESERVED_WORKSPACE : workspace;
}
}  // namespace AscendC
using AscendC::GetSysWorkSpacePtr;
