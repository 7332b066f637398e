"""Column storage for the IRs' long lists: a row costs a few bytes until somebody looks at it."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import Any, Generic, TypeVar, overload

import attrs

Row = TypeVar("Row")


class Coded(Sequence[Any]):
    """A column that repeats a few values: the row at `index` has `words[codes[index]]`."""

    __slots__ = ("codes", "words")

    def __init__(self, words: Sequence[Any], codes: Sequence[int]) -> None:
        self.words, self.codes = words, codes

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self.words[code] for code in self.codes[index]]
        return self.words[self.codes[index]]

    def __iter__(self) -> Iterator[Any]:
        return map(self.words.__getitem__, self.codes)


class Table(Sequence[Row], Generic[Row]):
    """A read-only sequence of attrs rows, stored as one column per field.

    Fields annotated `int` are arrays; the rest are coded, or lists. A field named `id` is the row's index.
    """

    __slots__ = ("_columns", "_spelt", "row_type")

    def __init__(self, row_type: type[Row], columns: dict[str, Sequence[Any]]) -> None:
        self.row_type = row_type
        self._spelt: dict[str, list[Any]] = {}
        length = len(next(iter(columns.values())))
        self._columns: dict[str, Sequence[Any]] = {
            field.name: range(length) if field.name == "id" else columns[field.name]
            for field in attrs.fields(row_type)  # type: ignore[arg-type]
        }

    @staticmethod
    def empty_columns(row_type: type) -> dict[str, Any]:
        """Growable columns for every field but `id`, to fill and pass to the constructor."""
        columns: dict[str, MutableSequence[Any]] = {}
        for field in attrs.fields(row_type):
            if field.name != "id":
                columns[field.name] = array("q") if field.type in (int, "int") else []
        return columns

    @classmethod
    def of(cls, row_type: type[Row], rows: Iterable[Row] = ()) -> Table[Row]:
        columns = cls.empty_columns(row_type)
        for row in rows:
            for name, column in columns.items():
                column.append(getattr(row, name))
        return cls(row_type, columns)

    def column(self, name: str) -> Sequence[Any]:
        """One field of every row. Far faster than iterating over rows."""
        column = self._columns[name]
        if not isinstance(column, Coded):
            return column
        if name not in self._spelt:
            self._spelt[name] = list(column)
        return self._spelt[name]

    def stored(self, name: str) -> Sequence[Any]:
        """Internal: the column in the form in which it is held."""
        return self._columns[name]

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[position] for position in range(*index.indices(len(self)))]
        return self.row_type(*[column[index] for column in self._columns.values()])

    def __iter__(self) -> Iterator[Row]:
        return map(self.row_type, *self._columns.values())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        return self.row_type is other.row_type and all(
            list(column) == list(other.stored(name)) for name, column in self._columns.items()
        )

    def __repr__(self) -> str:
        return f"<Table of {len(self)} {self.row_type.__name__}>"
