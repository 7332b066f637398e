"""An estimate of a run's time, and what it comes from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

import attrs
import numpy as np

from clt_core.builtin.timing.bandwidths import bandwidths
from clt_core.builtin.timing.columns import Floats
from clt_core.builtin.timing.costs import CAUSES, MEMORY, NETWORK, SCALAR, WIRE, Costs
from clt_core.builtin.timing.playback import Playback
from clt_core.builtin.timing.precedence import precedence
from clt_core.builtin.timing.scenario import Scenario
from clt_core.plugin import InputError, Run


@attrs.frozen
class Load:
    """A memory, or one direction of a link. `busy` is the share of the run's time for which it served transfers."""

    name: str
    kind: str  # memory, link, port or uplink
    bytes: int
    busy: float


@attrs.frozen
class Estimate:
    """What `clt time --json` prints. `limit` is the largest part of `critical_path_us`, whose parts sum to the time.

    Where that is a bandwidth, `limiting_resource` names the link or the memory; otherwise it repeats `limit`.
    """

    time_us: float
    case: str
    system: str
    ranks: int
    launches: int
    algbw_gb_per_s: float | None
    busbw_gb_per_s: float | None
    limit: str
    limiting_resource: str
    critical_path_us: Mapping[str, float]
    rank_time_us: tuple[float, ...]
    loads: tuple[Load, ...]  # the busiest first
    accuracy: str
    notes: tuple[str, ...]


@attrs.frozen(eq=False)
class ActionTimes:
    """In ns, by action. `critical` holds the actions of the critical path, first to last."""

    start: Floats
    finish: Floats
    critical: list[int]


def play(run: Run, scenario: Scenario) -> tuple[Costs, Playback]:
    costs = Costs(run.trace, scenario)
    return costs, Playback(costs, precedence(costs, _instructions(run, costs)))


def estimate(run: Run, scenario: Scenario) -> tuple[Estimate, ActionTimes]:
    costs, played = play(run, scenario)
    summary = run.summary
    total = float(played.finish.max(initial=0))
    path, causes, resources = _critical_path(costs, played)
    limit = max(causes, key=causes.__getitem__, default=SCALAR)
    limiting = [number for number in resources if _cause(costs, number) == limit]
    by_rank = np.zeros(summary.ranks)
    np.maximum.at(by_rank, costs.rank, played.finish)
    loads = [
        Load(resource.name, resource.link.kind if resource.link else "memory", size, round(busy / total, 4))
        for resource, size, busy in zip(costs.resources, played.bytes, played.busy)
        if size
    ]
    algorithm, bus = bandwidths(run, total)
    found = Estimate(
        time_us=_us(total),
        case=summary.case,
        system=str(scenario),
        ranks=summary.ranks,
        launches=summary.launches,
        algbw_gb_per_s=algorithm and round(algorithm, 6),
        busbw_gb_per_s=bus and round(bus, 6),
        limit=CAUSES[limit],
        limiting_resource=costs.resources[max(limiting, key=resources.__getitem__)].name if limiting else CAUSES[limit],
        critical_path_us={
            CAUSES[cause]: _us(causes[cause])
            for cause in sorted(causes, key=lambda c: -causes[c])
            if _us(causes[cause])
        },
        rank_time_us=tuple(map(_us, by_rank.tolist())),
        loads=tuple(sorted(loads, key=lambda load: -load.busy)),
        accuracy=scenario.accuracy,
        notes=(*_doubts(run, costs), *costs.notes),
    )
    return found, ActionTimes(played.start, played.finish, path)


def _instructions(run: Run, costs: Costs) -> list[tuple[int, int]]:
    try:
        return [(core.instance, core.instructions) for core in run.core_executions.cores]
    except InputError as error:  # a run that was saved with --only
        costs.notes[f"each core is taken to execute the mean number of instructions, because {error}"] = None
        cores = [who.id for who in run.trace.instances if who.block >= 0]
        return [(core, run.summary.instructions // len(cores)) for core in cores]


def _doubts(run: Run, costs: Costs) -> list[str]:
    summary, machine, doubts = run.summary, costs.machine, []
    if summary.status != "complete":
        doubts.append(f"the trace is not complete (status: {summary.status}), so this is the time of a part of it")
    elif errors := {found.code for found in summary.diagnostics if found.severity == "error" and not found.suppressed}:
        doubts.append(f"the kernel has errors: {', '.join(sorted(errors))}")
    if machine.dialects and summary.dialect not in machine.dialects:
        doubts.append(f"the kernel is for {summary.dialect}, and {machine.name} runs {', '.join(machine.dialects)}")
    return doubts


def _cause(costs: Costs, resource: int) -> int:
    return MEMORY if costs.resources[resource].link is None else NETWORK


def _critical_path(costs: Costs, played: Playback) -> tuple[list[int], dict[int, float], dict[int, float]]:
    """Its actions, and its ns by cause and by resource."""
    causes: dict[int, float] = defaultdict(float)
    resources: dict[int, float] = defaultdict(float)
    path = []
    action, done = int(played.finish.argmax()) if len(played.finish) else -1, True
    while action >= 0:
        path.append(action)
        if done:
            causes[int(costs.waits_for[action])] += costs.latency[action]
            causes[WIRE] += costs.wire[action]
        held, resource = played.passed[action] - played.start[action], played.slowest.get(action)
        causes[int(costs.holds_for[action]) if resource is None else _cause(costs, resource)] += held
        if resource is not None:
            resources[resource] += held
        if (edge := played.cause[action]) < 0:
            break
        causes[SCALAR] += played.edges.delay[edge]
        action, done = int(played.edges.source[edge]), bool(played.edges.done[edge])
    return path[::-1], causes, resources


def _us(nanoseconds: float) -> float:
    return round(float(nanoseconds) / 1000, 6)
