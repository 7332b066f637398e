"""Where the RoCE or UDMA queues of a rank lie: each has a slice of four regions."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import attrs

from clt_core.plugin import Layout, Location
from clt_shmem.wire.card import Card

TABLES, ROWS = "shmem_queue_tables", "shmem_queue_rows"  # UDMA keeps its rows apart, since kernels store to them
RINGS, COMPLETIONS, WORDS, DOORBELLS = "shmem_send_rings", "shmem_completions", "shmem_queue_words", "shmem_doorbells"
INFO_SIZE = 64
_LINE = 64


class Places(NamedTuple):
    """Of one queue. Each word has a cache line of its own, unless the format keeps it in a row."""

    ring: Location
    completions: Location
    doorbell: Location
    completion_doorbell: Location
    head: Location
    tail: Location
    completion_tail: Location
    head_record: Location
    result: Location  # where an atomic puts the old value
    request_count: Location | None = None  # where the head counts slots


@attrs.frozen
class QueueMemory:
    """The sizes of a rank's `count` queues, whose rings have `depth` slots."""

    card: Card
    depth: int
    count: int

    @property
    def entries(self) -> int:
        return max(2 * self.depth, 2 * self.card.spare_entries) if self.card.spare_entries else self.depth

    @property
    def pitches(self) -> dict[str, int]:
        # A request of two slots that starts in the last one runs on, and must not reach the next ring.
        ring = (self.depth + 1) * self.card.slot_size
        return {RINGS: ring, COMPLETIONS: self.entries * self.card.entry_size, WORDS: 8 * _LINE, DOORBELLS: 2 * _LINE}

    def add_to(self, layout: Layout) -> None:
        for region, pitch in self.pitches.items():
            layout.add_region(region, self.count * pitch)
        for rank in range(layout.ranks):
            layout.fill(rank, COMPLETIONS, 0, layout.size(rank, COMPLETIONS), self.card.blank_entry)

    def places(self, rank: int, row: int) -> Places:
        pitches = self.pitches

        def line(region: str, number: int = 0) -> Location:
            return Location(rank, region, row * pitches[region] + number * _LINE)

        head, tail, completion_tail, head_record, result = (line(WORDS, number) for number in range(5))
        doorbells = line(DOORBELLS), line(DOORBELLS, 1)
        return Places(line(RINGS), line(COMPLETIONS), *doorbells, head, tail, completion_tail, head_record, result)

    def addresser(self, layout: Layout, rank: int) -> Callable[[Location], int]:
        bases = {region: layout.address(rank, region) for region in self.pitches}
        return lambda place: bases[place.region] + place.offset


def queue_number(row: int) -> int:
    return 0x100 + row
