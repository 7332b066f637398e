"""Hazards of the scalar cache, which is per core, write-back, and coherent with nothing.

A line is filled by a core's first cached access to it and leaves at the next flush. In the worst case a load sees
memory as it was at the fill, and a store reaches memory only at the flush, which writes back the whole line.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

import attrs

from clt_core.builtin.checks.analysis import Analysis, Tally, name_bytes
from clt_core.builtin.checks.conflicts import spans_of
from clt_core.plugin import Diagnostic, Severity
from clt_core.plugin.analysis import LOCAL_BUFFER, Access, Pair, Span, joined, without

Line = tuple[int, str, int]  # owner, region, number
_FLUSH = "a write-back and invalidation of that line"


@attrs.define(eq=False)
class _Stay:
    """One stay of a line in one core's cache."""

    line: Line
    fill: int  # action
    flush: int = -1  # action
    stores: list[Access] = attrs.field(factory=list)
    versions: dict[int, int] = attrs.field(factory=dict)  # of each stored byte: how often stores had changed it

    @property
    def store(self) -> Access | None:
        """The one that dirtied it."""
        return self.stores[0] if self.stores else None

    def stored(self) -> list[Span]:
        return joined(sorted(span for store in self.stores for span in spans_of(store)))

    def supersedes(self, store: Access) -> bool:
        """Whether it stores those bytes again, so that it will not write that value back."""
        later = [span for each in self.stores if each.action > store.action for span in spans_of(each)]
        return not without(spans_of(store), joined(sorted(later)))

    def serves_own_store(self, load: Access, since: int) -> bool:
        """Whether the load's bytes were all stored here after that action, so that the fill no longer matters."""
        own = [span for each in self.stores if since < each.action < load.action for span in spans_of(each)]
        return not without(spans_of(load), joined(sorted(own)))


@attrs.frozen
class _Hazard:
    kind: str
    access: Access  # the cached one
    other: int  # action; -1 if there is none
    stay: _Stay


def find_cache_hazards(analysis: Analysis) -> Iterator[Diagnostic]:
    if analysis.case.automatic_cache_maintenance or "cached" not in analysis.trace.accesses.column("path"):
        return
    cache = _Cache(analysis)
    needs = [
        *cache.needs_of_conflicts(),
        *cache.needs_of_tests(),
        *cache.needs_of_waits(),
        *cache.needs_of_shared_lines(),
    ]
    answers = iter(analysis.order.finishes_before([pair for _, pairs in needs for pair in pairs]))
    hazards = [hazard for hazard, pairs in needs if not any([next(answers) for _ in pairs])]  # noqa: C419
    blamed = {hazard.stay for hazard in hazards}
    hazards += [
        _Hazard("unread", s.store, -1, s) for s in cache.stays if cache.is_lost(s) and s.store and s not in blamed
    ]
    tally: Tally[_Hazard] = Tally()
    for hazard in hazards:
        actions = [hazard.access.action, *[hazard.other] * (hazard.other >= 0)]
        tally.add(frozenset(map(analysis.source, actions)), hazard)
    for hazard, count in tally:
        yield _diagnostic(analysis, hazard, count)


_Need = tuple[_Hazard, list[Pair]]
"""The hazard stands unless one of the pairs is ordered."""


class _Cache:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._size = analysis.trace.device.cache_line
        self._bases = {(region.rank, region.name): region.address % self._size for region in analysis.case.regions}
        self.stays: list[_Stay] = []
        self._stays_of: dict[int, list[_Stay]] = {}  # by the index of a cached access
        waits = analysis.trace.waits
        self._single_tests = {mark.action for mark in analysis.trace.marks if mark.kind == "steers"}
        refreshed = {action for action, yes in zip(waits.column("action"), waits.column("refreshed")) if yes}
        self._refreshed = refreshed - self._single_tests
        self._released_by: dict[int, list[int]] = {}
        for action, writer in zip(waits.column("action"), waits.column("writer")):
            if writer >= 0 and analysis.instance[action] != analysis.instance[writer]:
                self._released_by.setdefault(writer, []).append(action)
        self._replay()

    def _lines(self, access: Access) -> list[range]:
        base, size = self._bases.get((access.owner, access.region), 0), self._size
        return [
            range((base + start) // size, (base + max(end - 1, start)) // size + 1) for start, end in spans_of(access)
        ]

    def _replay(self) -> None:
        accesses = self._analysis.trace.accesses
        changes: Counter[tuple[Line, int]] = Counter()
        caches: dict[int, dict[Line, _Stay]] = {}
        for index, (mode, path) in enumerate(zip(accesses.column("mode"), accesses.column("path"))):
            if path != "cached" and mode != "flush":
                continue
            access = accesses[index]
            if access.region == LOCAL_BUFFER:
                continue
            cache = caches.setdefault(self._analysis.instance[access.action], {})
            lines = [(access.owner, access.region, number) for run in self._lines(access) for number in run]
            if mode == "flush":
                for line in lines if access.region else list(cache):
                    if line in cache:
                        cache.pop(line).flush = access.action
                continue
            for line in lines:
                stay = cache.get(line)
                # The flushes in a wait's fruitless passes left no action, but they would have emptied the line.
                if stay is None or (access.action in self._refreshed and stay.store is None):
                    stay = cache[line] = _Stay(line, access.action)
                    self.stays.append(stay)
                if mode != "read":
                    stay.stores.append(access)
                    for byte in range(access.offset, access.offset + access.length):
                        changes[line, byte] += access.detail != "unchanged"
                        stay.versions[byte] = changes[line, byte]
                self._stays_of.setdefault(index, []).append(stay)
        if self._analysis.case.write_back_at_return:
            for instance, cache in caches.items():
                for stay in cache.values():
                    stay.flush = self._analysis.returns.get(instance, -1)

    def is_lost(self, stay: _Stay) -> bool:
        return stay.flush < 0 and self._analysis.instance[stay.fill] in self._analysis.returns

    def _written_back(self, store: Access, stay: _Stay, user: int) -> Iterator[_Need]:
        if stay.flush >= 0:
            yield _Hazard("late flush", store, user, stay), [(stay.flush, user)]
        else:
            yield _Hazard("no flush", store, user, stay), []

    def needs_of_conflicts(self) -> Iterator[_Need]:
        """An ordered pair needs more if one side is cached. An unordered pair is a race already."""
        analysis, stays_of = self._analysis, self._stays_of
        for first, second, ordered in analysis.conflicts:
            if not ordered or (first not in stays_of and second not in stays_of):
                continue
            earlier, later = analysis.trace.accesses[first], analysis.trace.accesses[second]
            one_cache = analysis.instance[earlier.action] == analysis.instance[later.action]
            if earlier.mode == "read" or (one_cache and first in stays_of and second in stays_of):
                continue
            if later.mode == "read" and earlier.detail != "unchanged":
                for stay in stays_of.get(second, ()):
                    if stay.fill != later.action and self._touches(earlier, stay.line):
                        yield _Hazard("stale", later, earlier.action, stay), [(earlier.action, stay.fill)]
            if later.detail == "unchanged":
                continue  # whichever is written back last, the bytes are the same
            for stay in stays_of.get(first, ()):
                if later.mode == "write" and second in stays_of and stay.supersedes(earlier):
                    continue  # what each cache ends up writing back is compared with the other shared lines
                if self._touches(later, stay.line) and not self._has_seen(earlier, later):
                    yield from self._written_back(earlier, stay, later.action)

    def needs_of_tests(self) -> Iterator[_Need]:
        """A load that decides a branch may see any write that is still undecided, but must see those before it."""
        analysis = self._analysis
        found: list[tuple[_Hazard, Pair]] = []
        for test in sorted(self._single_tests):
            for load, stay in self._cached(test):
                for writer in analysis.writers_seen_by(test) if stay.fill != test else ():
                    is_in_this_cache = analysis.instance[writer] == analysis.instance[test] and any(
                        self._cached(writer)
                    )
                    if is_in_this_cache or stay.serves_own_store(load, writer):
                        continue
                    if all(each.detail != "unchanged" for each in analysis.accesses(writer)):
                        found.append((_Hazard("stale", load, writer, stay), (writer, test)))
        for (hazard, _), landed in zip(found, analysis.landed_before_waits([pair for _, pair in found])):
            if landed:
                yield hazard, [(hazard.other, hazard.stay.fill)]

    def _has_seen(self, store: Access, later: Access) -> bool:
        """A store that released a wait of another core has left its cache."""
        waits = [wait for wait in self._released_by.get(store.action, ()) if wait < later.action]
        return bool(waits) and any(self._analysis.order.finishes_before([(wait, later.action) for wait in waits]))

    def _touches(self, access: Access, line: Line) -> bool:
        return any(line[2] in run for run in self._lines(access))

    def _cached(self, action: int) -> Iterator[tuple[Access, _Stay]]:
        first = bisect_left(self._analysis.action_of, action)
        for index, access in enumerate(self._analysis.accesses(action), first):
            yield from ((access, stay) for stay in self._stays_of.get(index, ()))

    def needs_of_waits(self) -> Iterator[_Need]:
        analysis = self._analysis
        cached_actions = {analysis.action_of[index] for index in self._stays_of}
        flushed_later: list[tuple[_Hazard, Pair]] = []
        unrefreshed: list[tuple[_Hazard, Pair]] = []
        seen = set(zip(analysis.trace.waits.column("action"), analysis.trace.waits.column("writer")))
        for wait in analysis.trace.waits:
            if wait.action not in cached_actions and wait.writer not in cached_actions:
                continue
            polls, stores = list(self._cached(wait.action)), list(self._cached(wait.writer))
            if polls and stores and analysis.instance[wait.action] == analysis.instance[wait.writer]:
                continue
            for poll, stay in polls:
                came_with_fill = stay.fill != wait.action and (stay.fill, wait.writer) in seen
                if not wait.refreshed and wait.writer >= 0 and not came_with_fill:
                    unrefreshed.append((_Hazard("poll", poll, wait.writer, stay), (wait.writer, stay.fill)))
            for store, stay in stores:
                if stay.flush < 0:
                    yield _Hazard("no flush", store, wait.action, stay), []
                else:
                    flushed_later.append((_Hazard("late flush", store, wait.action, stay), (wait.action, stay.flush)))
        for (hazard, _), landed in zip(unrefreshed, analysis.landed_before_waits([pair for _, pair in unrefreshed])):
            if not landed:
                yield hazard, []
        yield from ((hazard, []) for hazard in self._circular(flushed_later))

    def _circular(self, flushed_later: list[tuple[_Hazard, Pair]]) -> list[_Hazard]:
        """A waiter can sit out any delay, but not flushes that wait, through one another, for its own wait to end."""
        analysis = self._analysis
        held = [each for each in flushed_later if analysis.waits_between(each[0].access.action, each[1][1])]
        links = list(itertools.product(range(len(held)), repeat=2))
        answers = analysis.order.finishes_before([(held[first][1][0], held[second][1][1]) for first, second in links])
        links = list(itertools.compress(links, answers))
        while True:  # what is left has a way in and a way out
            inside = {first for first, _ in links} & {second for _, second in links}
            kept = [link for link in links if inside.issuperset(link)]
            if len(kept) == len(links):
                return [held[number][0] for number in sorted(inside)]
            links = kept

    def needs_of_shared_lines(self) -> Iterator[_Need]:
        """Writing a dirty line back undoes whatever else was written to that line since it was filled."""
        analysis = self._analysis
        accesses = analysis.trace.accesses
        dirty: dict[tuple[int, str], list[int]] = {}
        stays_on: dict[Line, list[_Stay]] = {}
        for stay in self.stays:
            if stay.store:
                stays_on.setdefault(stay.line, []).append(stay)
        for owner, region, number in sorted(stays_on):
            dirty.setdefault((owner, region), []).append(number)
        # For each line: the latest stays, which all store the same; those before them; and the writes since then
        # that bypassed the cache.
        newest: dict[Line, list[_Stay]] = {}
        older: dict[Line, list[_Stay]] = {}
        since: dict[Line, list[int]] = {}
        between_stays: dict[Line, list[_Need]] = {}
        bypassed: set[Line] = set()
        for index, (mode, owner, region) in enumerate(zip(*map(accesses.column, ("mode", "owner", "region")))):
            if mode not in ("write", "atomic") or (numbers := dirty.get((owner, region))) is None:
                continue
            access = accesses[index]
            for stay in self._stays_of.get(index, ()):
                if stay.stores[0].action != access.action:
                    continue
                line, alike = stay.line, newest.get(stay.line)
                if alike and stay.versions == alike[0].versions and line not in since:
                    alike.append(stay)
                else:
                    older[line], newest[line] = alike or [], [stay]
                for previous in older[line]:
                    needs = self._apart(previous, access.action, stay.fill, self._end(stay))
                    between_stays.setdefault(line, []).extend(needs)
                for write in since.pop(line, ()):
                    yield from self._apart(stay, write, write, write)
            if index in self._stays_of:
                continue
            for run in self._lines(access):
                for number in numbers[bisect_left(numbers, run.start) : bisect_left(numbers, run.stop)]:
                    line = (owner, region, number)
                    since.setdefault(line, []).append(access.action)
                    bypassed.add(line)
                    for stay in newest.get(line, ()):
                        if access.detail != "unchanged" or without(spans_of(access), stay.stored()):
                            yield from self._apart(stay, access.action, access.action, access.action)
        for line, found in between_stays.items():
            words = {(store.offset, store.length) for stay in stays_on[line] for store in stay.stores}
            yield from self._oldest_first(stays_on[line]) if len(words) == 1 and line not in bypassed else found

    def _oldest_first(self, stays: list[_Stay]) -> Iterator[_Need]:
        """Where only one word of a line is ever written, no fill matters. Its values must be written back in order."""
        by_version: dict[int, list[_Stay]] = {}
        for stay in stays:
            by_version.setdefault(max(stay.versions.values()), []).append(stay)
        for older, newer in itertools.pairwise(by_version[version] for version in sorted(by_version)):
            for previous, stay in itertools.product(older, newer):
                start = stay.flush if stay.flush >= 0 else stay.fill
                yield from self._apart(previous, stay.stores[-1].action, start, self._end(stay))

    def _end(self, stay: _Stay) -> int:
        """An unflushed line is reported for that; here it counts as written back when its core returns."""
        analysis = self._analysis
        return stay.flush if stay.flush >= 0 else analysis.returns.get(analysis.instance[stay.fill], len(analysis.kind))

    def _apart(self, stay: _Stay, write: int, start: int, end: int) -> Iterator[_Need]:
        assert stay.store
        # A line whose last store another core has seen is clean again.
        seen = [wait for wait in self._released_by.get(stay.stores[-1].action, ()) if wait < start]
        pairs = [(self._end(stay), start), (end, stay.fill), *((wait, start) for wait in seen)]
        yield _Hazard("shared line", stay.store, write, stay), pairs


def _diagnostic(analysis: Analysis, hazard: _Hazard, count: int) -> Diagnostic:
    access, other, stay = hazard.access, hazard.other, hazard.stay
    named = name_bytes(access.owner, access.region, spans_of(access))
    verb = "load" if access.mode == "read" else "store"
    subject, at = f"the scalar {verb} by {analysis.by(access.action)}", analysis.at(access.action)
    by_other = analysis.by(other) if other >= 0 else "another core"
    third: list[tuple[int, str]] = []
    if hazard.kind == "unread":
        problem, role = f"{subject} is never flushed from its cache, so it may never reach memory", ""
        hint = f"Follow the store at {at} with {_FLUSH}."
    elif hazard.kind == "no flush":
        problem, role = f"{subject} is never flushed from its cache, yet {by_other} depends on it", "needs the store"
        hint = f"Follow the store at {at} with {_FLUSH}, or use a store that bypasses the cache."
    elif hazard.kind == "late flush" and analysis.operation[stay.flush] == "return":
        problem, role = (
            f"{subject} is never flushed before the return, yet {by_other} needs it",
            "needs the store",
        )
        hint = f"Follow the store at {at} with {_FLUSH}, or use a store that bypasses the cache."
    elif hazard.kind == "late flush":
        problem, role = f"{subject} may still be in its cache when {by_other} needs it", "needs the store"
        hint = f"Put {_FLUSH} and a barrier directly after the store at {at}, before anything signals it."
        third = [(stay.flush, "the flush, which comes too late")]
    elif hazard.kind == "stale":
        problem, role = f"{subject} may hit a line that was cached before {by_other} wrote it", "the write it can miss"
        hint = f"Put {_FLUSH} directly before the load at {at}, or use a load that bypasses the cache."
        third = [(stay.fill, "the access that cached the line")]
    elif hazard.kind == "poll":
        problem = f"{subject} polls its own cached copy, and may never see the write by {by_other}"
        role, hint = "the write it waits for", f"Put {_FLUSH} inside the loop, before the load at {at}."
    else:
        problem = f"{subject} dirties a cache line that {by_other} also writes; writing it back can undo that write"
        role = "writes the same line"
        hint = (
            f"Give each writer a {analysis.trace.device.cache_line}-byte line of its own, or use stores that bypass "
            "the cache, or order each flush before the other writer's first access to the line."
        )
    places = [(access.action, f"scalar {verb} of {named}"), *[(other, role)] * (other >= 0), *third]
    severity: Severity = "warning" if hazard.kind == "unread" else "error"
    return Diagnostic(
        "cache_hazard", severity, f"{named}: {problem}", tuple(analysis.place(*place) for place in places), count, hint
    )
