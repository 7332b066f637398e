"""Puts a card behind the RoCE or UDMA queues of every rank."""

from __future__ import annotations

from collections.abc import Callable

from clt_core.plugin import Fabric, Location, MemoryEvent
from clt_shmem.atomics import Contention
from clt_shmem.heap import Heaps
from clt_shmem.queue_memory import DOORBELLS, RINGS, WORDS, QueueMemory
from clt_shmem.work_queue import Link, WorkQueue


class Engine:
    """Owns the queues that are in use. Each is made when a core first touches it, since most never are."""

    def __init__(self, fabric: Fabric, memory: QueueMemory, link_of: Callable[[int, int], Link]) -> None:
        """`link_of` takes a rank and a row of its tables."""
        self._fabric, self._memory, self._link_of = fabric, memory, link_of
        self._heaps, self._contention = Heaps(fabric), Contention(fabric)
        self._queues: dict[tuple[int, int], WorkQueue] = {}
        self.watch(RINGS, 0, memory.pitches[RINGS], WorkQueue.ring_written)
        self.watch(DOORBELLS, 0, memory.pitches[DOORBELLS], WorkQueue.doorbell_written)
        self.watch(WORDS, 0, memory.pitches[WORDS], WorkQueue.word_touched, reads=True)

    def watch(
        self,
        region: str,
        start: int,
        pitch: int,
        tell: Callable[[WorkQueue, MemoryEvent], None],
        *,
        reads: bool = False,
    ) -> None:
        """Watches an array with an item of `pitch` bytes for each queue."""

        def touched(event: MemoryEvent) -> None:
            rank, offset = event.location.rank, event.location.offset - start
            last = min((offset + event.length - 1) // pitch, self._memory.count - 1)
            for row in range(max(offset, 0) // pitch, last + 1):
                tell(self._queue(rank, row), event)

        for rank in range(self._fabric.case.ranks):
            self._fabric.watch(Location(rank, region, start), self._memory.count * pitch, touched, reads=reads)

    def _queue(self, rank: int, row: int) -> WorkQueue:
        if (rank, row) not in self._queues:
            link = self._link_of(rank, row)
            self._queues[rank, row] = WorkQueue(self._fabric, self._memory, link, self._heaps, self._contention)
        return self._queues[rank, row]

    def finish(self) -> None:
        for _, queue in sorted(self._queues.items()):
            queue.finish()
        self._contention.finish()
