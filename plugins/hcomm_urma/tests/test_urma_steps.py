"""Each step of a post: what it leaves in the trace, and what is said when it is left out."""

import pytest
from support.queue_kernels import edges, findings, finishes_before, missing, traffic

FIELDS = {
    0: "control word",
    4: "length",
    8: "immediate data",
    12: "SGE count",
    16: "first SGE index",
    20: "remote key",
    24: "remote address",
    32: "SGE length",
    36: "local key",
    40: "local address",
}


def transfers(run):
    return [request.action for request in run.trace.requests]


def landed(run):
    """(rank, offset): (rank, offset) of the input that it holds."""
    ranges = [each for each in run.trace.final_ranges if each.region == "receive" and each.holds == "input"]
    return {
        (each.rank, each.offset + at): (each.terms[0].rank, each.terms[0].offset + at)
        for each in ranges
        for at in range(0, each.length, 64)
    }


def assert_refused(run, code, text=""):
    assert missing(run) == {code}
    assert text in findings(run)[code]
    assert run.summary.status == "incomplete"
    assert not run.summary.traffic
    assert not run.request_flow.requests


def test_a_post_gives_its_protocol_actions_and_one_request(post):
    assert post(check=True).summary.ok
    run = post()
    assert run.summary.ok and not findings(run, "warning")
    counts = run.summary.actions
    assert (counts["descriptor_write"], counts["doorbell_write"], counts["queue_head_update"]) == (10, 1, 1)
    assert (counts["sq_poll"], counts["cache_maintenance"], counts["urma_write"]) == (2, 3, 1)
    (request,) = run.request_flow.requests
    assert (request.rank, request.peer, request.transport, request.verb) == (0, 1, "urma", "write")
    assert (request.region, request.offset, request.bytes, request.wire) == ("receive", 0, 64, "hns_roce_v2")
    assert landed(run) == {(1, 0): (0, 0)}
    assert {each.name for each in run.summary.assumptions} >= {"roce_wqe_size", "roce_remote_address_space"}


def test_a_read_brings_the_peers_bytes(post):
    run = post(verbs=1)
    assert traffic(run) == {(0, 1, "urma", "read", "payload"): (1, 64)}
    assert landed(run) == {(0, 0): (1, 0)}


def test_requests_follow_earlier_writes_but_not_earlier_reads(post):
    run = post(posts=4, verbs=0b0100)
    first, second, read, last = transfers(run)
    assert finishes_before(run, first, second) and finishes_before(run, second, read)
    assert finishes_before(run, second, last) and not finishes_before(run, read, last)


@pytest.mark.parametrize("offset", FIELDS)
def test_a_field_that_was_never_written_is_named(post, offset):
    assert_refused(post(field=offset), "missing_descriptor_evidence", f"never written: {FIELDS[offset]}")


def test_a_field_left_from_the_last_lap_does_not_count(post):
    run = post(posts=5, depth=4, field=24, start=4)
    assert "request 4 is not sent: never written: remote address" in findings(run)["missing_descriptor_evidence"]
    assert len(run.request_flow.requests) == 4


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("NO_FLUSH", "missing_flush_evidence"),
        ("NO_DOORBELL", "missing_doorbell_evidence"),
        ("NO_HEAD_UPDATE", "missing_head_update_evidence"),
        ("HALF_DOORBELL", "missing_doorbell_evidence"),
        ("OTHER_QUEUE_NUMBER", "missing_doorbell_evidence"),
        ("CACHED_DOORBELL", "missing_flush_evidence"),
    ],
)
@pytest.mark.parametrize("posts", [1, 3])
def test_a_missing_step_keeps_the_request_out_of_the_flow(post, fault, code, posts):
    assert_refused(post(fault, posts=posts), code)


@pytest.mark.parametrize(
    ("field", "change", "code", "text"),
    [
        (20, 1, "missing_key_evidence", "remote key"),
        (36, 1, "missing_key_evidence", "local key"),
        (20, 2**32 - 2, "missing_registration_evidence", "send"),  # the key of the peer's other buffer
        (24, 4096 - 63, "missing_registration_evidence", "remote"),
        (24, 2**40, "missing_registration_evidence", "remote"),
        (40, 4096 - 63, "missing_registration_evidence", "local"),
        (32, 1, "missing_descriptor_evidence", "SGE's is 65"),
        (0, 2**32 - 0x80, "missing_descriptor_evidence", "owner bit"),
        (0, 1, "unsupported_queue_request", "opcode 4"),
        (12, 2**24, "unsupported_queue_request", "one SGE"),
    ],
)
def test_a_wrong_field_is_refused(post, field, change, code, text):
    assert_refused(post(field=field, change=change), code, text)


def test_only_the_registered_part_of_a_region_is_reachable(post):
    run = post(posts=3, output={"region": "receive", "offset": 256, "size": 128})
    assert missing(run) == {"missing_registration_evidence"}
    assert landed(run) == {(1, 256): (0, 0), (1, 320): (0, 64)}


def test_a_doorbell_past_the_last_descriptor_is_reported(post):
    assert "no field of request 1 was written" in findings(post("DOORBELL_AHEAD"))["missing_descriptor_evidence"]


def test_without_the_head_read_the_second_launch_is_lost(post):
    run = post("NO_HEAD_READ", launches=2)
    assert missing(run) == {"missing_head_read_evidence"}
    assert len(run.request_flow.requests) == 1


def test_without_the_tail_poll_a_roomy_queue_warns_and_a_full_one_fails(post):
    roomy = post("NO_TAIL_POLL", posts=4, depth=4)
    assert roomy.summary.ok and set(findings(roomy, "warning")) == {"queue_space_unchecked"}
    full = post("NO_TAIL_POLL", posts=5, depth=4)
    assert missing(full) == {"missing_credit_evidence"}
    assert len(full.request_flow.requests) == 4


@pytest.mark.parametrize(
    ("fault", "code"),
    [("NO_HEAD_FLUSH", "cache_hazard"), ("NO_TAIL_FLUSH", "cache_hazard"), ("NO_BARRIERS", "data_race")],
)
def test_check_finds_a_missing_invalidation_or_barrier(post, fault, code):
    assert code in findings(post(fault, posts=4, depth=2, check=True))


@pytest.mark.parametrize("fault", ["LAST_DOORBELL_ONLY", "HEAD_FIRST", "FLUSHED_DOORBELL", "SIGNAL_LAST_ONLY"])
def test_other_valid_orders_give_the_same_requests(post, fault):
    run = post(fault, posts=3, check=True)
    assert run.summary.ok
    assert landed(run) == {(1, 64 * n): (0, 64 * n) for n in range(3)}


@pytest.mark.parametrize("head", [0, 6, 2**15 - 3, 2**16 - 3, 2**32 - 3])
@pytest.mark.parametrize("depth", [8, 32768])
def test_the_ring_the_owner_bit_the_doorbell_and_the_head_all_wrap(post, head, depth):
    run = post(posts=10, depth=depth, initial_head=head, check=True)
    assert run.summary.ok
    assert landed(run) == {(1, 64 * n): (0, 64 * n) for n in range(10)}


@pytest.mark.parametrize("depth", [2, 4, 32768])
def test_a_post_waits_for_exactly_the_credit_that_it_needs(post, depth):
    run = post(posts=7, depth=depth, check=True)
    assert run.summary.ok
    doorbells = [action.id for action in run.trace.actions if action.kind == "doorbell_write"]
    for earlier, transfer in enumerate(transfers(run)):
        for later, doorbell in enumerate(doorbells):
            # Post n needs n - tail < depth - 1, and the tail is k + 1 once request k is done.
            assert finishes_before(run, transfer, doorbell) == (earlier <= later - depth + 1)
    assert edges(run, "queue_credit")["urma_write", "queue_completion", "completion"] == 7


def test_a_full_queue_of_unsignalled_requests_hangs(post):
    assert post("SIGNAL_LAST_ONLY", posts=5, depth=4).summary.status == "deadlock"


def test_each_queue_pair_is_a_queue_of_its_own(post):
    names = [post(queue_pairs=2, pair=pair).trace.requests[0].queue for pair in (0, 1)]
    assert names == ["roce:0>1#0", "roce:0>1#1"]


def test_two_blocks_on_one_queue_lose_a_request(post):
    assert findings(post(blocks=2, check=True)).keys() >= {"missing_doorbell_evidence", "data_race"}


@pytest.mark.parametrize("posts", [1, 3])
def test_two_blocks_that_read_the_same_head_lose_a_request(post, posts):
    run = post("BLOCKS_MEET", blocks=2, posts=posts)
    assert "read the same head" in findings(run)["missing_doorbell_evidence"]
    assert posts <= len(run.request_flow.requests) < 2 * posts
