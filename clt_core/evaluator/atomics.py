"""Atomic instructions on private memory, where they are ordinary ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from clt_core.evaluator.access import Access
from clt_core.evaluator.body import Op
from clt_core.evaluator.composites import integer_type
from clt_core.evaluator.contract import Machine, Site
from clt_core.evaluator.integers import Spec
from clt_core.evaluator.lifting import Operation, lift
from clt_core.evaluator.operations import select
from clt_core.ir.llvm_types import Type

_RENAMED = {
    **{name: f"s{name}" for name in ("min", "max")},
    **{f"f{name}": f"{name}num" for name in ("min", "max")},
    **{f"f{name}": name for name in ("minimum", "maximum")},
    "usub_sat": "usub.sat",
}


def atomic_action(op: Op, where: str) -> Callable[..., Any]:
    """A function for `Access.atomically`. Its operands are the instruction's, without the pointer."""
    if op.opcode == "load":
        return lambda memory, site, address: memory.load_typed(site, address, op.type, False)
    type_ = op.operands[0 if op.opcode == "store" else 1].type
    if op.opcode == "store":
        return lambda memory, site, address, value: memory.store_typed(site, address, type_, value, False)
    equal, choose = _comparison("eq", type_, where), select(type_)
    update = _update(op.source.predicate, type_, where) if op.opcode == "atomicrmw" else None

    def apply(memory: Access, site: Site, address: int, *operands: Any) -> Any:
        machine, old = memory.machine, memory.load_typed(site, address, type_, False)
        if update is not None:
            memory.store_typed(site, address, type_, update(machine, old, operands[0]), False)
            return old
        matches = equal(machine, old, operands[0])
        memory.store_typed(site, address, type_, choose(machine, matches, operands[1], old), False)
        return old, matches

    return apply


def _comparison(predicate: str, type_: Type, where: str) -> Operation:
    return lift(Spec("icmp", type_, integer_type(1), (), predicate), where)


def _update(name: str, type_: Type, where: str) -> Operation:
    def binary(opcode: str) -> Operation:
        return lift(Spec(opcode, type_, type_), where)

    choose, at_least, subtract = select(type_), _comparison("uge", type_, where), binary("sub")

    def apply(machine: Machine, old: Any, value: Any) -> Any:
        match name:
            case "xchg":
                return value
            case "nand":
                return binary("xor")(machine, binary("and")(machine, old, value), (1 << type_.bits) - 1)
            case "uinc_wrap":
                return choose(machine, at_least(machine, old, value), 0, binary("add")(machine, old, 1))
            case "udec_wrap":
                less = subtract(machine, old, 1)
                return choose(machine, at_least(machine, less, value), value, less)
            case "usub_cond":
                return choose(machine, at_least(machine, old, value), subtract(machine, old, value), old)
        return binary(_RENAMED.get(name, name))(machine, old, value)

    return apply
