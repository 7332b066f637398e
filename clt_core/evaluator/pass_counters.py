"""Variables that only count a loop's passes, as the `tries` of a time-out does.

Inside its loop such a counter is only stepped, and compared with fixed bounds. So all passes between two bounds are
alike, and a wait that is to run out of tries can leap to the next bound.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence

import attrs

from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.graphs import Cycle
from clt_core.evaluator.integers import signed
from clt_core.ir.static_kernel import Value
from clt_core.values.watched import Scalar, plain

_MARGIN = 2  # steps: a pass may compare the counter before or after it steps it
_CASTS = ("zext", "sext", "trunc", "freeze")


@attrs.frozen(eq=False)
class PassCounter:
    """`names` hold the count. `bounds` leaves out those at which the kernel only traps.

    It `escapes` if code after the loop uses the count as a number.
    """

    phi: Op
    step: int
    names: frozenset[str]
    bounds: tuple[Value, ...]
    escapes: bool

    def passes_left(self, count: int, bounds: Sequence[int]) -> int | None:
        """Until the nearest bound that lies ahead, whether the kernel reads the count as signed or not."""
        width = self.phi.type.bits
        full = (1 << width) - 1
        distances = [
            distance // self.step
            for bound in bounds
            for distance in (
                (bound & full) - (count & full),
                signed(bound & full, width) - signed(count & full, width),
            )
        ]
        return min((distance for distance in distances if distance >= 0), default=None)

    def in_one_stretch(self, earlier: int, later: int, bounds: Sequence[int]) -> bool:
        """Whether the passes at these two counts compare alike."""
        width = self.phi.type.bits
        passes = signed(later - earlier & (1 << width) - 1, width) // self.step
        left = self.passes_left(earlier, bounds)
        return passes > 0 and (left is None or left > passes + _MARGIN)

    def leap(self, hurried: Container[object], count: Scalar, *bounds: Scalar) -> Scalar:
        """The count for the next pass: just short of the next bound, if this counter is among the `hurried`."""
        if self not in hurried or type(count) is not int:
            return count
        left = self.passes_left(count, [value for value in map(plain, bounds) if type(value) is int])
        skipped = max((left or 0) - _MARGIN, 0)
        return count + skipped * self.step & (1 << self.phi.type.bits) - 1


def pass_counters(body: Body, guards_trap: Callable[[Op], bool]) -> Iterator[PassCounter]:
    if not body.forest.cycles:
        return
    users: dict[str, list[Op]] = {}
    for op in body.ops():
        for operand in op.operands:
            if operand.kind == "local":
                users.setdefault(operand.name, []).append(op)
    for cycle in body.forest.cycles:
        for phi in body.blocks[min(cycle.headers)].phis if len(cycle.headers) == 1 else ():
            if (carried := _stepping(body, cycle, phi)) and (
                counter := _counter(body, cycle, phi, carried, users, guards_trap)
            ):
                yield counter


def _stepping(body: Body, cycle: Cycle, phi: Op) -> list[Op]:
    """The one addition of a constant that the back edges carry, then the phis that join it with paths that skip it."""
    carried = [body.definition(value) for source, value in zip(phi.targets, phi.operands) if source in cycle.blocks]
    headers = {header for each in body.forest.cycles for header in each.headers}
    joins: list[Op] = []
    steps: set[Op] = set()
    while carried:
        op = carried.pop()
        if op is None or op.block not in cycle.blocks:
            return []
        if op.opcode == "phi" and op.block not in headers:
            if op not in joins:
                joins.append(op)
                carried += map(body.definition, op.operands)
        elif op is not phi:
            steps.add(op)
    if len(steps) != 1 or (step := steps.pop()).opcode not in ("add", "sub") or phi.type.kind != "int":
        return []
    steps_itself = body.definition(step.operands[0]) is phi and step.operands[1].kind == "constant"
    return [step, *joins] if steps_itself and step.operands[1].bits else []


def _counter(
    body: Body, cycle: Cycle, phi: Op, carried: list[Op], users: dict[str, list[Op]], guards_trap: Callable[[Op], bool]
) -> PassCounter | None:
    def is_inside(value: Value) -> bool:
        definition = body.definition(value)
        return definition is not None and definition.block in cycle.blocks

    bounds: list[Value] = []
    after_loop: list[Value] = []
    stepping, holders, escapes = carried[0], [phi, *carried], False
    for holder in holders:  # it grows
        for user in users.get(holder.result or "", ()):
            inside = user.block in cycle.blocks
            if user in holders:
                continue
            if user.opcode in _CASTS or (user.opcode == "phi" and not inside):
                holders.append(user)
            elif user.opcode == "icmp":
                bound = user.operands[body.definition(user.operands[0]) is holder]
                if inside and is_inside(bound):
                    return None
                if not all(map(guards_trap, users.get(user.result or "", ()))):
                    (bounds if inside else after_loop).append(bound)
            elif inside:
                return None
            else:
                escapes = True
    # A comparison after the loop tells passes apart too, unless it only asks whether a bound was reached.
    step = signed(stepping.operands[1].bits, phi.type.bits) * (1 if stepping.opcode == "add" else -1)
    escapes |= not all(any(_is_near(after, bound, abs(step) * _MARGIN) for bound in bounds) for after in after_loop)
    names = frozenset(holder.result or "" for holder in holders if holder.block in cycle.blocks)
    return PassCounter(phi, step, names, tuple(dict.fromkeys(bounds)), escapes)


def _is_near(first: Value, second: Value, distance: int) -> bool:
    """A compiler turns `count >= bound` into `count > bound - 1`."""
    return first == second or (first.kind == second.kind == "constant" and abs(first.bits - second.bits) <= distance)
