"""Packed data moves between global memory and a core's local buffer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clt_core.errors import IntrinsicFault
from clt_core.execution.geometry import bursts, extent, footprint, offsets, simplified
from clt_core.execution.local_buffer import LocalWrite, data_edges, reads_behind
from clt_core.execution.ordering import Write
from clt_core.execution.pipes import Pipe
from clt_core.execution.ranges import content_of
from clt_core.execution.recorder import LOCAL, RawRequest
from clt_core.execution.sightings import Read
from clt_core.ir.collective_trace import ActionKind, Dimensions
from clt_core.plugin.device import Atomic, Move
from clt_core.values.content import Content, Fill, Undefined, cut, is_payload, merged
from clt_core.values.lanes import known_bytes
from clt_core.values.scalars import to_content

if TYPE_CHECKING:
    from clt_core.execution.core import Core

_MOST_BURSTS = 1 << 22
_ONE_BURST = [0]


def prepare(move: Move) -> Move:
    """Merge adjacent bursts. Padding that follows a compact run must still know where that run ends."""
    if not move.source:
        return move
    if bursts(move.source) > _MOST_BURSTS and bursts(simplified(move).source) > _MOST_BURSTS:
        raise IntrinsicFault(f"a move of {bursts(move.source)} separate bursts is more than any buffer can hold")
    return move if move.tail_pad and bursts(move.source) > 1 else simplified(move)


def _record(core: Core, action: int, mode: str, buffer: int, offset: int, length: int, shape: Dimensions) -> None:
    recorder = core.world.recorder
    number = 0
    if shape:
        length, shape = footprint(length, shape)
        number = recorder.dimensions[shape]
    recorder.accesses.extend((action, recorder.manners[mode, "dma", ""], buffer, offset, length, number))


def _filler(move: Move, data: Content, size: int) -> Content:
    element = move.element_size
    value = cut(data, 0, element) if move.pad_value is None else to_content(move.pad_value, element)
    if len(value) == 1 and type(value[0][0]) is Undefined:
        return [(value[0][0], 0, size)]
    pattern = None if is_payload(value) else known_bytes(value)
    return [(Fill(pattern), 0, size)] if pattern else cut(value * (size // value[0][2] + 1), 0, size)


def load(pipe: Pipe, core: Core, destination: int, address: int, move: Move) -> None:
    world, local = core.world, core.local
    length = move.length
    padded = move.left_pad + length + move.right_pad
    local.check(destination, (extent(padded, move.destination) if move.source else padded) + move.tail_pad, "a move")
    targets = offsets(move.destination) if move.source else _ONE_BURST
    found = world.memory.find(core.rank, address)
    if found is None:
        action = core.unresolved(pipe, "gm_to_local", address)
        for target in targets:
            missing = [(Undefined(f"a move from the unresolved address {address:#x}"), 0, padded)]
            local.write(destination + target, list(missing), LocalWrite(action))
        return
    buffer, offset = found
    span = extent(length, move.source) if move.source else length
    buffer.check(offset, span, "a move")
    sources = offsets(move.source) if move.source else _ONE_BURST
    parts = [buffer.read(offset + source, length) for source in sources]
    cells = parts[0] if len(parts) == 1 else [cell for part in parts for cell in part]
    remote = buffer.rank != core.rank

    core.poller.before_read(buffer, offset)
    action = core.pipes.start(pipe, "ldst_load" if remote else "local_load", "gm_to_local", data_edges(cells))
    read = Read(core.pipes.moment(pipe, action), core.site, buffer, offset, span, cells, len(core.log) - 1)
    core.poller.after_read(read)
    reads = (read,) if read.writes else ()
    run = move.source[0][0] if move.source else 1
    for index, (source, target, part) in enumerate(zip(sources, targets, parts)):
        data = merged(content_of(part)) if len(part) > 1 else content_of(part)
        start = destination + target + move.left_pad
        local.write(start, data, LocalWrite(action, reads, offset + source - start))
        after = move.right_pad + (move.tail_pad if (index + 1) % run == 0 else 0)
        if move.left_pad:
            local.write(start - move.left_pad, _filler(move, data, move.left_pad), LocalWrite(action))
        if after:
            local.write(start + length, _filler(move, data, after), LocalWrite(action))

    _record(core, action, "read", buffer.id, offset, length, move.source)
    _record(core, action, "write", LOCAL, destination, padded, move.destination)
    if move.tail_pad:
        end = destination + extent(padded, move.destination[:1])
        _record(core, action, "write", LOCAL, end, move.tail_pad, move.destination[1:])
    if remote:
        payload, shape = is_payload(content_of(cells)), footprint(length, move.source)[1]
        size = length * len(sources)
        world.recorder.requests.append(
            RawRequest(action, core.rank, buffer.id, "read", payload, size, offset, address, shape)
        )
    if world.watches:
        world.fabric.observed(read.moment, core, "read", "dma", buffer, offset, span)


def store(pipe: Pipe, core: Core, address: int, source: int, move: Move, atomic: Atomic | None) -> None:
    world, recorder = core.world, core.world.recorder
    length = move.length
    core.local.check(source, extent(length, move.source) if move.source else length, "a move")
    found = world.memory.find(core.rank, address)
    if found is None:
        core.unresolved(pipe, "local_to_gm", address)
        return
    buffer, offset = found
    span = extent(length, move.destination) if move.source else length
    buffer.check(offset, span, "a move")
    if atomic and (length % atomic.dtype.size or address % atomic.dtype.size):
        raise IntrinsicFault(
            f"an atomic move of {length} bytes to {address:#x} is not whole {atomic.dtype.name} elements"
        )
    parts = [core.local.read(source + start, length) for start in (offsets(move.source) if move.source else _ONE_BURST)]
    cells = parts[0] if len(parts) == 1 else [cell for part in parts for cell in part]
    remote = buffer.rank != core.rank

    core.poller.before_write((buffer, offset))
    kind: ActionKind = "ldst_store" if remote else "local_reduce" if atomic else "local_store"
    action = core.pipes.start(pipe, kind, "local_to_gm", data_edges(cells))
    write: Write = core.pipes.moment(pipe, action, Write)
    write.pipe, pipe.wrote = pipe.name, True
    targets = offsets(move.destination) if move.source else _ONE_BURST
    runs = [(offset + target, content_of(part)) for target, part in zip(targets, parts)]
    detail = world.write(buffer, runs, write, atomic)

    _record(core, action, "read", LOCAL, source, length, move.source)
    run, shape = footprint(length, move.destination) if move.source else (length, ())
    manner = recorder.manners["atomic" if atomic else "write", "dma", detail]
    recorder.accesses.extend((action, manner, buffer.id, offset, run, recorder.dimensions[shape]))
    if remote:
        world.assume("remote_write_visible")
        payload, size = is_payload(content_of(cells)), length * len(parts)
        recorder.requests.append(
            RawRequest(
                action, core.rank, buffer.id, "write", payload, size, offset, address, shape, detail if atomic else ""
            )
        )
    if world.watches:
        world.fabric.observed(write, core, "write", "dma", buffer, offset, span)


def copy(pipe: Pipe, core: Core, destination: int, source: int, move: Move) -> None:
    local, length = core.local, move.length
    local.check(source, extent(length, move.source), "a move")
    local.check(destination, extent(length, move.destination), "a move")
    parts = [local.read(source + start, length) for start in offsets(move.source)]
    cells = [cell for part in parts for cell in part]
    action = core.pipes.start(pipe, "local_store", "local_to_local", data_edges(cells))
    writer = LocalWrite(action, reads_behind(cells))
    for target, part in zip(offsets(move.destination), parts):
        local.write(destination + target, content_of(part), writer)
    _record(core, action, "read", LOCAL, source, length, move.source)
    _record(core, action, "write", LOCAL, destination, length, move.destination)
