"""With no `expect`: the collective that the flow computes, and undefined bytes in its output."""

import json

import pytest
from support.checks import IN, OUT, findings, write_case

import clt_core

RANKS, SIZE = 3, 64


def collective(k, name):
    """Stage the input, meet, then pull."""
    k.copy(("stage", 0), ("input", 0), 256 + 32 * k.rank)
    k.barrier()
    for distance in range(1, RANKS):
        k.signal(("flags", 32 * distance, distance))
    for distance in range(1, RANKS):
        k.wait(("flags", 32 * distance))
    share = k.rank * SIZE if name in ("alltoall", "reducescatter") else 0
    senders = {"broadcast": [2], "incomplete": [0, 1]}.get(name, range(RANKS))
    for turn, sender in enumerate(senders):
        gathers = name in ("allgather", "alltoall")
        k.atomic(0x300 if turn and not gathers else 0)
        k.copy(("output", sender * SIZE * gathers), ("stage", share, (sender - k.rank) % RANKS), SIZE)
    k.atomic(0)


@pytest.mark.parametrize("name", ["allgather", "alltoall", "allreduce", "reducescatter", "broadcast"])
def test_the_inferred_expect_line_is_proved(tmp_path, name):
    case = write_case(tmp_path, lambda k: collective(k, name), ranks=RANKS)
    (note,) = clt_core.check(case).summary.diagnostics
    assert (note.code, note.severity) == ("inferred_collective", "note")
    assert f"computes {name}" in note.message
    assert f"{SIZE} bytes from input to output" in note.message
    line = note.hint[note.hint.index("expect:") :]
    case.write_text(
        "".join(f"{key}: {json.dumps(value)}\n" for key, value in json.loads(case.read_text()).items()) + line
    )
    summary = clt_core.check(case).summary
    assert (summary.collective.name, summary.collective.verdict, summary.diagnostics) == (name, "proved", ())


def test_a_reduction_that_lacks_a_rank_is_no_collective(tmp_path):
    case = write_case(tmp_path, lambda k: collective(k, "incomplete"), ranks=RANKS)
    (note,) = clt_core.check(case).summary.diagnostics
    assert "none of the collectives" in note.message


def test_a_store_longer_than_its_load_leaves_undefined_bytes(tmp_path):
    def script(k):
        k.load(0, ("input", 0), 64)
        k.event(IN, OUT)
        k.store(("output", 0), 0, 96)

    (found,) = findings(tmp_path, script, ranks=2)
    assert (found.code, found.count) == ("undefined_output", 2)
    assert "bytes [64, 96) of rank 0's output" in found.message
