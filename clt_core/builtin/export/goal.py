"""GOAL, the schedule language of LogGOPSim."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from clt_core.builtin.export.local_work import LocalWork, OverlappedGraph, UniformNetwork, local_work, uniform_network
from clt_core.builtin.export.messages import Operation, Schedule
from clt_core.builtin.export.options import WITHOUT_SYSTEM, own_options, require_complete, scenario_of
from clt_core.plugin import Run, write_atomically
from clt_core.plugin.analysis import Graph

_DEFAULT_EAGER_LIMIT = 65_535
_MOST = 255  # NICs, and further cpus


@attrs.frozen
class _Options:
    nics: int | None = attrs.field(default=None, metadata={"range": (1, _MOST)})


def export(run: Run, out: Path, options: Mapping[str, Any]) -> list[str]:
    scenario, nics = scenario_of(options), own_options(_Options, options, "goal").nics
    notes = require_complete(run, options)
    cpus: dict[int, int] = {}  # by request, where the work before it runs
    if scenario is None:
        schedule = Schedule(Graph(run.request_flow), issue_order=True)
        notes.append(WITHOUT_SYSTEM)
    else:
        graph = OverlappedGraph(run.request_flow)
        network, work = uniform_network(graph, scenario), local_work(run, scenario, graph, issue_order=True)
        schedule = Schedule(graph, issue_order=True, work=work)
        nics = nics or (min(max(graph.ranks - 1, 1), _MOST) if network.is_mesh else 1)
        cpus = _cpus(graph, work)
        notes += [*work.notes, *network.notes, f"for this system, run LogGOPSim with {_parameters(network)}"]
    notes.append("LogGOPSim charges only the sender for a message's bytes, so it shows no incast or oversubscription")
    notes += schedule.notes()
    large = [op.bytes for op in schedule.operations if op.kind == "send" and op.bytes > _DEFAULT_EAGER_LIMIT]
    if large:
        notes.append(
            f"messages above LogGOPSim's default eager limit (run it with -S {min(max(large), 2**31 - 1)}): "
            f"{len(large):,}"
        )
    write_atomically(out, "".join(f"{line}\n" for line in _lines(schedule, nics or 1, cpus)))
    return notes


def _cpus(graph: Graph, work: LocalWork) -> dict[int, int]:
    """A cpu runs one `calc` at a time, so a block gets another wherever its pipes or queues work side by side."""
    nodes = graph.flow.nodes
    block_of = dict(zip(nodes.column("request"), nodes.column("block")))
    free_at: dict[tuple[int, int], dict[int, float]] = {}  # by rank and block, then by cpu
    taken, cpus = Counter[int](), {}
    for node in sorted(work.ready, key=work.ready.__getitem__):
        if (request := graph.transfer(node)) is not None and work.start[node] > work.ready[node]:
            own = free_at.setdefault((request.rank, block_of[request.id]), {})
            cpu = next((cpu for cpu, time in own.items() if time <= work.ready[node]), None)
            if cpu is None:
                cpu = 1 + taken[request.rank] % _MOST
                taken[request.rank] += 1
            own[cpu], cpus[request.id] = work.start[node], cpu
    return cpus


def _parameters(network: UniformNetwork) -> str:
    latency = network.latency * (1 if network.is_mesh else 2)
    return f"-L {round(latency)} -o 0 -g 0 -O 0 -G {1 / network.bandwidth:.6g} -S {2**31 - 1}"


def _lines(schedule: Schedule, nics: int, cpus: Mapping[int, int]) -> Iterator[str]:
    ranks = schedule.graph.ranks
    yield f"num_ranks {ranks}"
    for rank, operations in enumerate(schedule.by_rank()):
        yield f"\nrank {rank} {{"
        if not operations:
            yield "idle: calc 0"  # LogGOPSim crashes when no rank has anything to start
        for operation in operations:
            label = operation.label
            yield f"{label}: {_statement(operation, ranks, nics, cpus)}"
            for source, done in operation.after:
                yield f"{label} {'requires' if done else 'irequires'} {schedule.operations[source].label}"
        yield "}"


def _statement(operation: Operation, ranks: int, nics: int, cpus: Mapping[int, int]) -> str:
    if operation.ticks:
        return f"calc {operation.ticks} cpu {cpus.get(operation.request, 1)}"
    # The rest stays on one cpu: LogGOPSim forgets the time of an `irequires`, and only the cpu's clock restores it.
    if operation.kind == "join":
        return "calc 0"
    sends = operation.kind == "send"
    distance = (operation.peer - operation.rank if sends else operation.rank - operation.peer) % ranks
    nic = f" nic {(distance - 1) % nics}" if nics > 1 else ""
    return f"{operation.kind} {operation.bytes}b {'to' if sends else 'from'} {operation.peer} tag {operation.tag}{nic}"
