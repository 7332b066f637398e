"""Integer operations on known bits. Operands and results are unsigned."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple

from clt_core.ir.llvm_types import Type

Exact = Callable[..., int]


class Poison(ArithmeticError):
    """The result is poison. Any other ArithmeticError from an operation is undefined behaviour."""


class Spec(NamedTuple):
    """A scalar operation. `source` is the type of its first operand."""

    opcode: str
    source: Type
    result: Type
    flags: tuple[str, ...] = ()
    predicate: str = ""


RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}
_WRAPPING: dict[str, Callable[[int, int], int]] = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


def signed(value: int, width: int) -> int:
    return value - (1 << width) if value >> width - 1 else value


def integer_operation(spec: Spec) -> Exact | None:
    opcode, width = spec.opcode, spec.source.bits
    if opcode in _WRAPPING or opcode == "shl":
        return _wrapping(opcode, width, spec.flags)
    if opcode in ("udiv", "urem", "sdiv", "srem"):
        return _division(opcode, width, "exact" in spec.flags)
    if opcode in ("lshr", "ashr"):
        return _right_shift(opcode == "ashr", width, "exact" in spec.flags)
    if opcode in ("trunc", "zext", "sext"):
        return _resize(opcode, width, spec.result.bits, spec.flags)
    if opcode == "icmp":
        return _comparison(spec.predicate, width, "samesign" in spec.flags)
    if opcode == "or" and "disjoint" in spec.flags:
        return _disjoint_or
    if opcode.endswith((".sat", ".overflow")):
        return _limited(opcode, width)
    return _others(width, spec.result.bits).get(opcode)


def _shift_amount(amount: int, width: int) -> int:
    if amount >= width:
        raise Poison(f"a shift of {width} bits by {amount}")
    return amount


def _unbounded(name: str, width: int, is_signed: bool) -> Exact:
    """The mathematical result of add, sub, mul or shl."""
    if name == "shl":
        return lambda a, b: (signed(a, width) if is_signed else a) << _shift_amount(b, width)
    function = _WRAPPING[name]
    sign = 1 << width - 1
    return (lambda a, b: function((a ^ sign) - sign, (b ^ sign) - sign)) if is_signed else function


def _wrapping(opcode: str, width: int, flags: tuple[str, ...]) -> Exact:
    full, sign = (1 << width) - 1, 1 << width - 1
    as_unsigned, as_signed = _unbounded(opcode, width, False), _unbounded(opcode, width, True)
    nuw, nsw = "nuw" in flags, "nsw" in flags

    def apply(a: int, b: int) -> int:
        result = as_unsigned(a, b)
        if nuw and not 0 <= result <= full:
            raise Poison(f"unsigned overflow in `{opcode} nuw`")
        if nsw and not -sign <= as_signed(a, b) < sign:
            raise Poison(f"signed overflow in `{opcode} nsw`")
        return result & full

    return apply


def _division(opcode: str, width: int, exact: bool) -> Exact:
    full = (1 << width) - 1

    def apply(a: int, b: int) -> int:
        if not b:
            raise ZeroDivisionError("division by zero")
        if opcode[0] == "s":
            if b == full and a == 1 << width - 1:
                raise OverflowError("signed division of the lowest value by -1")
            a, b = signed(a, width), signed(b, width)
        quotient = a // b if (a < 0) == (b < 0) else -(-a // b)
        remainder = a - quotient * b
        if exact and remainder:
            raise Poison(f"a remainder in `{opcode} exact`")
        return (quotient if opcode[1] == "d" else remainder) & full

    return apply


def _right_shift(arithmetic: bool, width: int, exact: bool) -> Exact:
    def apply(a: int, b: int) -> int:
        result = (signed(a, width) if arithmetic else a) >> _shift_amount(b, width)
        if exact and a & (1 << b) - 1:
            raise Poison("set bits lost in an exact shift")
        return result & (1 << width) - 1

    return apply


def _resize(opcode: str, width: int, target: int, flags: tuple[str, ...]) -> Exact:
    full = (1 << target) - 1

    def apply(a: int) -> int:
        result = (signed(a, width) if opcode == "sext" else a) & full
        if "nneg" in flags and a >> width - 1:
            raise Poison("a negative operand of `zext nneg`")
        if "nuw" in flags and result != a or "nsw" in flags and signed(result, target) != signed(a, width):
            raise Poison("bits lost in a `trunc` that must not wrap")
        return result

    return apply


def _comparison(predicate: str, width: int, samesign: bool) -> Exact:
    relation = RELATIONS[predicate[-2:]]
    flip = 1 << width - 1 if predicate[0] == "s" else 0

    def apply(a: int, b: int) -> int:
        if samesign and (a ^ b) >> width - 1:
            raise Poison("different signs in `icmp samesign`")
        return 1 if relation(a ^ flip, b ^ flip) else 0

    return apply


def _disjoint_or(a: int, b: int) -> int:
    if a & b:
        raise Poison("common bits in `or disjoint`")
    return a | b


def _limited(opcode: str, width: int) -> Exact | None:
    """`sadd.sat` and its kin, and `sadd.overflow`: the flag of `sadd.with.overflow`."""
    name = opcode[1:4]
    if name not in _WRAPPING and name != "shl":
        return None
    is_signed = opcode[0] == "s"
    function = _unbounded(name, width, is_signed)
    full = (1 << width) - 1
    low = -(1 << width - 1) if is_signed else 0
    if opcode.endswith(".sat"):
        return lambda a, b: min(max(function(a, b), low), low + full) & full
    return lambda a, b: 0 if low <= function(a, b) <= low + full else 1


def _others(width: int, target: int) -> dict[str, Exact]:
    full, sign = (1 << width) - 1, 1 << width - 1

    def absolute(a: int, poisons: int) -> int:
        if poisons and a == sign:
            raise Poison("`abs` of the lowest value")
        return abs(signed(a, width))

    def zeros(a: int, poisons: int, count: int) -> int:
        if poisons and not a:
            raise Poison("counting the zeros of 0")
        return count if a else width

    def order(a: int, b: int) -> int:
        return (a > b) - (a < b) & (1 << target) - 1

    return {
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "umin": min,
        "umax": max,
        "smin": lambda a, b: a if a ^ sign < b ^ sign else b,
        "smax": lambda a, b: a if a ^ sign > b ^ sign else b,
        "ucmp": order,
        "scmp": lambda a, b: order(a ^ sign, b ^ sign),
        "abs": absolute,
        "ctpop": int.bit_count,
        "ctlz": lambda a, poisons: zeros(a, poisons, width - a.bit_length()),
        "cttz": lambda a, poisons: zeros(a, poisons, (a & -a).bit_length() - 1),
        "bswap": lambda a: int.from_bytes(a.to_bytes(width // 8, "little"), "big"),
        "bitreverse": lambda a: int(f"{a:0{width}b}"[::-1], 2),
        "fshl": lambda a, b, by: (a << width | b) >> width - by % width & full,
        "fshr": lambda a, b, by: (a << width | b) >> by % width & full,
    }
