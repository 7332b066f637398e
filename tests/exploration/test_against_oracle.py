"""`check` against brute force: no faulty protocol is clean under all timings, and no correct one gets an error."""

import pytest
from support.protocols.generator import generate
from support.protocols.kernel import write_protocol
from support.protocols.oracle import fault_of
from support.protocols.steps import Add, Get, Lock, Put, Wait

import clt_core

SAMPLE, ALL = 120, 3000


@pytest.mark.parametrize(
    "seed", [*range(SAMPLE), *(pytest.param(seed, marks=pytest.mark.matrix) for seed in range(SAMPLE, ALL))]
)
def test_check_agrees_with_the_oracle(tmp_path, seed):
    protocol = generate(seed)
    summary = clt_core.check(write_protocol(tmp_path, protocol, as_ranks=seed % 2), seed=seed % 3).summary
    if fault_of(protocol):
        assert not summary.ok or summary.timings.coverage == "partial", protocol
    else:
        assert summary.ok, protocol


@pytest.mark.parametrize(
    ("protocol", "fault"),
    [
        (((Put(6, 9), Put(0, 1)), (Wait((0,), "eq", 1), Get(6))), None),
        (((Put(0, 1), Put(6, 9)), (Wait((0,), "eq", 1), Get(6))), "race"),
        (((Add(0, 1), Add(0, 1)), (Wait((0,), "eq", 1),)), "hang"),
        (((Put(6, 9), Put(0, 1)), (Wait((0,), "eq", 1, (Get(6),), 3, None),)), None),
        (((Put(6, 9), Put(0, 1)), (Wait((0,), "eq", 1, (Get(6),), 3, (Get(6),)),)), "race"),
        (((Lock(4),), (Lock(4),)), "hang"),
    ],
)
def test_the_oracle_on_protocols_with_plain_answers(protocol, fault):
    assert fault_of(protocol) == fault
