"""What translated code and the machine that runs it know of each other."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import attrs

from clt_core.ir.diagnostic import Frame
from clt_core.values.content import Content, Piece
from clt_core.values.scalars import Scalar, Watched


@attrs.frozen(eq=False)
class Loop:
    """A loop in one function. It is `counted` if its exit may also depend on state that its own passes change."""

    counted: bool


@attrs.frozen(eq=False)
class Point:
    """An instruction that the machine may be told about: a call, a load, a store or a branch."""

    frame: Frame
    name: str  # the callee or the opcode
    loops: tuple[Loop, ...] = ()  # around it in its function, innermost first
    tags: tuple[str, ...] = ()  # the `!llvm.loop` strings of those loops
    decides: tuple[Loop, ...] = ()  # of a branch: the loops around it whose repeating it helps to decide
    stays: bool | None = None  # of a two-way branch with one edge that leaves a loop: the condition that does not
    enters: bool | None = None  # of the peeled first test of a polling loop: the condition that enters that loop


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

    def __missing__(self, point: Point) -> Site:
        site = self[point] = Site(self, point)
        return site


@attrs.frozen
class Intrinsic:
    """A call that the module does not define: `function(machine, *arguments)`. A pure one cannot stall."""

    function: Callable[..., Any]
    pure: bool = False


@attrs.frozen
class AddressMap:
    """Stack and per-core globals lie in [private_start, private_end); the translation keeps them itself.

    A pointer in `local_space` never points there. Cast to another space it gains `local_alias`, unless it has it.
    """

    local_space: int
    local_alias: int
    private_start: int
    private_end: int


class WatchedContent(list[Piece]):
    """Content that may hold a flag. `words` are (offset, size, value): they take the place of those bytes."""

    def __init__(self, content: Content, words: list[tuple[int, int, Scalar]]) -> None:
        super().__init__(content)
        self.words = words


class Machine(Protocol):
    """One core, as translated code sees it. `site` is set before every call of the machine or of an intrinsic."""

    site: Site
    stalled: bool  # after an impure intrinsic: yield, and go on when resumed
    steps: int  # instructions executed; translated code adds to it
    step_limit: int  # at a loop's back edge, yield if `steps` exceeds it
    watching: bool  # whether `leave_loop` has anything to do

    def load(self, address: int, size: int, local: bool) -> Scalar:
        """A scalar load outside private memory. `local`: the pointer is in the local address space."""

    def store(self, address: int, size: int, value: Scalar, local: bool) -> None: ...

    def read(self, address: int, size: int, local: bool) -> Content:
        """As `load`, for vectors, aggregates and mem* intrinsics. It may be a WatchedContent."""

    def write(self, address: int, content: Content, local: bool) -> None: ...

    def branch(self, site: Site, condition: Watched) -> None:
        """A branch or switch is being taken on a watched value."""

    def compare(self, left: Watched, right: Watched) -> None:
        """A select, min or max chose between watched values. Its result derives from the chosen one alone."""

    def leave_loop(self, context: Site, loop: Loop) -> None:
        """Control left a loop that holds a call, or a load that may be global. Called only while `watching`."""

    def unsupported(self, message: str) -> None:
        """An instruction has effects that are not modelled. The run goes on, and its result is unknown."""
