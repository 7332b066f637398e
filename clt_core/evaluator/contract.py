"""What translated code and the machine that runs it know of each other."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol

import attrs

from clt_core.ir.diagnostic import Frame
from clt_core.values.content import Content
from clt_core.values.watched import Scalar, Watched


@attrs.frozen(eq=False)
class Loop:
    """A loop in one function, with its `!llvm.loop` strings."""

    tags: tuple[str, ...]


@attrs.frozen(eq=False)
class Point:
    """An instruction that the machine may be told about: a call, a load, a store or a branch."""

    frame: Frame
    name: str  # the callee or the opcode
    loops: tuple[Loop, ...] = ()  # around it in its function, innermost first
    can_leave: tuple[Loop, ...] = ()  # of a branch: those of them that it can leave
    guards_trap: bool = False  # of a branch: one of its two ways can only end in a trap
    layout: Callable[[], Any] | None = None  # the evaluator's: where the function's live values are held here


class Site(dict[Point, "Site"]):
    """A point under one chain of calls. The site of a call is its callee's context: `context[point]` is a site."""

    __slots__ = ("caller", "id", "info", "point")
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    __ne__ = object.__ne__

    def __init__(self, caller: Site | None = None, point: Point | None = None) -> None:
        self.caller = caller
        self.point = point  # None for the root, which is the entry's context
        self.id = -1  # the machine's
        self.info: Any = None  # the machine's

    def __bool__(self) -> bool:
        return True  # even with no callees

    def __missing__(self, point: Point) -> Site:
        site = self[point] = Site(self, point)
        return site


@attrs.frozen
class Intrinsic:
    """A call that the module does not define: `function(machine, *arguments)`. A pure one cannot stall.

    If it has no result, it may offer `prepared[site, *arguments](machine)`, which does the same in less time. If it has
    one, `results` may hold it for the arguments, and then the call is not needed.
    """

    function: Callable[..., Any]
    pure: bool = False
    prepared: Mapping[tuple[Any, ...], Callable[[Any], Any]] | None = None
    results: Mapping[tuple[Any, ...], int] | None = None


@attrs.frozen
class AddressMap:
    """Stack and per-core globals lie in [private_start, private_end); the translation keeps them itself.

    A pointer in `local_space` never points there. Cast to another space it gains `local_alias`, unless it has it.
    """

    local_space: int
    local_alias: int
    private_start: int
    private_end: int


@attrs.define
class Recurrence:
    """A thread is back in an earlier state, apart from counters of its passes and the values in `changed`."""

    running_out: set[object] = attrs.field(factory=set)  # the counters that have a bound ahead; see `hurried`
    tally: bool = False  # code after the loop uses a count as a number
    changed: list[Watched] = attrs.field(factory=list)  # watched values that differ from what was there
    carried: list[Any] = attrs.field(factory=list)  # values that were made anew, and equal what was there
    replaced: list[Any] = attrs.field(factory=list)  # what was there, for both


class Machine(Protocol):
    """One core, as translated code sees it. `site` is set before every call of the machine or of an intrinsic."""

    site: Site
    stalled: bool  # after an impure intrinsic: yield, and go on when resumed
    steps: int  # instructions executed; translated code adds to it
    step_limit: int  # at a loop's back edge, yield if `steps` exceeds it
    hurried: set[object]  # pass counters that are to leap to their next bound

    def load(self, address: int, size: int, local: bool) -> Scalar:
        """A scalar load outside private memory. `local`: the pointer is in the local address space."""

    def store(self, address: int, size: int, value: Scalar, local: bool) -> None: ...

    def read(self, address: int, size: int, local: bool) -> Content:
        """As `load`, for vectors, aggregates and mem* intrinsics."""

    def write(self, address: int, content: Content, local: bool) -> None: ...

    def branch(self, site: Site, condition: Watched) -> None:
        """A branch or switch is being taken on a watched value."""

    def unsupported(self, message: str) -> None:
        """An instruction has effects that are not modelled. The run goes on, and its result is unknown."""
