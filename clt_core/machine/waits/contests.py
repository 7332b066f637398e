"""Splits a core's decision tree into contests: looks that could have seen something else, with their tests."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import attrs

from clt_core.machine.order.happens_before import Ordering
from clt_core.machine.waits.journal import Word
from clt_core.machine.waits.paths import Fork, Pass, Path, Slot
from clt_core.machine.waits.visibility import Part, implies, not_after, undecided
from clt_core.values.watched import Watched


class Chain(NamedTuple):
    """Undecided parts in one atom that land in order, so that a look sees the first so many. It saw `seen`."""

    slot: Slot
    parts: list[Part]
    seen: int


@attrs.define(eq=False)
class Contest:
    """Chains that tests tie together, and the stretch of the taken path that holds those tests and their slots."""

    chains: list[Chain] = attrs.field(factory=list)
    path: Path = attrs.field(factory=lambda: Path([]))


def contests_in(tree: Path, ordering: Ordering) -> list[Contest]:
    """What happens in one contest can change another only by changing the path."""
    paths = [tree, *tree.branches()]
    slots = [item for path in paths for item in path.items if type(item) is Slot]
    chains = {slot: found for slot in slots if (found := list(_chains_of(slot, ordering)))}
    if not chains:
        return []
    ties = _Ties(set(chains))
    for position, item in enumerate(tree.items):
        if type(item) is Fork:
            ties.add_fork(item)
            for branch in item.others.values():
                ties.add_branch(item, branch, tree.items, position)
    contests: dict[Slot | Fork, Contest] = {}
    for slot, found in chains.items():
        contests.setdefault(ties.leader(slot), Contest()).chains += found
    for item in tree.items:
        if contest := contests.get(ties.leader(item)):
            contest.path.items.append(item)
    return list(contests.values())


def _chains_of(slot: Slot, ordering: Ordering) -> Iterator[Chain]:
    look, words = slot.look, slot.words()
    if not words or look.atomic or look.hurried:
        return
    history, floor = look.history, slot.floor.look.read
    # Nothing in a pass that can be undone comes before a write, so its first look bounds all of them from above too.
    if floor is look.read:
        open_parts = [*look.pending, *not_after(history, floor, look.made, ordering)]
    else:
        open_parts = undecided(history, floor, history.position_of(floor), ordering)
    chains: dict[int, list[list[Part]]] = {}
    for part in open_parts:
        if any(word.holds(part) for word in words) and not (slot.taken and ordering.precedes(look.read, part[0])):
            _extend(chains.setdefault(part[1], []), part, ordering)
    for parts in (parts for in_atom in chains.values() for parts in in_atom):
        seen = max((count for count, part in enumerate(parts, 1) if slot.taken and look.has_seen(part)), default=0)
        yield Chain(slot, parts, seen)


def _extend(chains: list[list[Part]], part: Part, ordering: Ordering) -> None:
    """Only the likely chains are tried. Order that this misses costs time, since it is found again later."""
    agent = part[0].name[0][1:]
    for number, chain in enumerate(reversed(chains)):
        last = chain[-1]
        is_likely = last[0].name[0][1:] == agent or (not number and part[0].update is None)
        if is_likely and implies(part, last, ordering):
            chain.append(part)
            return
    chains.append([part])


class _Ties:
    """A union-find over slots and forks."""

    def __init__(self, contested: set[Slot]) -> None:
        self._contested = contested
        self._leaders: dict[Slot | Fork, Slot | Fork] = {}
        self._behind: dict[tuple[Watched, Pass], Slot | None] = {}

    def leader(self, item: Slot | Fork) -> Slot | Fork:
        while (above := self._leaders.get(item)) is not None:
            self._leaders[item] = self._leaders.get(above, above)  # halves the way for the next time
            item = above
        return item

    def add_fork(self, fork: Fork) -> None:
        self._tie(fork, self._slot_behind(fork.test.formula, fork.within))

    def add_branch(self, fork: Fork, branch: Path, taken: list[Slot | Fork], position: int) -> None:
        """A whole pass is one contest, since only all its looks together can hold the core."""
        paths = [branch, *branch.branches()]
        for path in paths:
            for item in path.items:
                if isinstance(item, Fork):
                    self._tie(fork, self._slot_behind(item.test.formula, item.within))
                elif item in self._contested:
                    self._tie(fork, item)
        first = min(path.repeats.look.index for path in paths if path.repeats)
        for at in range(position, -1, -1):
            item = taken[at]
            if isinstance(item, Slot):
                if item in self._contested:
                    self._tie(fork, item)
                if item.look.index <= first:
                    break

    def _tie(self, first: Slot | Fork, second: Slot | Fork | None) -> None:
        if second is not None and (one := self.leader(first)) is not (other := self.leader(second)):
            self._leaders[one] = other

    def _slot_behind(self, formula: Watched, within: Pass) -> Slot | None:
        """Ties the contested slots that a formula names, and returns one of them."""
        if (formula, within) not in self._behind:
            word = formula.observation
            if type(word) is Word:
                slot = within.slot_of(word.look)
                found: list[Slot | None] = [slot] if slot in self._contested else []
            else:
                found = [self._slot_behind(each, within) for each in formula.operands if type(each) is Watched]
            slots = [slot for slot in found if slot is not None]
            for slot in slots[1:]:
                self._tie(slot, slots[0])
            self._behind[formula, within] = slots[0] if slots else None
        return self._behind[formula, within]
