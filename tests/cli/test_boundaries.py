"""Where CLT cannot know, it says so: a diagnostic, exit status 1, and no request that it had to guess."""

import pytest
from support.commands import CASE, clt, errors, summary

import clt_core


@pytest.mark.parametrize(
    ("entry", "status", "code", "requests"),
    [
        ("unlisted", "incomplete", "unknown_executed_device_intrinsic", 3),
        ("shared_atomic", "incomplete", "unsupported_side_effecting_opcode", 0),
        ("nobodys", "incomplete", "unresolved_gm_owner", 0),
        ("plain_store", "incomplete", "ordinary_remote_memory_access", 0),
        ("unknown_branch", "fault", "path_underdetermined", 0),
        ("unknown_address", "fault", "path_underdetermined", 0),
        ("unknown_select", "fault", "path_underdetermined", 0),
        ("unknown_length", "fault", "path_underdetermined", 0),
        ("misaligned", "fault", "device_intrinsic_fault", 0),
        ("overrun", "fault", "out_of_bounds", 0),
        ("recurse", "fault", "call_depth_limit", 0),
    ],
)
def test_a_boundary_is_a_diagnostic_and_the_trace_so_far_is_kept(tmp_path, entry, status, code, requests):
    found = summary("run", CASE, "--entry", entry, "--out", tmp_path, status=1)
    assert (found["status"], errors(found)) == (status, {code})
    run = clt_core.load_run(tmp_path)
    assert len(run.request_flow.requests) == requests
    if status == "incomplete":
        assert found["actions"]["unknown_device_action"] == 3


@pytest.mark.parametrize(
    ("entry", "limit", "code"),
    [("count", "steps", "step_limit"), ("spin", "steps", "step_limit"), ("send_for_ever", "actions", "action_limit")],
)
def test_an_endless_loop_ends_and_names_the_limit(entry, limit, code):
    found = summary("run", CASE, "--entry", entry, "--set", f"limits.{limit}=5000", status=1)
    assert errors(found) == {code}
    assert f"limits.{limit}" in str(found["diagnostics"])


def test_the_deepest_recursion_that_can_be_allowed_does_not_crash_python():
    found = summary("check", CASE, "--entry", "recurse", "--set", "limits.call_depth=1000000", status=1)
    assert errors(found) == {"call_depth_limit"}


def test_a_deadlocked_run_has_a_report_and_is_exported_only_by_force(tmp_path):
    found = summary("check", CASE, "--entry", "wait_in_vain", "--out", "run", cwd=tmp_path, status=1)
    assert (found["status"], errors(found)) == ("deadlock", {"deadlock"})
    clt("report", "run", "--out", "report.html", cwd=tmp_path)
    assert "deadlock" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "--force" in clt("export", "goal", "run", "--out", "run.goal", cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "run.goal").exists()
    clt("export", "goal", "run", "--out", "run.goal", "--force", cwd=tmp_path)


def test_a_declared_plain_store_is_a_request():
    found = summary("run", CASE, "--entry", "plain_store", "--set", "remote_scalar_access=true")
    assert [(row["from"], row["to"], row["bytes"]) for row in found["traffic"]] == [(0, 1, 4), (1, 2, 4), (2, 0, 4)]


def test_a_fixture_is_not_evidence():
    done = clt("ctp", "extract", "c310-ctp-alltoall", "--ranks", "2", status=1)
    assert "fixture_not_authoritative" in done.stdout + done.stderr
