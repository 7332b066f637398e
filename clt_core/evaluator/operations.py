"""Every instruction without effects, as a function of its operands' values."""

from __future__ import annotations

import functools
import operator
from typing import Any

from clt_core.evaluator.bit_fields import poison
from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.composites import (
    SCALAR_KINDS,
    bitcast,
    filled,
    inserted,
    integer_type,
    lane_type,
    lanes_of,
    members,
    settled,
)
from clt_core.evaluator.contract import AddressMap, Machine
from clt_core.evaluator.integers import Spec, signed
from clt_core.evaluator.lifting import Operation, blend, frozen, lift
from clt_core.ir.llvm_types import Type
from clt_core.values.watched import Scalar, Unknown, Watched, derive, formula_of, pin, plain

STACK_GUARD = 0x5AFE_57AC
_POINTER_CASTS = ("ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast")
_FLOAT_REDUCTIONS = {"fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum"}
_BOOLEAN = integer_type(1)


def spec_of(op: Op) -> Spec:
    source, result = lane_type(op.operands[0].type), lane_type(op.type)
    if op.opcode in _POINTER_CASTS:
        return Spec("trunc" if result.bits < source.bits else "zext", source, result)
    return Spec("and" if op.opcode == "ptrmask" else op.opcode, source, result, op.source.flags, op.source.predicate)


def leaves_local_space(op: Op, addresses: AddressMap) -> bool:
    return op.opcode == "addrspacecast" and lane_type(op.operands[0].type).address_space == addresses.local_space


def address_terms(op: Op) -> tuple[int, list[tuple[int, int]]]:
    """A getelementptr's constant offset, and the operand position and scale of each other index."""
    offset, terms = 0, []
    current = op.source.source_type
    assert current is not None
    for position, index in enumerate(op.operands[1:], 1):
        if position > 1 and current.kind == "struct":
            field = (index.elements[0] if index.elements else index).bits
            offset, current = offset + current.offsets[field], current.elements[field]
            continue
        if position > 1:
            current = current.elements[0]
        if index.kind == "constant":
            offset += signed(index.bits, index.type.bits) * current.size
        elif index.kind != "zero":
            terms.append((position, current.size))
    return offset, terms


def build_in(body: Body, op: Op, addresses: AddressMap) -> Operation:
    """As `build`, but knows a minimum or maximum that is written as a comparison and a select."""
    operation = build(op, body.where(op), addresses)
    test = body.definition(op.operands[0]) if op.opcode == "select" else None
    if test is None or test.opcode not in ("icmp", "fcmp") or set(test.operands) != set(op.operands[1:]):
        return operation
    predicate, lane = test.source.predicate, lane_type(op.type)
    if predicate[-2:] not in ("lt", "le", "gt", "ge"):
        return operation
    name = "max" if (predicate[-2] == "g") == (test.operands[0] == op.operands[1]) else "min"
    extreme = lift(Spec(f"{name}num" if test.opcode == "fcmp" else predicate[0] + name, lane, lane), body.where(op))
    otherwise = select(lane)

    def apply(machine: Machine, condition: Scalar, left: Scalar, right: Scalar) -> Any:
        if isinstance(condition, Unknown) and condition.payload:
            return extreme(machine, left, right)
        return otherwise(machine, condition, left, right)

    return _lanewise(apply, [operand.type for operand in op.operands])


def build(op: Op, where: str, addresses: AddressMap) -> Operation:
    opcode, result = op.opcode, op.type
    types = [operand.type for operand in op.operands]
    indices = op.source.indices
    match opcode:
        case "copy":
            return lambda machine, value, *others: value
        case "freeze":
            return lambda machine, value: frozen(value)
        case "bitcast":
            return lambda machine, value: bitcast(value, types[0], result)
        case "extractvalue":
            return lambda machine, aggregate: functools.reduce(operator.getitem, indices, aggregate)
        case "insertvalue":
            return lambda machine, aggregate, value: inserted(aggregate, indices, value)
        case "select":
            return _lanewise(select(lane_type(result)), types) if types[0].kind == "vector" else select(result)
        case "objectsize":  # "cannot tell", which LLVM allows for every pointer
            return lambda machine, pointer, least, *others: 0 if least else (1 << result.bits) - 1
        case "is.constant" | "stackguard":
            return lambda machine, *operands: STACK_GUARD if opcode == "stackguard" else 0
        case "extractelement" | "insertelement":
            return _element_access(types[0], result, where)
        case "shufflevector":
            return _shuffle(types, where)
        case "vector.reverse" | "vector.extract" | "vector.insert":
            return _rearrangement(opcode, types, result)
    if opcode.startswith("vector.reduce."):
        return _reduction(op, where)
    if opcode.endswith(".with.overflow"):
        lane = lane_type(types[0])
        specs = Spec(opcode[1:4], lane, lane), Spec(f"{opcode[:4]}.overflow", lane, _BOOLEAN)
        value, flag = (_lanewise(lift(spec, where), types) for spec in specs)
        return lambda machine, a, b: (value(machine, a, b), flag(machine, a, b))
    if opcode == "getelementptr":
        return _lanewise(_address(op, where), types)
    function = lift(spec_of(op), where)
    return _lanewise(
        _aliased(function, addresses.local_alias) if leaves_local_space(op, addresses) else function, types
    )


def _lanewise(function: Operation, types: list[Type]) -> Operation:
    count = max(type_.count if type_.kind == "vector" else 0 for type_ in types)
    if not count:
        return function

    def apply(machine: Machine, *operands: Any) -> tuple[Scalar, ...]:
        columns = [
            lanes_of(operand, type_) if type_.kind == "vector" else (operand,) * count
            for operand, type_ in zip(operands, types)
        ]
        return tuple([function(machine, *row) for row in zip(*columns)])

    return apply


def select(result: Type) -> Operation:
    def on_plain(condition: int | Unknown, left: Scalar, right: Scalar, width: int = result.bits) -> Scalar:
        if isinstance(condition, Unknown):
            return blend(condition, left, right, width)
        return left if condition else right

    def each(condition: Scalar, left: Any, right: Any, type_: Type) -> Any:
        if type(left) is tuple:
            return tuple(map(functools.partial(each, condition), left, right, members(type_)))
        return derive(on_plain, condition, left, right, type_.bits)

    def apply(machine: Machine, condition: Scalar, left: Any, right: Any) -> Any:
        if type(condition) is not Unknown and not formula_of(condition):
            return left if plain(condition) else right
        if left is right and not (isinstance(condition, Unknown) and condition.poison):
            return left
        if type(condition) is Watched and result.kind not in SCALAR_KINDS:
            machine.branch(machine.site, condition)  # a choice between whole vectors is as good as a branch
            return left if condition.value else right
        return each(condition, settled(left, result), settled(right, result), result)

    return apply


def _aliased(resize: Operation, alias: int) -> Operation:
    def on_plain(pointer: int | Unknown) -> Scalar:
        if isinstance(pointer, Unknown):
            return Unknown(0, (1 << 64) - 1, pointer.origin, poison=pointer.poison, payload=pointer.payload)
        return pointer + alias if pointer < alias else pointer

    return lambda machine, operand: derive(on_plain, resize(machine, operand))


def _address(op: Op, where: str) -> Operation:
    pointer = lane_type(op.type)
    full = (1 << pointer.bits) - 1
    add, multiply = (lift(Spec(name, pointer, pointer), where) for name in ("add", "mul"))
    offset, terms = address_terms(op)
    steps = []
    for position, scale in terms:
        index = lane_type(op.operands[position].type)
        resize = lift(Spec("sext" if index.bits < pointer.bits else "trunc", index, pointer), where)
        steps.append((position, scale & full, None if index.bits == pointer.bits else resize))

    def apply(machine: Machine, *operands: Scalar) -> Scalar:
        total: Scalar = add(machine, operands[0], offset & full) if offset else operands[0]
        for position, scale, resize in steps:
            term = resize(machine, operands[position]) if resize else operands[position]
            total = add(machine, total, term if scale == 1 else multiply(machine, term, scale))
        return total

    return apply


def _element_access(vector: Type, result: Type, where: str) -> Operation:
    def apply(machine: Machine, value: Any, *operands: Any) -> Any:
        pin(operands[-1])
        index = plain(operands[-1])
        if isinstance(index, Unknown):
            lanes = lanes_of(value, vector)
            payload = any(isinstance(lane, Unknown) and lane.payload for lane in (index, *lanes))
            return filled(
                result, lambda width: Unknown(0, (1 << width) - 1, index.origin, poison=index.poison, payload=payload)
            )
        if index >= vector.count:
            return filled(result, lambda width: poison(width, f"poison from {where}: lane {index} does not exist"))
        lanes = lanes_of(value, vector)
        return inserted(lanes, (index,), operands[0]) if len(operands) > 1 else lanes[index]

    return apply


def _shuffle(types: list[Type], where: str) -> Operation:
    missing = poison(types[0].elements[0].bits, f"poison from {where}: the mask leaves the lane out")

    def apply(machine: Machine, left: Any, right: Any, mask: tuple[Scalar, ...]) -> tuple[Scalar, ...]:
        lanes = lanes_of(left, types[0]) + lanes_of(right, types[1])
        return tuple([lanes[index] if isinstance(index, int) and index < len(lanes) else missing for index in mask])

    return apply


def _rearrangement(opcode: str, types: list[Type], result: Type) -> Operation:
    def apply(machine: Machine, value: Any, *operands: Any) -> tuple[Scalar, ...]:
        lanes = lanes_of(value, types[0])
        if opcode == "vector.reverse":
            return lanes[::-1]
        start = operands[-1]
        if opcode == "vector.extract":
            return lanes[start : start + result.count]
        return lanes[:start] + lanes_of(operands[0], types[1]) + lanes[start + types[1].count :]

    return apply


def _reduction(op: Op, where: str) -> Operation:
    name = op.opcode.rpartition(".")[2]
    combine = lift(Spec(_FLOAT_REDUCTIONS.get(name, name), op.type, op.type), where)
    vector = op.operands[-1].type
    return lambda machine, *operands: functools.reduce(
        functools.partial(combine, machine), (*operands[:-1], *lanes_of(operands[-1], vector))
    )
