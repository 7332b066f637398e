"""What scripts rely on: exit statuses, standard output, and the files under --out."""

import json
import shutil
import subprocess

import pytest
from jsonschema import Draft202012Validator
from support.commands import CASE, CASES, CLT, clt, errors, files_in, refusal, summary
from support.pages import ROOT

import clt_core
from clt_core.ir.run import PARTS

WORKLOADS = ["hccl-c310-allreduce-twoshot", "hcomm-c220-alltoall-urma", "c310-ctp-alltoall"]


def test_the_json_is_alone_and_says_what_the_kernel_does():
    done = clt("run", CASE, "--json")
    found = json.loads(done.stdout)
    assert done.stderr == ""
    assert (found["status"], found["ranks"], found["returned"], found["diagnostics"]) == ("complete", 3, None, [])
    assert found["collective"]["verdict"] == "unchecked"
    assert found["moved_bytes"] == {"gm_to_local": 96, "local_to_gm": 96}
    row = {"transport": "ldst", "verb": "write", "role": "payload", "requests": 1, "bytes": 32}
    assert found["traffic"] == [{"from": rank, "to": (rank + 1) % 3, **row} for rank in range(3)]


def test_only_check_looks_for_races():
    assert errors(summary("run", CASE, "--entry", "race")) == set()
    assert errors(summary("check", CASE, "--entry", "race", status=1)) == {"data_race"}


def test_a_warning_does_not_fail_the_run():
    found = summary("run", "hcomm-c220-allreduce-ldst", "--ranks", "2", "--blocks", "3")
    assert [(each["code"], each["severity"]) for each in found["diagnostics"]] == [("unusual_launch", "warning")]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["rnu", CASE], "run"),
        (["run"], "TARGET"),
        (["run", "absent.yaml"], "absent.yaml"),
        (["run", CASES / "case"], "case.yaml?"),
        (["run", "."], "no case.yaml"),
        (["run", "hccl-c310-alltoal"], "hccl-c310-alltoall"),
        (["run", CASES / "kernels.ll"], "clt init"),
        (["run", CASE, "--rank", "2"], "--ranks"),
        (["run", CASE, "--ranks", "0"], "--ranks"),
        (["run", CASE, "--ranks", "100000"], "limits.ranks"),
        (["run", CASE, "--entry", "sned"], "mean send"),
        (["run", CASE, "--set", "steps"], "KEY=VALUE"),
        (["run", "hccl-c310-alltoall", "--size", "abc"], "--size"),
        (["check", CASE, "--schedules", "0"], "--schedules"),
        (["report", ".", "--out", "report.html"], "clt run"),
    ],
    ids=lambda value: " ".join(getattr(each, "name", each) for each in value) if isinstance(value, list) else "",
)
def test_bad_input_is_a_short_message_that_helps(tmp_path, arguments, said):
    message = refusal(*arguments, cwd=tmp_path)
    assert said in message
    assert len(message.splitlines()) <= 5
    assert files_in(tmp_path) == {}


def test_bad_input_leaves_the_earlier_run(tmp_path):
    clt("run", CASE, "--out", tmp_path)
    before = files_in(tmp_path)
    refusal("run", CASE, "--entry", "absent", "--out", tmp_path, "--json")
    refusal("export", "perfetto", tmp_path, "--out", "trace.json", cwd=tmp_path)
    refusal("report", ".", "--out", tmp_path / "summary.json", cwd=tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    "workload", [WORKLOADS[0], *(pytest.param(name, marks=pytest.mark.matrix) for name in WORKLOADS[1:])]
)
def test_the_same_run_gives_the_same_bytes_and_loads_equal(tmp_path, workload):
    first, second = tmp_path / "first", tmp_path / "second"
    arguments = ["check", workload, "--ranks", "2", "--launches", "2", "--seed", "3"]
    blocks = {"cores": 6} if workload.startswith("hccl") else {}
    arguments += [f"--set={name}={value}" for name, value in blocks.items()]
    printed = summary(*arguments, "--out", first, PYTHONHASHSEED="1")
    clt(*arguments, "--out", "second", cwd=tmp_path, PYTHONHASHSEED="2", CLT_NO_CACHE="1")
    assert files_in(first) == files_in(second)
    assert printed == json.loads((first / "summary.json").read_bytes())

    loaded, made = clt_core.load_run(first), clt_core.check(workload, ranks=2, launches=2, seed=3, settings=blocks)
    for part in ("summary", *PARTS):
        assert getattr(loaded, part) == getattr(made, part), part


@pytest.mark.parametrize("entry", ["race", "wait_in_vain"])
def test_findings_and_files_are_the_same_wherever_the_case_lies_and_fit_their_schemas(tmp_path, entry):
    for seed, name in enumerate(["plain", "集合 通信 é"]):
        folder = shutil.copytree(CASES, tmp_path / name / "cases")
        clt("check", folder, "--entry", entry, "--out", folder.parent / "run", status=1, PYTHONHASHSEED=str(seed))
    files = files_in(tmp_path / "plain" / "run")
    assert files == files_in(folder.parent / "run")
    for name in ("manifest", "summary", *PARTS):
        schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_bytes())
        Draft202012Validator(schema).validate(json.loads(files[f"{name}.json"]))


@pytest.mark.parametrize("arguments", [["workloads"], ["plugins"], ["inspect", CASES / "kernels.ll"]], ids=str)
def test_listings_have_json_too(arguments):
    assert summary(*arguments)


def test_a_reader_that_leaves_early_gets_no_traceback():
    with subprocess.Popen([CLT, "plugins"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def in_shell(line):
    return ("bash", "-c", line.replace("CLT", '"$0" "$@"'), CLT)


@pytest.mark.parametrize("closed", [">&-", "2>&-"])
def test_a_closed_stream_does_not_stop_the_run(tmp_path, closed):
    clt("run", CASE, "--out", tmp_path, command=in_shell(f"CLT {closed}"))
    assert clt_core.load_run(tmp_path).summary.ok


def test_a_full_disk_under_standard_output_is_not_the_kernels_fault():
    assert "No space left" in refusal("run", CASE, "--json", command=in_shell("CLT > /dev/full"))


def test_a_working_folder_that_was_deleted(tmp_path):
    line = "mkdir gone && cd gone && rmdir ../gone && CLT"
    assert "folder" in refusal("run", CASE, "--out", "run", command=in_shell(line), cwd=tmp_path)
