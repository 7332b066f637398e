"""Finds the rows of a trace by action, and names them for a person."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from functools import cached_property

from clt_core.plugin import Frame, Place, Run
from clt_core.plugin.analysis import (
    Access,
    Edge,
    Instance,
    Order,
    Pair,
    Span,
    joined,
    source_key,
    where,
    who,
)


class Lookup:
    """Owns the indexes into one trace, and its happens-before order."""

    def __init__(self, run: Run) -> None:
        self.trace = trace = run.trace
        self.case = run.bound_case
        self.kind: Sequence[str] = trace.actions.column("kind")
        self.operation: Sequence[str] = trace.actions.column("operation")
        self.instance: Sequence[int] = trace.actions.column("instance")
        self.pipe: Sequence[str] = trace.actions.column("pipe")
        self.action_of: Sequence[int] = trace.accesses.column("action")
        self._site: Sequence[int] = trace.actions.column("site")
        self._source_ids: dict[Hashable, int] = {}

    @cached_property
    def order(self) -> Order:
        return Order(self.trace)

    @cached_property
    def flag_words(self) -> dict[int, list[Span]]:
        """The global bytes that each wait tests."""
        words: dict[int, list[Span]] = {}
        for action, offset, length in zip(*map(self.trace.waits.column, ("action", "offset", "length"))):
            words.setdefault(action, []).append((offset, offset + length))
        return {action: joined(sorted(found)) for action, found in words.items()}

    @cached_property
    def returns(self) -> dict[int, int]:
        """The `return` action of each instance that got so far."""
        return {self.instance[action]: action for action, name in enumerate(self.operation) if name == "return"}

    @cached_property
    def _sources(self) -> list[int]:
        ids = self._source_ids
        return [ids.setdefault(source_key(self.stack(site.id)), len(ids)) for site in self.trace.sites]

    def source(self, action: int) -> int:
        """One number for all actions from one source line under one chain of calls."""
        site = self._site[action]
        if site >= 0 and self.pipe[action] != "host":
            return self._sources[site]
        return -1

    def stack(self, site: int) -> tuple[Frame, ...]:
        frames = []
        while site >= 0:
            frames.append(self.trace.sites[site].frame)
            site = self.trace.sites[site].caller
        return tuple(frames)

    def actor(self, action: int) -> Instance:
        return self.trace.instances[self.instance[action]]

    def place(self, action: int, label: str = "") -> Place:
        actor = self.actor(action)
        stack = self.stack(self._site[action])
        return Place(label, actor.launch, actor.rank, actor.block, actor.sub_block, self.pipe[action], stack)

    def at(self, action: int, beside: int = -1) -> str:
        """A position in the source that tells this action from the other."""
        return where(self.place(action).stack, self.place(beside).stack if beside >= 0 else ())

    def by(self, action: int) -> str:
        return who(self.place(action))

    def accesses(self, action: int) -> list[Access]:
        return self.trace.accesses[bisect_left(self.action_of, action) : bisect_right(self.action_of, action)]

    def edges_into(self, action: int) -> list[Edge]:
        targets = self.trace.edges.column("target")
        return self.trace.edges[bisect_left(targets, action) : bisect_right(targets, action)]

    def waits_between(self, first: int, last: int) -> bool:
        """Whether the core of `first` waits for another after it, and no later than `last`."""
        waits = self._waits_for_others.get(self.instance[first], [])
        return bisect_right(waits, first) < bisect_right(waits, last)

    @cached_property
    def _waits_for_others(self) -> dict[int, list[int]]:
        waits: dict[int, list[int]] = {}
        instance = self.instance
        for source, target, order in zip(*map(self.trace.edges.column, ("source", "target", "order"))):
            if instance[source] != instance[target] and order != "none":
                waits.setdefault(instance[target], []).append(target)
        return waits

    def writers_seen_by(self, read: int) -> list[int]:
        return [edge.source for edge in self.edges_into(read) if edge.kind == "data"]

    def releasers(self, wait: int) -> list[int]:
        """The writes that released a wait. A marker follows its write directly."""
        sources = [edge.source for edge in self.edges_into(wait) if self._is_release(edge)]
        return [source - (self.kind[source] == "notify_record") for source in sources]

    def _is_release(self, edge: Edge) -> bool:
        return edge.kind not in ("program", "data") and self.kind[edge.source] != "barrier"

    def landed_before_waits(self, pairs: Sequence[Pair]) -> list[bool]:
        """For each (write, wait), whether the write finishes before the wait begins to look, its release aside."""
        answers = [False] * len(pairs)
        questions: list[tuple[int, Pair]] = []
        for index, (write, wait) in enumerate(pairs):
            for edge in self.edges_into(wait):
                if edge.order != "none" and not self._is_release(edge):
                    answers[index] |= edge.source == write and edge.order == "completion"
                    questions.append((index, (write, edge.source)))
        for (index, _), ordered in zip(questions, self.order.finishes_before([pair for _, pair in questions])):
            answers[index] |= ordered
        return answers
