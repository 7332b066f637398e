"""HcclRMAInfo and the tables behind it. The kernel and the device model both take their geometry from these bytes."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from typing import NamedTuple

INFO_REGION = "rma_info"
MEMORY_KINDS = ("local_input", "remote_input", "local_output", "remote_output")

_INFO = struct.Struct("<6I5Q")
_QUEUE = struct.Struct("<I4xQ2I2Q8xQI4x")  # dbMode stays 0: send queues use the hardware doorbell
_MEMORY_ROW = struct.Struct("<2IQ")
_MEMORY = struct.Struct("<2QI4x")
_COMPLETION_QUEUE_BYTES = 56


class Queue(NamedTuple):
    """HcclAiRMAWQ. Addresses are the owning rank's."""

    number: int
    ring: int
    wqe_size: int
    depth: int
    head_address: int
    tail_address: int
    doorbell: int
    service_level: int


class Memory(NamedTuple):
    """MemDetails. The address is in the space of the rank that registered the buffer."""

    size: int
    address: int
    key: int


UNREGISTERED = Memory(0, 0, 0)


class Link(NamedTuple):
    """One rank's rows for one peer. `memory` is in the order of MEMORY_KINDS."""

    queues: tuple[Queue, ...]
    memory: tuple[Memory, ...]


class _Offsets(NamedTuple):
    queues: int
    rows: int
    memory: int
    end: int


def _offsets(ranks: int, queue_pairs: int) -> _Offsets:
    rows = _INFO.size + ranks * queue_pairs * _QUEUE.size
    memory = rows + ranks * _MEMORY_ROW.size
    return _Offsets(_INFO.size, rows, memory, memory + ranks * len(MEMORY_KINDS) * _MEMORY.size)


def table_size(ranks: int, queue_pairs: int) -> int:
    return _offsets(ranks, queue_pairs).end


def pack(rank: int, ranks: int, queue_pairs: int, links: Mapping[int, Link], base: int) -> bytes:
    """One rank's tables, to be placed at `base`. The rows of a peer without a link stay zero."""
    at = _offsets(ranks, queue_pairs)
    data = bytearray(at.end)
    strides = (_QUEUE.size, _COMPLETION_QUEUE_BYTES, _MEMORY_ROW.size)
    _INFO.pack_into(data, 0, rank, ranks, queue_pairs, *strides, base + at.queues, 0, 0, 0, base + at.rows)
    for peer in range(ranks):
        details = at.memory + peer * len(MEMORY_KINDS) * _MEMORY.size
        _MEMORY_ROW.pack_into(data, at.rows + peer * _MEMORY_ROW.size, len(MEMORY_KINDS), _MEMORY.size, base + details)
        if peer in links:
            for index, queue in enumerate(links[peer].queues):
                _QUEUE.pack_into(data, at.queues + (peer * queue_pairs + index) * _QUEUE.size, *queue)
            for index, memory in enumerate(links[peer].memory):
                _MEMORY.pack_into(data, details + index * _MEMORY.size, *memory)
    return bytes(data)


def unpack(data: bytes) -> dict[int, Link]:
    """The inverse of `pack`."""
    _, ranks, queue_pairs, *_ = _INFO.unpack_from(data)
    at = _offsets(ranks, queue_pairs)
    queues = list(map(Queue._make, _QUEUE.iter_unpack(data[at.queues : at.rows])))
    memory = list(map(Memory._make, _MEMORY.iter_unpack(data[at.memory : at.end])))
    kinds = len(MEMORY_KINDS)
    return {
        peer: Link(
            tuple(queues[peer * queue_pairs : (peer + 1) * queue_pairs]),
            tuple(memory[peer * kinds : (peer + 1) * kinds]),
        )
        for peer in range(ranks)
        if queues[peer * queue_pairs].depth
    }
