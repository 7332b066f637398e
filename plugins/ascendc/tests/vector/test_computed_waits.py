"""Waits that vector work decides: the result must carry the flags behind it, through tensors and registers."""

import json

import pytest

import clt_core

KERNEL = """
#include "kernel_operator.h"
using namespace AscendC;

template <class T> LocalTensor<T> At(uint32_t address) { return {TPosition::VECCALC, address, 256}; }
template <class T> GlobalTensor<T> Global(uint64_t address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)address);
  return tensor;
}
void Settle() { PipeBarrier<PIPE_ALL>(); }

// Each flag is the integer 1 at the start of its own block.
uint64_t Arrived(int method, uint32_t ranks) {
  const auto fetched = At<float>(0), flags = At<float>(1024), result = At<float>(2048);
  const auto bits = At<uint8_t>(3072);
  uint64_t kept;
  At<uint32_t>(4096).SetValue(0, 1);
  Settle();
  GatherMask(flags, fetched, At<uint32_t>(4096), true, 1, {1, uint16_t(ranks), 1, 0}, kept);
  Settle();
  if (method == 0) Sum(result, flags, SumParams{1, 8, ranks});
  if (method == 1) ReduceSum(result, fetched, flags, 1, ranks, 1);
  if (method == 2) ReduceSum(result, flags, fetched, ranks);
  if (method > 2) CompareScalar(bits, flags.ReinterpretCast<int32_t>(), 1, CMPMODE::EQ, 64);
  Settle();
  if (method == 3) return ScalarGetSFFValue<0>(bits.GetValue(0) & ((1 << ranks) - 1));
  if (method == 4) GatherMask(result, flags, bits.ReinterpretCast<uint32_t>(), true, ranks, {1, 1, 0, 0}, kept);
  return method == 4 ? kept : result.ReinterpretCast<uint32_t>().GetValue(0);
}

extern "C" __global__ __aicore__ void gather(uint64_t input, __gm__ uint64_t *outputs, __gm__ uint64_t *flags,
                                             uint32_t rank, uint32_t ranks, int method, uint32_t missing) {
  SetMaskNorm();
  const auto data = At<int32_t>(8192), one = At<int32_t>(9216);
  DataCopy(data, Global<int32_t>(input), 8);
  Duplicate(one, 1, 8);
  Settle();
  for (uint32_t peer = 0; peer < ranks; ++peer) DataCopy(Global<int32_t>(outputs[peer])[8 * rank], data, 8);
  Settle();
  for (uint32_t peer = 0; peer < ranks; ++peer) DataCopy(Global<int32_t>(flags[peer])[8 * rank], one, 8);
  do {
    Settle();
    DataCopy(At<int32_t>(0), Global<int32_t>(flags[rank]), 8 * ranks);
    Settle();
  } while (Arrived(method, ranks) + missing < ranks);
}
"""
METHODS = ["Sum", "ReduceSum by mask", "ReduceSum by count", "Compare and a bit search", "the count of GatherMask"]


@pytest.fixture(scope="module", params=["c220", "c310"])
def check(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    (folder / "gather.cpp").write_text(KERNEL)
    case = {
        "artifact": "gather.cpp",
        "dialect": f"ascend-dav-{request.param}-vec/v1",
        "ranks": 3,
        "parameters": {"method": 0, "missing": 0, "preset": 0},
        "regions": {
            "input": {"size": 32, "init": "input"},
            "output": {"size": "32 * ranks"},
            "flags": {"size": 256, "init": ["zeros", {"u32": [0] * 64, "at": 0, "when": "preset"}]},
            "outputs": {"init": {"addresses": "output"}},
            "peers": {"init": {"addresses": "flags"}},
        },
        "args": [*({"address": name} for name in ("input", "outputs", "peers")), "rank", "ranks", "method", "missing"],
        "expect": {"collective": "allgather", "input": "input", "output": "output", "size": 32},
    }
    (folder / "case.yaml").write_text(json.dumps(case))
    return lambda **settings: clt_core.check(folder / "case.yaml", settings=settings).summary


@pytest.mark.parametrize("method", range(len(METHODS)), ids=METHODS)
def test_a_computed_wait_orders_the_data_behind_every_flag(check, method):
    summary = check(method=method)
    assert [found.message for found in summary.diagnostics if found.severity == "error"] == []
    assert (summary.status, summary.collective.verdict, summary.timings.coverage) == ("complete", "proved", "all")


@pytest.mark.parametrize("method", [2, 3, 4], ids=METHODS[2:])
def test_waiting_for_one_flag_too_few_is_found(check, method):
    assert not check(method=method, missing=1).ok


def test_flags_that_the_host_presets_are_not_taken_for_a_table(check):
    summary = check(method=2, preset=1)
    assert (summary.ok, summary.collective.verdict, summary.timings.coverage) == (True, "proved", "all")
