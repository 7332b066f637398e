"""Loads and stores by the scalar pipe, of the local buffer and of global memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from clt_core.evaluator.bit_fields import extract, join
from clt_core.evaluator.contract import WatchedContent
from clt_core.evaluator.watching import open_sightings
from clt_core.ir.collective_trace import AccessPath, ActionKind
from clt_core.machine.memory.global_memory import TABLE_WORD, Buffer
from clt_core.machine.memory.local_buffer import LocalWrite, data_edges, reads_behind
from clt_core.machine.memory.ranges import Cell, clip, content_of, same_known_bytes
from clt_core.machine.order.ordering import HostWrite, Write
from clt_core.machine.order.pipes import Pipe
from clt_core.machine.record.recorder import LOCAL, site_info
from clt_core.machine.waits.sightings import Read, Sighting
from clt_core.values.content import Content, Undefined, concrete, cut, is_payload, size_of
from clt_core.values.lanes import known_bytes
from clt_core.values.scalars import Scalar, Unknown, Watched, from_content, known

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core

_WORD = 4
_LARGEST_FLAG = 512  # bytes that are copied at once


def _local_pipe(core: Core) -> Pipe:
    """Code in a loop that the dialect gives to another pipe accesses the local buffer from there."""
    scopes = core.world.dialect.scopes
    if scopes:
        for tag in site_info(core.site).tags:
            if tag in scopes:
                pipe = core.pipes[scopes[tag]]
                if pipe.queue:
                    core.unsupported(f"a plain access from pipe {pipe.name} while it waits for {pipe.waiting_for}")
                return pipe
    return core.pipes.scalar


def read_local(core: Core, offset: int, size: int) -> list[Cell[LocalWrite]]:
    core.local.check(offset, size, "a load")
    cells = core.local.read(offset, size)
    recorder = core.world.recorder
    action = core.pipes.start(_local_pipe(core), "local_load", "scalar_load", data_edges(cells), finishes=True)
    recorder.accesses.fromlist([action, recorder.manners["read", "scalar", ""], LOCAL, offset, size, 0])
    return cells


def load_local(core: Core, offset: int, size: int) -> Scalar:
    return _local_value(core, read_local(core, offset, size), offset, size)


def _local_value(core: Core, cells: list[Cell[LocalWrite]], offset: int, size: int) -> Scalar:
    value = from_content(content_of(cells))
    writer = cells[0][4]
    if writer.stored and len(cells) == 1 and type(value) is int:
        watched, length = writer.stored
        return watched if length == size else Watched(value, watched.sightings, None)
    if writer.shift is not None and writer.reads and all(cell[4] is writer for cell in cells):
        return _fetched_value(core, writer.reads[0], offset + writer.shift, size, value)
    reads = reads_behind(cells)
    return core.poller.sight_derived(reads, value) if reads else value


def _fetched_value(core: Core, read: Read, offset: int, size: int, value: int | Unknown) -> Scalar:
    """What the core sees of a word that `read` fetched. A flag may be loaded with undefined bytes above it."""
    if not isinstance(value, Unknown):
        return core.poller.sight(read, offset, size, value)
    low = ((value.mask & -value.mask).bit_length() - 1) // 8
    if not low or value.payload or value.mask != (1 << 8 * size) - (1 << 8 * low):
        return core.poller.sight_derived((read,), value)
    flag = core.poller.sight(read, offset, low, value.bits & (1 << 8 * low) - 1)
    return join([(flag, 8 * low), (extract(value, 8 * low, 8 * (size - low)), 8 * (size - low))])


def copy_local(core: Core, offset: int, size: int) -> Content:
    cells = read_local(core, offset, size)
    if size > _LARGEST_FLAG or not any(cell[4].reads for cell in cells):
        return content_of(cells)
    return _with_words(
        content_of(cells),
        lambda at, width: _local_value(core, clip(cells, offset + at, offset + at + width), offset + at, width),
    )


def copy_global(core: Core, address: int, size: int) -> Content:
    content, read = read_global(core, address, size, "cached")
    if size > _LARGEST_FLAG or read is None or not read.writes:
        return content
    return _with_words(
        content,
        lambda at, width: _fetched_value(core, read, read.offset + at, width, from_content(cut(content, at, width))),
    )


def _with_words(content: Content, load: Callable[[int, int], Scalar]) -> Content:
    """A copy does not say which of its words is the flag, so each is watched: byte by byte, if it is partly unknown."""
    size = size_of(content)
    words = []
    for start in range(0, size, _WORD):
        width = min(_WORD, size - start)
        whole = known_bytes(cut(content, start, width)) is not None
        spans = [(start, width)] if whole else [(at, 1) for at in range(start, start + width)]
        words += [(at, n, load(at, n)) for at, n in spans if whole or known_bytes(cut(content, at, n)) is not None]
    return WatchedContent(content, words) if words else content


def write_local(core: Core, offset: int, content: Content, value: Scalar = 0) -> None:
    size = size_of(content)
    core.local.check(offset, size, "a store")
    recorder = core.world.recorder
    detail = "unchanged" if same_known_bytes(content, core.local.read(offset, size)) else ""
    action = core.pipes.start(_local_pipe(core), "local_store", "scalar_store", [])
    values = [word for *_, word in content.words] if type(content) is WatchedContent else [value]
    reads = tuple({seen.read: None for seen in open_sightings(values) if type(seen) is Sighting})
    core.local.write(
        offset, content, LocalWrite(action, reads, None, (value, size) if type(value) is Watched else None)
    )
    core.local_changes += not detail
    recorder.accesses.fromlist([action, recorder.manners["write", "scalar", detail], LOCAL, offset, size, 0])


def _kind(core: Core, buffer: Buffer, path: AccessPath, verb: str) -> ActionKind:
    if buffer.rank == core.rank:
        return "local_load" if verb == "load" else "local_store"
    if path == "uncached" or core.world.case.remote_scalar_access:
        return "ldst_load" if verb == "load" else "ldst_store"
    core.report_unknown(
        "ordinary_remote_memory_access",
        f"a plain {verb} touched rank {buffer.rank}'s {buffer.name}; no protocol says what request that makes",
        "If such accesses are meant, set `remote_scalar_access: true` in the case or profile.",
    )
    return "unknown_device_action"


def _table_value(core: Core, buffer: Buffer, cells: list[Cell[Write]]) -> bool:
    """Whether these bytes are part of a table that the rank's own host wrote."""
    live = core.world.lessons.live_tables
    return buffer.rank == core.rank and all(
        type(writer) is HostWrite and writer.table is not None and (buffer.name, writer.table) not in live
        for *_, writer in cells
    )


def read_global(core: Core, address: int, size: int, path: AccessPath) -> tuple[Content, Read | None]:
    world, recorder, pipe = core.world, core.world.recorder, core.pipes.scalar
    found = world.memory.find(core.rank, address)
    if found is None:
        core.unresolved(pipe, "scalar_load", address)
        return [(Undefined(f"a load from the unresolved address {address:#x}"), 0, size)], None
    buffer, offset = found
    buffer.check(offset, size, "a load")
    cells = buffer.read(offset, size)
    content = content_of(cells)
    if _table_value(core, buffer, cells) and not (world.watches and world.fabric.watches_reads(buffer, offset, size)):
        buffer.folded.update(range(offset // TABLE_WORD, (offset + size - 1) // TABLE_WORD + 1))
        core.loaded_tables = True
        if size <= TABLE_WORD:
            core.tables[size][address] = known(from_content(content), "a table")
        return content, None
    kind = _kind(core, buffer, path, "load")
    core.passes.before_read(buffer, offset)
    action = core.pipes.start(pipe, kind, "scalar_load", data_edges(cells), finishes=True)
    read = Read(core.pipes.moment(pipe, action), core.site, buffer, offset, size, cells, len(core.log) - 1)
    read.cached = path == "cached"
    core.passes.after_read(read)
    recorder.accesses.fromlist([action, recorder.manners["read", path, ""], buffer.id, offset, size, 0])
    if kind == "ldst_load":
        recorder.request(action, buffer.id, offset, size, address, verb="read", payload=is_payload(content))
    if world.watches:
        world.fabric.observed(read.moment, core, "read", path, buffer, offset, size)
    return content, read


def load_global(core: Core, address: int, size: int, path: AccessPath) -> Scalar:
    content, read = read_global(core, address, size, path)
    value = from_content(content)
    return _fetched_value(core, read, read.offset, size, value) if read is not None and read.writes else value


def write_global(core: Core, address: int, content: Content, path: AccessPath, atomic: str = "") -> None:
    world, recorder, pipe = core.world, core.world.recorder, core.pipes.scalar
    found = world.memory.find(core.rank, address)
    operation = "scalar_atomic" if atomic else "scalar_store"
    if found is None:
        core.unresolved(pipe, operation, address)
        return
    buffer, offset = found
    size = size_of(content)
    buffer.check(offset, size, "a store")
    kind = _kind(core, buffer, path, "store")
    core.poller.before_write((buffer, offset))
    action = core.pipes.start(
        pipe, "local_reduce" if atomic and kind == "local_store" else kind, operation, [], finishes=True
    )
    write: Write = core.pipes.moment(pipe, action, Write)
    write.pipe = None
    detail = world.write(buffer, [(offset, content)], write)
    write.atomic = bool(atomic)
    manner = recorder.manners["atomic" if atomic else "write", path, atomic or detail]
    recorder.accesses.fromlist([action, manner, buffer.id, offset, size, 0])
    if path == "cached":
        core.cache.stored(buffer, offset, size)
    if kind == "ldst_store":
        recorder.request(
            action, buffer.id, offset, size, address, verb="write", payload=is_payload(content), atomic=atomic
        )
    if world.watches:
        world.fabric.observed(write, core, "write", path, buffer, offset, size)


def update_global(core: Core, address: int, size: int, name: str, update: Callable[[int], int]) -> Scalar:
    """A read-modify-write. It is one action, unless it changes nothing: then it is a read, and may be a poll."""
    found = core.world.memory.find(core.rank, address)
    if found is None:
        return load_global(core, address, size, "uncached")
    buffer, offset = found
    buffer.check(offset, size, "an atomic update")
    cells = buffer.read(offset, size)
    old = known(from_content(content_of(cells)), "an atomic update")
    new = update(old) & (1 << 8 * size) - 1
    if new == old:
        core.world.lessons.plain_loads.add(core.site)  # an atomic never sees an old value
        return load_global(core, address, size, "uncached")
    # A branch on the old value, as in a spin lock, makes this depend on earlier updates. The read is the same action.
    core.passes.before_read(buffer, offset)
    previous = core.passes.take_previous()
    write_global(core, address, concrete(new.to_bytes(size, "little")), "uncached", name)
    moment = core.pipes.moment(core.pipes.scalar, core.log[-1])
    read = Read(moment, core.site, buffer, offset, size, cells, len(core.log) - 1)
    read.fruitless, read.updates = previous.fruitless if previous else None, True
    return core.poller.sight_derived((read,), old)
