"""What the built-in checks share about one run."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from clt_core.builtin.checks.conflicts import Conflicts, Excuse, listed
from clt_core.builtin.checks.lookup import Lookup
from clt_core.builtin.checks.riders import used_bytes
from clt_core.builtin.checks.vouching import Vouching
from clt_core.plugin import Run
from clt_core.plugin.analysis import LOCAL_BUFFER, Span

Example = TypeVar("Example")

Conflict = tuple[int, int, bool]
"""The indexes of two accesses that need an order, and whether the first finishes before the second starts."""


class Analysis(Lookup):
    """Adds the conflicts between accesses, and which of them are ordered."""

    @cached_property
    def polled(self) -> dict[int, list[Span]]:
        return used_bytes(self)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """Where one of several writers of a value is enough, the conflict names one that is ordered."""
        found = Conflicts(self.trace, self.polled)
        ordered = self._are_ordered(found.pairs)
        excuses = {
            pair: found.excuses[pair]
            for pair, is_ordered in zip(found.pairs, ordered)
            if not is_ordered and pair in found.excuses
        }
        others = list(
            {
                (other, pair[1])
                for pair, each in excuses.items()
                for excuse in each
                for other in (*listed(excuse.any_of), *listed(excuse.or_all_of))
            }
        )
        answers = dict(zip(others, self._are_ordered(others)))
        conflicts = []
        for pair, is_ordered in zip(found.pairs, ordered):
            if pair in excuses:
                conflicts += [each for excuse in excuses[pair] for each in _excused(pair, excuse, answers)]
            else:
                conflicts.append((*pair, is_ordered))
        return conflicts

    def _are_ordered(self, pairs: list[tuple[int, int]]) -> list[bool]:
        action_of = self.action_of
        ordered = self.order.finishes_before([(action_of[first], action_of[second]) for first, second in pairs])
        if pairs and self.flag_words:
            Vouching(self, self.polled).correct(pairs, ordered)
        return ordered


def _excused(pair: tuple[int, int], excuse: Excuse, ordered: dict[tuple[int, int], bool]) -> list[Conflict]:
    later = pair[1]
    for other in listed(excuse.any_of):
        if ordered[other, later]:
            return [(other, later, True)]
    if excuse.is_write:
        return [(other, later, ordered[other, later]) for other in listed(excuse.or_all_of)]
    return [(*pair, False)]


_analyses: WeakKeyDictionary[Run, Analysis] = WeakKeyDictionary()


def analysis_of(run: Run) -> Analysis:
    if run not in _analyses:
        _analyses[run] = Analysis(run)
    return _analyses[run]


class Tally(Generic[Example]):
    """The first example of each finding, and how often it occurred."""

    def __init__(self) -> None:
        self._examples: dict[Hashable, Example] = {}
        self._counts: dict[Hashable, int] = {}

    def add(self, key: Hashable, example: Example) -> None:
        self._examples.setdefault(key, example)
        self._counts[key] = self._counts.get(key, 0) + 1

    def __contains__(self, key: Hashable) -> bool:
        return key in self._examples

    def __iter__(self) -> Iterator[tuple[Example, int]]:
        return zip(self._examples.values(), self._counts.values())


def name_bytes(owner: int, region: str, ranges: Sequence[Span]) -> str:
    memory = "the local buffer" if region == LOCAL_BUFFER else f"rank {owner}'s {region}"
    more = f" and {len(ranges) - 1} more ranges up to {ranges[-1][1]}" if len(ranges) > 1 else ""
    return f"bytes [{ranges[0][0]}, {ranges[0][1]}){more} of {memory}"
