"""Runs a kernel's own tests on what its looks would have seen, had other writes landed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from clt_core.errors import KernelFault
from clt_core.machine.waits.journal import Test
from clt_core.values.watched import Unknown, Watched

Values: TypeAlias = frozenset[Any]
"""What a formula can come to: ints, Unknowns that `comparable` gave, or `ANYTHING`."""

Results: TypeAlias = dict[tuple[Any, ...], Values]
"""The values of a node, by that node and the values of its operands."""

ANYTHING = "a fault, or one of too many values"
MOST_COMBINATIONS = 4096

_unknowns: dict[tuple[int, int], Unknown] = {}


def comparable(value: Any) -> Any:
    """One object for all Unknowns that have the same known bits, since no branch can tell those apart."""
    if type(value) is not Unknown:
        return value
    return _unknowns.setdefault((value.bits, value.mask), Unknown(value.bits, value.mask, "bytes that are not known"))


class Evaluation:
    """The values of formulas when their leaves take other values. `leaf_values` gives None for a leaf that does not.

    Where leaves have several values, the result may hold more than can really occur, but never less. Evaluations
    that differ in few leaves, as those of one long sum do, save work by sharing their `results`.
    """

    def __init__(self, leaf_values: Callable[[Watched], Values | None], results: Results | None = None) -> None:
        self._leaf_values = leaf_values
        self._results = {} if results is None else results
        self._known: dict[Watched, Values | None] = {}
        self.work = 0

    def differs(self, formula: Watched) -> Values | None:
        """None if it surely has the value that it had."""
        if formula not in self._known:
            values = self._leaf_values(formula) if formula.function is None else self._compute(formula)
            self._known[formula] = None if values is None or values == {comparable(formula.value)} else values
            self.work += 1
        return self._known[formula]

    def _compute(self, formula: Watched) -> Values | None:
        assert formula.function is not None
        changed = [self.differs(operand) if type(operand) is Watched else None for operand in formula.operands]
        if not any(changed):
            return None
        choices = [
            values or (operand.value if type(operand) is Watched else operand,)
            for operand, values in zip(formula.operands, changed)
        ]
        combinations = math.prod(map(len, choices))
        if combinations > MOST_COMBINATIONS or any(values and ANYTHING in values for values in changed):
            return frozenset([ANYTHING])
        key = formula, *changed
        if key not in self._results:
            self.work += combinations
            try:
                values = frozenset([comparable(formula.function(*row)) for row in itertools.product(*choices)])
            except (KernelFault, ArithmeticError, ValueError):
                values = frozenset([ANYTHING])
            self._results[key] = values
        return self._results[key]


class Retest:
    """Makes tests again, with one other value for each of some `leaves`. It is `Evaluation` without sets."""

    __slots__ = ("_depends", "_steps", "_tested")

    def __init__(self, tests: Iterable[Test], leaves: Iterable[Watched]) -> None:
        self._depends = dict.fromkeys(leaves, True)
        # The nodes that depend on a leaf, operands first. Each has those of its operands that do, and all their values.
        self._steps: list[tuple[Watched, Callable[..., Any], list[Watched | None], list[Any]]] = []
        self._tested = [test.formula for test in tests if self._visit(test.formula)]

    def _visit(self, node: Watched) -> bool:
        if node.function is not None and node not in self._depends:
            inputs = [each if type(each) is Watched and self._visit(each) else None for each in node.operands]
            self._depends[node] = any(inputs)
            if self._depends[node]:
                values = [each.value if type(each) is Watched else each for each in node.operands]
                self._steps.append((node, node.function, inputs, values))
        return self._depends.get(node, False)

    def form(self) -> Hashable | None:
        """Equal for tests that make the same operations on the same integers, as many cores' do. None for others."""
        number = {node: number for number, node in enumerate(self._depends)}
        steps = []
        for node, function, inputs, values in self._steps:
            if any(type(value) is not int for value in values):
                return None
            steps.append((number[node], function, *[each and number[each] for each in inputs], *values))
        return (*steps, *[(number[node], comparable(node.value)) for node in self._tested])

    def goes_another_way(self, leaves: Mapping[Watched, Any]) -> bool:
        """Whether a test has another outcome if each of these leaves has that value."""
        changed: dict[Watched | None, Any] = {}
        for leaf, value in leaves.items():
            if value != comparable(leaf.value):
                changed[leaf] = value
        nodes = changed.keys()
        try:
            for node, function, inputs, values in self._steps:
                if not nodes.isdisjoint(inputs):
                    value = function(*map(changed.get, inputs, values))
                    if value != node.value and comparable(value) != comparable(node.value):
                        changed[node] = comparable(value)
        except (KernelFault, ArithmeticError, ValueError):
            return True
        return not nodes.isdisjoint(self._tested)
