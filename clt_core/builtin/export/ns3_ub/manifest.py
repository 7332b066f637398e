"""The adapter's manifest: the whole flow in the simulator's vocabulary, for `clt import` and for custom drivers.

Unlike `traffic.csv` it loses nothing. Requests and gates (waits and joins) share one space of numeric ids. Each one
starts when it has been called back `awaits` times, and then calls those that it lists on issue and on completion.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from clt_core.builtin.export.ns3_ub.mapping import TopologyMapping
from clt_core.builtin.export.ns3_ub.network import Network
from clt_core.builtin.export.ns3_ub.tasks import Task
from clt_core.plugin.analysis import Graph, digest

FILE = "manifest.json"
FORMAT = "ns3_manifest"


def manifest(graph: Graph, mapping: TopologyMapping, network: Network, tasks: list[Task]) -> dict[str, Any]:
    gates = [node for node, request in enumerate(graph.request) if request is None]
    ids = {node: request.id for node, request in enumerate(graph.request) if request is not None}
    ids |= {node: number for number, node in enumerate(gates, len(graph.requests))}
    callbacks: list[dict[str, list[int]]] = [{"issue": [], "completion": []} for _ in range(len(graph))]
    for node, sources in enumerate(graph.before):
        for source, done in sources:
            callbacks[source]["completion" if done else "issue"].append(ids[node])

    def ordering(node: int) -> dict[str, Any]:
        return {"awaits": len(graph.before[node]), "callbacks": callbacks[node]}

    tasks_of: dict[int, list[int]] = {}
    for task in tasks:
        tasks_of.setdefault(task.request, []).append(task.id)
    nodes = [placement.node for placement in mapping.ranks]
    queued = [request for request in graph.requests if request.transport != "ldst"]
    jetties = _numbered((request.rank, request.queue) for request in queued)
    tpns = _tpns(network, mapping.priority, [(nodes[request.rank], nodes[request.peer]) for request in queued])
    requests = [
        {
            "id": request.id,
            "rank": request.rank,
            "peer": request.peer,
            "node": nodes[request.rank],
            "peer_node": nodes[request.peer],
            "transport": request.transport,
            "verb": request.verb,
            "role": request.role,
            "bytes": request.bytes,
            "remote_address": request.remote_address,
            "dimensions": [list(dimension) for dimension in request.dimensions],
            "atomic": request.atomic or None,
            "jetty": None if request.transport == "ldst" else jetties[request.rank, request.queue],
            "tpn": None if request.transport == "ldst" else tpns.get((nodes[request.rank], nodes[request.peer])),
            "io_die": mapping.ranks[request.rank].io_die,
            "sllc": mapping.ranks[request.rank].sllc,
            "tasks": tasks_of.get(request.id, []),
            **ordering(node),
        }
        for node, request in enumerate(graph.request)
        if request is not None
    ]
    return {
        "flow_sha256": digest(graph.flow),
        "status": graph.flow.status,
        "network": describe(mapping),
        "priority": mapping.priority,
        "ranks": [
            {"rank": rank, "node": placement.node, "io_die": placement.io_die, "sllc": placement.sllc}
            for rank, placement in enumerate(mapping.ranks)
        ],
        "requests": sorted(requests, key=lambda request: request["id"]),
        "gates": [
            {"id": ids[node], "kind": graph.kind[node], "rank": graph.rank[node], **ordering(node)} for node in gates
        ],
    }


def describe(mapping: TopologyMapping) -> str:
    if mapping.directory is not None:
        return f"the network of {mapping.directory.resolve().name}"
    return f"{mapping.topology}, {mapping.bandwidth}, {mapping.latency} links"


def _numbered(keys: Iterable[tuple[int, Any]]) -> dict[tuple[int, Any], int]:
    """Numbers from 0 for each owner, the first part of a key."""
    used = Counter[int]()
    numbers = {}
    for key in sorted(set(keys)):
        numbers[key] = used[key[0]]
        used[key[0]] += 1
    return numbers


def _tpns(network: Network, priority: int, pairs: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Those of the user's channel file, chosen as the simulator does; without one, a number for each peer."""
    if not network.channels:
        return _numbered(pairs)
    tpns: dict[tuple[int, int], int] = {}
    for one, _, its_tpn, other, _, other_tpn, level, _ in sorted(network.channels, key=lambda channel: channel[-1]):
        if level == priority:
            tpns.setdefault((one, other), its_tpn)
            tpns.setdefault((other, one), other_tpn)
    return tpns
