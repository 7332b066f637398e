"""What a core has seen of global memory: its reads, the words it took from them, and each word's history."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from clt_core.evaluator.contract import Loop, Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.memory.ranges import Cell, content_of
from clt_core.machine.order.ordering import Moment, Ordering, Write, seen_in_earlier_launch
from clt_core.values.content import Concrete, Fill
from clt_core.values.scalars import from_content

LoopKey = tuple[Site, Loop]
Replay = Callable[[int], int]
_MOST_SHARES = 64  # a word has no more bits to give its producers


class Read:
    """One read of global memory. `writes` are those whose known bytes it got: empty for plain payload."""

    __slots__ = (
        "buffer", "cached", "epoch", "flags", "fruitless", "in_fruitless_pass", "length", "moment", "offset",
        "position", "repeats", "sightings", "signature", "site", "tests", "updates", "vain_waits", "waited", "writes",
    )  # fmt: skip

    def __init__(
        self,
        moment: Moment,
        site: Site,
        buffer: Buffer,
        offset: int,
        length: int,
        cells: list[Cell[Write]],
        position: int,
    ) -> None:
        self.moment = moment
        self.site = site
        self.buffer = buffer
        self.offset = offset
        self.length = length
        self.position = position  # in the core's log
        self.writes = [cell[4] for cell in cells if type(cell[2]) is Concrete or type(cell[2]) is Fill]
        self.cached = False
        self.updates = False  # it is the read of an atomic update
        self.sightings: dict[Any, Sighting] = {}
        self.flags: dict[Word, None] | None = None  # its words that have decided a loop, in this pass or before
        self.epoch = 0  # how many global writes its core had made
        self.repeats = False  # the pass before made the same read
        self.in_fruitless_pass = False  # as judged at the pass's first read
        self.waited = False
        self.vain_waits = 0  # how often in a row this wait has passed with nothing done in between
        self.signature: tuple[Any, ...] = ()
        self.fruitless: array[int] | None = None  # actions of the passes that led up to this one
        self.tests: dict[Site, tuple[Replay, bool]] | None = None  # the loop's exits, and the condition that stays


class Word:
    """One core's view of a flag: its writes in order, from the oldest that the core could still see."""

    __slots__ = (
        "actions",
        "buffer",
        "depended",
        "index",
        "offset",
        "parts",
        "size",
        "step",
        "stepped_to",
        "values",
        "writes",
    )

    def __init__(self, buffer: Buffer, offset: int, size: int) -> None:
        self.buffer, self.offset, self.size = buffer, offset, size
        self.writes: list[Write] = []
        self.actions: list[int] = []
        self.values: list[int | None] = []
        self.parts: dict[Write, list[Write]] = {}  # all the writers of a value that has several
        self.index = 0
        self.depended = -1  # the last index that a wait has already depended on
        self.stepped_to = -1
        self.step = False  # the next look moves on by one write

    def refresh(self, stop: Callable[[Write], bool] | None = None) -> None:
        fresh = []
        for write, cells in self.buffer.history(self.offset, self.size):
            if self.writes and write is self.writes[-1]:
                break
            value = from_content(content_of(cells))
            if len(cells) > 1:
                self.parts[write] = [cell[4] for cell in cells]
            fresh.append((write, value if type(value) is int else None))
            if stop and stop(write):
                break
        for write, bits in reversed(fresh):
            self.writes.append(write)
            self.actions.append(write.action)
            self.values.append(bits)

    def has_news(self) -> bool:
        self.refresh()
        values = self.values
        return any(values[later] != values[self.index] for later in range(self.index + 1, len(values)))

    def upcoming(self) -> int:
        """The action of the write that the next look will show, at the least."""
        return self.actions[min(self.index + self.step, len(self.actions) - 1)]

    def look(self, moment: Moment, ordering: Ordering, floor: int) -> int:
        """Move to what a read at `moment` sees; writes up to action `floor` have landed. Returns the newest index."""
        if self.writes:
            self.refresh()
        else:
            self.refresh(_BackToVisible(moment, ordering))
        newest = bisect_right(self.actions, moment.action - 1) - 1
        index = self.index + self.step
        self.stepped_to = index if self.step else self.stepped_to
        self.step = False
        if index < newest:
            index = max(index, bisect_right(self.actions, floor) - 1)
            # A later write by another core cannot be known to this one.
            known = moment.learnt.latest if moment.learnt else -1
            for later in range(newest, index, -1):
                write = self.writes[later]
                if (write.action <= known or write.instance == moment.instance) and ordering.precedes(write, moment):
                    index = later
                    break
            while index < newest and self.values[index] is None:
                index += 1
        self.index = max(0, min(index, newest))
        return newest

    def releasing(self, index: int) -> list[Write]:
        """The write at `index`, with the atomic updates since the last plain store that no wait has depended on.

        A word that is put together from several writes depends on them all.
        """
        first, depended = index, self.depended
        if self.writes[index].atomic and self._unequal_additions(index):  # an earlier wait may not have needed them
            depended = min(depended, max(index - _MOST_SHARES, -1))
        while self.writes[first].atomic and first - 1 > depended and self.writes[first - 1].atomic:
            first -= 1
        self.depended = max(self.depended, index)
        return list(dict.fromkeys(self.writes[first : index + 1] + self.parts.get(self.writes[index], [])))

    def _unequal_additions(self, index: int) -> bool:
        recent = range(max(index - _MOST_SHARES, 0) + 1, index + 1)
        steps = [(self.values[at - 1], self.values[at]) for at in recent if self.writes[at].atomic]
        return len({after - before for before, after in steps if before is not None and after is not None}) > 1


class _BackToVisible:
    """Stops a walk through history at the newest write that precedes a moment, but not amid a counter's updates."""

    def __init__(self, moment: Moment, ordering: Ordering) -> None:
        self._moment, self._ordering, self._found = moment, ordering, False

    def __call__(self, write: Write) -> bool:
        self._found = self._found or self._ordering.precedes(write, self._moment)
        return self._found and (not write.atomic or seen_in_earlier_launch(write, self._moment))


class Sighting:
    """A value that the scalar pipe took from a read: one word of it, or something computed from all of it."""

    __slots__ = (
        "around", "behind", "could_exit", "decided_at", "index", "left", "loops", "open", "outvoted", "path", "read",
        "site", "superseded", "value", "weighed", "word",
    )  # fmt: skip

    def __init__(self, read: Read, site: Site, around: tuple[LoopKey, ...], word: Word | None, value: int) -> None:
        self.open = True
        self.read = read
        self.site = site
        self.around = around
        self.left = 0  # how many of `around` control has left since
        self.word = word
        self.index = word.index if word else 0
        self.value = value
        self.behind = False  # memory already held a newer value
        self.loops: set[LoopKey] = set()  # that it decides and that are still running
        self.path: dict[Site, tuple[Replay | None, int]] = {}  # the branches on it, and the way they first went
        self.decided_at = -1  # the length of the core's log at its first deciding branch
        self.could_exit = False  # another value of it alone would have ended the loop
        self.superseded = False  # the same bytes were read again before anything branched on it
        self.weighed = False
        self.outvoted = False  # another flag, not this one, is what holds the loop

    @property
    def span(self) -> tuple[int, int]:
        return (self.word.offset, self.word.size) if self.word else (self.read.offset, self.read.length)

    def has_news(self) -> bool:
        if self.word:
            return self.word.has_news()
        read = self.read
        return any(seen.has_news() for seen in read.sightings.values() if seen.word) or any(
            cell[4].action > read.moment.action for cell in read.buffer.read(read.offset, read.length)
        )

    def releasing(self) -> list[Write]:
        if self.word:
            return self.word.releasing(self.index)
        found = dict.fromkeys(self.read.writes)
        pending = [write for write in found if write.atomic]
        start, end = self.read.offset, self.read.offset + self.read.length
        while pending:
            for low, high, _, _, earlier in pending.pop().before or ():
                if earlier.atomic and low < end and high > start and earlier not in found:
                    found[earlier] = None
                    pending.append(earlier)
        return list(found)
