"""Whatever only makes a run faster or smaller must leave its result as it is."""

import functools
import os
import subprocess
import sys
from collections import Counter

import pytest
from support.machine import BROADCAST, ancestors, run_kernel

import clt_core
from clt_core.evaluator import lifting, regions
from clt_core.ir.run import PARTS
from clt_core.machine.run import scalar_access, shortcuts, simulation
from clt_core.machine.waits.journal import Look
from clt_core.machine.waits.tracker import Tracker
from clt_core.plugin.registry import installed

WORKLOADS = pytest.mark.parametrize("workload", ["hccl-c310-allreduce-twoshot", "hcomm-c220-alltoall-urma"])
SMALL = {"ranks": 2, "size": "4KiB", "blocks": 2}


def compare_on_and_off(monkeypatch, perform):
    """With and without decoded calls, prepared steps, payload moves, settled values, forgotten passes and foresight."""

    def everything():
        run = perform()
        return [run.summary, *(getattr(run, part) for part in PARTS[2:])]

    fast = everything()
    monkeypatch.setattr(shortcuts.Shortcuts, "around", lambda self, intrinsic, *_: intrinsic)
    monkeypatch.setattr(regions, "is_settled", lambda value: False)
    monkeypatch.setattr(Look, "forget", lambda self: None)
    monkeypatch.setattr(lifting, "_MOST_REMEMBERED", -1)
    monkeypatch.setattr(simulation, "Lessons", functools.partial(simulation.Lessons, foresight=False))
    assert everything() == fast
    return fast[0]


@pytest.mark.parametrize("command", [clt_core.run, clt_core.check])
@pytest.mark.parametrize(
    ("workload", "options"),
    [
        ("hccl-c310-allreduce-twoshot", {"size": "1MiB", "blocks": 4, "launches": 2, "seed": 3}),
        ("hccl-c310-alltoall", {"size": 300_002, "dtype": "float16", "blocks": 2}),
        ("hcomm-c220-allreduce-ldst", {"size": "512KiB"}),
        ("hcomm-c220-alltoall-urma", {"size": "200KiB"}),
    ],
)
def test_shortcuts_on_workloads(workload, options, command, monkeypatch):
    assert compare_on_and_off(monkeypatch, lambda: command(workload, ranks=2, **options)).collective.verdict == "proved"


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ("copies_in_chunks", None),
        ("copies_twice", None),
        ("switches_atomics_on", "wrong_result"),
        ("queues_every_other_store", None),
        ("loses_an_event", "deadlock"),
        ("runs_off_the_end", "out_of_bounds"),
        ("steps_out_of_line", "device_intrinsic_fault"),
        ("copies_over_a_flag", "wrong_result"),
    ],
)
def test_shortcuts_on_loops_whose_later_passes_differ(entry, code, check, monkeypatch):
    summary = compare_on_and_off(monkeypatch, lambda: run_kernel("loops", entry, extra=BROADCAST, ranks=1, check=check))
    assert code in [found.code for found in summary.diagnostics] if code else summary.collective.verdict == "proved"


@pytest.mark.matrix
@pytest.mark.parametrize("workload", installed().workloads)
def test_shortcuts_on_every_workload(workload, monkeypatch):
    assert compare_on_and_off(monkeypatch, lambda: clt_core.run(workload, launches=2, seed=3)).ok


@pytest.mark.parametrize("seed", [0, 2, 3])
@pytest.mark.parametrize(
    ("entry", "launches", "status", "executions"),
    [
        ("equal", 2, "complete", 1),
        ("passes_over_values", 2, "complete", 1),
        ("at_least", 2, "complete", 1),
        ("one_bit", 2, "complete", 1),
        ("later_flags_are_sums", 1, "complete", 1),
        ("one_flag_never_comes", 1, "deadlock", 2),
        ("takes_another_event", 1, "deadlock", 2),
        ("takes_a_spare_event", 1, "deadlock", 2),
        ("lags_a_pass", 1, "complete", 2),
    ],
)
def test_foresight_on_waits_that_differ_from_the_first(entry, launches, status, executions, seed, monkeypatch):
    """Where an idle pass was left out wrongly, or its wait never ends, there is a second execution."""
    calls = Counter()

    def counted(owner, name):
        method = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: calls.update([name]) or method(*arguments))

    counted(Tracker, "_confirm")
    counted(simulation.Execution, "run")
    summary = compare_on_and_off(monkeypatch, lambda: run_kernel("polls", entry, ranks=3, launches=launches, seed=seed))
    assert (summary.status, calls["run"]) == (status, executions + 1)
    assert calls["_confirm"] >= 2


@WORKLOADS
def test_keeping_stack_variables_in_registers(workload, monkeypatch):
    promoted = clt_core.run(workload, **SMALL)
    monkeypatch.setattr(simulation, "Program", functools.partial(simulation.Program, promote_allocas=False))
    assert clt_core.run(workload, **SMALL).trace == promoted.trace


@WORKLOADS
def test_folding_loads_of_host_tables(workload, monkeypatch):
    def network_view(run):
        requests = [(row.rank, row.peer, row.verb, row.role, row.offset, row.bytes) for row in run.trace.requests]
        flow = run.request_flow
        nodes = [node.id for node in flow.nodes if node.kind == "request"]
        order = [
            [sets[later] >> earlier & 1 for later in nodes for earlier in nodes]
            for sets in ancestors(flow.edges, len(flow.nodes))
        ]
        return requests, order, run.summary.moved_bytes, run.summary.collective

    folded = clt_core.run(workload, **SMALL)
    monkeypatch.setattr(scalar_access.Tables, "hold", lambda *_: False)
    recorded = clt_core.run(workload, **SMALL)
    assert len(recorded.trace.accesses) > len(folded.trace.accesses)
    assert network_view(recorded) == network_view(folded)


def test_compression_and_writing_one_part(tmp_path):
    run = clt_core.run("hccl-c310-alltoall", **SMALL, out=tmp_path / "plain")
    clt_core.run("hccl-c310-alltoall", **SMALL, out=tmp_path / "packed", gzip=True)
    clt_core.run("hccl-c310-alltoall", **SMALL, out=tmp_path / "flow", only=["request_flow, bound_case"])
    assert clt_core.load_run(tmp_path / "packed").trace == clt_core.load_run(tmp_path / "plain").trace == run.trace
    assert clt_core.load_run(tmp_path / "flow").request_flow == run.request_flow


@pytest.mark.matrix
def test_the_disk_cache_off_cold_and_warm(tmp_path):
    def files(name, **environment):
        command = [
            sys.executable,
            "-m",
            "clt_core",
            "run",
            "hccl-c310-alltoall",
            "--ranks",
            "2",
            "--out",
            tmp_path / name,
        ]
        subprocess.run(command, env={**os.environ, "CLT_CACHE_DIR": str(tmp_path / "cache"), **environment}, check=True)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert files("off", CLT_NO_CACHE="1") == files("cold") == files("warm")
    assert any((tmp_path / "cache").iterdir())
