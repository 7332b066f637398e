"""Flags that are not read by a plain load of one word."""

import pytest
from support.algorithms import errors, outcome, summaries

READS = pytest.mark.parametrize(
    "entry",
    ["struct_copy", "global_struct_copy", "short_copy", "byte_by_byte", "vector_load", "wide_load", "local_move"],
)
LEVELS = pytest.mark.parametrize("optimize", [0, 2])


@READS
@LEVELS
def test_the_read_is_one_wait(entry, optimize):
    for summary in summaries("flags", entry, "broadcast", optimize=optimize):
        assert outcome(summary) == ("complete", "proved", set())
        assert summary.actions["notify_wait"] == 1


@READS
@LEVELS
def test_the_wait_gets_no_order_from_a_write_that_it_does_not_need(entry, optimize):
    for summary in summaries("flags", entry, "broadcast", optimize=optimize, fault=1):
        assert "data_race" in errors(summary)


@READS
def test_a_value_that_never_comes_is_a_deadlock(entry):
    for summary in summaries("flags", entry, "broadcast", optimize=0, fault=2):
        assert outcome(summary) == ("deadlock", "unproved", {"deadlock"})


def test_a_flag_that_starts_undefined_fails_even_if_its_write_came_first():
    for summary in summaries("flags", "undefined_flag", "broadcast"):
        assert errors(summary) & {"data_race", "path_underdetermined"}


@pytest.mark.parametrize(("fault", "status"), [(0, "complete"), (1, "deadlock")])
def test_ranks_that_send_their_flag_in_every_pass_come_to_an_end(fault, status):
    assert {summary.status for summary in summaries("flags", "resend", None, fault=fault)} == {status}


@LEVELS
def test_unknown_bits_of_a_descriptor_stop_a_core_only_if_they_change_the_move(optimize):
    one, two = (summaries("flags", "unset_gaps", "broadcast", optimize=optimize, ranks=1, fault=n)[0] for n in (0, 1))
    assert outcome(one) == ("complete", "proved", set())
    assert outcome(two) == ("fault", "unproved", {"path_underdetermined"})


@LEVELS
def test_a_word_beside_the_flag_is_as_new_as_the_flag(optimize):
    for summary in summaries("flags", "length_beside_flag", "broadcast", optimize=optimize):
        assert outcome(summary) == ("complete", "proved", set())


def test_actions_count_towards_the_step_limit():
    """20,000 copies are 100,000 actions, and far fewer than a million instructions."""
    (summary,) = summaries("flags", "many_copies", None, ranks=1, fault=20_000, steps=1_000_000, seeds=[0])
    assert errors(summary) == {"step_limit"}
    assert summary.instructions < 500_000


@LEVELS
@pytest.mark.parametrize("entry", ["drain_between_tests", "drain_before_second_flag"])
def test_a_barrier_in_a_wait_counts_only_if_no_timing_skips_it(entry, optimize):
    for summary in summaries("flags", entry, "allgather", optimize=optimize):
        assert outcome(summary) == ("complete", "proved", set())
    for summary in summaries("flags", entry, "allgather", optimize=optimize, fault=1):
        assert errors(summary) == {"data_race"}


@LEVELS
def test_a_search_is_no_wait_for_the_entries_that_it_passes_over(optimize):
    for fault, expected in ((0, ("complete", set())), (1, ("fault", {"trap"}))):
        for summary in summaries("flags", "table_search", None, optimize=optimize, fault=fault):
            assert (summary.status, errors(summary)) == expected
