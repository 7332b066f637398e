"""Tables dumped from a real job. Queues keep their addresses; buffers become the case's regions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from clt_core.plugin import InputError, Layout, YamlFile
from clt_hcomm_urma.options import Options
from clt_hcomm_urma.tables import MEMORY_KINDS, UNREGISTERED, Link, Memory, Queue
from clt_hcomm_urma.wire import DOORBELL_BYTES

_LINE = 64
_Keys = list[str | int]


class Snapshot:
    """Reading one adds its regions to the layout. `links` holds each rank's, by peer."""

    def __init__(self, name: str, options: Options, layout: Layout) -> None:
        self._file: YamlFile = layout.read(name, "rma_snapshot")
        self._options = options
        self._layout = layout
        self.rebased = False
        ranks = self._file["ranks"]
        numbers = [entry["rank"] for entry in ranks]
        if sorted(numbers) != list(range(layout.ranks)):
            raise self._file.error(
                ["ranks"], f"the ranks are {numbers}, but the case has {layout.ranks}; list each once, or use --ranks"
            )
        self.queue_pairs = next((len(peer["queues"]) for entry in ranks for peer in entry["peers"]), 1)
        self.links = [self._rank(numbers.index(rank), rank) for rank in range(layout.ranks)]

    def _rank(self, position: int, rank: int) -> dict[int, Link]:
        links: dict[int, Link] = {}
        heads: dict[Queue, int] = {}
        for index, entry in enumerate(self._file["ranks"][position]["peers"]):
            keys: _Keys = ["ranks", position, "peers", index]
            peer = entry["peer"]
            if peer == rank or peer >= self._layout.ranks or peer in links:
                raise self._file.error([*keys, "peer"], f"list each of the other ranks at most once; this is {peer}")
            if len(entry["queues"]) != self.queue_pairs:
                raise self._file.error(
                    [*keys, "queues"], f"every peer needs the same number of queues; the first has {self.queue_pairs}"
                )
            queues = tuple(Queue(*(row[name] for name in Queue._fields)) for row in entry["queues"])
            heads.update((queue, row.get("head", 0)) for queue, row in zip(queues, entry["queues"]))
            memory = tuple(
                self._memory(entry.get(kind), kind, rank if kind.startswith("local") else peer, [*keys, kind])
                for kind in MEMORY_KINDS
            )
            links[peer] = Link(queues, memory)
        self._check_apart([queue for link in links.values() for queue in link.queues], ["ranks", position])
        self._place(rank, heads, ["ranks", position])
        return links

    def _memory(self, row: Mapping[str, Any] | None, kind: str, owner: int, keys: _Keys) -> Memory:
        if row is None or not row["size"]:
            return UNREGISTERED
        role = kind.partition("_")[2]
        if role not in self._options.buffers:
            raise self._file.error(keys, f"the case does not say which region this is; give the option `{role}`")
        start, room = self._options.buffers[role].span(self._layout, owner)
        address = row["address"]
        if not start <= address < start + room:
            address, self.rebased = start, True
        return Memory(min(row["size"], start + room - address), address, row["key"])

    def _check_apart(self, queues: list[Queue], keys: _Keys) -> None:
        """Queues may share a doorbell, which tells them apart by number, and nothing else."""
        if len({(queue.doorbell, queue.number) for queue in queues}) < len(queues):
            raise self._file.error(keys, "two queues have the same doorbell and the same number; dump each queue once")
        spans = sorted(
            [span for queue in queues for span in _own_spans(queue)]
            + [(doorbell, doorbell + DOORBELL_BYTES) for doorbell in {queue.doorbell for queue in queues}]
        )
        for (_, end), (start, _) in zip(spans, spans[1:]):
            if start < end:
                raise self._file.error(keys, f"two rings, index words or doorbells overlap at {start:#x}")

    def _place(self, rank: int, heads: Mapping[Queue, int], keys: _Keys) -> None:
        spans = [
            span for queue in heads for span in (*_own_spans(queue), (queue.doorbell, queue.doorbell + DOORBELL_BYTES))
        ]
        regions: list[list[int]] = []
        for start, end in sorted(spans):
            # Whole cache lines, and the line of the byte after: kernels flush that one too.
            start, end = start - start % _LINE, end + 2 * _LINE - end % _LINE
            if regions and start <= regions[-1][1]:
                regions[-1][1] = max(regions[-1][1], end)
            else:
                regions.append([start, end])
        words = [(at, head) for queue, head in heads.items() for at in (queue.head_address, queue.tail_address)]
        for number, (start, end) in enumerate(regions):
            name = f"rma_queues_{number}"
            try:
                self._layout.add_region(name, end - start, rank=rank, address=start)
            except InputError as error:
                raise self._file.error(keys, f"the queue memory at {start:#x} cannot be placed: {error}") from error
            for address, head in words:
                if head and start <= address < end:
                    self._layout.write(rank, name, address - start, head.to_bytes(4, "little"))


def _own_spans(queue: Queue) -> Iterator[tuple[int, int]]:
    yield queue.ring, queue.ring + queue.depth * queue.wqe_size
    yield queue.head_address, queue.head_address + 4
    yield queue.tail_address, queue.tail_address + 4
