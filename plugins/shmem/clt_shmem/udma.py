"""`shmem_udma_v1`: the tables of SHMEM's UDMA engine. Its indexes live in the rows, and kernels store to them."""

from __future__ import annotations

import struct
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from clt_core.plugin import Fabric, Layout, Location, read_options
from clt_shmem import state
from clt_shmem.codes import ASSUMPTIONS
from clt_shmem.engine import Engine
from clt_shmem.heap import heap_span
from clt_shmem.host import reach_in
from clt_shmem.posts import checked_depth
from clt_shmem.queue_memory import INFO_SIZE, ROWS, TABLES, QueueMemory, queue_number
from clt_shmem.wire.udma import Udma
from clt_shmem.work_queue import Link, WorkQueue

_USUAL_DEPTH = 32768
_INFO = struct.Struct("<I4x5Q16x")
_SEND_ROW = struct.Struct("<I4xQ2I8xI4xQI4xQ")
_COMPLETION_ROW = struct.Struct("<I4xQ2I8xI4xQ")
_MEMORY_ROW = struct.Struct("<3Bx4I4x2Q")
_HEAD, _TAIL, _COUNT = 24, 28, 52
_EID_SIZE = 16


@attrs.frozen
class Options:
    relay: bool = False
    depth: int = attrs.field(default=0, metadata={"range": (0, _USUAL_DEPTH)})


# Tokens, paths and EIDs differ by PE, so that one taken from the wrong row is caught.


def _token(pe: int) -> tuple[int, int]:
    return 0x1000 + pe, 0x70C0000 + pe


def _route(pe: int) -> tuple[int, int]:
    return 0x2000 + pe, 0xE1D << 64 | pe + 1


def _memory(relay: bool, depth: int, ranks: int) -> QueueMemory:
    """A relay build has a queue for each pair of a PE and a relay."""
    return QueueMemory(Udma(), depth, ranks * ranks if relay else ranks)


def bind(given: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    options, ranks = read_options(Options, given, layout.number), layout.ranks
    memory = _memory(options.relay, checked_depth(options.depth, _USUAL_DEPTH), ranks)
    memory.add_to(layout)
    count, heaps = memory.count, [heap_span(layout, pe) for pe in range(ranks)]
    eids = b"".join(_route(pe)[1].to_bytes(_EID_SIZE, "little") for pe in range(ranks))
    layout.add_region(TABLES, INFO_SIZE + len(eids) + count * _MEMORY_ROW.size)
    layout.add_region(ROWS, count * (_SEND_ROW.size + _COMPLETION_ROW.size))
    for rank in range(ranks):
        first_eid, rows = layout.address(rank, TABLES) + INFO_SIZE, layout.address(rank, ROWS)
        info = _INFO.pack(1, rows, 0, rows + count * _SEND_ROW.size, 0, first_eid + len(eids))
        memory_rows = (
            _MEMORY_ROW.pack(
                1, 1, 0, _route(pe)[0], *_token(pe), min(size, 0xFFFFFFFF), base, first_eid + pe * _EID_SIZE
            )
            * (count // ranks)
            for pe, (base, size) in enumerate(heaps)
        )
        layout.write(rank, TABLES, 0, b"".join((info, eids, *memory_rows)))
        layout.write(rank, ROWS, 0, _rows(memory, rank, memory.addresser(layout, rank)))
        state.set_pointer(layout, rank, state.QUEUE_TABLE, TABLES)
    return {"relay": options.relay, "depth": memory.depth}


def _rows(memory: QueueMemory, rank: int, at: Callable[[Location], int]) -> bytes:
    card, depth = memory.card, memory.depth
    sends, completions = [], []
    for row in range(memory.count):
        places, number = memory.places(rank, row), queue_number(row)
        sends.append(
            _SEND_ROW.pack(number, at(places.ring), card.slot_size, depth, 0, at(places.doorbell), 0, at(places.result))
        )
        completions.append(
            _COMPLETION_ROW.pack(
                number, at(places.completions), card.entry_size, depth, 1, at(places.completion_doorbell)
            )
        )
    return b"".join(sends + completions)


def attach(bound: Mapping[str, Any], fabric: Fabric) -> Callable[[], None]:
    ranks, reach = fabric.case.ranks, reach_in(fabric)
    memory = _memory(bound["relay"], bound["depth"], ranks)
    completion_rows = memory.count * _SEND_ROW.size

    def link_of(rank: int, row: int) -> Link:
        peer, relay = divmod(row, ranks) if bound["relay"] else (row, rank)
        head, tail, count = (Location(rank, ROWS, row * _SEND_ROW.size + field) for field in (_HEAD, _TAIL, _COUNT))
        completion_tail = Location(rank, ROWS, completion_rows + row * _COMPLETION_ROW.size + _TAIL)
        places = memory.places(rank, row)._replace(
            head=head, tail=tail, request_count=count, completion_tail=completion_tail
        )
        name, (token_id, token_value) = f"udma:{rank}>{peer}", _token(peer)
        refusal = reach.refusal("udma", rank, peer)
        if relay != rank:
            name, refusal = f"{name}@{relay}", refusal or reach.refusal("udma", relay, peer)
            fabric.assume("udma_relay_is_direct", ASSUMPTIONS["udma_relay_is_direct"])
        key = token_value << 20 | token_id
        return Link(name, queue_number(row), rank, peer, places, key, route=_route(peer), refusal=refusal)

    engine = Engine(fabric, memory, link_of)
    engine.watch(ROWS, 0, _SEND_ROW.size, WorkQueue.word_touched, reads=True)
    engine.watch(ROWS, completion_rows, _COMPLETION_ROW.size, WorkQueue.word_touched)
    return engine.finish
