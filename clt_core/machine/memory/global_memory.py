"""Global memory: every rank's regions, found by address."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from clt_core.errors import KernelFault
from clt_core.ir.bound_case import BoundCaseIR, Region, Segment
from clt_core.machine.memory.history import History
from clt_core.machine.memory.listeners import Listeners
from clt_core.machine.memory.ranges import Cell, Ranges, content_of
from clt_core.machine.memory.writes import HostWrite, Run, Update, Write
from clt_core.plugin.dialect import Dialect
from clt_core.values.content import Concrete, Content, Fill, Input, Source, Undefined, aligned, has_bytes
from clt_core.values.lanes import same_piece

TABLE_WORD = 8
_WIDEST_LANE = 8
_NEARBY = 4096  # bytes past a region's end, within which an address is taken for an overrun of that region
_HEAP_GAP = 1 << 30  # the regions of a heap lie so far apart, and all of the gap counts


class TableWritten(Exception):
    """A core writes a host's table, whose loads so far have left no record."""

    def __init__(self, region: str, segment: int) -> None:
        super().__init__(region, segment)
        self.table = region, segment


class Buffer(Ranges[Write]):
    """One rank's copy of one region. Owns its contents, and the histories of the bytes that cores have looked at."""

    __slots__ = ("_atom_size", "_histories", "_watching", "folded", "id", "name", "rank", "region", "size")

    def __init__(self, number: int, region: Region, atom_size: int) -> None:
        never_written = Undefined(f"bytes of rank {region.rank}'s {region.name} that nothing wrote")
        super().__init__(region.size, never_written, HostWrite(-1, ((1, region.rank, -1, 0), 0), None))
        self.id, self.region, self.name, self.rank, self.size = number, region, region.name, region.rank, region.size
        self._atom_size = atom_size
        self._histories: dict[tuple[int, int], History] = {}
        self._watching: Listeners[History] = Listeners()
        self.folded: set[int] = set()  # the words that were loaded as a table, and so left no record
        for segment in region.init:
            self.preset(segment, 1)

    def preset(self, segment: Segment, launch: int) -> None:
        """Contents that are in place before anything runs."""
        if segment.size:
            writer = HostWrite(-1, ((launch, self.rank, -1, 0), 0), None, table_in(segment))
            self.write(segment.offset, self.content_from(segment, launch), writer)

    def content_from(self, segment: Segment, launch: int) -> Content:
        if segment.kind == "input":
            return [(Input(self.rank, self.name, launch, segment.data, segment.offset), segment.offset, segment.size)]
        source: Source = Fill(segment.data) if segment.kind == "fill" else Concrete(segment.data)
        return [(source, 0, segment.size)]

    def check(self, offset: int, extent: int, what: str) -> None:
        if offset + extent > self.size:
            raise KernelFault(
                "out_of_bounds",
                f"{what} of {extent} bytes at offset {offset} of rank {self.rank}'s {self.name} runs "
                f"{offset + extent - self.size} bytes past its end ({self.size} bytes)",
            )

    def history(self, start: int, end: int) -> History:
        """It is widened to whole lanes, so that an atomic update can be made again on it."""
        key = start - start % _WIDEST_LANE, min(end + -end % _WIDEST_LANE, self.size)
        history = self._histories.get(key)
        if history is None:
            history = self._histories[key] = History(self, *key, self.region.address, self._atom_size)
            self._watching.add(*key, history)
        return history

    def histories_in(self, start: int, end: int) -> list[History]:
        return self._watching.overlapping(start, end) if self._histories else []

    def is_observed(self, start: int, end: int, writer: Write) -> bool:
        """Whether these bytes, which `writer` wrote, may have been looked at or loaded as a table."""
        if type(writer) is HostWrite and writer.table is not None:
            return True
        return bool(self._histories) and self._watching.is_near(start, end)

    def land(self, write: Write, runs: Sequence[Run], update: Update | None = None) -> list[tuple[int, int]]:
        """Makes a write. Returns the (offset, length) of the stretches that it left as they were."""
        write.update = update
        replaced: list[Cell[Write]] = []
        same: list[tuple[int, int]] = []
        histories: list[History] = []
        may_be_flag, changed = False, 0
        for start, end, content in runs:
            old = self.read(start, end - start)
            if self.folded and type(write) is not HostWrite:
                self._protect_tables(old)
            if update is not None:
                content = update.combine(content_of(old), content)
            elif len(old) > 1 or len(content) > 1:
                same += _unchanged(start, content_of(old), content)
            elif same_piece(content[0], (old[0][2], start + old[0][3], end - start)):
                same.append((start, end - start))
            for piece in content:
                may_be_flag = may_be_flag or has_bytes(piece[0])
            replaced += [cell for cell in old if cell[4] is not write] if replaced else old
            self.write(start, content, write)
            changed += end - start
            if self._histories:
                histories += self._watching.overlapping(start, end)
        for _, size in same:
            changed -= size
        write.changed = changed > 0 or not same
        if may_be_flag or histories:
            write.runs, write.before, write.atoms = runs, replaced, self._count_atoms(runs)
            for history in dict.fromkeys(histories):
                history.append(write)
        else:
            write.runs, write.before, write.atoms = (), None, 0
        return same

    def _count_atoms(self, runs: Sequence[Run]) -> int:
        base, size = self.region.address, self._atom_size
        if len(runs) == 1:
            return (base + runs[0][1] - 1) // size - (base + runs[0][0]) // size + 1
        count, last = 0, -1
        for start, end, _ in sorted(runs, key=lambda run: run.start):
            first, final = max((base + start) // size, last + 1), (base + end - 1) // size
            count, last = count + max(final - first + 1, 0), max(final, last)
        return count

    def _protect_tables(self, cells: list[Cell[Write]]) -> None:
        for start, end, _, _, writer in cells:
            if type(writer) is HostWrite and writer.table is not None:
                words = range(start // TABLE_WORD, (end - 1) // TABLE_WORD + 1)
                if not self.folded.isdisjoint(words):
                    raise TableWritten(self.name, writer.table)


def table_in(segment: Segment) -> int | None:
    return segment.offset if segment.kind == "bytes" else None


def _unchanged(offset: int, old: Content, new: Content) -> list[tuple[int, int]]:
    same = []
    for was, becomes in aligned(old, new):
        if same_piece(becomes, was):
            same.append((offset, was[2]))
        offset += was[2]
    return same


class _AddressTable:
    def __init__(self, placed: Iterable[tuple[int, Buffer]]) -> None:
        ordered = sorted(placed, key=lambda pair: (pair[0], pair[1].size))
        self.starts = [start for start, _ in ordered]
        self.buffers = [buffer for _, buffer in ordered]

    def below(self, address: int) -> tuple[Buffer, int] | None:
        index = bisect_right(self.starts, address) - 1
        return (self.buffers[index], address - self.starts[index]) if index >= 0 else None


class GlobalMemory:
    """Owns every buffer, and each rank's map from addresses to them."""

    def __init__(self, case: BoundCaseIR, dialect: Dialect) -> None:
        self.buffers = [Buffer(number, region, dialect.atom_size) for number, region in enumerate(case.regions)]
        self.changes = 0  # writes by cores that changed something
        self._by_name = {(buffer.rank, buffer.name): buffer for buffer in self.buffers}
        self._mask = (1 << dialect.address_bits) - 1
        self._shared = _AddressTable(
            (buffer.region.peer_address, buffer) for buffer in self.buffers if buffer.region.peer_address is not None
        )
        private: dict[int, list[tuple[int, Buffer]]] = {}
        for buffer in self.buffers:
            if buffer.region.address != buffer.region.peer_address:
                private.setdefault(buffer.rank, []).append((buffer.region.address, buffer))
        self._own = {rank: _AddressTable(placed) for rank, placed in private.items()}
        self._maps = [  # a rank's own addresses come first
            [(table.starts, table.buffers) for table in (self._own.get(rank), self._shared) if table]
            for rank in range(case.ranks)
        ]

    def named(self, rank: int, name: str) -> Buffer:
        return self._by_name[rank, name]

    def find(self, rank: int, address: int) -> tuple[Buffer, int] | None:
        """The buffer and offset at an address, as `rank` sees it."""
        address &= self._mask
        for starts, buffers in self._maps[rank]:
            index = bisect_right(starts, address) - 1
            if index >= 0 and address - starts[index] < buffers[index].size:
                return buffers[index], address - starts[index]
        return None

    def refuse_overrun(self, rank: int, address: int) -> None:
        """For an address in no region: faults if it lies just past the end of one."""
        for table in filter(None, (self._own.get(rank), self._shared)):
            near = table.below(address & self._mask)
            if near and near[1] - near[0].size < (_HEAP_GAP if near[0].region.heap else _NEARBY):
                buffer, offset = near
                raise KernelFault(
                    "out_of_bounds",
                    f"an access at offset {offset} of rank {buffer.rank}'s {buffer.name} starts "
                    f"{offset - buffer.size} bytes past its end ({buffer.size} bytes)",
                )

    def describe_miss(self, address: int) -> str:
        text = f"the global address {address:#x} lies in no region"
        near = self._shared.below(address & self._mask)
        if near and near[1] - near[0].size < max(near[0].size, 1 << 20):
            text += f"; it is {near[1] - near[0].size} bytes past the end of rank {near[0].rank}'s {near[0].name}"
        return text
