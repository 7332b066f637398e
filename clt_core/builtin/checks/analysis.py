"""What the built-in checks share about one run."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from clt_core.analysis.happens_before import Order, Pair
from clt_core.builtin.checks.conflicts import Span, conflicts
from clt_core.builtin.checks.riders import riders
from clt_core.findings.wording import source_key, where, who
from clt_core.ir.collective_trace import LOCAL_BUFFER, Access, Edge, Instance
from clt_core.ir.diagnostic import Frame, Place
from clt_core.ir.run import Run

Example = TypeVar("Example")


class Analysis:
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
    def riders(self) -> dict[int, list[Span]]:
        return riders(self.trace)

    @cached_property
    def conflicts(self) -> list[tuple[int, int]]:
        """Pairs of access indexes that need an order."""
        return list(conflicts(self.trace, self.riders))

    @cached_property
    def conflicts_ordered(self) -> list[bool]:
        action_of = self.action_of
        return self.order.finishes_before([(action_of[a], action_of[b]) for a, b in self.conflicts])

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

    def landed_before_waits(self, pairs: Sequence[Pair]) -> list[bool]:
        """For each (write, wait), whether the write finishes before the wait begins to look, its release aside."""
        answers = [False] * len(pairs)
        questions: list[tuple[int, Pair]] = []
        for index, (write, wait) in enumerate(pairs):
            for edge in self.edges_into(wait):
                if edge.order != "none" and self.kind[edge.source] != "notify_record" and edge.kind != "queue_credit":
                    answers[index] |= edge.source == write and edge.order == "completion"
                    questions.append((index, (write, edge.source)))
        for (index, _), ordered in zip(questions, self.order.finishes_before([pair for _, pair in questions])):
            answers[index] |= ordered
        return answers


_analyses: WeakKeyDictionary[Run, Analysis] = WeakKeyDictionary()


def analysis_of(run: Run) -> Analysis:
    if run not in _analyses:
        _analyses[run] = Analysis(run)
    return _analyses[run]


class Tally(Generic[Example]):
    """The first example of each finding, and how often it occurred."""

    def __init__(self) -> None:
        self._examples: dict[Hashable, Example] = {}
        self._counts: dict[Hashable, int] = {}

    def add(self, key: Hashable, example: Example) -> None:
        self._examples.setdefault(key, example)
        self._counts[key] = self._counts.get(key, 0) + 1

    def __contains__(self, key: Hashable) -> bool:
        return key in self._examples

    def __iter__(self) -> Iterator[tuple[Example, int]]:
        return zip(self._examples.values(), self._counts.values())


def name_bytes(owner: int, region: str, ranges: Sequence[Span]) -> str:
    memory = "the local buffer" if region == LOCAL_BUFFER else f"rank {owner}'s {region}"
    more = f" and {len(ranges) - 1} more ranges up to {ranges[-1][1]}" if len(ranges) > 1 else ""
    return f"bytes [{ranges[0][0]}, {ranges[0][1]}){more} of {memory}"
