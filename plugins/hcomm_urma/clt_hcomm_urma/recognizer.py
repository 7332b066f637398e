"""`hcomm_c220_urma_v1`: binds the RMA tables, and puts a device behind every doorbell in them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from clt_core.plugin import EvidenceError, Fabric, Layout, Location, MemoryEvent, known_bytes
from clt_hcomm_urma import tables
from clt_hcomm_urma.codes import ASSUMPTIONS, HINTS
from clt_hcomm_urma.options import options_of
from clt_hcomm_urma.send_queue import SendQueue, place
from clt_hcomm_urma.snapshot import Snapshot
from clt_hcomm_urma.synthetic import synthetic_links
from clt_hcomm_urma.wire import DOORBELL_BYTES, decode_doorbell


def bind(given: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    options = options_of(given, layout)
    if not options.file:
        links, queue_pairs = synthetic_links(options, layout), options.queue_pairs
        assumed = [] if "wqe_size" in given else ["roce_wqe_size"]
    else:
        snapshot = Snapshot(options.file, options, layout)
        links, queue_pairs = snapshot.links, snapshot.queue_pairs
        assumed = ["rma_snapshot_rebased"] if snapshot.rebased else []
    size = tables.table_size(layout.ranks, queue_pairs)
    layout.add_region(tables.INFO_REGION, size)
    for rank, own in enumerate(links):
        base = layout.address(rank, tables.INFO_REGION)
        layout.write(rank, tables.INFO_REGION, 0, tables.pack(rank, layout.ranks, queue_pairs, own, base))
    return {"rma": options.rma, "table_size": size, "assumptions": assumed}


def attach(state: Mapping[str, Any], fabric: Fabric) -> Callable[[], None]:
    doorbells: dict[tuple[int, int], _Doorbell] = {}
    for rank in range(fabric.case.ranks):
        data = known_bytes(fabric.peek(Location(rank, tables.INFO_REGION, 0), state["table_size"]))
        assert data is not None
        for peer, link in tables.unpack(data).items():
            for index, row in enumerate(link.queues):
                if (rank, row.doorbell) not in doorbells:
                    doorbells[rank, row.doorbell] = _Doorbell(fabric, place(fabric, rank, row.doorbell))
                queue = SendQueue(fabric, f"roce:{rank}>{peer}#{index}", rank, peer, row, link.memory)
                doorbells[rank, row.doorbell].queues[row.number] = queue

    def finish() -> None:
        for doorbell in doorbells.values():
            doorbell.finish()
        if any(doorbell.rung for doorbell in doorbells.values()):
            for name in state["assumptions"]:
                fabric.assume(name, ASSUMPTIONS[name])

    return finish


class _Doorbell:
    """A doorbell register. Real jobs share one among queues, so the word says which queue it is for."""

    def __init__(self, fabric: Fabric, location: Location) -> None:
        self.queues: dict[int, SendQueue] = {}
        self.rung: MemoryEvent | None = None
        self._fabric, self._location = fabric, location
        fabric.watch(location, DOORBELL_BYTES, self._written)

    def _written(self, event: MemoryEvent) -> None:
        self.rung = event
        try:
            if (event.location, event.length) != (self._location, DOORBELL_BYTES):
                raise EvidenceError(
                    "missing_doorbell_evidence", f"a write of {event.length} bytes is not exactly the doorbell word"
                )
            word = decode_doorbell(self._fabric.peek(self._location, DOORBELL_BYTES))
            if word.command or word.queue_number not in self.queues:
                raise EvidenceError(
                    "missing_doorbell_evidence",
                    f"command {word.command} for queue number {word.queue_number:#x} rings none of its send queues",
                )
        except EvidenceError as error:
            self._fabric.relabel(event.action, "doorbell_write", next(iter(self.queues.values())).name)
            self._report(error.code, str(error), event)
        else:
            self.queues[word.queue_number].ring(event, word.head)

    def finish(self) -> None:
        published = True
        if self.rung and self._fabric.flushes(self._location, DOORBELL_BYTES) is None:
            self._report("missing_flush_evidence", "a scalar store rang it, and never left the cache", self.rung)
            published = False
        for queue in self.queues.values():
            queue.finish(doorbell_published=published)

    def _report(self, code: str, message: str, event: MemoryEvent) -> None:
        self._fabric.report(code, f"a doorbell of rank {event.rank}: {message}", action=event.action, hint=HINTS[code])
