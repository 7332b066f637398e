// The meaning of the words that language.h lets through the preprocessor. Read once the host code is gone.
#define __gm__ __attribute__((address_space(1)))
#define __ubuf__ __attribute__((address_space(6)))
#define __aicore__
// `clt compile` turns this section into the kernel annotation.
#define __global__ __attribute__((section("ascendc.kernel"), noinline, used))
#define __simd_vf__ __attribute__((section("ascendc.vector_function"), noinline))
#define __simd_callee__
#define __simt_vf__
#define __simt_callee__
#define __cube__
#define __mix__(cubeCores, vectorCores)
#define GM_ADDR __gm__ uint8_t *
