"""A simulator's times for a run's requests: the stored file, and what follows from them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import attrs

from clt_core.builtin.export.documents import damaged, decode, encode
from clt_core.plugin import Run, write_atomically
from clt_core.plugin.analysis import Expectation, Graph, crosses_network, digest

FILE = "simulated_times.json"
_FORMAT = "simulated_times"


@attrs.frozen
class SimulatedTimes:
    """Picoseconds, by request id. A request that never crosses the network has none."""

    simulator: str
    network: str
    flow_sha256: str
    start_ps: list[int | None]
    finish_ps: list[int | None]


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


def store(times: SimulatedTimes, directory: Path) -> None:
    write_atomically(directory / FILE, encode(_FORMAT, attrs.asdict(times, recurse=False)))


def load(directory: Path | None, graph: Graph) -> tuple[SimulatedTimes | None, list[str]]:
    """The times imported for this very flow, and a note if there are only others."""
    if directory is None or not (directory / FILE).exists():
        return None, []
    document = decode(directory / FILE, _FORMAT)
    times = SimulatedTimes(**{field.name: document[field.name] for field in attrs.fields(SimulatedTimes)})
    if times.flow_sha256 != digest(graph.flow):
        return None, [f"{FILE} belongs to an earlier run in this folder and was ignored"]
    whole = len(times.start_ps) == len(times.finish_ps) == len(graph.requests)
    numeric = all(isinstance(time, int | None) for time in (*times.start_ps, *times.finish_ps))
    if not whole or not numeric or unfinished(graph, times):
        raise damaged(directory / FILE, "it lacks the times of some requests")
    return times, []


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


def metrics(run: Run, graph: Graph, times: NodeTimes) -> Metrics:
    by_rank = [0] * graph.ranks
    for rank, finish in zip(graph.rank, times.finish):
        by_rank[rank] = max(by_rank[rank], finish)
    end = max(by_rank)
    path = [request.id for node in critical_path(graph, times) if (request := graph.transfer(node)) is not None]
    expected = [launch.expect for launch in run.bound_case.launches]
    known = [expectation for expectation in expected if expectation is not None]
    if not end or not known or len(known) < len(expected) or run.summary.status != "complete":
        return Metrics(end, by_rank, None, None, path)
    algorithm, bus = _counted_bytes(known, graph.ranks)
    return Metrics(end, by_rank, algorithm * 1000 / end, bus * 1000 / end, path)


def _counted_bytes(launches: Sequence[Expectation], ranks: int) -> tuple[float, float]:
    algorithm = bus = 0.0
    share = (ranks - 1) / ranks
    for launch in launches:
        size = launch.size if launch.collective in ("allreduce", "broadcast") else launch.size * ranks
        algorithm += size
        bus += size * {"allreduce": 2 * share, "broadcast": 1}.get(launch.collective, share)
    return algorithm, bus
