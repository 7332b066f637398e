"""Order that a wait on a counter gives only by luck.

The trace orders a wait after the atomic updates that happened to come first. If later updates are not held back by
that wait, they could have come first instead. An access is then safely before the wait only if the updates that do
not follow the access are too few to release it. Where additions differ in size, the machine notes which of them a
wait can spare and which it needs. Of maxima or minima, the one that released the wait would have done so alone.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from typing import cast

import attrs

from clt_core.analysis.happens_before import Order
from clt_core.builtin.checks.analysis import Analysis
from clt_core.builtin.checks.flags import is_atomic, word_of, writes_to

# Bounds on the search, which would otherwise be cubic in the ranks of a counting barrier.
_MOST_RIVALS = 256
_MOST_WAITS = 8
_MOST_PAIRS_OF_SITES = 64


@attrs.frozen
class _Contest:
    wait: int
    counted: list[int]  # the updates that released it
    rivals: list[int]  # those that could have
    spare: list[int]  # those that came before it, but that it does not need
    needed: list[int]  # those of `counted` for which no rival can stand in

    @property
    def updates(self) -> list[int]:
        return self.counted + self.spare + self.rivals


def lucky_conflicts(analysis: Analysis) -> Iterator[tuple[tuple[int, int], str]]:
    """Conflicts (as access indexes) that the trace orders but another order of the updates would not, with a hint."""
    contests = _contests(analysis)
    if not contests:
        return
    by_rank: dict[int, list[_Contest]] = {}
    for contest in contests:
        by_rank.setdefault(analysis.actor(contest.wait).rank, []).append(contest)
    action_of, order = analysis.action_of, analysis.order
    links: list[tuple[tuple[int, int], _Contest]] = []
    for pair in _resting_on(analysis, contests):
        first, second = action_of[pair[0]], action_of[pair[1]]
        own = by_rank.get(analysis.actor(second).rank, [])
        own = own[bisect_right(own, first, key=_wait_of) : bisect_left(own, second, key=_wait_of)]
        links += [(pair, contest) for contest in own[-_MOST_WAITS:]]
    guards = order.finishes_before([(contest.wait, action_of[pair[1]]) for pair, contest in links])
    links = [link for link, guarding in zip(links, guards) if guarding]
    questions = [(action_of[pair[0]], add) for pair, contest in links for add in contest.updates]
    follows = iter([first == add or yes for (first, add), yes in zip(questions, order.finishes_before(questions))])
    safe: set[tuple[int, int]] = set()
    lucky: dict[tuple[int, int], str] = {}
    for pair, contest in links:
        vouching = [update for update in contest.counted if next(follows)]
        spared = sum([next(follows) for _ in contest.spare])
        strangers = [rival for rival in contest.rivals if not next(follows)]
        if len(strangers) < len(vouching) or any(update in contest.needed for update in vouching):
            safe.add(pair)
        elif vouching or spared:
            other = (strangers if vouching else contest.counted)[0]
            lucky[pair] = (
                f"The wait at {analysis.at(contest.wait, action_of[pair[1]])} ordered them only by luck: the update by "
                f"{analysis.by(other)} at {analysis.at(other, contest.wait)} can raise its counter "
                "instead. Give each producer or each round a counter of its own, or wait for all the updates."
            )
    yield from ((pair, hint) for pair, hint in lucky.items() if pair not in safe)


def _wait_of(contest: _Contest) -> int:
    return contest.wait


def _contests(analysis: Analysis) -> list[_Contest]:
    """In the order of their waits. A wait that a later update could leave hanging is reported for that instead."""
    trace = analysis.trace
    atomics = {action for action, mode in zip(analysis.action_of, trace.accesses.column("mode")) if mode == "atomic"}
    waits = [trace.waits[index] for index, writer in enumerate(trace.waits.column("writer")) if writer in atomics]
    waits = [wait for wait in waits if not is_atomic(analysis, wait.overwriter)]
    writes = writes_to(analysis, waits)
    later: list[tuple[int, int]] = []
    for wait in waits:
        history = writes[word_of(wait)]
        start = bisect_right(history, wait.writer)
        for write in history[start : start + _MOST_RIVALS]:
            if write not in atomics:
                break
            later.append((wait.action, write))
    rivals: dict[int, list[int]] = {}
    for (action, write), held_back in zip(later, analysis.order.finishes_before(later)):
        if not held_back:
            rivals.setdefault(action, []).append(write)
    shares = {
        note.action: cast(dict[str, list[int]], note.data["shares"]) for note in trace.notes if "shares" in note.data
    }
    contests = []
    for wait in waits:
        updates = sorted(_releasers(analysis, wait.action))
        known = shares.get(wait.action, {})
        spare, needed = ([u for at, u in enumerate(updates) if at in known.get(key, ())] for key in ("spare", "needed"))
        if any(access.detail.startswith(("max:", "min:")) for access in analysis.accesses(wait.writer)):
            spare, needed = [update for update in updates if update != wait.writer], []
        if spare or wait.action in rivals:
            counted = [update for update in updates if update not in spare] or [wait.writer]
            contests.append(_Contest(wait.action, counted, rivals.get(wait.action, []), spare, needed))
    return contests


def _releasers(analysis: Analysis, wait: int) -> list[int]:
    markers = [edge.source for edge in analysis.edges_into(wait) if analysis.kind[edge.source] == "notify_record"]
    return [edge.source for marker in markers for edge in analysis.edges_into(marker) if edge.order == "completion"]


def _resting_on(analysis: Analysis, contests: list[_Contest]) -> list[tuple[int, int]]:
    """The ordered conflicts that would be unordered if these waits ordered nothing."""
    action_of = analysis.action_of
    ordered = [pair for pair, yes in zip(analysis.conflicts, analysis.conflicts_ordered) if yes]
    without = Order(analysis.trace, unreleased={contest.wait for contest in contests})
    by_sites: dict[Hashable, list[tuple[int, int]]] = {}
    for pair, still in zip(ordered, without.finishes_before([(action_of[a], action_of[b]) for a, b in ordered])):
        if not still:
            by_sites.setdefault(tuple(analysis.source(action_of[index]) for index in pair), []).append(pair)
    return [pair for pairs in by_sites.values() for pair in pairs[:: -(-len(pairs) // _MOST_PAIRS_OF_SITES)]]
