"""The mathematical library against numpy and Python's own functions."""

import math

import numpy as np
import pytest
from hypothesis import given
from support.vector_api import TYPES, A, B, C, Calls, assert_same, counts, examples, ids, image_of, seeds, view

CALLS = Calls()
FUNCTIONS = [
    ("c220", "float", "Sin(d, a, n[0])", lambda a, b, c: np.sin(a)),
    ("c220", "half", "Atanh(d, a, At<uint8_t>(24576), n[0])", lambda a, b, c: np.arctanh(a)),
    ("c220", "float", "a.SetSize(n[0]); Log2(d, a)", lambda a, b, c: np.log2(a)),
    ("c220", "float", "Erf(d, a, n[0])", lambda a, b, c: np.array([math.erf(x) for x in a])),
    ("c310", "half", "Rint(d, a, n[0])", lambda a, b, c: np.rint(a)),
    ("c220", "float", "Sigmoid(d, a, n[0])", lambda a, b, c: np.exp(a) / (1 + np.exp(a))),
    ("c220", "float", "Fmod(d, a, b, n[0])", lambda a, b, c: np.fmod(a, b)),
    ("c220", "int32_t", "Power(d, a, 3, n[0])", lambda a, b, c: a * a * a),
    ("c220", "half", "ClampMax(d, a, 2, n[0])", lambda a, b, c: np.minimum(a, 2)),
    ("c310", "int16_t", "Clamp(d, a, b, T(9), n[0])", lambda a, b, c: np.clip(a, b, 9)),
    ("c310", "bfloat16_t", "Fma(d, a, b, c, n[0])", lambda a, b, c: a * b + c),
    ("c310", "uint8_t", "BitwiseXor(d, a, b, n[0])", lambda a, b, c: a.astype(int) ^ b.astype(int)),
    ("c310", "float bool", "LogicalAnd(d, a, b, n[0])", lambda a, b, c: (a != 0) & (b != 0)),
    ("c310", "half bool", "Div(b, a, b, n[0]); IsFinite(d, b, n[0]); Copy(b, c, n[0])", lambda a, b, c: b != 0),
    ("c310", "bool", "Where(d, a, true, c, n[0])", lambda a, b, c: np.where(c, a, 1)),
]


@pytest.mark.parametrize(
    ("key", "function"),
    [
        (key, function)
        for chip, types, statement, function in FUNCTIONS
        for key in CALLS.add([chip], types.split()[0], statement, *types.split()[1:])
    ],
    ids=ids,
)
@examples(max_examples=3)
@given(seed=seeds, count=counts)
def test_a_function_gives_the_rounded_result(key, function, seed, count):
    image = image_of(seed, key[1])
    found = CALLS.run(key, image, count)
    with np.errstate(all="ignore"):
        result = function(*(view(image, key[1], at)[:count].astype(np.float64) for at in (A, B, C)))
        view(image, key[2])[:count] = result.astype(TYPES[key[2]])
    assert_same(found[:A], image[:A], key[2])
