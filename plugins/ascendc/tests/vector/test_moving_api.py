"""Fills, copies, gathers, transposes and sorts against numpy."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support.vector_api import (
    CHIPS,
    TYPES,
    A,
    B,
    C,
    Calls,
    D,
    assert_same,
    counts,
    examples,
    ids,
    image_of,
    seeds,
    shapes,
    view,
)  # fmt: skip

CALLS = Calls()
OFFSETS = "At<uint32_t>(24576)"


@pytest.mark.parametrize(
    "key",
    [
        *CALLS.add(CHIPS, "half", "Duplicate(d, 5, n, n[2], n[3], n[5])"),
        *CALLS.add(CHIPS, "int16_t", "CreateVecIndex(d, -70, n, n[2], n[3], n[5])"),
        *CALLS.add(CHIPS, "bfloat16_t", "Copy(d, a, n, n[2], CopyRepeatParams(n[3], n[4], n[5], n[6]))"),
    ],
    ids=ids,
)
@examples(max_examples=6)
@given(seed=seeds, shape=shapes)
def test_fill_index_and_copy_by_mask(key, seed, shape):
    image, active = image_of(seed, key[1]), shape.active(128)
    found, numbers = CALLS.run(key, image, *shape.numbers(2)), view(image, key[1])
    for repeat in range(shape.repeats):
        values = {"Dup": 5, "Cre": 128 * repeat + active - 70, "Cop": numbers[shape.places(1, A, 2, repeat, active)]}
        numbers[shape.places(0, D, 2, repeat, active)] = values[key[3][:3]]
    assert_same(found, image)


COUNTED_COPY = "SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(100); Copy<T, false>(d, a, 0, 3, {1, 1, 20, 13})"


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "float", COUNTED_COPY), ids=ids)
def test_the_count_of_a_copy_is_for_each_repeat(key):
    image = image_of(0, "float")
    found = CALLS.run(key, image)
    for repeat in range(3):
        view(image, "float", 20 * 32 * repeat)[:100] = view(image, "float", A + 13 * 32 * repeat)[:100]
    assert_same(found, image)


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "float", "Arange(d, 3.5f, -0.25f, n[0])"), ids=ids)
@examples(max_examples=4)
@given(count=counts)
def test_a_progression(key, count):
    image = image_of(0, "float")
    found = CALLS.run(key, image, count)
    view(image, "float")[:count] = 3.5 - 0.25 * np.arange(count)
    assert_same(found, image, "float")


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "float", "Brcb(d, a, n[0], BrcbRepeatParams(n[1], n[2]))"), ids=ids)
@examples(max_examples=6)
@given(seed=seeds, repeats=st.integers(1, 6), block=st.integers(1, 3), stride=st.integers(0, 24))
def test_brcb(key, seed, repeats, block, stride):
    image = image_of(seed, "float")
    found, blocks = CALLS.run(key, image, repeats, block, stride), view(image, "float").reshape(-1, 8)
    for index, value in enumerate(view(image, "float", A)[: 8 * repeats]):
        blocks[index // 8 * stride + index % 8 * block] = value
    assert_same(found, image)


@pytest.mark.parametrize(
    "key",
    [
        *CALLS.add(CHIPS, "half", f"Gather(d, a, {OFFSETS}, 3 * sizeof(T), n[0])"),
        *CALLS.add(("c310",), "int64_t", f"Gather(d, a, {OFFSETS}, 3 * sizeof(T), n[0])"),
        *CALLS.add(("c310",), "float", f"Scatter(d, a, {OFFSETS}, 3 * sizeof(T), n[0])"),
    ],
    ids=ids,
)
@examples(max_examples=5)
@given(seed=seeds, count=counts)
def test_gather_and_scatter(key, seed, count):
    image, scatters = image_of(seed, key[1]), "Scatter" in key[3]
    indices = np.random.default_rng(seed).choice(1000, count, replace=not scatters)
    view(image, "uint32_t", C)[:count] = indices * TYPES[key[1]].itemsize
    found, to, source = CALLS.run(key, image, count), view(image, key[1]), view(image, key[1], A)
    to[indices + 3 if scatters else slice(count)] = source[slice(count) if scatters else indices + 3]
    assert_same(found, image)


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "uint16_t", f"Gatherb(d, a, {OFFSETS}, 3, {{2, 17}})"), ids=ids)
@examples(max_examples=3)
@given(seed=seeds)
def test_a_gather_of_blocks(key, seed):
    image, indices = image_of(seed, "uint16_t"), np.random.default_rng(seed).integers(0, 200, 24)
    view(image, "uint32_t", C)[:24] = 32 * indices
    found, blocks = CALLS.run(key, image), image.reshape(-1, 32)
    blocks[np.arange(24) // 8 * 17 + np.arange(24) % 8 * 2] = blocks[A // 32 + indices]
    assert_same(found, image)


@pytest.mark.parametrize(
    "key", CALLS.add(("c310",), "half", "Interleave(d, c, a, b, n[0]); DeInterleave(b, a, d, c, n[0])"), ids=ids
)
@examples(max_examples=4)
@given(seed=seeds, count=st.integers(1, 300).map(lambda pairs: 2 * pairs))
def test_interleaving_and_its_inverse(key, seed, count):
    image = image_of(seed, "half")
    found, (d, a, b, c) = CALLS.run(key, image, count), (view(image, "half", at)[:count] for at in (D, A, B, C))
    d[:], c[:] = np.stack([a, b], axis=1).reshape(2, -1)
    a[:], b[:] = b.copy(), a.copy()
    assert_same(found, image)


SHAPES = "const uint32_t to[] = {uint32_t(n[0]), uint32_t(n[1])}, rows[] = {to[0], 1}, columns[] = {1, to[1]};"
REARRANGEMENTS = [
    ("half", "Transpose(d, a)", lambda a, m, n: a[:256].reshape(16, 16).T),
    (
        "float",
        "Transpose(d, a, At<uint8_t>(24576),"
        "{2, uint16_t(n[0]), 1, uint16_t(n[1]), TransposeType::TRANSPOSE_NCHW2NHWC})",
        lambda a, m, n: a[: 2 * m * n].reshape(2, m, n).transpose(0, 2, 1),
    ),
    (
        "half",
        "LocalTensor<T> to[16], from[16]; for (int i = 0; i < 16; ++i) to[i] = d[16 * i], from[i] = a[48 * i];"
        "TransDataTo5HD<T>(to, from, {false, false, 3, 16, 1})",
        lambda a, m, n: a[: 16 * 48].reshape(16, 48).T,
    ),
    ("int8_t", f"{SHAPES} Broadcast<T, 2, 1>(d, a, to, rows)", lambda a, m, n: np.repeat(a[:m], n)),
    ("float", f"{SHAPES} Broadcast<T, 2, 0>(d, a, to, columns)", lambda a, m, n: np.tile(a[:n], m)),
]


@pytest.mark.parametrize(
    ("key", "function"),
    [(key, function) for name, statement, function in REARRANGEMENTS for key in CALLS.add(CHIPS, name, statement)],
    ids=ids,
)
@examples(max_examples=3)
@given(seed=seeds, rows=st.integers(1, 20), columns=st.integers(1, 40))
def test_transposes_and_broadcasts(key, function, seed, rows, columns):
    image = image_of(seed, key[1])
    found, result = CALLS.run(key, image, rows, columns), function(view(image, key[1], A), rows, columns).ravel()
    view(image, key[1])[: len(result)] = result
    assert_same(found, image)


SORT = (
    f"Sort32(b, a, {OFFSETS}, 4); "
    "constexpr int run = 256 / sizeof(T); uint16_t lengths[] = {32, 32, 32, 32}, taken[4];"
    "MrgSort(d, MrgSortSrcList<T>(b, b[run], b[2 * run], b[3 * run]), MrgSort4Info(lengths, n[0], 15, 1));"
    "GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);"
    f"{OFFSETS}.SetValue(0, taken[0] + taken[1] + taken[2] + taken[3])"
)


@pytest.mark.parametrize("key", [*CALLS.add(CHIPS, "float", SORT), *CALLS.add(("c220",), "half", SORT)], ids=ids)
@examples(max_examples=4)
@given(seed=seeds, stops_early=st.booleans())
def test_sorting_runs_and_merging_them(key, seed, stops_early):
    image = image_of(seed, key[1], -20, 20)
    view(image, "uint32_t", C)[:128] = np.arange(128)
    found, scores = CALLS.run(key, image, stops_early).data, view(image, key[1], A)[:128]
    order = np.argsort(-scores, kind="stable")
    count = min(np.flatnonzero(order // 32 == run)[-1] for run in range(4)) + 1 if stops_early else 128
    assert view(found, "uint32_t", C)[0] == count
    assert view(found, "uint32_t")[1 : 2 * count : 2].tolist() == order[:count].tolist()
    assert view(found, key[1])[:: 8 // scores.itemsize][:count].tolist() == scores[order[:count]].tolist()


WHOLE_SORT = f"Concat(d, a, b, 0); Sort<T, true>(b, d, {OFFSETS}, a, 5); Extract(a, {OFFSETS}, b, 5)"
KEYS = f"static constexpr SortConfig up{{}}; Sort<T, false, up>(a, {OFFSETS}, a, At<uint8_t>(0), 160)"


@pytest.mark.parametrize("key", [*CALLS.add(CHIPS, "half", WHOLE_SORT), *CALLS.add(("c310",), "int8_t", KEYS)], ids=ids)
@examples(max_examples=3)
@given(seed=seeds)
def test_a_whole_sort_is_stable(key, seed):
    image = image_of(seed, key[1], -20, 20)
    view(image, "uint32_t", C)[:160] = np.arange(160)
    found, scores = CALLS.run(key, image).data, view(image, key[1], A)[:160]
    order = np.argsort(scores if "up" in key[3] else -scores, kind="stable")
    assert view(found, "uint32_t", C)[:160].tolist() == order.tolist()
    assert view(found, key[1], A)[:160].tolist() == scores[order].tolist()
