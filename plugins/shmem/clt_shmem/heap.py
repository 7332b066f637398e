"""The symmetric heap: the case's regions that have `heap: shmem`."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict

from clt_core.plugin import EvidenceError, Fabric, InputError, Layout, Location

HEAP = "shmem"
_MARGIN = 1 << 30  # after the last allocation, within which an address is taken for an overrun of it


def heap_span(layout: Layout, rank: int) -> tuple[int, int]:
    """The address and the size of a rank's heap."""
    heaps = layout.heaps()
    for name in heaps.keys() - {HEAP}:
        raise InputError(f"the region {heaps[name][0]!r} is in the heap {name!r}; write `heap: {HEAP}`")
    if HEAP not in heaps:
        raise InputError("there is no symmetric heap; use `profile: shmem/v1`")
    first, last = heaps[HEAP][0], heaps[HEAP][-1]
    base = layout.address(rank, first)
    return base, layout.address(rank, last) + layout.size(rank, last) - base


class Heaps:
    """Every rank's allocations during a run, by address."""

    def __init__(self, fabric: Fabric) -> None:
        self._fabric = fabric
        self.allocations: dict[int, list[tuple[int, int, str]]] = defaultdict(list)  # (address, size, name)
        for region in sorted(fabric.case.regions, key=lambda region: region.address):
            if region.heap == HEAP:
                self.allocations[region.rank].append((region.address, region.size, region.name))

    def symmetric(self, rank: int, address: int, length: int, what: str) -> Location:
        """Bytes that must lie in one allocation of that rank."""
        found = self._in_heap(rank, address, length, what)
        if found is None:
            place = self._fabric.locate(rank, address)
            lies = f"in rank {place.rank}'s {place.region}" if place else f"at {address:#x}"
            raise EvidenceError("missing_registration_evidence", f"its {what} is {lies}, not in rank {rank}'s heap")
        return found

    def anywhere(self, rank: int, address: int, length: int, what: str) -> Location:
        """Bytes that must lie in one region, as `rank` sees them."""
        if found := self._fabric.locate(rank, address, length):
            return found
        for owner in self.allocations:
            if found := self._in_heap(owner, address, length, what):
                return found
        if start := self._fabric.locate(rank, address):
            regions = self._fabric.case.regions
            size = next(each.size for each in regions if (each.rank, each.name) == (start.rank, start.region))
            raise _overrun(start, length, size, what)
        raise EvidenceError("missing_registration_evidence", f"its {what}, {address:#x}, lies in no region")

    def _in_heap(self, rank: int, address: int, length: int, what: str) -> Location | None:
        own = self.allocations[rank]
        position = bisect_right(own, address, key=lambda allocation: allocation[0]) - 1
        if position < 0 or address >= own[-1][0] + own[-1][1] + _MARGIN:
            return None
        start, size, name = own[position]
        place = Location(rank, name, address - start)
        if place.offset + length > size:
            raise _overrun(place, length, size, what)
        return place


def _overrun(start: Location, length: int, size: int, what: str) -> EvidenceError:
    return EvidenceError(
        "out_of_bounds",
        f"its {what} of {length} bytes at offset {start.offset} of rank {start.rank}'s {start.region} runs "
        f"{start.offset + length - size} bytes past its end ({size} bytes)",
    )
