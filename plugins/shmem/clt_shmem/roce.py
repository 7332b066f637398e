"""`shmem_roce_v1`: the tables of SHMEM's RoCE engine, with one queue to each PE."""

from __future__ import annotations

import struct
from collections.abc import Callable, Mapping
from typing import Any, Literal

import attrs

from clt_core.plugin import Fabric, Layout, read_options
from clt_shmem import state
from clt_shmem.engine import Engine
from clt_shmem.heap import heap_span
from clt_shmem.host import reach_in
from clt_shmem.posts import checked_depth
from clt_shmem.queue_memory import INFO_SIZE, TABLES, Places, QueueMemory, queue_number
from clt_shmem.wire.card import Card
from clt_shmem.wire.hns_1825 import Hns1825
from clt_shmem.wire.in_die import InDie
from clt_shmem.wire.xscale import Xscale
from clt_shmem.work_queue import Link

CARDS: dict[str, Card] = {"in_die": InDie(), "xscale": Xscale(), "hns_1825": Hns1825()}
_USUAL_DEPTH = 8192
_INFO = struct.Struct("<I4x5Q16x")
_SEND_ROW = struct.Struct("<I4xQ2I2QI4xQI4xQI4xQB7x")
_COMPLETION_ROW = struct.Struct("<I4xQ2I2QI4x2Q")
_MEMORY_ROW = struct.Struct("<2Q2I")
_HARDWARE_DOORBELL, _MEMORY_DOORBELL, _SERVICE_LEVEL, _MTU_SHIFT = 0, 1, 4, 4
_LOCAL, _REMOTE, _RESULT = range(3)


@attrs.frozen
class Options:
    card: Literal["in_die", "xscale", "hns_1825"] = "in_die"
    depth: int = attrs.field(default=0, metadata={"range": (0, 32768)})


def _key(rank: int, use: int) -> int:
    """Keys differ by rank and use, so that one taken from the wrong place is caught."""
    return (rank + 1) << 8 | 0xA0 | use


def _places(memory: QueueMemory, rank: int, peer: int) -> Places:
    places = memory.places(rank, peer)
    return places if memory.card.moves_send_tail else places._replace(tail=places.completion_tail)


def bind(given: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    options, ranks = read_options(Options, given, layout.number), layout.ranks
    memory = QueueMemory(CARDS[options.card], checked_depth(options.depth, _USUAL_DEPTH), ranks)
    memory.add_to(layout)
    heaps = [heap_span(layout, pe) for pe in range(ranks)]
    memory_rows = b"".join(
        _MEMORY_ROW.pack(size, base, _key(pe, _LOCAL), _key(pe, _REMOTE)) for pe, (base, size) in enumerate(heaps)
    )
    layout.add_region(TABLES, INFO_SIZE + ranks * (_SEND_ROW.size + _COMPLETION_ROW.size) + len(memory_rows))
    for rank in range(ranks):
        send_rows = layout.address(rank, TABLES) + INFO_SIZE
        completion_rows = send_rows + ranks * _SEND_ROW.size
        info = _INFO.pack(1, send_rows, 0, completion_rows, 0, completion_rows + ranks * _COMPLETION_ROW.size)
        at = memory.addresser(layout, rank)
        sends, completions = zip(*(_rows(memory, rank, peer, at) for peer in range(ranks)))
        layout.write(rank, TABLES, 0, b"".join((info, *sends, *completions, memory_rows)))
        state.set_pointer(layout, rank, state.QUEUE_TABLE, TABLES)
    return {"card": options.card, "depth": memory.depth}


def _rows(memory: QueueMemory, rank: int, peer: int, at: Callable[[Any], int]) -> tuple[bytes, bytes]:
    card, places, number = memory.card, _places(memory, rank, peer), queue_number(peer)
    send = _SEND_ROW.pack(
        number, at(places.ring), card.slot_size, memory.depth, at(places.head), at(places.tail), _HARDWARE_DOORBELL,
        at(places.doorbell), _SERVICE_LEVEL, at(places.result), _key(rank, _RESULT), at(places.head_record), _MTU_SHIFT,
    )  # fmt: skip
    doorbell = at(places.completion_doorbell)
    completion = _COMPLETION_ROW.pack(
        number, at(places.completions), card.entry_size, memory.entries - card.spare_entries, 0,
        at(places.completion_tail), _MEMORY_DOORBELL, doorbell, doorbell,
    )  # fmt: skip
    return send, completion


def attach(bound: Mapping[str, Any], fabric: Fabric) -> Callable[[], None]:
    memory, reach = QueueMemory(CARDS[bound["card"]], bound["depth"], fabric.case.ranks), reach_in(fabric)

    def link_of(rank: int, peer: int) -> Link:
        keys = _key(peer, _REMOTE), _key(rank, _LOCAL), _key(rank, _RESULT)
        name, places = f"roce:{rank}>{peer}", _places(memory, rank, peer)
        return Link(name, queue_number(peer), rank, peer, places, *keys, refusal=reach.refusal("roce", rank, peer))

    return Engine(fabric, memory, link_of).finish
