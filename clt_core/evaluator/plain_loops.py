"""Loops that carry nothing from pass to pass, and end on a test of one value that each pass fetches."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.composites import SCALAR_KINDS
from clt_core.evaluator.graphs import Cycle
from clt_core.evaluator.integers import Exact
from clt_core.evaluator.intrinsics import PURE_OPCODES
from clt_core.evaluator.lifting import exact_operation
from clt_core.evaluator.operations import spec_of
from clt_core.evaluator.roles import Roles

_TEST_OPCODES = {"icmp", "fcmp", "and", "or", "xor", "add", "sub", "shl", "lshr", "ashr", "trunc", "zext", "sext"}
Step = tuple[str, Exact, list[str | int]]  # a result, its operation, and the names or values of its operands


class PlainLoop(NamedTuple):
    """One pass of such a loop, from one of its instructions round to that instruction. It has only one way to go."""

    steps: int
    trail: list[int]  # the blocks that its branches lead to
    reloaded: list[str]  # pointers whose contents it does carry; they must point to private memory
    fetched: str  # the name of the value that it tests
    inputs: list[str]  # the other values in that test, once for each use; they come from before the loop
    test: list[Step]
    repeats_on: int  # this outcome of the test

    def repeats(self, inputs: Mapping[str, int], fetched: int) -> bool:
        """Raises ArithmeticError if the test gives poison."""
        values, outcome = {**inputs, self.fetched: fetched}, fetched
        for result, operation, operands in self.test:
            given = [values[each] if isinstance(each, str) else each for each in operands]
            outcome = values[result] = operation(*given)
        return outcome == self.repeats_on


def plain_loop(body: Body, roles: Roles, start: Op, defined: Container[str]) -> PlainLoop | None:
    """The innermost loop around `start`, if it is plain. `defined` are the functions that the module defines."""
    cycles = body.forest.around(start.block)
    way = _only_way(body, cycles[0], start.block) if cycles else None
    if way is None:
        return None
    phis = [phi for number in way for phi in body.blocks[number].phis]
    reloaded = [pointer for phi in phis if (pointer := _reloaded_from(body, phi, way)) is not None]
    if len(reloaded) < len(phis):
        return None
    ops = [op for number in way for op in body.blocks[number].ops]
    ops = ops[ops.index(start) :] + ops[: ops.index(start)]
    exits = [op for op in ops if op.is_branch and not roles.guards_trap(op)]
    if len(exits) != 1 or exits[0].opcode != "br":
        return None
    branch, end = exits[0], ops.index(exits[0])
    # The last pass stops at the test, so only up to there can the machine see what an intrinsic does.
    calls = [op for op in ops[:end] if op.opcode == "call" and op.callee is not None and op.callee not in defined]
    if not all(_changes_nothing(op) or op in calls for op in ops):
        return None
    test = _test_of(branch, ops[:end], {op.result for op in (*phis, *ops)})
    if test is None:
        return None
    trail = [target for source, target in way.items() if body.blocks[source].terminator.is_branch]
    steps = sum(body.blocks[number].steps for number in way)
    return PlainLoop(steps, trail, reloaded, *test, int(branch.targets[0] in way))


def _reloaded_from(body: Body, phi: Op, inside: Container[int]) -> str | None:
    """The pointer, if the phi only stands for a load that the compiler has moved to the end of the pass before."""
    pointers = set()
    for source, operand in zip(phi.targets, phi.operands):
        load = body.definition(operand)
        if load is None or load.opcode != "load" or load.operands[0].kind != "local":
            return None
        pointer, ops = body.definition(load.operands[0]), body.blocks[source].ops
        if pointer is not None and pointer.block in inside:
            return None
        if source in inside:
            is_current = load.block in inside
        else:
            is_current = load in ops and all(map(_changes_nothing, ops[ops.index(load) :]))
        if not is_current:
            return None
        pointers.add(load.operands[0].name)
    return pointers.pop() if len(pointers) == 1 else None


def _changes_nothing(op: Op) -> bool:
    return op.opcode in PURE_OPCODES or op.opcode in ("load", "br")


def _only_way(body: Body, cycle: Cycle, number: int) -> dict[int, int] | None:
    """Each block of the cycle with the next, from the block `number` on. None if the cycle forks."""
    way: dict[int, int] = {}
    while number not in way:
        onward = [target for target in body.successors[number] if target in cycle.blocks]
        if len(onward) != 1:
            return None
        way[number] = onward[0]
        number = onward[0]
    return way


def _test_of(
    branch: Op, before: Sequence[Op], inside: Container[str | None]
) -> tuple[str, list[str], list[Step]] | None:
    """The one fetched value behind the branch's condition, the condition's other inputs, and the steps to it."""
    wanted, fetched, test = {branch.operands[0].name}, [], []
    for op in reversed(before):
        if op.result is None or op.result not in wanted:
            continue
        wanted.remove(op.result)
        if op.opcode in ("load", "call"):
            fetched.append(op.result)
            continue
        if op.opcode not in _TEST_OPCODES or op.type.kind not in SCALAR_KINDS:
            return None
        operation = exact_operation(spec_of(op))
        if operation is None or any(operand.kind not in ("local", "constant") for operand in op.operands):
            return None
        wanted.update(operand.name for operand in op.operands if operand.kind == "local")
        test.append((op.result, operation, [each.name if each.kind == "local" else each.bits for each in op.operands]))
    if len(fetched) != 1 or any(name in inside for name in wanted):
        return None
    inputs = [each for *_, operands in test for each in operands if isinstance(each, str) and each in wanted]
    return fetched[0], inputs, test[::-1]
