"""Packed data moves between global memory and a core's local buffer."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from clt_core.errors import IntrinsicFault
from clt_core.ir.collective_trace import AccessMode, ActionKind, Dimensions
from clt_core.machine.memory.local_buffer import LocalMemory, local_data_edges
from clt_core.machine.memory.ranges import Cell, content_of
from clt_core.machine.memory.writes import Run, Update
from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.record.geometry import bursts, extent, footprint, offsets, simplified
from clt_core.machine.record.recorder import LOCAL, CoreLog, RequestKind
from clt_core.machine.run.port import Port, cells_seen, view_of
from clt_core.plugin.device import Atomic, Move
from clt_core.values.content import Content, Fill, Undefined, cut, is_payload, is_traced, merged
from clt_core.values.lanes import known_bytes, reduce_lanes
from clt_core.values.scalars import to_content

_MOST_BURSTS = 1 << 22
_READS = RequestKind("ldst", "read", False), RequestKind("ldst", "read", True)  # by whether they carry payload
_run = tuple.__new__  # a NamedTuple's own constructor takes three times as long


def prepare(move: Move) -> Move:
    """Merge adjacent bursts. Padding that follows a compact run must still know where that run ends."""
    if not move.source:
        return move
    if bursts(move.source) > _MOST_BURSTS and bursts(simplified(move).source) > _MOST_BURSTS:
        raise IntrinsicFault(f"a move of {bursts(move.source)} separate bursts is more than any buffer can hold")
    return move if move.tail_pad and bursts(move.source) > 1 else simplified(move)


def is_one_run(move: Move) -> bool:
    """Whether a prepared move copies contiguous bytes, with no padding."""
    return not (move.source or move.destination or move.left_pad or move.right_pad or move.tail_pad)


@functools.cache
def update_of(atomic: Atomic) -> Update:
    combine = functools.partial(reduce_lanes, atomic.op, atomic.dtype)
    return Update(f"{atomic.op}:{atomic.dtype.name}", atomic.dtype.size, combine, pure=True)


class Mover:
    """Carries out one core's moves. Each method is a step for a pipe."""

    def __init__(self, log: CoreLog, pipes: Pipes, local: LocalMemory, port: Port) -> None:
        self._log, self._recorder, self._pipes, self._local, self._port = log, log.recorder, pipes, local, port

    def load_run(self, pipe: Pipe, destination: int, address: int, move: Move) -> None:
        """As `load`, for a move that `is_one_run`."""
        local, port, who, length = self._local, self._port, self._log.who, move.length
        found = port.find(address)
        if found is None or not 0 <= destination <= local.size - length or found[1] + length > found[0].size:
            return self.load(pipe, destination, address, move)  # which says what is wrong
        buffer, offset = found
        cells = buffer.read(offset, length)
        look = port.look(pipe, buffer, offset, length, cells)
        if look is not None:
            cells = cells_seen(look, offset, length)
        content = content_of(cells) if len(cells) == 1 else merged(content_of(cells))
        if look is not None:
            content = look.traced(offset, content)
        remote = buffer.rank != who.rank
        action, read = port.read(pipe, "ldst_load" if remote else "local_load", "gm_to_local", look, buffer, cells)
        local.write(destination, content, action)
        self._recorder.add_copy(action, buffer.id, offset, LOCAL, destination, length, "write", "")
        if remote:
            self._recorder.add_request(action, _READS[is_payload(content)], buffer.id, offset, length, address)
        if read is not None and port.watches.any:
            port.watches.tell(read, who, "read", "dma", buffer, offset, length)
        return None

    def store_run(self, pipe: Pipe, address: int, source: int, move: Move, atomic: Atomic | None) -> None:
        """As `store`, for a move that `is_one_run`."""
        local, port, who, length = self._local, self._port, self._log.who, move.length
        found = port.find(address)
        if found is None or not 0 <= source <= local.size - length or found[1] + length > found[0].size:
            return self.store(pipe, address, source, move, atomic)
        if atomic and (length % atomic.dtype.size or address % atomic.dtype.size):
            return self.store(pipe, address, source, move, atomic)
        buffer, offset = found
        cells = local.fetch(source, length)
        content = content_of(cells) if len(cells) == 1 else merged(content_of(cells))
        remote = buffer.rank != who.rank
        kind: ActionKind = "ldst_store" if remote else "local_reduce" if atomic else "local_store"
        runs, update = [_run(Run, (offset, offset + length, content))], update_of(atomic) if atomic else None
        write, detail = port.write(pipe, kind, "local_to_gm", local_data_edges(cells), buffer, runs, update)
        mode: AccessMode = "atomic" if atomic else "write"
        self._recorder.add_copy(write.action, LOCAL, source, buffer.id, offset, length, mode, detail)
        if remote:
            self._recorder.assume("remote_write_visible")
            request = RequestKind("ldst", "write", is_payload(content), detail if atomic else "")
            self._recorder.add_request(write.action, request, buffer.id, offset, length, address)
        if port.watches.any:
            port.watches.tell(write, who, "write", "dma", buffer, offset, length)
        return None

    def load(self, pipe: Pipe, destination: int, address: int, move: Move) -> None:
        local, port, recorder, who = self._local, self._port, self._recorder, self._log.who
        length, shape = move.length, move.source
        padded = move.left_pad + length + move.right_pad
        local.check(destination, (extent(padded, move.destination) if shape else padded) + move.tail_pad, "a move")
        found = port.find(address)
        if found is None:
            action = port.unresolved(pipe, "gm_to_local", address)
            missing: Content = [(Undefined(f"a move from the unresolved address {address:#x}"), 0, padded)]
            for target in offsets(move.destination):
                local.write(destination + target, missing, action)
            return
        buffer, offset = found
        span = extent(length, shape) if shape else length
        buffer.check(offset, span, "a move")
        cells, contents = _gather(buffer.read, offset, length, shape)
        look = port.look(pipe, buffer, offset, span, cells)
        if look is not None:
            cells, contents = _gather(view_of(look).read, offset, length, shape)
            contents = [look.traced(offset + start, data) for start, data in zip(offsets(shape), contents)]
        remote = buffer.rank != who.rank
        action, read = port.read(pipe, "ldst_load" if remote else "local_load", "gm_to_local", look, buffer, cells)
        if shape or padded > length or move.tail_pad:
            self._scatter(destination, move, contents, action)
        else:
            local.write(destination, contents[0], action)

        recorder.add_access(action, "read", "dma", buffer.id, offset, length, shape)
        recorder.add_access(action, "write", "dma", LOCAL, destination, padded, move.destination)
        if move.tail_pad:
            end = destination + extent(padded, move.destination[:1])
            recorder.add_access(action, "write", "dma", LOCAL, end, move.tail_pad, move.destination[1:])
        if remote:
            kind = RequestKind("ldst", "read", any(map(is_payload, contents)))
            size, shape = length * len(contents), shape and footprint(length, shape)[1]
            recorder.add_request(action, kind, buffer.id, offset, size, address, shape)
        if read is not None and port.watches.any:
            port.watches.tell(read, who, "read", "dma", buffer, offset, span)

    def _scatter(self, destination: int, move: Move, contents: list[Content], action: int) -> None:
        """Puts each burst, and its padding, in the local buffer."""
        innermost = move.source[0][0] if move.source else 1
        for index, (target, data) in enumerate(zip(offsets(move.destination), contents)):
            start = destination + target + move.left_pad
            self._local.write(start, data, action)
            after = move.right_pad + (move.tail_pad if (index + 1) % innermost == 0 else 0)
            if move.left_pad:
                self._local.write(start - move.left_pad, _filler(move, data, move.left_pad), action)
            if after:
                self._local.write(start + move.length, _filler(move, data, after), action)

    def store(self, pipe: Pipe, address: int, source: int, move: Move, atomic: Atomic | None) -> None:
        port, recorder, who = self._port, self._recorder, self._log.who
        length, shape = move.length, move.destination
        self._local.check(source, extent(length, move.source) if shape else length, "a move")
        found = port.find(address)
        if found is None:
            port.unresolved(pipe, "local_to_gm", address)
            return
        buffer, offset = found
        span = extent(length, shape) if shape else length
        buffer.check(offset, span, "a move")
        if atomic and (length % atomic.dtype.size or address % atomic.dtype.size):
            raise IntrinsicFault(f"an atomic move of {length} bytes to {address:#x} is not whole elements")
        cells, contents = _gather(self._local.fetch, source, length, move.source)
        runs = [Run(offset + start, offset + start + length, data) for start, data in zip(offsets(shape), contents)]
        remote = buffer.rank != who.rank
        kind: ActionKind = "ldst_store" if remote else "local_reduce" if atomic else "local_store"
        update = update_of(atomic) if atomic else None
        write, detail = port.write(pipe, kind, "local_to_gm", local_data_edges(cells), buffer, runs, update)

        action = write.action
        recorder.add_access(action, "read", "dma", LOCAL, source, length, move.source)
        recorder.add_access(action, "atomic" if atomic else "write", "dma", buffer.id, offset, length, shape, detail)
        if remote:
            recorder.assume("remote_write_visible")
            request = RequestKind("ldst", "write", any(map(is_payload, contents)), detail if atomic else "")
            size, shape = length * len(contents), shape and footprint(length, shape)[1]
            recorder.add_request(action, request, buffer.id, offset, size, address, shape)
        if port.watches.any:
            port.watches.tell(write, who, "write", "dma", buffer, offset, span)

    def copy(self, pipe: Pipe, destination: int, source: int, move: Move) -> None:
        local, length = self._local, move.length
        local.check(source, extent(length, move.source), "a move")
        local.check(destination, extent(length, move.destination), "a move")
        cells, contents = _gather(local.fetch, source, length, move.source)
        action = self._pipes.start(pipe, "local_store", "local_to_local", local_data_edges(cells))
        for target, data in zip(offsets(move.destination), contents):
            local.write(destination + target, data, action)
        self._recorder.add_access(action, "read", "dma", LOCAL, source, length, move.source)
        self._recorder.add_access(action, "write", "dma", LOCAL, destination, length, move.destination)


def _gather(
    read: Callable[[int, int], list[Cell[Any]]], start: int, length: int, shape: Dimensions
) -> tuple[list[Cell[Any]], list[Content]]:
    """All the cells that a move reads, and the contents of each burst."""
    if not shape:
        cells = read(start, length)
        return cells, [content_of(cells) if len(cells) == 1 else merged(content_of(cells))]
    parts = [read(start + offset, length) for offset in offsets(shape)]
    return [cell for part in parts for cell in part], [merged(content_of(part)) for part in parts]


def _filler(move: Move, data: Content, size: int) -> Content:
    element = move.element_size
    value = cut(data, 0, element) if move.pad_value is None else to_content(move.pad_value, element)
    if len(value) == 1 and type(value[0][0]) is Undefined:
        return [(value[0][0], 0, size)]
    pattern = None if is_payload(value) or is_traced(value) else known_bytes(value)
    return [(Fill(pattern), 0, size)] if pattern else cut(value * (size // value[0][2] + 1), 0, size)
