"""A core's way to global memory. Moves and scalar accesses all go through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from clt_core.ir.collective_trace import AccessPath, ActionKind, Instance
from clt_core.machine.memory.global_memory import TABLE_WORD, Buffer, GlobalMemory
from clt_core.machine.memory.listeners import Listeners
from clt_core.machine.memory.ranges import Cell, Ranges
from clt_core.machine.memory.writes import HostWrite, Run, Update, Write
from clt_core.machine.order.happens_before import Operation
from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.record.edges import Edge, data_from
from clt_core.machine.record.recorder import CoreLog, Repeat
from clt_core.machine.waits.footprint import GlobalAccess
from clt_core.machine.waits.journal import Look
from clt_core.machine.waits.tracker import Tracker
from clt_core.plugin.queues import Location, MemoryEvent
from clt_core.values.content import Input, has_bytes, is_payload, is_traced, pin_content, untraced

Mode = Literal["read", "write"]
_SHORTEST_REPEAT = 32  # bytes; anything less is the padding of a flag
_LARGEST_TABLE = 1 << 20  # bytes; each word that a move takes from one is listed
_MOST_ACTIONS_COMPARED = 200_000  # a larger execution is explored too seldom for its footprints to pay


class Watches:
    """Owns the recognizers' callbacks, by the bytes that they watch, and the operations that they have been told of."""

    def __init__(self) -> None:
        self._callbacks: dict[tuple[Buffer, Mode], Listeners[Callable[[MemoryEvent], None]]] = {}
        self.operations: dict[int, Operation] = {}
        self.any = False

    def add(self, buffer: Buffer, mode: Mode, start: int, end: int, callback: Callable[[MemoryEvent], None]) -> None:
        self._callbacks.setdefault((buffer, mode), Listeners()).add(start, end, callback)
        self.any = True

    def on(self, buffer: Buffer, mode: Mode, offset: int, length: int) -> list[Callable[[MemoryEvent], None]]:
        listeners = self._callbacks.get((buffer, mode))
        return listeners.overlapping(offset, offset + length) if listeners else []

    def tell(
        self,
        operation: Operation,
        who: Instance,
        mode: Mode,
        path: AccessPath,
        buffer: Buffer,
        offset: int,
        length: int,
    ) -> None:
        for callback in self.on(buffer, mode, offset, length):
            self.operations[operation.action] = operation
            place = Location(buffer.rank, buffer.name, offset)
            callback(MemoryEvent(operation.action, mode, path, place, length, who.launch, who.rank, who.block))


class Port:
    """Decides what each of a core's global reads sees, and lands its writes. `accesses` lists both, if asked to."""

    def __init__(
        self, memory: GlobalMemory, watches: Watches, log: CoreLog, pipes: Pipes, tracker: Tracker, *, lists: bool
    ) -> None:
        self._memory, self._log, self._pipes, self._tracker = memory, log, pipes, tracker
        self.watches = watches
        self.are_tables: Callable[[Buffer, list[Cell[Write]]], bool] | None = None
        self._fetched_tables: set[tuple[object, Buffer, int]] = set()
        self.accesses: list[GlobalAccess] | None = [] if lists else None

    def find(self, address: int) -> tuple[Buffer, int] | None:
        return self._memory.find(self._log.who.rank, address)

    def unresolved(self, pipe: Pipe, operation: str, address: int) -> int:
        """An access to an address in no region. The run goes on, unless the address lies just past one."""
        self._memory.refuse_overrun(self._log.who.rank, address)
        hint = "Declare that memory under `regions`, or check the argument or table that the address came from."
        self._log.report_unknown("unresolved_gm_owner", self._memory.describe_miss(address), hint)
        self._tracker.had_effect(progress=True)
        return self._pipes.start(pipe, "unknown_device_action", operation, [])

    def look(self, pipe: Pipe, buffer: Buffer, offset: int, extent: int, cells: list[Cell[Write]]) -> Look | None:
        """Before a read, whose bytes now hold `cells`. None if they cannot be a flag: then it sees just those."""
        is_data = True
        for _, _, source, _, writer in cells:
            if has_bytes(source) and not (type(source) is Input and type(writer) is HostWrite):
                is_data = pipe is not self._pipes.scalar and self._fetches_table(buffer, offset, extent, cells)
                break
        if is_data and not self._tracker.is_scripted():
            self._tracker.read_data(buffer, offset)
            return None
        return self._tracker.look(pipe, buffer, offset, extent)

    def _fetches_table(self, buffer: Buffer, offset: int, extent: int, cells: list[Cell[Write]]) -> bool:
        """A host's table is a constant, so a sum over it needs no formula. If a core writes it, the run starts again.

        One instruction that fetches the same bytes twice may be polling them, and then it looks at them after all.
        """
        fetch = self._log.site, buffer, offset
        if buffer.rank != self._log.who.rank or buffer.size > _LARGEST_TABLE or fetch in self._fetched_tables:
            return False
        if self.are_tables is None or not self.are_tables(buffer, cells):
            return False
        self._fetched_tables.add(fetch)
        buffer.folded.update(range(offset // TABLE_WORD, (offset + extent - 1) // TABLE_WORD + 1))
        return True

    def read(
        self, pipe: Pipe, kind: ActionKind, name: str, look: Look | None, buffer: Buffer, cells: list[Cell[Write]]
    ) -> tuple[int, Operation | None]:
        """Records the read of `cells`. The operation is None if nobody will ask about its order."""
        operation = None
        if look is not None:
            operation, look.cells = look.read, cells
        elif self.watches.any or self.accesses is not None:
            operation = self._pipes.next_operation(pipe, Operation)
        if operation is not None and self.accesses is not None:
            self.note(GlobalAccess(operation, "read", buffer, [Run(cell[0], cell[1], []) for cell in cells]))
        return self._pipes.start(pipe, kind, name, data_edges(cells), -1, pipe is self._pipes.scalar), operation

    def write(
        self,
        pipe: Pipe,
        kind: ActionKind,
        name: str,
        edges: list[Edge],
        buffer: Buffer,
        runs: list[Run],
        update: Update | None = None,
    ) -> tuple[Write, str]:
        """Records and lands a write. Returns it, with the detail for its access."""
        tracker, journal = self._tracker, self._tracker.journal
        write_name = tracker.next_write(buffer, runs[0].start, runs[-1].end)
        write = self._pipes.next_operation(pipe, Write)
        write.name = write_name
        if any(is_traced(run.content) for run in runs):
            with journal.copying_to(write):
                pin_content((piece for run in runs for piece in run.content), close=False)
            runs = [Run(start, end, untraced(content)) for start, end, content in runs]
        self._pipes.start(pipe, kind, name, edges, -1, pipe is self._pipes.scalar)
        same = buffer.land(write, runs, update)
        tracker.writes += 1
        tracker.had_effect(progress=write.changed)
        self._memory.changes += write.changed
        if same and write.changed:
            self._log.recorder.repeats += repeats_of(write.action, buffer, runs, same)
        if self.accesses is not None:
            self.note(GlobalAccess(write, update.name if update else "write", buffer, runs))
        return write, update.name if update else "" if write.changed else "unchanged"

    def note(self, access: GlobalAccess) -> None:
        if self._log.recorder.count > _MOST_ACTIONS_COMPARED:
            self.accesses = None
        elif self.accesses is not None:
            self.accesses.append(access)


def view_of(look: Look) -> Ranges[Write]:
    """The bytes as a look sees them."""
    if len(look.shown) == len(look.pending):
        return look.buffer
    missing = [part for part in look.pending if part not in look.shown]
    absent = set(missing)
    return look.history.without(look.history.position_of(missing[0][0]), lambda write, atom: (write, atom) in absent)


def cells_seen(look: Look, offset: int, length: int) -> list[Cell[Write]]:
    """One run of `view_of`."""
    history, missing = look.history, look.pending[len(look.shown) :]
    if missing and history.only_atom is not None and look.shown.isdisjoint(missing):
        landed = len(history.writes) - len(missing)
        if missing[0][0] is history.writes[landed]:  # it misses just the newest writes
            return history.cells_before(landed, offset, offset + length)
    return view_of(look).read(offset, length)


def data_edges(cells: list[Cell[Write]]) -> list[Edge]:
    if len(cells) == 1:
        action = cells[0][4].action
        return [data_from(action)] if action >= 0 else []
    return [data_from(action) for action in {cell[4].action: None for cell in cells} if action >= 0]


def repeats_of(action: int, buffer: Buffer, runs: Sequence[Run], same: list[tuple[int, int]]) -> list[Repeat]:
    shortest = 1 if any(is_payload(run.content) for run in runs) else _SHORTEST_REPEAT
    return [Repeat(action, buffer.id, offset, length) for offset, length in same if length >= shortest]
