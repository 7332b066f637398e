"""Each race, next to the same kernel with the order that mends it."""

import pytest
from support.checks import IN, OUT, POLL, SEND, S, codes, findings, write_case

import clt_core


def one_race(folder, script, **keys):
    (found,) = findings(folder, script, **keys)
    assert (found.code, found.severity) == ("data_race", "error")
    return found


def test_pipes_of_one_core_need_an_event(tmp_path):
    def script(k, mended=False):
        k.load(64, ("input", 0), 128)
        if mended:
            k.event(IN, OUT)
        k.store(("output", 0), 96, 64)

    found = one_race(tmp_path, script)
    assert "bytes [96, 160) of the local buffer" in found.message
    assert [(place.rank, place.block, place.pipe) for place in found.places] == [(0, 0, "MTE2"), (0, 0, "MTE3")]
    assert "bytes [64, 192)" in found.places[0].label
    assert "event from pipe MTE2 to pipe MTE3" in found.hint
    assert not codes(tmp_path, lambda k: script(k, True))


def test_one_pipe_does_not_finish_in_order(tmp_path):
    def script(k, mended=False):
        k.load(0, ("input", 0))
        if mended:
            k.barrier(IN)
        k.load(0, ("input", 32))

    assert "barrier on pipe MTE2" in one_race(tmp_path, script).hint
    assert not codes(tmp_path, lambda k: script(k, True))


def test_a_scalar_store_reaches_another_pipe_only_through_an_event(tmp_path):
    def script(k):
        k.put_local(SEND, 7)
        k.store(("flags", 0), SEND)

    assert "event from pipe S to pipe MTE3" in one_race(tmp_path, script).hint


def test_a_store_that_changes_nothing_does_not_race_with_a_read(tmp_path):
    def script(k, second):
        k.put_local(SEND, 7)
        k.event(S, OUT)
        k.store(("flags", 0), SEND)
        k.put_local(SEND, second)

    assert not codes(tmp_path, lambda k: script(k, 7))
    one_race(tmp_path, lambda k: script(k, 8))


@pytest.mark.parametrize(("second_offset", "expected"), [(64, []), (32, ["data_race"])])
def test_strided_stores_conflict_only_where_they_share_a_byte(tmp_path, second_offset, expected):
    def script(k):
        k.load(0, ("input", 0), 256)
        k.event(IN, OUT)
        for offset in (0, second_offset):
            k.store(("output", offset), 0, 64, bursts=4, gap=64)

    assert codes(tmp_path, script) == expected


def test_buffer_locks_order_pipes(tmp_path):
    def script(k, mode):
        k.get(IN)
        k.load(0, ("input", 0))
        k.release(IN)
        k.get(OUT, mode)
        k.store(("output", 0), 0)
        k.release(OUT)

    assert not codes(tmp_path, lambda k: script(k, 0), chip="c310")
    one_race(tmp_path, lambda k: script(k, 1), chip="c310")


def test_blocks_need_a_barrier(tmp_path):
    def script(k, mended=False):
        if k.block == 0:
            k.copy(("stage", 0), ("input", 0))
        if mended:
            k.sync_all()
        if k.block == 1:
            k.load(0, ("stage", 0))

    found = one_race(tmp_path, script, blocks=2)
    assert {place.block for place in found.places} == {0, 1}
    assert "barrier of all blocks" in found.hint
    assert not codes(tmp_path, lambda k: script(k, True), blocks=2)


def push(k, barrier=True):
    k.copy(("stage", 0, 1), ("input", 0))
    if barrier:
        k.barrier(OUT)
    k.signal(("flags", 0, 1))
    k.wait(("flags", 0))
    k.copy(("output", 0), ("stage", 0))


@pytest.mark.parametrize("seed", range(4))
def test_a_flag_that_overtakes_its_data_is_one_finding_for_all_ranks(tmp_path, seed):
    found = one_race(tmp_path, lambda k: push(k, False), ranks=5, seed=seed)
    assert (found.count, found.seed) == (5, seed)
    assert "can overtake" in found.hint
    assert "barrier on pipe MTE3" in found.hint
    assert not codes(tmp_path, push, ranks=5, seed=seed)


@pytest.mark.parametrize(("modes", "expected"), [((0x100, 0x100), []), ((0x100, 0x300), ["data_race"])])
def test_only_atomics_of_one_kind_commute(tmp_path, modes, expected):
    def script(k):
        k.atomic(modes[k.block])
        k.copy(("flags", 0), ("input", 0))
        k.atomic(0)

    assert codes(tmp_path, script, blocks=2) == expected


@pytest.mark.parametrize(("test", "expected"), [("sge", []), ("eq", ["data_race"])])
def test_a_flag_may_be_overwritten_only_by_a_value_that_releases_the_wait(tmp_path, test, expected):
    def script(k):
        if k.block == 0:
            k.signal(("flags", 0), 1)
            k.signal(("flags", 0), 2)
        else:
            k.wait(("flags", 0), 1, test)

    assert codes(tmp_path, script, blocks=2) == expected


def test_any_later_atomic_can_move_a_counter_past_its_waiter(tmp_path):
    def script(k):
        if k.block == 0:
            k.wait(("flags", 0), 1)
            k.signal(("flags", 32))
            return
        k.atomic(0x100)
        k.signal(("flags", 0))
        if k.block == 1:
            k.wait(("flags", 32))
            k.signal(("flags", 0))
        k.atomic(0)

    assert "data_race" in codes(tmp_path, script, blocks=3)


@pytest.mark.parametrize("seed", range(3))
def test_a_reset_must_be_ordered_with_the_next_set(tmp_path, seed):
    def script(k, mended=False):
        if k.block == 0:
            k.signal(("flags", 0))
            k.wait(("flags", 32))
            k.signal(("flags", 0), 2)
        else:
            k.wait(("flags", 0))
            for place, value in [(("flags", 32), 1), (("flags", 0), 0)][:: -1 if mended else 1]:
                k.signal(place, value)

    one_race(tmp_path, script, blocks=2, seed=seed)
    assert not codes(tmp_path, lambda k: script(k, True), blocks=2, seed=seed)


def pull(k, tag, *, closing=True):
    k.signal(("flags", 0, 1), tag)
    k.wait(("flags", 0), tag, "sge")
    k.copy(("output", 0), ("input", 0, 1))
    if closing:
        k.signal(("flags", 32, 1), k.launch)
        k.wait(("flags", 32), k.launch, "sge")


@pytest.mark.parametrize("seed", range(3))
def test_an_earlier_launchs_flag_does_not_guard_data(tmp_path, seed):
    found = findings(tmp_path, lambda k: pull(k, 1), ranks=2, launches=2, seed=seed)
    assert sorted(one.code for one in found) == ["data_race", "stale_flag"]
    assert "the value left from launch 1" in next(one for one in found if one.code == "stale_flag").message
    assert not codes(tmp_path, lambda k: pull(k, k.launch), ranks=2, launches=3, seed=seed)


def test_an_earlier_launchs_acknowledgement_is_a_credit(tmp_path):
    def script(k):
        k.wait(("flags", 32), k.launch - 1, "sge")
        k.copy(("stage", 0, 1), ("input", 0))
        k.barrier()
        k.signal(("flags", 0, 1), k.launch)
        k.wait(("flags", 0), k.launch)
        k.copy(("output", 0), ("stage", 0))
        k.signal(("flags", 32, 1), k.launch)

    assert not codes(tmp_path, script, ranks=2, launches=3)


@pytest.mark.parametrize("launches", [1, 2])
def test_a_rank_must_not_return_while_a_peer_reads_its_input(tmp_path, launches):
    found = findings(tmp_path, lambda k: pull(k, k.launch, closing=False), ranks=2, launches=launches)
    assert {one.code for one in found} == {"data_race"}
    assert all("input" in one.message and "closing handshake" in one.hint for one in found)


def test_staging_buffers_may_be_read_after_their_owner_has_returned(tmp_path):
    def script(k):
        k.copy(("stage", 0), ("input", 0))
        k.barrier()
        k.signal(("flags", 0, 1))
        k.wait(("flags", 0))
        k.copy(("output", 0), ("stage", 0, 1))

    assert not codes(tmp_path, script, ranks=2)


def test_the_host_reads_the_output_after_each_launch(tmp_path):
    def script(k):
        if k.rank == 0:
            k.copy(("output", 0), ("input", 0))
            k.copy(("output", 0, 1), ("input", 0))

    expect = {"collective": "broadcast", "root": 0, "input": "input", "output": "output", "size": 32}
    found = one_race(tmp_path, script, ranks=2, seed=0, expect=expect)
    assert "rank 1's output" in found.message
    assert "host" in found.message


def test_a_counter_does_not_say_whose_updates_raised_it(tmp_path):
    def script(k, second_counter):
        if k.block == 0:
            k.wait(("flags", 0), 1, "sge")
            k.load(0, ("stage", 0))
            return
        if k.block == 1:
            k.copy(("stage", 0), ("input", 0))
            k.barrier()
        k.atomic(0x100)
        k.signal(("flags", 0 if k.block == 1 else second_counter))
        k.atomic(0)

    found = [one_race(tmp_path, lambda k: script(k, 0), blocks=3, seed=seed) for seed in range(4)]
    assert all({place.block for place in race.places} == {0, 1} for race in found)
    assert not codes(tmp_path, lambda k: script(k, 32), blocks=3)


@pytest.mark.parametrize("seed", range(4))
def test_a_counting_barrier_may_be_released_by_the_next_rounds_updates(tmp_path, seed):
    def script(k):
        for turn in range(3):
            k.copy(("stage", 32 * turn), ("input", 0))
            k.barrier()
            k.atomic(0x100)
            for distance in (1, 2, 3):
                k.signal(("flags", 0, distance))
            k.atomic(0)
            k.wait(("flags", 0), 3 * (turn + 1), "sge")
            for distance in (1, 2, 3):
                k.load(1024 * distance + 32 * turn, ("stage", 32 * turn, distance))

    assert clt_core.check(write_case(tmp_path, script, ranks=4), seed=seed, explore=8).summary.ok


@pytest.mark.parametrize("barrier", [False, True])
def test_a_value_that_is_read_once_and_used_is_named_when_it_makes_the_kernel_hang(tmp_path, barrier):
    """Block 1 reads the round that block 0 writes, and echoes it. With the old round, block 0 waits for ever."""

    def script(k):
        if k.block == 0:
            k.signal(("flags", 0), 7)
        if barrier:
            k.sync_all()
        if k.block == 0:
            return k.wait(("flags", 512), 7)
        k.load(POLL, ("flags", 0))
        k.barrier()
        seen = k._value(f"load volatile i32, {k.ub(POLL)}")
        wraps = k._value(f"icmp eq i32 {seen}, 1000")
        k.lines += [f"br i1 {wraps}, label %$wraps, label %$end", "$wraps:", "br label %$end", "$end:"]
        return k.signal(("flags", 512), seen)

    assert clt_core.run(write_case(tmp_path, script, blocks=2)).summary.status == "complete"
    assert codes(tmp_path, script, blocks=2) == ([] if barrier else ["data_race", "deadlock"])


def test_the_first_pass_of_a_wait_is_not_ordered_by_the_loops_own_barrier(tmp_path):
    def script(k, mended=False):
        k.put_local(POLL, 1)
        k.event(S, OUT)
        k.store(("flags", 0, 1), POLL)
        if mended:
            k.barrier()
        k.wait(("flags", 0), drain=True)

    found = findings(tmp_path, script, ranks=2)
    assert ["MTE3", "MTE2"] in [[place.pipe for place in one.places] for one in found]
    assert not codes(tmp_path, lambda k: script(k, True), ranks=2)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "order", [lambda k: k.barrier(), lambda k: k.barrier(OUT), lambda k: k.event(OUT, S)], ids=["all", "pipe", "event"]
)
def test_order_that_only_fruitless_passes_give_does_not_count(tmp_path, order, seed):
    def script(k, mended=False):
        k.load(0, ("input", 0), 64)
        k.event(IN, OUT)
        k.put_local(64, 1)
        k.event(S, OUT)
        k.store(("flags", 0, 1), 64)
        k.store(("stage", 0), 0)
        k.wait(("flags", 0), retry=lambda: order(k))
        if mended:
            order(k)
        k.store(("stage", 0), 32)

    found = findings(tmp_path, script, ranks=2, seed=seed)
    assert [(one.code, [place.pipe for place in one.places]) for one in found] == [("data_race", ["MTE3", "MTE3"])]
    assert "'s stage" in found[0].message
    assert not codes(tmp_path, lambda k: script(k, True), ranks=2, seed=seed)


@pytest.mark.parametrize(("moves", "used", "expected"), [(1, True, []), (2, True, ["data_race"]), (2, False, [])])
def test_data_that_a_wait_fetches_with_its_flag_races_if_it_is_used(tmp_path, moves, used, expected):
    def script(k):
        k.put_local(0, 1)
        k.load(32, ("input", 0))
        k.barrier()
        if moves == 2:
            k.store(("flags", 32, 1), 32)
        k.store(("flags", 0, 1), 0, 64 // moves)
        k.wait(("flags", 0), size=64, drain=True)
        if used:
            k.store(("output", 0), POLL + 32)

    found = findings(tmp_path, script, ranks=2)
    assert [one.code for one in found] == expected
    assert all("bytes [32, 64) of rank" in one.message for one in found)


def test_a_flag_sent_from_the_polled_slot_uses_none_of_its_padding(tmp_path):
    def script(k):
        if k.block == 0:
            for value in (1, 2):
                k.signal(("flags", 0), value)
            k.wait(("flags", 32))
        else:
            k.wait(("flags", 0), 1, "sge", drain=True)
            k.put_local(POLL, 1)
            k.barrier()
            k.store(("flags", 32), POLL)

    assert not codes(tmp_path, script, blocks=2)


@pytest.mark.parametrize(("producer", "expected"), [(1, ["data_race"]), (2, [])])
@pytest.mark.parametrize("seed", range(3))
def test_of_atomic_maxima_only_the_releasing_one_gives_order(tmp_path, seed, producer, expected):
    def script(k):
        if k.block == 0:
            k.wait(("flags", 0), 2, "sge")
            k.load(0, ("stage", 32 * producer))
            return
        k.copy(("stage", 32 * k.block), ("input", 0))
        k.barrier()
        k.atomic(0x300)
        k.signal(("flags", 0), k.block)
        k.atomic(0)

    assert codes(tmp_path, script, blocks=3, seed=seed) == expected


@pytest.mark.parametrize(("bit", "producer"), [(1, 1), (2, 2), (2, 1), (1, 2)])
@pytest.mark.parametrize("seed", range(2))
def test_a_wait_for_one_bit_of_a_sum_is_ordered_after_that_bits_producer_alone(tmp_path, seed, bit, producer):
    def script(k):
        if k.block == 0:
            k.wait(("flags", 0), bit, mask=bit)
            k.load(0, ("stage", 32 * producer))
            return
        k.copy(("stage", 32 * k.block), ("input", 0))
        k.barrier()
        k.atomic(0x100)
        k.signal(("flags", 0), k.block)
        k.atomic(0)

    assert codes(tmp_path, script, blocks=3, seed=seed) == ([] if bit == producer else ["data_race"])
