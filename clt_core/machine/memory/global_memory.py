"""Global memory: every rank's regions, found by address."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from clt_core.errors import KernelFault
from clt_core.ir.bound_case import BoundCaseIR, Region, Segment
from clt_core.machine.memory.ranges import Cell, Ranges, clip, content_of
from clt_core.machine.order.ordering import HostWrite, Learnt, Write
from clt_core.values.content import Concrete, Content, Fill, Input, Source, Undefined

Listener = TypeVar("Listener")
TABLE_WORD = 8
_BUCKET_BITS = 7
_MOST_BUCKETS = 64


class Listeners(Generic[Listener]):
    """Who is interested in which bytes of one buffer."""

    __slots__ = ("_buckets", "_wide")

    def __init__(self) -> None:
        self._buckets: dict[int, dict[tuple[int, int, Listener], None]] = {}
        self._wide: dict[tuple[int, int, Listener], None] = {}

    def add(self, start: int, end: int, listener: Listener) -> None:
        for group in self._groups(start, end):
            group[start, end, listener] = None

    def remove(self, start: int, end: int, listener: Listener) -> None:
        for group in self._groups(start, end):
            group.pop((start, end, listener), None)

    def _groups(self, start: int, end: int) -> list[dict[tuple[int, int, Listener], None]]:
        keys = _bucket_keys(start, end)
        return [self._wide] if len(keys) > _MOST_BUCKETS else [self._buckets.setdefault(key, {}) for key in keys]

    def overlapping(self, start: int, end: int) -> list[Listener]:
        keys, buckets = _bucket_keys(start, end), self._buckets
        near = [key for key in buckets if key in keys] if len(keys) > len(buckets) else keys
        found = {
            listener: None
            for group in (self._wide, *[buckets[key] for key in near if key in buckets])
            for low, high, listener in group
            if low < end and high > start
        }
        return list(found)


def _bucket_keys(start: int, end: int) -> range:
    return range(start >> _BUCKET_BITS, (end - 1 >> _BUCKET_BITS) + 1)


class Buffer(Ranges[Write]):
    """One rank's copy of one region."""

    __slots__ = ("folded", "id", "name", "rank", "region", "size")

    def __init__(self, number: int, region: Region) -> None:
        never_written = Undefined(f"bytes of rank {region.rank}'s {region.name} that nothing wrote")
        super().__init__(region.size, never_written, HostWrite(-1, region.rank, 1, None))
        self.id, self.region, self.name, self.rank, self.size = number, region, region.name, region.rank, region.size
        self.folded: set[int] = set()  # the words that were loaded as a table, and so left no record
        for segment in region.init:
            self.fill(segment, -1, 1, None)

    def fill(self, segment: Segment, action: int, launch: int, learnt: Learnt | None) -> None:
        """The host writes a segment before `launch`."""
        source: Source
        if segment.kind == "input":
            source, offset = Input(self.rank, self.name, launch, segment.data, segment.offset), segment.offset
        else:
            source, offset = Fill(segment.data) if segment.kind == "fill" else Concrete(segment.data), 0
        table = segment.offset if segment.kind == "bytes" else None
        if segment.size:
            writer = HostWrite(action, self.rank, launch, learnt, table)
            self.write(segment.offset, [(source, offset, segment.size)], writer)

    def check(self, offset: int, extent: int, what: str) -> None:
        if offset + extent > self.size:
            raise KernelFault(
                "out_of_bounds",
                f"{what} of {extent} bytes at offset {offset} of rank {self.rank}'s {self.name} runs "
                f"{offset + extent - self.size} bytes past its end ({self.size} bytes)",
            )

    def history(self, offset: int, size: int) -> Iterator[tuple[Write, list[Cell[Write]]]]:
        """Each write of these bytes and what they then held, newest first, as far back as that was kept."""
        cells: list[Cell[Write]] = self.read(offset, size)
        while True:
            newest = (
                cells[0][4] if len(cells) == 1 else max((cell[4] for cell in cells), key=lambda write: write.action)
            )
            yield newest, cells
            if newest.before is None:
                return
            older: list[Cell[Write]] = []
            for cell in cells:
                older += clip(newest.before, cell[0], cell[1]) if cell[4] is newest else [cell]
            cells = older


class _AddressTable:
    def __init__(self, placed: Iterable[tuple[int, Buffer]]) -> None:
        ordered = sorted(placed, key=lambda pair: (pair[0], pair[1].size))
        self._starts = [start for start, _ in ordered]
        self._buffers = [buffer for _, buffer in ordered]

    def find(self, address: int) -> tuple[Buffer, int] | None:
        index = bisect_right(self._starts, address) - 1
        if index >= 0 and address - self._starts[index] < self._buffers[index].size:
            return self._buffers[index], address - self._starts[index]
        return None

    def below(self, address: int) -> tuple[Buffer, int] | None:
        index = bisect_right(self._starts, address) - 1
        return (self._buffers[index], address - self._starts[index]) if index >= 0 else None


class GlobalMemory:
    def __init__(self, case: BoundCaseIR, address_bits: int) -> None:
        self.buffers = [Buffer(number, region) for number, region in enumerate(case.regions)]
        self._by_name = {(buffer.rank, buffer.name): buffer for buffer in self.buffers}
        self._mask = (1 << address_bits) - 1
        self._shared = _AddressTable(
            (buffer.region.peer_address, buffer) for buffer in self.buffers if buffer.region.peer_address is not None
        )
        private: dict[int, list[tuple[int, Buffer]]] = {}
        for buffer in self.buffers:
            if buffer.region.address != buffer.region.peer_address:
                private.setdefault(buffer.rank, []).append((buffer.region.address, buffer))
        self._own = {rank: _AddressTable(placed) for rank, placed in private.items()}

    def named(self, rank: int, name: str) -> Buffer:
        return self._by_name[rank, name]

    def find(self, rank: int, address: int) -> tuple[Buffer, int] | None:
        """The buffer and offset at an address, as `rank` sees it."""
        address &= self._mask
        own = self._own.get(rank)
        return (own.find(address) if own else None) or self._shared.find(address)

    def describe_miss(self, address: int) -> str:
        text = f"the global address {address:#x} lies in no region"
        near = self._shared.below(address & self._mask)
        if near and near[1] - near[0].size < max(near[0].size, 1 << 20):
            text += f"; it is {near[1] - near[0].size} bytes past the end of rank {near[0].rank}'s {near[0].name}"
        return text

    def read_region(self, rank: int, name: str) -> Content:
        buffer = self.named(rank, name)
        return content_of(buffer.read(0, buffer.size))
