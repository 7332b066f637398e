"""Unary, binary, scalar and compound arithmetic and Cast, by count and by mask, against numpy."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support import hifloat8
from support.vector_api import (
    BINARY_SHAPE,
    CHIPS,
    TYPES,
    UNARY_SHAPE,
    A,
    B,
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
C310 = ("c310",)


def precisely(function):
    return lambda d, a, b: function(a.astype(np.float64))


def relu(numbers):
    return np.maximum(numbers, np.zeros_like(numbers))


# The chips, the call's name and operands, its types, and its result from the destination and the two sources.
FUNCTIONS = [
    (CHIPS, "Abs(d, a", "half", lambda d, a, b: np.abs(a)),
    (CHIPS, "Relu(d, a", "int32_t", lambda d, a, b: relu(a)),
    (CHIPS, "Not(d, a", "uint16_t", lambda d, a, b: ~a),
    (CHIPS, "Exp(d, a", "float", precisely(np.exp)),
    (CHIPS, "Ln(d, a", "half", precisely(np.log)),
    (CHIPS, "Sqrt(d, a", "float", lambda d, a, b: np.sqrt(a)),
    (CHIPS, "Rsqrt(d, a", "half", precisely(lambda a: 1 / np.sqrt(a))),
    (CHIPS, "Reciprocal(d, a", "float", lambda d, a, b: 1 / a),
    (C310, "Neg(d, a", "int64_t", lambda d, a, b: -a),
    (CHIPS, "Add(d, a, b", "half", lambda d, a, b: a + b),
    (C310, "Add(d, a, b", "bfloat16_t", lambda d, a, b: a + b),
    (CHIPS, "Sub(d, a, b", "int32_t", lambda d, a, b: a - b),
    (CHIPS, "Mul(d, a, b", "float", lambda d, a, b: a * b),
    (CHIPS, "Div(d, a, b", "half", lambda d, a, b: a / b),
    (C310, "Div(d, a, b", "int16_t", lambda d, a, b: np.where(b == 0, -1, np.trunc(a / b))),
    (CHIPS, "Max(d, a, b", "int16_t", lambda d, a, b: np.maximum(a, b)),
    (CHIPS, "Min(d, a, b", "float", lambda d, a, b: np.minimum(a, b)),
    (CHIPS, "And(d, a, b", "uint16_t", lambda d, a, b: a & b),
    (CHIPS, "Or(d, a, b", "int16_t", lambda d, a, b: a | b),
    (CHIPS, "AddRelu(d, a, b", "half", lambda d, a, b: relu(a + b)),
    (CHIPS, "SubRelu(d, a, b", "float", lambda d, a, b: relu(a - b)),
    (CHIPS, "FusedMulAdd(d, a, b", "float", lambda d, a, b: a * d + b),
    (CHIPS, "MulAddRelu(d, a, b", "half", lambda d, a, b: relu(a * d + b)),
    (CHIPS, "MulAddDst(d, a, b", "half float", lambda d, a, b: a.astype(np.float32) * b + d),
    (CHIPS, "AddReluCast(d, a, b", "float half", lambda d, a, b: relu(a + b)),
    (CHIPS, "MulCast(d, a, b", "half uint8_t", lambda d, a, b: np.rint(relu(a * b))),
    (C310, "AbsSub(d, a, b", "float", lambda d, a, b: np.abs(a - b)),
    (C310, "Prelu(d, a, b", "half", lambda d, a, b: np.where(a < 0, a * b, a)),
    (CHIPS, "Adds(d, a, s", "int16_t", lambda d, a, s: a + s),
    (CHIPS, "Muls(d, a, s", "half", lambda d, a, s: a * s),
    (CHIPS, "Maxs(d, a, s", "float", lambda d, a, s: np.maximum(a, s)),
    (CHIPS, "Mins(d, a, s", "int32_t", lambda d, a, s: np.minimum(a, s)),
    (CHIPS, "LeakyRelu(d, a, s", "float", lambda d, a, s: np.where(a < 0, a * s, a)),
    (CHIPS, "Axpy(d, a, s", "float", lambda d, a, s: a * s + d),
    (CHIPS, "Axpy(d, a, s", "half float", lambda d, a, s: a.astype(np.float32) * s + d),
    (CHIPS, "ShiftLeft(d, a, s", "uint16_t", lambda d, a, s: a << s),
    (CHIPS, "ShiftRight(d, a, s", "int32_t", lambda d, a, s: a >> s),
    (C310, "Subs(d, s, a", "int32_t", lambda d, a, s: s - a),
    (C310, "Divs(d, a, s", "float", lambda d, a, s: a / s),
    (C310, "Ands(d, a, s", "uint16_t", lambda d, a, s: a & s),
    (CHIPS, "Cast(d, a, RoundMode::CAST_NONE", "half float", lambda d, a, b: a),
    (CHIPS, "Cast(d, a, RoundMode::CAST_FLOOR", "float int64_t", lambda d, a, b: np.floor(a)),
    (CHIPS, "Cast(d, a, RoundMode::CAST_CEIL", "half int8_t", lambda d, a, b: np.ceil(a)),
    (CHIPS, "Cast(d, a, RoundMode::CAST_TRUNC", "float", lambda d, a, b: np.trunc(a)),
    (CHIPS, "Cast(d, a, RoundMode::CAST_ROUND", "float int16_t", lambda d, a, b: np.trunc(a + np.copysign(0.5, a))),
    (CHIPS, "Cast(d, a, RoundMode::CAST_RINT", "float bfloat16_t", lambda d, a, b: a),
    (CHIPS, "SetDeqScale(half(0.375)); Cast(d, a, RoundMode::CAST_NONE", "int32_t half", lambda d, a, b: a * 0.375),
    (C310, "Cast(d, a, RoundMode::CAST_RINT", "float fp8_e4m3fn_t", lambda d, a, b: a),
    (C310, "Cast(d, a, RoundMode::CAST_NONE", "fp8_e5m2_t float", lambda d, a, b: a),
]
SATURATE, OVERFLOW = (f"SetSaturationFlag<SaturationMode::{{}}>({on}); " for on in ("true", "false"))
# As above, for calls that take only a count.
COUNTED_FUNCTIONS = [
    (CHIPS, "Exp<T, 0>(d, a", "float", precisely(np.exp)),
    (C310, "ShiftLeft(d, a, b", "int32_t", lambda d, a, b: np.where(b < 0, a >> -b, a << b)),
    (C310, "MulsCast<D, T>(d, a, 2.0f", "float half", lambda d, a, b: 2 * a),
    (C310, "Cast(At<hifloat8_t>(0), a, RoundMode::CAST_HYBRID", "half uint8_t", lambda d, a, b: hifloat8.hybrid(a)),
    (
        CHIPS,
        SATURATE.format("FLOAT") + "Muls(d, a, 16384",
        "half",
        lambda d, a, b: np.clip(a.astype(float) * 16384, -65504, 65504),
    ),
    (
        CHIPS,
        SATURATE.format("INT") + "Muls(d, a, 1000",
        "int16_t",
        lambda d, a, b: np.clip(a.astype(int) * 1000, -32768, 32767),
    ),
    (
        CHIPS,
        OVERFLOW.format("CAST") + "Cast(d, a, RoundMode::CAST_TRUNC",
        "half uint8_t",
        lambda d, a, b: a.astype(int) % 256,
    ),
]


def cases(functions, ending):
    found = []
    for chips, call, types, function in functions:
        source, *result = types.split()
        statement = f"{call}, {ending(call)})".replace(", s,", ", As<T>(n[11]),")
        found += [(key, function) for key in CALLS.add(chips, source, statement, *result)]
    return found


def prepared(key, seed):
    """An image, and the scalar's bits and value."""
    image = image_of(seed, key[1])
    image[:A] = image_of(seed + 1, key[2])[:A]
    scalar = np.array(seed % 13 + 1).astype(TYPES[key[1]])
    return image, bits_of(scalar, key[1]), scalar


def apply(function, key, image, scalar, to, left, right):
    sources, results = view(image, key[1]), view(image, key[2])
    with np.errstate(all="ignore"):
        second = scalar if "As<T>" in key[3] else sources[right]
        results[to] = np.asarray(function(results[to], sources[left], second)).astype(TYPES[key[2]])


@pytest.mark.parametrize(
    ("key", "function"), cases(FUNCTIONS + COUNTED_FUNCTIONS, lambda call: "int32_t(n[0])"), ids=ids
)
@examples(max_examples=4)
@given(seed=seeds, count=counts)
def test_by_count(key, function, seed, count):
    image, bits, scalar = prepared(key, seed)
    found, lanes, size = CALLS.run(key, image, count, *[0] * 10, bits), np.arange(count), TYPES[key[1]].itemsize
    apply(function, key, image, scalar, lanes, A // size + lanes, B // size + lanes)
    assert_same(found, image, key[2])


@pytest.mark.parametrize(
    ("key", "function"), cases(FUNCTIONS, lambda call: BINARY_SHAPE if call.endswith("b") else UNARY_SHAPE), ids=ids
)
@examples(max_examples=5)
@given(seed=seeds, shape=shapes)
def test_by_mask(key, function, seed, shape):
    image, bits, scalar = prepared(key, seed)
    numbers = shape.numbers(3 if "BinaryRepeatParams" in key[3] else 2)
    found = CALLS.run(key, image, *numbers, *[0] * (11 - len(numbers)), bits)
    size, result_size = TYPES[key[1]].itemsize, TYPES[key[2]].itemsize
    active = shape.active(256 // max(size, result_size))
    for repeat in range(shape.repeats):
        operands = enumerate([(D, result_size), (A, size), (B, size)])
        apply(function, key, image, scalar, *(shape.places(index, *each, repeat, active) for index, each in operands))
    assert_same(found, image, key[2])


OWN_MASK = "SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(n[0]); Adds<T, false>(d, a, 2, MASK_PLACEHOLDER, 1, {})"


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "float", OWN_MASK), ids=ids)
@examples(max_examples=5)
@given(seed=seeds, count=counts)
def test_a_kernel_may_set_the_count_itself(key, seed, count):
    image = image_of(seed, "float")
    found = CALLS.run(key, image, count)
    view(image, "float")[:count] = view(image, "float", A)[:count] + 2
    assert_same(found, image)


SATURATED_SUM = SATURATE.format("FLOAT") + "Duplicate(a, 60000, 128); WholeReduceSum(d, a, 128, 1, 1, 1, 8)"


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "half", SATURATED_SUM), ids=ids)
def test_a_reduction_saturates_too(key):
    assert view(CALLS.run(key, image_of(0, "half")).data, "half")[0] == 65504


FIRST_ELEMENT = "static constexpr BinaryConfig left{0}; Subs<BinaryDefaultType, true, left>(d, b[3], a, n[0])"


@pytest.mark.parametrize("key", CALLS.add(C310, "half", FIRST_ELEMENT), ids=ids)
def test_the_scalar_may_be_an_element_of_a_tensor(key):
    image = image_of(1, "half")
    found = CALLS.run(key, image, 300)
    view(image, "half")[:300] = view(image, "half", B)[3] - view(image, "half", A)[:300]
    assert_same(found, image, "half")


HALF_BYTES = "Cast(At<int4b_t>(0), a, RoundMode::CAST_RINT, n[0]); Cast(b, At<int4b_t>(0), RoundMode::CAST_NONE, n[0])"


@pytest.mark.parametrize("key", CALLS.add(CHIPS, "half", HALF_BYTES), ids=ids)
@examples(max_examples=5)
@given(seed=seeds, pairs=st.integers(1, 300))
def test_four_bit_integers_lie_two_to_a_byte(key, seed, pairs):
    image = image_of(seed, "half", -90, 90)
    found = CALLS.run(key, image, 2 * pairs)
    whole = np.clip(np.rint(view(image, "half", A)[: 2 * pairs]), -8, 7).astype(np.int8)
    image[:pairs] = (whole[::2] & 15 | whole[1::2] << 4).view(np.uint8)
    view(image, "half", B)[: 2 * pairs] = whole
    assert_same(found, image)


SCALAR_CASTS = (
    "const float x = As<float>(n[0]); d.SetValue(0, Cast<float, int32_t, RoundMode::CAST_RINT>(x));"
    "d.SetValue(1, Cast<float, int32_t, RoundMode::CAST_FLOOR>(x));"
    "d.SetValue(2, Cast<float, int32_t, RoundMode::CAST_CEIL>(x)); a.SetValue(0, Cast(As<fp8_e4m3fn_t>(n[1])))"
)


@pytest.mark.parametrize("key", CALLS.add(C310, "float", SCALAR_CASTS, "int32_t"), ids=ids)
@examples(max_examples=20)
@given(quarters=st.integers(-40, 40), code=st.integers(0, 255))
def test_casts_of_scalars(key, quarters, code):
    image, value = image_of(0, "float"), quarters / 4
    found = CALLS.run(key, image, bits_of(value, "float"), code)
    view(image, "int32_t")[:3] = np.rint(value), np.floor(value), np.ceil(value)
    view(image, "float", A)[0] = np.uint8(code).view(TYPES["fp8_e4m3fn_t"])
    assert_same(found.copy(), image, "float")


BUILTINS = (
    "set_vector_mask(n[1], n[0]); vadd(d.Pointer(), a.Pointer(), b.Pointer(), n[2], n[3], n[4], n[5], n[6], n[7], n[8])"
)


@pytest.mark.parametrize("key", CALLS.add(("c220",), "half", BUILTINS), ids=ids)
@examples(max_examples=5)
@given(seed=seeds, shape=shapes)
def test_a_builtin_takes_the_fields_of_its_config_word(key, seed, shape):
    image = image_of(seed, "half")
    found, numbers = CALLS.run(key, image, *shape.numbers(3)), view(image, "half")
    for repeat in range(shape.repeats):
        to, left, right = (shape.places(*each, 2, repeat, shape.active(128)) for each in enumerate((D, A, B)))
        numbers[to] = numbers[left] + numbers[right]
    assert_same(found, image, "half")


@pytest.mark.parametrize("key", CALLS.add(("c220",), "int64_t", "if (n[0]) Add(d, a, b, 8)"), ids=ids)
def test_a_type_that_the_chip_lacks_fails_by_name_once_reached(key):
    image = image_of(0, "int64_t")
    assert_same(CALLS.run(key, image, 0), image)
    assert "VADD for these element types" in CALLS.messages(CALLS.execute(key, image, [1])[1])[0]
