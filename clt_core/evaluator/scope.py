"""The names in one function's generated source. All are made up here: none comes from the module."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

import attrs

from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.contract import Point
from clt_core.evaluator.inline import literal
from clt_core.evaluator.inline_floats import scratch_views
from clt_core.evaluator.liveness import Liveness
from clt_core.evaluator.pass_counters import PassCounter, pass_counters
from clt_core.evaluator.plain_loops import PlainLoop, plain_loop
from clt_core.evaluator.roles import Roles
from clt_core.evaluator.statics import Statics
from clt_core.ir.static_kernel import Value
from clt_core.values.watched import plain


@attrs.frozen
class FrameLayout:
    """The Python variables that hold a function's live values at one instruction.

    For each, `counters` has the pass counter that it belongs to, if any, and `bounds` that counter's bounds, as numbers
    or as the names of variables. `names` are the values' own names, and `loop` is the innermost loop, if it is plain.
    """

    variables: tuple[str, ...]
    counters: tuple[PassCounter | None, ...]
    bounds: tuple[tuple[int | str, ...], ...]
    has_bounds: bool
    names: list[str]
    loop: PlainLoop | None

    def bounds_in(self, variables: Mapping[str, Any]) -> Sequence[Any]:
        return [bounds and _numbers(bounds, variables) for bounds in self.bounds] if self.has_bounds else self.bounds


def _numbers(bounds: tuple[int | str, ...], variables: Mapping[str, Any]) -> list[int]:
    values = (plain(variables.get(bound)) if isinstance(bound, str) else bound for bound in bounds)
    return [value for value in values if type(value) is int]


class Scope:
    """A value that is used only in its own block borrows a variable, so that suspended frames stay small."""

    def __init__(self, body: Body, statics: Statics, first_block: int, defined: Container[str]) -> None:
        """`first_block` is the number of its first block in a path, and `defined` are the module's functions."""
        self.body, self.first_block, self._defined = body, first_block, defined
        self._roles = Roles(body)
        self.counters = list(pass_counters(body, self._roles.guards_trap))
        self.statics = statics
        self.namespace: dict[str, Any] = {"Inexact": (TypeError, ArithmeticError), **scratch_views()}
        self.uses: Counter[str] = Counter()
        self.only_accessed: set[str] = set(body.definitions)  # used as the address of loads and stores, and no more
        self.plain: set[str] = set()  # sure to be plain ints
        self._lasting = {phi.result for block in body.blocks.values() for phi in block.phis}
        self._variables: dict[str, str] = {}
        self._left: Counter[str] = Counter()
        self._free: list[str] = []
        self._borrowed = 0
        self._points: dict[Op, Point] = {}
        self._published: dict[int, str] = {}
        for op in body.ops():
            self._count_uses(op)

    def _count_uses(self, op: Op) -> None:
        address = {"load": 0, "store": 1}.get(op.opcode)
        for position, operand in enumerate(op.operands):
            if operand.kind == "local":
                self.uses[operand.name] += 1
                if position != address:
                    self.only_accessed.discard(operand.name)
                definition = self.body.definitions.get(operand.name)
                block = op.targets[position] if op.opcode == "phi" else op.block
                if definition is None or definition.block != block:
                    self._lasting.add(operand.name)

    def begin_block(self) -> None:
        self._free, self._borrowed = [], 0

    def variable(self, name: str) -> str:
        variable = self._variables.get(name)
        if variable is None:
            if name in self._lasting or name not in self.body.definitions:
                variable = f"v{len(self._variables)}"
            else:
                if not self._free:
                    self._free.append(f"x{self._borrowed}")
                    self._borrowed += 1
                variable = self._free.pop()
                self._left[name] = self.uses[name]
            self._variables[name] = variable
        return variable

    def variables(self) -> list[str]:
        return list(dict.fromkeys(self._variables.values()))

    def is_fixed_around(self, name: str, op: Op) -> bool:
        """Whether `op` is in a loop, and the value comes from before that loop."""
        cycles, definition = self.body.forest.around(op.block), self.body.definitions.get(name)
        return bool(cycles) and (definition is None or definition.block not in cycles[-1].blocks)

    def done_with(self, op: Op) -> None:
        """The variables of operands that nothing else reads may be lent again."""
        for operand in op.operands:
            if operand.kind == "local" and self._left[operand.name]:
                self._left[operand.name] -= 1
                if not self._left[operand.name]:
                    self._free.append(self._variables[operand.name])

    def operand(self, value: Value, user: Op) -> str:
        if value.kind == "local":
            return self.variable(value.name)
        constant = value.bits if value.kind == "constant" else self.statics.value(value, self.body.where(user))
        return literal(constant) if isinstance(constant, int) else self.publish(constant)

    def publish(self, thing: object, prefix: str = "k") -> str:
        name = self._published.get(id(thing))
        if name is None:
            name = self._published[id(thing)] = f"{prefix}{len(self.namespace)}"
            self.namespace[name] = thing
        return name

    def point(self, op: Op) -> Point:
        if op not in self._points:
            roles, layout = self._roles, functools.cache(functools.partial(self._layout, op))
            name = op.callee or op.opcode
            self._points[op] = Point(
                self.body.frame(op), name, roles.around(op), roles.can_leave(op), roles.guards_trap(op), layout
            )
        return self._points[op]

    @functools.cached_property
    def _liveness(self) -> Liveness:
        return Liveness(self.body)

    def _layout(self, op: Op) -> FrameLayout:
        names = [name for name in self._liveness.before(op) if name in self._variables]
        counters = [next((each for each in self.counters if name in each.names), None) for name in names]
        bounds = [
            tuple(self.variable(bound.name) if bound.kind == "local" else bound.bits for bound in counter.bounds)
            if counter
            else ()
            for counter in counters
        ]
        if loop := plain_loop(self.body, self._roles, op, self._defined):
            loop = loop._replace(trail=[self.first_block + block for block in loop.trail])
        return FrameLayout(tuple(map(self.variable, names)), tuple(counters), tuple(bounds), any(bounds), names, loop)

    def site(self, op: Op) -> str:
        return f"context[{self.publish(self.point(op), 'p')}]"
