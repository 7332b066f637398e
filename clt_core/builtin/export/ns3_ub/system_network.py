"""The network of a system, as far as a run's traffic uses it."""

from __future__ import annotations

from clt_core.builtin.export.local_work import NetworkUse
from clt_core.builtin.export.ns3_ub.network import MOST_PORTS, Link, Network, Node, Route
from clt_core.builtin.export.ns3_ub.units import picoseconds
from clt_core.builtin.timing import links as wires
from clt_core.plugin import InputError

# A system's rates are those of payload, and the simulator adds headers and acknowledgements to it. This is the share
# of a link that its URMA payload reaches, with traffic in both directions.
_PAYLOAD_SHARE = 0.97
_NODE_DELAY = "1ns"


def system_network(wiring: wires.Wiring, use: NetworkUse, ranks: int) -> Network:
    switches: dict[tuple[str, wires.Node], int] = {}
    ports: dict[int, dict[int, int]] = {rank: {} for rank in range(ranks)}  # by node, then by its neighbour
    links: list[Link] = []
    routes: dict[tuple[int, int], Route] = {}

    def number(network: str, node: wires.Node) -> int:
        return node.number if node.kind == "rank" else switches.setdefault((network, node), ranks + len(switches))

    for pair, network in use.of_pair.items():
        path = wiring.path(network, *pair)
        nodes = [pair[0], *(number(network.name, link.target) for link in path)]
        for one, other, link in zip(nodes, nodes[1:], path):
            here, there = ports.setdefault(one, {}), ports.setdefault(other, {})
            if other not in here:
                here[other], there[one] = len(here), len(there)
                bits = max(round(link.bandwidth * use.efficiency[network.name] / _PAYLOAD_SHARE * 8e9), 1)
                links.append((one, here[other], other, there[one], f"{bits}bps", picoseconds(link.latency)))
        for way in (nodes, nodes[::-1]):
            arrival = ports[way[-1]][way[-2]]
            for hop, (node, onward) in enumerate(zip(way, way[1:])):
                routes[node, way[-1]] = Route(node, way[-1], arrival, (ports[node][onward],), (len(path) - hop,))
    if (most := max(map(len, ports.values()))) > MOST_PORTS:
        raise InputError(
            f"this network needs a node with {most} ports, and ns-3-ub can address {MOST_PORTS}. "
            "Use --topology clos, with --ranks-per-leaf N so that leaves and spines fit."
        )
    all_nodes = [
        Node(node, "DEVICE" if node < ranks else "SWITCH", max(len(ports[node]), 1), (_NODE_DELAY,))
        for node in sorted(ports)
    ]
    return Network(all_nodes, links, [routes[key] for key in sorted(routes)])
