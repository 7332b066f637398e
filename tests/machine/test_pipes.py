import pytest
from support.machine import BROADCAST, Order, codes, run_kernel

ALLREDUCE = "expect: {collective: allreduce, input: input, output: output, size: 256, dtype: int32, op: sum}\n"


def alone(entry, extra="", **options):
    return run_kernel("pipes", entry, extra=extra, ranks=1, **options)


@pytest.mark.parametrize(
    ("entry", "starts_before", "finishes_before"),
    [
        ("same_pipe", True, False),
        ("pipe_barrier_between", True, True),
        ("other_barrier_between", True, False),
        ("drained_between", True, True),
        ("other_pipe", False, False),
        ("event_between", True, True),
        ("event_too_early", False, False),
        ("set_between", True, False),
    ],
)
def test_two_moves_are_ordered_as_far_as_the_hardware_orders_them(entry, starts_before, finishes_before):
    trace = alone(entry).trace
    first, second = (access.action for access in trace.accesses if access.region == "output")
    order = Order(trace)
    assert (order.starts_before(first, second), order.finishes_before(first, second)) == (
        starts_before,
        finishes_before,
    )


@pytest.mark.parametrize(("entry", "ordered"), [("scalar_store_unordered", False), ("scalar_store_ordered", True)])
def test_a_scalar_store_reaches_another_pipe_only_through_an_event(entry, ordered):
    trace = alone(entry).trace
    store, move = (action.id for action in trace.actions if action.kind == "local_store")
    assert Order(trace).finishes_before(store, move) == ordered
    assert (store, move, "none") in {
        (edge.source, edge.target, edge.order) for edge in trace.edges if edge.kind == "data"
    }


def test_a_queued_move_runs_late_with_the_mode_that_it_was_issued_in():
    summary = alone("queued_store", BROADCAST).summary
    assert summary.collective.verdict == "proved"
    assert "local_reduce" not in summary.actions


def test_a_pipe_left_waiting_keeps_the_kernel_from_returning():
    run = alone("event_never_set")
    assert run.summary.status == "deadlock"
    assert "event 3 from pipe MTE2 to pipe MTE3" in run.summary.diagnostics[0].message
    assert run.summary.moved_bytes["local_to_gm"] == 0


def test_loads_of_a_table_are_recorded_if_the_kernel_also_writes_it():
    run = alone("rewrites_table")
    assert run.summary.returned == 6
    assert [access.mode for access in run.trace.accesses if access.region == "outputs"] == ["read", "write", "read"]


def test_input_survives_scalar_loads_and_stores():
    assert alone("scalar_copy", BROADCAST).summary.collective.verdict == "proved"


@pytest.mark.parametrize(
    ("entry", "code", "text"),
    [
        ("branches_on_input", "path_underdetermined", "symbolic input"),
        ("past_local_end", "out_of_bounds", "local buffer"),
        ("past_region_end", "out_of_bounds", "32 bytes past its end"),
    ],
)
def test_a_fault_stops_the_run_and_proves_nothing(entry, code, text):
    run = alone(entry, BROADCAST)
    assert (run.summary.status, run.summary.collective.verdict, codes(run)) == ("fault", "unproved", [code])
    assert text in run.summary.diagnostics[0].message


def test_a_sum_is_proved_in_whatever_order_its_terms_arrive():
    for seed in range(5):
        run = run_kernel("pipes", "sums", extra=ALLREDUCE, ranks=3, launches=2, seed=seed, check=True)
        assert (run.summary.collective.verdict, codes(run)) == ("proved", [])


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("sums_one_twice", "2 times rank 1's input"),
        ("sums_all_but_one", "sum of 2 terms"),
        ("sums_as_float", "the float32 sum"),
        ("takes_maximum", "int32 max"),
        ("sums_first_launch_only", "after launch 2"),
    ],
)
def test_a_wrong_reduction_is_refuted_with_what_the_output_holds(entry, text):
    summary = run_kernel("pipes", entry, extra=ALLREDUCE, ranks=3, launches=2).summary
    assert (summary.status, summary.collective.verdict) == ("complete", "wrong")
    assert text in summary.diagnostics[0].message
