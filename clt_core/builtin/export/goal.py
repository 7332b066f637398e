"""GOAL, the schedule language of LogGOPSim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from clt_core.builtin.export.messages import Operation, Schedule
from clt_core.builtin.export.options import integer, refuse_unknown, require_complete
from clt_core.plugin import Run, write_atomically
from clt_core.plugin.analysis import Graph

_DEFAULT_EAGER_LIMIT = 65_535


def export(run: Run, out: Path, options: Mapping[str, Any]) -> list[str]:
    refuse_unknown(options, ("nics",), "goal")
    nics = integer(options.get("nics", 1), "nics", 1, 255)
    notes = require_complete(run, options)
    schedule = Schedule(Graph(run.request_flow), issue_order=True)
    notes += schedule.notes()
    large = [op.bytes for op in schedule.operations if op.kind == "send" and op.bytes > _DEFAULT_EAGER_LIMIT]
    if large:
        notes.append(
            f"messages above LogGOPSim's default eager limit (run it with -S {min(max(large), 2**31 - 1)}): "
            f"{len(large):,}"
        )
    write_atomically(out, "".join(f"{line}\n" for line in _lines(schedule, nics)))
    return notes


def _lines(schedule: Schedule, nics: int) -> Iterator[str]:
    ranks = schedule.graph.ranks
    yield f"num_ranks {ranks}"
    for rank, operations in enumerate(schedule.by_rank()):
        yield f"\nrank {rank} {{"
        if not operations:
            yield "idle: calc 0"  # LogGOPSim crashes when no rank has anything to start
        for operation in operations:
            label = operation.label
            yield f"{label}: {_statement(operation, ranks, nics)}"
            for source, done in operation.after:
                yield f"{label} {'requires' if done else 'irequires'} {schedule.operations[source].label}"
        yield "}"


def _statement(operation: Operation, ranks: int, nics: int) -> str:
    # Everything stays on one cpu: LogGOPSim forgets the time of an `irequires`, and only the cpu's clock restores it.
    if operation.kind == "join":
        return "calc 0"
    sends = operation.kind == "send"
    distance = (operation.peer - operation.rank if sends else operation.rank - operation.peer) % ranks
    nic = f" nic {(distance - 1) % nics}" if nics > 1 else ""
    return f"{operation.kind} {operation.bytes}b {'to' if sends else 'from'} {operation.peer} tag {operation.tag}{nic}"
