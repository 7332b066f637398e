"""Whatever only makes a run faster or smaller must leave its result as it is."""

import functools
import os
import subprocess
import sys

import pytest

import clt_core
from clt_core.machine.run import scalar_access, simulation

WORKLOADS = pytest.mark.parametrize("workload", ["hccl-c310-allreduce-twoshot", "hcomm-c220-alltoall-urma"])
SMALL = {"ranks": 2, "size": "4KiB", "blocks": 2}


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
    monkeypatch.setattr(scalar_access, "_table_value", lambda *_: False)
    recorded = clt_core.run(workload, **SMALL)
    assert len(recorded.trace.accesses) > len(folded.trace.accesses)
    assert network_view(recorded) == network_view(folded)


def test_compression_and_writing_one_part(tmp_path):
    run = clt_core.run("hccl-c310-alltoall", **SMALL, out=tmp_path / "plain")
    clt_core.run("hccl-c310-alltoall", **SMALL, out=tmp_path / "packed", gzip=True)
    clt_core.run("hccl-c310-alltoall", **SMALL, out=tmp_path / "flow", only=["request_flow"])
    assert clt_core.load_run(tmp_path / "packed").trace == clt_core.load_run(tmp_path / "plain").trace == run.trace
    assert clt_core.load_run(tmp_path / "flow").request_flow == run.request_flow


def test_the_disk_cache_off_cold_and_warm(tmp_path):
    def files(name, **environment):
        command = [sys.executable, "-m", "clt_core", "run", "hccl-c310-alltoall", "--out", tmp_path / name]
        subprocess.run(command, env={**os.environ, "CLT_CACHE_DIR": str(tmp_path / "cache"), **environment}, check=True)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert files("off", CLT_NO_CACHE="1") == files("cold") == files("warm")
    assert any((tmp_path / "cache").iterdir())
