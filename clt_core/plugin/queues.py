"""What a protocol recognizer sees. It recognises requests from memory, and is also the device that serves them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol

import attrs

from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import AccessPath, ActionKind, EdgeKind
from clt_core.ir.diagnostic import Frame, Severity
from clt_core.values.content import Content
from clt_core.values.dtypes import DType


@attrs.frozen
class Location:
    """A byte of global memory, named by its owner's rank, its region and its offset there."""

    rank: int
    region: str
    offset: int


@attrs.frozen
class MemoryEvent:
    """A core has just read or written watched bytes. `location` and `length` describe its whole access."""

    action: int
    mode: Literal["read", "write"]
    path: AccessPath
    location: Location
    length: int
    launch: int
    rank: int
    block: int


class Layout(Protocol):
    """The case while it is being bound, once its own regions have their addresses."""

    ranks: int
    parameters: Mapping[str, int | str | bool]
    directory: Path  # that paths in the options are relative to

    def add_region(self, name: str, size: int, *, rank: int | None = None, address: int | None = None) -> None:
        """A zeroed region on one rank, or on all. With `address`, its owner sees it there."""

    def address(self, rank: int, region: str, *, seen_from: int | None = None) -> int:
        """Where `seen_from` (by default the owner) reaches a rank's region."""

    def heaps(self) -> dict[str, list[str]]:
        """The regions of each heap that the case names, lowest address first."""

    def size(self, rank: int, region: str) -> int: ...

    def write(self, rank: int, region: str, offset: int, data: bytes) -> None:
        """Initial contents, written by the host."""

    def fill(self, rank: int, region: str, offset: int, size: int, pattern: bytes) -> None:
        """Initial contents that repeat `pattern`."""

    def number(self, value: int | str) -> int:
        """An option that is a size, or arithmetic over the case's parameters."""

    def read(self, file: str, schema: str | Path) -> Any:
        """The YAML or JSON file that an option names, as `read_yaml` gives it."""


class Fabric(Protocol):
    """Memory and the trace, during a run. Actions are named by ids that hold only within these calls."""

    case: BoundCaseIR

    def locate(self, rank: int, address: int, length: int = 1) -> Location | None:
        """The bytes at `address` as `rank` sees it, if they lie inside one region."""

    def peek(self, location: Location, length: int) -> Content: ...

    def writers(self, location: Location, length: int) -> list[tuple[int, int, int]]:
        """(offset from `location`, length, action) of each range's last writer; -1 is the host."""

    def flushes(self, location: Location, length: int) -> list[int] | None:
        """The cache maintenance that published scalar stores to these bytes; None if a line is still dirty."""

    def watch(
        self, location: Location, length: int, callback: Callable[[MemoryEvent], None], *, reads: bool = False
    ) -> None:
        """Call back after every core's write that overlaps these bytes, and after reads if asked."""

    def precedes(self, first: int, second: int) -> bool:
        """Whether the write `first` finishes before `second` starts in every schedule.

        Each must be the action of a MemoryEvent, a transfer or a device write.
        """

    def stack(self, action: int) -> tuple[Frame, ...]:
        """The instruction behind an action, then its callers."""

    def relabel(self, action: int, kind: ActionKind, queue: str) -> None:
        """Say what part an action plays in a queue's protocol."""

    def transfer(
        self,
        verb: Literal["read", "write"],
        *,
        local: Location | Content,
        remote: Location,
        length: int,
        doorbell: int,
        after: Sequence[tuple[int, EdgeKind]] = (),
        started_after: Sequence[tuple[int, EdgeKind]] = (),
        descriptor: Sequence[tuple[Location, int]] = (),
        queue: str,
        wire: str,
        atomic: tuple[str, DType] | None = None,
        function: Callable[[int], int] | None = None,
    ) -> int:
        """Perform a queued request now, and return its action. `local` may be data carried in the descriptor.

        It starts once `doorbell` and `after` have finished and `started_after` have started. `descriptor` lists the
        bytes that the device fetched for it. An `atomic` other than sum, max or min stores `local` as it is, or,
        given a `function`, what that makes of the word's old bits. The request is provisional until `confirm`.
        """

    def device_write(
        self, location: Location, content: Content, *, after: Sequence[tuple[int, EdgeKind]], queue: str
    ) -> int:
        """The device writes a completion entry or an index. A wait that it releases gets a `queue_credit` edge."""

    def notify(self, rank: int, *, after: Sequence[tuple[int, EdgeKind]], queue: str) -> int:
        """The device signals a rank's host. A case's `wait_for_notifies` makes the host wait for it."""

    def note(self, action: int, data: Mapping[str, object]) -> None:
        """Attach plain JSON data to an action; it appears in the trace's `notes`."""

    def confirm(self, action: int) -> None:
        """The evidence is complete. A transfer never confirmed becomes an unknown action, and no request."""

    def report(
        self, code: str, message: str, *, action: int | None = None, severity: Severity = "error", hint: str = ""
    ) -> None:
        """A diagnostic. An error makes the trace incomplete."""

    def leave_unexplored(self, action: int, reason: str) -> None:
        """The device made a choice that could have gone another way, so a check does not cover all timings."""

    def assume(self, name: str, text: str) -> None: ...


@attrs.frozen
class Recognizer:
    """`bind(options, layout)` builds the queues' tables and returns plain JSON state; it raises InputError.

    `attach(state, fabric)` sets its watches before any core starts, and returns what to call when all have stopped.
    """

    id: str
    bind: Callable[[Mapping[str, Any], Layout], Mapping[str, Any]]
    attach: Callable[[Mapping[str, Any], Fabric], Callable[[], None]]
    codes: Mapping[str, str] = attrs.field(factory=dict)  # what `clt explain` says of each code that it can report
    transport: str = "urma"  # of its requests, in summaries and exports
