"""All that one execution shows of a core's decisions, as a tree: the path it took, and its idle passes as branches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from clt_core.machine.waits.evaluation import comparable
from clt_core.machine.waits.journal import Event, IdlePass, Look, Test, Word


@attrs.define(eq=False)
class Slot:
    """One read in the tree. Passes that begin in one state make the same read, so several `looks` can stand for it.

    `floor` is the slot at which the outermost pass through it begins: whatever was known there has surely landed.
    """

    looks: list[Look]
    taken: bool  # it lies on the path that the execution took, and `looks[0]` is the look that it made there
    floor: Slot = attrs.Factory(lambda self: self, takes_self=True)
    idle_passes: list[IdlePass] = attrs.field(factory=list)

    @property
    def look(self) -> Look:
        return self.looks[0]

    def words(self) -> list[Word]:
        """Those on which the path depends. A read that steers nothing has none: it must not race at all."""
        if not any(look.steers for look in self.looks):
            return []
        return [word for look in self.looks for word in look.words.values() if word.steers or word.leaf.pinned]


@attrs.define(eq=False)
class Pass:
    """Which slot each look of one pass stands for. A pass's formulas also name looks from before it."""

    before: Pass | None
    slots: dict[Look, Slot] = attrs.field(factory=dict)

    def slot_of(self, look: Look) -> Slot | None:
        return self.slots.get(look) or (self.before.slot_of(look) if self.before else None)


@attrs.define(eq=False)
class Fork:
    """A test, and the paths that other values of its formula are known to take."""

    test: Test
    within: Pass
    others: dict[Any, Path] = attrs.field(factory=dict)


@attrs.define(eq=False)
class Path:
    """It ends back at the slot `repeats`, or if that is None it is the path that the execution took."""

    items: list[Slot | Fork]
    repeats: Slot | None = None

    def branches(self) -> Iterator[Path]:
        for item in self.items:
            if type(item) is Fork:
                for path in item.others.values():
                    yield path
                    yield from path.branches()


def decision_tree(events: list[Event], *, reads_clock: bool) -> Path:
    return _Builder(reads_clock).path(events, Pass(None), None)


class _Builder:
    def __init__(self, reads_clock: bool) -> None:
        self._reads_clock = reads_clock

    def path(self, events: list[Event], within: Pass, repeats: Slot | None) -> Path:
        path = Path([], repeats)
        for event in self._without_sleeps(events):
            if isinstance(event, Look):
                slot = within.slots[event] = Slot([event], taken=repeats is None)
                slot.floor = repeats.floor if repeats else slot
                path.items.append(slot)
            else:
                path.items.append(Fork(event, within))
        for position, item in enumerate(path.items):
            if type(item) is Slot:
                for idle in item.look.idle_passes:
                    self._graft(path, position, idle, within)
        return path

    def _graft(self, path: Path, position: int, idle: IdlePass, before: Pass) -> None:
        """Follows an idle pass through the tree, and adds what is left of it where it first goes another way."""
        anchor, within = path.items[position], Pass(before)
        assert type(anchor) is Slot
        anchor.idle_passes.append(idle)
        events = self._without_sleeps(idle.events)
        inner: list[tuple[Path, int, IdlePass]] = []
        for number, event in enumerate(events):
            item = path.items[position] if position < len(path.items) else None
            if type(item) is Slot and isinstance(event, Look) and _same_read(item.look, event):
                within.slots[event] = item
                item.looks.append(event)
                if anchor.floor.look.index < item.floor.look.index:
                    item.floor = anchor.floor
                inner += [(path, position, each) for each in event.idle_passes if number]
            elif type(item) is Fork and isinstance(event, Test) and item.test.site is event.site:
                value = _outcome(event)
                if value != _outcome(item.test):
                    if value not in item.others:
                        item.others[value] = self.path(events[number + 1 :], within, anchor)
                        break
                    path, position = item.others[value], -1
            else:
                break  # the pass teaches nothing, so whatever would take it is explored
            position += 1
        for where in inner:
            self._graft(*where, within)

    def _without_sleeps(self, events: list[Event]) -> list[Event]:
        if not self._reads_clock:
            return events
        return [
            event
            for event in events
            if isinstance(event, Look) or (reading := event.latest_clock()) is None or not reading.sleeps
        ]


def _same_read(first: Look, second: Look) -> bool:
    return first.site is second.site and first.history is second.history and first.offset == second.offset


def _outcome(test: Test) -> Any:
    word = test.formula.observation
    return comparable(word.value() if type(word) is Word else test.formula.value)
