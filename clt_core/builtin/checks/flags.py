"""Waits that an old value of their flag releases."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from clt_core.builtin.checks.analysis import Analysis, name_bytes
from clt_core.plugin import Diagnostic
from clt_core.plugin.analysis import Pair, Wait, spans

Word = tuple[int, str, int]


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
    # A look that a coming write would send another way has failed, as in a wait for any of several flags.
    early = [wait for wait in early if wait.writer >= 0 or wait.overwriter < 0]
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
