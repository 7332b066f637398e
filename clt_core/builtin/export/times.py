"""A simulator's times for a run's requests, and what follows from them."""

from __future__ import annotations

import attrs

from clt_core.builtin.export.local_work import OverlappedGraph
from clt_core.builtin.timing.bandwidths import bandwidths
from clt_core.plugin import Run
from clt_core.plugin.analysis import Graph, crosses_network


@attrs.frozen
class SimulatedTimes:
    """Picoseconds, by request id. A request that never crosses the network has none.

    Only an export with a system has `tail_ps`: each rank's local work after its last request.
    """

    simulator: str
    network: str
    flow_sha256: str
    start_ps: list[int | None]
    finish_ps: list[int | None]
    tail_ps: list[int] | None = None


@attrs.frozen
class NodeTimes:
    """By flow node. `cause` is the predecessor that was last to let it start, or -1."""

    start: list[int]
    finish: list[int]
    cause: list[int]
    too_early: list[int]  # nodes that started before their predecessors allowed


@attrs.frozen
class Metrics:
    """Bandwidths are in GB/s, as nccl-tests defines them, and None where the case expects no collective."""

    completion_ps: int
    rank_completion_ps: list[int]
    algorithm_bandwidth: float | None
    bus_bandwidth: float | None
    critical_path: list[int]  # request ids, first to last


def graph_of(run: Run, times: SimulatedTimes) -> Graph:
    """The dependencies that the simulator was given."""
    return Graph(run.request_flow) if times.tail_ps is None else OverlappedGraph(run.request_flow)


def unfinished(graph: Graph, times: SimulatedTimes) -> list[int]:
    return [
        request.id
        for request, start, finish in zip(graph.requests, times.start_ps, times.finish_ps)
        if crosses_network(request) and (start is None or finish is None or finish < start)
    ]


def node_times(graph: Graph, times: SimulatedTimes) -> NodeTimes:
    """Waits and joins happen as soon as they may. Every transfer must have its times."""
    found = NodeTimes([], [], [], [])
    for node, sources in enumerate(graph.before):
        ready, _, cause = max(
            (((found.finish if done else found.start)[source], done, source) for source, done in sources),
            default=(0, False, -1),
        )
        start = finish = ready
        if (request := graph.transfer(node)) is not None:
            start, finish = times.start_ps[request.id] or 0, times.finish_ps[request.id] or 0
        if start < ready:
            found.too_early.append(node)
        found.start.append(start)
        found.finish.append(finish)
        found.cause.append(cause)
    return found


def critical_path(graph: Graph, times: NodeTimes) -> list[int]:
    """The nodes whose completion, one after another, decided the end. One that only had to start is left out."""
    node = max(range(len(graph)), key=lambda node: times.finish[node], default=-1)
    path, done = [], True
    while node >= 0:
        if done or graph.transfer(node) is None:
            path.append(node)
        done = (times.cause[node], True) in graph.before[node]
        node = times.cause[node]
    return path[::-1]


def metrics(run: Run, graph: Graph, times: NodeTimes, tail_ps: list[int] | None) -> Metrics:
    by_rank = [0] * graph.ranks
    for rank, finish in zip(graph.rank, times.finish):
        by_rank[rank] = max(by_rank[rank], finish)
    by_rank = [finish + tail for finish, tail in zip(by_rank, tail_ps or [0] * graph.ranks)]
    end = max(by_rank)
    path = [request.id for node in critical_path(graph, times) if (request := graph.transfer(node)) is not None]
    algorithm, bus = bandwidths(run, end / 1000)
    return Metrics(end, by_rank, algorithm, bus, path)
