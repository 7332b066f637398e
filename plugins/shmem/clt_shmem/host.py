"""The protocol `shmem`: stands for the host library, and holds kernels to the engines that it has set up."""

from __future__ import annotations

import functools
import itertools
import struct
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from clt_core.plugin import Fabric, InputError, KernelFault, Layout, Location, MemoryEvent, read_options
from clt_shmem import state
from clt_shmem.codes import HINTS
from clt_shmem.heap import Heaps, heap_span
from clt_shmem.teams import MOST_PES, Team, add_teams

PROTOCOL = "shmem"
_BASES = "shmem_heap_bases"


@attrs.frozen
class Options:
    engines: str = "mte"
    server_size: int = attrs.field(default=MOST_PES, metadata={"range": (1, MOST_PES)})
    build_sets_ffts_base: bool = False
    teams: list[Team] = attrs.field(factory=list)


@attrs.frozen
class Reach:
    """Which engine reaches which PE. RoCE spans servers; the others work within one, and MTE is always there."""

    engines: frozenset[str]
    server_size: int

    @classmethod
    def of(cls, bound: Mapping[str, Any]) -> Reach:
        return cls(frozenset(["mte", *bound["engines"].split("+")]), bound["server_size"])

    def between(self, rank: int, peer: int) -> frozenset[str]:
        return self.engines if rank // self.server_size == peer // self.server_size else self.engines & {"roce"}

    def out_of_reach(self, rank: int, ranks: int) -> list[range]:
        """The numbers that name no PE, or one that no engine reaches."""
        first = rank - rank % self.server_size
        reached = range(ranks) if "roce" in self.engines else range(first, min(first + self.server_size, ranks))
        return [pes for pes in (range(reached.start), range(reached.stop, MOST_PES)) if pes]

    def refusal(self, engine: str, rank: int, peer: int) -> str | None:
        if rank == peer and engine in ("roce", "udma"):
            return f"a PE has no {engine} queue to itself"
        if engine in (usable := self.between(rank, peer)):
            return None
        other = f"only {' and '.join(sorted(usable))} does" if usable else "no engine of this case does"
        return f"{engine} does not reach PE {peer} from PE {rank}; {other}"


def bound_host(protocols: Any) -> Mapping[str, Any] | None:
    """What `bind` returned, among a case's protocols."""
    return next((each.state for each in protocols if each.recognizer == PROTOCOL), None)


def reach_in(fabric: Fabric) -> Reach:
    bound = bound_host(fabric.case.protocols)
    if bound is None:
        raise InputError(f"SHMEM's engines need the protocol {PROTOCOL!r}; use `profile: shmem/v1`")
    return Reach.of(bound)


def bind(given: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    options = read_options(Options, given, layout.number)
    bound = attrs.asdict(options)
    reach, ranks = Reach.of(bound), range(layout.ranks)
    if not reach.engines <= state.ENGINE_BITS.keys():
        raise InputError(f"engines is {options.engines!r}; join some of {', '.join(state.ENGINE_BITS)} with +")
    heaps = [heap_span(layout, rank) for rank in ranks]
    bases = struct.pack(f"<{layout.ranks}Q", *(base for base, _ in heaps))
    layout.add_region(_BASES, len(bases))
    for rank, teams in enumerate(add_teams(options.teams, layout)):
        layout.write(rank, _BASES, 0, bases)
        engines = bytes(_bits(reach.between(rank, peer)) for peer in ranks)
        state.write_state(layout, rank, heaps[rank], layout.address(rank, _BASES), engines, teams)
    return bound


@functools.cache
def _bits(engines: frozenset[str]) -> int:
    return sum(state.ENGINE_BITS[engine] for engine in engines)


def attach(bound: Mapping[str, Any], fabric: Fabric) -> Callable[[], None]:
    reach, ranks = Reach.of(bound), fabric.case.ranks
    state_size = next(region.size for region in fabric.case.regions if region.name == state.REGION)

    def heap_touched(event: MemoryEvent) -> None:
        place = event.location
        if refusal := reach.refusal("mte", event.rank, place.rank):
            message = f"a core {event.mode}s rank {place.rank}'s {place.region} directly, but {refusal}"
            fabric.report("unreachable_peer", message, action=event.action, hint=HINTS["unreachable_peer"])

    def engine_sought(table: int, event: MemoryEvent) -> None:
        """A generic call that finds no engine for its PE does nothing, and says nothing."""
        pe = event.location.offset - table
        why = f"the job has only {ranks} PEs" if pe >= ranks else f"no engine reaches it from PE {event.rank}"
        hint = "Check the number of the PE." if pe >= ranks else HINTS["unreachable_peer"]
        fabric.report("unreachable_peer", f"a call names PE {pe}, but {why}", action=event.action, hint=hint)

    def queues_sought(event: MemoryEvent) -> None:
        message = "the kernel uses RoCE or UDMA, which the host has not set up; add that engine to `engines`"
        raise KernelFault("unreachable_peer", message)

    def workspace_sought(event: MemoryEvent) -> None:
        code, message = "engine_not_enabled", "the kernel uses SDMA, which the host has not set up"
        fabric.report(code, message, action=event.action, severity="warning", hint=HINTS[code])

    for rank, allocations in Heaps(fabric).allocations.items():
        for _, size, name in allocations if reach.server_size < ranks else ():
            fabric.watch(Location(rank, name, 0), size, heap_touched, reads=True)
        for table, pes in itertools.product(state.engine_tables(state_size), reach.out_of_reach(rank, ranks)):
            first = Location(rank, state.REGION, table + pes.start)
            fabric.watch(first, len(pes), functools.partial(engine_sought, table), reads=True)
        if not reach.engines & {"roce", "udma"}:
            fabric.watch(Location(rank, state.REGION, state.QUEUE_TABLE), 8, queues_sought, reads=True)
        for pointer in state.sdma_workspace_pointers(state_size) if "sdma" not in reach.engines else ():
            fabric.watch(Location(rank, state.REGION, pointer), 8, workspace_sought, reads=True)
    return lambda: None
