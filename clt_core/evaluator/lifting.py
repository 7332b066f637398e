"""Scalar operations on any value: known, watched, partly unknown, symbolic or poison."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from clt_core.errors import KernelFault
from clt_core.evaluator.bit_fields import bits_of, from_bits, poison
from clt_core.evaluator.floats import float_operation
from clt_core.evaluator.integers import Exact, Poison, Spec, integer_operation
from clt_core.evaluator.known_bits import either, transfer
from clt_core.evaluator.symbolic import symbolic_result
from clt_core.values.scalars import unknown
from clt_core.values.watched import Comparison, Scalar, Unknown, derive

Operation = Callable[..., Any]  # (machine, *operands); constants are folded without a machine
DIVISIONS = ("udiv", "sdiv", "urem", "srem")
_MOST_REMEMBERED = 16  # results of one instruction


@functools.cache
def exact_operation(spec: Spec) -> Exact | None:
    if "float" in (spec.source.kind, spec.result.kind):
        return float_operation(spec)
    return integer_operation(spec)


def lift(spec: Spec, where: str) -> Operation:
    """`where` names the instruction in the origin of any poison that it makes."""
    exact, width = exact_operation(spec), spec.result.bits
    if exact is None:
        result = unknown(
            width, f"{where}: `{spec.opcode}` from {spec.source.text} to {spec.result.text} is not modelled"
        )
        return lambda machine, *operands: result

    results: dict[object, Scalar] = {}

    def on_plain(*operands: Any) -> Scalar:
        for operand in operands:
            if type(operand) is Unknown:
                return _remembered(spec, operands, results)
        try:
            return exact(*operands)
        except Poison as reason:
            return poison(width, f"poison from {where}: {reason}")
        except ArithmeticError as reason:
            raise KernelFault("undefined_behaviour", str(reason)) from None

    function = Comparison(on_plain) if spec.opcode in ("icmp", "fcmp") else on_plain

    def apply(machine: object, *operands: Any) -> Any:
        for operand in operands:
            if type(operand) is not int:
                return derive(function, *operands)
        try:
            return exact(*operands)
        except ArithmeticError:
            return on_plain(*operands)

    return apply


def _remembered(spec: Spec, operands: Sequence[Scalar], results: dict[object, Scalar]) -> Scalar:
    """`_partly_known`, worked out once, since every core does the same to its control registers."""
    key = []
    for each in operands:
        if type(each) is Unknown and (each.payload or each.content or len(results) > _MOST_REMEMBERED):
            return _partly_known(spec, operands)
        key.append((each.bits, each.mask, each.origin, each.poison) if type(each) is Unknown else each)
    if tuple(key) not in results:
        results[tuple(key)] = _partly_known(spec, operands)
    return results[tuple(key)]


def _partly_known(spec: Spec, operands: Sequence[Scalar]) -> Scalar:
    if spec.opcode in DIVISIONS and operands[1] == 0:
        raise KernelFault("undefined_behaviour", "division by zero")
    unknowns = [operand for operand in operands if isinstance(operand, Unknown)]
    for operand in unknowns:
        if operand.poison:
            return poison(spec.result.bits, operand.origin)
    if all(operand.content for operand in unknowns):
        result = symbolic_result(spec, operands)
        if result is not None:
            return result
    exact = exact_operation(spec._replace(flags=()))
    assert exact is not None
    return from_bits(transfer(spec, exact, [bits_of(operand) for operand in operands]), operands)


def blend(condition: Unknown, left: Scalar, right: Scalar, width: int) -> Scalar:
    """`select` on an unknown condition, between plain values: the bits on which both sides agree."""
    if condition.poison:
        return poison(width, condition.origin)
    if left is right:
        return left
    return from_bits(either(bits_of(left), bits_of(right)), (condition, left, right))


def frozen(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(frozen, value))
    if type(value) is Unknown and value.poison:
        return Unknown(0, value.mask, value.origin)
    return value
