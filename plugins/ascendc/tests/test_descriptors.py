"""The headers pack the published descriptor layouts, and follow the library's protocol for queues."""

import re

import pytest

from clt_ascendc import compile_source

PRELUDE = """#include "kernel_operator.h"
using namespace AscendC;
template <class T> LocalTensor<T> L() { return {TPosition::VECCALC, 0, 64}; }
template <class T> GlobalTensor<T> G() { GlobalTensor<T> g; g.SetGlobalBuffer((__gm__ T *)4096); return g; }
using Ext = DataCopyExtParams;
"""
PADDED = 1 << 58
CALLS = {
    "c220": {
        "DataCopy(L<float>(), G<float>(), 8)": ["MOV.OUT.TO.UB.v220 65552"],
        "DataCopy(G<half>(), L<half>(), 4096)": ["MOV.UB.TO.OUT.v220.1 16777232"],
        "DataCopy(L<float>(), G<float>(), {3, 2, 4, 1})": ["MOV.OUT.TO.UB.v220 281492156710960"],
        "DataCopy(L<float>(), L<float>(), {4, 4, 0, 12})": ["MOV.UB.TO.UB.v220 3377699720790080"],
        "DataCopyPad(G<half>(), L<half>(), Ext{2, 40, 0, 24, 0})": [
            "MOV.UB.TO.OUT.ALIGN.b16.V220 2621472 103079215104"
        ],
        "DataCopyPad(G<int64_t>(), L<int64_t>(), Ext{1, 8, 0, 0, 0})": ["MOV.UB.TO.OUT.ALIGN.b32.V220 524304 0"],
        "DataCopyPad(L<int32_t>(), G<int32_t>(), Ext{1, 100, 0, 0, 0}, {true, 0, 1, 7})": [
            "SET.MOV.PAD.VAL 7",
            "MOV.OUT.TO.UB.ALIGN.b32.V220 18014398516035600 0",
        ],
        "SyncAll()": ["BARRIER 6", "SET.CROSS.CORE 5 3585", "WAIT.FLAG.DEV.REG 14"],
        "PipeBarrier<PIPE_V>()": ["BARRIER 1"],
        "SetFlag<HardEvent::MTE2_S>(3)": ["SET.FLAG.IMM 4 0 3"],
        "DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(G<int32_t>())": [
            "DCCI.DST 0 2"
        ],
    },
    "c310": {
        "DataCopy(L<float>(), G<float>(), {512, 1, 0, 0})": [
            "MOV.OUT.TO.UB.ALIGN.V2.u32.DV 288230377225461760 35184372088864"
        ],
        "DataCopy(G<float>(), L<float>(), {32, 4, 0, 0})": ["MOV.UB.TO.OUT.ALIGN.V2.DV 4294967808 140737488355456"],
        "DataCopyPad(L<int64_t>(), G<int64_t>(), Ext{2, 8, 16, 1, 0}, {true, 0, 1, 0})": [
            "SET.MOV.PAD.VAL 0",
            f"MOV.OUT.TO.UB.ALIGN.V2.u32.DV {2 << 4 | 8 << 25 | 2 << 52 | PADDED} {24 | 64 << 40}",
        ],
        "DataCopy(L<float>(), L<float>(), {2, 4, 0, 0})": ["MOV.UB.TO.UB.v310 262146"],
        "SyncAll()": ["BARRIER 6", "SET.CROSS.CORE 5 3585", "WAIT.FLAG.DEV.PIPE.IMM 0 14"],
        "PipeBarrier<PIPE_V>()": [],
        "auto g = G<float>(); g.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE); DataCopy(g, L<float>(), 8)": [
            f"MOV.UB.TO.OUT.ALIGN.V2.DV {1 << 4 | 32 << 25 | 4 << 60} {32 | 32 << 40}"
        ],
        "st_dev(7, G<uint32_t>().GetPhyAddr(), 8)": ["ST.DEV.u32 7 8"],
    },
}


def calls_by_function(tmp_path, chip, bodies):
    """For each body, its intrinsics, each with its constant integer operands."""
    functions = "".join(
        f'extern "C" __attribute__((flatten)) void f{n}() {{ {body}; }}\n' for n, body in enumerate(bodies)
    )
    (tmp_path / "k.cpp").write_text(PRELUDE + functions)
    ir = re.sub(r"inttoptr \(.*?\)\)", "", compile_source(tmp_path / "k.cpp", chip))
    return [
        [
            " ".join([name, *re.findall(r"i64 (?:noundef )?(?:range\(.*?\) )?(\d+)", operands)])
            for name, operands in re.findall(r"@llvm\.hivm\.([\w.]+)\((.*)\)", body)
        ]
        for body in re.findall(r"^define [^\n]*@f\d+\(.*?^}", ir, re.MULTILINE | re.DOTALL)
    ]


@pytest.mark.parametrize("chip", CALLS)
def test_descriptors(chip, tmp_path):
    assert dict(zip(CALLS[chip], calls_by_function(tmp_path, chip, CALLS[chip]))) == CALLS[chip]


def test_c220_vector_layouts(tmp_path):
    fill, add = calls_by_function(
        tmp_path, "c220", ["Duplicate(L<int32_t>(), 5, 8)", "Add(L<half>(), L<half>(), L<half>(), 9)"]
    )
    assert {"MOVEV.u32 5 72057628397731841", "MOVEMASK 0 8", "SBITSET1 56"} <= set(fill)
    assert {"VADD.f16 72066424624972033", "MOVEMASK 0 9"} <= set(add)


ONE_PASS = """TPipe pipe; TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue; pipe.InitBuffer(queue, 1, 32);
queue.EnQue(queue.AllocTensor<float>()); queue.FreeTensor(queue.DeQue<float>())"""


def test_a_c310_queue_passes_a_lock_at_each_step(tmp_path):
    (calls,) = calls_by_function(tmp_path, "c310", [ONE_PASS])
    steps = ["4 0", "4 1", "5 0", "5 1"]  # pipe and mode of AllocTensor, EnQue, DeQue and FreeTensor
    assert [call for call in calls if ".BUF" in call] == [
        f"{verb}.BUF.mode {step}" for step in steps for verb in ("GET", "RLS")
    ]
    assert {"SET.LOOP.SIZE.OUTTOUB 2097153", "SET.LOOP.SIZE.UBTOOUT 2097153", "SET.ST.ATOMIC.CFG 36"} <= set(calls)
    assert calls[-1] == "BARRIER 6"
