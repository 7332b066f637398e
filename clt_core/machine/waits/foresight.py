"""Leaves out the idle pass of a simple wait, which is nearly half of what a wait costs.

Once one core has made an idle pass of a `PlainLoop`, later waits at that site apply the loop's test straight to the
values of their flag, and sleep until one would end the loop. Their first pass is then their last. That pass is also the
guard: it must do just what the idle pass did, leave the core as it was, and make a test that agrees on every value that
was passed over. If it does not, or is never made, the execution starts again without foresight.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from clt_core.evaluator.contract import Site
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.memory.writes import Write
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.waits.checkpoints import Checkpoint
from clt_core.machine.waits.evaluation import Retest
from clt_core.machine.waits.journal import Event, Look, Test
from clt_core.machine.waits.visibility import Part
from clt_core.values.content import cut
from clt_core.values.scalars import plain_value


class Misjudged(Exception):
    """A pass was left out that may not have been idle."""


class Poll(NamedTuple):
    """A pass that makes one look, and tests one word of it once."""

    offset: int  # of the word, in the look
    size: int
    stamps: list[int]  # of its actions after the look, which itself may be local or remote
    branch: Site
    repeats_on: int  # this outcome of the test


def poll_of(events: list[Event], actions: Sequence[int], recorder: Recorder, *, repeated: bool) -> Poll | None:
    """What a pass did, if it was that simple."""
    if len(events) != 2:
        return None
    look, test = events
    if type(look) is not Look or type(test) is not Test or test.site is None or len(look.words) != 1 or look.atomic:
        return None
    ((start, size),) = look.words
    stamps, outcome = recorder.stamps_of(actions[1:]), test.formula.value
    return Poll(start - look.offset, size, stamps, test.site, outcome if repeated else 1 - outcome)


class Forecast:
    """Owns the search for the first write that ends one wait. It gives up on anything but whole, known values."""

    __slots__ = ("_end", "_failed", "_look", "_next", "_repeats", "_start", "checkpoint", "poll", "release")

    def __init__(self, poll: Poll, look: Look, checkpoint: Checkpoint, repeats: Callable[[int], bool]) -> None:
        self.poll, self._look, self.checkpoint, self._repeats = poll, look, checkpoint, repeats
        self._start = look.offset + poll.offset
        self._end = self._start + poll.size
        self._next = 0  # of the history's writes
        self._failed: set[int] = set()
        self.release: Part | None = None

    def first_pass_fails(self, pending: list[Part]) -> bool:
        """On the oldest value that the look may see, which is the one before the `pending` parts."""
        history = self._look.history
        self._next = len(history.writes) - len(pending)
        if history.only_atom is None or [write for write, _ in pending] != history.writes[self._next :]:
            return False
        if not history.start <= self._start < self._end <= history.end:
            return False
        return self._judge(plain_value(content_of(history.cells_before(self._next, self._start, self._end)))) is True

    def must_sleep(self) -> bool:
        """Goes through the writes that are new. Once this is False, `release` is set unless the search has given up."""
        history = self._look.history
        assert history.only_atom is not None
        for write in history.writes[self._next :]:
            self._next += 1
            if write.overlaps(self._start, self._end) and (repeats := self._judge(self._value_of(write))) is not True:
                self.release = None if repeats is None else (write, history.only_atom)
                return False
        return True

    def _value_of(self, write: Write) -> object:
        if write.update is not None or len(write.runs) > 1 or not write.covers(self._start, self._end):
            return None
        start, _, content = write.runs[0]
        return plain_value(cut(content, self._start - start, self.poll.size))

    def _judge(self, value: object) -> bool | None:
        """Whether the loop repeats on this value, if that can be told."""
        try:
            repeats = self._repeats(value) if type(value) is int else None
        except ArithmeticError:
            return None
        if repeats and type(value) is int:
            self._failed.add(value)
        return repeats

    def agrees_with(self, events: list[Event]) -> bool:
        """Whether the kernel's own test, which has just ended the loop, would have repeated it on each old value."""
        (word,) = self._look.words.values()
        retest = Retest([event for event in events if type(event) is Test], [word.leaf])
        return all(retest.goes_another_way({word.leaf: value}) for value in self._failed)
