import pytest
from support.machine import BROADCAST, Order, codes, run_kernel

LEVELS = pytest.mark.parametrize("optimize", [0, 2])
SEEDS = (0, 1, 2, 3, 5)  # in turn; rank 0 ahead; rank 0 behind; random; rank 1 ahead
FORMS = {  # entry: flags that it waits for
    "plain": 1,
    "primed": 1,
    "with_back_off": 1,
    "in_callee": 1,
    "through_member": 1,
    "through_stack": 1,
    "with_time_out": 1,
    "with_spin_count": 1,
    "with_clock": 1,
    "scalar": 1,
    "uncached": 1,
    "primed_in_outer_loop": 2,
    "through_local_word": 1,
    "both": 2,
    "scan": 3,
    "scan_and_strike": 3,
    "through_local_copy": 1,
}
UNSAFE = ("with_time_out", "with_clock")  # if they give up, they go on without the data


def released_by(trace):
    """The flag writes, as request offsets, on which waits depend."""
    offsets = {request.action: request.offset for request in trace.requests}
    return sorted(offsets[edge.source - 1] for edge in trace.edges if edge.kind == "remote_completion")


@LEVELS
@pytest.mark.parametrize(("entry", "flags"), FORMS.items())
def test_a_wait_is_one_action_however_it_is_written_or_scheduled(entry, flags, optimize):
    runs = [run_kernel("waits", entry, optimize, BROADCAST, check=entry not in UNSAFE, seed=seed) for seed in SEEDS]
    for run in runs:
        assert (run.summary.status, run.summary.collective.verdict, codes(run)) == ("complete", "proved", [])
        assert run.summary.actions["notify_wait"] == run.summary.actions["notify_record"] == flags
        assert released_by(run.trace) == [32 * flag for flag in range(flags)]
        polled = 0 if entry in ("scalar", "uncached") else 32 * flags
        assert run.summary.moved_bytes == {"gm_to_local": 512 + polled, "local_to_gm": 512 + 32 * flags}


@LEVELS
@pytest.mark.parametrize(
    ("entry", "flags"), [("one_read_of_all", 3), ("with_heartbeat", 1), ("either", 1), ("any_two_of_three", 2)]
)
def test_unusual_loops_depend_on_the_writes_that_release_them(entry, flags, optimize):
    for seed in SEEDS:
        run = run_kernel("waits", entry, optimize, BROADCAST, check=True, seed=seed)
        assert (run.summary.collective.verdict, codes(run)) == ("proved", [])
        assert released_by(run.trace) == [32 * flag for flag in range(flags)]


@pytest.mark.parametrize("entry", UNSAFE)
def test_a_wait_that_may_give_up_and_go_on_is_unsafe(entry):
    assert codes(run_kernel("waits", entry, 2, BROADCAST, check=True)) == ["unsafe_timeout"]


@LEVELS
def test_a_word_that_travels_with_a_flag_is_as_new_as_the_flag(optimize):
    assert {run_kernel("waits", "word_beside_flag", optimize, seed=seed).summary.returned for seed in SEEDS} == {99}


@LEVELS
def test_a_read_behind_a_flag_sees_what_was_written_before_the_flag(optimize):
    assert {run_kernel("waits", "count_behind_flag", optimize, seed=seed).summary.returned for seed in SEEDS} == {42}


@LEVELS
def test_a_loop_bound_from_a_peer_is_no_wait(optimize):
    summary = run_kernel("waits", "length_from_peer", optimize, BROADCAST).summary
    assert summary.collective.verdict == "proved"
    assert summary.actions["notify_wait"] == 1
    reads = {row.role: row.requests for row in summary.traffic if row.verb == "read"}
    assert reads == {"control": 1, "payload": 8}


@LEVELS
@pytest.mark.parametrize("entry", ["progress", "progress_of_two", "step_by_step"])
def test_each_piece_of_a_pipeline_waits_for_its_own_count_and_no_later_one(entry, optimize):
    for seed in SEEDS:
        run = run_kernel("waits", entry, optimize, BROADCAST, seed=seed)
        assert run.summary.collective.verdict == "proved"
        if (entry, optimize) != ("progress_of_two", 0):  # its minimum is a branch, which a later count does turn
            assert {wait.overwriter for wait in run.trace.waits} == {-1}
        trace, order = run.trace, Order(run.trace)
        staged = [
            access.action
            for access in trace.accesses
            if (access.owner, access.region, access.mode) == (0, "output", "write")
        ]
        pulled = [request.action for request in trace.requests if request.role == "payload"]
        assert len(staged) == len(pulled) == 8
        for piece, pull in enumerate(pulled):
            assert [order.finishes_before(write, pull) for write in staged] == [
                earlier <= piece for earlier in range(8)
            ]


@LEVELS
@pytest.mark.parametrize(
    "entry",
    [
        "never",
        "never_counting_spins",
        "never_reading_clock",
        "never_sleeping",
        "never_through_member",
        "never_with_heartbeat",
    ],
)
def test_a_flag_that_never_comes_is_a_deadlock_found_at_once(entry, optimize):
    summary = run_kernel("waits", entry, optimize).summary
    assert summary.status == "deadlock"
    assert summary.instructions < 20_000
    assert "polls rank 1's flags at byte 0 and sees 0; nothing has written it" in summary.diagnostics[0].message


@LEVELS
@pytest.mark.parametrize(("entry", "returned"), [("gives_up_by_count", 5000), ("gives_up_by_clock", 1)])
def test_a_loop_with_a_time_out_runs_to_its_end(entry, returned, optimize):
    summary = run_kernel("waits", entry, optimize).summary
    assert (summary.status, summary.returned) == ("complete", returned)


def test_a_time_out_beyond_the_budget_is_a_deadlock_that_names_the_limit():
    summary = run_kernel("waits", "gives_up_by_hash", settings={"limits.steps": 20_000}).summary
    assert summary.status == "deadlock"
    assert "limits.steps" in summary.diagnostics[0].message


def test_a_deadlock_says_what_was_written_and_who_finished():
    (found,) = run_kernel("waits", "wrong_value").summary.diagnostics
    assert "sees 5; written so far: 5 by rank 0 block 0" in found.message
    assert "finished: rank 0 block 0" in found.message
    assert found.places[0].rank == 1
    assert any(line.file == "waits.cpp" for frame in found.places[0].stack for line in frame.source)


def test_an_endless_loop_that_waits_on_nothing_hits_the_step_limit():
    run = run_kernel("waits", "endless", settings={"limits.steps": 200_000})
    assert (run.summary.status, codes(run)) == ("fault", ["step_limit"])


@LEVELS
def test_a_read_that_is_no_wait_sees_memory_as_it_is(optimize):
    run = run_kernel("waits", "racy_read", optimize, check=True)
    assert run.summary.returned == 7
    assert "data_race" in codes(run)


def test_a_word_made_by_several_writers_depends_on_them_all():
    for seed in SEEDS:
        assert released_by(run_kernel("waits", "byte_each", ranks=4, seed=seed).trace) == [1, 2, 3]


def test_a_wait_on_a_counter_depends_on_every_add():
    for seed in SEEDS:
        trace = run_kernel("waits", "counter", ranks=5, seed=seed).trace
        (wait,) = trace.waits
        adds = [access.action for access in trace.accesses if access.mode == "atomic"]
        assert len(adds) == 5
        assert all(Order(trace).finishes_before(add, wait.action) for add in adds)
