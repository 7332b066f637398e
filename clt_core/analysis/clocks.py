"""Vector clocks at the few actions (anchors) where a core learns something about another.

A clock for every lane at every anchor would be quadratic in memory. So none is kept: a batch of questions is answered
by one sweep that tracks only the lanes asked about and drops each clock after its last use. If that would still exceed
the memory budget, the lanes are split over several sweeps.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

BUDGET_BYTES = 1 << 29

Question = tuple[int, int, int, int]
"""(anchor, lane, source, tag): does the action `source`, which is on `lane`, reach the anchor?"""


class CrossCoreClocks:
    """Owns the graph of anchors, and answers in batches which lanes reach them."""

    def __init__(self, lanes_behind: Callable[[int], list[tuple[int, int]]]) -> None:
        self._lanes_behind = lanes_behind
        self._parents: dict[int, tuple[int, ...]] = {}
        self._foreign: dict[int, Sequence[int]] = {}

    def add(self, anchor: int, parents: Iterable[int], foreign: Sequence[int]) -> None:
        """The anchor knows what its parent anchors know, and what is behind each of the `foreign` actions."""
        self._parents[anchor] = tuple(parent for parent in parents if parent >= 0)
        self._foreign[anchor] = foreign

    def confirmed(self, questions: Sequence[Question]) -> Iterator[int]:
        """The tags of the questions whose answer is yes."""
        if not questions:
            return
        lanes = sorted({question[1] for question in questions})
        width = len(lanes)
        if 4 * width * len(self._parents) > BUDGET_BYTES:
            width = max(1, BUDGET_BYTES // (4 * self._most_alive(self._last_uses(questions))))
        sweep_of = {lane: position // width for position, lane in enumerate(lanes)}
        sweeps: dict[int, list[Question]] = {}
        for question in questions:
            sweeps.setdefault(sweep_of[question[1]], []).append(question)
        for batch in sweeps.values():
            yield from self._sweep(batch)

    def _last_uses(self, questions: Sequence[Question]) -> dict[int, int]:
        """The anchors that the questions depend on, each with the last anchor to need its clock."""
        oldest = min(question[2] for question in questions)
        last_use = {question[0]: question[0] for question in questions}
        pending = list(last_use)
        while pending:
            anchor = pending.pop()
            for parent in self._parents[anchor]:
                if parent > oldest:
                    if parent not in last_use:
                        pending.append(parent)
                    last_use[parent] = max(anchor, last_use.get(parent, 0))
        return last_use

    @staticmethod
    def _most_alive(last_use: dict[int, int]) -> int:
        births, deaths = np.sort(list(last_use)), np.sort(list(last_use.values()))
        return int((np.arange(1, len(births) + 1) - np.searchsorted(deaths, births)).max())

    def _sweep(self, questions: Sequence[Question]) -> Iterator[int]:
        columns: dict[int, int] = {}
        asked: dict[int, list[tuple[int, int, int]]] = {}
        for anchor, lane, source, tag in questions:
            asked.setdefault(anchor, []).append((columns.setdefault(lane, len(columns)), source, tag))
        last_use = self._last_uses(questions)
        nothing = np.full(len(columns), -1, dtype=np.int32)
        alive: dict[int, NDArray[np.int32]] = {}
        for anchor in sorted(last_use):
            clock, shared = nothing, True
            for parent in self._parents[anchor]:
                other = alive.pop(parent, nothing) if last_use.get(parent) == anchor else alive.get(parent, nothing)
                if clock is nothing:
                    clock = other
                elif other is not nothing and other is not clock:
                    clock, shared = np.maximum(clock, other), False
            for action in self._foreign[anchor]:
                for lane, newest in self._lanes_behind(action):
                    column = columns.get(lane)
                    if column is not None and clock.item(column) < newest:
                        if shared:
                            clock, shared = clock.copy(), False
                        clock[column] = newest
            if last_use[anchor] > anchor:
                alive[anchor] = clock
            for column, source, tag in asked.get(anchor, ()):
                if clock.item(column) >= source:
                    yield tag
