"""SourceExecutionIR: which invocation, launch, kernel program, fragment and instance each action belongs to."""

from __future__ import annotations

import attrs

from clt_core.ir.bound_case import Expectation, SourceBinding
from clt_core.ir.table import Table


@attrs.frozen
class Invocation:
    """One collective call on all ranks. What it is comes from the case, never from the kernel's name."""

    id: int
    number: int
    expect: Expectation | None


@attrs.frozen
class KernelProgram:
    id: int
    entry: str
    artifact_sha256: str


@attrs.frozen
class KernelLaunch:
    """One rank's part of an invocation. `instances` are ids in the trace, the rank's host included."""

    id: int
    invocation: int
    rank: int
    program: int
    instances: tuple[int, ...]


@attrs.frozen
class Fragment:
    """A part of a program: one that the source binding names, or else a function."""

    id: int
    program: int
    name: str


@attrs.frozen
class Attribution:
    """Row `id` is about the trace's action `id`."""

    id: int
    instance: int
    launch: int
    fragment: int


@attrs.frozen
class SourceExecutionIR:
    binding: SourceBinding | None
    invocations: tuple[Invocation, ...]
    programs: tuple[KernelProgram, ...]
    launches: tuple[KernelLaunch, ...]
    fragments: tuple[Fragment, ...]
    actions: Table[Attribution]
