"""Loads and stores by the scalar pipe, of the local buffer and of global memory."""

from __future__ import annotations

from collections.abc import Callable, Set

from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import AccessPath, ActionKind
from clt_core.machine.memory.global_memory import TABLE_WORD, Buffer
from clt_core.machine.memory.local_buffer import LocalMemory, local_data_edges
from clt_core.machine.memory.ranges import Cell, content_of
from clt_core.machine.memory.scalar_cache import ScalarCache
from clt_core.machine.memory.writes import HostWrite, Run, Update, Write
from clt_core.machine.order.happens_before import Operation
from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.record.recorder import LOCAL, WHOLE_CACHE, CoreLog, RequestKind
from clt_core.machine.record.sites import site_info
from clt_core.machine.run.moves import update_of
from clt_core.machine.run.port import Port, cells_seen
from clt_core.machine.waits.footprint import GlobalAccess
from clt_core.machine.waits.journal import Look
from clt_core.machine.waits.tracker import Tracker
from clt_core.plugin.device import Atomic
from clt_core.plugin.dialect import Dialect
from clt_core.values.content import Content, Undefined, concrete, is_payload, size_of
from clt_core.values.dtypes import DType
from clt_core.values.scalars import from_content, known, plain_value, to_content
from clt_core.values.watched import Scalar


class Tables:
    """Owns what one rank has loaded from its host's tables, by size and address. Such loads leave no record."""

    def __init__(self, written: Set[tuple[str, int]]) -> None:
        """`written` are the (region, segment) of host data that some core writes too."""
        self._written = written
        self.words: list[dict[int, int]] = [{} for _ in range(TABLE_WORD + 1)]

    def hold(self, buffer: Buffer, cells: list[Cell[Write]]) -> bool:
        return all(
            type(writer) is HostWrite and writer.table is not None and (buffer.name, writer.table) not in self._written
            for *_, writer in cells
        )

    def forget(self) -> None:
        for words in self.words:
            words.clear()


class LocalAccess:
    """One core's plain loads and stores of its local buffer."""

    def __init__(self, dialect: Dialect, log: CoreLog, pipes: Pipes, local: LocalMemory) -> None:
        self._scopes, self._log, self._pipes, self._local = dialect.scopes, log, pipes, local

    def read(self, offset: int, size: int) -> Content:
        self._local.check(offset, size, "a load")
        cells = self._local.fetch(offset, size)
        action = self._pipes.start(self._pipe(), "local_load", "scalar_load", local_data_edges(cells), finishes=True)
        self._log.recorder.add_access(action, "read", "scalar", LOCAL, offset, size)
        return content_of(cells)

    def write(self, offset: int, content: Content) -> None:
        size = size_of(content)
        self._local.check(offset, size, "a store")
        detail = "unchanged" if self._local.holds(offset, content) else ""
        action = self._pipes.start(self._pipe(), "local_store", "scalar_store", [])
        self._local.write(offset, content, action)
        self._log.recorder.add_access(action, "write", "scalar", LOCAL, offset, size, (), detail)

    def _pipe(self) -> Pipe:
        """Code in a loop that the dialect gives to another pipe accesses the local buffer from there."""
        for tag in site_info(self._log.site).tags if self._scopes else ():
            if tag in self._scopes:
                pipe = self._pipes[self._scopes[tag]]
                if pipe.queue:
                    message = f"a plain access from pipe {pipe.name} while it waits for {pipe.waiting_for}"
                    self._log.report_unknown("unsupported_side_effecting_opcode", message)
                    self._pipes.start(self._pipes.scalar, "unknown_device_action", "unsupported", [])
                return pipe
        return self._pipes.scalar


class ScalarPort:
    """One core's scalar accesses of global memory: through its cache, past it, and atomic."""

    def __init__(
        self,
        case: BoundCaseIR,
        log: CoreLog,
        pipes: Pipes,
        port: Port,
        tracker: Tracker,
        cache: ScalarCache,
        tables: Tables,
    ) -> None:
        self._case, self._log, self._recorder, self._pipes = case, log, log.recorder, pipes
        self._port, self._tracker, self._cache, self._tables = port, tracker, cache, tables
        port.are_tables = tables.hold
        self.loaded_tables = False  # since the core's last operation
        self.tables_read: set[tuple[str, int]] = set()  # since `watch_tables`

    def watch_tables(self, closely: bool) -> None:
        """Begins `tables_read` again. Unless `closely`, it leaves out the words that the rank has loaded before."""
        self.tables_read = set()
        if closely:
            self._tables.forget()

    def read(self, address: int, size: int, path: AccessPath) -> Content:
        found = self._locate(address, size, "scalar_load", "a load")
        if found is None:
            return [(Undefined(f"a load from the unresolved address {address:#x}"), 0, size)]
        buffer, offset = found
        cells = buffer.read(offset, size)
        is_own = buffer.rank == self._log.who.rank
        if is_own and self._tables.hold(buffer, cells) and not self._port.watches.on(buffer, "read", offset, size):
            buffer.folded.update(range(offset // TABLE_WORD, (offset + size - 1) // TABLE_WORD + 1))
            self.loaded_tables = True
            self.tables_read.update((buffer.name, cell[4].table) for cell in cells)  # type: ignore[attr-defined]
            if size <= TABLE_WORD:
                self._tables.words[size][address] = known(from_content(content_of(cells)), "a table")
            return content_of(cells)
        look = self._port.look(self._pipes.scalar, buffer, offset, size, cells)
        return self._read(buffer, offset, address, cells_seen(look, offset, size) if look else cells, path, look)

    def _read(
        self, buffer: Buffer, offset: int, address: int, cells: list[Cell[Write]], path: AccessPath, look: Look | None
    ) -> Content:
        content = content_of(cells)
        size, kind = size_of(content), self._kind(buffer, path, "load")
        action, read = self._port.read(self._pipes.scalar, kind, "scalar_load", look, buffer, cells)
        self._recorder.add_access(action, "read", path, buffer.id, offset, size)
        if kind == "ldst_load":
            request = RequestKind("ldst", "read", is_payload(content))
            self._recorder.add_request(action, request, buffer.id, offset, size, address)
        if read is not None and self._port.watches.any:
            self._port.watches.tell(read, self._log.who, "read", path, buffer, offset, size)
        if look is None:
            return content
        look.cached = path == "cached"
        return look.traced(offset, content)

    def write(self, address: int, content: Content, path: AccessPath) -> None:
        if found := self._locate(address, size_of(content), "scalar_store", "a store"):
            self._write(*found, address, content, path, None)

    def _write(
        self, buffer: Buffer, offset: int, address: int, content: Content, path: AccessPath, update: Update | None
    ) -> Write:
        size, kind, port = size_of(content), self._kind(buffer, path, "store"), self._port
        label: ActionKind = "local_reduce" if update and kind == "local_store" else kind
        name, runs = "scalar_atomic" if update else "scalar_store", [Run(offset, offset + size, content)]
        write, detail = port.write(self._pipes.scalar, label, name, [], buffer, runs, update)
        self._recorder.add_access(
            write.action, "atomic" if update else "write", path, buffer.id, offset, size, (), detail
        )
        if path == "cached" and not self._case.automatic_cache_maintenance:
            self._recorder.assume("scalar_store_visible")
            self._cache.stored(buffer, offset, size)
        if kind == "ldst_store":
            request = RequestKind("ldst", "write", is_payload(content), update.name if update else "")
            self._recorder.add_request(write.action, request, buffer.id, offset, size, address)
        if port.watches.any:
            port.watches.tell(write, self._log.who, "write", path, buffer, offset, size)
        return write

    def update(self, address: int, dtype: DType, op: str, function: Callable[[int], int]) -> Scalar:
        """A read-modify-write. It is one action; if it changes nothing that is a read, and may be a poll."""
        size = dtype.size
        found = self._locate(address, size, "scalar_atomic", "an atomic update")
        if found is None:
            return from_content([(Undefined(f"an update at the unresolved address {address:#x}"), 0, size)])
        buffer, offset = found
        look = self._tracker.look(self._pipes.scalar, buffer, offset, size, op)
        cells = look.cells = buffer.read(offset, size)
        old = known(plain_value(content_of(cells)), "an atomic update")
        if function(old) & (1 << 8 * size) - 1 == old:
            return from_content(self._read(buffer, offset, address, cells, "uncached", look))
        look.write = self._write(buffer, offset, address, *_operand_and_update(dtype, op, function))
        return from_content(look.traced(offset, content_of(cells)))

    def flush(self, pipe: Pipe, address: int | None) -> None:
        operation = self._pipes.next_operation(pipe, Operation)
        action, line = self._pipes.start(pipe, "cache_maintenance", "flush", [], finishes=True), None
        if address is None:
            self._recorder.add_access(action, "flush", "cached", WHOLE_CACHE, 0, 0)
        elif found := self._port.find(address):
            buffer, start = line = self._cache.lines.holding(*found, 1)[0]
            end = min(start + self._cache.lines.size, buffer.size)
            self._recorder.add_access(action, "flush", "cached", buffer.id, max(start, 0), end - max(start, 0))
        else:
            return  # no line of any region: nothing to write back
        if self._cache.flush(line, action, self._log.site):
            self._tracker.had_effect(progress=False)
            self._port.note(GlobalAccess(operation, "flush", None, []))

    def _locate(self, address: int, size: int, operation: str, what: str) -> tuple[Buffer, int] | None:
        found = self._port.find(address)
        if found is None:
            self._port.unresolved(self._pipes.scalar, operation, address)
        else:
            found[0].check(found[1], size, what)
        return found

    def _kind(self, buffer: Buffer, path: AccessPath, verb: str) -> ActionKind:
        if buffer.rank == self._log.who.rank:
            return "local_load" if verb == "load" else "local_store"
        if path == "uncached" or self._case.remote_scalar_access:
            return "ldst_load" if verb == "load" else "ldst_store"
        self._log.report_unknown(
            "ordinary_remote_memory_access",
            f"a plain {verb} touched rank {buffer.rank}'s {buffer.name}; no protocol says what request that makes",
            "If such accesses are meant, set `remote_scalar_access: true` in the case or profile.",
        )
        return "unknown_device_action"


def _operand_and_update(dtype: DType, op: str, function: Callable[[int], int]) -> tuple[Content, AccessPath, Update]:
    size, full = dtype.size, (1 << 8 * dtype.size) - 1
    operand = concrete((function(0) & full).to_bytes(size, "little"))
    if op == "sum" and dtype.kind != "float":  # as an atomic move, so that equal additions are seen to be alike
        return operand, "uncached", update_of(Atomic(op, dtype))

    def combine(old: Content, _: Content) -> Content:
        value = plain_value(old)
        return to_content(function(value) & full, size) if isinstance(value, int) and size_of(old) == size else old

    return operand, "uncached", Update(f"{op}:{dtype.name}", size, combine, pure=False)
