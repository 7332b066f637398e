"""Algorithms that no workload uses. Expected traffic is each algorithm's closed form."""

from itertools import permutations

import pytest
from support.algorithms import errors, outcome, summaries, traffic

PROVED = ("complete", "proved", set())
SUM = "allreduce, dtype: int32"
LEVELS = pytest.mark.parametrize("optimize", [0, 2])


def mesh(ranks, verb, requests, size):
    return {(rank, peer, verb): (requests, requests * size) for rank, peer in permutations(range(ranks), 2)}


RING = {(rank, (rank + 1) % 4, "write"): (2 * 3, 2 * 3 * 64) for rank in range(4)}
ALGORITHMS = {  # entry: collective, options, payload
    "ring_allreduce": (SUM, {"ranks": 4}, RING),
    "dissemination_allgather": ("allgather", {"ranks": 5, "launches": 2}, mesh(5, "read", 2, 256)),
    "counter_allgather": ("allgather", {"ranks": 3, "launches": 2}, mesh(3, "read", 2, 256)),
    "credit_broadcast": ("broadcast", {}, {(0, 1, "write"): (8, 256)}),
    "allgather_in_any_order": ("allgather", {"ranks": 3}, mesh(3, "write", 1, 256)),
    "allgather_by_bits": ("allgather", {"ranks": 3}, mesh(3, "write", 1, 256)),
    "alltoall_in_place": ("alltoall", {"ranks": 3, "launches": 2, "output": "input"}, mesh(3, "read", 2, 256)),
}


@LEVELS
@pytest.mark.parametrize("entry", ALGORITHMS)
def test_a_correct_algorithm_is_proved_with_its_textbook_traffic(entry, optimize):
    expect, options, payload = ALGORITHMS[entry]
    for summary in summaries("collectives", entry, expect, optimize=optimize, explore=8, **options):
        assert outcome(summary) == PROVED
        assert traffic(summary, "payload") == payload


@pytest.mark.parametrize("entry", ALGORITHMS)
def test_a_wait_that_is_too_weak_is_a_race_in_every_schedule(entry):
    expect, options, _ = ALGORITHMS[entry]
    for summary in summaries("collectives", entry, expect, fault=1, **options):
        assert "data_race" in errors(summary)


def test_a_ring_that_reduces_for_one_step_too_many_is_wrong():
    for summary in summaries("collectives", "ring_allreduce", SUM, fault=2, ranks=4):
        assert outcome(summary) == ("complete", "wrong", {"wrong_result"})


def test_a_ring_of_one_rank_sends_nothing():
    for summary in summaries("collectives", "ring_allreduce", SUM, ranks=1):
        assert (outcome(summary), summary.traffic) == (PROVED, ())


@pytest.mark.parametrize("chip", ["c220", "c310"])
def test_vector_work_on_small_tiles_races_only_with_its_own_buffer(chip):
    """A C310 load fills a whole register, and so reads the next tile's buffer into lanes that are masked off."""
    options = {"chip": chip, "ranks": 1, "size": 4 * 96}
    for summary in summaries("queues", "tiled_sum", "allreduce, dtype: float32", **options):
        assert outcome(summary) == PROVED
    for summary in summaries("queues", "tiled_sum", "allreduce, dtype: float32", fault=1, **options):
        assert errors(summary) == {"data_race"}
