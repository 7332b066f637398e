"""Whole kernels with vector functions: their order, their proofs, their waits, and the C API."""

import json

import pytest

import clt_core

PRELUDE = """
using namespace Reg;
using Floats = __ubuf__ float *;
#define BAR(earlier, later) LocalMemBar<MemType::earlier, MemType::later>()
#define REGISTERS RegTensor<float> x, y; \\
  MaskReg all = CreateMask<float>(), eight = CreateMask<float, MaskPattern::VL8>()
template <HardEvent event> __aicore__ void Sync() { SetFlag<event>(0); WaitFlag<event>(0); }
"""
LOAD = """
Floats a = (Floats)0, b = (Floats)1024;
copy_gm_to_ubuf(a, input, 0, 1, 64, 0, 0);
Sync<HardEvent::MTE2_V>();
"""
STORE_THEN_LOAD = "Duplicate(x, 1); StoreAlign(b, x, all); {} LoadAlign(y, b); StoreAlign(a, y, all);"
LOAD_THEN_STORE = "LoadAlign(x, a); Duplicate(y, 1); {} StoreAlign(a, y, all); StoreAlign(b, x, all);"
TWO_STORES = "Duplicate(x, 1); Duplicate(y, 2); StoreAlign(b, x, all); {} StoreAlign(b + 8, y, all);"
SCALAR_LOAD = "Duplicate(x, 1); StoreAlign(b, x, all); {} Duplicate(y, b[3]); StoreAlign(a, y, all);"
SCALAR_STORE = "b[3] = 2; {} LoadAlign(x, b); StoreAlign(a, x, all);"
UNORDERED = {
    "store then load": (STORE_THEN_LOAD, "VEC_STORE, VEC_LOAD", "VEC_LOAD, VEC_STORE"),
    "load then store": (LOAD_THEN_STORE, "VEC_LOAD, VEC_STORE", "VEC_STORE, VEC_STORE"),
    "two stores": (TWO_STORES, "VEC_STORE, VEC_STORE", "VEC_STORE, VEC_LOAD"),
    "scalar load": (SCALAR_LOAD, "VEC_STORE, SCALAR_LOAD", "VEC_ALL, VEC_ALL"),
    "scalar store": (SCALAR_STORE, "SCALAR_STORE, VEC_LOAD", "VEC_ALL, SCALAR_ALL"),
}
ORDERED = {
    "all vector accesses": STORE_THEN_LOAD.format("BAR(VEC_ALL, VEC_ALL);"),
    "in place": "LoadAlign(x, a); Adds(y, x, 1, all); StoreAlign(a, y, all);",
    "through a mask": "LoadAlign(x, a); Duplicate(y, 1); MaskReg m; Compares(m, y, 1, all); Select(y, x, y, m); "
    "StoreAlign(a, y, all);",
    "one variable": "Duplicate(x, 1); StoreAlign(b, x, all); LoadAlign(x, b); StoreAlign(a, x, all);",
    "lanes that no store takes": "for (uint16_t i = 0; i < 4; ++i) "
    "{ LoadAlign(x, a + 8 * (3 - i)); Adds(y, x, 1, all); StoreAlign(a + 8 * (3 - i), y, eight); }",
    "an unaligned stream in place": "UnalignReg u, w; Floats from = a + 3, to = from; LoadUnAlignPre(u, from); "
    "for (uint16_t i = 0; i < 3; ++i) { LoadUnAlign(x, u, from, 64); Adds(y, x, 1, all); StoreUnAlign(to, y, w, 64); } "
    "StoreUnAlignPost(to, w, 0);",
}


def in_scope(*bodies):
    return LOAD + "".join(f"__VEC_SCOPE__ {{ REGISTERS; {body} }}\n" for body in bodies) + "return 0;"


def findings(summary):
    return [(found.code, found.hint) for found in summary.diagnostics if found.severity == "error"]


@pytest.mark.parametrize("name", UNORDERED)
def test_a_missing_or_wrong_barrier_is_a_race(execute, name):
    body, needed, other = UNORDERED[name]
    bodies = in_scope(body.format(""), body.format(f"BAR({other});"))
    (code, hint), (second_code, second_hint) = findings(execute("c310", bodies, prelude=PRELUDE, check=True))
    barrier = "LocalMemBar<MemType::{}, MemType::{}>".format(*needed.split(", "))
    assert code == second_code == "data_race" and barrier in hint and barrier in second_hint


def test_the_barrier_that_the_hint_names_mends_it(execute):
    bodies = in_scope(*(body.format(f"BAR({needed});") for body, needed, _ in UNORDERED.values()))
    assert not findings(execute("c310", bodies, prelude=PRELUDE, check=True))


GROUPED = {
    "an array": "RegTensor<float> r[2], &first = r[0], &second = r[1];",
    "a structure": "struct { RegTensor<float> p, q; } both; auto &first = both.p, &second = both.q;",
}


@pytest.mark.parametrize("group", GROUPED)
def test_registers_that_are_declared_together_are_told_apart(execute, group):
    store = GROUPED[group] + "LoadAlign(first, b); Adds(second, first, 1, all); StoreAlign(b, second, all);"
    same, other = (f"{store} LoadAlign({name}, b); StoreAlign(a, {name}, all);" for name in ("second", "first"))
    summary = execute("c310", in_scope(same, other), prelude=PRELUDE, check=True)
    assert [(found.code, found.count) for found in summary.diagnostics] == [("data_race", 1)]


@pytest.mark.parametrize("optimize", [0, 2])
def test_accesses_that_need_no_barrier(execute, optimize):
    summary = execute("c310", in_scope(*ORDERED.values()), prelude=PRELUDE, check=True, optimize=optimize)
    assert (summary.status, findings(summary)) == ("complete", [])


@pytest.mark.parametrize("call", ["asc_vf_call<Copy>", "VF_CALL<Copy>", "Copy"])
def test_each_call_of_a_function_is_in_order_with_the_last_and_runs_on_the_vector_pipe(execute, call):
    prelude = f"""{PRELUDE} namespace own {{
    __simd_vf__ inline void Copy(Floats to, Floats from, bool again) {{
      REGISTERS; LoadAlign(x, from); Adds(x, x, from[1], all); StoreAlign(to, x, all);
      if (again) {{ LoadAlign(y, to); StoreAlign(to + 64, y, all); }}
    }} }}"""
    call = call.replace("Copy", "own::Copy")
    body = f"{LOAD} for (int i = 0; i < 3; ++i) {call}(i % 2 ? a : b, i % 2 ? b : a, AGAIN); return 0;"
    assert not findings(execute("c310", body.replace("AGAIN", "false"), prelude=prelude, check=True))
    summary = execute("c310", body.replace("AGAIN", "i == 2"), prelude=prelude, check=True)
    assert [code for code, _ in findings(summary)] == ["data_race"]
    assert all(frame.source for place in summary.diagnostics[0].places for frame in place.stack)


@pytest.mark.parametrize(("mask", "races"), [("eight", False), ("all", True)])
def test_a_load_races_with_a_move_only_in_the_lanes_that_are_stored(execute, mask, races):
    body = f"""{LOAD} PipeBarrier<PIPE_MTE2>(); copy_gm_to_ubuf(a + 32, output, 0, 1, 1, 0, 0);
    __VEC_SCOPE__ {{ REGISTERS; RegTensor<float> z; LoadAlign(x, a); Muls(x, x, 2, all); Interleave(y, z, x, x);
      StoreAlign(b, y, {mask});
      StoreAlign(b + 64, z, {mask.replace("eight", "CreateMask<float, MaskPattern::ALLF>()")}); }}
    return 0;"""
    assert [code for code, _ in findings(execute("c310", body, prelude=PRELUDE, check=True))] == ["data_race"] * races


READ = "Sync<HardEvent::V_S>(); return ((__ubuf__ uint32_t *)b)[{}];"


@pytest.mark.parametrize(
    ("body", "lane"),
    [
        ("UnalignReg u; Floats to = b + 128; Duplicate(x, 1); StoreUnAlign(to, x, u, 11);", 137),
        ("UnalignReg u; Duplicate(x, 1); StoreAlign(a, x, all); LoadUnAlign(x, u, a + 1); StoreAlign(b, x, all);", 6),
        ("RegTensor<uint32_t> i; Duplicate(i, 0); Arange(x, 0); Scatter(b, x, i, all);", 0),
    ],
    ids=["a store that is not closed", "a load that is not prepared", "one index twice"],
)
def test_a_misuse_leaves_no_plausible_value(execute, body, lane):
    body = f"Floats a = (Floats)0, b = (Floats)1024; __VEC_SCOPE__ {{ REGISTERS; {body} }} {READ.format(lane)}"
    summary = execute("c310", body, prelude=PRELUDE)
    assert (summary.status, summary.returned) == ("complete", None)


def test_the_bytes_that_squeezing_stored_reach_the_scalar_pipe(execute):
    body = """__VEC_SCOPE__ { REGISTERS; UnalignReg u; MaskReg m; ClearSpr<SpecialPurposeReg::AR>(); Arange(x, 0);
      Compares<float, CMPMODE::GE>(m, x, 53, all); Squeeze<float, Reg::GatherMaskMode::STORE_REG>(y, x, m);
      StoreUnAlign((Floats)0, y, u); StoreUnAlignPost((Floats)0, u); }
    return GetSpr<SpecialPurposeReg::AR>();"""
    assert execute("c310", body, prelude=PRELUDE).returned == 11 * 4


def test_the_c_api(execute):
    prelude = f"""{PRELUDE}
    #include "c_api/asc_simd.h"
    __simd_vf__ inline void Work(Floats data, uint32_t count) {{
      vector_float x, y; vector_half h; vector_int32_t whole; vector_bool large, mask = asc_update_mask_b32(count);
      asc_arange(x, 0.5f); asc_storealign(data, x, asc_create_mask_b32(PAT_ALL)); asc_mem_bar(VST_VLD);
      asc_loadalign_brc_elem(y, data, 2); asc_mul(x, x, y, mask); asc_gt_scalar(large, x, 10.0f, mask);
      asc_float2half_rn_v2(h, x, large); asc_half2int32_rd_v2(whole, h, asc_create_mask_b16(PAT_ALL));
      asc_reduce_sum(whole, whole, mask); asc_storealign_1st((__ubuf__ int32_t *)data + 64, whole);
    }}"""
    summary = execute("c310", f"Floats b = 0; asc_vf_call<Work>(b, 9); {READ.format(64)}", prelude=prelude, check=True)
    products = [(lane + 0.5) * 2.5 for lane in range(9)]
    assert (findings(summary), summary.returned) == ([], sum(int(each) for each in products if each > 10))


def test_the_c_api_takes_strides_earlier_names_and_casts(execute):
    prelude = f"""{PRELUDE}
    #include "c_api/asc_simd.h"
    __simd_vf__ inline void Work(__ubuf__ int32_t *data) {{
      vector_int32_t x, y; vector_uint16_t packed; vector_bool all = asc_create_mask_b32(PAT_ALL);
      __ubuf__ int32_t *moving = data;
      asc_arange(x, 0); asc_storealign_postupdate(moving, x, 2, 6, all); asc_mem_bar(VST_VLD);
      asc_loadalign(x, data, 2, 2, asc_create_mask_b32(PAT_VL16)); asc_loadalign_brc(y, moving, 1);
      asc_add(x, x, y, all); asc_pack_to_low(packed, x); asc_storealign(data + 128, (vector_int32_t)packed, all);
    }}"""
    body = f"Floats b = 0; asc_vf_call<Work>((__ubuf__ int32_t *)b); {READ.format(128 + 4)}"
    summary = execute("c310", body, prelude=prelude, check=True)
    # Block 2n of the memory holds the numbers from 8n on. So `x` starts with 8 to 23, and `y` is 25.
    assert (findings(summary), summary.returned) == ([], (16 + 25) | (17 + 25) << 16)


def two_ranks(folder, body, **case):
    (folder / "k.cpp").write_text(
        f'#include "kernel_operator.h"\nusing namespace AscendC;\n{PRELUDE}\n'
        f'extern "C" __global__ __aicore__ void k(__gm__ GM_ADDR *peers, GM_ADDR output, int rank) {{ {body} }}'
    )
    case = {
        "artifact": "k.cpp",
        "dialect": "ascend-dav-c310-vec/v1",
        "ranks": 2,
        "args": [{"address": "peers"}, {"address": "output"}, "rank"],
        **case,
    }
    case["regions"] |= {"peers": {"init": {"addresses": "shared"}}, "output": {"size": 416, "init": "zeros"}}
    (folder / "case.yaml").write_text(json.dumps(case))
    return (clt_core.run if "expect" in case else clt_core.check)(folder / "case.yaml").summary


SUMS = {
    "bfloat16": """static constexpr CastTrait trait{
        RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
      using T = bfloat16_t; RegTensor<T> narrow; uint32_t left = 208;
      for (uint16_t i = 0; i < 4; ++i) {
        MaskReg mask = UpdateMask<float>(left);
        LoadAlign<T, LoadDist::DIST_UNPACK_B16>(narrow, (__ubuf__ T *)0 + 64 * i);
        Cast<float, T, trait>(x, narrow, mask);
        LoadAlign<T, LoadDist::DIST_UNPACK_B16>(narrow, (__ubuf__ T *)1024 + 64 * i);
        Cast<float, T, trait>(y, narrow, mask);
        OP(x, x, y, mask); Cast<T, float, trait>(narrow, x, mask);
        StoreAlign<T, StoreDist::DIST_PACK_B32>((__ubuf__ T *)2048 + 64 * i, narrow, mask);
      }""",
    "int64": """using T = int64_t; RegTensor<T, RegTraitNumTwo> p, q; uint32_t left = 52;
      MaskReg mask = UpdateMask<T, RegTraitNumTwo>(left);
      LoadAlign(p, (__ubuf__ T *)0); LoadAlign(q, (__ubuf__ T *)1024); OP(p, p, q, mask);
      StoreAlign((__ubuf__ T *)2048, p, mask);""",
}


@pytest.mark.parametrize("dtype", SUMS)
@pytest.mark.parametrize(("op", "proved"), [("Add", True), ("Max", False)])
def test_a_sum_in_registers_is_proved(tmp_path, dtype, op, proved):
    body = f"""for (int peer = 0; peer < 2; ++peer)
      copy_gm_to_ubuf((Floats)0 + 256 * peer, peers[peer], 0, 1, 13, 0, 0);
    Sync<HardEvent::MTE2_V>(); __VEC_SCOPE__ {{ REGISTERS; {SUMS[dtype].replace("OP", op)} }} Sync<HardEvent::V_MTE3>();
    copy_ubuf_to_gm(output, (Floats)2048, 0, 1, 13, 0, 0);"""
    expect = {
        "collective": "allreduce",
        "input": "shared",
        "output": "output",
        "size": 416,
        "dtype": dtype,
        "op": "sum",
    }
    summary = two_ranks(tmp_path, body, regions={"shared": {"size": 416, "init": "input"}}, expect=expect)
    assert (summary.collective.verdict == "proved") == proved


@pytest.mark.parametrize(("needed", "is_clean"), [(2, True), (1, False)])
def test_a_wait_on_flags_that_registers_have_counted(tmp_path, needed, is_clean):
    """Rank 1 writes a flag, then data, then a second flag. Rank 0 reads the data once enough flags are set."""
    body = f"""auto words = (__ubuf__ int32_t *)0;
    if (rank == 1) {{
      for (int i = 0; i < 8; ++i) words[8 + i] = i ? 0 : 7;
      Sync<HardEvent::S_MTE3>();
      for (int offset : {{0, 1024, 32}}) {{
        copy_ubuf_to_gm(peers[0] + offset, words + 8, 0, 1, 1, 0, 0); PipeBarrier<PIPE_ALL>();
      }}
      return;
    }}
    do {{
      copy_gm_to_ubuf(words, peers[0], 0, 1, 2, 0, 0); Sync<HardEvent::MTE2_V>();
      __VEC_SCOPE__ {{
        RegTensor<int32_t> flags, one; MaskReg set, all = CreateMask<int32_t>();
        LoadAlign(flags, words); Compares(set, flags, 7, CreateMask<int32_t, MaskPattern::VL16>());
        Duplicate(one, 1, set); Reduce(one, one, all);
        StoreAlign<int32_t, StoreDist::DIST_FIRST_ELEMENT_B32>(words + 128, one, all);
      }}
      PipeBarrier<PIPE_ALL>();
    }} while (words[128] < {needed});
    copy_gm_to_ubuf(words + 256, peers[0] + 1024, 0, 1, 1, 0, 0); PipeBarrier<PIPE_ALL>();
    copy_ubuf_to_gm(output, words + 256, 0, 1, 1, 0, 0);"""
    summary = two_ranks(tmp_path, body, regions={"shared": {"size": 2048, "init": "zeros"}})
    codes = {code for code, _ in findings(summary)}
    assert (not codes, "data_race" in codes) == (is_clean, not is_clean)
