"""Each step of a post and of Drain, and what is said when it is left out."""

import pytest
from support.queue_kernels import findings, missing, traffic

import clt_core
from clt_c310_ctp import ExtractionError, recognize_c310_ctp_llvm


def refusal(case, **options):
    with pytest.raises(ExtractionError) as caught:
        recognize_c310_ctp_llvm(case, **options)
    assert not caught.value.extraction["transactions"] or options
    return caught.value


def assert_never_sent(case, code, text=""):
    run = clt_core.run(case)
    assert missing(run) == {code} and text in findings(run)[code]
    assert not run.summary.ok and not run.summary.traffic and not run.request_flow.requests
    assert refusal(case).code == code


@pytest.mark.parametrize("fault", ["NONE", "SCALAR_STORES", "DOORBELL_FIRST", "INDEXES_AT_96", "INDEXES_AT_144"])
@pytest.mark.parametrize("shape", ["WRITE", "NOTIFY"])
def test_every_versions_way_to_post_is_recognised_without_any_name(steps, fault, shape):
    extraction = recognize_c310_ctp_llvm(steps(fault, posts=2, shape=shape), require_drain=True)
    assert [each["destination"]["offset"] for each in extraction["transactions"]] == [0, 64]
    assert all(each["completion"]["status_checked"] and not each["symbols"] for each in extraction["transactions"])


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("NO_COPY", "missing_sqe_evidence"),
        ("NO_COPY_EVENT", "missing_publication_evidence"),
        ("SCALAR_STORES_NO_FLUSH", "missing_flush_evidence"),
        ("NO_HEAD_UPDATE", "missing_head_update_evidence"),
        ("NO_DOORBELL", "missing_doorbell_evidence"),
    ],
)
def test_a_post_that_misses_a_step_is_never_sent(steps, fault, code):
    assert_never_sent(steps(fault), code)


def test_a_doorbell_must_cover_the_whole_request(steps):
    assert_never_sent(steps("SHORT_DOORBELL", shape="NOTIFY"), "missing_doorbell_evidence", "1 of its 2 slots")


@pytest.mark.parametrize(
    ("shape", "field", "part", "name"),
    [
        ("WRITE", 0, "sqe", "flags"),
        ("WRITE", 4, "sqe", "opcode"),
        ("WRITE", 8, "sqe", "tpID"),
        ("WRITE", 12, "sqe", "token id"),
        ("WRITE", 28, "sqe", "remote EID"),
        ("WRITE", 32, "sqe", "token value"),
        ("WRITE", 44, "sqe", "remote address"),
        ("WRITE", 48, "sge", "length"),
        ("WRITE", 56, "sge", "local address"),
        ("NOTIFY", 52, "notify", "token value"),
        ("NOTIFY", 56, "notify", "address"),
        ("NOTIFY", 68, "notify", "value"),
        ("REDUCE", 36, "sqe", "reduce operation"),
    ],
)
def test_a_field_that_was_never_written_is_named(steps, shape, field, part, name):
    assert_never_sent(steps(shape=shape, field=field), f"missing_{part}_evidence", name)


@pytest.mark.parametrize(
    ("field", "change", "code"),
    [
        (0, 1 << 31, "missing_sqe_evidence"),  # the owner bit
        (4, 5 << 8, "unsupported_queue_request"),
        (8, 1, "missing_channel_evidence"),
        (16, 1, "missing_channel_evidence"),
        (12, 1, "missing_key_evidence"),
        (32, 1, "missing_key_evidence"),
        (40, 4096 - 63, "missing_registration_evidence"),
        (60, 1 << 12, "missing_sge_evidence"),
        (48, 256 << 20, "unsupported_queue_request"),
    ],
)
def test_a_wrong_field_is_refused(steps, field, change, code):
    assert_never_sent(steps(field=field, change=change), code)


def test_a_notify_outside_every_registered_buffer_is_refused(steps):
    assert_never_sent(steps(shape="NOTIFY", field=56, change=2048), "missing_registration_evidence", "notify")


def test_without_the_head_read_the_second_launch_is_lost(steps):
    run = clt_core.run(steps("NO_HEAD_READ"), launches=2)
    assert missing(run) == {"missing_head_read_evidence"} and len(run.request_flow.requests) == 1


@pytest.mark.parametrize(
    ("fault", "code", "text"),
    [
        ("NO_POST", "missing_request_evidence", "no core posted"),
        ("NO_CONTEXT_READ", "missing_channel_evidence", "SQ context"),
        ("NO_BUFFER_READ", "missing_buffer_evidence", "token"),
        ("NO_CQ_TAIL_READ", "missing_drain_evidence", "read of the CQ tail"),
        ("NO_POLL", "missing_cq_evidence", "never read"),
        ("NO_OWNER_TEST", "missing_cq_evidence", "owner bit"),
        ("NO_CQ_TAIL", "missing_drain_evidence", "store of the CQ tail"),
        ("NO_CQ_DOORBELL", "missing_drain_evidence", "CQ doorbell"),
        ("NO_SQ_TAIL", "missing_drain_evidence", "store of the SQ tail"),
        ("CQ_DOORBELL_AHEAD", "missing_cq_evidence", "rang for 2"),
    ],
)
def test_the_extraction_names_the_part_without_evidence(steps, fault, code, text):
    error = refusal(steps(fault))
    assert error.code == code and text in str(error)
    assert (error.extraction["status"], error.extraction["authoritative"]) == ("incomplete", False)


def test_without_drain_completion_is_not_claimed(steps):
    extraction = recognize_c310_ctp_llvm(steps("NO_DRAIN"))
    (transaction,) = extraction["transactions"]
    assert transaction["drain"] is None and transaction["completion"] is None
    assert [(each["code"], each["severity"]) for each in extraction["diagnostics"]] == [
        ("completion_not_claimed", "note")
    ]
    assert refusal(steps("NO_DRAIN"), require_drain=True).code == "missing_drain_evidence"


def test_a_status_that_is_never_tested_is_not_claimed(steps):
    extraction = recognize_c310_ctp_llvm(steps("NO_STATUS_TEST"))
    assert extraction["transactions"][0]["completion"]["status_checked"] is False
    assert [each["code"] for each in extraction["diagnostics"]] == ["completion_status_unchecked"]


def window(run):
    return [each for each in run.trace.final_ranges if (each.rank, each.region) == (1, "window")]


def test_inline_data_needs_no_source(steps):
    assert traffic(clt_core.run(steps(shape="INLINE"))) == {(0, 1, "urma", "write", "control"): (1, 8)}
    (transaction,) = recognize_c310_ctp_llvm(steps(shape="INLINE"))["transactions"]
    assert (transaction["source"], transaction["sge"]["inline_bytes"]) == (None, 8)


def test_a_reducing_write_adds(steps):
    run = clt_core.run(steps(shape="REDUCE", posts=2))
    (total,) = window(run)
    assert (total.op, total.dtype, [term.offset for term in total.terms]) == ("sum", "int32", [0, 64])
    assert {request.atomic for request in run.trace.requests} == {"sum:int32"}


def test_several_sges_are_gathered_in_order_even_across_the_rings_end(steps):
    run = clt_core.run(steps(shape="GATHER", sq_depth=4, initial_head=3))
    assert run.summary.ok
    assert [(each.offset, each.length, each.terms[0].offset) for each in window(run)] == [(0, 32, 32), (32, 32, 0)]


def test_a_drain_whose_first_poll_is_outside_its_loop_is_free_of_races(steps):
    run = clt_core.check(steps(posts=3))
    assert not findings(run) and len(run.trace.waits) == 3
