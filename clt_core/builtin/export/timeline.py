"""A run laid out in time, for Perfetto and the report: slices in lanes, arrows for waits, and the critical path."""

from __future__ import annotations

import heapq
from typing import Literal

import attrs

from clt_core.builtin.export.times import SimulatedTimes, critical_path, node_times
from clt_core.plugin.analysis import CollectiveTraceIR, Graph, Request

Category = Literal["payload", "control", "poll", "wait", "local"]
SHORTEST_WAIT_PS = 4000  # viewers resolve 1 ns, and an arrow must end strictly inside its slice


@attrs.frozen(order=True)
class Lane:
    """Slices of one lane never overlap: requests that are in flight together take further `copy` numbers."""

    rank: int
    block: int
    sub_block: int
    pipe: str
    copy: int = 0

    @property
    def name(self) -> str:
        if self.block < 0:
            return "host"
        sub_block = f".{self.sub_block}" if self.sub_block else ""
        return f"block {self.block}{sub_block} {self.pipe}" + (f" #{self.copy + 1}" if self.copy else "")


@attrs.define
class Slice:
    lane: Lane
    start: int
    end: int
    category: Category
    action: int
    request: Request | None
    critical: bool = False


@attrs.frozen
class Arrow:
    """From the end of one slice to the end of the wait that it released."""

    source: int
    target: int


@attrs.frozen
class Timeline:
    """Times are picoseconds if `simulated`, and otherwise steps."""

    simulated: bool
    meaning: str
    slices: list[Slice]
    arrows: list[Arrow]


def lay_out(trace: CollectiveTraceIR, graph: Graph, times: SimulatedTimes | None) -> Timeline:
    return _logical(trace) if times is None else _simulated(trace, graph, times)


def slice_name(trace: CollectiveTraceIR, piece: Slice) -> str:
    if piece.request is not None:
        request = piece.request
        return f"{request.role} {'write to' if request.verb == 'write' else 'read from'} rank {request.peer}"
    kind, operation = (trace.actions.column(name)[piece.action] for name in ("kind", "operation"))
    return str(operation if kind == "barrier" else f"{kind} {operation}".strip())


def site_names(trace: CollectiveTraceIR) -> dict[int, str]:
    """Each site's source line, with the outermost one too where it was inlined or called; else its line of IR."""
    names = {-1: ""}
    for site in trace.sites:
        frame, outermost = site.frame, site
        while 0 <= outermost.caller < outermost.id:
            outermost = trace.sites[outermost.caller]
        lines = dict.fromkeys(f"{line.file}:{line.line}" for line in (*frame.source[:1], *outermost.frame.source[-1:]))
        names[site.id] = " from ".join(lines) or f"{frame.function}, IR line {frame.ir_line}"
    return names


def _lanes(trace: CollectiveTraceIR) -> list[Lane]:
    """By action."""
    keys = list(zip(trace.actions.column("instance"), trace.actions.column("pipe")))
    lanes = {}
    for number, pipe in set(keys):
        instance = trace.instances[number]
        lanes[number, pipe] = Lane(instance.rank, instance.block, instance.sub_block, pipe)
    return [lanes[key] for key in keys]


def _logical(trace: CollectiveTraceIR) -> Timeline:
    """Every action takes one step, as early as its edges and its lane allow. A wait also covers its waiting."""
    requests = {request.action: request for request in trace.requests}
    before: dict[int, list[tuple[int, bool, bool]]] = {}
    for source, target, kind, order in zip(*map(trace.edges.column, ("source", "target", "kind", "order"))):
        if order != "none":
            before.setdefault(target, []).append((source, order == "completion", kind in ("sync", "remote_completion")))
    slices: list[Slice] = []
    arrows: list[Arrow] = []
    causes: list[int] = []
    newest: dict[Lane, int] = {}
    for action, (lane, kind, operation) in enumerate(
        zip(_lanes(trace), *map(trace.actions.column, ("kind", "operation")))
    ):
        waits = kind == "notify_wait" or operation in ("wait_event", "wait_cores", "get_lock")
        edges = before.get(action, []) + ([(newest[lane], True, False)] if lane in newest else [])
        bounds = [(slices[source].end - (not done), source, releases and waits) for source, done, releases in edges]
        step, cause, _ = max(bounds, default=(0, -1, False))
        since = max((bound for bound, _, releases in bounds if not releases), default=0)
        request = requests.get(action)
        category: Category = request.role if request else "wait" if waits else "local"
        slices.append(Slice(lane, since, step + 1, category, action, request))
        arrows += [Arrow(source, action) for _, source, releases in bounds if releases]
        causes.append(cause)
        newest[lane] = action
    action = max(range(len(slices)), key=lambda action: slices[action].end, default=-1)
    while action >= 0:
        slices[action].critical = True
        action = causes[action]
    return Timeline(False, "Logical time: every action takes one step, whatever its size.", slices, arrows)


def _simulated(trace: CollectiveTraceIR, graph: Graph, simulated: SimulatedTimes) -> Timeline:
    """Only requests, and waits that had to wait: nothing else takes simulated time."""
    times = node_times(graph, simulated)
    critical = set(critical_path(graph, times))
    lanes, actions = _lanes(trace), graph.flow.nodes.column("action")
    slices: list[Slice] = []
    arrows: list[Arrow] = []
    drawn: list[int] = []  # by node: the slice of the request that its finish goes back to, or -1
    for node, sources in enumerate(graph.before):
        request, cause = graph.transfer(node), times.cause[node]
        start, end = times.start[node], times.finish[node]
        origin = drawn[cause] if (cause, True) in sources else -1
        drawn.append(origin if request is None else len(slices))
        if request is not None:
            if request.role == "poll" and origin >= 0 and graph.rank[cause] != graph.rank[node]:
                arrows.append(Arrow(origin, len(slices)))
            slices.append(Slice(lanes[request.action], start, end, request.role, request.action, request))
        elif graph.kind[node] == "wait":
            own = [(source, done) for source, done in sources if graph.rank[source] == graph.rank[node]]
            since = max(((times.finish if done else times.start)[source] for source, done in own), default=0)
            if end - since < SHORTEST_WAIT_PS:
                continue
            if origin >= 0:
                arrows.append(Arrow(origin, len(slices)))
            slices.append(Slice(lanes[actions[node]], since, end, "wait", actions[node], None))
        else:
            continue
        slices[-1].critical = node in critical
    _spread(slices)
    meaning = (
        f"Simulated network time ({simulated.simulator}: {simulated.network}), not a hardware measurement. "
        f"The {len(trace.actions) - len(slices):,} local actions and waits that took no time are not drawn."
    )
    return Timeline(True, meaning, slices, arrows)


def _spread(slices: list[Slice]) -> None:
    """Moves slices that overlap to copies of their lane."""
    busy: dict[Lane, list[tuple[int, int]]] = {}
    idle: dict[Lane, list[int]] = {}
    for piece in sorted(slices, key=lambda piece: piece.start):
        running, free = busy.setdefault(piece.lane, []), idle.setdefault(piece.lane, [])
        while running and running[0][0] <= piece.start:
            heapq.heappush(free, heapq.heappop(running)[1])
        copy = heapq.heappop(free) if free else len(running)
        heapq.heappush(running, (piece.end, copy))
        if copy:
            piece.lane = attrs.evolve(piece.lane, copy=copy)
