"""The commands on a saved run, as a user types them."""

import json
import subprocess
import sys

import pytest
from support.simulators import rows, write_log

import clt_core

RANKS, SIZE = 4, 8192


def clt(*words, cwd, status=0):
    done = subprocess.run([sys.executable, "-m", "clt_core", *words], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    for name, size in (("run", SIZE), ("double", 2 * SIZE)):
        clt_core.run("hcomm-c220-allgather-ldst", ranks=RANKS, size=size, out=folder / name)
    return folder


def test_export_simulate_import_and_view(folder):
    clt("export", "ns3-ub", "run", "--out", "case", "--topology", "switch", "--set", "issue-delay=0ns", cwd=folder)
    sizes = [int(row["dataSize(Byte)"]) for row in rows(folder / "case/traffic.csv")]
    assert sum(size for size in sizes if size > 128) == RANKS * (RANKS - 1) * SIZE
    write_log(folder / "case", lambda task: None)
    assert "never completed" in clt("import", "ns3-ub", "run", "case", cwd=folder, status=1)
    write_log(folder / "case", lambda task: 1_000_000)
    result = json.loads(clt("import", "ns3-ub", "run", "case", "--json", cwd=folder))
    assert result["completion_us"] == len(result["critical_path"])
    assert result["algbw_gb_per_s"] == pytest.approx(RANKS * SIZE / 1000 / result["completion_us"])
    assert "Simulated network time" in clt("export", "perfetto", "run", "--out", "t.json", cwd=folder)
    clt("report", "run", "--out", "report.html", cwd=folder)
    assert "simulated bus bandwidth" in (folder / "report.html").read_text()


def test_diff(folder):
    kinds = json.loads(clt("diff", "run", "double", "--json", cwd=folder))["kinds"]
    payload = RANKS * (RANKS - 1) * SIZE
    assert [row["bytes"] for row in kinds if row["role"] == "payload"] == [{"a": payload, "b": 2 * payload}]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("export ns3 run --out x", "ns3-ub"),
        ("export goal run --out x --topology mesh", "unknown option 'topology'"),
        ("export ns3-ub run --out x --set latncy=1ns", "'latency'"),
        ("import ns3-ub run double", "clt export ns3-ub"),
    ],
)
def test_bad_usage_exits_with_2_and_writes_nothing(folder, words, message):
    assert message in clt(*words.split(), cwd=folder, status=2)
    assert not (folder / "x").exists()
