"""Events, locks, barriers and modes that are left unbalanced."""

import pytest
from support.checks import IN, OUT, codes, findings


def test_an_event_set_twice(tmp_path):
    def script(k):
        k.set_event(IN, OUT)
        k.event(IN, OUT)

    (found,) = findings(tmp_path, script, ranks=3)
    assert (found.code, found.count, len(found.places)) == ("event_set_twice", 3, 2)


def test_an_event_never_consumed(tmp_path):
    assert codes(tmp_path, lambda k: k.set_event(IN, OUT)) == ["event_not_consumed"]


def test_a_wait_may_be_issued_before_its_set(tmp_path):
    def script(k):
        for _ in range(2):
            k.wait_event(IN, OUT)
            k.set_event(IN, OUT)

    assert not codes(tmp_path, script)


def test_a_core_that_hangs_is_not_blamed_for_what_it_had_yet_to_do(tmp_path):
    def script(k):
        k.set_event(OUT, IN)
        k.wait(("flags", 0))
        k.wait_event(OUT, IN)

    assert codes(tmp_path, script) == ["deadlock"]


@pytest.mark.parametrize(
    ("steps", "words"),
    [("get get release", "while it holds it"), ("release", "does not hold"), ("get", "returns holding it")],
)
def test_unbalanced_locks(tmp_path, steps, words):
    (found,) = findings(tmp_path, lambda k: [getattr(k, step)(IN) for step in steps.split()], chip="c310")
    assert found.code == "unbalanced_lock"
    assert words in found.message


def test_a_block_missing_from_a_barrier_is_named(tmp_path):
    found = findings(tmp_path, lambda k: k.block == 2 or k.sync_all(), blocks=4)
    assert {one.code for one in found} == {"barrier_mismatch", "deadlock"}
    (mismatch,) = [one for one in found if one.code == "barrier_mismatch"]
    assert "block 2 of that rank returned" in mismatch.message
    assert mismatch.count == 3


def test_atomic_mode_left_on(tmp_path):
    (found,) = findings(tmp_path, lambda k: k.atomic(0x100), blocks=2)
    assert (found.code, found.count) == ("mode_left_on", 2)
    assert "atomic" in found.message


def test_a_barrier_signalled_but_never_awaited(tmp_path):
    (found,) = findings(tmp_path, lambda k: k.call("SET.CROSS.CORE", OUT, 0xE01) if k.block else k.sync_all(), blocks=2)
    assert (found.code, found.severity, found.places[0].block) == ("event_not_consumed", "warning", 1)
