"""Provenance: a scalar that comes from shared memory or the clock carries the formula that made it.

The machine evaluates such formulas again on the other values that a read might have seen, and so runs the kernel's own
test on them. A use that no formula describes, such as an address, *pins* the value: the machine is told that the
execution depends on it exactly. Nothing takes the bits of a watched value without one or the other.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeAlias

from clt_core.values.content import Content

DEEPEST_FORMULA = 2048
# A value that the kernel keeps computing with is pinned, so that it runs at full speed again. That happens sooner if it
# comes from no wait and was never in doubt, as a launch's tag, from which real kernels work out every peer's address.
_MOST_USES, _MOST_USES_IF_CERTAIN = 512, 12


class Unknown:
    """A scalar whose bits in `mask` are not known; they are 0 in `bits`. `origin` says where they came from.

    `content` is set on a value loaded from symbolic memory, so that storing it again keeps the proof. `formula` is set
    if its known bits are watched.
    """

    __slots__ = ("bits", "content", "formula", "mask", "origin", "payload", "poison")

    def __init__(
        self,
        bits: int,
        mask: int,
        origin: str,
        *,
        poison: bool = False,
        payload: bool = False,
        content: Content | None = None,
    ) -> None:
        self.bits = bits & ~mask
        self.mask = mask
        self.origin = origin
        self.poison = poison
        self.payload = payload
        self.content = content
        self.formula: Watched | None = None


class Observation(Protocol):
    """Where a watched value enters a core: a word of one read, or one reading of the clock."""

    def pinned(self, leaf: Watched) -> None:
        """The execution depends on the exact value."""

    def compared(self, comparison: Watched) -> bool:
        """It depends on the outcome of this comparison alone. False asks for the exact values to be pinned instead."""

    def is_certain(self) -> bool:
        """Whether it was made outside any loop, and no write so far leaves its value open."""


class Comparison(functools.partial[Any]):
    """Marks a formula's function as a comparison. A compiler may or may not make a branch of one."""


class Watched:
    """A node of a formula: `function(*operands)`, or a leaf with its `observation`.

    As a scalar in a register its `value` is an int. Only as the `formula` of an Unknown is it anything else. A `closed`
    node is pinned for good, and counts as a constant from then on.
    """

    __slots__ = ("closed", "depth", "function", "observation", "operands", "pinned", "steers", "uses", "value")

    def __init__(
        self,
        value: Any,
        observation: Observation | None = None,
        function: Callable[..., Any] | None = None,
        operands: Sequence[Any] = (),
        depth: int = 0,
    ) -> None:
        self.value = value
        self.observation = observation
        self.function = function
        self.operands = operands
        self.depth = depth
        self.uses = 0
        self.pinned = self.closed = self.steers = False


Scalar: TypeAlias = int | Unknown | Watched


def formula_of(value: Any) -> Watched | None:
    formula = value if type(value) is Watched else value.formula if type(value) is Unknown else None
    return None if formula is None or formula.closed else formula


def plain(value: Any) -> Any:
    """The value without its provenance. The caller sees to it that the use is pinned or tested."""
    if type(value) is Watched:
        return value.value
    return value.formula.value if type(value) is Unknown and value.formula is not None else value


def as_scalar(formula: Watched) -> Scalar:
    value = formula.value
    if type(value) is not Unknown:
        return formula
    result = Unknown(
        value.bits, value.mask, value.origin, poison=value.poison, payload=value.payload, content=value.content
    )
    result.formula = formula
    return result


def derive(function: Callable[..., Any], *operands: Any) -> Any:
    """`function` of the operands' plain values, watched if one of them is. `function` must be pure."""
    values: list[Any] = []
    nodes: list[Any] = []
    depth = 0
    for operand in operands:
        if type(operand) is int:  # this and the next are on the path of every wait
            values.append(operand)
            nodes.append(operand)
            continue
        if type(operand) is Watched:
            value, node = operand.value, None if operand.closed else operand
        else:
            value, node = plain(operand), formula_of(operand)
        if node is not None:
            node.uses += 1
            if (node.uses >= _MOST_USES_IF_CERTAIN and _is_worn(node)) or node.depth >= DEEPEST_FORMULA:
                pin(node)
                node = None
            elif node.depth >= depth:
                depth = node.depth + 1
        values.append(value)
        nodes.append(value if node is None else node)
    result = function(*values)
    if not depth:
        return result
    formula = Watched(result, None, function, tuple(nodes), depth)
    return as_scalar(formula) if type(result) is Unknown else formula


def _is_worn(node: Watched) -> bool:
    if node.uses == _MOST_USES_IF_CERTAIN:
        return all(leaf.observation and leaf.observation.is_certain() for leaf in leaves_of(node))
    return node.uses > _MOST_USES


def pin(value: Any, *, close: bool = True) -> None:
    """The execution depends on this value exactly. Unless `close`, it may still go on to decide a branch.

    What reaches the value only through a comparison is tested, as it would be by a branch, and not pinned.
    """
    formula = formula_of(value)
    if formula is None:
        return
    comparisons: list[Watched] = []
    _pin([formula], close, comparisons if close else None)
    for node in comparisons:
        leaves = list(leaves_of(node))
        if node.closed or (not any(leaf.pinned for leaf in leaves) and _is_tested(node, leaves)):
            node.pinned = node.closed = True
        else:
            _pin([node], True, None)


def _is_tested(comparison: Watched, leaves: list[Watched]) -> bool:
    observation = leaves[0].observation if leaves else None
    return observation is not None and observation.compared(comparison)


def _pin(pending: list[Any], close: bool, comparisons: list[Watched] | None) -> None:
    """If there is a list of `comparisons`, it stops at those and adds them to it."""
    while pending:
        node = pending.pop()
        if type(node) is not Watched or node.closed or (node.pinned and not close):
            continue
        if comparisons is not None and type(node.function) is Comparison:
            comparisons.append(node)
            continue
        if node.observation is not None and not node.pinned:
            node.observation.pinned(node)
        node.pinned, node.closed = True, close
        pending += node.operands


def can_be_retested(value: Watched, uses: int) -> bool:
    """Whether so many more uses of it in a test change nothing: they do not pin it, and its leaves steer already."""
    most = _MOST_USES if value.uses >= _MOST_USES_IF_CERTAIN else _MOST_USES_IF_CERTAIN - 1
    return (value.closed or value.uses + uses <= most) and (
        value.steers or all(leaf.steers for leaf in leaves_of(value))
    )


def newly_steering(condition: Watched) -> list[Watched]:
    """The leaves behind a branch's condition that have decided no branch before."""
    pending, leaves = [condition], []
    while pending:
        node = pending.pop()
        if type(node) is Watched and not node.steers:
            node.steers = True
            if node.observation is not None:
                leaves.append(node)
            pending += node.operands
    return leaves


def leaves_of(*formulas: Watched) -> Iterator[Watched]:
    pending, visited = list(formulas), set()
    while pending:
        node = pending.pop()
        if node not in visited:
            visited.add(node)
            if node.observation is not None:
                yield node
            pending += [operand for operand in node.operands if type(operand) is Watched]
