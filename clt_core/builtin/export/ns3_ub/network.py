"""A network as the simulator's files describe it, and the three shapes that CLT builds itself."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import attrs

from clt_core.builtin.export.ns3_ub.mapping import TopologyMapping
from clt_core.plugin import InputError

NODE_COLUMNS = ("nodeId", "nodeType", "portNum", "forwardDelay")
LINK_COLUMNS = ("nodeId1", "portId1", "nodeId2", "portId2", "bandwidth", "delay")
ROUTE_COLUMNS = ("nodeId", "dstNodeId", "dstPortId", "outPorts", "metrics")
CHANNEL_COLUMNS = ("nodeId1", "portId1", "tpn1", "nodeId2", "portId2", "tpn2", "priority", "metric")
MOST_PORTS = 255  # a port is one byte of an address, counted from 1

Link = tuple[int, int, int, int, str, str]
Channel = tuple[int, int, int, int, int, int, int, int]


@attrs.frozen
class Node:
    id: int
    kind: str
    ports: int
    rest: tuple[str, ...]  # the optional columns


@attrs.frozen
class Route:
    node: int
    destination: int
    destination_port: int
    ports: tuple[int, ...]
    metrics: tuple[int, ...]


@attrs.frozen
class Network:
    """The nodes, links, routes and channels of one ns-3-ub case."""

    nodes: list[Node]
    links: list[Link]
    routes: list[Route]
    node_columns: tuple[str, ...] = NODE_COLUMNS
    channels: list[Channel] = attrs.field(factory=list)
    attributes: str = ""
    faults: dict[str, str] = attrs.field(factory=dict)  # by file name

    @property
    def devices(self) -> list[int]:
        return [node.id for node in self.nodes if node.kind == "DEVICE"]

    def files(self) -> dict[str, str]:
        routes = (
            (route.node, route.destination, route.destination_port, _spaced(route.ports), _spaced(route.metrics))
            for route in self.routes
        )
        files = {
            "node.csv": _table(
                self.node_columns, ((node.id, node.kind, node.ports, *node.rest) for node in self.nodes)
            ),
            "topology.csv": _table(LINK_COLUMNS, self.links),
            "routing_table.csv": _table(ROUTE_COLUMNS, routes),
        }
        if self.channels:
            files["transport_channel.csv"] = _table(CHANNEL_COLUMNS, self.channels)
        return files | self.faults

    def require_routes(self, pairs: Iterable[tuple[int, int]], where: str, priority: int | None = None) -> None:
        """Every shortest route between each pair must arrive, in both directions: acknowledgements travel too.

        URMA traffic, given with its `priority`, may leave a device by the port of a channel instead of by a route.
        """
        neighbour = {(a, port): b for a, port, b, *_ in self.links} | {(b, port): a for a, _, b, port, *_ in self.links}
        choices: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for route in self.routes:
            choices.setdefault((route.node, route.destination), []).extend(zip(route.metrics, route.ports))
        for a, its_port, _, b, other_port, _, level, metric in self.channels:
            for node, port, peer in ((a, its_port, b), (b, other_port, a)):
                if level == priority and (node, port) in neighbour:
                    choices.setdefault((node, peer), []).append((metric, port))
        for source, destination in sorted({way for a, b in pairs for way in ((a, b), (b, a))}):
            reached = {source}
            for _ in self.nodes:
                onward = set()
                for node in sorted(reached):
                    if (node, destination) not in choices:
                        raise InputError(
                            f"{where}: node {node} has no route to node {destination}, which traffic or "
                            f"acknowledgements from node {source} need. Add the row; ns-3-ub computes no routes."
                        )
                    shortest = min(choices[node, destination])[0]
                    onward |= {neighbour[node, port] for cost, port in choices[node, destination] if cost == shortest}
                if not (reached := onward - {destination}):
                    break
            else:
                raise InputError(f"{where}: the routes from node {source} to node {destination} go round in a loop")


def build(mapping: TopologyMapping, ranks: int) -> Network:
    """Devices are nodes 0, 1, ...: as many as the ranks, or as the rank-to-node map reaches."""
    devices = max([ranks, *(placement.node + 1 for placement in mapping.ranks)])
    return {"mesh": _mesh, "switch": _switch, "clos": _clos}[mapping.topology](mapping, devices)


def _nodes(mapping: TopologyMapping, devices: int, device_ports: int, switch_ports: Sequence[int]) -> list[Node]:
    most = max([device_ports, *switch_ports])
    if most > MOST_PORTS:
        raise InputError(
            f"a {mapping.topology} of {devices} devices needs a node with {most} ports, and ns-3-ub can address "
            f"{MOST_PORTS}. Use --topology clos, with --set ranks_per_leaf=N so that leaves and spines fit."
        )
    kinds = [("DEVICE", device_ports)] * devices + [("SWITCH", ports) for ports in switch_ports]
    return [Node(number, kind, ports, (mapping.node_delay,)) for number, (kind, ports) in enumerate(kinds)]


def _mesh(mapping: TopologyMapping, devices: int) -> Network:
    def port(node: int, towards: int) -> int:
        return towards - (towards > node)

    nodes = _nodes(mapping, devices, max(devices - 1, 1), ())
    pairs = [(a, b) for a in range(devices) for b in range(devices) if a != b]
    links = [(a, port(a, b), b, port(b, a), mapping.bandwidth, mapping.latency) for a, b in pairs if a < b]
    return Network(nodes, links, [Route(a, b, port(b, a), (port(a, b),), (1,)) for a, b in pairs])


def _switch(mapping: TopologyMapping, devices: int) -> Network:
    nodes = _nodes(mapping, devices, 1, [devices])
    links = [(device, 0, devices, device, mapping.bandwidth, mapping.latency) for device in range(devices)]
    routes = [Route(a, b, 0, (0,), (2,)) for a in range(devices) for b in range(devices) if a != b]
    return Network(nodes, links, routes + [Route(devices, b, 0, (b,), (1,)) for b in range(devices)])


def _clos(mapping: TopologyMapping, devices: int) -> Network:
    """A leaf's first ports go to its devices and the rest to the spines; a spine's port is the leaf's number."""
    width = mapping.ranks_per_leaf
    leaves, spines = -(-devices // width), mapping.spines or width
    nodes = _nodes(mapping, devices, 1, [width + spines] * leaves + [leaves] * min(spines, MOST_PORTS))
    first_spine = devices + leaves
    uplinks = tuple(range(width, width + spines))
    uplink_bandwidth = mapping.uplink_bandwidth or mapping.bandwidth
    links = [(a, 0, devices + a // width, a % width, mapping.bandwidth, mapping.latency) for a in range(devices)]
    links += [
        (devices + leaf, width + spine, first_spine + spine, leaf, uplink_bandwidth, mapping.latency)
        for leaf in range(leaves)
        for spine in range(spines)
    ]
    routes: list[Route] = []
    for target in range(devices):
        home = target // width
        routes += [Route(a, target, 0, (0,), (2 if a // width == home else 4,)) for a in range(devices) if a != target]
        routes.append(Route(devices + home, target, 0, (target % width,), (1,)))
        routes += [Route(devices + leaf, target, 0, uplinks, (3,) * spines) for leaf in range(leaves) if leaf != home]
        routes += [Route(first_spine + spine, target, 0, (home,), (2,)) for spine in range(spines)]
    return Network(nodes, links, sorted(routes, key=lambda route: route.node))


def _spaced(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    # Not the csv module: the simulator knows no quoting, and a CR aborts it.
    return "".join(f"{','.join(map(str, row))}\n" for row in (header, *rows))
