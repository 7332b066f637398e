"""Waits that can miss their flag, or be released by the wrong write."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from clt_core.analysis.happens_before import Pair
from clt_core.builtin.checks.analysis import Analysis, Tally, name_bytes
from clt_core.builtin.checks.conflicts import spans
from clt_core.ir.collective_trace import Wait
from clt_core.ir.diagnostic import Diagnostic

Word = tuple[int, str, int]
_INITIAL_CONTENTS = -2


def word_of(wait: Wait) -> Word:
    return wait.owner, wait.region, wait.offset


def _name(wait: Wait) -> str:
    return f"the flag in {name_bytes(wait.owner, wait.region, [(wait.offset, wait.offset + wait.length)])}"


def writes_to(analysis: Analysis, waits: Iterable[Wait]) -> dict[Word, list[int]]:
    """The actions that write each of these waits' words, in order."""
    writes: dict[Word, list[int]] = {word_of(wait): [] for wait in waits}
    offsets: dict[tuple[int, str], list[int]] = {}
    for owner, region, offset in sorted(writes):
        offsets.setdefault((owner, region), []).append(offset)
    names = ("action", "mode", "owner", "region", "offset", "length", "dimensions")
    rows = zip(*map(analysis.trace.accesses.column, names)) if writes else ()
    for action, mode, owner, region, offset, length, dimensions in rows:
        if mode in ("write", "atomic") and (words := offsets.get((owner, region))):
            for start, end in spans(offset, length, dimensions):
                for word in words[bisect_left(words, start) : bisect_left(words, end)]:
                    writes[owner, region, word].append(action)
    return writes


def lost_flags(analysis: Analysis) -> Iterator[Diagnostic]:
    yield from _overwritten(analysis)
    yield from _released_by_older_value(analysis)


def _overwritten(analysis: Analysis) -> Iterator[Diagnostic]:
    table = analysis.trace.waits
    waits = [table[index] for index, write in enumerate(table.column("overwriter")) if write >= 0]
    counters = {wait for wait in waits if is_atomic(analysis, wait.overwriter)}
    writes = writes_to(analysis, counters)
    suspects = [
        (wait, write)
        for wait in waits
        for write in (_rivals(analysis, wait, writes[word_of(wait)]) if wait in counters else (wait.overwriter,))
    ]
    tally: Tally[tuple[Wait, int]] = Tally()
    for (wait, write), ordered in zip(
        suspects, analysis.order.finishes_before([(wait.action, write) for wait, write in suspects])
    ):
        if not ordered:
            tally.add((analysis.source(wait.action), analysis.source(write)), (wait, write))
    for (wait, write), count in tally:
        at = analysis.at(write, wait.action)
        if analysis.instance[wait.action] == analysis.instance[write]:
            hint = f"Let the wait finish first: put an all-pipe barrier before the write at {at}."
        else:
            hint = (
                f"Have the waiter acknowledge the flag, and wait for that before the write at {at}; "
                "or use values that only rise, and wait for >=; or give each use a flag of its own."
            )
        yield Diagnostic(
            "data_race",
            "error",
            f"{_name(wait)} may be overwritten by {analysis.by(write)} before {analysis.by(wait.action)} sees "
            f"{'its value' if wait.value is None else f'the value {wait.value}'}; the new value would not release "
            "that wait, which would then hang",
            (
                analysis.place(wait.action, f"wait on {_name(wait)}"),
                analysis.place(write, "the write that can hide it"),
            ),
            count,
            hint,
        )


def is_atomic(analysis: Analysis, action: int) -> bool:
    return any(access.mode == "atomic" for access in analysis.accesses(action))


def _rivals(analysis: Analysis, wait: Wait, writes: list[int]) -> Iterable[int]:
    """Atomics need no order among themselves, so any core's next one could be the first to move a counter on."""
    first_of: dict[tuple[int, int, int], int] = {}
    horizon = analysis.actor(wait.overwriter).launch + 1
    for write in writes[bisect_left(writes, wait.overwriter) :]:
        actor = analysis.actor(write)
        if actor.launch > horizon or not is_atomic(analysis, write):
            break
        first_of.setdefault((actor.rank, actor.block, actor.sub_block), write)
    return first_of.values()


def _released_by_older_value(analysis: Analysis) -> Iterator[Diagnostic]:
    """An older value would do, and only the release itself, which is then luck, puts a newer one before the wait."""
    table = analysis.trace.waits
    waits = [table[index] for index, write in enumerate(table.column("stale")) if write != -1]
    waits = [wait for wait in waits if wait.writer >= 0]
    writes = writes_to(analysis, waits)
    questions: list[tuple[Wait, int]] = []
    for wait in waits:
        history = writes[word_of(wait)]
        newer = history[bisect_right(history, wait.stale) : bisect_right(history, wait.writer)]
        questions += [(wait, write) for write in {*newer[:1], wait.writer}]
    answers = analysis.landed_before_waits([(write, wait.action) for wait, write in questions])
    safe = {wait for (wait, _), landed in zip(questions, answers) if landed}
    tally: Tally[Wait] = Tally()
    for wait in waits:
        if wait not in safe:
            tally.add((analysis.source(wait.action), analysis.source(wait.writer)), wait)
    for wait, count in tally:
        older = wait.stale if wait.stale != _INITIAL_CONTENTS else -1
        yield Diagnostic(
            "data_race",
            "error",
            f"the wait by {analysis.by(wait.action)} on {_name(wait)} is not ordered after the write by "
            f"{analysis.by(wait.writer)}: {_old_value(analysis, older)} would release it too",
            (
                analysis.place(wait.action, f"wait on {_name(wait)}"),
                analysis.place(wait.writer, "the write that released it this time"),
                *([analysis.place(older, "the older write")] if older >= 0 else []),
            ),
            count,
            _FRESH_VALUES,
        )


_FRESH_VALUES = (
    "Use a flag value that changes with every use, such as the launch number, or reset the flag and make sure that "
    "the reset lands before both the next set and the next wait."
)


def _old_value(analysis: Analysis, write: int) -> str:
    return f"the value left from launch {analysis.actor(write).launch}" if write >= 0 else "its initial value"


def early_releases(analysis: Analysis, races: Sequence[Pair]) -> tuple[list[Diagnostic], dict[Pair, str]]:
    """The waits that cause these races by passing on an old value, and a hint for each race so explained.

    Passing on an old value is right for credits and acknowledgements. It is a fault where waiting for this launch's
    write would have supplied an order that is missing.
    """
    if not races:
        return [], {}
    actor = analysis.actor
    early = [w for w in analysis.trace.waits if w.writer < 0 or actor(w.writer).launch < actor(w.action).launch]
    early = [wait for wait in early if analysis.kind[wait.action] != "sq_poll"]  # room in a queue guards no data
    writes = writes_to(analysis, early)
    by_rank: dict[tuple[int, int], list[tuple[Wait, int]]] = {}
    for wait in early:
        waiter = actor(wait.action)
        others = (w for w in writes[word_of(wait)] if actor(w).launch == waiter.launch and actor(w) != waiter)
        if (fresh := next(others, None)) is not None:
            by_rank.setdefault((waiter.launch, waiter.rank), []).append((wait, fresh))
    suspects = [
        (race, before, after, wait, fresh)
        for race in races
        for before, after in (race, race[::-1])
        for wait, fresh in by_rank.get((actor(after).launch, actor(after).rank), ())
        if before < fresh and wait.action < after
    ]
    published = analysis.order.finishes_before([(before, fresh) for _, before, _, _, fresh in suspects])
    guarded = analysis.order.finishes_before([(wait.action, after) for _, _, after, wait, _ in suspects])
    findings: dict[int, Diagnostic] = {}
    hints: dict[Pair, str] = {}
    for (race, _, after, wait, fresh), *links in zip(suspects, published, guarded):
        if not all(links):
            continue
        hints[race] = (
            f"The wait at {analysis.at(wait.action, after)} would order them, but {_old_value(analysis, wait.writer)} "
            "releases it: see the stale_flag finding."
        )
        source = analysis.source(wait.action)
        if source not in findings:
            count = sum(analysis.source(w.action) == source for group in by_rank.values() for w, _ in group)
            findings[source] = _stale_flag(analysis, wait, fresh, count)
    return list(findings.values()), hints


def _stale_flag(analysis: Analysis, wait: Wait, fresh: int, count: int) -> Diagnostic:
    return Diagnostic(
        "stale_flag",
        "error",
        f"the wait by {analysis.by(wait.action)} on {_name(wait)} is satisfied by "
        f"{_old_value(analysis, wait.writer)}, so it does not wait for the write by {analysis.by(fresh)}, and the "
        "data behind that flag is raced for",
        (
            analysis.place(wait.action, f"wait on {_name(wait)}"),
            analysis.place(fresh, "the write that it should wait for"),
            *([analysis.place(wait.writer, "the write that satisfies it")] if wait.writer >= 0 else []),
        ),
        count,
        _FRESH_VALUES,
    )
