"""Lays a run out on one of three clocks: logical steps, an estimate's times, or a simulator's."""

from __future__ import annotations

from typing import NamedTuple

import attrs
import numpy as np

from clt_core.builtin.export.slices import BLOCKED, Actions, Lane, Timeline, in_lane_order, spread
from clt_core.builtin.export.time_sets import TimeSet
from clt_core.builtin.export.times import SimulatedTimes, critical_path, graph_of, node_times
from clt_core.builtin.timing.columns import Flags, Integers, Words, integers
from clt_core.builtin.timing.estimate import ActionTimes
from clt_core.plugin import InputError, Run
from clt_core.plugin.analysis import Instance

SHORTEST_WAIT_PS = 4000  # viewers resolve 1 ns, and an arrow must end strictly inside its slice


class _Edges(NamedTuple):
    source: Integers
    target: Integers
    done: Flags
    releases: Flags  # it ends a wait


def lay_out(run: Run, actions: Actions, times: TimeSet | None) -> Timeline:
    if times is None:
        timeline = _logical(actions)
    elif isinstance(detail := times.detail(), SimulatedTimes):
        timeline = spread(_simulated(run, actions, detail))
    else:
        timeline = spread(_estimated(actions, detail, times.system))
    return in_lane_order(_with_blocked(timeline, blocked_cores(run)))


def blocked_cores(run: Run) -> list[Instance]:
    if run.summary.status != "deadlock" or not run.trace.instances:
        return []
    try:
        cores = run.core_executions.cores
    except InputError:  # a run that was saved with --only
        return []
    return [run.trace.instances[core.instance] for core in cores if core.status == "waiting"]


def _edges(actions: Actions) -> _Edges:
    edges = actions.trace.edges
    order = Words.of(edges, "order")
    kept = ~order.among("none")
    source, target = integers(edges.column("source"))[kept], integers(edges.column("target"))[kept]
    releases = Words.of(edges, "kind").among("sync", "remote_completion")[kept] & actions.waits[target]
    return _Edges(source, target, order.among("completion")[kept], releases)


def _since(edges: _Edges, bounds: Integers, count: int) -> Integers:
    """When each action could have started, had it not waited to be released."""
    since = np.zeros(count, np.int64)
    np.maximum.at(since, edges.target[~edges.releases], bounds[~edges.releases])
    return since


def _logical(actions: Actions) -> Timeline:
    """Every action takes one step, as early as its edges and its lane allow. A wait also covers its waiting."""
    count, by_lane = len(actions.lane), np.argsort(actions.lane, kind="stable")
    follows = actions.lane[by_lane[:-1]] == actions.lane[by_lane[1:]]
    always = np.ones(np.count_nonzero(follows), bool)
    in_lanes = by_lane[:-1][follows], by_lane[1:][follows], always, ~always
    given = _edges(actions)
    needed = given.releases | (actions.lane[given.source] != actions.lane[given.target])  # the lane implies the rest
    columns = [np.concatenate([column[needed], more]) for column, more in zip(given, in_lanes)]
    order = np.argsort(columns[1], kind="stable")
    edges = _Edges(*(column[order] for column in columns))
    steps = [0] * count
    for source, target, done in zip(edges.source.data, edges.target.data, edges.done.data):
        if steps[source] + done > steps[target]:
            steps[target] = steps[source] + done
    step = integers(steps)
    bounds = step[edges.source] + edges.done
    cause, decides = np.full(count, -1), bounds == step[edges.target]
    np.maximum.at(cause, edges.target[decides], edges.source[decides])
    critical, action = np.zeros(count, bool), int(step.argmax()) if count else -1
    while action >= 0:
        critical[action], action = True, cause[action]
    meaning = "Logical time: every action takes one step, whatever its size."
    spans = actions.lane, _since(edges, bounds, count), step + 1
    arrows = edges.source[edges.releases], edges.target[edges.releases]
    return Timeline("logical", meaning, actions.lanes, *spans, actions.category, np.arange(count), critical, arrows)


def _estimated(actions: Actions, times: ActionTimes, system: str) -> Timeline:
    """Actions that take no time are left out. A wait also covers its waiting."""
    start, end = (np.rint(each * 1000).astype(np.int64) for each in (times.start, times.finish))
    edges, count = _edges(actions), len(start)
    since = _since(edges, np.where(edges.done, end[edges.source], start[edges.source]), count)
    start = np.where(actions.waits, np.minimum(since, start), start)
    is_long = end - start >= SHORTEST_WAIT_PS
    drawn = np.flatnonzero(np.where(actions.waits, is_long, end > start) | (actions.request[:-1] >= 0))
    slice_of = np.full(count, -1)
    slice_of[drawn] = np.arange(len(drawn))
    source, target = edges.source[edges.releases], edges.target[edges.releases]
    source = source - actions.kind.among("notify_record")[source]  # from the marker to its write
    shown = is_long[source] & is_long[target] & (end[target] - start[source] >= SHORTEST_WAIT_PS)
    critical = np.zeros(count, bool)
    critical[times.critical] = True
    meaning = f"Estimated time on {system}, not a hardware measurement."
    columns = actions.lane[drawn], start[drawn], end[drawn], actions.category[drawn], drawn, critical[drawn]
    return Timeline("estimated", meaning, actions.lanes, *columns, (slice_of[source[shown]], slice_of[target[shown]]))


def _simulated(run: Run, actions: Actions, simulated: SimulatedTimes) -> Timeline:
    """Only requests, and waits that had to wait: the simulator saw nothing else."""
    graph = graph_of(run, simulated)
    times = node_times(graph, simulated)
    on_path = set(critical_path(graph, times))
    nodes = graph.flow.nodes
    waits = (action for action, kind in zip(nodes.column("action"), nodes.column("kind")) if kind == "wait")
    rows: list[tuple[int, int, int, bool]] = []
    arrows: list[tuple[int, int]] = []
    drawn: list[int] = []  # by node: the slice of the request that its finish goes back to, or -1
    for node, sources in enumerate(graph.before):
        request, cause = graph.transfer(node), times.cause[node]
        origin = drawn[cause] if (cause, True) in sources else -1
        drawn.append(origin if request is None else len(rows))
        if request is not None:
            action, since = request.action, times.start[node]
            is_released = request.role == "poll" and origin >= 0 and graph.rank[cause] != graph.rank[node]
        elif graph.kind[node] == "wait":
            own = [(source, done) for source, done in sources if graph.rank[source] == graph.rank[node]]
            since = max(((times.finish if done else times.start)[source] for source, done in own), default=0)
            action, is_released = next(waits), origin >= 0
            if times.finish[node] - since < SHORTEST_WAIT_PS:
                continue
        else:
            continue
        if is_released:
            arrows.append((origin, len(rows)))
        rows.append((action, since, times.finish[node], node in on_path))
    shown, start, end, critical = np.array(rows, np.int64).reshape(-1, 4).T
    sources_of, targets = np.array(arrows, np.int64).reshape(-1, 2).T
    rest = "that took no time" if simulated.tail_ps is None else "whose time is estimated"
    meaning = (
        f"Simulated network time ({simulated.simulator}: {simulated.network}), not a hardware measurement. "
        f"The {len(actions.lane) - len(rows):,} local actions and waits {rest} are not drawn."
    )
    columns = actions.lane[shown], start, end, actions.category[shown], shown, critical.astype(bool)
    return Timeline("simulated", meaning, actions.lanes, *columns, (sources_of, targets))


def _with_blocked(timeline: Timeline, cores: list[Instance]) -> Timeline:
    """A lane for each blocked core, with a slice from the core's last action to beyond the end of the run."""
    if not cores:
        return timeline
    lane_end = np.zeros(len(timeline.lanes), np.int64)
    np.maximum.at(lane_end, timeline.lane, timeline.end)
    core_end: dict[tuple[int, int, int], int] = {}
    for lane, end in zip(timeline.lanes, lane_end.tolist()):
        core_end[lane[:3]] = max(end, core_end.get(lane[:3], 0))
    lanes = [Lane(who.rank, who.block, who.sub_block, "blocked") for who in cores]
    last = int(lane_end.max(initial=0))
    beyond = last + max(last // 4, 2 if timeline.clock == "logical" else SHORTEST_WAIT_PS)
    return attrs.evolve(
        timeline,
        lanes=timeline.lanes + lanes,
        lane=np.append(timeline.lane, len(timeline.lanes) + np.arange(len(lanes))),
        start=np.append(timeline.start, [core_end.get(lane[:3], 0) for lane in lanes]),
        end=np.append(timeline.end, [beyond] * len(lanes)),
        category=np.append(timeline.category, [BLOCKED] * len(lanes)),
        action=np.append(timeline.action, [-1] * len(lanes)),
        critical=np.append(timeline.critical, [False] * len(lanes)),
    )
