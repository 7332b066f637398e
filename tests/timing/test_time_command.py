"""`clt time`, and the times that a run keeps for diff, Perfetto and the report."""

import json
from importlib import resources

import jsonschema
import pytest
from support.commands import clt

WORKLOAD = "hcomm-c220-allgather-ldst"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_case_and_its_saved_run_give_one_estimate(tmp_path):
    first = json.loads(clt("time", WORKLOAD, "--ranks", "3", "--system", "A3", "--json", "--out", "run").stdout)
    assert json.loads(clt("time", "run", "--system", "a3", "--json").stdout) == first
    assert first["algbw_gb_per_s"] == pytest.approx(3 * 4096 / 1000 / first["time_us"], rel=1e-5)
    schema = json.loads((resources.files("clt_core.schemas") / "estimated_times.schema.json").read_text())
    jsonschema.validate(json.loads((tmp_path / "run/times/a3.json").read_text()), schema)
    text = clt("time", "run", "--system", "950").stdout
    assert "not a measurement" in text and "the kernel is for ascend-dav-c220-vec/v1" in text


def test_a_run_keeps_several_named_times(tmp_path):
    times = {
        name: json.loads(clt("time", *words.split(), "--system", "a2", "--json").stdout)["time_us"]
        for name, words in {
            "a2": f"{WORKLOAD} --out run",
            "late": "run --late-rank 1=50us --name late",
            "large": f"{WORKLOAD} --size 64KiB --out large",
        }.items()
    }
    rows = json.loads(clt("diff", "run", "large", "--json").stdout)["times"]
    assert {row["name"]: row["time_us"] for row in rows} == {
        "a2": {"a": times["a2"], "b": times["large"]},
        "late": {"a": times["late"], "b": None},
    }
    assert "a2, estimated: time (us)" in clt("diff", "run", "large").stdout
    for words, name in (([], "late"), (["--times", "a2"], "a2")):
        clt("export", "perfetto", "run", "--out", "t.json", *words)
        slices = [event for event in json.loads((tmp_path / "t.json").read_text())["traceEvents"] if "dur" in event]
        assert max(event["ts"] + event["dur"] for event in slices) == pytest.approx(times[name], abs=0.05)
    clt("report", "run", "--out", "r.html")
    page = (tmp_path / "r.html").read_text()
    assert all(f"{times[name]:.2f} \u00b5s" in page for name in ("a2", "late"))
    assert "4 ranks of 4 blocks, size 4 KiB, type" in page and "late start" in page and "hccs link from" in page
    assert "it has a2, late, logical" in clt("report", "run", "--out", "r.html", "--times", "a3", status=2).stderr


def test_the_times_of_an_earlier_run_are_not_shown():
    clt("time", WORKLOAD, "--system", "a2", "--out", "run")
    clt("run", WORKLOAD, "--size", "8KiB", "--out", "run")
    text = clt("export", "perfetto", "run", "--out", "t.json").stdout
    assert "a2.json belongs to an earlier run" in text and "Logical time" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "--system: 950, a2, a3"),
        ("--system a9", "neither a file nor an installed system"),
        ("--system a2 --topology ring", "mesh, switch, clos"),
        ("--system a2 --oversubscription 2", "--topology clos"),
        ("--system a2 --late-rank 1=10", "unit"),
        ("--system a2 --late-rank 4=10us", "ranks 0 to 3"),
        ("--system a2 --name x", "--out"),
        ("--system a2 --name ../x --out run", "--name"),
        ("--system a2 --name ns3-ub --out run", "imported"),
    ],
)
def test_bad_usage(tmp_path, words, message):
    assert message in clt("time", WORKLOAD, *words.split(), status=2).stderr
    assert not (tmp_path / "run").exists()


def test_a_saved_run_cannot_be_resized():
    clt("run", WORKLOAD, "--out", "run")
    assert "--ranks: run is a saved run" in clt("time", "run", "--system", "a2", "--ranks", "8", status=2).stderr
