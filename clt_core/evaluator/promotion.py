"""Turns allocas whose address does not escape into SSA values, so that -O0 code runs, and reads, like -O2 code."""

from __future__ import annotations

from clt_core.evaluator.body import Body, Op, is_copy
from clt_core.evaluator.composites import SCALAR_KINDS
from clt_core.evaluator.graphs import Dominators, postorder
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import Instruction, Value


def uninitialised(where: str) -> str:
    return f"uninitialised stack memory, {where}"


def promote(body: Body) -> Body:
    """Rewrites `body` in place. Copies disappear too."""
    slots = _promotable(body)
    dominators = Dominators(0, body.successors)
    phis = _place_phis(body, slots, dominators) if slots else {}
    # The name of an `undef` made here is its origin.
    fresh = {name: Value("undef", _held(op), uninitialised(body.where(op))) for name, op in slots.items()}
    at_end: dict[int, dict[str, Value]] = {}
    replaced: dict[str, Value] = {}
    for number in dominators.order:
        block = body.blocks[number]
        current = at_end[number] = dict(at_end[dominators.parent[number]] if number else fresh)
        for slot, phi in phis.get(number, {}).items():
            current[slot] = Value("local", phi.type, phi.result or "")
        block.ops = [op for op in block.ops if not _absorb(op, current, fresh, replaced)]
    for number, block in body.blocks.items():
        for phi in block.phis:
            _substitute(phi, replaced)
        for slot, phi in phis.get(number, {}).items():
            phi.operands = [at_end[source][slot] for source in phi.targets]
    _keep_used(body, [phi for by_slot in phis.values() for phi in by_slot.values()])
    return body


def _held(alloca: Op) -> Type:
    assert alloca.source.source_type is not None
    return alloca.source.source_type


def _address_position(op: Op) -> int | None:
    return 0 if op.opcode == "load" else len(op.operands) - 1 if op.opcode in ("store", "lifetime") else None


def _promotable(body: Body) -> dict[str, Op]:
    slots = {
        op.result: op
        for op in body.blocks[0].ops
        if op.opcode == "alloca" and op.result is not None
        if all(count.kind == "constant" and count.bits == 1 for count in op.operands)
    }
    for op in body.ops() if slots else ():
        for position, operand in enumerate(op.operands):
            slot = slots.get(operand.name) if operand.kind == "local" else None
            if slot is not None and not (position == _address_position(op) and _is_whole(op, _held(slot))):
                del slots[operand.name]
    return slots


def _is_whole(access: Op, held: Type) -> bool:
    if access.opcode == "lifetime":
        return True
    moved = access.type if access.opcode == "load" else access.operands[0].type
    return moved == held or moved.kind in SCALAR_KINDS and held.kind in SCALAR_KINDS and moved.bits == held.bits


def _place_phis(body: Body, slots: dict[str, Op], dominators: Dominators) -> dict[int, dict[str, Op]]:
    writers: dict[str, set[int]] = {slot: set() for slot in slots}
    for op in body.ops():
        if op.opcode in ("store", "lifetime") and op.operands[-1].kind == "local" and op.operands[-1].name in slots:
            writers[op.operands[-1].name].add(op.block)
    frontiers = dominators.frontiers()
    phis: dict[int, dict[str, Op]] = {}
    for slot, blocks in writers.items():
        for number in postorder([join for block in blocks for join in frontiers[block]], frontiers.__getitem__):
            # No LLVM name holds a NUL.
            phi = Op(Instruction("phi", _held(slots[slot]), f"{slot}\0{number}"), number)
            phi.targets = body.predecessors[number]
            phis.setdefault(number, {})[slot] = phi
    return phis


def _substitute(op: Op, replaced: dict[str, Value]) -> None:
    for position, operand in enumerate(op.operands):
        if operand.name in replaced and operand.kind == "local":
            new = replaced[operand.name]
            if new.type is not operand.type and new.type != operand.type:
                new = Value(new.kind, operand.type, new.name, new.bits, expression=new.expression)
            op.operands[position] = new


def _absorb(op: Op, current: dict[str, Value], fresh: dict[str, Value], replaced: dict[str, Value]) -> bool:
    """Whether `op` is no longer needed."""
    if op.opcode == "alloca":
        return op.result in fresh
    _substitute(op, replaced)
    if is_copy(op):
        if op.result is not None:
            replaced[op.result] = op.operands[0]
        return True
    position = _address_position(op)
    if position is None or op.operands[position].kind != "local" or op.operands[position].name not in fresh:
        return False
    slot = op.operands[position].name
    if op.opcode != "load":
        current[slot] = op.operands[0] if op.opcode == "store" else fresh[slot]
    elif op.result is not None:
        replaced[op.result] = current[slot]
    return True


def _keep_used(body: Body, phis: list[Op]) -> None:
    by_name = {phi.result: phi for phi in phis}

    def used_by(op: Op) -> list[Op]:
        return [by_name[operand.name] for operand in op.operands if operand.name in by_name]

    for phi in postorder([phi for op in body.ops() for phi in used_by(op)] if phis else [], used_by):
        body.blocks[phi.block].phis.append(phi)
