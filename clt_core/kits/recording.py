"""A core for tests, which records what handlers ask of it."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from clt_core.dialects.resolve import bind_intrinsic, selectors_for, signature_of
from clt_core.dialects.signatures import parse_signature
from clt_core.errors import KernelFault
from clt_core.ir.collective_trace import ActionKind, Dimensions
from clt_core.machine.memory.local_buffer import as_result
from clt_core.plugin.device import Core, Decoder, Handler, LocalBuffer, Move
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import installed
from clt_core.values.content import Content, Undefined, cut, merged, size_of
from clt_core.values.scalars import unknown
from clt_core.values.watched import Scalar, Unknown

_ONES = (1 << 64) - 1
_PIPE_ARGUMENTS = {"set_event": 2, "wait_event": 2} | dict.fromkeys(
    ("move", "barrier", "get_lock", "release_lock", "signal_cores", "wait_cores"), 1
)
_WITHOUT_PIPES = ("flush", "fence", "load_uncached", "store_uncached", "update_atomically")


def bursts_of(move: Move) -> list[tuple[int, int]]:
    """(source offset, destination offset) of each burst, in order. A left pad shifts the data beyond the second."""

    def starts(dimensions: Dimensions) -> list[int]:
        found = [0]
        for count, stride in dimensions:
            found = [step * stride + start for step in range(count) for start in found]
        return found

    return list(zip(starts(move.source), starts(move.destination), strict=True)) if move.length else []


class RecordingCore:
    """Block 0 of 1 on rank 0, as a kernel starts. Handlers and decoders that are not installed can be passed in.

    `calls` gets `(method, *arguments)` for everything but registers, and `assumed` every assumption. Vector effects run
    at once, on the contents that `read` and `write` reach; moves and global accesses are only recorded.
    """

    def __init__(self, dialect: Dialect, *, handlers: Iterable[Handler] = (), decoders: Iterable[Decoder] = ()) -> None:
        self.dialect = dialect
        self.handlers = ChainMap({handler.id: handler for handler in handlers}, dict(installed().handlers))
        self.decoders = ChainMap({decoder.id: decoder for decoder in decoders}, dict(installed().decoders))
        self.rank = self.block = self.sub_block = 0
        self.blocks = self.sub_blocks = 1
        self.core_id: int | None = None
        self.parameter_table: int | None = None
        self.system_base = 1 << 32
        self.registers: dict[str, Scalar] = {
            name: entry.value
            if entry.known == _ONES
            else Unknown(entry.value, _ONES & ~entry.known, f"{name} at entry")
            for name, entry in dialect.registers.items()
        }
        self.calls: list[tuple[Any, ...]] = []
        self.assumed: set[str] = set()
        self._local: Content = [(Undefined("the local buffer at entry"), 0, dialect.local_size)]
        self._cycles = 0
        self.results: dict[str, Content] = {}

    def call(self, name: str, *arguments: Any, signature: str | None = None) -> Any:
        """Execute an intrinsic, named with or without the prefix. It is declared as its selector says, by default."""
        if not selectors_for(self.dialect, name):
            name = self.dialect.intrinsic_prefix + name
        selectors = selectors_for(self.dialect, name)
        signature = signature or (signature_of(selectors[0], self) if selectors else "void (...)")
        assert signature, f"the selector of {name} has no signature: give it one, or pass one"
        parameters, result = parse_signature(signature).sample(self.dialect.local_space, len(arguments))
        function, _ = bind_intrinsic(self.dialect, self, name, parameters, result, _unmatched)
        return function(self, *arguments)

    def decode(self, decoder: str, *words: int, **options: Any) -> Move:
        return self.decoders[decoder].decode(words, options, cast(Core, self))

    def set_register(self, name: str, value: Scalar) -> None:
        assert name in self.registers, f"the dialect declares no register {name!r}"
        self.registers[name] = value

    def assume(self, name: str) -> None:
        assert name in self.dialect.assumptions, f"the dialect declares no assumption {name!r}"
        self.assumed.add(name)

    def clock(self) -> Scalar:
        self._cycles += 1
        return self._cycles

    def local_offset(self, address: int) -> int:
        alias = self.system_base + self.dialect.window_local
        return address - alias if alias <= address < self.system_base + self.dialect.window_stack else address

    def compute(self, pipe: str, effect: Callable[[LocalBuffer], None], *, reduces: bool = False) -> None:
        self._check_pipe(pipe)
        self.calls.append(("compute", pipe, reduces))
        effect(_Buffer(self))

    def read(self, address: int, length: int) -> Content:
        return cut(self._local, self._offset(address, length), length)

    def write(self, address: int, content: Content) -> None:
        start = self._offset(address, size_of(content))
        after = cut(self._local, start + size_of(content), self.dialect.local_size)
        self._local = merged(cut(self._local, 0, start) + content + after)

    def conflicting_pipes(self, offset: int, size: int, writes: bool, event: int) -> list[str]:
        return []

    def _offset(self, address: int, length: int) -> int:
        offset = self.local_offset(address)
        if not 0 <= offset <= self.dialect.local_size - length:
            raise KernelFault("out_of_bounds", f"{length} bytes at {offset} do not lie in the local buffer")
        return offset

    def _check_pipe(self, pipe: str) -> None:
        assert pipe in self.dialect.pipes.values(), f"the dialect has no pipe {pipe!r}"

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method not in _PIPE_ARGUMENTS and method not in _WITHOUT_PIPES:
            raise AttributeError(f"a core has no attribute {method!r}")

        def record(*arguments: Any, **keywords: Any) -> Scalar | None:
            if (method, *arguments) != ("barrier", None):
                for pipe in arguments[: _PIPE_ARGUMENTS.get(method, 0)]:
                    self._check_pipe(pipe)
            self.calls.append((method, *arguments, *keywords.values()))
            if method == "load_uncached":
                return unknown(8 * arguments[1], "global memory")
            return unknown(8 * arguments[1].size, "global memory") if method == "update_atomically" else None

        return record


class _Buffer:
    """What a vector effect sees of a RecordingCore."""

    def __init__(self, core: RecordingCore) -> None:
        self._core, self._results = core, core.results

    def read(self, address: int, length: int) -> Content:
        return self._core.read(address, length)

    def write(self, address: int, content: Content) -> None:
        self._core.write(address, content)

    def describe(
        self, *, kind: ActionKind | None = None, operation: str = "vector", detail: str = "", makers: Sequence[int] = ()
    ) -> int:
        return len(self._core.calls)

    def read_result(self, name: str, length: int) -> Content:
        return cut(as_result(self._results.get(name, [])), 0, length)

    def write_result(self, name: str, content: Content) -> None:
        self._results[name] = content


def _unmatched(core: Core, *arguments: Any) -> None:
    raise KernelFault("unknown_executed_device_intrinsic", "no selector takes this call")
