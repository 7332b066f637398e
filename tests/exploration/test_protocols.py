"""Ways of waiting whose answers follow from their source, which gives the reason for each."""

import json
from pathlib import Path

import pytest

import clt_core

REGIONS = {
    "input": {"size": 256, "init": "input"},
    "output": {"size": "256 * ranks"},
    "stage": {"size": "256 * ranks"},
    "flag": {"size": "64 * ranks", "init": "zeros"},
}


def check(folder, entry, ranks, optimize, command=clt_core.check):
    case = {
        "artifact": str(Path(__file__).with_name("protocols.cpp")),
        "dialect": "c220",
        "compile": {"optimize": optimize},
        "regions": REGIONS | {f"{name}s": {"init": {"addresses": name}} for name in REGIONS},
        "args": [*({"address": f"{name}s"} for name in REGIONS), "rank", "ranks"],
        "expect": {"collective": "allgather", "input": "input", "output": "output", "size": 256},
        "limits": {"steps": 2_000_000},
    }
    (folder / "case.yaml").write_text(json.dumps(case))
    return command(folder / "case.yaml", entry=entry, ranks=ranks).summary


@pytest.mark.parametrize(
    ("entry", "ranks", "optimize"),
    [
        ("scans_again", 15, 0),
        ("skips_waits", 2, 0),
        ("ready_peer_first", 3, 0),
        ("ready_peer_first", 3, 2),
        ("counts_locally", 2, 2),
        ("gathers_the_flag", 2, 2),
    ],
)
def test_a_correct_kernel_is_clean_under_all_timings(tmp_path, entry, ranks, optimize):
    summary = check(tmp_path, entry, ranks, optimize)
    assert (summary.diagnostics, summary.collective.verdict, summary.timings.coverage) == ((), "proved", "all")


@pytest.mark.parametrize(
    ("entry", "ranks", "code"),
    [
        ("scans_one_short", 15, "data_race"),
        ("ready_peer_twice", 3, "data_race"),
        ("spins_if_late", 2, "step_limit"),
        ("invalidates_once", 2, "cache_hazard"),
    ],
)
def test_a_fault_is_found(tmp_path, entry, ranks, code):
    summary = check(tmp_path, entry, ranks, 2)
    assert code in {found.code for found in summary.diagnostics}


def test_a_poll_of_the_local_buffer_is_found_long_before_the_step_limit(tmp_path):
    summary = check(tmp_path, "fetched_once", 2, 0)
    assert summary.status == "deadlock" and summary.instructions < 1_000_000
    assert any("polls its local buffer" in found.message for found in summary.diagnostics)


def test_a_read_that_is_no_wait_sees_memory_as_it_is_until_check_tries_the_rest(tmp_path):
    assert check(tmp_path, "counts_without_a_lock", 3, 2, clt_core.run).ok
    assert "data_race" in {found.code for found in check(tmp_path, "counts_without_a_lock", 3, 2).diagnostics}
