"""Reads the simulator's task log back onto the requests, and finds what the simulator passes over in silence."""

from __future__ import annotations

import gzip
import re
import zlib
from pathlib import Path
from typing import Any

from clt_core.builtin.export.documents import damaged, decode
from clt_core.builtin.export.ns3_ub import manifest
from clt_core.builtin.export.times import SimulatedTimes
from clt_core.plugin import InputError
from clt_core.plugin.analysis import RequestFlowIR, digest

_WHAT = r"(?:MEM Task|WQE) (?P<event>Starts|Completes)"
# Up to release 2.0 a log is text with times in microseconds; from 2.1 it is a table with times in picoseconds.
_LINES = {
    "tr": re.compile(rf"\[(?P<time>\d{{1,12}}\.\d{{6}})us\].*?\b{_WHAT},.*?taskId: (?P<task>\d{{1,10}})\s*"),
    "csv": re.compile(rf"(?P<time>\d{{1,19}}),{_WHAT},(?P<task>\d{{1,10}})(?:,.*)?\s*"),
}
_LOG_NAME = re.compile(r"TaskTrace_node_(?P<node>\d+)\.(?P<form>tr|csv)(?:\.gz)?")


def log_stamp(case: Path) -> str | None:
    """Tells one simulation's log from the next one's."""
    newest = max((path.stat().st_mtime_ns for path in _logs(case)), default=None)
    return None if newest is None else str(newest)


def read_times(case: Path, flow: RequestFlowIR) -> SimulatedTimes:
    """A request that started and never completed has a start and no finish."""
    if not (case / manifest.FILE).is_file() or not (case / "traffic.csv").is_file():
        raise InputError(f"{case}: is not an exported case. Give the directory that `clt export ns3-ub` wrote.")
    document = decode(case / manifest.FILE, manifest.FORMAT)
    if document["flow_sha256"] != digest(flow) or len(document["requests"]) != len(flow.requests):
        raise InputError(f"{case}: was exported from another run. Export this run, and simulate it again.")
    try:
        node_of = {task: request["node"] for request in document["requests"] for task in request["tasks"]}
    except (KeyError, TypeError) as error:
        raise damaged(case / manifest.FILE, "a request lacks its node or its tasks") from error
    if node_of and not (case / "runlog").is_dir():
        raise InputError(f"{case}: has no runlog directory. Run the simulator with --case-path={case} first.")
    if node_of and not _logs(case):
        raise InputError(
            f"{case / 'runlog'}: holds no task log (TaskTrace_node_N.tr or .csv). The simulator may have been stopped "
            "before its first task, or this release writes another format."
        )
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
        document.get("tail_ps"),
    )


def _logs(case: Path) -> dict[Path, re.Match[str]]:
    return {path: name for path in sorted((case / "runlog").glob("*")) if (name := _LOG_NAME.fullmatch(path.name))}


def _events(case: Path, node_of: dict[int, int]) -> tuple[dict[int, int], dict[int, int]]:
    """When each task started and completed, in picoseconds."""
    times: dict[str, dict[int, int]] = {"Starts": {}, "Completes": {}}
    for path, name in _logs(case).items():
        opener = gzip.open if path.suffix == ".gz" else open
        try:
            with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
                for number, line in enumerate(lines, 1):
                    # A killed simulator leaves half a line, whose id may be cut short.
                    if not line.endswith("\n") or not (found := _LINES[name["form"]].fullmatch(line)):
                        continue
                    task, seen = int(found["task"]), times[found["event"]]
                    if node_of.get(task) != int(name["node"]) or task in seen:
                        raise InputError(
                            f"{path}:{number}: task {task} is repeated, or is not one of this node's, so the log is "
                            "of other traffic. Export and simulate again."
                        )
                    seen[task] = int(found["time"].replace(".", ""))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error
    return times["Starts"], times["Completes"]
