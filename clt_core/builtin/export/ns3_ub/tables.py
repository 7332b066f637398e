"""Reads the text files of a user's case directory as editors and spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from clt_core.builtin.export.ns3_ub.units import integer
from clt_core.plugin import InputError, read_text

_SEPARATORS = ",;\t|"
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")


@attrs.frozen
class Row:
    place: str
    cells: dict[str, str]

    def at(self, column: str) -> tuple[str, str]:
        """A cell, and where it is."""
        return self.cells.get(column, ""), f"{self.place}: {column}"

    def number(self, column: str, low: int = 0, high: int = 2**31 - 1) -> int:
        return integer(*self.at(column), low, high)

    def numbers(self, column: str) -> tuple[int, ...]:
        cell, where = self.at(column)
        return tuple(integer(word, where, 0, 65_535) for word in cell.split() or [""])


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """Columns go by name under a header that names the required ones, and otherwise by position, as in ns-3-ub."""
    text = read_text(path)
    lines = max((_split(path, text, separator) for separator in _SEPARATORS), key=lambda found: _fit(found, required))
    names = {_plain(name): name for name in (*required, *optional)}
    columns: Sequence[str] = (*required, *optional)
    header: list[str] | None = None
    rows: list[Row] = []
    for number, cells in lines:
        named = [names.get(_plain(cell), "") for cell in cells]
        if set(required) <= set(named):
            if repeated := [name for name in named if name and named.count(name) > 1]:
                raise InputError(f"{path}:{number}: the column {repeated[0]} is there twice. Remove one.")
            columns, header = named, cells
            rows = [row for row in rows if len(row.cells) > 1]  # a title may begin with a digit
        elif cells[0].startswith("#") and not _SPREADSHEET_ERROR.fullmatch(cells[0]):
            continue
        elif header is None and not rows and not any(cell[:1].isdigit() for cell in cells):
            if any(name and name != column for name, column in zip(named, columns)):
                missing = ", ".join(name for name in required if name not in named)
                raise InputError(f"{path}:{number}: the header lacks {missing}. Its columns are {','.join(required)}.")
        elif any(cells[len(columns) :]):
            raise InputError(f"{path}:{number}: more cells than the {len(columns)} columns. Remove or name the rest.")
        else:
            rows.append(Row(f"{path}:{number}", {name: cell for name, cell in zip(columns, cells) if name and cell}))
    return rows


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _fit(lines: list[tuple[int, list[str]]], required: Sequence[str]) -> int:
    return sum(len(cells) >= len(required) for _, cells in lines)


def _split(path: Path, text: str, separator: str) -> list[tuple[int, list[str]]]:
    """Line numbers and cells, without the empty lines."""

    def lines() -> Iterator[tuple[int, list[str]]]:
        # Line by line, so that a stray quote in a comment cannot swallow the rows after it.
        for number, line in enumerate(io.StringIO(text), 1):
            try:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            except csv.Error as error:
                raise InputError(f"{path}:{number}: not CSV text ({error}). Save the table as CSV.") from error
            yield number, [cell.strip() for cell in cells]

    return [(number, cells) for number, cells in lines() if any(cells)]
