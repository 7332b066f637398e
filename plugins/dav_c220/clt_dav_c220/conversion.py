"""The number conversions of VCONV, under each of its rounding modes."""

from __future__ import annotations

import math
from fractions import Fraction

from clt_core.plugin import DType

Number = int | float


def convert(number: Number, source: DType, result: DType, mode: str) -> Number:
    """Modes: `r` (or none) nearest even, `a` nearest away, `f` floor, `c` ceiling, `z` towards zero, `o` to odd."""
    if result.kind != "float":
        top = 1 << 8 * result.size
        low, high = (-top // 2, top // 2 - 1) if result.kind == "signed" else (0, top - 1)
        return 0 if math.isnan(number) else _to_integer(max(low, min(high, number)), mode)
    if not math.isfinite(number):
        return number
    if source == result:
        return math.copysign(_to_integer(number, mode), number)
    return _to_float(number, result, mode)


def _to_integer(number: Number, mode: str) -> int:
    below = math.floor(abs(number))
    magnitude = below + _rounds_away(Fraction(abs(number)) - below, below, number < 0, mode)
    return -magnitude if number < 0 else magnitude


def _to_float(number: Number, result: DType, mode: str) -> float:
    """Neighbouring magnitudes have neighbouring bit patterns, so the choice is between `bits` and `bits + 1`."""
    magnitude = abs(number)
    bits = result.encode(magnitude)
    bits -= result.decode(bits) > magnitude
    below, above = result.decode(bits), result.decode(bits + 1)
    step = below - result.decode(bits - 1) if math.isinf(above) else above - below
    away = _rounds_away((Fraction(magnitude) - Fraction(below)) / Fraction(step), bits, number < 0, mode)
    return math.copysign(above if away else below, number)


def _rounds_away(excess: Fraction, below: int, negative: bool, mode: str) -> bool:
    """Whether a magnitude that is `excess` steps above the value numbered `below` goes to the next one."""
    if not excess or mode == "z":
        return False
    if mode in ("f", "c"):
        return negative == (mode == "f")
    if mode == "o":
        return below % 2 == 0
    return 2 * excess > 1 or (2 * excess == 1 and (mode == "a" or below % 2 == 1))
