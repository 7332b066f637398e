"""The timings that are still to be tried, in the order in which they are worth trying."""

from __future__ import annotations

import functools
import heapq
import itertools
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from clt_core.machine.memory.writes import Agent, agent_of
from clt_core.machine.run.execution import Execution
from clt_core.machine.waits.choices import Alternative, ChoiceFinder, Choices
from clt_core.machine.waits.decisions import Decision, Timing
from clt_core.machine.waits.footprint import Footprint, footprint_of
from clt_core.machine.waits.journal import looks_in


class Explored:
    """Owns what is kept of an execution that has been checked: its choices, and what each core showed the others."""

    def __init__(self, execution: Execution) -> None:
        self._seed, self._ordering = execution.timing.seed, execution.waits.ordering
        self.choices = Choices()
        followed: dict[Agent, list[Decision]] = {}
        for decision in execution.waits.script.followed:
            followed.setdefault(decision.agent, []).append(decision)
        for record in execution.records:
            finder = ChoiceFinder(self.choices, record.log, self._ordering)
            finder.find(record.events, followed.get(agent_of(record.log.who), []), reads_clock=record.reads_clock)
        self.decisions = frozenset(decision for decision, _ in self.choices.made)
        # A queue's device watches memory without making reads, so what it can tell of a core is not known.
        is_comparable = not execution.watches.any and (self.choices.alternatives or execution.timing.decisions)
        self._records = {agent_of(record.log.who): record for record in execution.records} if is_comparable else {}
        self._footprints: dict[Agent, Footprint] = {}

    def timing_for(self, alternative: Alternative) -> Timing:
        """The alternative's decisions, and those of this execution that do not depend on what it changes."""
        agent, pivots, precedes = agent_of(alternative.who), alternative.pivots, self._ordering.precedes
        kept = {
            decision[:3]: decision
            for decision, after in self.choices.made
            if not (decision.agent == agent and decision.kind != "late" and decision.index >= alternative.index)
            and not any(pivot.action <= each.action and precedes(pivot, each) for pivot in pivots for each in after)
        }
        kept.update((decision[:3], decision) for decision in alternative.forced)
        return Timing(self._seed, frozenset(kept.values()))

    def differs_only_within(self, other: Explored, agent: Agent) -> bool:
        """Whether no core but this one can tell the two executions apart."""
        if any(decision.agent != agent for decision in self.decisions ^ other.decisions):
            return False
        footprint = self._footprint(agent)
        return footprint is not None and footprint == other._footprint(agent)

    @functools.cached_property
    def forced(self) -> set[frozenset[Decision]]:
        return {frozenset(alternative.forced) for alternative in self.choices.alternatives}

    def _footprint(self, agent: Agent) -> Footprint | None:
        record = self._records.get(agent)
        if record is None or record.accesses is None or record.status != "returned":
            return None
        if agent not in self._footprints:
            watched = {look.history for each in self._records.values() for look in looks_in(each.events) if look.steers}
            withdrawn = record.log.recorder.withdrawn
            accesses = [access for access in record.accesses if access.operation.action not in withdrawn]
            looks = looks_in(record.events)
            self._footprints[agent] = footprint_of(accesses, record.signals, looks, watched, self._ordering)
        return self._footprints[agent]


class Candidate(NamedTuple):
    parent: Explored
    alternative: Alternative


class Worklist:
    """Owns the candidates, and the timings that have been tried.

    Ranks and blocks repeat one another, so one candidate of each kind at each site goes before any second one.
    """

    def __init__(self) -> None:
        self._heap: list[tuple[int, bool, int, Candidate]] = []
        self._serial = itertools.count()
        self._of_kind: Counter[Hashable] = Counter()
        self._tried: set[frozenset[Decision]] = set()
        self._executions_with: dict[Decision, set[int]] = {}

    def add(self, explored: Explored, origin: Candidate | None) -> None:
        """`origin` is the candidate that led to it."""
        number = next(self._serial)
        for decision in explored.decisions:
            self._executions_with.setdefault(decision, set()).add(number)
        alternatives = explored.choices.alternatives
        if alternatives and origin and explored.differs_only_within(origin.parent, agent_of(origin.alternative.who)):
            who, known = agent_of(origin.alternative.who), origin.parent.forced
            alternatives = [
                each for each in alternatives if agent_of(each.who) == who or frozenset(each.forced) not in known
            ]
        for alternative in alternatives:
            self._of_kind[alternative.kind] += 1
            turn = self._of_kind[alternative.kind], alternative.overwrite is None, next(self._serial)
            heapq.heappush(self._heap, (*turn, Candidate(explored, alternative)))

    def peek(self) -> Timing | None:
        """The timing of the next candidate that no execution so far has covered."""
        while self._heap:
            parent, alternative = self._heap[0][-1]
            timing = parent.timing_for(alternative)
            if not self._is_covered(timing.decisions):
                return timing
            heapq.heappop(self._heap)
        return None

    def take(self, timing: Timing) -> Candidate:
        self._tried.add(timing.decisions)
        return heapq.heappop(self._heap)[-1]

    def remaining(self) -> list[Candidate]:
        return [entry[-1] for entry in sorted(self._heap)] if self.peek() else []

    def _is_covered(self, decisions: frozenset[Decision]) -> bool:
        """An execution that made all these decisions has listed every way to go on from them."""
        groups = sorted((self._executions_with.get(each, set()) for each in decisions if each.kind != "spin"), key=len)
        return decisions in self._tried or bool(groups and set.intersection(*groups))
