"""Exact arithmetic on numpy arrays of one element type. Integers wrap, and floats follow IEEE 754 with subnormals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from clt_core.values.rounding import Array, bits_type

Function = Callable[..., Any]


def _is_integer(numbers: Array) -> bool:
    return numbers.dtype.kind in "iu"


def _bits(numbers: Array) -> Array:
    return numbers.view(bits_type(numbers.itemsize))


def _extreme(choose: Function, of_equals: Function) -> Function:
    """A NaN wins, and +0 counts as more than -0."""

    def function(a: Array, b: Array) -> Any:
        if _is_integer(a):
            return choose(a, b)
        return np.where(a == b, of_equals(_bits(a), _bits(b)).view(a.dtype), choose(a, b))

    return function


def _divide(a: Array, b: Array) -> Any:
    """Integer quotients are cut towards zero, and a division by zero sets every bit."""
    if not _is_integer(a):
        return a / b
    return np.where(b == 0, ~np.zeros_like(a), (a - np.fmod(a, b)) // b)


def _precisely(function: Function) -> Function:
    """Computes in float64, and rounds once."""
    return lambda *operands: function(*(each.astype(np.float64) for each in operands)).astype(operands[0].dtype)


def _multiply_add(a: Array, b: Array, c: Array) -> Any:
    """Fused. The product is exact in float64, and the sum is rounded to odd there so that it is rounded once."""
    if _is_integer(a):
        return a * b + c
    product, addend = a.astype(np.float64) * b.astype(np.float64), c.astype(np.float64)
    total = product + addend
    part = total - product
    error = (product - (total - part)) + (addend - part)
    inexact = np.isfinite(total) & (error != 0) & (total.view(np.int64) & 1 == 0)
    return np.where(inexact, np.nextafter(total, np.copysign(np.inf, error)), total).astype(c.dtype)


def _saturating(function: Function) -> Function:
    """For integers. A result that does not fit becomes the least or the greatest value."""

    def saturating(a: Array, b: Array) -> Any:
        limits = np.iinfo(a.dtype)
        return np.clip(function(a.astype(object), b.astype(object)), limits.min, limits.max).astype(a.dtype)

    return saturating


def _multiply_high(a: Array, b: Array) -> Any:
    wide = object if a.itemsize == 8 else np.dtype(f"{a.dtype.kind}8")
    return (a.astype(wide) * b.astype(wide) >> 8 * a.itemsize).astype(a.dtype)


def _shift_by_signed(direction: int) -> Function:
    """A shift whose count has a sign whatever the type is. A negative count shifts the other way."""

    def shift(a: Array, count: Array) -> Any:
        leftwards = direction * count.view(f"i{count.itemsize}").clip(-64, 64)
        return a << leftwards.clip(0).astype(a.dtype) >> (-leftwards).clip(0).astype(a.dtype)

    return shift


def _shift_right_rounded(a: Array, count: Array) -> Any:
    one = a.dtype.type(1)
    return (a >> count) + np.where(count > 0, a >> count - one & one, 0).astype(a.dtype)


OPERATIONS: dict[str, Function] = {
    "sum": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": _divide,
    "max": _extreme(np.maximum, np.bitwise_and),
    "min": _extreme(np.minimum, np.bitwise_or),
    "multiply_add": _multiply_add,
    "multiply_high": _multiply_high,
    "saturating_sum": _saturating(np.add),
    "saturating_subtract": _saturating(np.subtract),
    "saturating_multiply": _saturating(np.multiply),
    "carry": lambda a, b: _bits(a + b) < _bits(a),
    "borrow": lambda a, b: _bits(a) < _bits(b),
    "shift_left": np.left_shift,
    "shift_right": np.right_shift,
    "shift_left_signed": _shift_by_signed(1),
    "shift_right_signed": _shift_by_signed(-1),
    "shift_right_rounded": _shift_right_rounded,
    "abs": np.abs,
    "negate": np.negative,
    "relu": lambda a: np.where(a <= 0, np.zeros_like(a), a),
    "leaky_relu": lambda a, slope: np.where(np.signbit(a), a * slope, a),
    "saturate": np.nan_to_num,
    "exp": _precisely(np.exp),
    "ln": _precisely(np.log),
    "log2": _precisely(np.log2),
    "log10": _precisely(np.log10),
    "sqrt": _precisely(np.sqrt),
    "rsqrt": _precisely(lambda a: 1 / np.sqrt(a)),
    "reciprocal": _precisely(np.reciprocal),
}

COMPARISONS: dict[str, Function] = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def identity_of(op: str, dtype: np.dtype[Any]) -> Array:
    """What `sum`, `max` or `min` gives for no lanes at all."""
    if op == "sum":
        return np.zeros((), dtype)
    if dtype.kind in "iu":
        return np.array(np.iinfo(dtype).min if op == "max" else np.iinfo(dtype).max, dtype)
    return np.array(-np.inf if op == "max" else np.inf).astype(dtype)
