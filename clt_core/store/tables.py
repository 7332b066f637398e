"""Tables as text, one row a line. Both directions work a column at a time, so no Python code runs for a single row."""

from __future__ import annotations

import json
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TextIO

import attrs
import numpy as np

from clt_core.ir.arrays import Numbers, coded, column_of, numbers, words_and_codes
from clt_core.ir.table import Coded, Table
from clt_core.store.codec import field_types, plain_converter
from clt_core.store.scanning import Words, frozen, scan_rows
from clt_core.store.spelling import Part, integer_parts, rows_text, word_parts

compact: Callable[[Any], str] = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

_CHUNK_ROWS = 8192
_BLOCK = 1 << 18  # bytes that are read at once


def table_text(table: Table[Any]) -> Iterator[bytes]:
    row_type: type = table.row_type
    hints = field_types(row_type)
    yield f'{{"count":{len(table)},"fields":{compact(list(hints))},"rows":['.encode()
    spellers = [_speller(table, name, hint) for name, hint in hints.items()]
    for start in range(0, len(table), _CHUNK_ROWS):
        end = min(start + _CHUNK_ROWS, len(table))
        text = rows_text([spell(slice(start, end)) for spell in spellers], end - start)
        yield text if end < len(table) else text[:-1]
    yield b"\n]}"


def _speller(table: Table[Any], name: str, hint: Any) -> Callable[[slice], list[Part]]:
    column = table.stored(name)
    if hint is int and isinstance(column, array | range):
        return lambda rows: integer_parts(numbers(column[rows]))
    words, codes = words_and_codes(table, name)
    plain = plain_converter().unstructure
    spellings = np.array([compact(word if type(word) is str else plain(word)).encode() for word in words], np.bytes_)
    return lambda rows: word_parts(spellings, codes[rows])


class Lines:
    """A text file that is read a line, or a block of whole lines, at a time."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._block, self._at = b"", 0

    def _fill(self) -> bool:
        if self._at == len(self._block):
            self._block, self._at = (self._file.read(_BLOCK) + self._file.readline()).encode(), 0
        return bool(self._block)

    def __iter__(self) -> Lines:
        return self

    def __next__(self) -> str:
        if not self._fill():
            raise StopIteration
        start, self._at = self._at, self._block.find(b"\n", self._at) + 1 or len(self._block)
        return self._block[start : self._at].decode()

    def some(self, most: int) -> tuple[bytes, int]:
        """The text of up to `most` lines, and how many that is."""
        self._fill()
        is_end = np.frombuffer(self._block, np.uint8, offset=self._at) == ord("\n")
        if self._block.endswith(b"\n") and (count := int(np.count_nonzero(is_end))) <= most:
            start, self._at = self._at, len(self._block)
            return self._block[start:], count
        ends = np.flatnonzero(is_end)[:most]
        start, self._at = self._at, self._at + (int(ends[-1]) + 1 if len(ends) else 0)
        return self._block[start : self._at], len(ends)


@attrs.frozen
class Columns:
    """A table as read: an array where every value is an integer, else coded values, with lists as tuples."""

    count: int
    by_field: dict[str, Sequence[Any]]


class _ColumnReader:
    """Gathers one column. It holds integers until some value is none, and codes from then on."""

    def __init__(self) -> None:
        self.words: Words | None = None
        self.chunks: list[Numbers] = []

    def add(self, values: Sequence[Any]) -> None:
        if self.words is None:
            with suppress(OverflowError):
                if set(map(type, values)) == {int}:
                    self.chunks.append(np.array(values, np.int64))
                    return
            self.words = Words()
            values, self.chunks = [*(each for chunk in self.chunks for each in chunk.tolist()), *values], []
        self.chunks.append(np.array([self.words.code(frozen(value)) for value in values], np.int32))

    def column(self) -> Sequence[Any]:
        values = np.concatenate(self.chunks) if self.chunks else np.zeros(0, np.int32)
        self.chunks = []
        return column_of(values) if self.words is None else coded(self.words.values, values)


def read_columns(opening: str, lines: Lines) -> Columns:
    """`opening` is the text up to the first row. Takes the rows' lines, and leaves the closing one."""
    head = json.loads(opening + "]}")
    count, fields = head["count"], head["fields"]
    readers, done = [_ColumnReader() for _ in fields], 0
    while done < count:
        text, taken = lines.some(count - done if done else 1)  # the first row shows which columns hold integers
        if not taken:
            raise ValueError(f"it ends after {done} of its {count} rows")
        text = text.rstrip(b",\n")
        scanned = scan_rows(b"\n%b," % text, taken, [reader.words for reader in readers]) if taken > 1 else None
        if scanned is not None:
            for reader, values in zip(readers, scanned):
                reader.chunks.append(values)
        else:
            rows = json.loads(b"[%b]" % text)
            if len(rows) != taken or set(map(type, rows)) != {list} or set(map(len, rows)) != {len(fields)}:
                raise ValueError(f"rows {done} to {done + taken - 1} are not {taken} lists of {len(fields)} values")
            for reader, parsed in zip(readers, zip(*rows)):
                reader.add(parsed)
        done += taken
    if type(count) is not int or done != count:
        raise ValueError(f"{count!r:.60} is no count of rows")
    return Columns(count, {field: reader.column() for field, reader in zip(fields, readers)})


def make_table(row_type: type, read: Columns) -> Table[Any]:
    hints = field_types(row_type)
    if unknown := set(read.by_field) - set(hints):
        raise ValueError(f"unknown field {min(map(str, unknown))!r}")
    columns: dict[str, Sequence[Any]] = {}
    for field in attrs.fields(row_type):
        column, hint = read.by_field.get(field.name), hints[field.name]
        if column is None:
            if field.default is attrs.NOTHING:
                raise ValueError(f"the field {field.name!r} is missing")
            column = [field.default] * read.count
        elif field.name == "id":
            if not isinstance(column, array) or (numbers(column) != np.arange(read.count)).any():
                raise ValueError("the ids do not count up from 0")
        elif hint is not int or not isinstance(column, array):
            column = _typed(field.name, column, hint)
        columns[field.name] = column
    return Table(row_type, columns)


def _typed(name: str, column: Sequence[Any], hint: Any) -> Coded:
    if not isinstance(column, Coded):
        distinct, codes = np.unique(numbers(column), return_inverse=True)
        column = coded(distinct.tolist(), codes)
    typed, structure = [], plain_converter().get_structure_hook(hint)
    for value in column.words:
        try:
            typed.append(structure(value, hint))
        except Exception:
            raise ValueError(f"{value!r:.60} is not a valid {name}") from None
    return Coded(typed, column.codes)
