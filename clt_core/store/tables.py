"""Tables as text, one row a line. Both directions work a column at a time, so no Python code runs for a single row."""

from __future__ import annotations

import json
import operator
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import attrs

from clt_core.ir.table import Table
from clt_core.store.codec import field_types, plain_converter

compact: Callable[[Any], str] = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

_CHUNK_ROWS = 8192


class _Memo(dict[Any, Any]):
    """Columns repeat a few values. One that does not must not fill the memory."""

    def __init__(self, make: Callable[[Any], Any]) -> None:
        self._make = make

    def __missing__(self, key: Any) -> Any:
        if len(self) > 65536:
            self.clear()
        value = self[key] = self._make(key)
        return value


def _spelling(value: Any) -> str:
    return compact(plain_converter().unstructure(value))


def table_text(table: Table[Any]) -> Iterator[str]:
    row_type: type = table.row_type
    hints = field_types(row_type)
    yield f'{{"count":{len(table)},"fields":{compact(list(hints))},"rows":['
    template = "\n[" + ",".join("%d" if hint is int else "%s" for hint in hints.values()) + "]"
    columns = [
        table.column(name) if hint is int else map(_Memo(_spelling).__getitem__, table.column(name))
        for name, hint in hints.items()
    ]
    rows = map(template.__mod__, zip(*columns, strict=True))
    separator = ""
    while chunk := ",".join(islice(rows, _CHUNK_ROWS)):
        yield separator + chunk
        separator = ","
    yield "\n]}"


@attrs.frozen
class Columns:
    """A table as read: an array where every value is an integer, else a list of shared values with lists as tuples."""

    count: int
    by_field: dict[str, Sequence[Any]]


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def read_columns(opening: str, lines: Iterator[str]) -> Columns:
    """`opening` is the text up to the first row. Takes the rows' lines, and leaves the closing one."""
    head = json.loads(opening + "]}")
    count, fields = head["count"], head["fields"]
    columns: list[Any] = [array("q") for _ in fields]
    shared = [_Memo(lambda value: value).__getitem__ for _ in fields]
    for start in range(0, count, _CHUNK_ROWS):
        wanted = min(_CHUNK_ROWS, count - start)
        rows = json.loads("[" + "".join(islice(lines, wanted)).rstrip(",\n") + "]")
        if len(rows) != wanted or set(map(type, rows)) != {list} or set(map(len, rows)) != {len(fields)}:
            raise ValueError(f"rows {start} to {start + wanted - 1} are not {wanted} lists of {len(fields)} values")
        for at, values in enumerate(zip(*rows)):
            kinds = set(map(type, values))
            if isinstance(columns[at], array):
                with suppress(OverflowError):
                    if kinds == {int}:
                        columns[at] += array("q", values)
                        continue
                columns[at] = list(columns[at])
            if list in kinds:
                values = tuple([() if value == [] else _frozen(value) for value in values])
            columns[at] += map(shared[at], values)
    return Columns(count, dict(zip(fields, columns)))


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
            if not isinstance(column, array) or not all(map(operator.eq, range(read.count), column)):
                raise ValueError("the ids do not count up from 0")
        elif hint is not int or not isinstance(column, array):
            column = _typed(field.name, column, hint)
        columns[field.name] = column
    return Table(row_type, columns)


def _typed(name: str, column: Sequence[Any], hint: Any) -> Sequence[Any]:
    typed = {}
    for value in dict.fromkeys(column):
        try:
            typed[value] = plain_converter().structure(value, hint)
        except Exception:
            raise ValueError(f"{value!r:.60} is not a valid {name}") from None
    return list(map(typed.__getitem__, column))
