"""Findings, and the places in a kernel that they point at."""

from __future__ import annotations

from typing import Literal

import attrs

Severity = Literal["error", "warning", "note"]


@attrs.frozen
class SourceLine:
    """One frame of debug information."""

    file: str
    line: int
    column: int
    function: str


@attrs.frozen
class Frame:
    """One instruction. `ir_line` counts in the canonical IR text; `source` runs from the innermost inlined frame."""

    function: str
    block: str
    index: int
    ir_line: int
    source: tuple[SourceLine, ...] = ()


@attrs.frozen
class Place:
    """Who was where. `stack` starts at the instruction and ends in the entry; it is empty for the host."""

    label: str = ""
    launch: int | None = None
    rank: int | None = None
    block: int | None = None
    sub_block: int | None = None
    pipe: str | None = None
    stack: tuple[Frame, ...] = ()


@attrs.frozen
class Diagnostic:
    """One finding. `count` is how often it occurred at the same places in the code; `hint` says how to mend it."""

    code: str
    severity: Severity
    message: str
    places: tuple[Place, ...] = ()
    count: int = 1
    hint: str = ""
    seed: int | None = None
    suppressed: str | None = None  # the reason given in the case; a suppressed finding does not fail the run
    replay: str | None = None  # what --replay takes, if the seed alone does not give the execution


@attrs.frozen
class Assumption:
    """Something not confirmed for the hardware, on which a trace relies."""

    name: str
    text: str
