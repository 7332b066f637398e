"""Compare, Select and GatherMask against numpy."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support.vector_api import (
    BINARY_SHAPE,
    CHIPS,
    TYPES,
    A,
    B,
    C,
    Calls,
    D,
    assert_same,
    bits_of,
    counts,
    examples,
    ids,
    image_of,
    seeds,
    shapes,
    view,
)  # fmt: skip

CALLS = Calls()
RELATIONS = [np.less, np.greater, np.equal, np.less_equal, np.greater_equal, np.not_equal]  # as CMPMODE numbers them
relations = st.integers(0, 5)


def packed(flags):
    return np.packbits(flags, bitorder="little")


def with_random_bits(image, seed):
    image[C:] = np.frombuffer(np.random.default_rng(seed).bytes(len(image) - C), np.uint8)
    return np.unpackbits(image[C:], bitorder="little").view(bool)


@pytest.mark.parametrize(
    "key",
    [
        *CALLS.add(CHIPS, "half", "Compare(d, a, b, CMPMODE(n[1]), n[0])", "uint8_t"),
        *CALLS.add(CHIPS, "float", "CompareScalar(d, a, As<T>(n[2]), CMPMODE(n[1]), n[0])", "uint8_t"),
        *CALLS.add(("c310",), "int8_t", "Compares(d, a, As<T>(n[2]), CMPMODE(n[1]), n[0])", "uint8_t"),
    ],
    ids=ids,
)
@examples(max_examples=10)
@given(seed=seeds, repeats=st.integers(1, 5), relation=relations)
def test_compare_by_count(key, seed, repeats, relation):
    image, count = image_of(seed, key[1], -3, 4), repeats * 256 // TYPES[key[1]].itemsize
    found = CALLS.run(key, image, count, relation, bits_of(0, key[1]))
    right = 0 if "As<T>" in key[3] else view(image, key[1], B)[:count]
    image[: count // 8] = packed(RELATIONS[relation](view(image, key[1], A)[:count], right))
    assert_same(found, image)


@pytest.mark.parametrize(
    "key", CALLS.add(CHIPS, "float", f"Compare(d, a, b, CMPMODE(n[9]), {BINARY_SHAPE})", "uint8_t"), ids=ids
)
@examples(max_examples=10)
@given(seed=seeds, shape=shapes.filter(lambda shape: shape.mask % 2**64), relation=relations)
def test_only_c310_heeds_the_mask_of_a_comparison(key, seed, shape, relation):
    image, lanes = image_of(seed, "float", -3, 4), np.arange(64)
    found, numbers = CALLS.run(key, image, *shape.numbers(3), relation), view(image, "float")
    heeded = np.isin(lanes, shape.active(64)) | (key[0] == "c220")
    for repeat in range(shape.repeats):
        left, right = (numbers[shape.places(*each, 4, repeat, lanes)] for each in ((1, A), (2, B)))
        image[8 * repeat : 8 * repeat + 8] = packed(RELATIONS[relation](left, right) & heeded)
    assert_same(found, image)


THROUGH_REGISTER = (
    "Compare(a, b, CMPMODE::LT, 128, {}); GetCmpMask(c); Select<T, SELMODE::VSEL_CMPMASK_SPR>(d, a, b, 1, {})"
)


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "half", THROUGH_REGISTER), ids=ids)
def test_the_compare_register_steers_a_selection(key):
    image = image_of(3, "half")
    found, left, right = CALLS.run(key, image), view(image, "half", A)[:128], view(image, "half", B)[:128]
    view(image, "half")[:128], image[C : C + 16] = np.minimum(left, right), packed(left < right)
    assert_same(found, image)


BITS = "At<uint8_t>(24576)"


@pytest.mark.parametrize(
    "key",
    [
        *CALLS.add(CHIPS, "float", f"Select(d, {BITS}, a, b, SELMODE::VSEL_CMPMASK_SPR, n[0])"),
        *CALLS.add(CHIPS, "half", f"Select(d, {BITS}, a, T(7), SELMODE::VSEL_TENSOR_SCALAR_MODE, n[0])"),
        *CALLS.add(CHIPS, "float", f"Select(d, {BITS}, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, n[0])"),
        *CALLS.add(("c310",), "int32_t", f"Select(d, {BITS}, T(7), b, SELMODE::VSEL_TENSOR_SCALAR_MODE, n[0])"),
    ],
    ids=ids,
)
@examples(max_examples=6)
@given(seed=seeds, count=counts)
def test_select_by_count(key, seed, count):
    image = image_of(seed, key[1])
    flags, found = with_random_bits(image, seed), CALLS.run(key, image, count)
    flags = np.resize(flags[:64], count) if "SPR" in key[3] else flags[:count]
    left = view(image, key[1], A)[:count] if ", a," in key[3] else 7
    view(image, key[1])[:count] = np.where(flags, left, view(image, key[1], B)[:count] if ", b," in key[3] else 7)
    assert_same(found, image)


@pytest.mark.parametrize(
    "key",
    CALLS.add(CHIPS, "half", f"Select(d, {BITS}, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, {BINARY_SHAPE})"),
    ids=ids,
)
@examples(max_examples=8)
@given(seed=seeds, shape=shapes)
def test_select_by_mask(key, seed, shape):
    image, active = image_of(seed, "half"), shape.active(128)
    flags, found, numbers = with_random_bits(image, seed), CALLS.run(key, image, *shape.numbers(3)), view(image, "half")
    for repeat in range(shape.repeats):
        to, left, right = (shape.places(*each, 2, repeat, active) for each in enumerate((D, A, B)))
        numbers[to] = np.where(flags[128 * repeat + active], numbers[left], numbers[right])
    assert_same(found, image)


KEEP = (
    "uint64_t kept; const GatherMaskParams shape(n[2], n[3], n[4], n[5]);"
    "n[6] ? GatherMask(d, a, n[6], n[0], n[1], shape, kept) :"
    "GatherMask(d, a, At<Detail::Unsigned<sizeof(T)>>(24576), n[0], n[1], shape, kept);"
    "At<uint64_t>(16384).SetValue(0, kept)"
)


@pytest.mark.parametrize("key", [*CALLS.add(CHIPS, "half", KEEP), *CALLS.add(CHIPS, "uint32_t", KEEP)], ids=ids)
@examples(max_examples=12)
@given(
    seed=seeds,
    count=st.none() | st.integers(1, 200),
    strides=st.tuples(st.integers(1, 2), st.integers(1, 4), st.integers(0, 9), st.integers(0, 2)),
    pattern=st.just(0) | st.integers(1, 7),
)
def test_gather_mask(key, seed, count, strides, pattern):
    image, (block, repeats, stride, bits_stride) = image_of(seed, key[1]), strides
    flags = with_random_bits(image, seed)
    found = CALLS.run(key, image, count is not None, count or 0, *strides, pattern)
    per_block = 32 // TYPES[key[1]].itemsize
    lanes, kept = np.arange(count or 8 * per_block), []
    fixed = [None, lanes % 2 == 0, lanes % 2 == 1, *(lanes % 4 == place for place in range(4)), lanes >= 0][pattern]
    for repeat in range(repeats):
        chosen = lanes[fixed if pattern else flags[repeat * bits_stride * 256 + lanes]]
        kept += list(
            view(image, key[1], A)[(repeat * stride + chosen // per_block * block) * per_block + chosen % per_block]
        )
    view(image, key[1])[: len(kept)], view(image, "uint64_t", B)[0] = kept, len(kept)
    assert_same(found, image)
