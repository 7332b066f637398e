"""How the trace differs from the record: fruitless passes go, waits get their kind, and releasing writes a marker."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from clt_core.ir.collective_trace import ActionKind, EdgeKind
from clt_core.machine.record.recorder import Label, Recorder
from clt_core.machine.waits.results import FoundWait


class Releaser(NamedTuple):
    """A write that released a wait. If only some of its atoms were seen, it is known to have started, and no more."""

    action: int
    kind: EdgeKind
    whole: bool


class Revisions:
    """Owns the exceptions to copying the record row by row. All its numbers are those of recorded actions."""

    def __init__(self, recorder: Recorder, waits: list[FoundWait], dropped: Set[int], unconfirmed: Set[int]) -> None:
        self._recorder, self.dropped, self.unconfirmed = recorder, dropped, unconfirmed
        self.releasers: dict[int, list[Releaser]] = {}  # of each wait
        self.markers: dict[int, int] = {}  # the sync object of each write that released a wait by landing whole
        for wait in waits:
            rank = recorder.instance_of(wait.action).rank
            releasers = self.releasers[wait.action] = []
            for write, whole in wait.releasers.items():
                kind, is_near = recorder.label_of(write.action)[0], recorder.instance_of(write.action).rank == rank
                why: EdgeKind = (
                    "queue_credit" if kind == "queue_completion" else "sync" if is_near else "remote_completion"
                )
                releasers.append(Releaser(write.action, why, whole))
                if whole and kind != "host" and write.action not in dropped:
                    self.markers[write.action] = self._flag(wait)
        self.overrides: dict[int, tuple[ActionKind, int]] = {
            wait.action: ("notify_wait", self._flag(wait)) for wait in waits
        }
        self.overrides.update(recorder.relabelled)
        self.overrides.update((action, ("unknown_device_action", -1)) for action in unconfirmed)
        for action in self.overrides.keys() & dropped:
            del self.overrides[action]

    def _flag(self, wait: FoundWait) -> int:
        place = f"{wait.buffer.rank}/{wait.buffer.name}+{wait.words[0].offset}"
        return self._recorder.sync_objects["gm_polling_flag", place]


def overridden(label: Label, new: ActionKind) -> Label:
    kind, operation, pipe = label
    is_kept = kind == "unknown_device_action" or (operation == "scalar_atomic" and new == "notify_wait")
    return label if is_kept else (new, operation, pipe)
