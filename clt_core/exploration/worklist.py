"""The timings that are still to be tried, in the order in which they are worth trying."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from clt_core.exploration.influence import Footprints, Influence
from clt_core.machine.memory.writes import Agent, agent_of
from clt_core.machine.run.execution import Execution
from clt_core.machine.waits.choices import Alternative, ChoiceFinder, Choices
from clt_core.machine.waits.decisions import Decision, Timing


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
        self.footprints = Footprints(execution, wanted=bool(self.choices.alternatives or execution.timing.decisions))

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


class Candidate(NamedTuple):
    parent: Explored
    alternative: Alternative

    @property
    def agent(self) -> Agent:
        return agent_of(self.alternative.who)


_Entry = tuple[int, bool, int, Candidate]


class Worklist:
    """Owns the candidates, and the timings that have been tried.

    Ranks and blocks repeat one another, so one candidate of each kind at each site goes before any second one.
    """

    def __init__(self) -> None:
        self._heap: list[_Entry] = []
        self._influence = Influence()
        self._represented: set[frozenset[Decision]] = set()  # timings that were tried, as their core felt them
        self._set_aside: list[_Entry] = []  # for repeating one of those, until more is known of who feels what
        self._serial = itertools.count()
        self._of_kind: Counter[Hashable] = Counter()
        self._tried: dict[frozenset[Decision], Agent] = {}  # with the core whose choice it was
        self._executions_with: dict[Decision, set[int]] = {}

    def add(self, explored: Explored, origin: Candidate | None) -> None:
        """`origin` is the candidate that led to it."""
        number = next(self._serial)
        for decision in explored.decisions:
            self._executions_with.setdefault(_outcome(decision), set()).add(number)
        if origin and self._influence.learn(origin.agent, origin.parent.footprints, explored.footprints):
            self._heap, self._set_aside = sorted(self._heap + self._set_aside), []
            self._represented = {self._influence.felt_by(agent, tried) for tried, agent in self._tried.items()}
        for alternative in explored.choices.alternatives:
            self._of_kind[alternative.kind] += 1
            turn = self._of_kind[alternative.kind], alternative.overwrite is None, next(self._serial)
            heapq.heappush(self._heap, (*turn, Candidate(explored, alternative)))

    def peek(self) -> Timing | None:
        """The timing of the next candidate that no execution so far has covered."""
        while self._heap:
            candidate = self._heap[0][-1]
            timing = candidate.parent.timing_for(candidate.alternative)
            felt = self._influence.felt_by(candidate.agent, timing.decisions)
            if self._is_covered(timing.decisions):
                heapq.heappop(self._heap)
            elif felt in self._represented or self._is_covered(felt):
                self._set_aside.append(heapq.heappop(self._heap))
            else:
                return timing
        return None

    def is_overwrite_next(self) -> bool:
        """Whether the candidate that `peek` has just found is a flag that may be overwritten."""
        return self._heap[0][-1].alternative.overwrite is not None

    def take(self, timing: Timing) -> Candidate:
        candidate = heapq.heappop(self._heap)[-1]
        self._tried[timing.decisions] = candidate.agent
        self._represented.add(self._influence.felt_by(candidate.agent, timing.decisions))
        return candidate

    def remaining(self) -> list[Candidate]:
        return [entry[-1] for entry in sorted(self._heap)] if self.peek() else []

    def _is_covered(self, decisions: frozenset[Decision]) -> bool:
        """An execution that made all these decisions has listed every way to go on from them."""
        outcomes = [_outcome(each) for each in decisions if each.kind != "spin"]
        groups = sorted((self._executions_with.get(each, set()) for each in outcomes), key=len)
        return decisions in self._tried or bool(groups and set.intersection(*groups))


def _outcome(decision: Decision) -> Decision:
    """What a read sees is all that counts. The writes that are held back only serve to bring that about."""
    return decision._replace(ahead_of=frozenset())
