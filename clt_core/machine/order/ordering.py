"""Happens-before while the kernel runs, so that a wait knows the oldest value that it could still see.

Full vector clocks would not fit 28,000 cores. A core instead keeps a chain of the moments it has learnt of; a short
clock by rank answers nearly every query, and steers an exact search for the rest.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Fenced: TypeAlias = Mapping[str, int]
"""For each pipe that writes global memory, the action up to which a core knows that its writes have finished."""

NOTHING_FENCED: Fenced = {}
OUTSIDE = -1  # the instance of a moment that belongs to no core: a host's or a queue's
_LANE_BITS = 32
_LANE_MASK = (1 << _LANE_BITS) - 1
_MOST_LANES = 64


def merge_fenced(left: Fenced, right: Fenced) -> Fenced:
    if left is right or not right:
        return left
    if not left:
        return right
    for pipe, action in right.items():
        if left.get(pipe, -1) < action:
            break
    else:
        return left
    if len(left) <= 1 and left.keys() <= right.keys() and len(right) == 1:
        return right
    return {pipe: max(left.get(pipe, -1), right.get(pipe, -1)) for pipe in {**left, **right}}


class Moment:
    """An action, and what was known to be finished when it started. `issued` is the scalar pipe's last action."""

    __slots__ = ("action", "fenced", "instance", "issued", "launch", "learnt", "rank")

    def __init__(
        self, action: int, instance: int, rank: int, launch: int, fenced: Fenced, issued: int, learnt: Learnt | None
    ) -> None:
        self.action = action
        self.instance = instance
        self.rank = rank
        self.launch = launch
        self.fenced = fenced
        self.issued = issued
        self.learnt = learnt


class Write(Moment):
    """A write of global memory. `before` holds the cells that it replaced, while it could be a flag's."""

    __slots__ = ("atomic", "before", "pipe", "seen_by")

    pipe: str | None  # None for a write that finishes before anything later issues
    atomic: bool
    before: list[Any] | None
    seen_by: tuple[int, int] | None  # (rank, launch) of a wait that it released


class HostWrite(Write):
    """`table` is the segment's offset if the bytes are a table, whose loads need no record."""

    __slots__ = ("table",)

    def __init__(self, action: int, rank: int, launch: int, learnt: Learnt | None, table: int | None = None) -> None:
        super().__init__(action, OUTSIDE, rank, launch, NOTHING_FENCED, -1, learnt)
        self.pipe, self.atomic, self.before, self.seen_by, self.table = None, False, None, None, table


class Learnt:
    """A link in a core's chain. `horizon` packs, by rank, the latest action that the chain reaches."""

    __slots__ = ("earlier", "horizon", "latest", "moments")

    def __init__(self, earlier: Learnt | None, moments: Sequence[Moment], horizon: int, latest: int) -> None:
        self.earlier = earlier
        self.moments = moments
        self.horizon = horizon
        self.latest = latest


class Ordering:
    def __init__(self, ranks: int) -> None:
        self._lanes = min(ranks, _MOST_LANES)
        self._guards = sum(1 << _LANE_BITS * (lane + 1) - 1 for lane in range(self._lanes))

    def learn(self, earlier: Learnt | None, moments: Sequence[Moment]) -> Learnt:
        horizon, latest = (earlier.horizon, earlier.latest) if earlier else (0, -1)
        merged = earlier
        for moment in moments:
            if moment.learnt is not None and moment.learnt is not merged:
                merged = moment.learnt
                horizon = self._lane_maximum(horizon, merged.horizon)
            shift = moment.rank % self._lanes * _LANE_BITS
            behind = moment.action - (horizon >> shift & _LANE_MASK)
            if behind > 0:
                horizon += behind << shift
            latest = max(latest, moment.action)
        return Learnt(earlier, moments, horizon, latest)

    def _lane_maximum(self, left: int, right: int) -> int:
        ahead = (left | self._guards) - right & self._guards
        keep = ahead - (ahead >> _LANE_BITS - 1)
        return right ^ (left ^ right) & keep

    def precedes(self, write: Write, moment: Moment) -> bool:
        """Whether `write` has finished, in every schedule, before `moment` starts."""
        if write.action < 0 or _knows(moment, write) or seen_in_earlier_launch(write, moment):
            return True
        if write.rank == moment.rank and write.launch < moment.launch and write.instance != OUTSIDE:
            return True
        shift = write.rank % self._lanes * _LANE_BITS
        pending = [moment.learnt]
        visited = set()
        while pending:
            link = pending.pop()
            if link is None or link.horizon >> shift & _LANE_MASK < write.action or link in visited:
                continue
            visited.add(link)
            pending.append(link.earlier)
            for other in link.moments:
                if other.action >= write.action:
                    if _knows(other, write):
                        return True
                    pending.append(other.learnt)
        return False


def seen_in_earlier_launch(write: Write, moment: Moment) -> bool:
    return write.seen_by is not None and write.seen_by[0] == moment.rank and write.seen_by[1] < moment.launch


def _knows(moment: Moment, write: Write) -> bool:
    if moment.action == write.action:
        return True
    if moment.instance != write.instance or write.instance == OUTSIDE:
        return False
    return write.action <= (moment.issued if write.pipe is None else moment.fenced.get(write.pipe, -1))
