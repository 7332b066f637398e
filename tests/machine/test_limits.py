"""Runs that cannot end or cannot fit are stopped early, and with the cause."""

import json

import pytest
from support.checks import write_case

import clt_core
from clt_core.machine.run import limits

SPIN = "define void @k() {\nbr label %l\nl:\nbr label %l\n}"
EMPTY = "define void @k() {\nret void\n}"
POLLS_A_TABLE = """
define void @k(ptr addrspace(1) %flag) {
  br label %poll
poll:
  %seen = load volatile i32, ptr addrspace(1) %flag
  %waits = icmp eq i32 %seen, -1
  br i1 %waits, label %poll, label %end
end:
  ret void
}"""


def run(folder, kernel, **keys):
    (folder / "k.ll").write_text(kernel)
    (folder / "case.yaml").write_text(json.dumps({"artifact": "k.ll", "dialect": "c220", "ranks": 1} | keys))
    return clt_core.run(folder / "case.yaml").summary


def test_an_endless_loop_costs_the_limit_once_however_many_cores_run_it(tmp_path):
    summary = run(tmp_path, SPIN, ranks=8, blocks=8, limits={"steps": 500_000})
    assert [found.code for found in summary.diagnostics] == ["step_limit"]
    assert summary.instructions < 2 * 500_000


def test_a_loop_on_a_flag_that_the_host_preset_is_a_deadlock(tmp_path):
    regions = {"flag": {"init": {"count": 8, "i32": -1}}}
    summary = run(tmp_path, POLLS_A_TABLE, regions=regions, args=[{"address": "flag"}], limits={"steps": 300_000})
    assert summary.status == "deadlock"


def exchange(k):
    k.lines += ["br label %$start", "$start:", "br label %$round", "$round:"]
    k.lines += ["%$count = phi i32 [1, %$start], [%$next, %$again]", "%$next = add i32 %$count, 1"]
    k.signal(("flags", 0, 1), "%$count")
    k.barrier()
    k.wait(("flags", 0), "%$count", "sge")
    k.lines += ["br label %$again", "$again:", "br label %$round", "$never:"]


def test_an_endless_exchange_is_stopped_and_its_loop_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_FEWEST_STALE_ACTIONS", 2000)
    summary = clt_core.run(write_case(tmp_path, exchange, ranks=2, limits={"actions": 100_000})).summary
    (found,) = summary.diagnostics
    assert found.code == "action_limit"
    assert "reached any new memory, while this core went round the loop that holds block" in found.message
    assert sum(summary.actions.values()) < 3000


def test_a_run_is_stopped_before_it_fills_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_ACTIONS_BETWEEN_MEASUREMENTS", 1000)
    monkeypatch.setenv("CLT_MAX_MEMORY", "1MiB")
    (found,) = clt_core.run(write_case(tmp_path, exchange, ranks=2)).summary.diagnostics
    assert found.code == "action_limit"
    assert "CLT_MAX_MEMORY" in found.message


def test_a_launch_that_cannot_fit_is_refused_with_what_would_allow_it(tmp_path, monkeypatch):
    with pytest.raises(clt_core.InputError, match=r"cannot fit.*--set limits\.actions=25600 "):
        run(tmp_path, EMPTY, ranks=8, blocks=8, launches=100, limits={"actions": 1000})
    monkeypatch.setenv("CLT_MAX_MEMORY", "4GiB")
    with pytest.raises(clt_core.InputError, match=r"cannot fit.*CLT_MAX_MEMORY"):
        run(tmp_path, EMPTY, ranks=1024, blocks=1024)


def test_an_operation_in_many_pieces_is_estimated_from_the_first():
    with pytest.raises(clt_core.InputError, match="pieces like the first"):
        clt_core.run("hccl-c310-allreduce-twoshot", ranks=2, size="4GiB", settings={"limits.actions": 300_000})
