"""Sums and extremes of pairs, blocks, repeats, whole tensors and matrices, against numpy."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support.vector_api import CHIPS, A, B, C, Calls, assert_same, counts, examples, ids, image_of, seeds, shapes, view

CALLS = Calls()
FOLDS = {"Sum": (np.sum, 0), "Max": (np.max, -np.inf), "Min": (np.min, np.inf)}
STRIDES = "n[3], n[4], n[6]"  # the destination's for repeats, and the source's for blocks and repeats
float_shapes = shapes.filter(lambda shape: shape.mask % 2**64)


def fold_of(key):
    return next(fold for name, fold in FOLDS.items() if name in key[3])


def repeats_of(image, shape, type_name="float", size=4):
    active = shape.active(256 // size)
    return active, [view(image, type_name)[shape.places(1, A, size, repeat, active)] for repeat in range(shape.repeats)]


@pytest.mark.parametrize(
    ("key", "group"),
    [
        (key, group)
        for group, statement in [
            (64, f"WholeReduceSum(d, a, n, n[2], {STRIDES})"),
            (64, f"WholeReduceMin(d, a, n, n[2], {STRIDES}, ReduceOrder::ORDER_ONLY_VALUE)"),
            *((8, f"BlockReduce{name}(d, a, n[2], n, {STRIDES})") for name in FOLDS),
            (2, f"PairReduceSum(d, a, n[2], n, {STRIDES})"),
        ]
        for key in CALLS.add(CHIPS, "float", statement)
    ],
    ids=ids,
)
@examples(max_examples=6)
@given(seed=seeds, shape=float_shapes)
def test_groups_and_what_each_chip_writes_for_an_empty_one(key, group, seed, shape):
    image, (fold, identity) = image_of(seed, "float"), fold_of(key)
    found, (active, repeats) = CALLS.run(key, image, *shape.numbers(2)), repeats_of(image, shape)
    for repeat, numbers in enumerate(repeats):
        for index in range(64 // group):
            members = numbers[active // group == index]
            if len(members) or key[0] == "c310":
                view(image, "float")[repeat * shape.strides[0][0] * 64 // group + index] = fold(
                    members, initial=identity
                )
    assert_same(found, image, "float")


@pytest.mark.parametrize(
    "key",
    CALLS.add(CHIPS, "half", f"ReduceRepeat<ReduceType::MAX>(d, a, n, n[2], {STRIDES}, ReduceOrder(n[7]))"),
    ids=ids,
)
@examples(max_examples=12)
@given(seed=seeds, shape=shapes, order=st.integers(0, 3))
def test_the_first_maximum_of_each_repeat_and_its_index(key, seed, shape, order):
    image = image_of(seed, "half", -9, 9)
    found, (active, repeats) = CALLS.run(key, image, *shape.numbers(2), order), repeats_of(image, shape, "half", 2)
    for repeat, numbers in enumerate(repeats):
        value, index = numbers.max().view(np.uint16), active[numbers.argmax()]
        result = [[value, index], [index, value], [value], [index, 0]][order]
        view(image, "uint16_t", repeat * shape.strides[0][0] * 2 * len(result))[: len(result)] = result
    assert_same(found, image)


@pytest.mark.parametrize(
    "key",
    [
        *CALLS.add(CHIPS, "float", "ReduceSum(d, a, c, n[0])"),
        *CALLS.add(CHIPS, "float", "ReduceMax(d, a, c, n[0], true)"),
        *CALLS.add(CHIPS, "float", "ReduceMin(d, a, c, n[0])"),
        *CALLS.add(("c310",), "int64_t", "ReduceSum(d, a, c, n[0])"),
    ],
    ids=ids,
)
@examples(max_examples=6)
@given(seed=seeds, count=counts)
def test_a_whole_tensor_by_count(key, seed, count):
    image = image_of(seed, key[1])
    found, numbers = CALLS.run(key, image, count), view(image, key[1], A)[:count]
    view(image, key[1])[0] = fold_of(key)[0](numbers)
    if "true" in key[3]:
        view(image, "uint32_t")[1] = numbers.argmax()
    assert_same(found, image, key[1], spoilt=slice(C, C + 128))


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "float", "ReduceSum(d, a, c, n, n[2], n[6])"), ids=ids)
@examples(max_examples=6)
@given(seed=seeds, shape=float_shapes.filter(lambda shape: shape.strides[1][0] == 1))
def test_a_whole_tensor_by_mask_spoils_its_scratch_on_c220(key, seed, shape):
    image = image_of(seed, "float")
    found = CALLS.run(key, image, *shape.numbers(2))
    view(image, "float")[0] = np.sum(repeats_of(image, shape)[1])
    assert_same(found, image, "float", spoilt=slice(C, C + 16))
    assert np.ma.is_masked(found) == (key[0] == "c220")


REGISTERS = (
    "ReduceSum(d, a, c, 200); b.SetValue(0, GetReduceRepeatSumSpr<T>()); WholeReduceMin(d, a, 64, 3, 1, 1, 8);"
    "T value, index; GetReduceRepeatMaxMinSpr(value, index); b.SetValue(1, value); b.SetValue(2, index)"
)


@pytest.mark.parametrize("key", CALLS.add(("c220",), "float", REGISTERS), ids=ids)
def test_results_in_registers(key):
    image = image_of(5, "float", -999, 999)
    found, numbers = CALLS.run(key, image).data, view(image, "float", A)
    assert view(found, "float", B)[:2].tolist() == [numbers[:200].sum(), numbers[:192].min()]
    assert view(found, "uint32_t", B)[2] == numbers[:192].argmin()


SHAPE = "const uint32_t shape[] = {uint32_t(n[0]), uint32_t(n[1])};"


@pytest.mark.parametrize(
    "key",
    [
        *CALLS.add(CHIPS, "float", "Sum(d, a, SumParams{uint32_t(n[0]), uint32_t(n[2]), uint32_t(n[1])})"),
        *CALLS.add(CHIPS, "float", f"{SHAPE} ReduceSum<T, Pattern::Reduce::RA, true>(d, a, shape, true)"),
        *CALLS.add(CHIPS, "float", f"{SHAPE} ReduceMax<T, Pattern::Reduce::AR>(d, a, shape, true)"),
        *CALLS.add(("c310",), "int64_t", f"{SHAPE} ReduceMin<T, Pattern::Reduce::RA>(d, a, shape, true)"),
    ],
    ids=ids,
)
@examples(max_examples=6)
@given(seed=seeds, rows=st.integers(1, 9), columns=st.integers(1, 100))
def test_along_an_axis(key, seed, rows, columns):
    image, padded = image_of(seed, key[1]), -(-columns // 8) * 8
    found, stride = (
        CALLS.run(key, image, rows, columns, padded),
        padded if key[0] == "c220" or "Params" in key[3] else columns,
    )
    matrix = view(image, key[1], A)[: rows * stride].reshape(rows, stride)[:, :columns]
    results = fold_of(key)[0](matrix, axis=0 if "RA" in key[3] else 1)
    view(image, key[1])[: len(results)] = results
    assert_same(found, image, key[1])


@pytest.mark.parametrize(
    ("key", "axis"),
    [
        (key, axis)
        for axis in (0, 1)
        for key in CALLS.add(
            CHIPS,
            "float",
            f"static constexpr CumSumConfig config{{{axis}, false, true}};"
            "CumSum<T, config>(d, b, a, CumSumInfo{uint32_t(n[0]), uint32_t(n[1])})",
        )
    ],
    ids=ids,
)
@examples(max_examples=4)
@given(seed=seeds, rows=st.integers(1, 9), blocks=st.integers(1, 9))
def test_running_sums(key, axis, seed, rows, blocks):
    image, columns = image_of(seed, "float"), 8 * blocks
    found = CALLS.run(key, image, rows, columns)
    sums = view(image, "float", A)[: rows * columns].reshape(rows, columns).cumsum(axis)
    view(image, "float")[: sums.size], view(image, "float", B)[:columns] = sums.ravel(), sums[-1]
    assert_same(found, image, "float")
