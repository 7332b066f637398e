"""A core's local buffer. Each range remembers the action that wrote it, or -1."""

from __future__ import annotations

from collections.abc import Sequence

from clt_core.errors import IntrinsicFault, KernelFault
from clt_core.ir.collective_trace import AccessMode, ActionKind
from clt_core.machine.memory.ranges import Cell, Ranges, content_of
from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.record.edges import Edge, data_from
from clt_core.machine.record.recorder import LOCAL, Recorder
from clt_core.plugin.device import RESULT_SIZE
from clt_core.values.content import Content, Fill, Loaded, Undefined, cut, size_of, untraced
from clt_core.values.lanes import same_content, same_piece

_LONGEST_PASS = 1 << 16
_NEVER_WRITTEN = Undefined("bytes of the local buffer that nothing wrote")
_NO_RESULT = Undefined("a result register that no vector operation wrote")
_MOST_RESULTS = 16


class LocalMemory(Ranges[int]):
    """Owns the buffer's contents. While the core may be in a wait, it also lists the `fetched` cells.

    Result registers lie past the buffer's end, so that a wait saves, compares and restores them with the rest.
    """

    __slots__ = ("_results", "_window", "fetched", "result_pipe", "size")

    def __init__(self, size: int, fill: int | None, window: range) -> None:
        super().__init__(size + _MOST_RESULTS * RESULT_SIZE, _NO_RESULT, -1)
        self.write(0, [(_NEVER_WRITTEN if fill is None else Fill(bytes([fill])), 0, size)], -1)
        self._results: dict[str, int] = {}
        self.result_pipe: Pipe | None = None  # the one that writes result registers
        self.size, self._window = size, window
        self.fetched: list[Cell[int]] | None = None

    def offset_of(self, address: int) -> int:
        """A pointer may be bare, or lie in the core-local window."""
        return address - self._window.start if address in self._window else address

    def check(self, offset: int, extent: int, what: str) -> None:
        if offset < 0 or offset + extent > self.size:
            raise KernelFault(
                "out_of_bounds",
                f"{what} of {extent} bytes at offset {offset} runs past the local buffer's end ({self.size} bytes)",
            )

    def fetch(self, offset: int, length: int) -> list[Cell[int]]:
        """A read by the kernel."""
        cells = self.read(offset, length)
        if self.fetched is not None:
            self.fetched += cells
            if len(self.fetched) > _LONGEST_PASS:  # no wait does so much; its passes then count as different
                self.fetched = None
        return cells

    def result_offset(self, name: str) -> int:
        if self._results.setdefault(name, len(self._results)) >= _MOST_RESULTS:
            raise IntrinsicFault(f"a core has at most {_MOST_RESULTS} result registers")
        return self.size + self._results[name] * RESULT_SIZE

    def holds(self, offset: int, content: Content) -> bool:
        content, held = untraced(content), untraced(content_of(self.read(offset, size_of(content))))
        return same_piece(content[0], held[0]) if len(content) == len(held) == 1 else same_content(content, held)


def as_result(content: Content) -> Content:
    """Filled up to the size of a result register."""
    return cut([*content, (_NO_RESULT, 0, RESULT_SIZE)], 0, RESULT_SIZE)


def local_data_edges(cells: list[Cell[int]]) -> list[Edge]:
    if len(cells) == 1:
        return [data_from(cells[0][4])] if cells[0][4] >= 0 else []
    return [data_from(action) for action in {cell[4]: None for cell in cells} if action >= 0]


class VectorOperation:
    """The local buffer as one vector operation sees it. It gathers the operation's accesses for the record."""

    def __init__(self, local: LocalMemory, recorder: Recorder) -> None:
        self._local, self._recorder = local, recorder
        self._action = recorder.count  # nothing else is recorded before `finish`
        self._cells: list[Cell[int]] = []
        self._spans: dict[AccessMode, list[tuple[int, int]]] = {"read": [], "write": []}
        self._load_row = -1  # of the access, if the operation only fills a register
        self._reads, self._used = 0, -1
        self._kind: ActionKind | None = None
        self._operation, self._detail = "vector", ""
        self._makers: Sequence[int] = ()
        self._reads_result = self._writes_result = False

    def describe(
        self, *, kind: ActionKind | None = None, operation: str = "vector", detail: str = "", makers: Sequence[int] = ()
    ) -> int:
        self._kind, self._operation, self._detail, self._makers = kind, operation, detail, makers
        return self._action

    def read(self, address: int, length: int) -> Content:
        if not length:
            return []
        self._reads += 1
        cells = self._local.fetch(self._touch("read", address, length), length)
        self._cells += [cell for cell in cells if cell[4] != self._action]
        return Loaded(content_of(cells), self._use) if self._is_one_load() else content_of(cells)

    def _is_one_load(self) -> bool:
        return self._reads == 1 and not self._spans["write"]

    def _use(self, length: int) -> None:
        """A load fills a whole register, but lanes that a predicate then masks off cannot race with anything."""
        if self._load_row >= 0 and length > self._used:
            self._used = min(length, self._spans["read"][0][1])
            self._recorder.resize_access(self._load_row, self._used)

    def write(self, address: int, content: Content) -> None:
        if content:
            self._local.write(self._touch("write", address, size_of(content)), content, self._action)

    def read_result(self, name: str, length: int) -> Content:
        self._reads_result = True
        cells = self._local.fetch(self._local.result_offset(name), length)
        self._cells += [cell for cell in cells if cell[4] != self._action]
        return content_of(cells)

    def write_result(self, name: str, content: Content) -> None:
        self._writes_result = True
        self._local.write(self._local.result_offset(name), as_result(content), self._action)

    def _touch(self, mode: AccessMode, address: int, length: int) -> int:
        offset = self._local.offset_of(address)
        self._local.check(offset, length, f"a vector {mode}")
        spans = self._spans[mode]
        if spans and sum(spans[-1]) == offset:
            spans[-1] = (spans[-1][0], spans[-1][1] + length)
        else:
            spans.append((offset, length))
        return offset

    def finish(self, pipes: Pipes, pipe: Pipe, reduces: bool) -> None:
        if self._writes_result:
            self._local.result_pipe = pipe
        elif self._reads_result and (writer := self._local.result_pipe) and writer is not pipe and writer.queue:
            raise IntrinsicFault(f"it reads a result while pipe {writer.name} still waits for {writer.waiting_for}")
        only_reads = (self._reads_result or bool(self._spans["read"])) and not self._spans["write"]
        edges = local_data_edges(self._cells) if self._cells else []
        edges += map(data_from, self._makers)
        kind = self._kind or ("local_reduce" if reduces else "local_load" if only_reads else "local_store")
        action = pipes.start(pipe, kind, self._operation, edges)
        row = -1
        for mode, spans in self._spans.items():
            for offset, length, count, stride in _evenly_spaced(spans):
                row = self._recorder.add_access(
                    action, mode, "vector", LOCAL, offset, length, ((count, stride),), self._detail
                )
        if self._is_one_load():
            self._load_row = row


def _evenly_spaced(spans: list[tuple[int, int]]) -> list[tuple[int, int, int, int]]:
    """(offset, length, count, stride) groups that cover the spans."""
    groups: list[tuple[int, int, int, int]] = []
    for offset, length in sorted(set(spans)):
        if groups:
            first, size, count, stride = groups[-1]
            if size == length and (count == 1 or offset == first + count * stride):
                groups[-1] = (first, size, count + 1, (offset - first) // count)
                continue
        groups.append((offset, length, 1, 0))
    return groups
