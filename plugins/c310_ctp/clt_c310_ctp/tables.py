"""Builds what the host would: channel entities, queue contexts, buffer tables, rings and index words."""

from __future__ import annotations

import struct

from clt_c310_ctp import geometry as at
from clt_c310_ctp.geometry import Geometry
from clt_c310_ctp.options import Span
from clt_c310_ctp.wire import CQE_BYTES, SLOT, encode_cqe
from clt_core.plugin import InputError, Layout

_ENTITY = struct.Struct("<8xI4x2I8x4I16x4Q4I32x4I96x")
_SQ_CONTEXT = struct.Struct("<8x4Q4I16s56x")
_CQ_CONTEXT = struct.Struct("<8x4Q3I76x")
_BUFFER = struct.Struct("<I4x2Q3I28x")
_ENGINE_AIV = _PROTOCOL_CTP = 4
_BUFFER_RMA = _PROTECTION_UB = 1

_Registration = tuple[str, int, int]  # region, offset, size


def region_sizes(geometry: Geometry) -> dict[str, int]:
    channels, queues = geometry.channel_count, geometry.queue_count
    return {
        at.CHANNELS: channels * at.ENTITY_BYTES,
        at.HANDLES: channels * 8,
        at.CONTEXTS: channels * 2 * at.CONTEXT_BYTES,
        at.BUFFERS: geometry.ranks * len(geometry.options.buffers) * at.BUFFER_BYTES,
        at.SEND_RINGS: queues * geometry.send_ring_pitch,
        at.COMPLETION_RINGS: queues * geometry.completion_ring_pitch,
        at.INDICES: queues * at.INDICES_PITCH,
        at.DOORBELLS: queues * at.DOORBELLS_PITCH,
    }


def build_tables(geometry: Geometry, layout: Layout) -> list[list[tuple[int, int]]]:
    """Adds and fills the regions. Returns the (address, size) of each rank's buffers, as that rank sees them."""
    options = geometry.options
    registered = [[_registration(buffer, layout, rank) for buffer in options.buffers] for rank in range(layout.ranks)]
    for name, size in region_sizes(geometry).items():
        layout.add_region(name, size)
    for rank in range(layout.ranks):
        _write_buffers(geometry, layout, rank, registered)
        _write_channels(geometry, layout, rank)
        _write_handles(geometry, layout, rank)
        if options.initial_head:
            _write_history(geometry, layout, rank)
    return [
        [(layout.address(rank, region) + offset, size) for region, offset, size in buffers]
        for rank, buffers in enumerate(registered)
    ]


def _registration(span: Span, layout: Layout, rank: int) -> _Registration:
    room = layout.size(rank, span.region) - span.offset
    if room <= 0 or (span.size is not None and not 0 < span.size <= room):
        raise InputError(f"buffers: the one at offset {span.offset} does not fit in the region {span.region!r}")
    return span.region, span.offset, span.size or room


def _write_buffers(geometry: Geometry, layout: Layout, rank: int, registered: list[list[_Registration]]) -> None:
    viewer = rank if geometry.options.remote_addresses == "mapped" else None
    rows = [
        _BUFFER.pack(
            _BUFFER_RMA,
            layout.address(owner, region, seen_from=viewer) + offset,
            size,
            _PROTECTION_UB,
            *geometry.token(owner, index),
        )
        for owner, buffers in enumerate(registered)
        for index, (region, offset, size) in enumerate(buffers)
    ]
    layout.write(rank, at.BUFFERS, 0, b"".join(rows))


def _write_channels(geometry: Geometry, layout: Layout, rank: int) -> None:
    options = geometry.options
    contexts, buffers, send_rings, completion_rings, indices, doorbells = (
        layout.address(rank, region)
        for region in (at.CONTEXTS, at.BUFFERS, at.SEND_RINGS, at.COMPLETION_RINGS, at.INDICES, at.DOORBELLS)
    )
    count, row = len(options.buffers), len(options.buffers) * at.BUFFER_BYTES
    entity_rows = bytearray(geometry.channel_count * at.ENTITY_BYTES)
    context_rows = bytearray(geometry.channel_count * 2 * at.CONTEXT_BYTES)
    for channel in range(geometry.channel_count):
        peer, queue, context = geometry.peer_of(channel), geometry.queue_of(channel), channel * 2 * at.CONTEXT_BYTES
        if peer == rank:
            continue
        words, bells = indices + queue * at.INDICES_PITCH, doorbells + queue * at.DOORBELLS_PITCH
        _ENTITY.pack_into(
            entity_rows, channel * at.ENTITY_BYTES, at.ENTITY_BYTES, _ENGINE_AIV, _PROTOCOL_CTP, count, count, 1, 1,
            buffers + rank * row, buffers + peer * row, contexts + context, contexts + context + at.CONTEXT_BYTES,
            *[options.initial_head] * len(at.ENTITY_WORDS),
        )  # fmt: skip
        _SQ_CONTEXT.pack_into(
            context_rows, context, send_rings + queue * geometry.send_ring_pitch, words + at.SQ_HEAD,
            words + at.SQ_TAIL, bells + at.SQ_DOORBELL, queue, SLOT, options.sq_depth, at.tp_id(channel),
            at.eid(peer).to_bytes(16, "little"),
        )  # fmt: skip
        _CQ_CONTEXT.pack_into(
            context_rows, context + at.CONTEXT_BYTES, completion_rings + queue * geometry.completion_ring_pitch,
            words + at.CQ_HEAD, words + at.CQ_TAIL, bells + at.CQ_DOORBELL, queue, CQE_BYTES, options.cq_depth,
        )  # fmt: skip
    layout.write(rank, at.CHANNELS, 0, bytes(entity_rows))
    layout.write(rank, at.CONTEXTS, 0, bytes(context_rows))


def _write_handles(geometry: Geometry, layout: Layout, rank: int) -> None:
    base = layout.address(rank, at.CHANNELS)
    handles = [
        0 if geometry.peer_of(channel) == rank else base + channel * at.ENTITY_BYTES
        for channel in range(geometry.channel_count)
    ]
    data = b"".join(handle.to_bytes(8, "little") for handle in handles if handle or geometry.options.own_handles)
    layout.write(rank, at.HANDLES, 0, data)
    if place := geometry.options.handles:
        layout.write(rank, place.region, place.offset, data)


def _write_history(geometry: Geometry, layout: Layout, rank: int) -> None:
    """As if `initial_head` one-slot requests had been posted, completed and drained on every queue."""
    head, pitch = geometry.options.initial_head, geometry.completion_ring_pitch
    words = bytearray(at.INDICES_PITCH)
    for offset in at.INDEX_WORDS:
        words[offset : offset + 4] = head.to_bytes(4, "little")
    layout.fill(rank, at.INDICES, 0, geometry.queue_count * at.INDICES_PITCH, bytes(words))
    lap, position = divmod(head, geometry.options.cq_depth)
    used = position * CQE_BYTES
    # Entries of an odd lap are zeros, which the ring already holds.
    start, size = (used, pitch - used) if lap & 1 else (0, used)
    for queue in range(geometry.queue_count if size else 0):
        layout.fill(rank, at.COMPLETION_RINGS, queue * pitch + start, size, encode_cqe(0))
