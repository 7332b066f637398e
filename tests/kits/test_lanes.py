"""The lane kit against exact arithmetic, and its handling of lanes that are not plain numbers."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from support import hifloat8

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.machine.waits.evaluation import Evaluation
from clt_core.plugin import Underdetermined, from_content, known_bytes, to_content
from clt_core.values.content import Computed, Input, Reduction, Undefined, cut
from clt_core.values.watched import Watched

T = lanes.TYPES
F32, I32 = T["float32"], T["int32"]
ROUNDINGS = ("even", "away", "floor", "ceiling", "zero", "odd")
FLOATS = {
    "float16": np.float16,
    "bfloat16": ml_dtypes.bfloat16,
    "float8_e4m3": ml_dtypes.float8_e4m3fn,
    "float8_e5m2": ml_dtypes.float8_e5m2,
    "float4_e2m1": ml_dtypes.float4_e2m1fn,
}
UNDEFINED = Undefined("padding")


def of(values, dtype=np.float32):
    return lanes.of_array(np.array(values, dtype))


def array(content, dtype=np.float32):
    return np.frombuffer(known_bytes(content), dtype)


def rounds_up(excess, below, negative, rounding):
    half = Fraction(1, 2)
    return (
        excess > 0
        and {
            "even": excess > half or (excess == half and below % 2 == 1),
            "away": excess >= half,
            "floor": negative,
            "ceiling": not negative,
            "zero": False,
            "odd": below % 2 == 0,
        }[rounding]
    )


@pytest.mark.parametrize("name", FLOATS)
@settings(max_examples=60, deadline=None)
@given(data=st.data(), rounding=st.sampled_from(ROUNDINGS), negative=st.booleans(), eighths=st.integers(0, 7))
def test_narrowing_picks_the_right_neighbour(name, data, rounding, negative, eighths):
    bits = f"u{T[name].size}"
    largest = int(np.array(ml_dtypes.finfo(FLOATS[name]).max).view(bits))
    code = data.draw(st.integers(0, largest - 1) | st.integers(0, 3))
    below, above = np.array([code, code + 1], bits).view(FLOATS[name]).astype(np.float64)
    sign = -1 if negative else 1
    found = lanes.convert(F32, T[name], of([sign * (below + (above - below) * eighths / 8)]), rounding)
    wanted = sign * (above if rounds_up(Fraction(eighths, 8), code, negative, rounding) else below)
    assert array(found, FLOATS[name]).astype(np.float64).tobytes() == wanted.tobytes()


@pytest.mark.parametrize("name", FLOATS)
def test_nearest_even_agrees_with_ml_dtypes_overflow_included(name):
    values = np.arange(0, 1 << 32, 65536 // 4, np.uint64).astype(np.uint32).view(np.float32)
    values = values[~np.isnan(values)]
    with np.errstate(all="ignore"):
        wanted = values.astype(FLOATS[name]).astype(np.float32)
    found = lanes.convert(T[name], F32, lanes.convert(F32, T[name], of(values)))
    np.testing.assert_array_equal(array(found), wanted)


@given(st.floats(width=32), st.sampled_from(ROUNDINGS), st.sampled_from(["int8", "uint8", "int32", "int64"]))
def test_floats_become_saturated_integers(value, rounding, name):
    limits = np.iinfo(name)
    if math.isfinite(value):
        below, excess = divmod(Fraction(abs(value)), 1)
        wanted = (below + rounds_up(excess, below, value < 0, rounding)) * (-1 if value < 0 else 1)
    else:
        wanted = 0 if math.isnan(value) else value
    found = array(lanes.convert(F32, T[name], of([value]), rounding), name)
    assert int(found[0]) == max(limits.min, min(limits.max, wanted))


def test_long_integers_are_rounded_once():
    tie = (1 << 60) + (1 << 36)
    found = array(lanes.convert(T["int64"], F32, of([tie, tie + 1, -tie - 1], np.int64)))
    assert found.tolist() == [2.0**60, 2.0**60 + 2.0**37, -(2.0**60) - 2.0**37]


def test_hifloat8_has_its_published_range_and_every_value_survives():
    codes = np.arange(256, dtype=np.uint8)
    wide = lanes.convert(T["hifloat8"], F32, lanes.of_array(codes))
    values = array(wide)
    positive = values[np.isfinite(values) & (values > 0)]
    assert (positive.min(), positive.max(), len(set(positive))) == (2.0**-22, 2.0**15, 126)
    assert array(lanes.convert(F32, T["hifloat8"], wide, "away"), np.uint8).tolist() == codes.tolist()


@pytest.mark.parametrize("name", ["float16", "float32"])
def test_hybrid_rounding_follows_the_documented_bits(name):
    random = np.random.default_rng(0)
    scattered = random.normal(size=4000) * np.exp2(random.integers(-26, 18, 4000))
    with np.errstate(over="ignore"):
        numbers = np.append(scattered, [0, np.inf, -np.inf, np.nan, *np.exp2(np.arange(-24.0, 17))]).astype(name)
    found = lanes.convert(T[name], T["hifloat8"], lanes.of_array(numbers), "hybrid")
    assert array(found, np.uint8).tolist() == hifloat8.hybrid(numbers).tolist()


def test_hybrid_rounding_is_for_hifloat8_alone():
    with pytest.raises(IntrinsicFault, match="hybrid rounding"):
        lanes.convert(F32, T["float16"], of([1]), "hybrid")


def test_the_slope_of_a_leaky_relu_applies_to_minus_zero_too():
    found = array(lanes.apply("leaky_relu", F32, of([0.0, -0.0, -2.0]), of([np.inf, np.inf, 0.5])))
    np.testing.assert_array_equal(found, [0, np.nan, -1])


def test_saturation_keeps_floats_finite():
    found = lanes.convert(F32, T["float8_e4m3"], of([1e9, -np.inf, np.nan]), saturate=True)
    assert array(found, ml_dtypes.float8_e4m3fn).tolist() == [448, -448, 0]


def test_small_integers_survive_float_arithmetic():
    total = lanes.fold("sum", F32, lanes.apply("abs", F32, of(range(40), np.int32)), 40)
    assert array(total, np.int32).tolist() == [780]


def test_a_fused_product_is_not_rounded():
    a = 1 + 2.0**-12
    assert array(lanes.apply("multiply_add", F32, of([a]), of([a]), of([-1 - 2.0**-11]))).tolist() == [2.0**-24]


def test_an_undefined_lane_stays_in_its_own_bit():
    padded = [*of([1, 2, 3]), (UNDEFINED, 0, 20)]
    packed = lanes.pack(lanes.compare("ge", F32, padded, of([2] * 8)))
    value = from_content(packed)
    assert (value.bits, value.mask, value.origin) == (0b110, 0xF8, "padding")
    assert known_bytes(lanes.apply("and", T["uint8"], packed, of([7], np.uint8))) == b"\6"
    chosen = lanes.select(4, lanes.unpack(packed), padded, of([9] * 8))
    assert array(cut(chosen, 0, 12)).tolist() == [9, 2, 3]
    assert [type(piece[0]) for piece in cut(chosen, 12, 20)] == [Undefined]
    assert array(lanes.fold("sum", F32, padded, 8, np.arange(8) < 3)).tolist() == [6]
    assert known_bytes(lanes.fold("sum", F32, padded, 8)) is None
    with pytest.raises(Underdetermined):
        lanes.compress(padded, 4, lanes.unpack(packed))


def test_symbolic_lanes_keep_their_form_beside_known_ones():
    x, y = Input(0, "x", 0), Input(1, "x", 0)
    total = lanes.apply("sum", F32, [(x, 0, 8), *of([1, 2])], [(y, 0, 8), *of([3, 4])])
    assert total[0] == (Reduction("sum", F32, ((x, 0), (y, 0))), 0, 8)
    assert array(cut(total, 8, 8)).tolist() == [4, 6]
    assert lanes.take([(x, 0, 64)], 4, [9, 7, 5, 3, 1, 2]) == [
        (x, 36, 4),
        (x, 28, 4),
        (x, 20, 4),
        (x, 12, 4),
        (x, 4, 8),
    ]
    assert lanes.select(4, of([1, 0], np.uint8), [(x, 0, 8)], [(y, 0, 8)]) == [(x, 0, 4), (y, 4, 4)]
    rooted = lanes.apply("sqrt", F32, [(x, 0, 4), *of([9])])
    assert type(rooted[0][0]) is Computed
    assert array(cut(rooted, 4, 4)).tolist() == [3]


class Observer:
    def __init__(self):
        self.leaves = []

    def pinned(self, leaf):
        self.leaves.append(leaf)


def test_a_sum_of_many_flags_can_be_tried_on_other_values():
    observer = Observer()
    flags = [Watched(1, observer) for _ in range(80)]
    fetched = [piece for flag in flags for piece in to_content(flag, 4)]
    total = from_content(lanes.fold("sum", F32, lanes.take(fetched, 4, range(0, 80, 2)), 40))
    assert (total.value, observer.leaves) == (40, [])
    assert Evaluation(lambda leaf: frozenset([0, 1])).differs(total) == frozenset(range(41))
    assert Evaluation(lambda leaf: frozenset([0]) if leaf is flags[1] else None).differs(total) is None


def test_a_selection_follows_its_comparison_and_a_use_pins_only_its_lane():
    observer = Observer()
    flags = [Watched(5, observer) for _ in range(8)]
    equal = lanes.compare("eq", I32, [piece for flag in flags for piece in to_content(flag, 4)], of([5] * 8, np.int32))
    chosen = lanes.select(4, equal, of([1] * 8, np.int32), of([2] * 8, np.int32))
    assert Evaluation(lambda leaf: frozenset([0])).differs(from_content(cut(chosen, 4, 4))) == {2}
    assert lanes.numbers(cut(chosen, 12, 4), I32, "an index").tolist() == [1]
    assert observer.leaves == [flags[3]]
