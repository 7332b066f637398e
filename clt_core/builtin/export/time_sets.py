"""The named sets of times that a saved run keeps: estimates, and what was imported from a simulator."""

from __future__ import annotations

import base64
import functools
import hashlib
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import attrs
import cattrs
import numpy as np

from clt_core.builtin.export import times
from clt_core.builtin.export.documents import damaged, decode, encode
from clt_core.builtin.timing.columns import Integers, integers
from clt_core.builtin.timing.estimate import ActionTimes, Estimate, estimate
from clt_core.builtin.timing.scenario import Scenario
from clt_core.plugin import InputError, Run, write_atomically
from clt_core.plugin.analysis import digest

IMPORTED = "ns3-ub"
FOLDER = "times"
_IMPORTED_FILE = "simulated_times.json"
_NAME = re.compile(r"\w[\w.+-]{0,99}")


@attrs.frozen
class TimeSet:
    """`detail` gives the times of every action, or a simulator's times of every request."""

    name: str
    kind: Literal["estimated", "simulated"]
    system: str
    time_us: float
    algbw_gb_per_s: float | None
    busbw_gb_per_s: float | None
    detail: Callable[[], ActionTimes | times.SimulatedTimes]
    estimate: Estimate | None = None

    @property
    def limit(self) -> str | None:
        return self.estimate.limit if self.estimate else None


def default_name(scenario: Scenario) -> str:
    return re.sub(r"[^\w.]+", "-", str(scenario)).strip("-.")[:100] or "estimate"


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"--name {name}: use up to 100 letters, digits, dots and dashes, and begin with no sign")
    return name


def estimate_name(name: str | None, scenario: Scenario) -> str:
    if name == IMPORTED:
        raise InputError(f"--name {name}: that is the name of imported times; choose another")
    return default_name(scenario) if name is None else checked_name(name)


def estimated(run: Run, scenario: Scenario) -> TimeSet:
    found, actions = estimate(run, scenario)
    return _of_estimate(default_name(scenario), found, lambda: actions)


def store_estimate(directory: Path, name: str, run: Run, found: Estimate, actions: ActionTimes) -> Path:
    arrays = {
        "start_ps": _packed(np.rint(actions.start * 1000).astype(np.int64)),
        "finish_ps": _packed(np.rint(actions.finish * 1000).astype(np.int64)),
        "critical_actions": _packed(integers(actions.critical)),
    }
    document = {"run_sha256": _identity(run), **attrs.asdict(found), **arrays}
    write_atomically(_file(directory, name), encode("estimated_times", document))
    return _file(directory, name)


def store_simulated(directory: Path, name: str, simulated: times.SimulatedTimes) -> None:
    document = {key: value for key, value in attrs.asdict(simulated, recurse=False).items() if value is not None}
    write_atomically(_file(directory, name), encode("simulated_times", document))


def stored(run: Run, directory: Path | None) -> tuple[list[TimeSet], list[str]]:
    """The sets that belong to this very run, oldest first, and a note for each that does not."""
    if directory is None:
        return [], []
    files = {path.stem: path for path in sorted((directory / FOLDER).glob("*.json")) if _NAME.fullmatch(path.stem)}
    files[IMPORTED] = directory / _IMPORTED_FILE
    files = {name: path for name, path in files.items() if path.exists()}
    sets, notes = [], []
    for name, path in sorted(files.items(), key=lambda item: item[1].stat().st_mtime_ns):
        document = decode(path, "simulated_times", "estimated_times")
        read = _read_estimate if document["format"] == "clt.estimated_times" else _read_simulated
        if (found := read(run, name, path, document)) is None:
            notes.append(f"{path.relative_to(directory)} belongs to an earlier run in this folder and was ignored")
        else:
            sets.append(found)
    return sets, notes


def available(run: Run, directory: Path | None, scenario: Scenario | None) -> tuple[list[TimeSet], list[str]]:
    """The stored sets, and last a fresh estimate if a system is given."""
    sets, notes = stored(run, directory)
    if scenario is not None:
        fresh = estimated(run, scenario)
        sets = [*(each for each in sets if each.name != fresh.name), fresh]
    return sets, notes


def chosen(sets: list[TimeSet], name: str | None) -> TimeSet | None:
    """By default the newest. `logical` asks for none."""
    if name is None:
        return sets[-1] if sets else None
    found = next((each for each in sets if each.name == name), None)
    if found is None and name != "logical":
        known = ", ".join([*(each.name for each in sets), "logical"])
        raise InputError(f"--times {name}: this run has no such times; it has {known}. `clt time` adds more.")
    return found


def _file(directory: Path, name: str) -> Path:
    return directory / _IMPORTED_FILE if name == IMPORTED else directory / FOLDER / f"{checked_name(name)}.json"


def _identity(run: Run) -> str:
    """From the summary alone, so that listing a run's times reads none of its large files."""
    summary = run.summary
    counts = sorted(summary.actions.items()), sorted(summary.moved_bytes.items()), summary.instructions
    traffic = sorted(map(attrs.astuple, summary.traffic))
    about = summary.artifact.sha256, summary.status, summary.ranks, summary.launches, summary.seed
    return hashlib.sha256(ascii((about, counts, traffic)).encode()).hexdigest()


def _of_estimate(name: str, found: Estimate, detail: Callable[[], ActionTimes]) -> TimeSet:
    figures = found.time_us, found.algbw_gb_per_s, found.busbw_gb_per_s
    return TimeSet(name, "estimated", found.system, *figures, detail, found)


def _read_estimate(run: Run, name: str, path: Path, document: dict[str, Any]) -> TimeSet | None:
    if document["run_sha256"] != _identity(run):
        return None

    @functools.cache
    def detail() -> ActionTimes:
        start, finish, critical = (_unpacked(path, document[k]) for k in ("start_ps", "finish_ps", "critical_actions"))
        if not len(start) == len(finish) == len(run.trace.actions) or np.any((critical < 0) | (critical >= len(start))):
            raise damaged(path, "it lacks the times of some actions")
        return ActionTimes(start / 1000, finish / 1000, critical.tolist())

    try:
        found = cattrs.structure(document, Estimate)
    except cattrs.BaseValidationError as error:
        raise damaged(path, "one of its figures is not valid") from error
    return _of_estimate(name, found, detail)


def _read_simulated(run: Run, name: str, path: Path, document: dict[str, Any]) -> TimeSet | None:
    found = times.SimulatedTimes(**{k: v for k, v in document.items() if k not in ("format", "version")})
    if found.flow_sha256 != digest(run.request_flow):
        return None
    graph = times.graph_of(run, found)
    whole = len(found.start_ps) == len(found.finish_ps) == len(graph.requests)
    whole &= found.tail_ps is None or (len(found.tail_ps) == graph.ranks and {*map(type, found.tail_ps)} == {int})
    numeric = all(isinstance(time, int | None) for time in (*found.start_ps, *found.finish_ps))
    if not whole or not numeric or times.unfinished(graph, found):
        raise damaged(path, "it lacks the times of some requests")
    metrics = times.metrics(run, graph, times.node_times(graph, found), found.tail_ps)
    figures = metrics.completion_ps / 1e6, metrics.algorithm_bandwidth, metrics.bus_bandwidth
    return TimeSet(name, "simulated", f"{found.simulator}: {found.network}", *figures, lambda: found)


def _packed(numbers: Integers) -> str:
    return base64.b64encode(zlib.compress(np.diff(numbers, prepend=0).astype("<i8").tobytes(), 1)).decode()


def _unpacked(path: Path, text: str) -> Integers:
    try:
        return np.cumsum(np.frombuffer(zlib.decompress(base64.b64decode(text)), "<i8"))
    except (ValueError, zlib.error) as error:
        raise damaged(path, str(error)) from error
