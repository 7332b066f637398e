"""A core's local buffer. Each range remembers the global reads that it came from, so that a wait can be found."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from clt_core.errors import KernelFault
from clt_core.machine.memory.ranges import Cell, Ranges, content_of
from clt_core.machine.record.geometry import footprint
from clt_core.machine.record.recorder import DATA, EDGE_SHIFT, LOCAL
from clt_core.values.content import Content, Loaded, size_of
from clt_core.values.scalars import Watched

if TYPE_CHECKING:
    from clt_core.machine.order.pipes import Pipe
    from clt_core.machine.run.core import Core
    from clt_core.machine.waits.sightings import Read

_MOST_READS = 1024


class LocalWrite(NamedTuple):
    """`shift` is set if the bytes are a plain copy of `reads[0]`: their global offset is the local one plus it.

    `stored` is the value, and its size, if the scalar pipe stored one that is being watched.
    """

    action: int
    reads: tuple[Read, ...] = ()
    shift: int | None = None
    stored: tuple[Watched, int] | None = None


class LocalRanges(Ranges[LocalWrite]):
    __slots__ = ("size",)

    size: int

    def check(self, offset: int, extent: int, what: str) -> None:
        if offset < 0 or offset + extent > self.size:
            raise KernelFault(
                "out_of_bounds",
                f"{what} of {extent} bytes at offset {offset} runs past the local buffer's end ({self.size} bytes)",
            )


def data_edges(cells: list[Cell[Any]]) -> list[int]:
    if len(cells) == 1:
        action = cells[0][4].action
        return [action << EDGE_SHIFT | DATA] if action >= 0 else []
    actions = {cell[4].action: None for cell in cells}
    return [action << EDGE_SHIFT | DATA for action in actions if action >= 0]


def reads_behind(cells: list[Cell[LocalWrite]]) -> tuple[Read, ...]:
    return tuple({read: None for cell in cells for read in cell[4].reads})[-_MOST_READS:]


class VectorOperation:
    """The local buffer as one vector operation sees it."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._action = core.world.recorder.count  # nothing else is recorded before `finish`
        self._cells: list[Cell[LocalWrite]] = []
        self._spans: dict[str, list[tuple[int, int]]] = {"read": [], "write": []}
        self._writer: LocalWrite | None = None
        self._length_at = -1  # where the recorder holds the length of a register's load
        self._reads = self._used = 0

    def read(self, address: int, length: int) -> Content:
        if not length:
            return []
        self._reads += 1
        cells = self._core.local.read(self._touch("read", address, length), length)
        self._cells += [cell for cell in cells if cell[4].action != self._action]
        if any(cell[4].reads for cell in cells):
            self._writer = None
        return Loaded(content_of(cells), self._use) if self._is_one_load() else content_of(cells)

    def _is_one_load(self) -> bool:
        return self._reads == 1 and not self._spans["write"]

    def _use(self, length: int) -> None:
        """A load fills a whole register, but lanes that a predicate then masks off cannot race with anything."""
        if self._length_at >= 0 and length > self._used:
            self._used = min(length, self._spans["read"][0][1])
            self._core.world.recorder.accesses[self._length_at] = self._used

    def write(self, address: int, content: Content) -> None:
        if content:
            if self._writer is None:
                self._writer = LocalWrite(self._action, reads_behind(self._cells) or self._core.vector_reads)
            self._core.local.write(self._touch("write", address, size_of(content)), content, self._writer)

    def _touch(self, mode: str, address: int, length: int) -> int:
        offset = self._core.local_offset(address)
        self._core.local.check(offset, length, f"a vector {mode}")
        spans = self._spans[mode]
        if spans and sum(spans[-1]) == offset:
            spans[-1] = (spans[-1][0], spans[-1][1] + length)
        else:
            spans.append((offset, length))
        return offset

    def finish(self, pipe: Pipe, reduces: bool) -> None:
        core, recorder = self._core, self._core.world.recorder
        if self._cells and not self._spans["write"]:
            core.vector_reads = reads_behind(self._cells)  # now in a register, for a later store
        only_reads = bool(self._spans["read"]) and not self._spans["write"]
        edges = data_edges(self._cells) if self._cells else []
        action = core.pipes.start(
            pipe, "local_reduce" if reduces else "local_load" if only_reads else "local_store", "vector", edges
        )
        for mode, spans in self._spans.items():
            manner = recorder.manners[mode, "vector", ""]
            for offset, length, count, stride in _evenly_spaced(spans):
                length, dimensions = footprint(length, ((count, stride),))
                recorder.accesses.fromlist([action, manner, LOCAL, offset, length, recorder.dimensions[dimensions]])
        if self._is_one_load():
            self._length_at = len(recorder.accesses) - 2


def _evenly_spaced(spans: list[tuple[int, int]]) -> list[tuple[int, int, int, int]]:
    """(offset, length, count, stride) groups that cover the spans."""
    groups: list[tuple[int, int, int, int]] = []
    for offset, length in sorted(set(spans)):
        if groups:
            first, size, count, stride = groups[-1]
            if size == length and (count == 1 or offset == first + count * stride):
                groups[-1] = (first, size, count + 1, (offset - first) // count)
                continue
        groups.append((offset, length, 1, 0))
    return groups
