"""Which cores' timings the other cores can tell apart. The timings of the rest add up instead of multiplying."""

from __future__ import annotations

from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.writes import Agent, Run, agent_of
from clt_core.machine.run.execution import Execution
from clt_core.machine.waits.decisions import Decision
from clt_core.machine.waits.footprint import Audience, Conduct, Footprint, footprint_of
from clt_core.machine.waits.journal import looks_in

Group = tuple[int, ...]
"""The agents whose names begin so: a whole name for one core, or a launch and a rank for all its blocks."""


class Footprints:
    """Owns the footprints of one execution's groups, which it works out when asked."""

    def __init__(self, execution: Execution, *, wanted: bool) -> None:
        self._ordering = execution.waits.ordering
        self._watches = execution.watches
        records = execution.records if wanted else []
        self._records = {agent_of(record.log.who): record for record in records}
        self._known: dict[Group, Footprint | None] = {}

    def agree(self, other: Footprints, group: Group) -> bool:
        footprint = self._of(group)
        return footprint is not None and footprint == other._of(group)

    def _of(self, group: Group) -> Footprint | None:
        if group not in self._known:
            conduct = self._conduct(group)
            self._known[group] = conduct and footprint_of(conduct, self._audience(conduct), self._ordering)
        return self._known[group]

    def _conduct(self, group: Group) -> Conduct | None:
        members = {agent: record for agent, record in self._records.items() if agent[: len(group)] == group}
        conduct = Conduct(set(members), [], [], [])
        for record in members.values():
            if record.accesses is None or record.status != "returned":
                return None
            withdrawn = record.log.recorder.withdrawn
            conduct.accesses.extend(each for each in record.accesses if each.operation.action not in withdrawn)
            conduct.signals.extend(record.signals if len(members) == 1 else ())
            conduct.looks.extend(looks_in(record.events))
        return conduct if members else None

    def _audience(self, conduct: Conduct) -> Audience:
        """Other launches of the same rank cannot run at the same time, and so are no part of it."""
        launch, rank, *_ = min(conduct.agents)
        histories = {
            look.history
            for agent, record in self._records.items()
            if agent not in conduct.agents and (agent[0] == launch or agent[1] != rank)
            for look in looks_in(record.events)
            if look.steers or any(word.leaf.closed for word in look.words.values())
        }
        return Audience(histories, self._watches.any, self._rings)

    def _rings(self, buffer: Buffer, run: Run) -> bool:
        return bool(self._watches.on(buffer, "write", run.start, run.end - run.start))


class Influence:
    """Owns the groups that are known to have timings with different footprints."""

    def __init__(self) -> None:
        self._visible: set[Group] = set()

    def learn(self, agent: Agent, before: Footprints, after: Footprints) -> bool:
        """From two executions that differ by a decision of this agent. Returns whether it learnt anything."""
        known = len(self._visible)
        for group in (agent, agent[:2]):
            if group not in self._visible and before.agree(after, group):
                break
            self._visible.add(group)
        return len(self._visible) > known

    def felt_by(self, agent: Agent, decisions: frozenset[Decision]) -> frozenset[Decision]:
        """The decisions that can make a difference to this core, as far as is known."""
        visible = self._visible
        return frozenset(
            each
            for each in decisions
            if each.agent == agent
            or (each.agent in visible and (each.agent[:2] == agent[:2] or each.agent[:2] in visible))
        )
