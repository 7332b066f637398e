"""The Hcomm class of `clt compile`, run against the device model."""

import functools
from pathlib import Path

import pytest
from support.queue_kernels import alltoall_traffic, compiled, edges, findings, finishes_before, missing, traffic

import clt_c310_ctp
import clt_core
from clt_core.plugin import InputError
from clt_core.plugin.registry import installed

WORKLOAD = "c310-ctp-alltoall"
SOURCE = Path(clt_c310_ctp.__file__).parent / "kernels" / "alltoall_ctp.cpp"
FAILED = 2**32 - 1
expected_traffic = functools.partial(alltoall_traffic, flags=1)


def assumed(run):
    return {each.name for each in run.summary.assumptions}


@pytest.mark.parametrize(
    ("ranks", "optimize"), [(2, 0), (4, 0), pytest.param(16, 0, marks=pytest.mark.matrix), (2, 2), (4, 2), (16, 2)]
)
def test_the_workload_is_proved(tmp_path, ranks, optimize):
    artifact = None
    if optimize == 0:
        artifact = tmp_path / "kernel.ll"
        artifact.write_text(compiled(SOURCE, "c310", 0))
    run = clt_core.run(WORKLOAD, ranks=ranks, artifact=artifact)
    assert run.summary.ok and run.summary.collective.verdict == "proved"
    assert traffic(run) == expected_traffic(ranks, 4096)
    assert {request.wire for request in run.request_flow.requests} == {"urma_ctp"}
    assert edges(run, "queue_credit")["notify_record", "sq_poll", "completion"] == ranks * (ranks - 1)


@pytest.mark.parametrize(("ranks", "blocks", "size"), [(2, 2, 1), (3, 1, 200_000), (5, 2, 1000)])
def test_the_workload_is_free_of_races_over_four_launches(ranks, blocks, size):
    settings = {"hcomm_c310_ctp_v1.sq_depth": 2, "hcomm_c310_ctp_v1.cq_depth": 2}
    overrides = {"ranks": ranks, "blocks": blocks, "size": size, "dtype": "int8", "settings": settings}
    run = clt_core.check(WORKLOAD, launches=4, schedules=3, **overrides)
    assert not findings(run) and not findings(run, "warning") and run.summary.collective.verdict == "proved"
    assert traffic(run) == expected_traffic(ranks, size, 4)


@pytest.mark.matrix
def test_the_workload_at_64_ranks():
    assert traffic(clt_core.run(WORKLOAD, ranks=64)) == expected_traffic(64, 4096)


def test_the_plain_dialect_has_no_protocol():
    assert not installed().dialects["ascend-dav-c310-vec/v1"].protocols


def test_write_read_and_notify(calls):
    run = clt_core.run(calls("write_read_notify"))
    assert run.summary.ok and run.summary.returned == 0
    assert [(r.verb, r.role, r.offset, r.bytes) for r in run.request_flow.requests] == [
        ("write", "payload", 0, 64),
        ("read", "payload", 1024, 128),
        ("write", "payload", 256, 32),
        ("write", "control", 2048, 8),
    ]
    (fetched,) = [each for each in run.trace.final_ranges if each.region == "output"]
    assert (fetched.rank, fetched.length, fetched.terms[0].rank, fetched.terms[0].offset) == (0, 128, 1, 1024)
    assert finishes_before(run, run.trace.requests[2].action, run.trace.requests[3].action)


@pytest.mark.parametrize(
    ("fence", "pairs", "assumption"),
    [
        # Writes 0 and 1 are relaxed and fenced, 2 and 5 unordered, 3 strong, 4 a fenced read, 6 fenced.
        ("reads", {3: {0, 1}, 4: {0, 1}, 5: {0, 1}, 6: {0, 1, 4}}, "ctp_fence_orders_reads_only"),
        (
            "all",
            {1: {0}, 2: {0}, 3: {0, 1}, 4: {0, 1, 2, 3}, 5: {0, 1, 2, 3}, 6: set(range(6))},
            "ctp_fence_orders_all",
        ),
    ],
)
def test_requests_are_ordered_only_as_their_flags_ask(calls, fence, pairs, assumption):
    run = clt_core.run(calls("orders", fence=fence))
    actions = [request.action for request in run.trace.requests]
    for later, action in enumerate(actions):
        before = {earlier for earlier in range(later) if finishes_before(run, actions[earlier], action)}
        assert before == pairs.get(later, set()), later
    assert assumption in assumed(run)


def test_atomics_return_the_old_value(calls):
    run = clt_core.check(calls("atomics"))
    assert run.summary.ok and run.summary.returned == 5337


@pytest.mark.parametrize("head", [0, 14, 30, 2**24 - 5, 2**32 - 5])
def test_a_post_reaps_a_nearly_full_queue_and_every_index_wraps(calls, head):
    run = clt_core.check(calls("stream", 14, sq_depth=8, cq_depth=16, initial_head=head, buffers=["window"]))
    assert not findings(run, "warning")
    assert run.summary.ok and run.summary.returned == 0
    assert traffic(run) == {(0, 1, "urma", "write", "payload"): (14, 14 * 64)}


def test_a_ring_that_wraps_onto_unfinished_requests_is_reported(calls):
    run = clt_core.check(calls("stream", 5, sq_depth=4))
    assert "queue_slot_reused" in findings(run, "warning") and "data_race" in findings(run)


def test_a_batch_larger_than_the_ring_is_lost(calls):
    run = clt_core.run(calls("batch", 5, sq_depth=4))
    assert missing(run) == {"missing_credit_evidence"} and not run.summary.traffic


def test_drain_does_not_commit(calls):
    run = clt_core.run(calls("no_commit"))
    assert run.summary.status == "deadlock" and missing(run) == {"missing_doorbell_evidence"}


def test_an_undrained_completion_queue_overflows(steps):
    assert missing(clt_core.run(steps("NO_DRAIN", posts=3, cq_depth=2))) == {"missing_credit_evidence"}


def test_a_two_slot_request_in_the_last_slot_overruns_the_ring(calls):
    run = clt_core.run(calls("notify_elsewhere", 64, buffers=["window", "flags"], initial_head=32767))
    assert "runs off the end" in findings(run)["missing_sqe_evidence"] and not run.summary.traffic


def test_requests_without_completion_entries_need_no_drain(calls):
    run = clt_core.run(calls("silent_stream", 3))
    assert run.summary.ok and len(run.request_flow.requests) == 3 and "queue_completion" not in run.summary.actions


@pytest.mark.parametrize(("queue_per", "queues"), [("channel", 4), ("peer", 2), ("rank", 1)])
def test_channels_may_share_a_queue(calls, queue_per, queues):
    run = clt_core.check(calls("every_channel", 2, ranks=3, channels=2, queue_per=queue_per))
    assert run.summary.ok
    assert [(r.peer, r.offset) for r in run.trace.requests] == [(1, 128), (1, 192), (2, 256), (2, 320)]
    assert len({request.queue for request in run.trace.requests}) == queues


@pytest.mark.parametrize(("size", "requests"), [(64, 2), (0, 1)])
def test_a_notify_in_another_registered_buffer_lands_with_a_warning(calls, size, requests):
    run = clt_core.run(calls("notify_elsewhere", size, buffers=["window", "flags"]))
    assert run.summary.ok and len(run.trace.requests) == requests and run.trace.requests[-1].region == "flags"
    assert "notify_token_mismatch" in findings(run, "warning") and "ctp_notify_token_unchecked" in assumed(run)


def test_the_library_refuses_a_range_outside_the_window(calls):
    run = clt_core.run(calls("outside_the_window"))
    assert run.summary.returned == FAILED and not run.summary.traffic


def test_a_failed_completion_reaches_the_kernel(calls):
    assert clt_core.run(calls("stream", 2, fail_request=1)).summary.returned == FAILED


def test_handles_can_be_written_into_a_kernels_own_context(calls):
    regions = {"context": {"size": 64}, "table": {"alias": "context", "offset": 16}}
    handles = {"region": "context", "offset": 24}
    run = clt_core.run(calls("stream", 1, regions=regions, table="table", handles=handles, own_handles=False))
    assert traffic(run) == {(0, 1, "urma", "write", "payload"): (1, 64)}


def test_ranks_may_all_see_their_window_at_one_address(calls):
    regions = {
        "window": {"size": 4096, "address": 0x1240_0000_0000},
        "windows": {"init": {"u64": 0x1240_0000_0000, "count": "ranks"}},
    }
    run = clt_core.run(calls("every_channel", 1, ranks=3, regions=regions, remote_addresses="own"))
    assert [(r.peer, r.remote_address) for r in run.trace.requests] == [(n, 0x1240_0000_0000 + 64 * n) for n in (1, 2)]


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"buffers": []}, "list the registered regions"),
        ({"buffers": ["nowhere"]}, "nowhere"),
        ({"buffers": [{"region": "window", "offset": "4KiB"}]}, "does not fit"),
        ({"buffers": [{"region": "window", "length": 4}]}, "unknown option .length."),
        ({"depth": 4}, "unknown option 'depth'"),
        ({"sq_depth": 6}, "power of two"),
        ({"channels": 0}, "from 1 to 256"),
        ({"queue_per": "core"}, "channel, peer, rank"),
        ({"own_handles": "no thanks"}, "true or false"),
        ({"handles": {"region": "flags", "offset": 56}}, "outside the region"),
    ],
)
def test_bad_options_are_refused(calls, options, text):
    with pytest.raises(InputError, match=text):
        clt_core.run(calls("stream", **options))
