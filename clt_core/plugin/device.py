"""What a handler or a decoder sees of a core. Pipes are named as in the dialect."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, MutableMapping, Sequence
from typing import Any, Literal, Protocol

import attrs

from clt_core.ir.collective_trace import ActionKind, Dimensions
from clt_core.ir.llvm_types import Type
from clt_core.plugin.dialect import Dialect
from clt_core.values.content import Content
from clt_core.values.dtypes import DType
from clt_core.values.watched import Scalar

Direction = Literal["gm_to_local", "local_to_gm", "local_to_local"]
RESULT_SIZE = 32  # bytes in a register that holds a vector operation's result


@attrs.frozen
class Move:
    """A decoded data move: bursts of `length` bytes, repeated along the same counts on both sides.

    A load may also write filler into the local buffer: `left_pad` bytes before each burst's data (which shift it) and
    `right_pad` bytes after it, then `tail_pad` more after the last burst of each innermost dimension. The filler is the
    element `pad_value`, or each burst's first element if that is None.
    """

    length: int
    source: Dimensions = ()
    destination: Dimensions = ()
    left_pad: int = 0
    right_pad: int = 0
    tail_pad: int = 0
    element_size: int = 1
    pad_value: Scalar | None = None


@attrs.frozen
class Atomic:
    op: str  # sum, max, min
    dtype: DType


class LocalBuffer(Protocol):
    """A core's local buffer, for one vector operation. Every access is checked and recorded.

    A read that is the operation's only access fills a register. If later operations only `cut` from what it gave, as
    they do under a predicate, it is recorded as far as the furthest cut.
    """

    def read(self, address: int, length: int) -> Content: ...
    def write(self, address: int, content: Content) -> None: ...

    def describe(
        self, *, kind: ActionKind | None = None, operation: str = "vector", detail: str = "", makers: Sequence[int] = ()
    ) -> int:
        """Labels the action and its accesses, and names the actions that filled its operand registers. Gives its id."""

    def read_result(self, name: str, length: int) -> Content:
        """The first bytes of a result register. Any name will do, and a register is undefined until it is written."""

    def write_result(self, name: str, content: Content) -> None:
        """Up to 32 bytes; the rest become undefined. Unlike a control register, it keeps provenance."""


class Core(Protocol):
    """One core, during a call of one intrinsic. An operation on a blocked pipe queues, and takes effect later."""

    rank: int
    block: int
    blocks: int
    sub_block: int
    sub_blocks: int
    core_id: int | None
    system_base: int
    parameter_table: int | None
    registers: MutableMapping[str, Scalar]  # the dialect's, set to their entry values at each launch

    def set_register(self, name: str, value: Scalar) -> None: ...

    def assume(self, name: str) -> None:
        """Record in the trace that it relies on this assumption of the dialect."""

    def clock(self) -> Scalar:
        """A logical cycle counter that only rises."""

    def local_offset(self, address: int) -> int:
        """The offset in the local buffer of a pointer, which may be bare or in the core-local window."""

    def move(
        self, pipe: str, direction: Direction, destination: int, source: int, move: Move, atomic: Atomic | None = None
    ) -> None: ...

    def compute(self, pipe: str, effect: Callable[[LocalBuffer], None], *, reduces: bool = False) -> None:
        """Run `effect` on `pipe`. It may run later, so it must capture its operands and registers now."""

    def conflicting_pipes(self, offset: int, size: int, writes: bool, event: int) -> list[str]:
        """The pipes with work on these local bytes since they last sent `event` to the scalar pipe."""

    def barrier(self, pipe: str | None) -> None:
        """Later work on `pipe` waits for earlier work on it. None drains every pipe and blocks the scalar pipe."""

    def set_event(self, source: str, destination: str, event: int) -> None: ...
    def wait_event(self, source: str, destination: str, event: int) -> None: ...

    def get_lock(self, pipe: str, lock: int, *, blocking: bool) -> None:
        """If `blocking`, the pipe waits until every earlier release of `lock` on another pipe has executed."""

    def release_lock(self, pipe: str, lock: int, *, chained: bool) -> None:
        """Executes after earlier work on `pipe` and, if `chained`, after the earlier releases of `lock`."""

    def signal_cores(self, pipe: str, scope: Literal["launch", "block"], flag: int) -> None:
        """After earlier work on `pipe`. The flag rises once every core of this rank in the scope has signalled."""

    def wait_cores(self, pipe: str, flag: int) -> None: ...

    def flush(self, address: int | None) -> None:
        """Write back and invalidate the scalar cache's line at a global address, or every line."""

    def fence(self) -> None:
        """The scalar pipe waits for its own earlier loads and stores."""

    def load_uncached(self, address: int, size: int) -> Scalar: ...
    def store_uncached(self, address: int, size: int, value: Scalar) -> None: ...

    def update_atomically(
        self, address: int, dtype: DType, op: str, update: Callable[[int], int], *, local: bool = False
    ) -> Scalar:
        """A scalar read-modify-write that bypasses the cache. Returns the old bits."""


@attrs.frozen
class Decoder:
    """Turns descriptor words into a Move, or raises IntrinsicFault.

    `decode(words, options, core)` gets the intrinsic's arguments after the two pointers and the selector's options. It
    uses `core` only for `registers` and `assume`.
    """

    id: str
    decode: Callable[[tuple[int, ...], Mapping[str, Any], Core], Move]


@attrs.frozen
class CallSite:
    """An intrinsic as a module declares it, with the options of the selector that matched."""

    name: str
    parameters: tuple[Type, ...]
    result: Type
    options: Mapping[str, Any]
    dialect: Dialect
    decoder: Decoder | None = None


@attrs.frozen
class Handler:
    """`bind` runs once for each intrinsic, and returns `function(core, *arguments)`.

    It raises IntrinsicFault if the signature does not fit. Arguments are scalars, tuples (of lanes or fields) or
    Registers. A `pure` handler neither touches memory nor blocks.

    If it states its `signature` and its options, a dialect's mistakes are found when the dialect is loaded. `choices`
    lists the values that an option may have. With `optional` left at None, any option is accepted.
    """

    id: str
    bind: Callable[[CallSite], Callable[..., Any]]
    pure: bool = False
    signature: str | None = None
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] | None = None
    choices: Mapping[str, Collection[str]] = attrs.field(factory=dict, eq=False)


def handler(
    signature: str | None = None,
    *,
    required: str = "",
    optional: str = "",
    choices: Mapping[str, Collection[str]] | None = None,
    pure: bool = False,
) -> Callable[[Callable[[CallSite], Callable[..., Any]]], Handler]:
    """Turns a `bind` function into the handler of the same name. Option names are separated by spaces."""

    def declare(bind: Callable[[CallSite], Callable[..., Any]]) -> Handler:
        options = tuple(required.split()), tuple(optional.split())
        return Handler(bind.__name__, bind, pure, signature, *options, choices or {})

    return declare
