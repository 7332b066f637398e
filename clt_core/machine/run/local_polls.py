"""Finds a core that polls its local buffer, which nothing else can write, in a loop that changes nothing.

That is a wait whose fetch of the flag was left outside its loop. The step limit would end it too, but only after
millions of actions, and without saying that it is a hang.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from clt_core.evaluator.contract import Site
from clt_core.evaluator.snapshot import ThreadSnapshot
from clt_core.machine.memory.local_buffer import LocalMemory
from clt_core.machine.order.pipes import Pipes, SavedOrder
from clt_core.machine.waits.checkpoints import Rewindable

_LOADS_COMPARED = 256


class _Sample(NamedTuple):
    site: Site
    thread: ThreadSnapshot
    order: SavedOrder
    rest: object


class LocalPoll:
    """Owns one sample of a core's state, taken at a local load, and compares the next few loads with it.

    `surroundings()` changes with the core's registers, and whenever it reads or changes anything outside itself.
    """

    def __init__(
        self, thread: Rewindable, pipes: Pipes, local: LocalMemory, surroundings: Callable[[], object]
    ) -> None:
        self._thread, self._pipes, self._local, self._surroundings = thread, pipes, local, surroundings
        self._sample: _Sample | None = None
        self.loads_left = _LOADS_COMPARED

    def is_endless(self, site: Site) -> bool:
        """To be asked at each local load, while there are `loads_left`."""
        self.loads_left -= 1
        sample = self._sample
        if self._pipes.held or (sample and sample.site is not site) or not (thread := self._thread.snapshot(site)):
            return False
        rest = self._surroundings(), [cell[:4] for cell in self._local.save()[1]]  # without their writers
        if sample is None:
            self._sample = _Sample(site, thread, self._pipes.save(), rest)
            return False
        if rest != sample.rest or not self._pipes.has_same_events(sample.order):
            return False
        found = thread.recurrence(sample.thread)
        return found is not None and not found.changed and not found.running_out
