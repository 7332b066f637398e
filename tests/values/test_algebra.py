"""Symbolic conversions and products: their values against numpy, and which of them a proof takes for equal."""

import functools

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, strategies as st

from clt_core.plugin import (
    DTYPES,
    Input,
    convert_lanes,
    cut,
    first_difference,
    known_bytes,
    merged,
    multiply_lanes,
    reduce_lanes,
    scale_lanes,
    splat,
    summands,
    to_content,
)
from clt_core.values.content import Undefined
from clt_core.values.precision import holds

BF16, F16, F32, I8, I32 = (DTYPES[name] for name in ("bfloat16", "float16", "float32", "int8", "int32"))
NUMPY = {BF16: ml_dtypes.bfloat16, F16: np.float16, F32: np.float32}
LANES = 16


def row(rank, dtype=BF16, start=0, data=b"", lanes=LANES):
    return [(Input(rank, "x", 1, data), start * dtype.size, lanes * dtype.size)]


def weight(index):
    return [(Input(0, "w", 1), 4 * index, 4)]


def constant(number, dtype=F32):
    return to_content(dtype.encode(number), dtype.size)


def total(dtype, terms, op="sum"):
    return functools.reduce(functools.partial(reduce_lanes, op, dtype), terms)


def through(wide, dtype=BF16, op="sum", ranks=(0, 1, 2)):
    return convert_lanes(total(wide, [convert_lanes(row(rank, dtype), dtype, wide) for rank in ranks], op), wide, dtype)


def weighted(pairs):
    terms = [scale_lanes(convert_lanes(row(rank), BF16, F32), F32, weight(index)) for rank, index in pairs]
    return convert_lanes(total(F32, terms), F32, BF16)


@given(st.data(), st.sampled_from([BF16, F16]), st.floats(-4, 4, width=32), st.integers(0, 2 * LANES - 1))
def test_any_bytes_of_a_scaled_sum_have_numpys_values(data, dtype, factor, start):
    numbers = st.lists(st.floats(-100, 100, width=16), min_size=LANES + 3, max_size=LANES + 3)
    a, b = (np.array(data.draw(numbers)).astype(NUMPY[dtype]) for _ in range(2))
    wide = [convert_lanes(row(rank, dtype, 3 * rank, each.tobytes()), dtype, F32) for rank, each in enumerate((a, b))]
    result = convert_lanes(scale_lanes(total(F32, wide), F32, constant(factor)), F32, dtype)
    wanted = ((a[:LANES].astype("f4") + b[3:].astype("f4")) * np.float32(factor)).astype(NUMPY[dtype])
    assert known_bytes(cut(result, start, 5)) == wanted.tobytes()[start : start + 5]


@given(st.lists(st.integers(0, LANES), max_size=4))
def test_lanes_computed_in_chunks_are_one_range(cuts):
    bounds = sorted({0, LANES, *cuts})
    parts = []
    for start, end in zip(bounds, bounds[1:]):
        rows = [convert_lanes(row(rank, BF16, start, lanes=end - start), BF16, F32) for rank in (0, 1)]
        parts += convert_lanes(total(F32, [scale_lanes(rows[k], F32, weight(k)) for k in (0, 1)]), F32, BF16)
    assert merged(parts) == weighted([(0, 0), (1, 1)])


def test_an_undefined_lane_stays_in_its_lane():
    content = [*cut(row(0), 0, 5), (Undefined("padding"), 0, 1), *cut(row(0), 6, 4)]
    pieces = convert_lanes(content, BF16, F32)
    assert [(type(source).__name__, size) for source, _, size in pieces] == [
        ("Converted", 8),
        ("Undefined", 4),
        ("Converted", 8),
    ]
    assert pieces[2] == cut(convert_lanes(row(0), BF16, F32), 12, 8)[0]


@pytest.mark.parametrize("narrow", [BF16, F16, I8, DTYPES["uint8"], DTYPES["int16"]])
@pytest.mark.parametrize("wide", [BF16, F16, F32, I8, DTYPES["int16"], DTYPES["uint16"]])
def test_a_type_holds_another_if_every_value_survives(wide, narrow):
    def numpy(dtype):
        return NUMPY.get(dtype, dtype.name)

    with np.errstate(all="ignore"):
        values = np.arange(1 << 8 * narrow.size).astype(f"u{narrow.size}").view(numpy(narrow)).astype("f8")
        values = values[np.isfinite(values)]
        assert holds(wide, narrow) == bool((values.astype(numpy(wide)).astype("f8") == values).all())


SUM, MAX = (total(BF16, [row(rank) for rank in range(3)], op) for op in ("sum", "max"))
ROUNDED_TWICE = total(F32, [convert_lanes(each, BF16, F32) for each in (through(F32, ranks=(2, 0)), row(1))])
THIRDS = total(BF16, [scale_lanes(row(rank), BF16, constant(1 / 3, BF16)) for rank in range(3)])


def scaled_sum(factor):
    return convert_lanes(scale_lanes(convert_lanes(SUM, BF16, F32), F32, constant(factor)), F32, BF16)


@pytest.mark.parametrize(
    ("found", "wanted"),
    [
        (through(F32), SUM),
        (through(F32, op="max", ranks=(2, 1, 0, 1)), MAX),
        (convert_lanes(ROUNDED_TWICE, F32, BF16), SUM),
        (through(F16, I8), total(I8, [row(rank, I8) for rank in range(3)])),
        (convert_lanes(convert_lanes(row(0), BF16, F32), F32, BF16), row(0)),
        (scale_lanes(row(0), BF16, constant(1, BF16)), row(0)),
        (THIRDS, scaled_sum(1 / 3)),
        (weighted([(1, 5), (0, 4)]), weighted([(0, 4), (1, 5)])),
        (multiply_lanes(F32, weight(1) * LANES, row(0, F32)), scale_lanes(row(0, F32), F32, weight(1))),
        (multiply_lanes(F32, row(0, F32), splat(F32.encode(2), 4, LANES)), total(F32, [row(0, F32)] * 2)),
    ],
)
def test_equal_up_to_rounding(found, wanted):
    assert first_difference(found, wanted) is None


@pytest.mark.parametrize(
    ("found", "wanted"),
    [
        (through(F32, ranks=(0, 1)), SUM),
        (through(F32, ranks=(0, 1, 2, 2)), SUM),
        (through(F32, op="min"), MAX),
        (through(F16), SUM),  # a float16 cannot hold every bfloat16
        (through(F32, I32), total(I32, [row(rank, I32) for rank in range(3)])),
        (convert_lanes(convert_lanes(row(0, F32), F32, BF16), BF16, F32), row(0, F32)),
        (convert_lanes(total(F32, [convert_lanes(row(rank), F16, F32) for rank in range(3)]), F32, BF16), SUM),
        (through(F32), total(BF16, [row(0), row(1), row(2, start=1)])),
        (scaled_sum(1 / 4), scaled_sum(1 / 3)),
        (scaled_sum(1 / 3), SUM),
        (weighted([(0, 5), (1, 4)]), weighted([(0, 4), (1, 5)])),
    ],
)
def test_wrong(found, wanted):
    difference = first_difference(found, wanted)
    assert (difference.offset, difference.unproved) == (0, False)
    assert difference.found != difference.wanted


def test_a_product_of_two_vectors_is_unproved_and_not_wrong():
    assert first_difference(multiply_lanes(BF16, row(0), row(1)), SUM).unproved


def test_supplied_values_may_differ_by_rounding_and_no_more():
    numbers = np.array([[1e4, 3], [1, 4], [-1e4, 5]], np.float16)
    wanted = total(F16, [row(rank, F16, data=each.tobytes(), lanes=2) for rank, each in enumerate(numbers)])

    def held(*values):
        return [piece for value in values for piece in constant(value, F16)]

    assert first_difference(held(1, 12), wanted) is None
    assert first_difference(held(0, 12), wanted) is None
    assert first_difference(held(1, 13), wanted).offset == 2


def test_summands_name_each_lane_and_its_weight():
    (piece,) = cut(weighted([(0, 4), (1, 5)]), 6, 2)
    found = [(term.source.rank, term.offset, term.coefficient, term.factors) for term in summands(piece)]
    assert found == [(0, 6, 1, (weight(4)[0][:2],)), (1, 6, 1, (weight(5)[0][:2],))]
    assert summands(MAX[0]) == []
