"""Scalar cache hazards, each next to the maintenance that mends it."""

import pytest
from support.checks import codes, findings, write_case

import clt_core

WORD, NEIGHBOUR, NEXT_LINE = ("flags", 0), ("flags", 32), ("flags", 64)


def one_hazard(folder, script, **keys):
    (found,) = findings(folder, script, blocks=2, **keys)
    assert (found.code, found.severity) == ("cache_hazard", "error")
    return found.message


def hand_over(k, flush):
    if k.block == 0:
        k.put(WORD)
        if flush in ("line", "all", "another line"):
            k.flush(WORD if flush == "line" else NEXT_LINE, entire=int(flush == "all"))
    k.sync_all()
    if k.block == 1:
        k.load(0, WORD)
    elif flush == "late":
        k.flush(WORD)


@pytest.mark.parametrize(
    ("flush", "words"),
    [("none", "never flushed"), ("another line", "never flushed"), ("late", "still be in its cache")],
)
def test_a_store_must_be_flushed_before_its_reader_goes_ahead(tmp_path, flush, words):
    assert words in one_hazard(tmp_path, lambda k: hand_over(k, flush))


@pytest.mark.parametrize("flush", ["line", "all"])
def test_a_flushed_store_is_clean(tmp_path, flush):
    assert not codes(tmp_path, lambda k: hand_over(k, flush), blocks=2)


def test_the_compiler_may_do_the_maintenance(tmp_path):
    assert not codes(tmp_path, lambda k: hand_over(k, "none"), blocks=2, automatic_cache_maintenance=True)


def test_a_cores_own_moves_bypass_its_cache(tmp_path):
    def script(k):
        if k.block == 0:
            k.put(WORD)
            k.barrier()
            k.load(0, WORD)

    assert "never flushed" in one_hazard(tmp_path, script)


def test_an_unflushed_store_that_nothing_uses_is_a_warning_unless_the_return_writes_it_back(tmp_path):
    assert not findings(tmp_path, lambda k: (k.put(WORD), k.peek(WORD)))
    (found,) = findings(tmp_path, lambda k: (k.put(WORD), k.peek(WORD)), write_back_at_return=False)
    assert (found.code, found.severity) == ("cache_hazard", "warning")


@pytest.mark.parametrize("seed", range(4))
def test_a_poll_must_invalidate_inside_its_loop(tmp_path, seed):
    def script(k, inside):
        if k.block == 0:
            k.signal(WORD)
        else:
            k.flush(WORD)
            k.scalar_wait(WORD, flush=inside)

    assert "polls its own cached copy" in one_hazard(tmp_path, lambda k: script(k, False), seed=seed)
    assert not codes(tmp_path, lambda k: script(k, True), blocks=2, seed=seed)


def test_data_then_flag_by_flushed_scalar_stores(tmp_path):
    def script(k):
        if k.block == 0:
            for place in (WORD, NEXT_LINE):
                k.put(place)
                k.flush(place)
        else:
            k.scalar_wait(NEXT_LINE, flush=True)
            k.peek(WORD)

    assert not codes(tmp_path, script, blocks=2)


@pytest.mark.parametrize("region", ["stage", "flags"])
def test_a_load_may_hit_a_line_cached_by_a_load_of_its_neighbour(tmp_path, region):
    def script(k, mended=False):
        if k.block == 1:
            k.peek((region, 32))
        k.sync_all()
        if k.block == 0:
            k.signal((region, 0))
        k.sync_all()
        if k.block == 1:
            if mended:
                k.flush((region, 0))
            k.peek((region, 0))

    assert "cached before" in one_hazard(tmp_path, script)
    assert not codes(tmp_path, lambda k: script(k, True), blocks=2)


def test_two_cores_dirtying_one_line(tmp_path):
    def script(k, other, in_turn=False):
        if in_turn and k.block == 1:
            k.sync_all()
        k.put(other if k.block else WORD)
        k.flush(other if k.block else WORD)
        if in_turn and k.block == 0:
            k.sync_all()

    assert "dirties a cache line" in one_hazard(tmp_path, lambda k: script(k, NEIGHBOUR))
    assert not codes(tmp_path, lambda k: script(k, NEXT_LINE), blocks=2)
    assert not codes(tmp_path, lambda k: script(k, NEIGHBOUR, True), blocks=2)


@pytest.mark.parametrize("seed", range(4))
def test_a_write_back_can_undo_a_move_into_the_same_line(tmp_path, seed):
    def script(k):
        if k.block == seed % 2:
            k.put(WORD)
            k.flush(WORD)
        else:
            k.signal(NEIGHBOUR)

    assert "dirties a cache line" in one_hazard(tmp_path, script, seed=seed)


@pytest.mark.parametrize("cached", [False, True])
def test_the_cache_model_is_named_where_it_is_relied_on(tmp_path, cached):
    case = write_case(tmp_path, lambda k: (k.put(WORD), k.flush(WORD)) if cached else k.signal(WORD))
    assert ("whole_line_write_back" in {each.name for each in clt_core.check(case).summary.assumptions}) is cached


def test_stores_that_only_returns_write_back_can_wait_for_one_another(tmp_path):
    """Each rank's block 0 returns only after the other rank's block 1 has seen that rank's store."""

    def script(k):
        if k.block == 0:
            k.put(WORD)
            k.wait(NEXT_LINE)
        else:
            k.wait(WORD)
            k.signal((*NEXT_LINE, 1))

    assert codes(tmp_path, script, ranks=2, blocks=2) == ["cache_hazard"]


@pytest.mark.parametrize(("last", "expected"), [((2, 2), []), ((2, 3), ["cache_hazard"])])
def test_caches_may_share_a_word_if_they_end_up_holding_the_same(tmp_path, last, expected):
    def script(k):
        k.put(WORD, 1)
        k.sync_all()
        if k.block:
            k.sync_all()
        k.put(WORD, last[k.block])
        if not k.block:
            k.sync_all()

    assert codes(tmp_path, script, blocks=2) == expected


@pytest.mark.parametrize(("flush", "expected"), [(False, ["cache_hazard"]), (True, [])])
def test_a_load_that_decides_a_branch_can_be_stale(tmp_path, flush, expected):
    def script(k):
        k.peek(WORD)
        k.signal(WORD)
        k.barrier()
        if flush:
            k.flush(WORD)
        is_set = k._value(f"icmp eq i32 {k.peek(WORD)}, 1")
        k.lines += [f"br i1 {is_set}, label %$set, label %$end", "$set:", "br label %$end", "$end:"]

    assert codes(tmp_path, script) == expected


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("storing", "expected"), [((0, 1), set()), ((0,), {"cache_hazard"})])
def test_a_core_that_stored_the_same_value_needs_no_flush_to_load_it(tmp_path, storing, expected, seed):
    def script(k):
        k.peek(WORD)
        k.sync_all()
        if k.block in storing:
            k.put(WORD, 1)
        k.sync_all()
        k.peek(WORD)

    assert set(codes(tmp_path, script, blocks=2, seed=seed)) == expected


def count_barriers(k, flush_after_barrier):
    """Every core keeps the count in the same word, and flushes it at rounds of its own."""
    for count in range(1, 5):
        k.peek(WORD)
        k.sync_all()
        if flush_after_barrier and k.block == 0:
            k.flush(WORD)
        k.put(WORD, count)
        if not flush_after_barrier and count % 3 == k.block:
            k.flush(WORD)
        if flush_after_barrier and k.block == 1:
            k.flush(WORD)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("late", "expected"), [(False, set()), (True, {"cache_hazard"})])
def test_cores_may_count_in_one_word_if_no_old_count_is_written_back_late(tmp_path, late, expected, seed):
    assert set(codes(tmp_path, lambda k: count_barriers(k, late), blocks=3, seed=seed)) == expected
