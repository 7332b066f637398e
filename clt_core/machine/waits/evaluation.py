"""Runs a kernel's own tests on what its looks would have seen, had other writes landed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

from clt_core.errors import KernelFault
from clt_core.machine.memory.history import land
from clt_core.machine.memory.ranges import Ranges, content_of
from clt_core.machine.waits.journal import Test, Word
from clt_core.machine.waits.visibility import Part
from clt_core.values.content import ZEROS, cut
from clt_core.values.scalars import plain_value, to_content
from clt_core.values.watched import Unknown, Watched

Values: TypeAlias = frozenset[Any]
"""What a formula can come to: ints, Unknowns that `comparable` gave, or `ANYTHING`."""

ANYTHING = "a fault, or one of too many values"
_MOST_COMBINATIONS = 4096

_unknowns: dict[tuple[int, int], Unknown] = {}


def comparable(value: Any) -> Any:
    """One object for all Unknowns that have the same known bits, since no branch can tell those apart."""
    if type(value) is not Unknown:
        return value
    return _unknowns.setdefault((value.bits, value.mask), Unknown(value.bits, value.mask, "bytes that are not known"))


class WordValues:
    """The values of one word as a function of which writes have landed, among the history's `first` to `last`."""

    def __init__(self, word: Word, first: int, last: int) -> None:
        history = self._history = word.look.history
        writes = [write for write in history.writes[first : last + 1] if write.overlaps(word.start, word.end)]
        lane = max([write.update.lane for write in writes if write.update], default=1)
        self._word, self._first = word, first
        self._start, self._end = word.start - word.start % lane, min(word.end + -word.end % lane, history.end)
        self._size = self._end - self._start
        atoms = history.atoms_in(word.start, word.end)
        self.parts = [
            (write, atom) for write in writes for atom in atoms if len(atoms) == 1 or word.holds((write, atom))
        ]
        self._results: dict[tuple[Hashable, Any], Any] = {}
        self._values_set: dict[Part, Any] = {}  # by parts that replace the whole word

    @cached_property
    def _base(self) -> Any:
        return self._read(self._history.before(self._first, self._start, self._end))

    @cached_property
    def _effects(self) -> list[tuple[Hashable, bool]]:
        return [self._effect(part) for part in self.parts]

    def exactly(self, landed: Container[Part]) -> Any:
        """The one value that it has if just these parts have landed."""
        later = []
        for part in filter(landed.__contains__, reversed(self.parts)):
            if part in self._values_set:
                value = self._values_set[part]
                break
            effect, replaces = self._effect(part)
            if replaces:
                (start, _, content), *others = part[0].runs
                value = self._values_set[part] = (
                    self._after(self._base, part, effect)
                    if others
                    else comparable(plain_value(cut(content, self._start - start, self._size)))
                )
                break
            later.append((part, effect))
        else:
            value = self._base
        for part, effect in reversed(later):
            value = self._after(value, part, effect)
        return self._narrowed(value)

    def is_set_by(self, part: Part) -> bool:
        """Whether the parts before this one make no difference once it has landed."""
        return self._effect(part)[1]

    def _narrowed(self, value: Any) -> Any:
        start, size = self._word.start - self._start, self._word.end - self._word.start
        return value if size == self._size else comparable(plain_value(cut(to_content(value, self._size), start, size)))

    def given(self, landed: Callable[[Part], bool | None]) -> Values:
        """`landed` gives None for a part that may or may not have."""
        values = {self._base}
        for part, (effect, replaces) in zip(self.parts, self._effects):
            state = landed(part)
            if state is not False:
                after = {self._after(value, part, effect) for value in ((self._base,) if replaces else values)}
                values = after if state else values | after
                if len(values) > _MOST_COMBINATIONS:
                    return frozenset([ANYTHING])
        return frozenset(map(self._narrowed, values))

    def _effect(self, part: Part) -> tuple[Hashable, bool]:
        """A key that parts share if they do the same, and whether the old value is of no account."""
        write, atom = part
        if write.update is None:
            start, end = self._history.bytes_of(atom)
            return part, start <= self._start and end >= self._end and write.covers(self._start, self._end)
        return effect_of(part), False

    def _after(self, value: Any, part: Part, effect: Hashable) -> Any:
        if (effect, value) not in self._results:
            held = Ranges(self._end, ZEROS, part[0])
            held.write(self._start, to_content(value, self._size), part[0])
            start, end = self._history.bytes_of(part[1])
            land(part[0], held, max(start, self._start), min(end, self._end))
            self._results[effect, value] = self._read(held)
        return self._results[effect, value]

    def _read(self, held: Ranges[Any]) -> Any:
        return comparable(plain_value(content_of(held.read(self._start, self._size))))


def effect_of(part: Part) -> Hashable:
    """Equal for atomic updates that do the same."""
    write, atom = part
    if write.update is None or not write.update.pure:
        return part
    return write.update.name, atom, *((run.start, *run.content) for run in write.runs)


class Evaluation:
    """The values of formulas when their leaves take other values. `leaf_values` gives None for a leaf that does not.

    Where leaves have several values, the result may hold more than can really occur, but never less.
    """

    def __init__(self, leaf_values: Callable[[Watched], Values | None]) -> None:
        self._leaf_values = leaf_values
        self._known: dict[Watched, Values | None] = {}
        self.work = 0

    def differs(self, formula: Watched) -> Values | None:
        """None if it surely has the value that it had."""
        if formula not in self._known:
            values = self._leaf_values(formula) if formula.function is None else self._compute(formula)
            self._known[formula] = None if values is None or values == {comparable(formula.value)} else values
            self.work += 1
        return self._known[formula]

    def _compute(self, formula: Watched) -> Values | None:
        assert formula.function is not None
        changed = [self.differs(operand) if type(operand) is Watched else None for operand in formula.operands]
        if not any(changed):
            return None
        choices = [
            values or (operand.value if type(operand) is Watched else operand,)
            for operand, values in zip(formula.operands, changed)
        ]
        combinations = math.prod(map(len, choices))
        if combinations > _MOST_COMBINATIONS or any(values and ANYTHING in values for values in changed):
            return frozenset([ANYTHING])
        self.work += combinations
        try:
            return frozenset([comparable(formula.function(*row)) for row in itertools.product(*choices)])
        except (KernelFault, ArithmeticError, ValueError):
            return frozenset([ANYTHING])


def goes_another_way(tests: Iterable[Test], leaves: Mapping[Watched, Any]) -> bool:
    """Whether a test has another outcome if each of these leaves has that value. It is `Evaluation` without sets."""
    known = {leaf: None if value == comparable(leaf.value) else value for leaf, value in leaves.items()}
    try:
        for test in tests:
            if _other_value(test.formula, known) is not None:
                return True
    except (KernelFault, ArithmeticError, ValueError):
        return True
    return False


def _other_value(formula: Watched, known: dict[Watched, Any]) -> Any:
    if formula.function is None or formula in known:
        return known.get(formula)
    operands, value = [], None
    for operand in formula.operands:
        if type(operand) is not Watched:
            operands.append(operand)
        elif (other := _other_value(operand, known)) is None:
            operands.append(operand.value)
        else:
            operands.append(other)
            value = other
    if value is not None:
        value = comparable(formula.function(*operands))
        if value == comparable(formula.value):
            value = None
    known[formula] = value
    return value
