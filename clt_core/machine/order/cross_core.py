"""Hardware flags between the cores of one rank in one launch."""

from __future__ import annotations

from collections.abc import Callable

from clt_core.ir.collective_trace import Instance
from clt_core.machine.order.happens_before import NOTHING_FENCED, OUTSIDE, Moment, Ordering
from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.record.edges import after_sync
from clt_core.machine.record.recorder import CoreLog

_WHOLE_LAUNCH = -1


class CrossCoreFlags:
    """Owns the signals that have been sent, and the flags that are raised. A flag rises when all have signalled."""

    def __init__(self, ordering: Ordering) -> None:
        self._ordering = ordering
        self._members: dict[int, list[Instance]] = {_WHOLE_LAUNCH: []}  # by block, or the whole launch
        self._signals: dict[tuple[int, int], dict[int, list[Moment]]] = {}  # by (group, flag), then core
        self._raised: dict[tuple[int, int], list[Moment]] = {}  # by (core, flag)
        self._sleepers: dict[int, Callable[[], None]] = {}

    def join(self, who: Instance) -> None:
        for group in (_WHOLE_LAUNCH, who.block):
            self._members.setdefault(group, []).append(who)

    def signal(self, pipe: Pipe, pipes: Pipes, log: CoreLog, scope: str, flag: int, sent: list[Moment]) -> None:
        """The signal's moment is added to `sent`."""
        who, recorder = log.who, log.recorder
        sync = recorder.sync_objects["cross_core_barrier", flag]
        group = _WHOLE_LAUNCH if scope == "launch" else who.block
        signals, members = self._signals.setdefault((group, flag), {}), self._members[group]
        sent.append(pipes.signal(pipe, sync))
        signals.setdefault(who.id, []).append(sent[-1])
        if len(signals) < len(members):
            return
        moments = [signals[member.id].pop(0) for member in members]
        self._signals[group, flag] = {instance: rest for instance, rest in signals.items() if rest}
        edges = [after_sync(moment.action) for moment in moments]
        action = recorder.add_action(("barrier", "gather_cores", pipe.name), who.id, log.site, sync, edges)
        gathered = Moment(
            action, OUTSIDE, who.rank, who.launch, NOTHING_FENCED, -1, self._ordering.learn(None, moments)
        )
        for member in members:
            self._raised.setdefault((member.id, flag), []).append(gathered)
            if (wake := self._sleepers.pop(member.id, None)) and member is not who:
                wake()

    def wait(self, pipe: Pipe, pipes: Pipes, log: CoreLog, flag: int, wake: Callable[[], None]) -> str | None:
        raised = self._raised.get((log.who.id, flag))
        if not raised:
            self._sleepers[log.who.id] = wake
            return f"cross-core flag {flag}"
        gathered, sync = raised.pop(0), log.recorder.sync_objects["cross_core_barrier", flag]
        pipes.start(pipe, "barrier", "wait_cores", [after_sync(gathered.action)], sync, finishes=True)
        pipes.learn_when_issuing(gathered)
        return None

    def missing(self) -> list[tuple[int, list[Instance]]]:
        """For each flag that some cores have signalled, those that have not."""
        return [
            (flag, [who for who in self._members[group] if who.id not in signals])
            for (group, flag), signals in self._signals.items()
            if signals
        ]
