"""The general way through a run of instructions without effects, taken when the inline expressions raise."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from clt_core.errors import KernelFault, Underdetermined
from clt_core.evaluator.access import Access, is_settled
from clt_core.evaluator.body import Op
from clt_core.evaluator.contract import Machine, Point, Site
from clt_core.evaluator.lifting import DIVISIONS, Operation
from clt_core.evaluator.operations import build_in
from clt_core.evaluator.scope import Scope
from clt_core.ir.static_kernel import Value
from clt_core.values.watched import Unknown, Watched

_NEED_A_SITE = {*DIVISIONS, "select"}


class Region:
    """Called with the values named in `inputs`, it returns those named in `outputs`.

    If it ends in a `branch`, the plain value that decides it follows.
    """

    __slots__ = ("_branch", "_constants", "_inputs", "_ops", "_outputs", "_point", "_scope", "_slots", "_steps")

    def __init__(
        self,
        scope: Scope,
        ops: Sequence[Op],
        inputs: Sequence[str],
        outputs: Sequence[str],
        branch: Op | None,
    ) -> None:
        self._scope = scope
        self._ops = ops
        self._inputs = inputs
        self._outputs = outputs
        self._branch = branch
        self._point: Point | None = None  # the branch's
        self._steps: list[tuple[Operation, list[int], Point | None]] | None = None
        self._constants: list[Any] = []
        self._slots: list[int] = []

    def _prepare(self) -> list[tuple[Operation, list[int], Point | None]]:
        """Values lie in one list: the inputs, then the results in order. Constants count back from its end."""
        scope = self._scope
        names = [*self._inputs, *(op.result for op in self._ops)]
        slots = {name: slot for slot, name in enumerate(names)}
        constants: list[Any] = []

        def slot_of(operand: Value, user: Op) -> int:
            if operand.kind == "local":
                return slots[operand.name]
            constants.append(scope.statics.value(operand, scope.body.where(user)))
            return -len(constants)

        steps = [
            (
                build_in(scope.body, op, scope.statics.addresses),
                [slot_of(operand, op) for operand in op.operands],
                scope.point(op) if op.opcode in _NEED_A_SITE else None,
            )
            for op in self._ops
        ]
        self._slots = [slots[name] for name in self._outputs]
        if self._branch is not None:
            self._slots.append(slot_of(self._branch.operands[0], self._branch))
            self._point = scope.point(self._branch)
        self._constants = [None] * len(steps) + constants[::-1]
        self._steps = steps
        return steps

    def __call__(self, access: Access, context: Site, *inputs: Any) -> list[Any]:
        machine = access.machine
        steps = self._steps if self._steps is not None else self._prepare()
        values = [*inputs, *self._constants]
        for position, value in enumerate(inputs):
            if type(value) is Watched and is_settled(value):
                values[position] = value.value
                access.drop_provenance(value)
        try:
            for position, (operation, slots, point) in enumerate(steps, len(inputs)):
                if point is not None:
                    machine.site = context[point]
                if len(slots) == 2:
                    values[position] = operation(machine, values[slots[0]], values[slots[1]])
                else:
                    values[position] = operation(machine, *map(values.__getitem__, slots))
            results = list(map(values.__getitem__, self._slots))
            if self._point is not None:
                condition = results[-1]
                if type(condition) is not int:
                    results[-1] = self._decide(machine, context[self._point], condition)
        except KernelFault as fault:
            raise fault from None  # the exception that led here is no part of it
        return results

    @staticmethod
    def _decide(machine: Machine, site: Site, condition: Watched | Unknown) -> int:
        machine.site = site
        if isinstance(condition, Unknown):
            raise Underdetermined("a branch", condition.origin)
        if not condition.closed:
            machine.branch(site, condition)
        way: int = condition.value
        return way
