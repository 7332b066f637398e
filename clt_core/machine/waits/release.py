"""Finds the oldest writes that would make a fruitless pass go another way."""

from __future__ import annotations

from functools import cached_property
from itertools import filterfalse
from typing import Any

from clt_core.machine.memory.history import History
from clt_core.machine.waits.evaluation import Retest
from clt_core.machine.waits.journal import Event, Test, Word, looks_in
from clt_core.machine.waits.visibility import Part
from clt_core.machine.waits.word_values import WordValues
from clt_core.values.watched import Watched


class Release:
    """Owns the search for one pass. It lets writes land in order, and goes on from there when more have been made."""

    def __init__(self, events: list[Event]) -> None:
        self.looks = looks_in(events)
        self._tests = [event for event in events if type(event) is Test]
        self._words = [word for look in self.looks for word in look.words.values() if word.steers or word.leaf.pinned]
        self._tried: dict[Part, None] = {}
        self._values: dict[Word, WordValues] = {}
        self._seen: dict[Word, set[Part]] = {}  # of the parts that those values count
        self._built_at: dict[Word, int] = {}
        # Each trial differs from the last in a part or two, so only the words of those parts are worked out again.
        self._landed: set[Part] = set()
        self._leaves: dict[Watched, Any] = {}
        self._words_of: dict[Part, set[Word]] = {}
        self._stale: set[Word] = set()

    @property
    def histories(self) -> list[History]:
        return list({look.history: None for look in self.looks})

    def find(self) -> list[Part]:
        """As few parts as will do, or none if every write so far leaves the pass as it is."""
        for part in self.unseen():
            if part not in self._tried:
                self._tried[part] = None
                if self._goes_another_way(set(self._tried)):
                    if len(self._values) == 1 and all(values.is_set_by(part) for values in self._values.values()):
                        return [part]
                    needed = set(self._tried)
                    for spare in list(self._tried)[-2::-1]:
                        if self._goes_another_way(needed - {spare}):
                            needed.remove(spare)
                    return list(needed)
        return []

    def unseen(self) -> list[Part]:
        """The parts that could change a word that the pass used, in the order in which they were written."""
        parts: dict[Part, None] = {}
        for word in self._words:
            look = word.look
            if self._built_at.get(word) != len(look.history.writes):
                self._built_at[word] = len(look.history.writes)
                if len(look.pending) > len(look.shown) or look.made < len(look.history.writes):
                    word.value()
                    first = look.history.position_of(look.pending[0][0]) if look.pending else look.made
                    values = self._values[word] = WordValues(word, first, len(look.history.writes))
                    self._seen[word] = look.seen_among(values.parts)
                    self._stale.add(word)
                    for part in values.parts:
                        self._words_of.setdefault(part, set()).add(word)
            if word in self._values:
                parts.update(dict.fromkeys(filterfalse(self._seen[word].__contains__, self._values[word].parts)))
        return list(parts) if len(self._values) < 2 else sorted(parts, key=lambda part: (part[0].action, part[1]))

    def _goes_another_way(self, landed: set[Part]) -> bool:
        for word in self._stale.union(*map(self._words_of.__getitem__, landed ^ self._landed)):
            self._leaves[word.leaf] = self._values[word].exactly(landed | self._seen[word])
        self._landed, self._stale = landed, set()
        return self._retest.goes_another_way(self._leaves)

    @cached_property
    def _retest(self) -> Retest:
        return Retest(self._tests, [word.leaf for word in self._words])
