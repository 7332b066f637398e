"""The links of a scenario's networks, and the way that bytes take from one rank to another."""

from __future__ import annotations

from typing import NamedTuple

from clt_core.builtin.timing.scenario import Scenario, SlowLink
from clt_core.builtin.timing.system import Network
from clt_core.plugin import InputError

LOAD_STORE = "ldst"


class Node(NamedTuple):
    kind: str  # rank, switch, leaf or spine
    number: int

    def __str__(self) -> str:
        return "the spines" if self.kind == "spine" else f"{self.kind} {self.number}"


class Link(NamedTuple):
    """One direction of a link."""

    network: str
    source: Node
    target: Node
    bandwidth: float
    latency: float

    @property
    def kind(self) -> str:
        devices = (self.source.kind, self.target.kind).count("rank")
        return ("uplink", "port", "link")[devices]

    def __str__(self) -> str:
        return f"{self.network} {self.kind} from {self.source} to {self.target}"


class Wiring:
    """Routes between ranks. Traffic spreads evenly over a device's ports and a leaf's uplinks, so each is one link."""

    def __init__(self, scenario: Scenario, ranks: int) -> None:
        self.machine = scenario.machine(ranks)
        self._ranks = ranks
        self._factors: dict[tuple[str, frozenset[Node]], float] = {}
        for slow in scenario.slow_links:
            for key in self._named_by(slow):
                self._factors[key] = min(slow.factor, self._factors.get(key, 1.0))

    def network(self, rank: int, peer: int, transport: str = LOAD_STORE) -> Network:
        machine, own = self.machine, self.machine.transports.get(transport)
        for network in [machine.network(own.network)] if own and own.network else machine.networks:
            if network.joins(rank, peer):
                return network
        raise InputError(
            f"the system {machine.name} has no network that carries {transport} between ranks {rank} and {peer}. "
            "Use fewer ranks, --topology, or a system file with a larger network."
        )

    def path(self, network: Network, source: int, target: int) -> list[Link]:
        nodes = _nodes(network, source, target)
        return [self._link(network, *ends) for ends in zip(nodes, nodes[1:])]

    def _link(self, network: Network, source: Node, target: Node) -> Link:
        bandwidth, latency = network.bandwidth, network.latency
        if "spine" in (source.kind, target.kind):
            bandwidth *= network.ranks_per_leaf / network.oversubscription
            latency = latency if network.uplink_latency is None else network.uplink_latency
        bandwidth *= self._factors.get((network.name, frozenset((source, target))), 1.0)
        return Link(network.name, source, target, bandwidth, latency)

    def _named_by(self, slow: SlowLink) -> set[tuple[str, frozenset[Node]]]:
        ranks, found = range(self._ranks), set()
        for network in self.machine.networks:
            if slow.rank is None:
                pairs = [((slow.leaf or 0) * network.ranks_per_leaf, peer) for peer in ranks]
            else:
                pairs = [(slow.rank, peer) for peer in ranks if slow.peer in (None, peer)]
            for rank, peer in pairs:
                if rank in ranks and rank != peer and network.joins(rank, peer):
                    nodes = _nodes(network, rank, peer)
                    if slow.leaf is None:
                        found.add((network.name, frozenset(nodes[:2])))
                    elif nodes[2:3] and nodes[2].kind == "spine":
                        found.add((network.name, frozenset(nodes[1:3])))
            if found and slow.peer is not None:
                break  # only the network that this pair uses
        if not found:
            raise InputError(f"--slow-link {slow.text}: a run of {self._ranks} ranks has no such link on this network")
        return found


def _nodes(network: Network, source: int, target: int) -> list[Node]:
    group = source // network.ranks if network.ranks else 0
    leaves = [Node("leaf", rank // network.ranks_per_leaf) for rank in (source, target)]
    between = {
        "mesh": [],
        "switch": [Node("switch", group)],
        "clos": leaves[:1] if leaves[0] == leaves[1] else [leaves[0], Node("spine", group), leaves[1]],
    }
    return [Node("rank", source), *between[network.shape], Node("rank", target)]
