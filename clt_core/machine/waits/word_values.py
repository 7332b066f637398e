"""What one word would hold, had other writes landed."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any

from clt_core.machine.memory.history import History, land
from clt_core.machine.memory.ranges import Ranges, content_of
from clt_core.machine.waits.evaluation import ANYTHING, MOST_COMBINATIONS, Values, comparable
from clt_core.machine.waits.journal import Word
from clt_core.machine.waits.visibility import Part
from clt_core.values.content import ZEROS, cut
from clt_core.values.scalars import plain_value, to_content


def effect_of(part: Part) -> Hashable:
    """Equal for atomic updates that do the same."""
    write, atom = part
    if write.update is None or not write.update.pure:
        return part
    return write.update.name, atom, *((run.start, *run.content) for run in write.runs)


class _Effect(dict[Any, Any]):
    """What one part does to the bytes `[start, end)`: it maps their old value to their new one.

    If it `replaces` them, the old value is of no account.
    """

    __slots__ = ("_end", "_high", "_low", "_start", "_write", "replaces")

    def __init__(self, history: History, part: Part, start: int, end: int) -> None:
        write, atom = part
        low, high = history.bytes_of(atom)
        self._write, self._start, self._end = write, start, end
        self._low, self._high = max(low, start), min(high, end)
        self.replaces = write.update is None and low <= start and high >= end and write.covers(start, end)

    def __missing__(self, old: Any) -> Any:
        write, start, size = self._write, self._start, self._end - self._start
        if self.replaces and len(write.runs) == 1:
            content = cut(write.runs[0].content, start - write.runs[0].start, size)
        else:
            held = Ranges(self._end, ZEROS, write)
            held.write(start, to_content(old, size), write)
            land(write, held, self._low, self._high)
            content = content_of(held.read(start, size))
        new = self[old] = comparable(plain_value(content))
        return new


class _Effects(dict[Part, _Effect]):
    """The effect of each part of one history on the same bytes. Updates that do the same share one."""

    __slots__ = ("_alike", "_end", "_history", "_start")

    def __init__(self, history: History, start: int, end: int) -> None:
        self._history, self._start, self._end = history, start, end
        self._alike: dict[Hashable, _Effect] = {}

    def __missing__(self, part: Part) -> _Effect:
        effect = _Effect(self._history, part, self._start, self._end)
        if part[0].update is not None:
            effect = self._alike.setdefault(effect_of(part), effect)
        self[part] = effect
        return effect


class WordValues:
    """The values of one word as a function of which writes have landed, among the history's `first` to `last`."""

    def __init__(self, word: Word, first: int, last: int) -> None:
        history = self._history = word.look.history
        writes = [write for write in history.writes[first : last + 1] if write.overlaps(word.start, word.end)]
        lane = max([write.update.lane for write in writes if write.update], default=1)
        self._word, self._first = word, first
        self._start, self._end = word.start - word.start % lane, min(word.end + -word.end % lane, history.end)
        self._is_whole = (self._start, self._end) == (word.start, word.end)
        atoms = history.atoms_in(word.start, word.end)
        self.parts = [
            (write, atom) for write in writes for atom in atoms if len(atoms) == 1 or word.holds((write, atom))
        ]
        self._effects = _Effects(history, self._start, self._end)
        if len(writes) > 1:  # a counter or a progress flag, on which many waits ask about the same writes
            self._effects = history.worked_out((self._start, self._end), self._effects)

    @cached_property
    def _base(self) -> Any:
        held = self._history.before(self._first, self._start, self._end)
        return comparable(plain_value(content_of(held.read(self._start, self._end - self._start))))

    def exactly(self, landed: Container[Part]) -> Any:
        """The one value that it has if just these parts have landed."""
        later = []
        for effect in map(self._effects.__getitem__, filter(landed.__contains__, reversed(self.parts))):
            if effect.replaces:
                value = effect[0]
                break
            later.append(effect)
        else:
            value = self._base
        for effect in reversed(later):
            value = effect[value]
        return self._narrowed(value)

    def as_more_land(self, landed: set[Part], more: Iterable[Part]) -> Iterator[Any]:
        """`exactly` after each of `more` in turn. They come oldest first, and are added to `landed`."""
        newest = max([write.action for write, _ in landed], default=-1)
        for part in more:
            landed.add(part)
            effect = self._effects[part]
            yield self._narrowed(effect[0]) if effect.replaces and part[0].action > newest else self.exactly(landed)

    def is_set_by(self, part: Part) -> bool:
        """Whether the parts before this one make no difference once it has landed."""
        return self._effects[part].replaces

    def given(self, landed: Callable[[Part], bool | None]) -> Values:
        """`landed` gives None for a part that may or may not have."""
        values = {self._base}
        for part in self.parts:
            state = landed(part)
            if state is not False:
                effect = self._effects[part]
                after = {effect[0]} if effect.replaces else set(map(effect.__getitem__, values))
                values = after if state else values | after
                if len(values) > MOST_COMBINATIONS:
                    return frozenset([ANYTHING])
        return frozenset(map(self._narrowed, values))

    def _narrowed(self, value: Any) -> Any:
        """From the whole lanes around the word, to the word."""
        if self._is_whole:
            return value
        lanes, word = to_content(value, self._end - self._start), self._word
        return comparable(plain_value(cut(lanes, word.start - self._start, word.end - word.start)))
