"""Packed data moves between global memory and a core's local buffer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from clt_core.errors import IntrinsicFault
from clt_core.ir.collective_trace import ActionKind, Dimensions
from clt_core.machine.memory.local_buffer import LocalWrite, data_edges, reads_behind
from clt_core.machine.memory.ranges import Cell, Ranges, content_of
from clt_core.machine.order.ordering import Write
from clt_core.machine.order.pipes import Pipe
from clt_core.machine.record.geometry import bursts, extent, footprint, offsets, simplified
from clt_core.machine.record.recorder import LOCAL
from clt_core.machine.waits.sightings import Read
from clt_core.plugin.device import Atomic, Move
from clt_core.values.content import Content, Fill, Undefined, cut, is_payload, merged
from clt_core.values.lanes import known_bytes
from clt_core.values.scalars import to_content

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core

_MOST_BURSTS = 1 << 22


def prepare(move: Move) -> Move:
    """Merge adjacent bursts. Padding that follows a compact run must still know where that run ends."""
    if not move.source:
        return move
    if bursts(move.source) > _MOST_BURSTS and bursts(simplified(move).source) > _MOST_BURSTS:
        raise IntrinsicFault(f"a move of {bursts(move.source)} separate bursts is more than any buffer can hold")
    return move if move.tail_pad and bursts(move.source) > 1 else simplified(move)


def _record(
    core: Core, action: int, mode: str, buffer: int, offset: int, length: int, shape: Dimensions, detail: str = ""
) -> int:
    """Records one side of a move, and returns the number of its dimensions."""
    recorder = core.world.recorder
    number = 0
    if shape:
        length, shape = footprint(length, shape)
        number = recorder.dimensions[shape]
    recorder.accesses.fromlist([action, recorder.manners[mode, "dma", detail], buffer, offset, length, number])
    return number


def _gather(ranges: Ranges[Any], start: int, length: int, shape: Dimensions) -> tuple[list[Cell[Any]], list[Content]]:
    """All the cells that a move reads, and the contents of each burst."""
    if not shape:
        cells = ranges.read(start, length)
        return cells, [content_of(cells) if len(cells) == 1 else merged(content_of(cells))]
    parts = [ranges.read(start + offset, length) for offset in offsets(shape)]
    return [cell for part in parts for cell in part], [merged(content_of(part)) for part in parts]


def _filler(move: Move, data: Content, size: int) -> Content:
    element = move.element_size
    value = cut(data, 0, element) if move.pad_value is None else to_content(move.pad_value, element)
    if len(value) == 1 and type(value[0][0]) is Undefined:
        return [(value[0][0], 0, size)]
    pattern = None if is_payload(value) else known_bytes(value)
    return [(Fill(pattern), 0, size)] if pattern else cut(value * (size // value[0][2] + 1), 0, size)


def load(pipe: Pipe, core: Core, destination: int, address: int, move: Move) -> None:
    world, local = core.world, core.local
    length, shape = move.length, move.source
    padded = move.left_pad + length + move.right_pad
    local.check(destination, (extent(padded, move.destination) if shape else padded) + move.tail_pad, "a move")
    found = world.memory.find(core.rank, address)
    if found is None:
        action = core.unresolved(pipe, "gm_to_local", address)
        missing: Content = [(Undefined(f"a move from the unresolved address {address:#x}"), 0, padded)]
        for target in offsets(move.destination):
            local.write(destination + target, missing, LocalWrite(action))
        return
    buffer, offset = found
    span = extent(length, shape) if shape else length
    buffer.check(offset, span, "a move")
    cells, contents = _gather(buffer, offset, length, shape)
    remote = buffer.rank != core.rank

    core.passes.before_read(buffer, offset)
    action = core.pipes.start(pipe, "ldst_load" if remote else "local_load", "gm_to_local", data_edges(cells))
    read = Read(core.pipes.moment(pipe, action), core.site, buffer, offset, span, cells, len(core.log) - 1)
    core.passes.after_read(read)
    reads = (read,) if read.writes else ()
    if shape or padded > length or move.tail_pad:
        _scatter(core, destination, move, contents, LocalWrite(action, reads, offset))
    else:
        local.write(destination, contents[0], LocalWrite(action, reads, offset - destination))

    dimensions = _record(core, action, "read", buffer.id, offset, length, shape)
    _record(core, action, "write", LOCAL, destination, padded, move.destination)
    if move.tail_pad:
        end = destination + extent(padded, move.destination[:1])
        _record(core, action, "write", LOCAL, end, move.tail_pad, move.destination[1:])
    if remote:
        size, payload = length * len(contents), any(map(is_payload, contents))
        world.recorder.request(action, buffer.id, offset, size, address, dimensions, verb="read", payload=payload)
    if world.watches:
        world.fabric.observed(read.moment, core, "read", "dma", buffer, offset, span)


def _scatter(core: Core, destination: int, move: Move, contents: list[Content], origin: LocalWrite) -> None:
    """Puts each burst, and its padding, in the local buffer. `origin.shift` is the global offset of the first."""
    local, padding = core.local, LocalWrite(origin.action)
    innermost = move.source[0][0] if move.source else 1
    for index, (source, target, data) in enumerate(zip(offsets(move.source), offsets(move.destination), contents)):
        start = destination + target + move.left_pad
        local.write(start, data, LocalWrite(origin.action, origin.reads, (origin.shift or 0) + source - start))
        after = move.right_pad + (move.tail_pad if (index + 1) % innermost == 0 else 0)
        if move.left_pad:
            local.write(start - move.left_pad, _filler(move, data, move.left_pad), padding)
        if after:
            local.write(start + move.length, _filler(move, data, after), padding)


def store(pipe: Pipe, core: Core, address: int, source: int, move: Move, atomic: Atomic | None) -> None:
    world = core.world
    length, shape = move.length, move.destination
    core.local.check(source, extent(length, move.source) if shape else length, "a move")
    found = world.memory.find(core.rank, address)
    if found is None:
        core.unresolved(pipe, "local_to_gm", address)
        return
    buffer, offset = found
    span = extent(length, shape) if shape else length
    buffer.check(offset, span, "a move")
    if atomic and (length % atomic.dtype.size or address % atomic.dtype.size):
        raise IntrinsicFault(f"an atomic move of {length} bytes to {address:#x} is not whole elements")
    cells, contents = _gather(core.local, source, length, move.source)
    remote = buffer.rank != core.rank

    core.poller.before_write((buffer, offset))
    kind: ActionKind = "ldst_store" if remote else "local_reduce" if atomic else "local_store"
    action = core.pipes.start(pipe, kind, "local_to_gm", data_edges(cells))
    write: Write = core.pipes.moment(pipe, action, Write)
    write.pipe, pipe.wrote = pipe.name, True
    runs = (
        [(offset + start, data) for start, data in zip(offsets(shape), contents)] if shape else [(offset, contents[0])]
    )
    detail = world.write(buffer, runs, write, atomic)

    _record(core, action, "read", LOCAL, source, length, move.source)
    dimensions = _record(core, action, "atomic" if atomic else "write", buffer.id, offset, length, shape, detail)
    if remote:
        world.assume("remote_write_visible")
        size, payload, mode = length * len(contents), any(map(is_payload, contents)), detail if atomic else ""
        world.recorder.request(
            action, buffer.id, offset, size, address, dimensions, verb="write", payload=payload, atomic=mode
        )
    if world.watches:
        world.fabric.observed(write, core, "write", "dma", buffer, offset, span)


def copy(pipe: Pipe, core: Core, destination: int, source: int, move: Move) -> None:
    local, length = core.local, move.length
    local.check(source, extent(length, move.source), "a move")
    local.check(destination, extent(length, move.destination), "a move")
    cells, contents = _gather(local, source, length, move.source)
    action = core.pipes.start(pipe, "local_store", "local_to_local", data_edges(cells))
    plain = LocalWrite(action, reads_behind(cells))
    starts = [source + offset for offset in offsets(move.source)]
    origins = [[cell[4] for cell in local.read(start, length)] if plain.reads else [] for start in starts]
    for start, target, data, writers in zip(starts, offsets(move.destination), contents, origins):
        writer = plain
        if writers and writers[0].shift is not None and all(other is writers[0] for other in writers):
            writer = LocalWrite(action, writers[0].reads, writers[0].shift + start - destination - target)
        local.write(destination + target, data, writer)
    _record(core, action, "read", LOCAL, source, length, move.source)
    _record(core, action, "write", LOCAL, destination, length, move.destination)
