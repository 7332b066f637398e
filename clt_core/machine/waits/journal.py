"""What one core's execution depends on: its looks at shared memory, and the tests that it made of what it saw."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import TypeAlias

import attrs

from clt_core.evaluator.contract import Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.history import History
from clt_core.machine.memory.ranges import Cell, clip, content_of
from clt_core.machine.memory.writes import Write
from clt_core.machine.order.happens_before import Landing, Moment, Operation
from clt_core.machine.order.pipes import Pipes
from clt_core.machine.record.edges import Edge
from clt_core.machine.record.sites import LoopSite, site_info
from clt_core.machine.waits.visibility import Part
from clt_core.values.content import Content, Traced, has_bytes
from clt_core.values.scalars import plain_value
from clt_core.values.watched import Scalar, Unknown, Watched, as_scalar, leaves_of, newly_steering, pin


class Look:
    """A read of global bytes that have known values, and so may be a flag. It is the provenance of those bytes."""

    __slots__ = (
        "atomic", "buffer", "cached", "cells", "effects", "history", "hurried", "idle_passes", "index", "is_undone",
        "journal", "made", "offset", "pending", "position", "read", "repeats", "shown", "site", "steers", "words",
        "write",
    )  # fmt: skip

    depth = 0
    read: Operation
    index: int  # among the core's reads, not counting those of undone passes
    position: int  # of its action in the core's log
    effects: int  # the global writes and signals that the core had made
    made: int  # how many of the history's writes had been made
    pending: list[Part]  # those of them that it need not have seen
    shown: Set[Part]  # those of `pending` that it did see
    cells: list[Cell[Write]]  # what it saw

    def __init__(self, journal: Journal, site: Site, buffer: Buffer, offset: int, history: History) -> None:
        self.journal, self.site, self.buffer, self.offset, self.history = journal, site, buffer, offset, history
        self.words: dict[tuple[int, int], Word] = {}
        self.idle_passes: Sequence[IdlePass] = ()  # that began in the state in which this look is made
        self.repeats = 0  # how often in a row the core has read these bytes before, with nothing done in between
        self.steers = False
        self.is_undone = False
        self.cached = False
        self.hurried = False  # its wait has been made to run out of time, whatever it might see
        self.atomic = ""  # the operation, if it is the read of an atomic update
        self.write: Write | None = None  # of that update, if it changed the word

    def forget(self) -> None:
        """Nothing will use this look again. Its parts refer to each other, and the cycle collector is off."""
        for word in self.words.values():
            word.leaf.observation = None
        self.words.clear()

    def has_seen(self, part: Part) -> bool:
        return part in self.shown or (part[0].action < self.read.action and part not in self.pending)

    def seen_among(self, parts: Iterable[Part]) -> set[Part]:
        unseen, shown, action = set(self.pending), self.shown, self.read.action
        return {part for part in parts if part in shown or (part not in unseen and part[0].action < action)}

    def steering_words(self) -> list[Word]:
        return [word for word in self.words.values() if word.steers]

    def traced(self, offset: int, content: Content) -> Content:
        """`content`, which it fetched from `offset`, with its provenance."""
        result: Content = []
        for source, start, size in content:
            result.append((Traced(source, self, offset - start) if has_bytes(source) else source, start, size))
            offset += size
        return result

    def scalar(self, position: int, size: int, value: int | Unknown) -> Scalar:
        leaf = self._word(position, size).leaf
        leaf.value = value
        return value if leaf.closed else as_scalar(leaf)

    def pin(self, position: int, size: int, *, close: bool) -> None:
        pin(self._word(position, size).leaf, close=close)

    def _word(self, start: int, size: int) -> Word:
        word = self.words.get((start, size))
        if word is None:
            word = self.words[start, size] = Word(self, start, start + size)
        return word


class Word:
    """Bytes of a look that the kernel has taken as one value. They `steer` once they have helped decide a branch."""

    __slots__ = ("end", "leaf", "look", "loops", "start", "steers")

    def __init__(self, look: Look, start: int, end: int) -> None:
        self.look, self.start, self.end = look, start, end
        self.leaf = Watched(None, self)  # a word that is only copied may be long, so it gets its value when needed
        self.steers = False
        self.loops: tuple[LoopSite, ...] = ()  # around its look, that its first branch can leave

    def pinned(self, leaf: Watched) -> None:
        self.look.journal.pinned(self)

    def compared(self, comparison: Watched) -> bool:
        return self.look.journal.compared(comparison)

    def is_certain(self) -> bool:
        look = self.look
        return not (look.pending or look.atomic or site_info(look.site).loops)

    def cells(self) -> list[Cell[Write]]:
        return clip(self.look.cells, self.start, self.end)

    def value(self) -> int | Unknown:
        if self.leaf.value is None:
            self.leaf.value = plain_value(content_of(self.cells()))
        value: int | Unknown = self.leaf.value
        return value

    def holds(self, part: Part) -> bool:
        start, end = self.look.history.bytes_of(part[1])
        start, end = start if start > self.start else self.start, end if end < self.end else self.end
        return start < end and part[0].overlaps(start, end)

    def sources(self) -> list[Part]:
        """The pending parts that make up its value: the newest plain ones, and the atomic updates on top of them."""
        look = self.look
        if not look.shown:
            return []
        shown = [  # the cheapest tests first
            part
            for part in filter(look.shown.__contains__, look.pending)
            if part[0].overlaps(self.start, self.end) and self.holds(part)
        ]
        for index in range(len(shown) - 1, 0, -1):
            if shown[index][0].update is None and shown[index][0].covers(self.start, self.end):
                return [part for at, part in enumerate(shown) if at >= index or part[0] is shown[index][0]]
        return shown


@attrs.define(eq=False)
class ClockReading:
    """One reading of the cycle counter. It `sleeps` if its loop does nothing but wait for time to pass."""

    index: int
    site: Site
    position: int  # the length of the core's log
    sleeps: bool = False

    def pinned(self, leaf: Watched) -> None:
        """A time stamp that is stored or printed decides nothing."""

    def compared(self, comparison: Watched) -> bool:
        return False

    def is_certain(self) -> bool:
        return False


class Test:
    """The execution went on as it did because `formula` had its value: at a branch, or with no `site`, as a pin."""

    __slots__ = ("formula", "site")

    def __init__(self, formula: Watched, site: Site | None) -> None:
        self.formula, self.site = formula, site

    def latest_clock(self) -> ClockReading | None:
        readings = (leaf.observation for leaf in leaves_of(self.formula))
        return max((each for each in readings if type(each) is ClockReading), key=lambda each: each.index, default=None)


Event: TypeAlias = Look | Test


@attrs.define(eq=False)
class IdlePass:
    """A pass of a loop, from a look back to that look, after which the core was in the same state as before."""

    anchor: Look
    events: list[Event]
    actions: Sequence[int]
    end: Edge  # what the next pass started after
    timed: bool  # but for a count or the clock, which can end the loop
    tally: bool  # but for a count that the kernel goes on to use
    kept: bool = False  # it stays in the trace


class Journal:
    """Owns a core's list of events, and lets the core learn of the writes behind each word that steers."""

    def __init__(self, pipes: Pipes, steering_sites: set[Site]) -> None:
        self._pipes, self._steering_sites = pipes, steering_sites
        self.events: list[Event] = []
        self.tests = 0  # of undone passes too
        self._carried: dict[Write, list[Word]] = {}  # the words behind what the core has written to global memory
        self._copying_to: Write | None = None
        self._polled: set[Site] = set()
        self._learnt_at: list[tuple[int, Word]] = []

    def tested(self, condition: Watched, site: Site) -> None:
        self.events.append(Test(condition, site))
        self.tests += 1
        for leaf in newly_steering(condition):
            if type(leaf.observation) is Word:
                word = leaf.observation
                if site.point is not None and site.point.can_leave:
                    around = site_info(word.look.site).loops
                    word.loops = tuple(
                        key for key in around if key[0] is site.caller and key[1] in site.point.can_leave
                    )
                self._steer(word)

    def pinned(self, word: Word) -> None:
        self.events.append(Test(word.leaf, None))
        if self._copying_to is not None:
            self._carried.setdefault(self._copying_to, []).append(word)
        if word.look.atomic or word.look.site in self._polled:
            self._steer(word)

    def compared(self, comparison: Watched) -> bool:
        """The kernel computes with a comparison's outcome. Where that is known, it steers as a branch on it would."""
        words = [leaf.observation for leaf in leaves_of(comparison)]
        if type(comparison.value) is not int or any(type(word) is not Word for word in words):
            return False
        self.events.append(Test(comparison, None))
        for leaf in newly_steering(comparison):
            assert type(leaf.observation) is Word
            self._steer(leaf.observation)
        return True

    @contextlib.contextmanager
    def copying_to(self, write: Write) -> Iterator[None]:
        """The words that are pinned meanwhile go into `write`. They still steer, if the core goes on to test it."""
        self._copying_to = write
        yield
        self._copying_to = None

    def spun_on(self, looks: Iterable[Look]) -> None:
        """An idle pass uses what these read, though no branch was seen to: a handler has dropped the provenance."""
        for look in looks:
            if not look.steers and any(word.leaf.closed for word in look.words.values()):
                self._polled.add(look.site)
                self._steering_sites.add(look.site)

    def rewind(self, position: int, index: int) -> list[Event]:
        """Takes out the events from `position` on, which begin with the look `index`. Earlier looks keep their part."""
        taken, self.events[position:] = self.events[position:], []
        events: list[Event] = []
        for event in taken:
            is_earlier = type(event) is Test and event.site is None and _only_before(event.formula, index)
            (self.events if is_earlier else events).append(event)
        again = []
        while self._learnt_at and self._learnt_at[-1][0] > position:
            again.append(self._learnt_at.pop()[1])
        for word in again:
            if word.look.index < index:
                self._learn(word)
        return events

    def _steer(self, word: Word) -> None:
        if not word.steers:
            word.steers = word.look.steers = True
            self._steering_sites.add(word.look.site)
            word.value()
            self._learn(word)
            for cell in word.cells() if self._carried else ():
                for origin in self._carried.get(cell[4], ()):
                    self._steer(origin)

    def _learn(self, word: Word) -> None:
        if sources := word.sources():
            moments = moments_of(sources)
            self._pipes.learn(moments)
            self._learnt_at.append((len(self.events), word))
            if word.look.write is not None:  # the update itself comes after what it read
                self._pipes.precede(word.look.write, moments)


def _only_before(formula: Watched, index: int) -> bool:
    """Whether it names only words of looks before the look `index`."""
    return all(type(word := leaf.observation) is Word and word.look.index < index for leaf in leaves_of(formula))


def moments_of(parts: Iterable[Part]) -> list[Moment]:
    """A flag vouches for its own atom and for what happened before its write, not for the rest of that write."""
    atoms: dict[Write, set[int]] = {}
    for write, atom in parts:
        atoms.setdefault(write, set()).add(atom)
    return [write if len(seen) == write.atoms else Landing(write, frozenset(seen)) for write, seen in atoms.items()]


def looks_in(events: Iterable[Event]) -> list[Look]:
    return [event for event in events if type(event) is Look]
