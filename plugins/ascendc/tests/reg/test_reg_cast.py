"""Conversions of registers, from source, against numpy. Values are rounded by searching all that a type can hold."""

import functools

import ml_dtypes
import numpy as np
import pytest
from hypothesis import example, given
from support import hifloat8
from support.register_api import FLOATS, PAIRED, Call, Family, predicates
from support.vector_api import TYPES, Calls, examples, seeds

EACH_INSTRUCTION_DECIDES = 1 << 48
LAYOUTS = ("ZERO", "ONE", "TWO", "THREE")
WHOLE = {
    "RINT": np.rint,
    "ROUND": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "FLOOR": np.floor,
    "CEIL": np.ceil,
    "TRUNC": np.trunc,
}
PAIRS = {
    "int8_t": "int16_t half int32_t",
    "uint8_t": "uint16_t half uint32_t",
    "int16_t": "uint8_t half int32_t uint32_t float",
    "uint16_t": "uint8_t uint32_t",
    "half": "int8_t uint8_t int16_t bfloat16_t int32_t float",
    "bfloat16_t": "half int32_t float",
    "int32_t": "uint8_t int16_t uint16_t float int64_t",
    "uint32_t": "uint8_t int16_t uint16_t",
    "float": "fp8_e5m2_t fp8_e4m3fn_t int16_t half bfloat16_t int32_t int64_t",
    "int64_t": "int32_t float",
    "fp8_e5m2_t": "float",
    "fp8_e4m3fn_t": "float",
}


@functools.cache
def all_values(dtype):
    with np.errstate(invalid="ignore"):
        values = np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}").view(dtype).astype(np.float64)
    return np.unique(values[np.isfinite(values)])


def to_float(values, dtype, mode):
    exact = values.astype(np.float64)
    if mode == "RINT":
        return (values if values.dtype == np.int64 else exact).astype(dtype)
    if dtype == np.float32:
        nearest = values.astype(dtype)
        below, above = (
            np.where(is_past, np.nextafter(nearest, end), nearest)
            for is_past, end in ((nearest > exact, -np.inf), (nearest < exact, np.inf))
        )
    else:
        table = all_values(dtype)
        below, above = table[np.searchsorted(table, exact, "right") - 1], table[np.searchsorted(table, exact)]
    is_nearer = np.where(exact < 0, exact - below <= above - exact, exact - below < above - exact)
    takes_below = {"FLOOR": True, "CEIL": False, "TRUNC": exact > 0, "ROUND": is_nearer}.get(mode)
    if mode == "ODD":
        takes_below = below.astype(dtype).view(f"u{dtype.itemsize}") & 1 == 1
    return np.copysign(np.where(takes_below, below, above), exact).astype(dtype)


def converted(values, dtype, mode, saturates):
    if dtype.kind not in "iu":
        return to_float(values, dtype, mode)
    whole = values.tolist() if values.dtype.kind in "iu" else map(int, WHOLE[mode](values.astype(np.float64)))
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return np.array([min(max(n, low), high) if saturates else (n - low) % (high - low + 1) + low for n in whole], dtype)


def cast(v, dtype, mode, part, saturates):
    """The narrower lanes lie spaced out, and the mask has the bits of the source's lanes."""
    step = max(dtype.itemsize // v.dtype.itemsize, 1)
    chosen = slice(part if step > 1 else 0, None, step)
    values = np.where(v.m[chosen], converted(v.x[chosen], dtype, mode, saturates), np.zeros((), dtype))
    spaced = np.zeros(256 // dtype.itemsize, dtype)
    spaced[part if step == 1 else 0 :: len(spaced) // len(values)] = values
    return spaced


def code(result, mode="RINT", part=0, saturates=True, to="r", source="x"):
    trait = f"RegLayout::{LAYOUTS[part]}, SatMode::{'SAT' if saturates else 'NO_SAT'}, MaskMergeMode::ZEROING"
    return (
        f"{{ static constexpr CastTrait trait{{{trait}, RoundMode::CAST_{mode}}}; "
        f"Cast<{result}, DefaultType, trait>({to}, {source}, m); }}"
    )


def calls_for(source, result):
    """Between them they use each rounding, part and saturation that the pair has."""
    given, wanted = TYPES[source], TYPES[result]
    ratio = max(given.itemsize, wanted.itemsize) // min(given.itemsize, wanted.itemsize)
    to_integer, from_integer = wanted.kind in "iu", given.kind in "iu"
    rounds = not from_integer if to_integer else 1 < wanted.itemsize <= given.itemsize < 8
    modes = [*WHOLE, *["ODD"] * ((source, result) == ("float", "half"))] if rounds else ["RINT"]
    for index in range(max(len(modes), ratio)):
        mode, part = modes[index % len(modes)], index % ratio
        saturates = to_integer and (index % 2 == 0 or wanted.itemsize > given.itemsize)
        expected = functools.partial(cast, dtype=wanted, mode=mode, part=part, saturates=saturates)
        yield Call(source, code(result, mode, part, saturates), expected, result)


def there_and_back(narrow, values):
    """Two 4-bit lanes share a byte, and so a bit of the mask."""
    there, back = code(narrow, part=2, to="t"), code("T", part=2, source="t").replace(", m)", ", all)")
    return f"RegTensor<{narrow}> t; {there} {back}", lambda v: np.where(v.m[::2].repeat(2), values(v), 0).astype(
        v.dtype
    )


PLAIN = [call for source, results in PAIRS.items() for result in results.split() for call in calls_for(source, result)]
SPECIAL = [
    *[
        Call(lanes, f"Truncate<T, RoundMode::CAST_{mode}>(r, x, m)", lambda v, f=f: v.zeroed(f(v.x.astype("f8"))))
        for lanes in FLOATS
        for mode, f in WHOLE.items()
    ],
    Call("int16_t", *there_and_back("int4x2_t", lambda v: v.x.clip(-8, 7))),
    Call("half", *there_and_back("int4x2_t", lambda v: np.rint(v.x).clip(-8, 7).astype(int))),
    Call("bfloat16_t", *there_and_back("fp4x2_e2m1_t", lambda v: v.x.astype(ml_dtypes.float4_e2m1fn).astype("f4"))),
    Call("bfloat16_t", code("fp8_e8m0_t"), lambda v: v.m * (v.x.view("u2") >> 7 & 0xFF), "fp8_e8m0_t"),
    Call(
        "bfloat16_t",
        f"RegTensor<fp8_e8m0_t> t; {code('fp8_e8m0_t', to='t')} {code('T', source='t')}",
        lambda v: v.zeroed(np.exp2(np.floor(np.log2(abs(v.x.astype("f8")))))),
    ),
    Call("float", code("hifloat8_t", "HYBRID"), lambda v: v.m * hifloat8.hybrid(v.x).astype("u4"), "hifloat8_t"),
    Call("int32_t", code("int64_t"), lambda v: v.zeroed(v.x).astype("i8"), PAIRED),
    Call(PAIRED, code("int32_t"), lambda v: v.zeroed(v.x).clip(-(2**31), 2**31 - 1).astype("i4"), "int32_t"),
]


def clipped(v, exact):
    limits = np.iinfo(v.dtype) if v.dtype.kind in "iu" else np.finfo(v.dtype)
    return v.zeroed(np.nan_to_num(exact).clip(limits.min, limits.max))


SATURATED_HALVES = [
    Call("half", "Muls(r, x, 4096, m)", lambda v: clipped(v, v.x.astype("f4") * 4096)),
    Call("half", "Sqrt(r, x, m)", lambda v: clipped(v, np.sqrt(v.x))),
    Call("half", "Duplicate(r, 0); Ln(r, r, m)", lambda v: v.zeroed(-65504)),
    Call("half", "Duplicate(r, 60000); Reduce(r, r, all)", lambda v: np.array([65504, 0], "f2")),
]
SATURATED_INTEGERS = [
    Call("int16_t", "Add(r, x, y, m)", lambda v: clipped(v, v.x.astype("i8") + v.y)),
    Call("uint8_t", "Sub(r, x, y, m)", lambda v: clipped(v, v.x.astype("i8") - v.y)),
    Call("int32_t", "Muls(r, x, s, m)", lambda v: clipped(v, v.x.astype("i8") * v.s)),
]
NARROWED = functools.partial(cast, dtype=TYPES["uint8_t"], mode="RINT", part=0)

KERNELS = Calls()
FAMILIES = {
    "every pair": Family(KERNELS, PLAIN, EACH_INSTRUCTION_DECIDES),
    "whole numbers, 4 bits and 64": Family(KERNELS, SPECIAL, EACH_INSTRUCTION_DECIDES),
    "saturated by default": Family(
        KERNELS, [Call("int32_t", code("uint8_t", saturates=False), lambda v: NARROWED(v, saturates=True), "uint8_t")]
    ),
    "wrapped by the control register": Family(
        KERNELS, [Call("int32_t", code("uint8_t"), lambda v: NARROWED(v, saturates=False), "uint8_t")], 3 << 59
    ),
    "halves saturated by the control register": Family(KERNELS, SATURATED_HALVES, 1 << 60),
    "integers saturated by the control register": Family(KERNELS, SATURATED_INTEGERS, 1 << 53),
}


@pytest.mark.parametrize("family", FAMILIES)
@examples(max_examples=4)
@given(seeds, predicates)
@example(1, 2**256 - 1)
@example(2, 0x9B5 * (2**256 // 4095))
def test_a_family_agrees_with_numpy(family, seed, predicate):
    FAMILIES[family].check(seed, predicate)
