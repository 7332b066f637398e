import csv
import json
from importlib import resources

import jsonschema
import pytest
from support.sweeps import ENDLESS, HANGS, REFUSED, column, sweep
from support.systems import write_system

import clt_core
from clt_core.binding.bind import Overrides, bind
from clt_core.plugin.registry import installed
from clt_core.sweep.jobs import Job

PLUGIN = """
import os
from clt_core.plugin import Check, hookimpl

def misbehave(run):
    size = run.bound_case.parameters["size"]
    print("chatter")
    if size == 64:
        raise ZeroDivisionError("a bug")
    if size == 96:
        os._exit(7)
    return []

@hookimpl
def clt_checks():
    return [Check(id="misbehave", run=misbehave)]
"""


def validate(document, name):
    jsonschema.validate(document, json.loads((resources.files("clt_core.schemas") / f"{name}.schema.json").read_text()))


def test_the_table_the_files_and_resuming(folder):
    out = folder / "out"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    result = sweep(folder, "--ranks", "2,3", "--size", f"32..64,{REFUSED}", "--out", "out", "--json")
    assert result.returncode == 1
    assert column(result, "payload_bytes") == [64, None, 128, 96, None, 192]
    assert column(result, "requests") == [2, None, 2, 3, None, 3]
    assert "steps of 32" in column(result, "reason")[1]
    assert (out / "sweep.json").read_text() == result.stdout
    validate(json.loads(result.stdout), "sweep")
    for line in (out / "journal.jsonl").read_text().splitlines():
        validate(json.loads(line), "sweep_journal")
    with (out / "sweep.csv").open() as file:
        assert [row["payload_bytes"] for row in csv.DictReader(file)] == ["64", "", "128", "96", "", "192"]
    assert (out / "sweep.svg").read_text().count("<circle") == 4 * 4

    wider = sweep(folder, "--ranks", "3,4", "--size", "64", "--out", "out", "--json")
    assert (wider.returncode, column(wider, "resumed"), column(wider, "payload_bytes")) == (
        0,
        [True, False],
        [192, 256],
    )

    kernel = folder / "ring.ll"
    kernel.write_text(kernel.read_text().replace("%bytes, 11", "%bytes, 10"))
    halved = sweep(folder, "--ranks", "3", "--size", "64", "--out", "out", "--json")
    assert (column(halved, "resumed"), column(halved, "payload_bytes")) == ([False], [96])
    assert (out / "notes.txt").read_text() == "mine"


def test_the_key_covers_everything_that_decides_a_result(folder):
    case = folder / "case.yaml"
    case.write_text(case.read_text().replace("init: zeros", "init: {file: flag.bin}"))
    (folder / "flag.bin").write_bytes(bytes(32))

    def key(seed=0, schedules=None, version="1", **overrides):
        return Job(bind(case, Overrides(**overrides), installed()), seed, schedules).key({"plugin": version})

    keys = [key(), key(seed=1), key(schedules=1), key(version="2"), key(ranks=3), key(blocks=2), key(launches=2)]
    assert key() == keys[0]
    (folder / "flag.bin").write_bytes(b"\1" * 32)
    assert len({*keys, key()}) == len(keys) + 1


def test_check_finds_the_race_of_two_blocks(folder):
    result = sweep(folder, "--blocks", "1,2", "--check")
    first, second = (line.split() for line in result.stdout.splitlines()[1:3])
    assert (result.returncode, first[:4], second[:5]) == (
        1,
        ["2", "1", "32", "complete,"],
        ["2", "2", "32", "errors", "[1]"],
    )
    assert "[1] data_race" in result.stdout


def test_a_system_adds_times_which_the_journal_keeps_apart(folder):
    write_system(folder)
    words = ["--size", "1024,8192", "--out", "out"]
    sweep(folder, *words)
    result = sweep(folder, *words, "--system", "round.yaml")
    assert "time (us)" in result.stdout and "network bandwidth" in result.stdout and "estimates" in result.stderr
    result = sweep(folder, *words, "--system", "round.yaml", "--json")
    assert column(result, "time_us") == pytest.approx([0.1024 + 0.2, 0.8192 + 0.2]) and all(column(result, "resumed"))
    assert "Estimated time" in (folder / "out/sweep.svg").read_text()
    validate(json.loads(result.stdout), "sweep")


def test_a_deadlock_is_a_row(folder):
    result = sweep(folder, "--size", f"32,{HANGS}", "--json")
    assert (result.returncode, column(result, "status")) == (1, ["complete", "deadlock"])
    assert column(result, "reason")[1].startswith("deadlock: ")


def test_a_time_out_is_a_row(folder):
    result = sweep(folder, "--size", ENDLESS, "--timeout", 0.5, "--json")
    assert (result.returncode, column(result, "status")) == (1, ["timeout"])


def test_a_plugin_that_breaks_costs_only_its_points_and_a_mended_one_is_not_served_stale(folder):
    site = folder / "site"
    (site / "unruly-1.dist-info").mkdir(parents=True)
    (site / "unruly-1.dist-info" / "METADATA").write_text("Name: unruly\nVersion: 1\n")
    (site / "unruly-1.dist-info" / "entry_points.txt").write_text("[clt]\nunruly = unruly\n")
    (site / "unruly.py").write_text(PLUGIN)
    arguments, env = ("--check", "--json", "--out", "out"), {"PYTHONPATH": str(site)}
    result = sweep(folder, "--size", "32,64,96", *arguments, env=env)
    assert column(result, "ok") == [True, False, False]
    _, raised, died = column(result, "reason")
    assert "a bug" in raised and "tried 3 times" in died and "exit status 7" in died
    (site / "unruly.py").write_text(PLUGIN.replace("size == 64", "size == 0"))
    assert column(sweep(folder, "--size", "32", *arguments, env=env), "resumed") == [False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--size", "32,64", "--entry", "absent"], "None of the 2 points"),
        (["--ranks", "8..2"], "backwards"),
        (["--timeout", "0"], "above 0"),
    ],
)
def test_bad_input_writes_nothing(folder, arguments, message):
    result = sweep(folder, *arguments, "--out", "out")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert not (folder / "out").exists()


def test_a_foreign_file_in_the_way_is_refused_before_any_work(folder):
    (folder / "sweep.csv").write_text("mine")
    result = sweep(folder, "--out", ".")
    assert result.returncode == 2 and "in the way" in result.stderr
    assert (folder / "sweep.csv").read_text() == "mine"
    assert not (folder / "journal.jsonl").exists()


@pytest.mark.matrix
@pytest.mark.parametrize("workload", installed().workloads)
def test_a_workload_gives_what_check_gives_and_resumes(tmp_path, workload):
    summary = clt_core.check(workload, ranks=2).summary
    for resumed in (False, True):
        result = sweep(tmp_path, "--ranks", 2, "--check", "--json", "--out", "out", target=workload)
        (row,) = json.loads(result.stdout)["rows"]
        assert (row["resumed"], row["ok"], row["verdict"]) == (resumed, summary.ok, summary.collective.verdict)
        assert (row["instructions"], row["actions"]) == (summary.instructions, sum(summary.actions.values()))
