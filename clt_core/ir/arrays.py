"""Between a table's columns and numpy. Importing numpy takes longer than a small run, so this is imported late."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clt_core.ir.table import Coded, Table

Numbers = NDArray[Any]

_NARROW = np.iinfo(np.int32)


def numbers(column: Sequence[int]) -> Numbers:
    """Shares the memory of an `array`. Raises OverflowError for a number that needs more than 64 bits."""
    if isinstance(column, array):
        return np.frombuffer(column, column.typecode)
    if isinstance(column, range):
        return np.arange(column.start, column.stop, column.step)
    return np.array(column, np.int64)


def column_of(values: Numbers) -> array[int]:
    """A column of integers, as narrow as they allow."""
    is_narrow = (
        values.dtype == np.int32 or not len(values) or _NARROW.min <= values.min() <= values.max() <= _NARROW.max
    )
    column = array("i" if is_narrow else "q")
    column.frombytes(np.ascontiguousarray(values, column.typecode).view(np.uint8).data)
    return column


def coded(words: Sequence[Any], codes: Numbers) -> Coded:
    return Coded(words, array("B", codes.astype(np.uint8).tobytes()) if len(words) <= 256 else column_of(codes))


def words_and_codes(table: Table[Any], name: str) -> tuple[Sequence[Any], Numbers]:
    """Any column, as values and each row's index into them. A value may be listed twice, or be unused."""
    column = table.stored(name)
    if isinstance(column, Coded):
        return column.words, numbers(column.codes)
    positions = {word: position for position, word in enumerate(dict.fromkeys(column))}
    return list(positions), np.fromiter(map(positions.__getitem__, column), np.int32, len(column))


def rows_where(table: Table[Any], name: str, *wanted: object) -> NDArray[np.bool_]:
    """For each row, whether its field has one of these values."""
    words, codes = words_and_codes(table, name)
    return np.array([word in wanted for word in words], np.bool_)[codes]
