"""Each engine's protocol: whole, and with each step left out or wrong."""

import pytest
import shmem_encoders as encode
from shmem_scripts import AWAIT, RESULT, STORE, Channel, is_clean, landed, u32
from support.queue_kernels import findings, finishes_before, traffic

CARDS = ["in_die", "xscale", "hns_1825", "udma"]
AFTER = {"host_barrier": "after"}


def transport(card):
    return "udma" if card == "udma" else "roce"


def transfers(run):
    return [action.id for action in run.trace.actions if action.kind in ("urma_write", "urma_read")]


@pytest.mark.parametrize("card", CARDS)
def test_writes_and_reads_land_over_several_laps(job, card):
    job = job(card, parameters={"queue_depth": 4}, **AFTER)
    queue = job.queue()
    for number in range(10):
        queue.copy("read" if number % 2 else "write", number, without=["by copy"] * (number % 3 == 0))
        if number % 4 == 3:
            queue.quiet()
    queue.quiet()
    run = job.run(check=True)
    assert is_clean(run) and run.summary.timings.coverage == "all"
    assert landed(run) == {(1 - n % 2, 64 * n): (n % 2, 64 * n) for n in range(10)}
    assert traffic(run) == {(0, 1, transport(card), verb, "payload"): (5, 320) for verb in ("read", "write")}


_POST_STEPS = {
    "request": "missing_descriptor_evidence",
    "last fields": "missing_descriptor_evidence",
    "flush": "missing_flush_evidence",
    "publication": "missing_publication_evidence",
    "doorbell": "missing_doorbell_evidence",
    "head update": "missing_head_update_evidence",
}


@pytest.mark.parametrize(
    ("card", "step", "code"),
    [
        *((card, *row) for card in CARDS for row in _POST_STEPS.items()),
        *((card, "own number", "missing_doorbell_evidence") for card in CARDS[:3]),
        ("in_die", "doorbell flush", "missing_flush_evidence"),
        ("hns_1825", "head record", "missing_doorbell_evidence"),
        ("hns_1825", "record publication", "missing_publication_evidence"),
    ],
)
def test_a_post_without_one_step_is_no_request(job, card, step, code):
    job = job(card, write_back_at_return=False)
    job.queue().copy(without=[step])
    run = job.run()
    assert code in findings(run) and set(findings(run)) <= {code, "missing_doorbell_evidence"}
    assert run.summary.status == "incomplete" and not run.summary.traffic


@pytest.mark.parametrize("card", CARDS)
def test_a_second_launch_that_does_not_read_the_head_loses_its_request(job, card):
    job = job(card, launches=2)
    job.queue().copy(without=["head read"])
    assert "missing_head_read_evidence" in findings(job.run())


def test_udma_needs_its_request_count(job):
    job = job("udma")
    job.queue().copy(without=["count"])
    assert "request count is 0" in findings(job.run())["missing_head_update_evidence"]


@pytest.mark.parametrize("step", ["completion tail", "send tail", "completion doorbell", "own count"])
@pytest.mark.parametrize("card", CARDS)
def test_a_quiet_without_one_step(job, card, step):
    job = job(card)
    queue = job.queue()
    queue.copy()
    queue.quiet(without=[step])
    has_step = (card, step) != ("xscale", "send tail")
    assert set(findings(job.run())) == ({"missing_cq_evidence"} if has_step else set())


@pytest.mark.parametrize("card", CARDS)
def test_a_quiet_that_does_not_poll_leaves_a_race(job, card):
    job = job(card, **AFTER)
    queue = job.queue()
    queue.copy()
    queue.quiet(without=["poll"])
    assert set(findings(job.run(check=True))) == {"data_race"}


@pytest.mark.parametrize("card", CARDS)
def test_a_full_ring_takes_no_more(job, card):
    job = job(card, parameters={"queue_depth": 2})
    queue = job.queue()
    for number in range(3):
        queue.copy(number=number)
    run = job.run()
    assert set(findings(run)) == {"missing_credit_evidence"} and len(run.request_flow.requests) == 2


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize(
    ("mistake", "code", "text"),
    [
        ("key", "missing_key_evidence", "not PE 1's"),
        ("lap", "missing_descriptor_evidence", "another"),
        ("private", "missing_registration_evidence", "rank 1's private"),
        ("own heap", "missing_registration_evidence", "rank 0's target"),
        ("overrun", "out_of_bounds", "rank 1's target runs 32 bytes past"),
        ("neighbour", "out_of_bounds", "offset 1048576 of rank 1's target"),
    ],
)
def test_a_wrong_field(job, card, mistake, code, text):
    job = job(card, parameters={"queue_depth": 4})
    queue = job.queue()
    queue.key += mistake == "key"
    places = {"private": (1, "private"), "own heap": (0, "target"), "overrun": (1, "target", 992)}
    remote = job.address(*places.get(mistake, (1, "target", (mistake == "neighbour") << 20)))
    queue.copy(remote=remote, index=8196 if mistake == "lap" else 0)
    queue.quiet()
    run = job.run()
    assert set(findings(run)) == {code} and text in findings(run)[code] and not run.summary.traffic


@pytest.mark.parametrize("card", CARDS)
def test_only_roce_needs_its_local_side_in_the_heap(job, card):
    job = job(card)
    job.queue().copy(local=job.address(0, "private"))
    assert set(findings(job.run())) == (set() if card == "udma" else {"missing_registration_evidence"})


@pytest.mark.parametrize("card", CARDS)
def test_only_roce_keeps_its_writes_in_order(job, card):
    job = job(card)
    queue = job.queue()
    queue.copy(number=0)
    queue.copy(number=1)
    run = job.run()
    assert finishes_before(run, *transfers(run)) == (card != "udma")


def test_the_mark_that_stops_an_hns_card_is_no_request(job):
    job = job("hns_1825")
    queue = job.queue()
    job.step(0, STORE, queue.ring + 64, b"\xff")
    queue.copy()
    assert job.run().summary.ok


def test_a_udma_notify_follows_its_data(job):
    job = job("udma", **AFTER)
    queue = job.queue()
    queue.copy("notify", notify=(job.address(1, "words"), 7))
    queue.quiet()
    job.step(1, AWAIT, job.address(1, "words"), u32(7), mask=2**64 - 1)
    job.step(1, RESULT, job.address(1, "target"), size=8)
    run = job.run(check=True)
    assert is_clean(run)
    assert traffic(run) == {(0, 1, "udma", "write", "payload"): (1, 64), (0, 1, "udma", "write", "control"): (1, 8)}


def test_udma_reduces(job):
    job = job("udma")
    job.queue().copy(remote=job.address(1, "source"), reduce=(7, 10))
    (result,) = (each for each in job.run().trace.final_ranges if each.region == "source")
    assert (result.op, result.dtype, [term.rank for term in result.terms]) == ("sum", "float32", [0, 1])


def test_a_relay_build_has_a_queue_for_each_relay(job):
    job = job("udma", ranks=3, parameters={"udma_relay": True})
    job.queue(0, 1, row=1 * 3 + 2).copy()
    assert [(each.peer, each.queue) for each in job.run().trace.requests] == [(1, "udma:0>1@2")]


OLD = 0x00FF00FF_0F0F00FF
ALL, LOW = 2**64 - 1, 2**32 - 1


@pytest.mark.parametrize(
    ("card", "verb", "width", "operands", "new"),
    [
        ("udma", "add", 4, [1], OLD + 1),
        ("udma", "add", 8, [ALL], OLD - 1),
        ("udma", "swap", 8, [5, OLD], 5),
        ("udma", "swap", 4, [5, 0], OLD),
        ("xscale", 27, 8, [2, 0], OLD + 2),
        ("xscale", 26, 8, [5, OLD], 5),
        ("xscale", 32, 8, [0xFFFF, ALL], OLD ^ 0xFFFF),
        ("xscale", 34, 4, [1, 0x80], OLD - 0xFF),
        ("xscale", 31, 8, [0xF000, 0, 0xF000, 0], OLD | 0xF000),
        ("xscale", 33, 4, [0xF, 0, LOW - 0xF, 0], OLD & ~LOW | 0xF),
    ],
)
def test_an_atomic_changes_the_word_and_gives_the_old_value(job, card, verb, width, operands, new):
    job = job(card)
    queue, word = job.queue(), job.address(1, "words", 8)
    queue.copy(verb, length=width, local=queue.result, remote=word, operands=operands)
    queue.quiet()
    job.step(0, RESULT, queue.result, size=width)
    old = (OLD % 2 ** (8 * width)).to_bytes(width, "little")
    run = job.run(check=True)
    assert is_clean(run) and run.summary.timings.coverage == "all"
    assert run.summary.returned == int.from_bytes(old, "big" if (card, width) == ("xscale", 4) else "little")
    job.step(0, RESULT, word, size=8)
    assert job.run().summary.returned == new


@pytest.mark.parametrize("fetched", [False, True])
def test_rival_atomics_do_not_race_but_their_old_values_are_not_explored(job, fetched):
    job = job("udma", ranks=3)
    for rank in (0, 1):
        queue = job.queue(rank, 2)
        queue.copy("add", length=4, local=queue.result, remote=job.address(2, "words"), operands=[1])
        queue.quiet()
        if fetched:
            job.step(rank, RESULT, queue.result, size=4)
    job.step(2, AWAIT, job.address(2, "words"), u32(2), mask=LOW)
    run = job.run(check=True)
    assert is_clean(run) and run.summary.timings.coverage == ("partial" if fetched else "all")


@pytest.mark.parametrize(
    ("region", "offset", "code"), [("source", 0, "path_underdetermined"), ("words", 2, "missing_descriptor_evidence")]
)
def test_a_swap_needs_a_known_and_aligned_word(job, region, offset, code):
    job = job("udma")
    queue = job.queue()
    queue.copy("swap", length=4, local=queue.result, remote=job.address(1, region, offset), operands=[1, 0])
    assert set(findings(job.run())) == {code}


@pytest.mark.parametrize(("chip", "register"), [("c220", 8), ("c310", 0)])
def test_sdma_writes_and_reads_over_several_laps(job, chip, register):
    job = job("sdma", chip=chip, parameters={"queue_depth": 4}, **AFTER)
    channel = Channel(job, register=register)
    for number in range(6):
        channel.copy("read" if number % 2 else "write", number)
        if number % 2:
            channel.quiet()
    run = job.run(check=True)
    assert is_clean(run)
    assert landed(run) == {(1 - n % 2, 64 * n): (n % 2, 64 * n) for n in range(6)}
    assert traffic(run) == {(0, 1, "sdma", verb, "payload"): (3, 192) for verb in ("read", "write")}


@pytest.mark.parametrize(("step", "code"), _POST_STEPS.items())
def test_an_sdma_post_without_one_step_is_no_request(job, step, code):
    job = job("sdma")
    Channel(job).copy(without=[step])
    run = job.run()
    assert set(findings(run)) == {code} and not run.summary.traffic


def test_sdma_never_checks_for_room_so_a_lap_needs_a_quiet(job):
    job = job("sdma", parameters={"queue_depth": 4})
    channel = Channel(job)
    for number in range(5):
        channel.copy(number=number)
    assert set(findings(job.run())) == {"missing_credit_evidence"}


def test_an_sdma_copy_stays_within_its_allocations(job):
    job = job("sdma")
    Channel(job).copy(number=15, length=65)
    assert "rank 0's source runs 1 bytes past" in findings(job.run())["out_of_bounds"]


def test_an_sdma_prefetch_moves_nothing(job):
    job = job("sdma")
    Channel(job).post(encode.sdma_copy(job.address(0, "source"), 0, 64, opcode=6))
    run = job.run()
    assert run.summary.ok and not transfers(run)


@pytest.mark.parametrize(("recorded", "awaited", "codes"), [(1, 1, set()), (1, 0, {"data_race"}), (0, 1, {"deadlock"})])
def test_the_stream_waits_for_a_notify(job, recorded, awaited, codes):
    job = job("sdma", wait_for_notifies=f"{awaited} if rank == 0 else 0", **AFTER)
    channel = Channel(job)
    channel.copy()
    if recorded:
        channel.post(encode.sdma_notify(channel.notify_id))
    found = set(findings(job.run(check=True)))
    assert found >= codes and bool(found) == bool(codes)
