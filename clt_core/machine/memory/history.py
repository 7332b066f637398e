"""The writes to some bytes that a core has looked at, in the order in which they landed in this execution."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from operator import attrgetter
from typing import Any, TypeVar

from clt_core.machine.memory.ranges import Cell, Ranges, clip, content_of
from clt_core.machine.memory.writes import Run, Stream, Write, stream_of
from clt_core.machine.order.happens_before import Operation
from clt_core.values.content import cut

Kept = TypeVar("Kept")
_ACTION = attrgetter("action")


class History:
    """Owns the list of writes to `[start, end)` of one buffer, and rebuilds what the bytes hold if some are missing."""

    __slots__ = (
        "_atom_size",
        "_base",
        "_memory",
        "_streams",
        "_worked_out",
        "end",
        "only_atom",
        "sleepers",
        "spans",
        "start",
        "writes",
    )

    def __init__(self, memory: Ranges[Write], start: int, end: int, address: int, atom_size: int) -> None:
        """`address` is the buffer's: atoms are aligned in the address space."""
        self._memory, self.start, self.end = memory, start, end
        self._base, self._atom_size = address % atom_size, atom_size
        atoms = self.atoms_in(start, end)
        self.only_atom = atoms[0] if len(atoms) == 1 else None
        self.writes: list[Write] = []
        self.spans: Collection[tuple[int, int]] = ()  # of those writes, without repeats
        self._streams: tuple[dict[Stream, int], int] | None = None  # and how many writes that index covers
        self._worked_out: dict[Hashable, Any] | None = None
        self.sleepers: tuple[Callable[[], None], ...] = ()  # to call at the next write
        found: set[Write] = set()
        cells = memory.read(start, end - start)
        while cells:
            write = cells.pop()[4]
            if write.before is not None and write not in found:
                found.add(write)
                cells += clip(write.before, start, end)
        for write in sorted(found, key=_ACTION):
            self.append(write)

    def append(self, write: Write) -> None:
        self.writes.append(write)
        for span in self.spans_of(write):
            if isinstance(self.spans, set):
                self.spans.add(span)
            elif span not in self.spans:  # a large run has a million histories, and most have one span
                self.spans = {*self.spans, span} if self.spans else (span,)
        sleepers, self.sleepers = self.sleepers, ()
        for wake in sleepers:
            wake()

    @property
    def last_of_stream(self) -> dict[Stream, int]:
        """Positions in `writes`."""
        last, done = self._streams or ({}, 0)
        for position in range(done, len(self.writes)):
            last[stream_of(self.writes[position])] = position
        self._streams = last, len(self.writes)
        return last

    def worked_out(self, key: Hashable, first: Kept) -> Kept:
        """Keeps what one wait works out about these writes for the others. Returns the `first` with that key."""
        if self._worked_out is None:
            self._worked_out = {}
        kept: Kept = self._worked_out.setdefault(key, first)
        return kept

    def position_of(self, write: Operation) -> int:
        return bisect_left(self.writes, write.action, key=_ACTION)

    def spans_of(self, write: Write) -> list[tuple[int, int]]:
        start, end = self.start, self.end
        spans = []
        for low, high, _ in write.runs:
            if low < end and high > start:
                spans.append((low if low > start else start, high if high < end else end))
        return spans

    def atoms_in(self, start: int, end: int) -> range:
        return range((self._base + start) // self._atom_size, (self._base + end - 1) // self._atom_size + 1)

    def atoms_of(self, write: Write) -> Iterable[int]:
        if self.only_atom is not None:
            return (self.only_atom,) if write.overlaps(self.start, self.end) else ()
        return dict.fromkeys(atom for span in self.spans_of(write) for atom in self.atoms_in(*span))

    def bytes_of(self, atom: int) -> tuple[int, int]:
        if atom == self.only_atom:
            return self.start, self.end
        start = atom * self._atom_size - self._base
        return max(start, self.start), min(start + self._atom_size, self.end)

    def before(self, index: int, start: int, end: int) -> Ranges[Write]:
        """What `[start, end)` held before the write at `index` and those after it."""
        later = []
        for position in range(index, len(self.writes)):
            write = self.writes[position]
            if write.overlaps(start, end):
                later.append(write)
                if write.covers(start, end):
                    break
        current = self._memory.read(start, end - start)
        held = Ranges(end, current[0][2], current[0][4])
        held.put(current)
        for write in reversed(later):
            held.put(clip(write.before or (), start, end))
        return held

    def cells_before(self, index: int, start: int, end: int) -> list[Cell[Write]]:
        """The cells of `before`. Most writes of a flag replace all of it, and have kept what it held."""
        if index == len(self.writes):
            return self._memory.read(start, end - start)
        write = self.writes[index]
        if write.before is not None and len(write.runs) == 1 and write.covers(start, end):
            return clip(write.before, start, end)
        return self.before(index, start, end).read(start, end - start)

    def without(self, index: int, missing: Callable[[Write, int], bool]) -> Ranges[Write]:
        """What the bytes hold if, of the writes from `index` on, the `missing` atoms have not landed."""
        held = self.before(index, self.start, self.end)
        for write in self.writes[index:]:
            for atom in self.atoms_of(write):
                if not missing(write, atom):
                    land(write, held, *self.bytes_of(atom))
        return held


def land(write: Write, held: Ranges[Write], start: int, end: int) -> None:
    """Makes the write again, on `[start, end)` of `held`."""
    for low, high, run in _clipped(write, start, end):
        content = cut(run.content, low - run.start, high - low)
        if write.update is not None:
            content = write.update.combine(content_of(held.read(low, high - low)), content)
        held.write(low, content, write)


def _clipped(write: Write, start: int, end: int) -> Iterator[tuple[int, int, Run]]:
    for run in write.runs:
        if run.start < end and run.end > start:
            yield max(run.start, start), min(run.end, end), run
