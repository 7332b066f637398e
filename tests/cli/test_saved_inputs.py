"""Files that users wrote for an earlier release still mean the same, and those of a later one are refused by name.

Saved cases are in tests/binding/saved, runs in tests/store/saved and exports in tests/export.
"""

import csv
import json
import re
from pathlib import Path

import pytest
from support.commands import CASE, CASES, clt, refusal
from support.pages import ROOT

import clt_core
from clt_core.sweep import journal

SAVED = Path(__file__).parent / "saved"
SCHEMAS = {"profile": "profile", "dialect": "dialect", "topology": "topology", "snapshot": "rma_snapshot"}


def versions_of(kind):
    schema = json.loads((ROOT / "schemas" / f"{SCHEMAS.get(kind, 'dialect')}.schema.json").read_bytes())
    return range(1, schema["properties"]["version"]["maximum"] + 1)


def each_version(kind):
    return pytest.mark.parametrize("saved", [SAVED / f"version{each}" / f"{kind}.yaml" for each in versions_of(kind)])


def with_profile(path, folder):
    (folder / "case.yaml").write_text(f"artifact: {CASES / 'kernels.ll'}\nranks: 3\nparameters: {{hops: 2}}\n")
    return clt_core.run(folder, profile=path)


def with_dialect(path, folder, entry="send"):
    return clt_core.run(CASE, entry=entry, settings={"dialect": str(path)})


def with_snapshot(path, folder):
    settings = {"hcomm.aiv_urma.rma": "snapshot", "hcomm.aiv_urma.file": str(path)}
    return clt_core.run("hcomm-c220-alltoall-urma", ranks=2, settings=settings)


def pairs(run):
    return [(row.rank, row.peer, row.bytes) for row in run.summary.traffic]


def assumed(run):
    return {assumption.name for assumption in run.summary.assumptions}


@each_version("profile")
def test_a_profile(tmp_path, saved):
    run = with_profile(saved, tmp_path)
    assert pairs(run) == [(0, 2, 32), (1, 0, 32), (2, 1, 32)]
    assert [found.code for found in run.summary.diagnostics] == ["unusual_launch"]
    assert "saved_ring" in assumed(run)


@each_version("dialect")
def test_a_dialect(tmp_path, saved):
    run = with_dialect(saved, tmp_path)
    assert (run.summary.dialect, pairs(run)) == ("saved/v1", [(0, 1, 32), (1, 2, 32), (2, 0, 32)])
    assert "saved_barrier" in assumed(run)


@each_version("extension")
def test_an_extension(tmp_path, saved):
    assert with_dialect(saved, tmp_path, "unlisted").summary.status == "complete"


@each_version("snapshot")
def test_a_snapshot(tmp_path, saved):
    run = with_snapshot(saved, tmp_path)
    assert run.summary.collective.verdict == "proved"
    assert "rma_snapshot_rebased" in assumed(run)


@each_version("topology")
def test_a_topology(tmp_path, saved):
    clt_core.run(CASE, out=tmp_path / "run")
    clt("export", "ns3-ub", "run", "--out", "case", "--topology", saved, cwd=tmp_path)
    tasks = list(csv.DictReader((tmp_path / "case" / "traffic.csv").read_text().splitlines()))
    assert {(task["sourceNode"], task["destNode"], task["priority"]) for task in tasks} == {
        ("2", "0", "3"),
        ("0", "1", "3"),
        ("1", "2", "3"),
    }
    assert (tmp_path / "case" / "topology.csv").read_text().count("200Gbps,35ns") == 3


@pytest.mark.parametrize("version", range(1, journal.VERSION + 1))
def test_a_sweeps_journal(version):
    """Of tests/cli/cases on 2 and 3 ranks."""
    folder = SAVED / f"version{version}"
    keys = [json.loads(line)["key"] for line in (folder / journal.JOURNAL).read_text().splitlines()[1:]]
    outcomes = [journal.Journal(folder).find(key, None) for key in keys]
    assert [(each.status, each.payload_bytes) for each in outcomes] == [("complete", 2 * 32), ("complete", 3 * 32)]


def newer(kind, folder):
    text = (SAVED / "version1" / f"{kind}.yaml").read_text().replace("version: 1", "version: 99\nnew_key: 1")
    (folder / "newer.yaml").write_text(text)
    return folder / "newer.yaml"


REFUSED = r"newer\.yaml.*version 99"


@pytest.mark.parametrize(
    ("kind", "use"),
    [("profile", with_profile), ("dialect", with_dialect), ("extension", with_dialect), ("snapshot", with_snapshot)],
)
def test_a_newer_file_is_refused_by_name(tmp_path, kind, use):
    with pytest.raises(clt_core.InputError, match=REFUSED):
        use(newer(kind, tmp_path), tmp_path)


def test_a_newer_topology_is_refused_by_name(tmp_path):
    clt_core.run(CASE, out=tmp_path / "run")
    topology = newer("topology", tmp_path)
    assert re.search(REFUSED, refusal("export", "ns3-ub", "run", "--out", "x", "--topology", topology, cwd=tmp_path))
