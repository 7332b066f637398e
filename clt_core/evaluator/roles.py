"""Where each instruction of a function stands among its loops."""

from __future__ import annotations

from clt_core.evaluator.body import Body, Op
from clt_core.evaluator.contract import Loop
from clt_core.evaluator.graphs import Cycle


class Roles:
    """The loops of one function, and the blocks that can only end in a trap."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._loops = {cycle: Loop(self._tags(cycle)) for cycle in body.forest.cycles}
        self._doomed: set[int] = set()
        for number, block in reversed(body.blocks.items()):
            if block.terminator.opcode != "ret" and self._doomed.issuperset(body.successors[number]):
                self._doomed.add(number)

    def around(self, op: Op) -> tuple[Loop, ...]:
        return tuple(self._loops[cycle] for cycle in self._body.forest.around(op.block))

    def can_leave(self, op: Op) -> tuple[Loop, ...]:
        """The loops that a branch can leave. An assertion that fails ends a loop too, but nothing waits for that."""
        ways = set(op.targets) - self._doomed if op.is_branch else set()
        return tuple(self._loops[cycle] for cycle in self._body.forest.around(op.block) if ways - cycle.blocks)

    def guards_trap(self, op: Op) -> bool:
        return op.is_branch and op.opcode == "br" and not self._doomed.isdisjoint(op.targets)

    def _tags(self, cycle: Cycle) -> tuple[str, ...]:
        ends = [self._body.blocks[number].terminator for number in sorted(cycle.blocks)]
        return tuple(tag for end in ends if not cycle.headers.isdisjoint(end.targets) for tag in end.source.loop_tags)
