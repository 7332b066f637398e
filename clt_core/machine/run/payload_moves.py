"""The moves that make up most of a large run: one contiguous piece of symbolic data, which no kernel can branch on.

Such a move is no look and raises no flag, so most of what `Mover` and `Port` ask about a move has a known answer.
These functions do what is left. Each returns False, having done nothing, if the move turns out to be of another sort.
They are not used while a recognizer watches the buffer, or while `check` follows decisions or lists accesses.
"""

from __future__ import annotations

from collections.abc import Callable

from clt_core.machine.memory.ranges import Cell
from clt_core.machine.memory.writes import Write
from clt_core.machine.record.edges import DATA, SHIFT
from clt_core.machine.record.recorder import LOCAL, RequestKind, two_accesses
from clt_core.machine.run.core import Chip, Core
from clt_core.machine.run.moves import update_of
from clt_core.plugin.device import Atomic
from clt_core.values.content import Input, Reduction, Source, Undefined, has_bytes

PayloadMove = Callable[[Core, int], bool]
"""Takes the address in global memory."""

_READ = RequestKind("ldst", "read", True)


def _is_symbolic(source: Source) -> bool:
    return not source.data if type(source) is Input else type(source) is Reduction and not has_bytes(source)


def payload_load(chip: Chip, name: str, destination: int, length: int) -> PayloadMove:
    """`destination` is an offset, and the move fits the local buffer there."""
    recorder, find, watches = chip.recorder, chip.memory.find, chip.watches
    add_accesses = recorder.accesses.frombytes
    reads, writes = recorder.access_kinds["read", "dma", ""], recorder.access_kinds["write", "dma", ""]

    def load(core: Core, address: int) -> bool:
        found = find(core.rank, address)
        if found is None:
            return False
        buffer, offset = found
        _, end, source, shift, writer = buffer.cell_at(offset)
        if offset + length > end or not _is_symbolic(source):
            return False
        if watches.any and watches.on(buffer, "read", offset, length):
            return False
        core.tracker.read_data(buffer, offset)
        pipes, is_remote = core.pipes, buffer.rank != core.rank
        edges = [writer.action << SHIFT | DATA] if writer.action >= 0 else []
        action = pipes.start(pipes[name], "ldst_load" if is_remote else "local_load", "gm_to_local", edges)
        core.local.write(destination, [(source, offset + shift, length)], action)
        add_accesses(
            two_accesses(action, reads, buffer.id, offset, length, 0, action, writes, LOCAL, destination, length, 0)
        )
        if is_remote:
            recorder.add_request(action, _READ, buffer.id, offset, length, address)
        return True

    return load


def payload_store(chip: Chip, name: str, start: int, length: int, atomic: Atomic | None) -> PayloadMove:
    """`start` is an offset, and the move fits the local buffer there."""
    recorder, memory, watches = chip.recorder, chip.memory, chip.watches
    add_accesses = recorder.accesses.frombytes
    update = update_of(atomic) if atomic else None
    detail = update.name if update else ""
    reads = recorder.access_kinds["read", "dma", ""]
    writes = recorder.access_kinds["atomic" if atomic else "write", "dma", detail]
    request = RequestKind("ldst", "write", True, detail)
    reduced = _Reductions(atomic, length) if atomic else None

    def store(core: Core, address: int) -> bool:
        found = memory.find(core.rank, address)
        _, end, source, shift, loader = core.local.cell_at(start)
        if found is None or start + length > end or not _is_symbolic(source):
            return False
        buffer, offset = found
        shift += start - offset
        old = buffer.cell_at(offset)
        if offset + length > old[1] or buffer.is_observed(offset, offset + length, old[4]):
            return False
        if reduced is not None:
            result = reduced.of(old, source, shift, offset)
            if result is None:
                return False
            source, shift = result
        elif type(old[2]) is not Undefined and old[3] == shift and old[2] == source:
            return False  # it changes nothing
        if watches.any and watches.on(buffer, "write", offset, length):
            return False
        pipes, is_remote = core.pipes, buffer.rank != core.rank
        write = pipes.next_operation(pipes[name], Write)
        write.name = core.tracker.wrote_data(buffer, offset)
        write.update, write.runs, write.before, write.changed, write.atoms = update, (), None, True, 0
        kind = "ldst_store" if is_remote else "local_reduce" if atomic else "local_store"
        action = pipes.start(pipes[name], kind, "local_to_gm", [loader << SHIFT | DATA] if loader >= 0 else [])  # type: ignore[arg-type]
        buffer.write(offset, [(source, offset + shift, length)], write)
        memory.changes += 1
        add_accesses(two_accesses(action, reads, LOCAL, start, length, 0, action, writes, buffer.id, offset, length, 0))
        if is_remote:
            recorder.assume("remote_write_visible")
            recorder.add_request(action, request, buffer.id, offset, length, address)
        return True

    return store


class _Reductions:
    """Chunk after chunk of a loop reduces the same two sources, and so gives further bytes of one result."""

    def __init__(self, atomic: Atomic, length: int) -> None:
        self._combine, self._lane, self._length = update_of(atomic).combine, atomic.dtype.size, length
        self._last: tuple[Source, int, Source, int, tuple[Source, int]] | None = None

    def of(self, old: Cell[Write], source: Source, shift: int, offset: int) -> tuple[Source, int] | None:
        """The source and the shift of the result at `offset`, if it is one symbolic piece."""
        last, (_, _, total, total_shift, _) = self._last, old
        if offset % self._lane:
            return None
        if last is not None and last[0] is total and last[1] == total_shift and last[2] is source and last[3] == shift:
            return last[4]
        if not _is_symbolic(total) or total_shift % self._lane or shift % self._lane:
            return None
        length = self._length
        pieces = self._combine([(total, offset + total_shift, length)], [(source, offset + shift, length)])
        result, at, size = pieces[0]
        if size != length or type(result) is not Reduction or has_bytes(result):
            return None
        self._last = total, total_shift, source, shift, (result, at - offset)
        return self._last[4]
