"""Happens-before while the kernel runs, so that a wait knows the oldest value that it could still see.

Full vector clocks would not fit 28,000 cores. A core instead keeps a chain of the moments it has learnt of; a short
clock by rank answers nearly every query, and steers an exact search for the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

Fenced: TypeAlias = int
"""For each pipe that accesses global memory, the action up to which a core knows that its work has finished.

Each such pipe has a lane of the integer.
"""

NOTHING_FENCED: Fenced = 0
OUTSIDE = -1  # the instance of a moment that belongs to no core: a host's or a queue's
_LANE_BITS = 32
LANE_MASK = (1 << _LANE_BITS) - 1
_MOST_LANES = 64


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


class Operation(Moment):
    """A read or write of global memory, about which one can ask whether it has finished."""

    __slots__ = ("lane", "seen_by")

    lane: int | None  # where its pipe lies in a Fenced; None if it finishes before anything later issues
    seen_by: tuple[int, int] | None  # (rank, launch) of a core that knew of it when it returned


class Landing(Moment):
    """What a core learns from some atoms of a longer write: those, and whatever came before the write."""

    __slots__ = ("atoms",)

    def __init__(self, write: Moment, atoms: frozenset[int]) -> None:
        super().__init__(
            write.action, write.instance, write.rank, write.launch, write.fenced, write.issued, write.learnt
        )
        self.atoms = atoms


class Learnt:
    """A link in a core's chain. `horizon` packs, by rank, the latest action that the chain reaches."""

    __slots__ = ("earlier", "horizon", "moments")

    def __init__(self, earlier: Learnt | None, moments: Sequence[Moment], horizon: int) -> None:
        self.earlier = earlier
        self.moments = moments
        self.horizon = horizon


class Ordering:
    """Builds the cores' chains of knowledge, and answers happens-before questions from them."""

    def __init__(self, ranks: int) -> None:
        self._lanes = min(ranks, _MOST_LANES)
        self._guards = sum(1 << _LANE_BITS * (lane + 1) - 1 for lane in range(self._lanes))
        self._pipe_lanes: dict[str, int] = {}
        self._pipe_guards = 0
        self._heard_of: set[int] = set()  # the actions outside the cores that some core or host has learnt of

    def lane_of(self, pipe: str) -> int:
        """The position of a pipe's lowest bit in a Fenced."""
        lane = self._pipe_lanes.setdefault(pipe, _LANE_BITS * len(self._pipe_lanes))
        self._pipe_guards |= 1 << lane + _LANE_BITS - 1
        return lane

    def merged(self, left: Fenced, right: Fenced) -> Fenced:
        if left == right:
            return left
        guards = self._pipe_guards
        ahead = (left | guards) - right & guards
        if ahead == guards:
            return left
        return right ^ (left ^ right) & ahead - (ahead >> _LANE_BITS - 1)

    def learn(self, earlier: Learnt | None, moments: Sequence[Moment]) -> Learnt:
        """The next link in the chain of a core or a host."""
        pending = list(moments)
        while pending:
            moment = pending.pop()
            if moment.instance == OUTSIDE and moment.action not in self._heard_of:
                self._heard_of.add(moment.action)
                if moment.learnt is not None:  # a queue has one link; a host's earlier ones have passed here
                    pending += moment.learnt.moments
        return self._link(earlier, moments)

    def causes(self, moments: Sequence[Moment]) -> Learnt:
        """What an action of a queue comes after."""
        return self._link(None, moments)

    def _link(self, earlier: Learnt | None, moments: Sequence[Moment]) -> Learnt:
        horizon = earlier.horizon if earlier else 0
        merged = earlier
        for moment in moments:
            if moment.learnt is not None and moment.learnt is not merged:
                merged = moment.learnt
                horizon = self._lane_maximum(horizon, merged.horizon)
            shift = moment.rank % self._lanes * _LANE_BITS
            behind = moment.action - (horizon >> shift & LANE_MASK)
            if behind > 0:
                horizon += behind << shift
        return Learnt(earlier, moments, horizon)

    def _lane_maximum(self, left: int, right: int) -> int:
        """The maximum of every lane at once. A lane's spare top bit survives the subtraction where left >= right."""
        ahead = (left | self._guards) - right & self._guards
        keep = ahead - (ahead >> _LANE_BITS - 1)
        return right ^ (left ^ right) & keep

    def precedes(self, first: Operation, moment: Moment, atom: int | None = None) -> bool:
        """Whether `first`, or just that atom of it, has finished before `moment` starts, under every timing."""
        if first.action < 0 or _knows(moment, first, atom):
            return True
        if first.seen_by is not None and first.seen_by[0] == moment.rank and first.seen_by[1] < moment.launch:
            return True
        if first.rank == moment.rank and first.launch < moment.launch and first.instance != OUTSIDE:
            return True
        # A completion that nobody waits for would otherwise be searched for through the whole run, at each read.
        if first.instance == OUTSIDE and moment.instance != OUTSIDE and first.action not in self._heard_of:
            return False
        shift = first.rank % self._lanes * _LANE_BITS
        pending = [moment.learnt]
        visited = set()
        while pending:
            link = pending.pop()
            if link is None or link.horizon >> shift & LANE_MASK < first.action or link in visited:
                continue
            visited.add(link)
            pending.append(link.earlier)
            for other in link.moments:
                if other.action >= first.action:
                    if _knows(other, first, atom):
                        return True
                    pending.append(other.learnt)
        return False


def _knows(moment: Moment, first: Operation, atom: int | None) -> bool:
    if moment.action == first.action:
        return type(moment) is not Landing or atom in moment.atoms
    if moment.instance != first.instance or first.instance == OUTSIDE:
        return False
    return first.action <= (moment.issued if first.lane is None else moment.fenced >> first.lane & LANE_MASK)
