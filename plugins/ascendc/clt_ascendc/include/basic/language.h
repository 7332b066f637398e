// What the vendor's compiler predefines: qualifiers, element types and the enumerations of its builtins.
// `clt compile` includes this file and builtins.h before the source.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// These pass through the preprocessor as they are. By them `clt compile` tells device code from host code, and a message
// shows the line as its author wrote it. They get their meaning afterwards, from qualifiers.h.
#define __gm__ __gm__
#define __ubuf__ __ubuf__
#define __aicore__ __aicore__
#define __global__ __global__
#define __simd_vf__ __simd_vf__
#define __simd_callee__ __simd_callee__
#define __simt_vf__ __simt_vf__
#define __simt_callee__ __simt_callee__
#define __cube__ __cube__
#define __mix__ __mix__
#define GM_ADDR GM_ADDR

#define __host_aicore__ __aicore__
#define __host__
#define __vector__
#define __schedmode__(mode)
#define __launch_bounds__(threads)
#define __no_simd_vf_fusion__
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
// Every global variable is private to its core.
#define __BLOCK_LOCAL__
#define __forceinline__ inline __attribute__((always_inline))
// The memories of the cube core, which shared headers name.
#define __cbuf__ __attribute__((address_space(2)))
#define __ca__ __attribute__((address_space(3)))
#define __cb__ __attribute__((address_space(4)))
#define __cc__ __attribute__((address_space(5)))

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

using half = _Float16;
using float16_t = half;
using bfloat16_t = __bf16;
using float32_t = float;

// The scalar unit can move these, but only the vector pipe computes with them. The 4-bit types come two to a byte.
struct fp8_e4m3fn_t { uint8_t bits; };
struct fp8_e5m2_t { uint8_t bits; };
struct fp8_e8m0_t { uint8_t bits; };
struct hifloat8_t { uint8_t bits; };
struct fp4x2_e2m1_t { uint8_t bits; };
struct fp4x2_e1m2_t { uint8_t bits; };
struct int4b_t { uint8_t bits; };
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;
using int4x2_t = int4b_t;

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace AscendcScalar {
template <class Left, class Right> constexpr auto min(Left a, Right b) {
  using Common = decltype(a + b);
  return Common(b) < Common(a) ? Common(b) : Common(a);
}
template <class Left, class Right> constexpr auto max(Left a, Right b) {
  using Common = decltype(a + b);
  return Common(a) < Common(b) ? Common(b) : Common(a);
}
}  // namespace AscendcScalar
using namespace AscendcScalar;

namespace AscendC {
using ::int4b_t;

namespace Std {
using namespace ::std;
template <class Left, class Right> using IsSame = is_same<Left, Right>;
}

namespace Detail {
template <size_t Bytes>
using Unsigned = std::conditional_t<
    Bytes == 1, uint8_t, std::conditional_t<Bytes == 2, uint16_t, std::conditional_t<Bytes == 4, uint32_t, uint64_t>>>;

template <class T> constexpr Unsigned<sizeof(T)> BitsOf(T value) {
  return __builtin_bit_cast(Unsigned<sizeof(T)>, value);
}

template <class T, class... Choices> constexpr bool isOneOf = (std::is_same_v<T, Choices> || ...);
}  // namespace Detail
}  // namespace AscendC
