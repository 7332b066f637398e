"""Barriers and events that only a wait's fruitless passes execute, as in `while (peek() != 1) barrier();`.

A wait whose flag is already there skips them, so later code must not be credited with the order that they gave.
"""

from __future__ import annotations

from collections.abc import Iterator

from clt_core.evaluator.contract import Site
from clt_core.machine.record.recorder import ACCESS_WIDTH, ACTION_WIDTH, EDGE_SHIFT, FINISHED, Recorder
from clt_core.machine.waits.waits import FoundWait

_JOINS = {"barrier", "barrier_all", "fence", "set_event"}


def executed_sites(recorder: Recorder, dropped: set[int], among: set[Site]) -> set[Site]:
    """Those that have an action in the trace."""
    if not among:
        return set()
    numbers = recorder.actions[2::ACTION_WIDTH]
    kept = {number for action, number in enumerate(numbers) if action not in dropped}
    return {site for site in among if site.id in kept}


def skippable_sites(recorder: Recorder, waits: list[FoundWait], dropped: set[int]) -> set[Site]:
    """Only those that order earlier work are named, since each costs another run."""
    labels = {number for (_, operation, _), number in recorder.labels.items() if operation in _JOINS}
    joins = {action for action in dropped if recorder.actions[action * ACTION_WIDTH] in labels}
    sites = _sites(recorder, {action for action in joins if _follows_kept_work(recorder, action, dropped)})
    sites -= executed_sites(recorder, dropped, sites)
    return sites and sites - _sites(recorder, joins.intersection(_unavoidable(recorder, waits)))


def _sites(recorder: Recorder, actions: set[int]) -> set[Site]:
    return {site for site in map(recorder.site_of, actions) if site is not None}


def _follows_kept_work(recorder: Recorder, action: int, dropped: set[int]) -> bool:
    end = (action + 1) * ACTION_WIDTH - 1
    edges = recorder.edges[recorder.actions[end - ACTION_WIDTH] if action else 0 : recorder.actions[end]]
    return any(edge & FINISHED and edge >> EDGE_SHIFT not in dropped for edge in edges)


def _unavoidable(recorder: Recorder, waits: list[FoundWait]) -> Iterator[int]:
    """What a loop does before its first look at some flag, and all of a loop whose passes may do real work."""
    accesses = recorder.accesses
    places = {
        accesses[at]: (accesses[at + 2], accesses[at + 3])
        for at in range(0, len(accesses), ACCESS_WIDTH)
        if accesses[at + 2] >= 0
    }
    loops: dict[int, list[FoundWait]] = {}
    for wait in waits:
        loops.setdefault(id(wait.fruitless), []).append(wait)
    for members in loops.values():
        actions = members[0].fruitless or ()
        if any(wait.counted for wait in members):
            yield from actions
        elif actions:
            reads = sorted({*actions, *(wait.action for wait in members)} & places.keys(), reverse=True)
            first_looks = {places[action]: action for action in reads}
            last = max(first_looks.values(), default=-1)
            yield from (action for action in actions if action < last)
