"""`clt init` and `clt workloads`."""

import hashlib
import json
import re

import pytest
import typer
from support.cases import C220, C310, SIGNATURES, arguments, region
from typer.testing import CliRunner

from clt_core.binding.bind import Overrides, bind
from clt_core.cli.init import init
from clt_core.cli.workloads import workloads
from clt_core.errors import InputError
from clt_core.plugin.registry import installed


def invoke(command, *words):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False).stdout


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my kernel.ll").write_text(SIGNATURES)
    return tmp_path


def test_a_starter_case_binds_once_its_marks_are_filled(folder):
    invoke(init, "my kernel.ll", "--entry", "copy", "--out", "cases/copy.yaml")
    path = folder / "cases/copy.yaml"
    with pytest.raises(InputError) as refusal:
        bind(path, Overrides(), installed())
    marked = [
        "dialect",
        *(f"regions.{name}.{key}" for name in ("input", "output") for key in ("size", "init")),
        "args[3]",
    ]
    assert re.findall(r"copy.yaml:\d+: (\S+): replace FILL_IN", str(refusal.value)) == marked
    values = iter([C220, "size", "input", "ranks * size", "undefined", "size"])
    path.write_text(re.sub("(?<=[:-] )FILL_IN", lambda _: next(values), path.read_text()))
    case = bind(path, Overrides(size=64), installed()).case
    assert arguments(case, 1) == [region(case, "input", 1).address, region(case, "output", 1).address, 1, 64]


def test_a_starter_case_lays_out_a_struct(folder):
    invoke(init, "my kernel.ll", "--entry", "by_value", "--dialect", C220)
    (folder / "case.yaml").write_text((folder / "case.yaml").read_text().replace("FILL_IN", "7"))
    assert arguments(bind(folder, Overrides(), installed()).case) == [bytes([7, 0, 0, 0] * 3 + [0] * 4)]


def test_init_takes_the_dialect_from_the_kernel_and_never_overwrites(folder):
    assert "Run it with" in invoke(init, "my kernel.ll", "--entry", "for_c310")
    assert bind(folder, Overrides(), installed()).case.dialect == C310
    before = (folder / "case.yaml").read_text()
    with pytest.raises(InputError, match="exists"):
        invoke(init, "--from", "hccl-c310-alltoall")
    assert (folder / "case.yaml").read_text() == before


def test_init_suggests_the_profile_that_fits():
    kernel = installed().workloads["hccl-c310-alltoall"].path.parent.parent / "kernels/alltoall.ll.gz"
    printed = invoke(init, kernel, "--entry", "aiv_alltoall_float")
    assert re.findall(r"fit the profile (\S+);", printed) == ["hccl-c310-aiv/v1"]


@pytest.mark.parametrize("name", installed().workloads)
def test_a_case_from_a_workload_binds_as_the_workload_does(folder, name):
    invoke(init, "--from", name)
    mine, theirs = (bind(target, Overrides(), installed()) for target in (folder, name))
    assert (mine.case.regions, mine.case.launches) == (theirs.case.regions, theirs.case.launches)
    assert mine.kernel.artifact == theirs.kernel.artifact


def test_init_copies_a_profile_for_editing(folder):
    invoke(init, "--from", "hccl-c310-alltoall", "--copy-profile", "abi/next.yaml")
    copy = folder / "abi/next.yaml"
    copy.write_text(copy.read_text().replace("65MiB", "66MiB"))
    assert region(bind(folder, Overrides(), installed()).case, "info").size == 66 << 20


def test_the_catalog():
    rows = {row["name"]: row for row in json.loads(invoke(workloads, "--json"))}
    row = rows["hccl-c310-allreduce-twoshot"]
    kernel = installed().workloads[row["name"]].path.parent.parent / "kernels/allreduce.ll.gz"
    expected = {
        "dialect": C310,
        "profile": "hccl-c310-aiv/v1",
        "entry": "aiv_allreduce_mesh1d_twoshot_float",
        "blocks": 55,
        "max_ranks": 512,
        "link": "ldst",
        "origin": "reference",
        "sha256": hashlib.sha256(kernel.read_bytes()).hexdigest(),
    }
    assert {key: row[key] for key in expected} == expected
    assert row["llvm_major"] >= 15
    assert (rows["hcomm-c220-alltoall-urma"]["link"], rows["hcomm-c220-alltoall-urma"]["max_ranks"]) == ("urma", 64)
    table = invoke(workloads)
    assert all(name in table for name in rows) and "bundled reference" in table
