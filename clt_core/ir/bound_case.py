"""BoundCaseIR: a kernel's launches, with every rank's memory and arguments worked out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import attrs

from clt_core.ir.diagnostic import Assumption, Diagnostic

ReduceOp = Literal["sum", "max", "min"]


@attrs.frozen
class Segment:
    """Bytes that the host puts in a region. A later segment overwrites an earlier one; the rest is undefined.

    - `input`: the caller's data, symbolic and fresh before every launch; `data`, if any, gives its values as well
    - `bytes`: exactly `data`
    - `fill`: `data` repeated
    """

    kind: Literal["input", "bytes", "fill"]
    offset: int
    size: int
    data: bytes = b""


@attrs.frozen
class Region:
    """One rank's piece of global memory. Its owner reaches it at `address`, every rank at `peer_address`."""

    name: str
    rank: int
    size: int
    address: int
    peer_address: int | None
    init: tuple[Segment, ...] = ()
    heap: str | None = None  # the regions of one heap lie at the same distances from each other on every rank


@attrs.frozen
class HostWrite:
    """What a rank's host writes before one launch."""

    region: str
    segment: Segment


@attrs.frozen
class Argument:
    """A scalar as unsigned bits, or the bytes of a struct that is passed by value."""

    bits: int = 0
    data: bytes | None = None


@attrs.frozen
class Buffer:
    """An input or output of the expected collective. `name` is the key under `expect` that names it."""

    region: str
    offset: int = 0
    size: int = attrs.field(default=0, eq=False)
    name: str = attrs.field(default="", eq=False)


@attrs.frozen
class RankLaunch:
    """One rank's part of a launch. Its instances are every (block, sub-block) pair."""

    entry: str
    blocks: int
    arguments: tuple[Argument, ...]
    sub_blocks: int = 1
    parameter_table: int | None = None  # address
    host_writes: tuple[HostWrite, ...] = ()  # inputs included, in every launch but the first
    input: Buffer | None = None  # of the expected collective: the buffers with just these names
    output: Buffer | None = None
    inputs: tuple[Buffer, ...] = ()  # all of them; one of 0 bytes may have no region
    outputs: tuple[Buffer, ...] = ()
    notifies: int = 0  # of devices, for which the host waits once the kernel has returned


@attrs.frozen
class Expectation:
    """What a launch should compute. The collective that it names gives the other fields their meaning."""

    collective: str
    size: int
    dtype: str | None = None
    op: ReduceOp | None = None
    root: int | None = None
    state: Mapping[str, object] = attrs.field(factory=dict, hash=False)  # the collective's own: plain JSON data
    groups: tuple[tuple[int, ...], ...] = ()  # of ranks, each with a collective of its own; empty for one of all

    def members(self, ranks: int) -> tuple[tuple[int, ...], ...]:
        return self.groups or (tuple(range(ranks)),)


@attrs.frozen
class Launch:
    number: int  # from 1
    ranks: tuple[RankLaunch, ...]
    expect: Expectation | None = None
    last_piece: bool = True  # of its operation: the caller gets its buffers back only after that
    barrier_before: bool = False  # the hosts meet once they have written the inputs
    barrier_after: bool = False  # and before they read the outputs


@attrs.frozen
class BoundProtocol:
    """A queue protocol in use. `state` is the recognizer's own: plain JSON data from its binding step."""

    recognizer: str
    state: Mapping[str, object]


@attrs.frozen
class SourceBinding:
    """What the case says the kernel belongs to. CLT never infers this."""

    project: str = ""
    operation: str = ""
    revision: str = ""
    fragments: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict)  # name: glob patterns of function names


@attrs.frozen
class Suppression:
    code: str
    site: str  # a glob over `file:line` or a function's name
    reason: str


@attrs.frozen
class Limits:
    steps: int = 50_000_000  # instructions of one core between waits
    actions: int = 50_000_000
    call_depth: int = 200


@attrs.frozen
class BoundCaseIR:
    name: str
    dialect: str
    ranks: int
    regions: tuple[Region, ...]
    launches: tuple[Launch, ...]
    system_base: int  # of the core-local window
    profile: str | None = None
    parameters: Mapping[str, int | str | bool] = attrs.field(factory=dict)
    core_ids: tuple[int, ...] | None = None  # physical id by block * sub_blocks + sub_block; None leaves it unknown
    undefined_fill: int | None = None  # a byte that stands in for undefined stack and local memory
    remote_scalar_access: bool = False  # plain loads and stores of a peer's memory are requests
    automatic_cache_maintenance: bool = False
    protocols: tuple[BoundProtocol, ...] = ()
    source: SourceBinding | None = None
    suppressions: tuple[Suppression, ...] = ()
    limits: Limits = Limits()
    assumptions: tuple[Assumption, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    write_back_at_return: bool = True  # the scalar cache is written back when a kernel returns
    tolerate_unfenced_scalar_stores: bool = False  # such a store before a move is a warning, not a race
