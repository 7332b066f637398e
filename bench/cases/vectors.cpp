// Vector calls of several families on `count` known elements, again and again.
#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void vectors(uint32_t count, uint32_t rounds) {
  const auto tensor = [](uint32_t slot) { return LocalTensor<float>(TPosition::VECCALC, 8192 * slot, 2048); };
  const auto numbers = tensor(0), squares = tensor(1), result = tensor(2), scratch = tensor(3);
  const auto bits = tensor(4).ReinterpretCast<uint8_t>();
  const auto offsets = tensor(5).ReinterpretCast<int32_t>();
  CreateVecIndex(numbers, 0.0f, 2048);
  CreateVecIndex(offsets, 0, count);
  Muls(offsets, offsets, -4, count);
  Adds(offsets, offsets, 4 * (count - 1), count);
  for (uint32_t round = 0; round < rounds; ++round) {
    uint64_t kept;
    Mul(squares, numbers, numbers, count);
    Adds(squares, squares, 1.0f, count);
    Sqrt(result, squares, count);
    Cast(scratch.ReinterpretCast<half>(), result, RoundMode::CAST_RINT, count);
    CompareScalar(bits, numbers, 3.0f, CMPMODE::GT, count);
    Select(result, bits, numbers, squares, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
    GatherMask(result, squares, bits.ReinterpretCast<uint32_t>(), true, count, {1, 1, 0, 0}, kept);
    Gather(result, squares, offsets.ReinterpretCast<uint32_t>(), 0, count);
    ReduceSum(result, numbers, scratch, count);
  }
}
