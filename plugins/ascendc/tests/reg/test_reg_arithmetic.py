"""Arithmetic, logic, comparisons and reductions of registers, from source, against numpy."""

import operator
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from hypothesis import example, given
from support.register_api import FLOATS, PAIRED, Call, Family, predicates
from support.vector_api import Calls, examples, seeds

WHOLE = ["int8_t", "uint16_t", "int32_t", "uint64_t", PAIRED]
NUMBERS = [*WHOLE, *FLOATS]
MERGING = "<T, MaskMergeMode::MERGING>"
KEEP = "static constexpr {0}SpecificMode mode{{.algo = {0}Algo::PRECISION_1ULP_FTZ_FALSE}}; {0}<T, &mode>"


def each(types, calls, result=""):
    return [Call(lanes, code, expected, result) for lanes in types for code, expected in calls.items()]


def wide(values):
    return np.asarray(values).astype(np.float64)


def flushed(values):
    return np.where(abs(wide(values)) < ml_dtypes.finfo(values.dtype).tiny, values * values.dtype.type(0), values)


def function(compute):
    return lambda v: v.zeroed(flushed(compute(wide(flushed(v.x))).astype(v.dtype)))


def fused(v, a, b, c):
    """A float64 holds the product exactly, and its sum is then far too precise for the double rounding to show."""
    return v.zeroed(a * b + c if v.dtype.kind in "iu" else wide(a) * wide(b) + wide(c))


def quotient(v):
    pairs = zip(v.x.tolist(), (v.y | 1).tolist())
    return v.zeroed(np.array([int(Fraction(a, b)) % 2**64 for a, b in pairs], np.uint64))


BINARY = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Max": np.maximum, "Min": np.minimum}
ARITHMETIC = [
    *each(NUMBERS, {f"{name}(r, x, y, m)": lambda v, f=f: v.zeroed(f(v.x, v.y)) for name, f in BINARY.items()}),
    *each(
        NUMBERS,
        {f"{name}s(r, x, s, m)": lambda v, f=f: v.zeroed(f(v.x, v.s)) for name, f in BINARY.items() if name != "Sub"},
    ),
    *each(
        NUMBERS,
        {
            f"Max{MERGING}(r, x, y, m)": lambda v: v.merged(np.maximum(v.x, v.y)),
            "Adds<T, T, MaskMergeMode::MERGING>(r, x, s, m)": lambda v: v.merged(v.x + v.s),
            "MulAddDst(r, x, y, m)": lambda v: fused(v, v.x, v.y, v.z),
        },
    ),
    *each(
        ["int8_t", "int32_t", PAIRED, "half", "float"],
        {
            "Abs(r, x, m)": lambda v: v.zeroed(abs(v.x)),
            f"Neg{MERGING}(r, x, m)": lambda v: v.merged(-v.x),
            "Relu(r, x, m)": lambda v: v.zeroed(np.where(v.x > 0, v.x, 0)),
        },
    ),
    *each(["uint16_t", "int32_t", PAIRED], {"Duplicate(r, 1); Or(r, r, y, all); Div(r, x, r, m)": quotient}),
    *each(
        ["int32_t", "uint32_t"],
        {
            "R high; Mull(r, high, x, y, m)": lambda v: v.zeroed(v.x * v.y),
            "R low; Mull(low, r, x, y, m)": lambda v: v.zeroed(v.x.astype(f"{v.dtype.kind}8") * v.y >> 32),
        },
    ),
]
FUNCTIONS = [
    *each(
        ["half", "float"],
        {
            "Exp(r, x, m)": function(np.exp),
            "Ln(r, x, m)": function(np.log),
            "Log2(r, x, m)": function(np.log2),
            "Log10(r, x, m)": function(np.log10),
            "Sqrt(r, x, m)": function(np.sqrt),
            "Div(r, x, y, m)": lambda v: v.zeroed(flushed(flushed(v.x) / flushed(v.y))),
            f"{KEEP.format('Exp')}(r, x, m)": lambda v: v.zeroed(np.exp(wide(v.x))),
            f"{KEEP.format('Div')}(r, x, y, m)": lambda v: v.zeroed(v.x / v.y),
            "LeakyRelu(r, x, s, m)": lambda v: v.zeroed(np.where(v.x > 0, v.x, v.x * v.s)),
            "Prelu(r, x, y, m)": lambda v: v.zeroed(np.where(v.x > 0, v.x, v.x * v.y)),
            "AbsSub(r, x, y, m)": lambda v: v.zeroed(abs(v.x - v.y)),
            "Axpy(r, x, s, m)": lambda v: fused(v, v.x, v.s, v.z),
            "MulDstAdd(r, x, y, m)": lambda v: fused(v, v.z, v.x, v.y),
        },
    ),
    Call("float", "ExpSub(r, x, y, m)", lambda v: v.zeroed(flushed(np.exp(wide(v.x - v.y)).astype("f4")))),
    Call(
        "half",
        "ExpSub<float, T, RegLayout::ONE>(r, x, y, m)",
        lambda v: v.m[::2] * flushed(np.exp(wide(v.x.astype("f4") - v.y)[1::2] * v.m[::2]).astype("f4")),
        "float",
    ),
    Call(
        "float",
        "Truncate<T, RoundMode::CAST_RINT>(r, x, all); RegTensor<half> h; MulsCast(h, r, 2, m); r = (R &)h",
        lambda v: np.where(v.m, (2 * np.rint(v.x)).astype("f2").view("u2"), 0).astype("u4"),
    ),
]
LOGIC = [
    *each(
        WHOLE,
        {
            "And(r, x, y, m)": lambda v: v.zeroed(v.x & v.y),
            f"Or{MERGING}(r, x, y, m)": lambda v: v.merged(v.x | v.y),
            "Xor(r, x, y, m)": lambda v: v.zeroed(v.x ^ v.y),
            "Not(r, x, m)": lambda v: v.zeroed(~v.x),
            "ShiftLefts(r, x, 3, m)": lambda v: v.zeroed(v.x << 3),
            "ShiftRights(r, x, 5, m)": lambda v: v.zeroed(v.x >> 5),
            "ShiftLefts(r, x, -2, m)": lambda v: v.zeroed(v.x >> 2),
            "Duplicate(r, 7); And(r, r, y, all); ShiftLeft(r, x, r, m)": lambda v: v.zeroed(v.x << (v.y & 7)),
            "Duplicate(r, 7); And(r, r, y, all); ShiftRight(r, x, r, m)": lambda v: v.zeroed(v.x >> (v.y & 7)),
        },
    )
]


def total(v, right, carry):
    return v.x.view("u4").astype("u8") + right.view("u4") + carry


CARRIES = [
    *each(
        ["int32_t", "uint32_t"],
        {
            "R t; Add(p, t, x, y, m)": lambda v: v.predicate(v.m & (total(v, v.y, 0) >> 32 > 0)),
            "R t; Sub(p, t, x, y, m)": lambda v: v.predicate(v.m & (v.x.view("u4") >= v.y.view("u4"))),
            "R t; AddC(p, t, x, y, m, all)": lambda v: v.predicate(total(v, v.y, v.m) >> 32 > 0),
            "R t; SubC(p, t, x, y, m, all)": lambda v: v.predicate(total(v, ~v.y, v.m) >> 32 > 0),
        },
        "mask",
    ),
    Call("int32_t", "MaskReg p; AddC(p, r, x, y, m, all)", lambda v: v.x + v.y + v.m),
    Call("int32_t", "MaskReg p; SubC(p, r, x, y, m, all)", lambda v: v.x - v.y - ~v.m),
]
RELATIONS = {name.upper(): getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
COMPARISONS = [
    *each(
        NUMBERS,
        {
            f"{call}<T, CMPMODE::{name}>(p, x, {other}, m)": lambda v, f=f, other=other: v.predicate(
                v.m & f(v.x, getattr(v, other))
            )
            for name, f in RELATIONS.items()
            for call, other in (("Compare", "y"), ("Compares", "s"))
        },
        "mask",
    ),
    *each(NUMBERS, {"Select(r, x, y, m)": lambda v: v.zeroed(v.x, v.y), "Move(r, x, m)": lambda v: v.merged(v.x)}),
]


def first(values, count):
    return np.concatenate([values, np.zeros(count - len(values), values.dtype)])


def sums(v, group, dtype=None):
    rows = v.zeroed(v.x).astype(dtype or v.dtype).reshape(-1, group)
    while rows.shape[1] > 1:
        rows = rows[:, ::2] + rows[:, 1::2]
    return first(rows.ravel(), v.count * v.dtype.itemsize // rows.itemsize)


def padded(v, name):
    ends = (np.iinfo(v.dtype).min, np.iinfo(v.dtype).max) if v.dtype.kind in "iu" else (-np.inf, np.inf)
    return v.zeroed(v.x, ends[name == "MIN"])


def extreme(v, name):
    best = getattr(padded(v, name), name.lower())()
    index = np.array(np.argmax(v.m & (v.x == best)), f"u{v.dtype.itemsize}").view(v.dtype)
    return first(np.array([best, index], v.dtype), v.count)


def histogram(v, half, cumulative):
    counts = np.bincount(v.x[v.m], minlength=256)
    return v.z.view("u2") + (counts.cumsum() if cumulative else counts)[128 * half :][:128].astype("u2")


REDUCTIONS = [
    *each(["int32_t", "uint64_t", PAIRED, "half", "float"], {"Reduce(r, x, m)": lambda v: sums(v, v.count)}),
    *each(["uint32_t", "half"], {"ReduceSumWithDataBlock(r, x, m)": lambda v: sums(v, v.count // 8)}),
    *each(["half", "float"], {"PairReduceElem(r, x, m)": lambda v: sums(v, 2)}),
    Call("int16_t", "ReduceSum(r, x, m)", lambda v: sums(v, 128, "i4"), "int32_t"),
    Call("int16_t", "ReduceDataBlock(r, x, m)", lambda v: sums(v, 16, "i4"), "int32_t"),
    *[
        Call(lanes, f"Reduce<ReduceType::{name}>(r, x, m)", lambda v, name=name: extreme(v, name))
        for name in ("MAX", "MIN")
        for lanes in ["int16_t", "uint32_t", "int64_t", PAIRED, "half", "float"]
    ],
    *[
        Call(
            lanes,
            f"ReduceDataBlock<ReduceType::{name}>(r, x, m)",
            lambda v, name=name: first(getattr(padded(v, name).reshape(8, -1), name.lower())(axis=1), v.count),
        )
        for name in ("MAX", "MIN")
        for lanes in ["int16_t", "uint32_t", "half", "float"]
    ],
    *[
        Call(
            "uint8_t",
            f"r = (RegTensor<uint16_t> &)z; Histograms<T, uint16_t, HistogramsBinType::BIN{half}, "
            f"HistogramsType::{kind}>(r, x, m)",
            lambda v, half=half, kind=kind: histogram(v, half, kind == "ACCUMULATE"),
            "uint16_t",
        )
        for half in (0, 1)
        for kind in ("FREQUENCY", "ACCUMULATE")
    ],
]

KERNELS = Calls()
FAMILIES = {
    "arithmetic": Family(KERNELS, ARITHMETIC),
    "functions": Family(KERNELS, FUNCTIONS),
    "logic": Family(KERNELS, LOGIC),
    "carries": Family(KERNELS, CARRIES),
    "comparisons": Family(KERNELS, COMPARISONS),
    "reductions": Family(KERNELS, REDUCTIONS),
}


@pytest.mark.parametrize("family", FAMILIES)
@examples(max_examples=4)
@given(seeds, predicates)
@example(1, 2**256 - 1)
@example(2, 0x9B5 * (2**256 // 4095))
def test_a_family_agrees_with_numpy(family, seed, predicate):
    FAMILIES[family].check(seed, predicate)
