"""A write of global memory, with what is needed to take it back and to make it again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from clt_core.ir.collective_trace import Instance
from clt_core.machine.memory.ranges import Cell
from clt_core.machine.order.happens_before import NOTHING_FENCED, OUTSIDE, Learnt, Operation
from clt_core.values.content import Content

Agent: TypeAlias = tuple[int, int, int, int]
"""Launch, rank, block and sub-block. A host's block is -1."""

WriteName: TypeAlias = tuple[Agent, int]
"""The same in every execution that gets there: an agent's n-th write. Those of the queues that it rings count down."""


def agent_of(who: Instance) -> Agent:
    return who.launch, who.rank, who.block, who.sub_block


class Run(NamedTuple):
    """One burst of a write. For an atomic update, `content` is the operand."""

    start: int
    end: int
    content: Content


class Update(NamedTuple):
    """An atomic update: `combine(old, operand)`, on whole lanes. It is `pure` if the operand says all."""

    name: str
    lane: int
    combine: Callable[[Content, Content], Content]
    pure: bool


class Write(Operation):
    """`before` holds the cells that it replaced, and `runs` what it wrote; both only if either could be a flag."""

    __slots__ = ("atoms", "before", "changed", "name", "runs", "update")

    name: WriteName
    update: Update | None
    runs: Sequence[Run]
    before: list[Cell[Write]] | None
    changed: bool  # it did not leave all its bytes as they were
    atoms: int  # how many it spans

    def overlaps(self, start: int, end: int) -> bool:
        for low, high, _ in self.runs:  # noqa: SIM110 (every wait asks, many times)
            if low < end and high > start:
                return True
        return False

    def covers(self, start: int, end: int) -> bool:
        for low, high, _ in self.runs:  # noqa: SIM110
            if low <= start and high >= end:
                return True
        return False


Stream: TypeAlias = tuple[int, int, int, int | None] | None
"""One pipe of one block, through all launches: its writes start in order. None stands for the hosts and queues."""


def stream_of(write: Write) -> Stream:
    return None if write.instance == OUTSIDE else (*write.name[0][1:], write.lane)


class OutsideWrite(Write):
    """A write by a host or a queue."""

    __slots__ = ()

    def __init__(self, action: int, name: WriteName, learnt: Learnt | None) -> None:
        launch, rank, *_ = name[0]
        super().__init__(action, OUTSIDE, rank, launch, NOTHING_FENCED, -1, learnt)
        self.name, self.lane, self.seen_by, self.update, self.runs, self.before = name, None, None, None, (), None


class HostWrite(OutsideWrite):
    """`table` is the segment's offset if the bytes are a table, whose loads need no record."""

    __slots__ = ("table",)

    def __init__(self, action: int, name: WriteName, learnt: Learnt | None, table: int | None = None) -> None:
        super().__init__(action, name, learnt)
        self.table = table
