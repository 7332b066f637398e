"""What `--system` adds to a request flow: queues whose requests overlap, and the local work between requests."""

from __future__ import annotations

import math
from collections import Counter

import attrs
import numpy as np

from clt_core.builtin.timing.estimate import play
from clt_core.builtin.timing.links import Wiring
from clt_core.builtin.timing.scenario import Scenario
from clt_core.builtin.timing.system import Network
from clt_core.plugin import Run
from clt_core.plugin.analysis import Graph, Predecessor, Request, RequestFlowIR, crosses_network


class OverlappedGraph(Graph):
    """A queued write starts once the one before it has started.

    The simulators may then deliver them in any order. So whatever awaits such a write awaits a join of it and of the
    earlier ones, and a flag is still not seen before its data.
    """

    def __init__(self, flow: RequestFlowIR) -> None:
        super().__init__(flow)
        ranks: list[int] = []
        kinds: list[str] = []
        requests: list[Request | None] = []
        before: list[tuple[Predecessor, ...]] = []

        def add(kind: str, rank: int, request: Request | None, sources: dict[int, bool]) -> int:
            ranks.append(rank)
            kinds.append(kind)
            requests.append(request)
            before.append(tuple(sources.items()))
            return len(before) - 1

        renumbered: list[tuple[int, int]] = []  # by node, those that stand for its start and for its finish
        newest: dict[tuple[int, int, str], int] = {}
        for node, request in enumerate(self.request):
            previous = None
            if request is not None and request.queue:
                queue = request.rank, request.peer, request.queue
                previous = newest.pop(queue, None)
                if request.verb == "write":
                    newest[queue] = node
                else:
                    previous = None
            sources: dict[int, bool] = {}
            for source, done in self.before[node]:
                done = done and source != previous
                stand_in = renumbered[source][done]
                sources[stand_in] = done or sources.get(stand_in, False)
            start = finish = add(self.kind[node], self.rank[node], request, sources)
            if previous is not None:
                finish = add("join", self.rank[node], None, {renumbered[previous][True]: True, start: True})
                self.queue_edges -= 1
            renumbered.append((start, finish))
        self.rank, self.kind, self.request, self.before = ranks, kinds, requests, before


@attrs.frozen
class LocalWork:
    """In ns, on a network that takes no time: each transfer's `start`, and when it was `ready` but for local work.

    `tail` is, by rank, when its last request had finished and when its last core had.
    """

    ready: dict[int, float]
    start: dict[int, float]
    tail: list[tuple[float, float]]
    notes: list[str]


def local_work(run: Run, scenario: Scenario, graph: OverlappedGraph, *, issue_order: bool) -> LocalWork:
    """Without `issue_order`, a transfer that follows another's start is ready as soon as that one is."""
    machine = scenario.machine(graph.ranks)
    instant = tuple(attrs.evolve(n, bandwidth=math.inf, latency=0.0, uplink_latency=0.0) for n in machine.networks)
    costs, played = play(run, Scenario(attrs.evolve(machine, networks=instant), late_ranks=scenario.late_ranks))
    # The time for which a transfer holds its pipe passes while it is on the network; its latency does not.
    leaves, finish = (played.start + costs.latency).tolist(), played.finish.tolist()
    ready, start = {}, {}
    events: list[tuple[float, float]] = []
    last = [0.0] * graph.ranks
    for node, sources in enumerate(graph.before):
        allowed = max((events[source][done] for source, done in sources), default=0.0)
        events.append((allowed, allowed))
        if (request := graph.transfer(node)) is not None:
            ready[node], start[node] = allowed, max(allowed, leaves[request.action])
            events[-1] = start[node] if issue_order else allowed, max(start[node], finish[request.action])
        last[graph.rank[node]] = max(last[graph.rank[node]], events[-1][True])
    ends = np.array(last)
    np.maximum.at(ends, costs.rank, played.finish)
    return LocalWork(ready, start, list(zip(last, ends.tolist())), list(costs.notes))


@attrs.frozen
class NetworkUse:
    """For simulators that have one rate for a link, and one network for a pair of ranks."""

    of_pair: dict[tuple[int, int], Network]  # the lower rank first
    efficiency: dict[str, float]  # by network, over this run's mix of reads and writes
    busiest: Network
    notes: list[str]


def network_use(graph: Graph, wiring: Wiring) -> NetworkUse:
    sizes: Counter[tuple[int, int, str, str]] = Counter()
    for request in filter(crosses_network, graph.requests):
        sizes[request.rank, request.peer, request.transport, request.verb] += request.bytes
    pairs: dict[tuple[int, int], Counter[Network]] = {}
    carried: Counter[Network] = Counter()
    occupied: dict[Network, float] = {}
    for (rank, peer, transport, verb), size in sizes.items():
        network = wiring.network(rank, peer, transport)
        pairs.setdefault((min(rank, peer), max(rank, peer)), Counter())[network] += size
        carried[network] += size
        occupied[network] = occupied.get(network, 0) + size / (network.write_efficiency if verb == "write" else 1)
    mixed = sum(len(networks) > 1 for networks in pairs.values())
    return NetworkUse(
        {pair: networks.most_common(1)[0][0] for pair, networks in sorted(pairs.items())},
        {network.name: size / occupied[network] for network, size in carried.items()},
        max(carried, key=carried.__getitem__, default=wiring.machine.network(wiring.machine.main_network)),
        [f"pairs of ranks that use two networks, and get only the busier: {mixed:,}"] if mixed else [],
    )


@attrs.frozen
class UniformNetwork:
    """A mesh or one switch whose links are all alike: as much as ASTRA-sim and LogGOPSim can be told."""

    is_mesh: bool = True
    bandwidth: float = 50.0  # bytes a ns
    latency: float = 20.0  # ns
    notes: tuple[str, ...] = ()


def uniform_network(graph: Graph, scenario: Scenario) -> UniformNetwork:
    use = network_use(graph, Wiring(scenario, graph.ranks))
    network, notes = use.busiest, []
    if others := sorted(use.efficiency.keys() - {network.name}):
        notes.append(f"the simulator has one network, so {network.name} also carries what {' and '.join(others)} would")
    if network.shape == "clos" and graph.ranks > network.ranks_per_leaf:
        notes.append("the simulator has no Clos, so it gets one switch; ns3-ub has the leaves and their uplinks")
    if scenario.slow_links:
        notes.append("the simulator's links are all alike, so none is slow; ns3-ub has slow links")
    bandwidth = network.bandwidth * use.efficiency.get(network.name, 1.0)
    return UniformNetwork(network.shape == "mesh", bandwidth, network.latency, tuple(notes))
