"""What a core's looks come to in the trace: its waits, what released each, and the bytes that cannot race."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

import attrs

from clt_core.evaluator.contract import Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.scalar_cache import ScalarCache
from clt_core.machine.memory.writes import HostWrite, Write
from clt_core.machine.order.happens_before import Ordering
from clt_core.machine.record.recorder import CoreLog
from clt_core.machine.record.sites import LoopSite, site_info
from clt_core.machine.waits.evaluation import Retest
from clt_core.machine.waits.failed_passes import failed_passes
from clt_core.machine.waits.journal import Event, Look, Test, Word, looks_in
from clt_core.machine.waits.visibility import Part, not_after
from clt_core.machine.waits.word_values import WordValues
from clt_core.values.content import has_bytes
from clt_core.values.spans import joined, without

_WIDEST_VALUE = 16  # bytes
_FEW_WRITES = 4  # so many are tested sooner than an earlier answer is found


class WaitedWord(NamedTuple):
    offset: int
    size: int
    value: int | None
    writer: int
    overwriter: int


@attrs.define(eq=False)
class FoundWait:
    """A look that waited. For each write that released it, `releasers` says if all of that write had then landed."""

    action: int
    buffer: Buffer
    words: list[WaitedWord]
    releasers: dict[Write, bool]
    refreshed: bool


class Exempt(NamedTuple):
    """Bytes of a read that may be written at any time: they `steer`, or they are `unused`. A size of 0 means all."""

    action: int
    reason: Literal["steers", "unused"]
    offset: int
    size: int


@attrs.define
class WaitResults:
    """Of a whole execution. The actions of `failed` passes matter to the checks, and to nobody else."""

    waits: list[FoundWait] = attrs.field(factory=list)
    exempt: list[Exempt] = attrs.field(factory=list)
    failed: set[int] = attrs.field(factory=set)


class WaitCollector:
    """Adds one core's looks to an execution's results."""

    def __init__(self, results: WaitResults, ordering: Ordering, steering_sites: set[Site]) -> None:
        self._results, self._ordering, self._steering_sites = results, ordering, steering_sites
        self._answers: dict[Hashable, dict[object, bool]] = {}  # whether tests of one form go another way on a value

    def collect(self, events: list[Event], log: CoreLog, cache: ScalarCache | None) -> None:
        """`cache` is None if the compiler maintains it."""
        looks = looks_in(events)
        failed = failed_passes(looks, log)
        self._results.failed |= failed.actions
        look_actions = {look.read.action for look in looks if look.steers}
        self._results.exempt += [
            Exempt(action, "unused", 0, 0)
            for action in sorted(failed.actions - look_actions)
            if log.recorder.label_of(action)[1] == "gm_to_local"
        ]
        polled = {_place_of(word) for look in looks for word in look.steering_words()}
        kept_passes = (idle for look in looks for idle in look.idle_passes if idle and idle.kept)
        in_vain = {*failed.successors, *(look for idle in kept_passes for look in looks_in(idle.events))}
        stale = set(_polls_of_a_kept_line(looks, log, cache)) if cache else set()
        atoms_seen: dict[Write, set[int]] = {}
        inherited: dict[Look, list[Part]] = {}
        for look, tests in _with_tests(events):
            words = look.steering_words()
            sources = [part for word in words for part in word.sources()] + inherited.pop(look, [])
            if look in failed.successors:
                inherited[failed.successors[look]] = [part for part in sources if part[0].update is not None]
            is_wait = words and (sources or look in failed.successors or _has_waited(look, words))
            loops = _polling_loops(look, words) if look.cached else []
            if is_wait:
                releasers = self._releasers(words, sources, atoms_seen)
                rows = [self._row(word, tests) for word in words]
                refreshed = not loops or cache is None or cache.invalidated_within(look.buffer, look.offset, loops)
                refreshed &= (look.site, look.buffer, look.offset) not in stale
                self._results.waits.append(FoundWait(look.read.action, look.buffer, rows, releasers, refreshed))
            if not is_wait or (look.cached and not loops):  # the cache check tells a single test from a poll by this
                self._exempt(look, "steers", [(word.start, word.end) for word in words])
            self._exempt(look, "unused", self._unused_spans(look, words, polled, in_vain=look in in_vain))

    def _exempt(self, look: Look, reason: Literal["steers", "unused"], spans: list[tuple[int, int]]) -> None:
        self._results.exempt += [Exempt(look.read.action, reason, low, high - low) for low, high in spans]

    def _unused_spans(
        self, look: Look, steering: list[Word], polled: set[object], *, in_vain: bool
    ) -> list[tuple[int, int]]:
        """Known bytes that a poll fetches beside its flag, or instead of it, and on which nothing depends."""
        if look.atomic:
            return [] if look.write or steering else [(look.cells[0][0], look.cells[-1][1])]
        if look.site not in self._steering_sites:
            return []
        written = look.history.spans
        if not in_vain and all(any(word.start < high and word.end > low for word in steering) for low, high in written):
            return []  # the flag vouches for all that was written with it
        known = joined(sorted(cell[:2] for cell in look.cells if has_bytes(cell[2])))
        # A pass may copy the flag and never test that copy. The read is still the wait's own.
        used = [
            (word.start, word.end)
            for word in look.words.values()
            if word.leaf.pinned and not word.steers and (word.leaf.closed or _place_of(word) not in polled)
        ]
        return without(known, joined(sorted(used)))

    @staticmethod
    def _releasers(words: list[Word], sources: list[Part], atoms_seen: dict[Write, set[int]]) -> dict[Write, bool]:
        for write, atom in sources:
            atoms_seen.setdefault(write, set()).add(atom)
        releasers = {write: len(atoms_seen[write]) == write.atoms for write, _ in sources}
        for word in words:  # a flag that was known to be there already is still what the wait is for
            for *_, write in word.cells():
                if type(write) is not HostWrite and write.atoms == 1:
                    releasers.setdefault(write, True)
        return releasers

    def _row(self, word: Word, tests: list[Test]) -> WaitedWord:
        value, size = word.value(), word.end - word.start
        writer = max(cell[4].action for cell in word.cells())
        shown = value if type(value) is int and size <= _WIDEST_VALUE else None
        return WaitedWord(word.start, size, shown, writer, self._overwriter(word, tests))

    def _overwriter(self, word: Word, tests: list[Test]) -> int:
        look, history = word.look, word.look.history
        if look.made == len(history.writes) and len(look.pending) == len(look.shown):
            return -1
        undecided = [*look.pending, *not_after(history, look.read, look.made, self._ordering)]
        seen = look.seen_among(undecided)
        later = [part for part in undecided if part not in seen and word.holds(part)]
        if not later or not tests:
            return -1
        first, last = (history.position_of(write) for write, _ in (undecided[0], undecided[-1]))
        values, retest = WordValues(word, first, last), Retest(tests, [word.leaf])
        form = retest.form() if len(later) > _FEW_WRITES else None
        answers = {} if form is None else self._answers.setdefault(form, {})
        for part, value in zip(later, values.as_more_land(look.seen_among(values.parts), later)):
            if value not in answers:
                answers[value] = retest.goes_another_way({word.leaf: value})
            if answers[value]:
                return part[0].action
        return -1


def _polls_of_a_kept_line(looks: list[Look], log: CoreLog, cache: ScalarCache) -> Iterator[tuple[Site, Buffer, int]]:
    """A loop may hold an invalidation that its idle passes do not reach. Those passes could repeat for ever."""
    for idle in (idle for look in looks for idle in look.idle_passes if idle and not idle.timed):
        polls = [look for look in looks_in(idle.events) if look.cached and look.steers]
        sites = set(map(log.recorder.site_of, idle.actions)) if polls else set()
        for poll in polls:
            if sites.isdisjoint(cache.invalidators(poll.buffer, poll.offset)):
                yield poll.site, poll.buffer, poll.offset


def _place_of(word: Word) -> object:
    return word.look.site, word.look.history, word.start, word.end


def _with_tests(events: list[Event]) -> Iterator[tuple[Look, list[Test]]]:
    """Each look, with the branches up to the first use of a value or the next look."""
    starts = [position for position, event in enumerate(events) if type(event) is Look]
    for start, end in zip(starts, [*starts[1:], len(events)]):
        look, tests = events[start], []
        for event in events[start + 1 : end]:
            if not isinstance(event, Test) or event.site is None:
                break
            tests.append(event)
        assert isinstance(look, Look)
        yield look, tests


def _has_waited(look: Look, words: list[Word]) -> bool:
    """A look that finds its flag there is a wait too, if its test could have repeated a loop."""
    if look.idle_passes or look.repeats:
        return True
    return any(
        word.loops
        and any(type(write) is not HostWrite and write.overlaps(word.start, word.end) for write in look.history.writes)
        for word in words
    )


def _polling_loops(look: Look, words: list[Word]) -> list[LoopSite]:
    loops = [loop for word in words for loop in word.loops]
    return list(site_info(look.site).loops) if not loops and (look.idle_passes or look.repeats) else loops
