"""`hcomm_c310_ctp_v1`: binds the channel tables, and hands each access of queue memory to its queue."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from clt_c310_ctp import geometry as at
from clt_c310_ctp.geometry import Geometry
from clt_c310_ctp.jetty import Jetty
from clt_c310_ctp.notes import leave_notes
from clt_c310_ctp.options import options_of
from clt_c310_ctp.records import Network
from clt_c310_ctp.tables import build_tables, region_sizes
from clt_c310_ctp.wire import CQE_BYTES, SLOT
from clt_core.plugin import Fabric, Layout, Location, MemoryEvent, known_bytes

_WORD = 4


def bind(given: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    options = options_of(given, layout.number)
    registered = build_tables(Geometry(options, layout.ranks), layout)
    entities = [layout.address(rank, at.CHANNELS) for rank in range(layout.ranks)]
    return {"options": attrs.asdict(options), "registered": registered, "entities": entities}


def attach(state: Mapping[str, Any], fabric: Fabric) -> Callable[[], None]:
    geometry = Geometry(options_of(state["options"]), fabric.case.ranks)
    return _Switch(Network(fabric, geometry, state["registered"], state["entities"])).finish


class _Switch:
    """One watch covers a whole region, and a queue has no state until a core touches it."""

    def __init__(self, network: Network) -> None:
        self._network, self._fabric, self._geometry = network, network.fabric, network.geometry
        self._jetties: dict[tuple[int, int], Jetty] = {}
        evidence = self._geometry.options.evidence
        watches: list[tuple[str, Callable[[MemoryEvent], None], bool]] = [
            (at.SEND_RINGS, self._send_ring, False),
            (at.COMPLETION_RINGS, self._completion_ring, True),
            (at.INDICES, functools.partial(self._words, at.INDICES_PITCH, at.INDEX_WORDS), True),
            (at.DOORBELLS, functools.partial(self._words, at.DOORBELLS_PITCH, at.DOORBELL_WORDS), False),
            (at.CHANNELS, functools.partial(self._words, at.ENTITY_BYTES, at.ENTITY_WORDS), evidence),
            *[(table, self._table, True) for table in at.TABLE_ROWS if evidence],
        ]
        sizes = region_sizes(self._geometry)
        for rank in range(self._geometry.ranks):
            for region, callback, reads in watches:
                self._fabric.watch(Location(rank, region, 0), sizes[region], callback, reads=reads)

    def _jetty(self, rank: int, queue: int) -> Jetty:
        if (rank, queue) not in self._jetties:
            self._jetties[rank, queue] = Jetty(self._network, rank, queue)
        return self._jetties[rank, queue]

    def _send_ring(self, event: MemoryEvent) -> None:
        for queue, start, end in _rows(event, self._geometry.send_ring_pitch):
            self._jetty(event.location.rank, queue).ring_written(event, range(start // SLOT, -(-end // SLOT)))

    def _completion_ring(self, event: MemoryEvent) -> None:
        if event.mode == "read":
            for queue, start, end in _rows(event, self._geometry.completion_ring_pitch):
                slots = range(start // CQE_BYTES, -(-end // CQE_BYTES))
                self._jetty(event.location.rank, queue).completions.ring_read(event, slots)

    def _table(self, event: MemoryEvent) -> None:
        table = event.location.region
        pitch, used = at.TABLE_ROWS[table]
        reads = self._network.table_reads.setdefault((event.rank, event.block), {})
        for row, start, end in _rows(event, pitch):
            if event.mode == "read" and start < used.stop and used.start < end:
                reads[table, row] = event.action

    def _words(self, pitch: int, words: Mapping[int, str], event: MemoryEvent) -> None:
        rank, region = event.location.rank, event.location.region
        for row, start, end in _rows(event, pitch):
            for offset, word in words.items():
                if start < offset + _WORD and offset < end:
                    jetty = self._jetty(rank, self._geometry.queue_of(row) if region == at.CHANNELS else row)
                    if event.mode == "read":
                        jetty.word_read(event, word)
                    else:
                        data = known_bytes(self._fabric.peek(Location(rank, region, row * pitch + offset), _WORD))
                        whole = data is not None and start <= offset and offset + _WORD <= end
                        jetty.word_written(event, word, int.from_bytes(data, "little") if data and whole else None)

    def finish(self) -> None:
        for jetty in self._jetties.values():
            jetty.finish()
        for transaction in self._network.transactions:
            if transaction.confirmed:
                for transfer in transaction.parts["transfer"]:
                    self._fabric.confirm(transfer)
                if self._geometry.options.evidence:
                    leave_notes(self._network, transaction)


def _rows(event: MemoryEvent, pitch: int) -> Iterator[tuple[int, int, int]]:
    """(row, start, end) of each part of an access, in a region that is an array of rows."""
    start, end = event.location.offset, event.location.offset + event.length
    for row in range(start // pitch, -(-end // pitch)):
        yield row, max(start - row * pitch, 0), min(end - row * pitch, pitch)
