"""What is measured, and the target that each figure stands beside."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.processes import ROOT, Cost, Failed, clt, measure, python

MOVES = str(ROOT / "bench" / "cases" / "moves.yaml")
ALLTOALL, ALLGATHER = "hccl-c310-alltoall", "hccl-c310-allgather"
NS3_VARIABLE = "CLT_NS3_UB"
GIB = 1 << 30


@dataclass(frozen=True)
class Setting:
    folder: Path  # empty, and removed after the row
    repeats: int
    quick: bool

    def fastest(self, command: Callable[[], Cost]) -> Cost:
        return min((command() for _ in range(self.repeats)), key=lambda cost: cost.wall_seconds)


@dataclass(frozen=True)
class Figure:
    """`cost` is that of the whole process in which it was measured."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None
    cost: Cost | None = None


def _probe(mode: str, target: str, overrides: dict[str, Any]) -> tuple[dict[str, float], Cost]:
    cost = python("-m", "bench.probe", mode, target, json.dumps(overrides))
    return json.loads(cost.output), cost


def _timed(setting: Setting, target: str, *variants: dict[str, Any]) -> list[tuple[dict[str, float], Cost]]:
    """The best time of each variant. They take turns, so that a busy spell does not fall on one alone."""
    rounds = [[_probe("time", target, variant) for variant in variants] for _ in range(setting.repeats)]
    return [min(results, key=lambda result: result[0]["seconds"]) for results in zip(*rounds)]


def evaluator(setting: Setting) -> Iterator[Figure]:
    target = "at least 0.6 x lli"
    if missing := [tool for tool in ("lli-19", "clang-19") if shutil.which(tool) is None]:
        yield Figure("evaluator", f"skipped: install {' and '.join(missing)}", target)
        return
    scale = ["--thousands", "10"] if setting.quick else []
    cost = python(ROOT / "bench" / "evaluator.py", "--repeats", str(setting.repeats), *scale)
    for number, line in enumerate(cost.output.splitlines()[2:]):
        kernel, level, ours, theirs, ratio = (cell.strip() for cell in line.strip("|").split("|"))
        measured = f"{ratio} x ({ours} against {theirs} M instructions/s)"
        yield Figure(f"evaluator, {kernel} {level}", measured, target, float(ratio) >= 0.6, None if number else cost)


def alltoall(setting: Setting) -> Iterator[Figure]:
    ranks, size = ("2", "4KiB") if setting.quick else ("8", "1MiB")
    run, case = setting.folder / "run", setting.folder / "ns3"
    command = ("run", ALLTOALL, "--ranks", ranks, "--size", size, "--out", str(run))
    work = f"alltoall, {ranks} ranks, {size}, all files"
    cold = clt(*command)
    yield Figure(f"{work}, empty cache", f"{cold.wall_seconds:.2f} s", cost=cold)
    ours = setting.fastest(lambda: clt(*command))
    yield Figure(work, f"{ours.wall_seconds:.2f} s", "about 1.5 s", ours.wall_seconds <= 1.5, ours)
    work, target = "the same, against ns-3-ub simulating it", "below 1 x"
    if not os.environ.get(NS3_VARIABLE):
        yield Figure(work, f"skipped: set {NS3_VARIABLE} to ub-quick-example", target)
        return
    clt("export", "ns3-ub", run, "--out", case)
    simulator = os.path.abspath(shutil.which(os.environ[NS3_VARIABLE]) or os.environ[NS3_VARIABLE])
    theirs = setting.fastest(lambda: measure([simulator, "--case-path=.", "--stop-ms=50"], case))
    clt("import", "ns3-ub", run, case)  # refuses a simulation that left a task unfinished
    ratio = ours.wall_seconds / theirs.wall_seconds
    yield Figure(work, f"{ratio:.2f} x (ns-3-ub takes {theirs.wall_seconds:.2f} s)", target, ratio < 1, theirs)


def _scaling(
    setting: Setting, work: str, target: str, small: dict[str, Any], large: dict[str, Any]
) -> Iterator[Figure]:
    """No pair of runs differs by exactly ten times the actions, so the cost of one action is compared."""
    timed = _timed(setting, target, small, large)
    weighed = [_probe("memory", target, variant) for variant in (small, large)]
    for name, key, ((few, _), (many, cost)) in (("time", "seconds", timed), ("memory", "peak_bytes", weighed)):
        growth, actions = many[key] / few[key], many["actions"] / few["actions"]
        if actions < 2:
            raise Failed(f"{work}: the actions grew only {actions:.1f} times; choose runs that differ more")
        tenfold = 10 * growth / actions
        measured = f"{tenfold:.1f} x ({growth:.1f} x from {few['actions']:,} to {many['actions']:,} actions)"
        yield Figure(f"10 x the actions, {work}: {name}", measured, "at most 12 x", tenfold <= 12, cost)


def by_size(setting: Setting) -> Iterator[Figure]:
    ranks, small, large = (2, "8MiB", "32MiB") if setting.quick else (4, "8MiB", "128MiB")
    variants = ({"ranks": ranks, "size": size} for size in (small, large))
    return _scaling(setting, f"allgather, {ranks} ranks, {small} to {large}", ALLGATHER, *variants)


def by_ranks(setting: Setting) -> Iterator[Figure]:
    small, large = (2, 6) if setting.quick else (12, 50)
    variants = ({"ranks": ranks, "size": "4KiB"} for ranks in (small, large))
    return _scaling(setting, f"allgather, 4KiB, {small} to {large} ranks", ALLGATHER, *variants)


def move_cost(setting: Setting) -> Iterator[Figure]:
    rounds = 500 if setting.quick else 10_000
    variants = ({"size": size, "settings": {"rounds": rounds}} for size in (32, "128KiB"))
    (small, _), (large, cost) = _timed(setting, MOVES, *variants)
    if small["actions"] != large["actions"]:
        raise Failed(f"the two sizes gave {small['actions']} and {large['actions']} actions")
    ratio, moves = large["seconds"] / small["seconds"], 2 * 2 * rounds  # two a round on each of two ranks
    each = " against ".join(f"{result['seconds'] / moves * 1e6:.1f}" for result in (large, small))
    measured = f"{ratio:.2f} x ({each} us, with its barrier)"
    yield Figure("a move of 128KiB against one of 32 bytes", measured, "within 20%", abs(ratio - 1) <= 0.2, cost)


def recording(setting: Setting) -> Iterator[Figure]:
    overrides = {"settings": {"rounds": 1_000 if setting.quick else 40_000}}
    ((timed, cost),) = _timed(setting, MOVES, overrides)
    for work, key in (("executed and recorded", "core_seconds"), ("with the trace built too", "seconds")):
        rate = timed["actions"] / timed[key]
        yield Figure(f"recording, {work}", f"{rate:,.0f} actions/s", "100,000", rate >= 100_000, cost)
    weighed, cost = _probe("memory", MOVES, overrides)
    for work, key in (("at the peak", "peak_bytes"), ("in the finished trace", "trace_bytes")):
        each = weighed[key] / weighed["actions"]
        yield Figure(f"recording, memory {work}", f"{each:.0f} bytes/action", "at most 200", each <= 200, cost)


def _large(setting: Setting, workload: str, ranks: int, size: str, seconds: int, gibibytes: int) -> Iterator[Figure]:
    ranks = 4 if setting.quick else ranks
    cost = clt("run", workload, "--ranks", str(ranks), "--size", size, "--out", setting.folder / "run")
    written = sum(path.stat().st_size for path in (setting.folder / "run").iterdir())
    work = f"{workload.rpartition('-')[2]}, {ranks} ranks, {size}, all files"
    measured = f"{cost.wall_seconds:.1f} s ({written / 2**20:,.0f} MiB written)"
    yield Figure(f"{work}: time", measured, f"{seconds} s", cost.wall_seconds <= seconds, cost)
    peak = cost.peak_bytes / GIB
    yield Figure(f"{work}: memory", f"{peak:.2f} GiB", f"{gibibytes} GiB", peak <= gibibytes)


def start_up(setting: Setting) -> Iterator[Figure]:
    cost = setting.fastest(lambda: clt("--help"))
    yield Figure("clt --help", f"{cost.wall_seconds:.2f} s", "0.3 s", cost.wall_seconds <= 0.3, cost)


Row = Callable[[Setting], Iterator[Figure]]

ROWS: dict[str, Row] = {
    "evaluator": evaluator,
    "alltoall-8": alltoall,
    "by-size": by_size,
    "by-ranks": by_ranks,
    "move-cost": move_cost,
    "recording": recording,
    "help": start_up,
}
LARGE_ROWS: dict[str, Row] = {
    "alltoall-64": lambda setting: _large(setting, ALLTOALL, 64, "1MiB", seconds=60, gibibytes=2),
    "allgather-512": lambda setting: _large(setting, ALLGATHER, 512, "4KiB", seconds=600, gibibytes=8),
}
