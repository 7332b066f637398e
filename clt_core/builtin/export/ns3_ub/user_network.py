"""The network of a user's own case directory, checked for what would abort or hang the simulator."""

from __future__ import annotations

from pathlib import Path

from clt_core.builtin.export.ns3_ub.mapping import node_range
from clt_core.builtin.export.ns3_ub.network import (
    CHANNEL_COLUMNS,
    LINK_COLUMNS,
    NODE_COLUMNS,
    ROUTE_COLUMNS,
    Channel,
    Link,
    Network,
    Node,
    Route,
)
from clt_core.builtin.export.ns3_ub.tables import Row, read_table
from clt_core.builtin.export.ns3_ub.units import duration, rate
from clt_core.plugin import InputError, read_text

_OPTIONAL_NODE_COLUMNS = ("forwardDelay", "systemId", "allocationDelay")
_NO_METRIC = 2**31 - 1


def read_network(directory: Path) -> Network:
    columns, nodes = _nodes(directory / "node.csv")
    links = _links(directory / "topology.csv", nodes)
    routes = _routes(directory / "routing_table.csv", nodes, links)
    channels, attributes = directory / "transport_channel.csv", directory / "network_attribute.txt"
    return Network(
        nodes,
        links,
        routes,
        columns,
        _channels(channels, nodes) if channels.exists() else [],
        read_text(attributes) if attributes.exists() else "",
        {path.name: read_text(path) for path in sorted(directory.glob("*fault.csv"))},
    )


def _nodes(path: Path) -> tuple[tuple[str, ...], list[Node]]:
    rows = read_table(path, NODE_COLUMNS[:3], _OPTIONAL_NODE_COLUMNS)
    used = {"forwardDelay", *(name for row in rows for name in row.cells)}
    optional = [name for name in ("allocationDelay", "forwardDelay", "systemId") if name in used]
    nodes: dict[int, Node] = {}
    for row in rows:
        written, where = row.at("nodeType")
        if (kind := written.upper()) not in ("DEVICE", "SWITCH"):
            raise InputError(f"{where}: expected DEVICE or SWITCH, found {written!r}")
        rest = tuple(
            "" if name not in row.cells else str(row.number(name)) if name == "systemId" else duration(*row.at(name))
            for name in optional
        )
        for number in node_range(*row.at("nodeId")):
            if number in nodes:
                raise InputError(f"{row.place}: node {number} is defined twice. Remove one of the rows.")
            nodes[number] = Node(number, kind, row.number("portNum", 1, 65_535), rest)
    for number in range(max(len(nodes), 1)):
        if number not in nodes:
            raise InputError(f"{path}: there is no node {number}. ns-3-ub needs ids that count from 0 without a gap.")
    return (*NODE_COLUMNS[:3], *optional), [nodes[number] for number in range(len(nodes))]


def _end(row: Row, side: int, nodes: list[Node]) -> tuple[int, int]:
    node = row.number(f"nodeId{side}", 0, len(nodes) - 1)
    return node, row.number(f"portId{side}", 0, nodes[node].ports - 1)


def _links(path: Path, nodes: list[Node]) -> list[Link]:
    links: list[Link] = []
    wired: set[tuple[int, int]] = set()
    for row in read_table(path, LINK_COLUMNS):
        one, other = _end(row, 1, nodes), _end(row, 2, nodes)
        for node, port in (one, other):
            if (node, port) in wired:
                raise InputError(f"{row.place}: port {port} of node {node} is wired twice. One row serves both ways.")
            wired.add((node, port))
        links.append((*one, *other, rate(*row.at("bandwidth")), duration(*row.at("delay"))))
    return links


def _routes(path: Path, nodes: list[Node], links: list[Link]) -> list[Route]:
    wired = {end for link in links for end in (link[:2], link[2:4])}
    routes: list[Route] = []
    for row in read_table(path, ROUTE_COLUMNS):
        ports, metrics, arrival = row.numbers("outPorts"), row.numbers("metrics"), row.number("dstPortId")
        if len(ports) != len(metrics):
            raise InputError(f"{row.place}: {len(ports)} outPorts but {len(metrics)} metrics. Give one for each.")
        destinations = node_range(*row.at("dstNodeId"))
        if destinations[-1] >= len(nodes):
            raise InputError(f"{row.place}: dstNodeId {destinations[-1]} is not in node.csv")
        for node in node_range(*row.at("nodeId")):
            for port in ports:
                if (node, port) not in wired:
                    raise InputError(f"{row.place}: port {port} of node {node} has no link in topology.csv")
            routes += [Route(node, destination, arrival, ports, metrics) for destination in destinations]
    return routes


def _channels(path: Path, nodes: list[Node]) -> list[Channel]:
    return [
        (
            *_end(row, 1, nodes),
            row.number("tpn1"),
            *_end(row, 2, nodes),
            row.number("tpn2"),
            row.number("priority", 0, 15),
            row.number("metric") if "metric" in row.cells else _NO_METRIC,
        )
        for row in read_table(path, CHANNEL_COLUMNS[:-1], CHANNEL_COLUMNS[-1:])
    ]
