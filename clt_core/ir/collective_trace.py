"""CollectiveTraceIR: every device action, what it touched, and what the kernel orders it after.

Ids are indexes into the trace's tables, and -1 means none. Actions are in a topological order of the edges.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import attrs

from clt_core.ir.diagnostic import Assumption, Diagnostic, Frame
from clt_core.ir.static_kernel import Artifact
from clt_core.ir.table import Table

ActionKind = Literal[
    "scalar_region", "local_load", "local_store", "local_reduce", "barrier", "notify_record", "notify_wait",
    "ldst_load", "ldst_store", "sq_poll", "descriptor_write", "cache_maintenance", "queue_head_update",
    "doorbell_write", "urma_read", "urma_write", "queue_completion", "host", "unknown_device_action",
]  # fmt: skip
EdgeKind = Literal["program", "data", "sync", "remote_completion", "queue_credit", "queue_order"]
EdgeOrder = Literal["issue", "completion", "none"]
AccessMode = Literal["read", "write", "atomic", "flush"]
AccessPath = Literal["dma", "cached", "uncached", "scalar", "vector", "queue", "host"]
Role = Literal["payload", "poll", "control"]
Status = Literal["complete", "incomplete", "deadlock", "fault"]
Verdict = Literal["proved", "wrong", "unproved", "unchecked"]

LOCAL_BUFFER = "<local>"
"""The region name of an access to the acting core's own local buffer."""

Dimensions = tuple[tuple[int, int], ...]
"""(count, stride in bytes), innermost first, over runs of contiguous bytes. Empty for one run."""


@attrs.frozen
class Instance:
    """One core in one launch. A rank's host is the instance with block -1, before or after that launch."""

    id: int
    launch: int
    rank: int
    block: int
    sub_block: int


@attrs.frozen
class Site:
    """An instruction under one chain of calls. `name` is the intrinsic or the opcode."""

    id: int
    frame: Frame
    name: str
    caller: int


@attrs.frozen
class Action:
    """`operation` refines the kind; docs/ir.md lists the values. `pipe` is a dialect's pipe, `queue` or `host`."""

    id: int
    kind: ActionKind
    operation: str
    instance: int
    pipe: str
    site: int
    sync: int


@attrs.frozen
class Access:
    """Bytes that an action touched: `length` at `offset`, repeated along `dimensions`. Sorted by action.

    A `flush` of the whole cache has region "" and length 0. `detail` is `op:dtype` for an atomic, and `unchanged` for
    a write that left known bytes as they were.
    """

    action: int
    mode: AccessMode
    path: AccessPath
    owner: int
    region: str
    offset: int
    length: int
    dimensions: Dimensions
    detail: str


@attrs.frozen
class Edge:
    """The target starts after the source has started (`issue`) or finished (`completion`). Sorted by target.

    A `data` edge has order `none`: it says where bytes came from in this schedule, and enforces nothing.
    """

    source: int
    target: int
    kind: EdgeKind
    order: EdgeOrder


@attrs.frozen
class SyncObject:
    """`key` is the pipe (barrier), `source>destination#id` (event), the id (lock, cross-core flag) or the place.

    Events, locks and barriers are shared by all instances that use the same key, each with a state of its own.
    """

    id: int
    kind: Literal["pipeline_barrier", "pipeline_event", "buffer_lock", "cross_core_barrier", "gm_polling_flag", "queue"]
    key: str


@attrs.frozen
class Wait:
    """One flag word that a wait looked at. Writers are action ids, or -1.

    - `writer`: whose value it saw; -1 for the initial contents
    - `stale`: always -1. A wait depends on the oldest writes that release it, so no older one would do
    - `overwriter`: the first later write that it might have seen, and that would have sent its tests another way
    - `refreshed`: the loop reads past the scalar cache, or was seen to invalidate the flag's line inside the loop
    """

    action: int
    owner: int
    region: str
    offset: int
    length: int
    value: int | None
    writer: int
    stale: int
    overwriter: int
    refreshed: bool = True


@attrs.frozen
class Mark:
    """Bytes of an action's global access to which the usual rule for races does not apply. Sorted by action.

    - `steers`: a read that only decides a branch, outside any wait
    - `unused`: a poll fetched them, and nothing depends on them; a length of 0 means all that it fetched
    - `repeats`: part of a write that left the bytes as they were
    """

    action: int
    kind: Literal["steers", "unused", "repeats"]
    offset: int
    length: int


@attrs.frozen
class Request:
    """One transfer against a peer's memory. `rank` issues it, for reads too. Sorted by action."""

    id: int
    action: int
    rank: int
    peer: int
    transport: str  # ldst, urma
    verb: Literal["read", "write"]
    role: Role
    bytes: int
    region: str
    offset: int
    remote_address: int
    dimensions: Dimensions  # on the peer's side
    atomic: str  # `op:dtype`, or empty
    queue: str  # requests that name the same queue share it; empty for ldst
    wire: str  # the descriptor format of a queued request


@attrs.frozen
class Term:
    """Input bytes: those of `rank` from `offset` in `region`, as its host wrote them before `launch`."""

    rank: int
    region: str
    offset: int
    launch: int


@attrs.frozen
class FinalRange:
    """What a range that the kernel wrote holds when the run ends. A reduction has several terms."""

    rank: int
    region: str
    offset: int
    length: int
    holds: Literal["input", "reduction", "concrete", "undefined", "computed"]
    writer: int
    terms: tuple[Term, ...] = ()
    op: str = ""
    dtype: str = ""


@attrs.frozen
class Leftover:
    """A control register that an instance changed and did not put back before it returned."""

    instance: int
    site: int
    what: str


@attrs.frozen
class Note:
    """Plain data that a recognizer attached to an action, or the machine to a wait on unequal additions."""

    action: int
    data: Mapping[str, object]


@attrs.frozen
class Device:
    """The rules of the chip that an analysis of the trace needs. A pipe in `in_order` finishes work as it starts it."""

    dialect: str
    pipes: tuple[str, ...]
    scalar_pipe: str
    in_order: tuple[str, ...]
    cache_line: int
    atom_size: int = 512  # the aligned bytes that land whole and are read whole


@attrs.frozen
class CollectiveTraceIR:
    """One execution, as tables. Every other view of a run, and every check, is derived from it."""

    artifact: Artifact
    device: Device
    ranks: int
    seed: int
    status: Status
    verdict: Verdict
    instances: tuple[Instance, ...]
    sites: tuple[Site, ...]
    actions: Table[Action]
    accesses: Table[Access]
    edges: Table[Edge]
    sync_objects: Table[SyncObject]
    waits: Table[Wait]
    requests: Table[Request]
    final_ranges: tuple[FinalRange, ...] = ()  # only when the case expects no collective
    leftovers: tuple[Leftover, ...] = ()
    notes: tuple[Note, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    marks: Table[Mark] = attrs.field(factory=lambda: Table.of(Mark))
