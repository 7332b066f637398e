"""Number formats as numpy arrays of bit patterns, and exact conversions between them."""

from __future__ import annotations

import functools
import importlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from clt_core.values.dtypes import DType

Array: TypeAlias = NDArray[Any]

ROUNDINGS = ("even", "away", "floor", "ceiling", "zero", "odd")
"""`even` and `away` round to the nearest value and say where a tie goes."""
HYBRID = "hybrid"
"""The rounding that belongs to `hifloat8`, from a wider float. See `_goes_up_hybrid`."""

_IN_ML_DTYPES = {
    "bfloat16": "bfloat16",
    "float8_e4m3": "float8_e4m3fn",
    "float8_e5m2": "float8_e5m2",
    "float8_e8m0": "float8_e8m0fnu",
    "float4_e2m1": "float4_e2m1fn",
    "int4": "int4",
}
_TABULATED = ("hifloat8", "float4_e1m2")  # numpy has no type for these


@functools.cache
def numpy_type(dtype: DType) -> np.dtype[Any]:
    """A format that numpy lacks is given as its bits."""
    if dtype.name in _IN_ML_DTYPES:
        scalar_type: type[np.generic] = getattr(_library(dtype), _IN_ML_DTYPES[dtype.name])
        return np.dtype(scalar_type)
    return bits_type(dtype.size) if dtype.name in _TABULATED else np.dtype(dtype.name)


def _library(dtype: DType) -> Any:
    """The package that knows a type. Importing ml_dtypes takes longer than a small run, so it waits for a need."""
    return importlib.import_module("ml_dtypes") if dtype.name in _IN_ML_DTYPES else np


@functools.cache
def bits_type(size: int) -> np.dtype[Any]:
    return np.dtype(f"<u{size}")


def is_integer(dtype: DType) -> bool:
    return dtype.kind in ("signed", "unsigned")


def numbers_of(bits: Array, dtype: DType) -> Array:
    """The values, in a type that holds each exactly."""
    if dtype.name in _TABULATED:
        return _table(dtype)[bits]
    numbers = bits.view(numpy_type(dtype))
    return numbers.astype(np.int8) if dtype.name == "int4" else numbers


def converted(bits: Array, source: DType, result: DType, rounding: str, saturate: bool | None = None) -> Array:
    """A float type to itself rounds to whole numbers.

    With `saturate`, NaN becomes 0 and whatever is too large becomes the largest finite value. Without it, integers wrap
    and floats overflow as in IEEE 754. Left out, it is on for integer results only.
    """
    with np.errstate(all="ignore"):
        numbers = numbers_of(bits, source)
        if is_integer(result):
            whole = numbers if is_integer(source) else _whole(numbers.astype(np.float64), rounding)
            return _to_integer(whole, result, saturate is not False)
        wide = _widened(numbers)
        if source == result:
            wide = _whole(wide, rounding)
        if result.size == 1:
            return _to_small_float(wide, source, result, rounding, bool(saturate))
        return _to_float(wide, result, rounding, bool(saturate))


def _widened(numbers: Array) -> Array:
    """As float64. The low bits of a long integer become one sticky bit, so that a later rounding is still right."""
    if numbers.dtype.kind not in "iu" or numbers.itemsize < 8:
        return numbers.astype(np.float64)
    magnitude = np.abs(numbers).view(np.uint64)
    low = magnitude & np.uint64(0x7FF)
    sticky = np.where(magnitude >> np.uint64(53), magnitude - low | (low != 0) * np.uint64(0x800), magnitude)
    return np.where(numbers < 0, -1.0, 1.0) * sticky.astype(np.float64)


def _goes_up(excess: Array, is_odd: Array, negative: Array, rounding: str) -> Array:
    """Whether a magnitude that lies `excess` of a step above a value goes to the next one."""
    up: Array
    match rounding:
        case "even":
            up = (excess > 0.5) | (excess == 0.5) & is_odd
        case "away":
            up = excess >= 0.5
        case "floor":
            up = (excess > 0) & negative
        case "ceiling":
            up = (excess > 0) & ~negative
        case "odd":
            up = (excess > 0) & ~is_odd
        case "zero":
            up = np.zeros(excess.shape, bool)
        case _:
            raise ValueError(f"there is no rounding {rounding!r}; choose from {', '.join(ROUNDINGS)}")
    return up


_WHOLE = {"even": np.rint, "floor": np.floor, "ceiling": np.ceil, "zero": np.trunc}


def _whole(numbers: Array, rounding: str) -> Array:
    if rounding in _WHOLE:
        return np.asarray(_WHOLE[rounding](numbers))
    below = np.floor(np.abs(numbers))
    up = _goes_up(np.abs(numbers) - below, below % 2 == 1, numbers < 0, rounding)
    return np.asarray(np.copysign(below + up, numbers))


def _to_integer(whole: Array, result: DType, saturate: bool) -> Array:
    limits, unsigned = _library(result).iinfo(numpy_type(result)), bits_type(result.size)
    if whole.dtype.kind != "f":
        if saturate:
            own = np.iinfo(whole.dtype)
            whole = np.clip(whole, max(limits.min, own.min), min(limits.max, own.max))
        bits = whole.astype(unsigned)
    else:
        high, low = whole >= float(limits.max), whole <= float(limits.min)
        if not saturate:  # an infinity has no low bits to keep
            high, low = high & np.isinf(whole), low & np.isinf(whole)
        magnitude = np.fmod(np.abs(np.where(np.isfinite(whole), whole, 0.0)), 2.0**64).astype(np.uint64)
        bits = np.where(whole < 0, -magnitude, magnitude).astype(unsigned)
        bits[high], bits[low] = limits.max, int(limits.min) % (1 << 8 * result.size)
    return bits & np.uint8(15) if result.name == "int4" else bits


def _to_float(numbers: Array, result: DType, rounding: str, saturate: bool) -> Array:
    format_ = _library(result).finfo(numpy_type(result))
    step = np.maximum(np.frexp(numbers)[1] - 1, format_.minexp) - format_.nmant
    rounded, largest = np.ldexp(_whole(np.ldexp(numbers, -step), rounding), step), float(format_.max)
    beyond = np.abs(rounded) > largest
    if beyond.any():
        stays = np.isfinite(numbers) & ~_overflows(numbers < 0, rounding) | saturate
        rounded = np.where(beyond, np.copysign(np.where(stays, largest, np.inf), numbers), rounded)
    if saturate:
        rounded = np.where(np.isnan(rounded), 0.0, rounded)
    return np.asarray(rounded.astype(numpy_type(result)).view(bits_type(result.size)))


def _overflows(negative: Array, rounding: str) -> Array:
    """Whether this rounding takes a value past the largest one to infinity."""
    return _goes_up(np.ones(negative.shape), np.ones(negative.shape, bool), negative, rounding)


def _to_small_float(numbers: Array, source: DType, result: DType, rounding: str, saturate: bool) -> Array:
    """By a search among all the format's values, since some of these formats have no fixed number of digits."""
    table = _table(result)
    codes, magnitudes = _ascending(result)
    sign = 0 if result.name == "float8_e8m0" else 8 if result.name.startswith("float4") else 0x80
    size, negative = np.abs(numbers), np.signbit(numbers)
    below = np.clip(np.searchsorted(magnitudes, size, "right") - 1, 0, len(codes) - 1)
    excess = (size - magnitudes[below]) / (magnitudes[below + 1] - magnitudes[below])
    if rounding == HYBRID:
        chosen = below + _goes_up_hybrid(excess, size, source)
    else:
        chosen = below + _goes_up(excess, codes[below] % 2 == 1, negative, rounding)
    bits = codes[np.minimum(chosen, len(codes) - 1)]
    infinities, nans = np.flatnonzero(table == np.inf), np.flatnonzero(np.isnan(table))
    if len(nans) and not saturate:
        may_overflow = rounding == HYBRID or _overflows(negative, rounding)
        overflow = (chosen == len(codes)) & may_overflow | np.isinf(numbers)
        bits[overflow] = infinities[0] if len(infinities) else nans[0]
    has_negative_zero = table[sign] == 0
    bits |= (negative & ((bits != 0) | has_negative_zero)) * np.uint8(sign)
    quiet_nans = nans[nans < 0x80]
    bits[np.isnan(numbers)] = 0 if saturate or not len(nans) else quiet_nans[-1] if len(quiet_nans) else nans[0]
    return bits


def _goes_up_hybrid(excess: Array, magnitudes: Array, source: DType) -> Array:
    """From 1/8 to 16 this is `away`. Elsewhere the excess must reach a threshold, made of the number's last digits.

    So it seems random, but the same number always gives the same result. What is far too small becomes 0.
    """
    halved, exponent = np.frexp(np.where(np.isfinite(magnitudes), magnitudes, 0.0))
    digits = np.ldexp(halved, _library(source).finfo(numpy_type(source)).nmant + 1).astype(np.int64)
    threshold = digits % 2**14 / 2**14 if source.size == 4 else digits % 2 / 2 + 1 / 4
    is_near_one = np.abs(exponent - 1) < 4
    return np.asarray(np.where(is_near_one, excess >= 0.5, excess >= threshold) & (magnitudes >= 2.0**-23))


@functools.cache
def _ascending(dtype: DType) -> tuple[Array, Array]:
    """The codes of the finite magnitudes in order, and those magnitudes with the one that would come next."""
    table = _table(dtype)[: 16 if dtype.name.startswith("float4") else 256]
    codes = np.flatnonzero(np.isfinite(table) & ~np.signbit(table))
    codes = codes[np.argsort(table[codes])]
    before, last = table[codes[-2:]]
    beyond = {"hifloat8": 1.5 * last, "float8_e8m0": 2 * last}.get(dtype.name, 2 * last - before)
    return codes.astype(np.uint8), np.append(table[codes], beyond)


@functools.cache
def _table(dtype: DType) -> Array:
    """The value of each of the 256 bytes."""
    if dtype.name == "hifloat8":
        return np.array([_hifloat8(code) for code in range(256)])
    if dtype.name == "float4_e1m2":
        return np.array([(code & 7) / (-4 if code & 8 else 4) for code in range(256)])
    return np.arange(256, dtype=np.uint8).view(numpy_type(dtype)).astype(np.float64)


def _hifloat8(code: int) -> float:
    """After the sign, a prefix says how many bits the exponent has. That is a sign and a magnitude with a hidden 1."""
    sign, rest = -1.0 if code & 0x80 else 1.0, f"{code & 0x7F:07b}"
    if code & 0x7F == 0x6F:
        return sign * np.inf
    for prefix, width in (("11", 4), ("10", 3), ("01", 2), ("001", 1), ("0001", 0)):
        if rest.startswith(prefix):
            exponent, fraction = rest[len(prefix) : len(prefix) + width], rest[len(prefix) + width :]
            power = int("1" + exponent[1:], 2) * (-1 if exponent[0] == "1" else 1) if width else 0
            return sign * (1 + int(fraction, 2) / (1 << len(fraction))) * 2.0**power
    if code & 7:
        return sign * 2.0 ** ((code & 7) - 23)
    return np.nan if code else 0.0
