"""Finds, in a call chain, the line at which the user's code enters the library."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from clt_core.plugin import Frame
from clt_core.plugin.analysis import CollectiveTraceIR

_LIBRARY = re.compile(r"aclshmem[xi]?_\w+")
_ENGINE = re.compile(r"aclshmem[xi]?_(roce|udma|sdma)_")


class Call(NamedTuple):
    """`engine` is the queue engine whose code runs under this call, if any."""

    name: str
    position: str
    engine: str | None

    def __str__(self) -> str:
        return f"{self.name} at {self.position}"

    @property
    def is_barrier(self) -> bool:
        return "_barrier" in self.name


def library_call(stack: Sequence[Frame]) -> Call | None:
    """None outside the library, and in a build with no debug information."""
    lines = [line for frame in stack for line in frame.source]
    engine = next((found[1] for line in lines if (found := _ENGINE.match(line.function))), None)
    for caller, callee in zip(reversed(lines), reversed(lines[:-1])):
        if found := _LIBRARY.match(callee.function):
            return Call(found[0], f"{caller.file}:{caller.line}", engine)
    return None


class Stacks:
    """The call chain of each site of a trace, worked out when it is first asked for."""

    def __init__(self, trace: CollectiveTraceIR) -> None:
        self._sites = trace.sites
        self._known: dict[int, tuple[Frame, ...]] = {-1: ()}

    def __getitem__(self, site: int) -> tuple[Frame, ...]:
        if site not in self._known:
            row = self._sites[site]
            self._known[site] = (row.frame, *self[row.caller])
        return self._known[site]
