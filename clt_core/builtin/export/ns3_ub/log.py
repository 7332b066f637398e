"""Reads the simulator's task log back onto the requests, and finds what the simulator passes over in silence."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from clt_core.builtin.export.documents import damaged, decode
from clt_core.builtin.export.ns3_ub import manifest
from clt_core.builtin.export.times import SimulatedTimes
from clt_core.plugin import InputError
from clt_core.plugin.analysis import Graph, digest

_EVENT = re.compile(r"\[(\d{1,12})\.(\d{6})us\].*?\b(?:MEM Task|WQE) (Starts|Completes),.*?taskId: (\d{1,10})\s*")


def log_stamp(case: Path) -> str | None:
    """Tells one simulation's log from the next one's."""
    newest = max((path.stat().st_mtime_ns for path in _logs(case)), default=None)
    return None if newest is None else str(newest)


def read_times(case: Path, graph: Graph) -> SimulatedTimes:
    """A request that started and never completed has a start and no finish."""
    if not (case / manifest.FILE).is_file() or not (case / "traffic.csv").is_file():
        raise InputError(f"{case}: is not an exported case. Give the directory that `clt export ns3-ub` wrote.")
    document = decode(case / manifest.FILE, manifest.FORMAT)
    if document["flow_sha256"] != digest(graph.flow) or len(document["requests"]) != len(graph.requests):
        raise InputError(f"{case}: was exported from another run. Export this run, and simulate it again.")
    try:
        node_of = {task: request["node"] for request in document["requests"] for task in request["tasks"]}
    except (KeyError, TypeError) as error:
        raise damaged(case / manifest.FILE, "a request lacks its node or its tasks") from error
    if node_of and not (case / "runlog").is_dir():
        raise InputError(f"{case}: has no runlog directory. Run the simulator with --case-path={case} first.")
    if node_of and document["earlier_log"] is not None and document["earlier_log"] == log_stamp(case):
        raise InputError(f"{case / 'runlog'}: is older than the export. Run the simulator again.")
    starts, finishes = _events(case, node_of)

    def over_tasks(times: dict[int, int], request: dict[str, Any], last: bool) -> int | None:
        found = [times[task] for task in request["tasks"] if task in times]
        if last:
            return max(found) if found and len(found) == len(request["tasks"]) else None
        return min(found, default=None)

    return SimulatedTimes(
        "ns3-ub",
        document["network"],
        document["flow_sha256"],
        [over_tasks(starts, request, False) for request in document["requests"]],
        [over_tasks(finishes, request, True) for request in document["requests"]],
    )


def _logs(case: Path) -> list[Path]:
    return sorted((case / "runlog").glob("TaskTrace_node_*.tr"))


def _events(case: Path, node_of: dict[int, int]) -> tuple[dict[int, int], dict[int, int]]:
    """When each task started and completed, in picoseconds."""
    times: dict[str, dict[int, int]] = {"Starts": {}, "Completes": {}}
    for path in _logs(case):
        try:
            with path.open(encoding="utf-8-sig", errors="replace") as lines:
                for number, line in enumerate(lines, 1):
                    # A killed simulator leaves half a line, whose id may be cut short.
                    if not line.endswith("\n") or not (found := _EVENT.fullmatch(line)):
                        continue
                    task, seen = int(found[4]), times[found[3]]
                    if path.name != f"TaskTrace_node_{node_of.get(task)}.tr" or task in seen:
                        raise InputError(
                            f"{path}:{number}: task {task} is repeated, or is not one of this node's, so the log is "
                            "of other traffic. Export and simulate again."
                        )
                    seen[task] = int(found[1] + found[2])
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
    return times["Starts"], times["Completes"]
