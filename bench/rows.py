"""What is measured, and the target that each figure stands beside."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bench.comparisons import Run, readers
from bench.figures import Figure, Setting
from bench.processes import ROOT, Cost, Failed, clt, measure, python

MOVES = str(ROOT / "bench" / "cases" / "moves.yaml")
VECTORS = str(ROOT / "bench" / "cases" / "vectors.yaml")
ALLTOALL, ALLGATHER = "hccl-c310-alltoall", "hccl-c310-allgather"
MOE = "mc2-c220-dispatch"
TWO_SHOT = Run("hccl-c310-allreduce-twoshot", 8, "64MiB", target=3)
NS3_VARIABLE = "CLT_NS3_UB"
GIB = 1 << 30


def _probe(mode: str, target: str, overrides: dict[str, Any]) -> tuple[dict[str, float], Cost]:
    cost = python("-m", "bench.probe", mode, target, json.dumps(overrides))
    return json.loads(cost.output), cost


def _timed(setting: Setting, target: str, *variants: dict[str, Any]) -> list[tuple[dict[str, float], Cost]]:
    """The best time of each variant. They take turns, so that a busy spell does not fall on one alone."""
    rounds = [[_probe("time", target, variant) for variant in variants] for _ in range(setting.repeats)]
    return [min(results, key=lambda result: result[0]["seconds"]) for results in zip(*rounds)]


def evaluator(setting: Setting) -> Iterator[Figure]:
    target = "at least 1 x lli"
    if missing := [tool for tool in ("lli-19", "clang-19") if shutil.which(tool) is None]:
        yield Figure("evaluator", f"skipped: install {' and '.join(missing)}", target)
        return
    scale = ["--thousands", "10"] if setting.quick else []
    cost = python(ROOT / "bench" / "evaluator.py", "--repeats", str(setting.repeats), *scale)
    for number, line in enumerate(cost.output.splitlines()[2:]):
        kernel, level, ours, theirs, ratio = (cell.strip() for cell in line.strip("|").split("|"))
        measured = f"{ratio} x ({ours} against {theirs} M instructions/s)"
        yield Figure(f"evaluator, {kernel} {level}", measured, target, float(ratio) >= 1, None if number else cost)


def alltoall(setting: Setting) -> Iterator[Figure]:
    ranks, size = ("2", "4KiB") if setting.quick else ("8", "1MiB")
    run, case = setting.folder / "run", setting.folder / "ns3"
    command = ("run", ALLTOALL, "--ranks", ranks, "--size", size, "--out", str(run))
    work = f"alltoall, {ranks} ranks, {size}, all files"
    cold = clt(*command)
    yield Figure(f"{work}, empty cache", f"{cold.cpu_seconds:.2f} s", cost=cold)
    ours = setting.fastest(lambda: clt(*command))
    yield Figure(work, f"{ours.cpu_seconds:.2f} s", "about 1.5 s", ours.cpu_seconds <= 1.5, ours)
    work, target = "the same, against ns-3-ub simulating it", "below 1 x"
    if not os.environ.get(NS3_VARIABLE):
        yield Figure(work, f"skipped: set {NS3_VARIABLE} to ub-quick-example", target)
        return
    clt("export", "ns3-ub", run, "--out", case)
    simulator = os.path.abspath(shutil.which(os.environ[NS3_VARIABLE]) or os.environ[NS3_VARIABLE])
    theirs = setting.fastest(lambda: measure([simulator, "--case-path=.", "--stop-ms=50"], case))
    clt("import", "ns3-ub", run, case)  # refuses a simulation that left a task unfinished
    ratio = ours.cpu_seconds / theirs.cpu_seconds
    yield Figure(work, f"{ratio:.2f} x (ns-3-ub takes {theirs.cpu_seconds:.2f} s)", target, ratio < 1, theirs)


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


def vector_cost(setting: Setting) -> Iterator[Figure]:
    rounds = 20 if setting.quick else 200
    variants = ({"settings": {"count": count, "rounds": rounds}} for count in (8, 2000))
    (few, _), (many, cost) = _timed(setting, VECTORS, *variants)
    ratio, calls = many["seconds"] / few["seconds"], 9 * rounds
    each = " against ".join(f"{result['seconds'] / calls * 1e6:.0f}" for result in (many, few))
    measured = f"{ratio:.2f} x ({each} us)"
    yield Figure("a vector call on 2,000 known elements against one on 8", measured, "below 2 x", ratio < 2, cost)


def _moe(
    setting: Setting, ranks: int, settings: dict[str, int], seconds: int, gibibytes: int | None
) -> Iterator[Figure]:
    """A dispatch, the experts and a combine, at the shape of a large model."""
    ranks, settings = (4, {"tokens": 2, "cores": 2}) if setting.quick else (ranks, settings)
    given = {"operator": "layer", "hidden": 7168, "topk": 8, "experts": 256, **settings}
    cost = clt("run", MOE, "--ranks", str(ranks), *(word for key in given for word in ("--set", f"{key}={given[key]}")))
    if " proved" not in cost.output:
        raise Failed(f"the MoE layer on {ranks} ranks was not proved")
    work, peak = f"MoE layer, {ranks} ranks, {given['tokens']} tokens", cost.peak_bytes / GIB
    yield Figure(f"{work}: time", f"{cost.cpu_seconds:.1f} s", f"{seconds} s", cost.cpu_seconds <= seconds, cost)
    if gibibytes is not None:
        yield Figure(f"{work}: memory", f"{peak:.2f} GiB", f"{gibibytes} GiB", peak <= gibibytes)


def start_up(setting: Setting) -> Iterator[Figure]:
    cost = setting.fastest(lambda: clt("--help"))
    yield Figure("clt --help", f"{cost.cpu_seconds:.2f} s", "0.3 s", cost.cpu_seconds <= 0.3, cost)


Row = Callable[[Setting], Iterator[Figure]]

ROWS: dict[str, Row] = {
    "alltoall-32": Run(ALLTOALL, 32, "1MiB", target=3),
    "two-shot": TWO_SHOT,
    "c220": Run("hcomm-c220-allreduce-ldst", 8, "128MiB", target=3),
    "progress": Run("hcomm-c220-allgather-ldst", 4, "128MiB", target=1),
    "counters": Run("hcomm-c220-allreduce-ldst", 16, "1MiB", target=1, launches=4),
    "queues": Run("hcomm-c220-alltoall-urma", 3, "1MiB", target=1, launches=50),
    "readers": partial(readers, TWO_SHOT),
    "small": Run(ALLTOALL, 2, "4KiB", target=1.6, writes=False),
    "evaluator": evaluator,
    "alltoall-8": alltoall,
    "by-size": by_size,
    "by-ranks": by_ranks,
    "move-cost": move_cost,
    "vector-cost": vector_cost,
    "help": start_up,
}
LARGE_ROWS: dict[str, Row] = {
    "two-shot-1GiB": Run(TWO_SHOT.workload, 8, "1GiB", target=6, writes=False, once=True),
    "allgather-128": Run(ALLGATHER, 128, "4KiB", target=4, memory=0.5, once=True),
    "allgather-512": Run(ALLGATHER, 512, "4KiB", target=4, memory=0.5, once=True),
    "moe-8": lambda setting: _moe(setting, 8, {"tokens": 128}, seconds=60, gibibytes=None),
    "moe-288": lambda setting: _moe(
        setting, 288, {"tokens": 2, "shared_experts": 1, "shared_ranks": 32, "cores": 8}, seconds=120, gibibytes=2
    ),
}
