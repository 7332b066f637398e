"""A trace's columns as arrays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def integers(column: Sequence[int]) -> Integers:
    return np.asarray(column, dtype=np.int64)


class Words:
    """A column with few distinct values: `codes` indexes `values`."""

    def __init__(self, column: Sequence[Hashable]) -> None:
        numbers: dict[Any, int] = defaultdict(count().__next__)
        self.codes: Integers = np.fromiter(map(numbers.__getitem__, column), np.int64, len(column))
        self.values = list(numbers)

    def among(self, *wanted: object) -> Flags:
        return np.array([value in wanted for value in self.values], dtype=bool)[self.codes]
