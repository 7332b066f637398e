"""Tells an idle pass from any other by comparing the core's state, and undoes it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

import attrs

from clt_core.evaluator.contract import Recurrence, Site
from clt_core.evaluator.snapshot import ThreadSnapshot
from clt_core.machine.memory.local_buffer import LocalMemory
from clt_core.machine.memory.ranges import Cell, content_of
from clt_core.machine.memory.registers import Registers, SavedRegisters
from clt_core.machine.order.pipes import Pipes, SavedOrder
from clt_core.machine.record.recorder import CoreLog
from clt_core.machine.waits.journal import ClockReading, Look
from clt_core.values.content import Content, Undefined, pin_content
from clt_core.values.watched import Watched, leaves_of, pin

_KEPT_FOR_EACH_READ = 4  # a loop that takes longer to come back to a state counts as never doing so


class Rewindable(Protocol):
    """The thread that a core runs."""

    def snapshot(self, site: Site) -> ThreadSnapshot | None: ...
    def restore(self, snapshot: ThreadSnapshot) -> None: ...
    def loop_test(self, now: ThreadSnapshot) -> Callable[[int], bool] | None: ...
    def count_pass(self, now: ThreadSnapshot) -> None: ...


@attrs.define(eq=False)
class Checkpoint:
    """A core's state just before a look. The tracker fills in the last three fields once that is made."""

    thread: ThreadSnapshot
    order: SavedOrder
    local: tuple[list[int], list[Cell[int]]]
    fetched: list[Cell[int]]
    fetches: int
    registers: SavedRegisters
    first_action: int
    look: Look = attrs.field(init=False)
    events: int = attrs.field(init=False)  # the look's position in the journal
    readings: int = attrs.field(init=False)  # of the clock, so far


class Checkpoints:
    """Owns a core's checkpoints since it last changed anything that others can see."""

    def __init__(
        self, thread: Rewindable, log: CoreLog, pipes: Pipes, local: LocalMemory, registers: Registers
    ) -> None:
        self.thread, self._log, self._pipes, self._local, self._registers = thread, log, pipes, local, registers
        self._by_read: dict[object, list[Checkpoint]] = {}

    def clear(self) -> None:
        if self._by_read:
            self._by_read = {}
            self._local.fetched = self._registers.fetched = None

    def take(self) -> Checkpoint | None:
        """None while an operation is queued, since the thread has then run ahead of the read."""
        thread = None if self._pipes.held else self.thread.snapshot(self._log.site)
        if thread is None:
            return None
        if self._local.fetched is None:
            self.clear()
            self._local.fetched = []
        local, fetched = self._local.save(), self._local.fetched
        first_action = self._log.recorder.count
        return Checkpoint(
            thread, self._pipes.save(), local, fetched, len(fetched), self._registers.save(), first_action
        )

    def keep(self, read: object, checkpoint: Checkpoint) -> None:
        kept = self._by_read.setdefault(read, [])
        del kept[1 : 1 - _KEPT_FOR_EACH_READ]  # the first stays, since a loop around this one may come back to it
        kept.append(checkpoint)

    def recurrence(self, read: object, now: Checkpoint) -> tuple[Checkpoint, Recurrence] | None:
        """The checkpoint at this read whose state the core is in again, if there is one."""
        for earlier in reversed(self._by_read.get(read, ())):
            found = now.thread.recurrence(earlier.thread)
            if found is None or not all(map(_is_time, found.changed)) or not self._pipes.has_same_events(earlier.order):
                continue
            rewritten = self._rewritten_inputs(earlier)
            if rewritten is not None and self._registers.unchanged_since(earlier.registers):
                # The states are equal only for the values that were seen, so the pass depends on those.
                for value in (*found.carried, *found.replaced):
                    pin(value)
                pin_content(rewritten, close=True)
                return earlier, found
        return None

    def unchanged_since(self, earlier: Checkpoint) -> bool:
        """Whether all but the thread is as it was, so far as a pass from there can tell."""
        pipes = self._pipes
        if pipes.held or earlier.fetched is not self._local.fetched or not pipes.has_same_events(earlier.order):
            return False
        return self._rewritten_inputs(earlier) == [] and self._registers.unchanged_since(earlier.registers)

    def rewind(self, checkpoint: Checkpoint) -> None:
        self.thread.restore(checkpoint.thread)
        self._pipes.restore(checkpoint.order)
        self._local.restore(checkpoint.local)
        del checkpoint.fetched[checkpoint.fetches :]
        self._registers.restore(checkpoint.registers)
        for kept in self._by_read.values():
            kept[:] = [each for each in kept if each.events < checkpoint.events]

    def _rewritten_inputs(self, earlier: Checkpoint) -> Content | None:
        """What the pass found in the local buffer, used and wrote again, then and now. None if it changed any."""
        rewritten: Content = []
        for cell in earlier.fetched[earlier.fetches :]:
            if cell[4] < earlier.first_action and type(cell[2]) is not Undefined:
                now = self._local.read(cell[0], cell[1] - cell[0])
                if now != [cell]:
                    if not self._local.holds(cell[0], content_of([cell])):
                        return None
                    rewritten += content_of([cell, *now])
        return rewritten


def _is_time(value: Watched) -> bool:
    return all(type(leaf.observation) is ClockReading for leaf in leaves_of(value))
