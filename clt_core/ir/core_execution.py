"""CoreExecutionIR: what one instance did, instruction by instruction."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import attrs


@attrs.frozen
class PathRun:
    """`blocks` in order, `repeat` times. Each indexes `CoreExecutions.blocks`."""

    blocks: tuple[int, ...]
    repeat: int = 1


@attrs.frozen
class BlockName:
    function: str
    block: str


@attrs.frozen
class SsaValue:
    function: str
    name: str
    value: str


@attrs.frozen
class CoreExecutionIR:
    """`path` indexes `CoreExecutions.paths`; `observations` and `waits` are ids of the trace's actions."""

    instance: int
    entry: str
    status: Literal["returned", "waiting", "fault", "not_started"]
    instructions: int
    returned: int | None
    path: int
    observations: Sequence[int]
    waits: Sequence[int]
    values: tuple[SsaValue, ...] = ()  # only on request


@attrs.frozen
class CoreExecutions:
    """Every instance's execution. Cores that went the same way share a path.

    A path lists the block chosen at each conditional branch or switch, and the entry block of each function called
    indirectly. The control-flow graph gives every block in between.
    """

    blocks: tuple[BlockName, ...]
    paths: tuple[tuple[PathRun, ...], ...]
    cores: tuple[CoreExecutionIR, ...]
