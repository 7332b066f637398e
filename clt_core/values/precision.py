"""Which element types can stand in for which, and how finely they round."""

from __future__ import annotations

from clt_core.values.dtypes import DType

# Bits of precision, and the exponent of the largest value. A type that is not listed holds only itself.
_FLOATS = {
    "float8_e4m3": (4, 8),
    "float8_e5m2": (3, 15),
    "float16": (11, 15),
    "bfloat16": (8, 127),
    "float32": (24, 127),
    "float64": (53, 1023),
}
_INTEGERS = ("signed", "unsigned")


def holds(wide: DType, narrow: DType) -> bool:
    """Whether every value of `narrow` is a value of `wide`."""
    if wide == narrow:
        return True
    if narrow.kind in _INTEGERS and wide.kind in _INTEGERS:
        return wide.size > narrow.size and (wide.kind == "signed" or narrow.kind == "unsigned")
    precision, exponent = _FLOATS.get(wide.name, (0, 0))
    if narrow.kind in _INTEGERS:
        return precision >= 8 * narrow.size - (narrow.kind == "signed")
    return narrow.name in _FLOATS and precision >= _FLOATS[narrow.name][0] and exponent >= _FLOATS[narrow.name][1]


def rounding_error(dtype: DType) -> float:
    """The most by which one rounding changes a normal value, relative to it; 0 for an integer."""
    return 2.0 ** (1 - _FLOATS[dtype.name][0]) if dtype.name in _FLOATS else 0.0


def smallest_value(dtype: DType) -> float:
    """The step between the values nearest to zero; 0 for an integer."""
    precision, exponent = _FLOATS.get(dtype.name, (0, 0))
    return 2.0 ** (2 - exponent - precision) if precision else 0.0
