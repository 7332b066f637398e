"""Which SSA values a function may still use, at any instruction."""

from __future__ import annotations

from collections.abc import Iterable

from clt_core.evaluator.body import Body, Op


class Liveness:
    """The textbook backward analysis, on bit sets."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._names = [*(parameter.name for parameter in body.signature.parameters), *body.definitions]
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._at_end = dict.fromkeys(body.blocks, 0)
        for block in body.blocks.values():
            for phi in block.phis:
                for source, operand in zip(phi.targets, phi.operands):
                    if operand.kind == "local":
                        self._at_end[source] |= 1 << self._numbers[operand.name]
        used = {number: self._before(block.ops, 0) for number, block in body.blocks.items()}
        defined = {number: self._results([*block.phis, *block.ops]) for number, block in body.blocks.items()}
        changed = True
        while changed:
            changed = False
            for number in reversed(body.blocks):
                at_start = (used[number] | self._at_end[number]) & ~defined[number]
                for source in body.predecessors[number]:
                    if at_start & ~self._at_end[source]:
                        self._at_end[source] |= at_start
                        changed = True

    def before(self, op: Op) -> list[str]:
        later = [other for other in self._body.blocks[op.block].ops if other.index >= op.index]
        live = self._before(later, self._at_end[op.block])
        return [name for name, bit in zip(self._names, reversed(f"{live:b}")) if bit == "1"]

    def _before(self, ops: list[Op], live: int) -> int:
        for op in reversed(ops):
            live &= ~self._results([op])
            for operand in op.operands:
                if operand.kind == "local":
                    live |= 1 << self._numbers[operand.name]
        return live

    def _results(self, ops: Iterable[Op]) -> int:
        return sum(1 << self._numbers[op.result] for op in ops if op.result is not None)
