"""Shows, from one execution, that a contest does not depend on timing; or finds the timings on which it does.

A contest is settled if everything that its looks may see either repeats a pass that was seen to be idle, or takes the
same path having seen at least the same writes; and if it does not repeat once all that can land has landed.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from clt_core.machine.order.happens_before import Ordering
from clt_core.machine.waits.contests import Chain, Contest
from clt_core.machine.waits.evaluation import Evaluation, Results, Values, comparable
from clt_core.machine.waits.journal import Word
from clt_core.machine.waits.paths import Fork, Pass, Path, Slot
from clt_core.machine.waits.visibility import Part, implies
from clt_core.machine.waits.word_values import WordValues, effect_of
from clt_core.values.watched import Watched, leaves_of

_FEW_VIEWS = 8  # up to so many are simply tried, without first reasoning about them all at once
_MOST_VIEWS = 4096

View = tuple[int, ...]
"""How many parts of each chain have landed."""

Bounds = list[tuple[int, int]]
"""The least and the most, for each chain."""


class Ending(NamedTuple):
    """Where a view leads: to the end of `path`, or off the tree, at `fork` with `value`."""

    path: Path
    fork: Fork | None = None
    value: Any = None

    @property
    def repeats(self) -> Slot | None:
        return self.path.repeats if self.fork is None else None


class Rival(NamedTuple):
    """A timing that must be explored: the parts that each of these slots sees."""

    kind: Literal["another path", "other writes", "overwritten"]
    sees: dict[Slot, list[Part]]
    fork: Fork | None
    changed: list[tuple[Chain, int]]  # the chains that differ from this execution, with their counts


class Verdict(NamedTuple):
    rivals: list[Rival]
    complete: bool  # False if there are too many views, and the rivals are only a sample


class Judge:
    """Owns the search over the views of one contest. It gives up once it has evaluated `most_work` operations."""

    def __init__(self, contest: Contest, ordering: Ordering, most_work: int) -> None:
        self._most_work = most_work
        self._path, self._chains, self._ordering = contest.path, contest.chains, ordering
        self._seen: View = tuple(chain.seen for chain in contest.chains)
        self._most: View = tuple(len(chain.parts) for chain in contest.chains)
        self._places: dict[Slot, dict[Part, tuple[int, int]]] = {}  # the chain of each part, and its position there
        for number, chain in enumerate(contest.chains):
            places = self._places.setdefault(chain.slot, {})
            places.update((part, (number, position)) for position, part in enumerate(chain.parts))
        self._values: dict[tuple[Slot, int, int], WordValues] = {}
        self._results: Results = {}
        self._needs: dict[tuple[int, int], list[tuple[int, int]]] = {}
        self.work = 0

    def verdict(self) -> Verdict:
        views = math.prod(most + 1 for most in self._most)
        if self._most_work <= 0:
            return Verdict([], complete=False)
        if views > _FEW_VIEWS and self._is_settled_at_once():
            return Verdict([], complete=True)
        if views <= _MOST_VIEWS:
            every = itertools.product(*(range(most + 1) for most in self._most))
            rivals = list(self._rivals(sorted(every, key=sum)))
        else:
            rivals = list(self._rivals(self._sample()))
        return Verdict(rivals, complete=views <= _MOST_VIEWS and self.work <= self._most_work)

    def seen_by_slot(self) -> dict[Slot, list[Part]]:
        return self._parts_in(self._seen, [slot for slot in self._places if slot.taken])

    def _is_settled_at_once(self) -> bool:
        """The same conditions, on sets of views. This is what lets a wait for hundreds of writes be settled."""
        everything = [(0, most) for most in self._most]
        alike: set[object] = set()
        for number, chain in enumerate(self._chains):
            key = (chain.slot, chain.seen, *map(effect_of, chain.parts))
            if chain.seen and key not in alike:
                alike.add(key)
                short = [*everything[:number], (0, chain.seen - 1), *everything[number + 1 :]]
                if self.work > self._most_work or not all(ending.repeats for ending in self._narrow_endings(short)):
                    return False
        later = list(zip(self._seen, self._most))
        endings = self._narrow_endings(later)
        if any(ending.fork for ending in endings):
            return False
        first = max((ending.repeats.look.index for ending in endings if ending.repeats), default=None)
        if first is None:
            return True
        at_last = [
            (most if chain.slot.look.index >= first else seen, most) for chain, (seen, most) in zip(self._chains, later)
        ]
        return not any(ending.repeats for ending in self._endings(at_last))

    def _narrow_endings(self, bounds: Bounds) -> set[Ending]:
        """`_endings`, without those that need two tests of one flag to disagree.

        Such a pair is what a compiler makes of a loop that stops at the first missing flag and then asks why it ended.
        The bounds of that flag are halved until the tests agree. At any other way off the tree, the search stops.
        """
        endings: set[Ending] = set()
        pending = [bounds]
        while pending:
            bounds = pending.pop()
            found = self._endings(bounds)
            behind = [self._open_chains(ending.fork, bounds) for ending in found if ending.fork]
            if not behind:
                endings |= found
            elif self.work > self._most_work or any(len(numbers) != 1 for numbers in behind):
                return found
            else:
                number = min(map(min, behind))
                least, most = bounds[number]
                middle = (least + most) // 2
                pending += [
                    [*bounds[:number], half, *bounds[number + 1 :]] for half in ((least, middle), (middle + 1, most))
                ]
        return endings

    def _open_chains(self, fork: Fork, bounds: Bounds) -> set[int]:
        """Those on which the test depends, and whose count the bounds leave open."""
        numbers: set[int] = set()
        for leaf in leaves_of(fork.test.formula):
            word = leaf.observation
            if type(word) is Word and (slot := fork.within.slot_of(word.look)) in self._places:
                numbers.update(number for part, (number, _) in self._places[slot].items() if word.holds(part))
        return {number for number in numbers if bounds[number][0] < bounds[number][1]}

    def _sample(self) -> Iterator[View]:
        """Everything landed; one chain short or ahead; and one short with all the others ahead."""
        yield self._most
        for start in (self._seen, self._most):
            for number, (seen, most) in enumerate(zip(self._seen, self._most)):
                for count in dict.fromkeys((max(seen - 1, 0), 0, min(seen + 1, most), most)):
                    yield (*start[:number], count, *start[number + 1 :])

    def _rivals(self, views: Iterable[View]) -> Iterator[Rival]:
        """Of the views that end alike, only the least: the execution that explores one goes on to find the rest."""
        least: dict[Ending, list[View]] = {}
        for view in views:
            if self.work > self._most_work:
                return
            if view == self._seen or not self._is_possible(view):
                continue
            reached: list[Slot] = []
            (ending,) = self._endings([(count, count) for count in view], reached)
            kind = self._kind_of(view, ending)
            counts = tuple(count if chain.slot in reached else 0 for chain, count in zip(self._chains, view))
            found = least.setdefault(ending, [])
            if kind and not any(all(old <= new for old, new in zip(other, counts)) for other in found):
                found.append(counts)
                changed = [(c, count) for c, count in zip(self._chains, view) if c.slot in reached and count != c.seen]
                yield Rival(kind, self._parts_in(view, reached), ending.fork, changed)

    def _kind_of(self, view: View, ending: Ending) -> Literal["another path", "other writes", "overwritten"] | None:
        if ending.fork is not None:
            return "another path"
        if ending.repeats is None:
            return "other writes" if any(count < seen for count, seen in zip(view, self._seen)) else None
        first = ending.repeats.look.index
        waits_on = (
            count == most
            for chain, count, most in zip(self._chains, view, self._most)
            if chain.slot.look.index >= first
        )
        return "overwritten" if all(waits_on) else None

    def _parts_in(self, view: View, slots: list[Slot]) -> dict[Slot, list[Part]]:
        sees: dict[Slot, list[Part]] = {slot: [] for slot in slots}
        for chain, count in zip(self._chains, view):
            if chain.slot in sees:
                sees[chain.slot] += chain.parts[:count]
        return sees

    def _is_possible(self, view: View) -> bool:
        return all(
            view[other] >= needed
            for number, count in enumerate(view)
            if count
            for other, needed in self._implied_by(number, count)
        )

    def _implied_by(self, number: int, count: int) -> list[tuple[int, int]]:
        """What the other chains must show, if this one shows so many."""
        if (number, count) not in self._needs:
            chain, needs = self._chains[number], []
            part = chain.parts[count - 1]
            for other, later in enumerate(self._chains):
                if other != number and self._must_agree(chain, later):
                    implied = (at for at, each in enumerate(later.parts, 1) if implies(part, each, self._ordering))
                    needs.append((other, max(implied, default=0)))
            self._needs[number, count] = [need for need in needs if need[1]]
            self.work += len(self._chains)
        return self._needs[number, count]

    def _must_agree(self, first: Chain, second: Chain) -> bool:
        if first.slot is second.slot:
            return first.parts[0][1] == second.parts[0][1]
        if first.slot.look.index >= second.slot.look.index:
            return False
        if second.slot.taken:
            return first.slot.taken and self._ordering.precedes(first.slot.look.read, second.slot.look.read)
        return first.slot.taken or second.slot.look.read.action > first.slot.look.read.action

    def _endings(self, bounds: Bounds, reached: list[Slot] | None = None) -> set[Ending]:
        """Every ending that a view within these bounds can have, and perhaps more."""
        evaluations: dict[Pass, Evaluation] = {}
        endings: set[Ending] = set()
        paths = [self._path]
        while paths:
            path = paths.pop()
            for item in path.items:
                if isinstance(item, Slot):
                    if reached is not None and item in self._places:
                        reached.append(item)
                    continue
                if item.within not in evaluations:
                    leaf_values = functools.partial(self._leaf_values, bounds, item.within)
                    evaluations[item.within] = Evaluation(leaf_values, self._results)
                values = evaluations[item.within].differs(item.test.formula)
                if values is not None:
                    own = comparable(item.test.formula.value)
                    paths += [item.others[value] for value in values if value in item.others]
                    endings.update(Ending(path, item, value) for value in values - {own} - item.others.keys())
                    if own not in values:
                        break
            else:
                endings.add(Ending(path))
        self.work += sum(evaluation.work for evaluation in evaluations.values())
        return endings

    def _leaf_values(self, bounds: Bounds, within: Pass, leaf: Watched) -> Values | None:
        word = leaf.observation
        slot = within.slot_of(word.look) if type(word) is Word else None
        if slot is None or slot not in self._places:
            return None
        assert type(word) is Word
        word.value()
        places, floor = self._places[slot], slot.floor.look.read.action
        if (slot, word.start, word.end) not in self._values:
            history = word.look.history
            positions = [history.position_of(write) for write, _ in places]
            last = max(*positions, history.position_of(slot.floor.look.read))
            self._values[slot, word.start, word.end] = WordValues(word, min(positions), last)

        def landed(part: Part) -> bool | None:
            if part not in places:
                return part[0].action < floor
            number, position = places[part]
            least, most = bounds[number]
            return True if position < least else False if position >= most else None

        values = self._values[slot, word.start, word.end].given(landed)
        self.work += len(places) * len(values)
        return values
