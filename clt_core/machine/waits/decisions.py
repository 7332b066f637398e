"""Decisions that make an execution take one timing rather than another, named so that they hold across executions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeAlias

from clt_core.machine.memory.writes import Agent, WriteName

Kind: TypeAlias = Literal["see", "spin", "linger", "expire", "late"]


class Decision(NamedTuple):
    """What happens at one core's read number `index`, or for `late` at that reading of the clock.

    - `see`: of the undecided writes, the read sees `parts`. An atomic update also comes before the writes `ahead_of`
    - `spin`: the wait that begins there makes an idle pass before decisions apply, which shows where that pass leads
    - `linger`: its first idle pass stays in the trace
    - `expire`: it sees nothing new until it has run out of tries or time; `unaided` if nothing could have come
    - `late`: the clock has leapt by `cycles`
    """

    agent: Agent
    index: int  # type: ignore[assignment]
    kind: Kind
    place: tuple[int, int] = (-1, -1)  # the buffer and offset that are read
    parts: frozenset[tuple[WriteName, int]] = frozenset()
    ahead_of: frozenset[WriteName] = frozenset()
    cycles: int = 0
    unaided: bool = False


class Script:
    """Owns the decisions of one execution that are still to come, and lists those that were followed."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._waiting = {decision[:3]: decision for decision in decisions}
        self.agents = {decision.agent for decision in self._waiting.values()}
        self._holding = [decision for decision in self._waiting.values() if decision.ahead_of]
        self._held: list[Callable[[], None]] = []
        self.followed: list[Decision] = []

    def find(self, agent: Agent, index: int, kind: Kind) -> Decision | None:
        return self._waiting.get((agent, index, kind))

    def take(self, agent: Agent, index: int, kind: Kind) -> Decision | None:
        decision = self.find(agent, index, kind)
        if decision is not None:
            self.drop(decision)
            self.followed.append(decision)
        return decision

    def drop(self, decision: Decision) -> None:
        self._waiting.pop(decision[:3], None)
        if decision in self._holding:
            self._holding.remove(decision)
            held, self._held = self._held, []
            for wake in held:
                wake()

    def holder(self, name: WriteName, buffer: int, start: int, end: int, wake: Callable[[], None]) -> Decision | None:
        """An atomic update that must come before this write. If there is one, `wake` is called once it has."""
        for decision in self._holding:
            if name in decision.ahead_of and decision.place[0] == buffer and start <= decision.place[1] < end:
                self._held.append(wake)
                return decision
        return None


class Timing(NamedTuple):
    """All that picks one execution of a case: the schedule, and the decisions that are forced on it."""

    seed: int = 0
    decisions: frozenset[Decision] = frozenset()
