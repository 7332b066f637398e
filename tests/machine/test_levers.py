"""Whatever only makes a run faster or smaller must leave its result as it is."""

import functools
import os
import subprocess
import sys

import pytest
from support.machine import BROADCAST, run_kernel

import clt_core
from clt_core.evaluator import regions
from clt_core.ir.run import PARTS
from clt_core.machine.run import scalar_access, shortcuts, simulation
from clt_core.machine.waits.journal import Look

WORKLOADS = pytest.mark.parametrize("workload", ["hccl-c310-allreduce-twoshot", "hcomm-c220-alltoall-urma"])
SMALL = {"ranks": 2, "size": "4KiB", "blocks": 2}


def compare_on_and_off(monkeypatch, perform):
    """With and without decoded calls, prepared steps, payload moves, settled values and forgotten passes."""

    def everything():
        run = perform()
        return [run.summary, *(getattr(run, part) for part in PARTS[2:])]

    fast = everything()
    monkeypatch.setattr(shortcuts.Shortcuts, "around", lambda self, intrinsic, *_: intrinsic)
    monkeypatch.setattr(regions, "is_settled", lambda value: False)
    monkeypatch.setattr(Look, "forget", lambda self: None)
    assert everything() == fast
    return fast[0]


@pytest.mark.parametrize("command", [clt_core.run, clt_core.check])
@pytest.mark.parametrize(
    ("workload", "options"),
    [
        ("hccl-c310-allreduce-twoshot", {"size": "1MiB", "blocks": 4, "launches": 2, "seed": 3}),
        ("hccl-c310-alltoall", {"size": 300_002, "dtype": "float16", "blocks": 2}),
        ("hcomm-c220-allreduce-ldst", {"size": "1MiB"}),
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


@WORKLOADS
def test_keeping_stack_variables_in_registers(workload, monkeypatch):
    promoted = clt_core.run(workload, **SMALL)
    monkeypatch.setattr(simulation, "Program", functools.partial(simulation.Program, promote_allocas=False))
    assert clt_core.run(workload, **SMALL).trace == promoted.trace


@WORKLOADS
def test_folding_loads_of_host_tables(workload, monkeypatch):
    def network_view(run):
        requests = [(row.rank, row.peer, row.verb, row.role, row.offset, row.bytes) for row in run.trace.requests]
        return requests, run.request_flow.edges, run.summary.moved_bytes, run.summary.collective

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


def test_the_disk_cache_off_cold_and_warm(tmp_path):
    def files(name, **environment):
        command = [sys.executable, "-m", "clt_core", "run", "hccl-c310-alltoall", "--out", tmp_path / name]
        subprocess.run(command, env={**os.environ, "CLT_CACHE_DIR": str(tmp_path / "cache"), **environment}, check=True)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert files("off", CLT_NO_CACHE="1") == files("cold") == files("warm")
    assert any((tmp_path / "cache").iterdir())
