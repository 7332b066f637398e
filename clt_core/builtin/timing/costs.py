"""What each action of a trace costs on a system."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clt_core.builtin.timing.columns import Flags, Integers, Words, integers
from clt_core.builtin.timing.links import LOAD_STORE, Link, Wiring
from clt_core.builtin.timing.scenario import Scenario
from clt_core.builtin.timing.system import Transport
from clt_core.plugin.analysis import CollectiveTraceIR

CAUSES = (
    "scalar work", "launch", "late start", "synchronisation", "vector work", "move pipes", "queue engines",
    "memory latency", "network latency", "memory bandwidth", "network bandwidth",
)  # fmt: skip
SCALAR, LAUNCH, LATE, SYNC, VECTOR, PIPE, QUEUE, MEMORY_LATENCY, WIRE, MEMORY, NETWORK = range(len(CAUSES))

_NO_LOAD_ON_MEMORY = 256  # bytes; moves this small are limited by their number, long before the memory's bandwidth
_BLOCKING = ("barrier", "barrier_all", "fence", "wait_event", "get_lock", "wait_cores")

Route = tuple[tuple[int, float], ...]
"""The resources that a transfer shares, each with the ns for which one byte would occupy it."""


class Resource(NamedTuple):
    """A rank's memory, or one direction of a link."""

    name: str
    link: Link | None


class _Way(NamedTuple):
    links: Route
    memories: Route
    one_way: float
    transport: Transport | None


class Costs:
    """Arrays by action. An action holds its pipe for `hold`, and then until its `size` has passed its `route`.

    The pipe's next action may then start. This one finishes `latency` and `wire` later, which is why a pipe that is
    kept fed hides them. `holds_for` and `waits_for` say which of `CAUSES` the hold and the latency are.
    Transfers to which `turns` gives the same number take turns, a segment at a time, and do not share.
    """

    def __init__(self, trace: CollectiveTraceIR, scenario: Scenario) -> None:
        self.trace, self.wiring = trace, Wiring(scenario, trace.ranks)
        self.machine = self.wiring.machine
        self.kind, self.operation, self.pipe = (Words.of(trace.actions, n) for n in ("kind", "operation", "pipe"))
        self.instance = integers(trace.actions.column("instance"))
        self.rank = integers([who.rank for who in trace.instances])[self.instance]
        actions = len(self.instance)
        self.hold, self.latency, self.wire = np.zeros(actions), np.zeros(actions), np.zeros(actions)
        self.holds_for, self.waits_for = np.full(actions, SYNC), np.full(actions, MEMORY_LATENCY)
        self.size = self._sizes()
        self.peer = self.rank.copy()
        self.peer[integers(trace.requests.column("action"))] = integers(trace.requests.column("peer"))
        self.turns: dict[int, int] = {}
        self.route: list[Route] = [()] * actions
        self.resources = [Resource(f"memory of rank {rank}", None) for rank in range(trace.ranks)]
        self.notes: dict[str, None] = {}
        self._numbers: dict[Link, int] = {}
        self._launches(scenario)
        self._work()
        self._scalar_accesses()
        self._local_moves()
        self._requests()
        self._queued_copies()
        if not scenario.network_only:
            # A flag is there to be seen before its writer has the acknowledgement.
            marks = np.flatnonzero(self.kind.among("notify_record"))
            written = self.kind.among("ldst_store", "urma_write")[marks - 1]
            self.wire[marks] = -self.wire[marks - 1] * written / 2

    def _sizes(self) -> Integers:
        """The bytes of each action's largest operand."""
        accesses = self.trace.accesses
        shapes = Words.of(accesses, "dimensions")
        repeats = integers([math.prod(count for count, _ in shape) for shape in shapes.values])
        size = np.zeros(len(self.instance), np.int64)
        lengths = integers(accesses.column("length")) * repeats[shapes.codes]
        np.maximum.at(size, integers(accesses.column("action")), lengths)
        size[integers(self.trace.requests.column("action"))] = integers(self.trace.requests.column("bytes"))
        return size

    def _held(self, chosen: Flags | Integers, time: ArrayLike, cause: int) -> None:
        self.hold[chosen], self.holds_for[chosen] = time, cause

    def _launches(self, scenario: Scenario) -> None:
        launches = np.flatnonzero(self.operation.among("launch") & self.kind.among("host"))
        self.latency[launches], self.waits_for[launches] = self.machine.launch.overhead, LAUNCH
        for rank, delay in scenario.late_ranks.items():
            self._held(launches[self.rank[launches] == rank][:1], delay, LATE)
        started: dict[tuple[int, int], int] = {}
        turns = []
        for who in self.trace.instances:
            turns.append(started.get((who.launch, who.rank), 0))
            started[who.launch, who.rank] = turns[-1] + (who.block >= 0)
        entries = self.operation.among("entry")
        self._held(entries, integers(turns)[self.instance[entries]] * self.machine.launch.per_core, LAUNCH)
        most, cores = max(started.values(), default=0), self.machine.core.count
        if cores is not None and most > cores:
            self.notes[f"a rank runs {most} cores at once, and {self.machine.name} has only {cores}"] = None

    def _work(self) -> None:
        core, operation = self.machine.core, self.operation
        self._held(operation.among(*_BLOCKING), core.event, SYNC)
        self._held(operation.among("gather_cores"), core.barrier, SYNC)
        self._held(operation.among("table_loads", "flush"), self.machine.memory.latency, MEMORY_LATENCY)
        vector = operation.among("vector", "local_to_local")
        self._held(vector, np.ceil(self.size[vector] / core.vector_bytes_per_cycle) / core.clock, VECTOR)

    def _scalar_accesses(self) -> None:
        """Those of global memory wait for it, unless the core has had the line in its cache since its last flush."""
        scalar = self.operation.among("scalar_load", "scalar_store", "scalar_atomic")
        self._held(scalar, self.machine.core.buffer_access, SCALAR)
        accesses, line_size = self.trace.accesses, self.trace.device.cache_line
        paths = Words.of(accesses, "path")
        cached: dict[int, set[tuple[int, str, int]]] = {}
        misses = []
        for row in np.flatnonzero(paths.among("cached", "uncached")).tolist():
            access = accesses[row]
            lines = cached.setdefault(int(self.instance[access.action]), set())
            line = access.owner, access.region, access.offset // line_size
            if access.mode == "flush":
                lines -= {line} if access.region else set(lines)
            elif access.path == "uncached" or line not in lines:
                misses.append(access.action)
                lines.add(line)
        self._held(integers(misses), self.machine.memory.latency, MEMORY_LATENCY)

    def _local_moves(self) -> None:
        core, memory = self.machine.core, self.machine.memory
        loads, stores = self.operation.among("gm_to_local"), self.operation.among("local_to_gm")
        for moves, bandwidth in ((loads, core.load_bandwidth), (stores, core.store_bandwidth)):
            self._held(moves, np.maximum(self.size[moves] / bandwidth, core.move_overhead), PIPE)
        self.latency[loads | stores | self.kind.among("queue_completion")] = memory.latency
        if memory.bandwidth == math.inf:
            return
        large = np.flatnonzero((loads | stores) & (self.size > _NO_LOAD_ON_MEMORY))
        # An atomic move reads the memory and writes it.
        routes = [((rank, passes / memory.bandwidth),) for rank in range(self.trace.ranks) for passes in (1, 2)]
        choices = 2 * self.rank[large] + self.kind.among("local_reduce")[large]
        for action, choice in zip(large.tolist(), choices.tolist()):
            self.route[action] = routes[choice]

    def _requests(self) -> None:
        requests = self.trace.requests
        actions = integers(requests.column("action"))
        keys = Words.together(requests, "rank", "peer", "transport", "verb", "atomic")
        ways = [self._way(*key) for key in keys.values]
        routes = [route for way in ways for route in (way.links, way.links + way.memories)]
        choices = 2 * keys.codes + (self.size[actions] > _NO_LOAD_ON_MEMORY)
        for action, choice in zip(actions.tolist(), choices.tolist()):
            self.route[action] = routes[choice]
        self.wire[actions] = 2 * np.array([way.one_way for way in ways])[keys.codes]
        is_queued = np.array([way.transport is not None for way in ways], dtype=bool)[keys.codes]
        engines = [way.transport or Transport() for way in ways]
        queued, codes = actions[is_queued], keys.codes[is_queued]
        self._held(queued, self.size[queued] / np.array([engine.bandwidth for engine in engines])[codes], QUEUE)
        self.latency[queued] = np.array([engine.overhead for engine in engines])[codes]
        self.waits_for[queued] = QUEUE
        self.turns = dict(zip(queued.tolist(), codes.tolist()))

    def _queued_copies(self) -> None:
        """A queue's copy within its own rank is no request. It reads the rank's memory and writes it."""
        copies = self.kind.among("urma_read", "urma_write")
        copies[integers(self.trace.requests.column("action"))] = False
        self.latency[copies] = self.machine.memory.latency
        for action in np.flatnonzero(copies).tolist() if self.machine.memory.bandwidth < math.inf else ():
            self.route[action] = ((int(self.rank[action]), 2 / self.machine.memory.bandwidth),)

    def _way(self, rank: int, peer: int, transport: str, verb: str, atomic: str) -> _Way:
        machine, engine = self.machine, None
        memories = [(peer, 2.0 if atomic else 1.0)]
        if transport != LOAD_STORE:
            engine = machine.transports.get(transport, Transport())
            memories.append((rank, 1.0))
            if transport not in machine.transports and machine.transports:
                self.notes[f"{machine.name} has no figures for {transport}, whose requests cost only the network"] = (
                    None
                )
        shared = tuple((owner, passes / machine.memory.bandwidth) for owner, passes in memories)
        if machine.memory.bandwidth == math.inf:
            shared = ()
        if rank == peer:
            return _Way((), shared, 0.0, engine)
        network = self.wiring.network(rank, peer, transport)
        if network.queues_only and engine is None:
            self.notes[f"loads and stores are timed on {network.name}, which really carries only queued requests"] = (
                None
            )
        path = self.wiring.path(network, *((rank, peer) if verb == "write" else (peer, rank)))
        efficiency = network.write_efficiency if verb == "write" else 1.0
        links = tuple(
            (self._number(link), 1 / (link.bandwidth * efficiency)) for link in path if link.bandwidth < math.inf
        )
        return _Way(links, shared, sum(link.latency for link in path), engine)

    def _number(self, link: Link) -> int:
        if link not in self._numbers:
            self._numbers[link] = len(self.resources)
            self.resources.append(Resource(str(link), link))
        return self._numbers[link]
