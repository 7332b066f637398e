"""A trace's columns as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clt_core.plugin.analysis import words_and_codes

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def integers(column: Sequence[int]) -> Integers:
    return np.asarray(column, dtype=np.int64)


class Words(NamedTuple):
    """A column with few distinct values: `codes` indexes `values`."""

    values: list[Any]
    codes: Integers

    @classmethod
    def of(cls, table: Any, name: str) -> Words:
        return cls.distinct(*words_and_codes(table, name))

    @classmethod
    def distinct(cls, values: Sequence[Any], codes: NDArray[Any]) -> Words:
        numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
        return cls(list(numbers), integers([numbers[value] for value in values])[codes])

    @classmethod
    def together(cls, table: Any, *names: str) -> Words:
        """The tuples of these fields that occur."""
        columns, codes = [cls.of(table, name) for name in names], np.zeros(len(table), np.int64)
        for column in columns:
            _, rows, codes = np.unique(codes * len(column.values) + column.codes, True, True)
        return cls(list(zip(*([c.values[code] for code in c.codes[rows].tolist()] for c in columns))), codes)

    def among(self, *wanted: object) -> Flags:
        return np.array([value in wanted for value in self.values], dtype=bool)[self.codes]
