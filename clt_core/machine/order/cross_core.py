"""Hardware flags between the cores of one rank in one launch."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from clt_core.machine.order.ordering import NOTHING_FENCED, OUTSIDE, Moment
from clt_core.machine.order.pipes import Pipe, Token
from clt_core.machine.record.recorder import EDGE_SHIFT, SYNC

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core

WHOLE_LAUNCH = -1


class CrossCoreFlags:
    def __init__(self) -> None:
        self.cores: list[Core] = []
        self._signals: dict[tuple[int, int], dict[int, deque[Moment]]] = {}  # by (block or WHOLE_LAUNCH, flag), core
        self._raised: dict[tuple[int, int], deque[Moment]] = {}  # by (core, flag)

    def signal(self, pipe: Pipe, core: Core, scope: str, flag: int) -> None:
        recorder = core.world.recorder
        sync = recorder.sync_objects["cross_core_barrier", flag]
        group = WHOLE_LAUNCH if scope == "launch" else core.block
        signals = self._signals.setdefault((group, flag), {})
        signals.setdefault(core.instance, deque()).append(core.pipes.signal(pipe, sync))
        if len(signals) < (len(self.cores) if group == WHOLE_LAUNCH else core.sub_blocks):
            return
        members = self._members(group)
        moments = [signals[member.instance].popleft() for member in members]
        self._signals[group, flag] = {instance: rest for instance, rest in signals.items() if rest}
        edges = [moment.action << EDGE_SHIFT | SYNC for moment in moments]
        label = recorder.labels["barrier", "gather_cores", pipe.name]
        action = recorder.add(label, core.instance, core.site, sync, edges)
        learnt = core.world.ordering.learn(None, moments)
        gathered = Moment(action, OUTSIDE, core.rank, core.launch, NOTHING_FENCED, -1, learnt)
        for member in members:
            self._raised.setdefault((member.instance, flag), deque()).append(gathered)
            if member is not core and not member.retired and member.pipes.held:
                core.world.scheduler.wake(member)

    def _members(self, group: int) -> list[Core]:
        return [core for core in self.cores if group in (WHOLE_LAUNCH, core.block)]

    def wait(self, pipe: Pipe, core: Core, flag: int) -> str | None:
        raised = self._raised.get((core.instance, flag))
        if not raised:
            return f"cross-core flag {flag}"
        gathered = raised.popleft()
        token = Token()
        token.edge = gathered.action << EDGE_SHIFT | SYNC
        core.pipes.block_on(pipe, "wait_cores", core.world.recorder.sync_objects["cross_core_barrier", flag], [token])
        core.pipes.gathered.append(gathered)
        return None

    def missing(self) -> list[tuple[int, list[Core]]]:
        """For each flag that some cores have signalled, those that have not."""
        return [
            (flag, [core for core in self._members(group) if core.instance not in signals])
            for (group, flag), signals in self._signals.items()
            if signals
        ]
