"""What can be said of a result when only some bits of the operands are known."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence

from clt_core.evaluator.integers import RELATIONS, Exact, Spec, signed

Bits = tuple[int, int]  # the known bits, and the mask of the others, which are 0 in the first
_FEW = 4  # up to this many unknown bits, every case is tried
_ANYTHING = (0, -1)


def transfer(spec: Spec, exact: Exact, operands: Sequence[Bits]) -> Bits:
    """`exact` is the operation without flags: a result that might be poison may as well be the wrapped one."""
    bits, mask = _by_rule(spec, exact, operands) or _by_cases(exact, operands)
    full = (1 << spec.result.bits) - 1
    return bits & ~mask & full, mask & full


def either(first: Bits, second: Bits) -> Bits:
    mask = first[1] | second[1] | first[0] ^ second[0]
    return first[0] & ~mask, mask


def _by_rule(spec: Spec, exact: Exact, operands: Sequence[Bits]) -> Bits | None:
    opcode, width = spec.opcode, spec.source.bits
    a, a_mask = first = operands[0]
    b, b_mask = second = operands[-1]
    match opcode:
        case "and":
            return a & b, (a | a_mask) & (b | b_mask) & ~(a & b)
        case "or":
            return a | b, (a_mask | b_mask) & ~(a | b)
        case "xor":
            return a ^ b, a_mask | b_mask
        case "add":
            return _add(first, second)
        case "sub":
            return a - b, a - b + a_mask ^ a - b - b_mask | a_mask | b_mask
        case "mul":
            return _multiply(first, second)
        case "shl" | "lshr" | "ashr" if b | b_mask < width:
            return _any_of((exact(a, by), exact(a_mask, by)) for by in _cases(second))
        case "trunc" | "zext" | "sext" | "bswap" | "bitreverse" | "fabs" | "copysign":
            return exact(*(bits for bits, _ in operands)), exact(*(mask for _, mask in operands))
        case "fneg":
            return exact(a), a_mask
        case "fshl" | "fshr" if not b_mask:
            return exact(a, operands[1][0], b), exact(a_mask, operands[1][1], b)
        case "icmp":
            verdict = _compare(spec.predicate, width, first, second)
            return (0, 1) if verdict is None else (int(verdict), 0)
        case "umin" | "umax" | "smin" | "smax":
            return _extreme(opcode, width, first, second)
        case "udiv" | "urem" if b:
            return _divide(opcode, first, second)
        case "ctlz" | "cttz" | "ctpop":
            counts = [exact(value, *[0] * (len(operands) - 1)) for value in (a, a | a_mask)]
            return _between(min(counts), max(counts))
    return None


def _add(first: Bits, second: Bits) -> Bits:
    total = first[0] + second[0]
    mask = total + first[1] + second[1] ^ total | first[1] | second[1]
    return total & ~mask, mask


def _multiply(first: Bits, second: Bits) -> Bits:
    """Long multiplication: the product of the known bits, plus each partial product's uncertainty."""
    (a, a_mask), (b, b_mask) = sorted((first, second), key=lambda bits: bits[0] | bits[1])
    total = a * b, 0
    for position in range((a | a_mask).bit_length()):
        if a >> position & 1:
            total = _add(total, (0, b_mask << position))
        elif a_mask >> position & 1:
            total = _add(total, (0, (b | b_mask) << position))
    return total


def _divide(opcode: str, first: Bits, second: Bits) -> Bits:
    (a, a_mask), (b, b_mask) = first, second
    if opcode == "udiv":
        if not b_mask and b.bit_count() == 1:
            return a // b, a_mask // b
        return _between(a // (b | b_mask), (a | a_mask) // b)
    if not b_mask and b.bit_count() == 1:
        return a % b, a_mask % b
    return _between(0, min(a | a_mask, (b | b_mask) - 1))


def _between(low: int, high: int) -> Bits:
    return low, (1 << (low ^ high).bit_length()) - 1


def _bounds(value: Bits, width: int, is_signed: bool) -> tuple[int, int]:
    bits, mask = value
    if not is_signed:
        return bits, bits | mask
    sign = 1 << width - 1
    return signed(bits | mask & sign, width), signed(bits | mask & ~sign, width)


def _compare(predicate: str, width: int, first: Bits, second: Bits) -> bool | None:
    if predicate in ("eq", "ne"):
        return predicate == "ne" if (first[0] ^ second[0]) & ~(first[1] | second[1]) else None
    relation = RELATIONS[predicate[1:]]
    (low, high), (other_low, other_high) = (_bounds(value, width, predicate[0] == "s") for value in (first, second))
    verdict = relation(low, other_high)
    return verdict if verdict == relation(high, other_low) else None


def _extreme(opcode: str, width: int, first: Bits, second: Bits) -> Bits:
    predicate = opcode[0] + ("le" if opcode.endswith("min") else "ge")
    for winner, loser in ((first, second), (second, first)):
        if _compare(predicate, width, winner, loser):
            return winner
    bits, mask = either(first, second)
    if opcode == "umin":
        reach = (1 << min(first[0] | first[1], second[0] | second[1]).bit_length()) - 1
        return bits & reach, mask & reach
    return bits, mask


def _cases(value: Bits) -> Iterator[int]:
    bits, mask = value
    subset = mask
    while subset:
        yield bits | subset
        subset = subset - 1 & mask
    yield bits


def _any_of(results: Iterable[Bits]) -> Bits:
    return functools.reduce(either, results)


def _by_cases(exact: Exact, operands: Sequence[Bits]) -> Bits:
    if sum(mask.bit_count() for _, mask in operands) > _FEW:
        return _ANYTHING
    rows: list[tuple[int, ...]] = [()]
    for operand in operands:
        rows = [(*row, case) for row in rows for case in _cases(operand)]
    try:
        return _any_of((exact(*row), 0) for row in rows)
    except ArithmeticError:
        return _ANYTHING
