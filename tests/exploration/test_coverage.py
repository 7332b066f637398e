"""What a check says that it covers, how that is shown, and how a finding is replayed."""

import json

import pytest
from support.checks import write_case
from support.commands import clt
from support.protocols.kernel import write_protocol
from support.protocols.steps import Add, AnyOf, Get, Put, Ticket, Wait

import clt_core

MESSAGE = ((Put(6, 9), Put(0, 1)), (Wait((0,), "eq", 1), Get(6)))
SENDERS = (Put(6, 9), Put(0, 1)), (Put(7, 9), Put(1, 1))
FIRST = 0, 1, (Get(6), Wait((1,), "eq", 1), Get(7))
ANY_ORDER = (*SENDERS, (AnyOf((FIRST, (1, 1, (Get(7), Wait((0,), "eq", 1), Get(6))))),))
ONLY_ONE_ORDER = (*SENDERS, (AnyOf((FIRST, (1, 1, (Get(7), Get(6))))),))


def check(folder, protocol, **options):
    return clt_core.check(write_protocol(folder, protocol, as_ranks=True), **options).summary


def errors(summary):
    return [found.code for found in summary.diagnostics if found.severity == "error"]


def test_a_plain_wait_is_settled_by_one_execution(tmp_path):
    timings = check(tmp_path, MESSAGE).timings
    assert (timings.coverage, timings.executions, timings.open) == ("all", 1, ())


def test_a_counter_with_many_producers_is_settled_by_one_execution(tmp_path):
    protocol = ((Wait((0,), "sge", 39),), *[(Add(0, 1),)] * 39)
    timings = check(tmp_path, protocol).timings
    assert (timings.coverage, timings.executions) == ("all", 1)


def test_a_choice_is_explored_or_else_named(tmp_path):
    assert check(tmp_path, ANY_ORDER).timings.coverage == "all"
    summary = check(tmp_path, ANY_ORDER, explore=0)
    assert (summary.ok, summary.timings.coverage, summary.timings.executions) == (True, "partial", 1)
    assert all(each.site.startswith("IR line") and "budget" in each.reason for each in summary.timings.open)
    assert errors(check(tmp_path, ANY_ORDER, explore=0, require_all_timings=True)) == ["partial_coverage"]


def test_run_claims_no_coverage(tmp_path):
    assert clt_core.run(write_protocol(tmp_path, MESSAGE, as_ranks=True)).summary.timings is None


def test_a_finding_of_another_timing_is_replayed_by_its_token(tmp_path):
    assert check(tmp_path, ONLY_ONE_ORDER, explore=0).ok
    (found,) = [each for each in check(tmp_path, ONLY_ONE_ORDER).diagnostics if each.code == "data_race"]
    again = check(tmp_path, ONLY_ONE_ORDER, replay=found.replay)
    assert (errors(again), again.timings.executions) == (["data_race"], 1)
    with pytest.raises(clt_core.InputError, match="another kernel"):
        check(tmp_path, ANY_ORDER, replay=found.replay)
    with pytest.raises(clt_core.InputError, match="not a whole token"):
        check(tmp_path, ONLY_ONE_ORDER, replay=found.replay[:-9])


@pytest.mark.parametrize("tries", [3, 100_000])
@pytest.mark.parametrize(("otherwise", "expected"), [(None, []), ((), []), ((Get(6),), ["unsafe_timeout"])])
def test_a_time_out_is_a_fault_only_if_the_kernel_carries_on_into_one(tmp_path, tries, otherwise, expected):
    protocol = (MESSAGE[0], (Wait((0,), "eq", 1, (Get(6),), tries, otherwise),))
    assert errors(check(tmp_path, protocol)) == expected


def test_a_second_forced_read_keeps_the_first(tmp_path):
    """The race needs all three passes to miss the other core's update."""
    protocol = ((Add(0, 1), Wait((0,), "sge", 3, (), 3, (Get(7),))), (Put(7, 9), Add(0, 1)))
    for seed in range(3):
        assert not check(tmp_path, protocol, seed=seed).ok


def test_every_order_of_tickets_is_tried(tmp_path):
    """Only one of the three cores forgets to look before it writes, and only if it is the second to come."""
    protocol = ((Ticket(0, 1, (Put(6, 1),)),), (Ticket(0, 1, ()), Get(6)), (Ticket(0, 1, ()),))
    assert errors(check(tmp_path, protocol)) == ["data_race"]


def test_the_choices_of_cores_that_cannot_tell_one_another_apart_add_up(tmp_path):
    def executions(receivers):
        timings = check(tmp_path, (*SENDERS, *[ANY_ORDER[2]] * receivers)).timings
        assert timings.coverage == "all"
        return timings.executions - 1

    assert executions(5) <= 5 * executions(1) + 5


def test_the_headline_and_sarif_say_when_coverage_is_partial(tmp_path):
    case = write_protocol(tmp_path, ANY_ORDER, as_ranks=True)
    assert "no race or hazard found under all timings" in clt("check", case).stdout
    output = clt("check", case, "--explore", "0", "--sarif", tmp_path / "out.sarif").stdout
    assert "which are not all" in output.splitlines()[0]
    assert "not covered: at IR line" in output
    assert "partial" in json.dumps(json.loads((tmp_path / "out.sarif").read_text())["runs"][0])


def test_assert_clean_warns_of_partial_coverage(tmp_path):
    def script(k):
        if k.block:
            return k.signal(("flags", 0))
        k.copy(("output", 0), ("input", 0))
        k.load(0x100, ("flags", 0))
        k.barrier()
        seen = k._value(f"icmp eq i32 {k._value(f'load volatile i32, {k.ub(0x100)}')}, 1")
        return k.lines.extend([f"br i1 {seen}, label %$seen, label %$end", "$seen:", "br label %$end", "$end:"])

    expect = {"collective": "allgather", "input": "input", "output": "output", "size": 32}
    case = write_case(tmp_path, script, blocks=2, expect=expect)
    with pytest.warns(UserWarning, match="not covered"):
        clt_core.assert_clean(case, explore=0)
    assert clt_core.assert_clean(case).summary.timings.coverage == "all"
