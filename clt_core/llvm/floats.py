"""Bit patterns of floating-point literals."""

from __future__ import annotations

import struct

from clt_core.llvm.tokens import Malformed

_NARROWER = {"float": (8, 23), "half": (5, 10), "bfloat": (8, 7)}  # exponent bits, fraction bits


def float_bits(literal: str, type_name: str) -> int:
    """The literal's bits in the type's own format."""
    if literal[:3] in ("0xH", "0xR", "0xK"):
        return int(literal[3:], 16)
    if literal[:3] in ("0xL", "0xM"):  # the low word is written first
        return int(literal[19:] + literal[3:19], 16)
    double = int(literal, 16) if literal[:2] == "0x" else int.from_bytes(struct.pack(">d", float(literal)))
    if type_name == "double":
        return double
    if type_name not in _NARROWER:
        raise Malformed(f"{literal} is not a literal of type {type_name}")
    return _narrow(double, *_NARROWER[type_name])


def _narrow(double: int, exponent_bits: int, fraction_bits: int) -> int:
    """LLVM writes these as the double of the same value, so this is exact. A conversion would quieten a NaN."""
    sign = double >> 63 << (exponent_bits + fraction_bits)
    exponent, fraction = double >> 52 & 0x7FF, double & ((1 << 52) - 1)
    dropped = 52 - fraction_bits
    if exponent == 0x7FF:
        return sign | ((1 << exponent_bits) - 1) << fraction_bits | fraction >> dropped
    if exponent == 0:
        return sign
    exponent += (1 << (exponent_bits - 1)) - 1024
    if exponent <= 0:
        return sign | (fraction | 1 << 52) >> (dropped + 1 - exponent)
    return sign | exponent << fraction_bits | fraction >> dropped
