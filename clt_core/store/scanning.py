"""Reads rows of a table with numpy, many at a time.

It is quick because it checks little as it reads. Instead it spells its result again, and answers only if that gives
the very bytes that it was given. Any other text, sound or not, is left to the JSON parser.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from clt_core.ir.arrays import Numbers
from clt_core.store.spelling import Part, integer_parts, rows_text, word_parts

_MARGIN = 24  # bytes around the text, so that eight can be loaded at any place
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_HIGH_NIBBLES = ~_LOW_BYTES[::-1] & np.uint64(0x0F0F_0F0F_0F0F_0F0F)  # the digits in the last so many bytes
_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)
_MOST_WORDS = 4096  # of a column that is worth coding


class Words:
    """The distinct values of one column, each with its code."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._codes: dict[Any, int] = {}
        self._spellings: list[bytes] = []  # of the words that have been scanned, in the order of their `_keys`
        self._keys, self._scanned = np.zeros(0, np.uint64), np.zeros(0, np.int32)

    def code(self, value: Any) -> int:
        code = self._codes.setdefault((type(value), value), len(self.values))  # or True would pass for 1
        if code == len(self.values):
            self.values.append(value)
        return code

    def scan(self, keys: Numbers, text_of: Callable[[int], bytes]) -> tuple[Numbers, list[Part]] | None:
        """The rows' codes and their text. Rows with equal `keys` are taken to have the same value."""
        found = self._keys.searchsorted(keys)
        is_new = self._keys.take(found, mode="clip") != keys if len(self._keys) else np.ones(len(keys), np.bool_)
        if is_new.any():
            new, first = np.unique(keys[is_new], return_index=True)
            if len(new) + len(self._keys) > _MOST_WORDS:
                return None
            spellings = [text_of(row) for row in np.flatnonzero(is_new)[first].tolist()]
            codes = [self.code(frozen(json.loads(spelling))) for spelling in spellings]
            known, spellings = np.concatenate([self._keys, new]), self._spellings + spellings
            order = known.argsort()
            self._keys, self._spellings = known[order], [spellings[at] for at in order.tolist()]
            self._scanned = np.concatenate([self._scanned, np.array(codes, np.int32)])[order]
            found = self._keys.searchsorted(keys)
        return self._scanned[found], word_parts(np.array(self._spellings), found)


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def scan_rows(text: bytes, count: int, columns: Sequence[Words | None]) -> list[Numbers] | None:
    """The integers or the codes in each column of `text`, which has the form that `rows_text` gives."""
    padded = bytes(_MARGIN) + text + bytes(_MARGIN)
    letters = np.frombuffer(padded, np.uint8)
    commas = np.flatnonzero(letters == ord(","))
    if len(commas) != count * len(columns):
        return None
    eights: Numbers = np.ndarray(len(padded) - 7, "<u8", padded, 0, (1,))
    ends = commas.reshape(count, -1).T.copy()
    starts = [np.concatenate([[_MARGIN - 1], ends[-1, :-1]]) + len(",\n["), *(ends[:-1] + 1)]
    ends[-1] -= len("]")
    values, fields = [], []
    for words, start, end in zip(columns, starts, ends):
        if (end - start).min() < 1:
            return None
        if words is None:
            numbers = _integers(letters, eights, start, end)
            scanned: tuple[Numbers, list[Part]] | None = numbers, integer_parts(numbers)
        else:
            try:
                scanned = words.scan(_keys(eights, start, end), lambda row: padded[start[row] : end[row]])  # noqa: B023
            except (ValueError, TypeError):
                return None
        if scanned is None:
            return None
        values.append(scanned[0])
        fields.append(scanned[1])
    return values if rows_text(fields, count) == text else None


def _integers(letters: Numbers, eights: Numbers, start: Numbers, end: Numbers) -> Numbers:
    is_negative = letters.take(start) == ord("-")
    digits = end - start - is_negative
    total = np.zeros(len(start), np.int64)
    for done in range(0, min(int(digits.max()), _MARGIN), 8):
        group = eights[end - (done + 8)] & _HIGH_NIBBLES.take(digits - done, mode="clip")
        # Neighbouring digits are joined into pairs, then fours, then all eight.
        group = group * np.uint64(10 << 8 | 1) >> np.uint64(8) & np.uint64(0x00FF_00FF_00FF_00FF)
        group = group * np.uint64(100 << 16 | 1) >> np.uint64(16) & np.uint64(0x0000_FFFF_0000_FFFF)
        total += (group * np.uint64(10_000 << 32 | 1) >> np.uint64(32)).view(np.int64) * 10**done
    return np.where(is_negative, -total, total) if is_negative.any() else total


def _keys(eights: Numbers, start: Numbers, end: Numbers) -> Numbers:
    """A hash of each word's length and of its first and last eight bytes."""
    lengths = end - start
    if lengths.min() >= 8:
        first, last = eights[start], eights[end - 8]
    else:
        mask = _LOW_BYTES.take(lengths, mode="clip")
        first = last = eights[start] & mask
        if lengths.max() > 8:
            last = eights[np.maximum(end - 8, start)] & mask
    return (first * _MIXER + last) * _MIXER + lengths.view(np.uint64)  # type: ignore[no-any-return]
