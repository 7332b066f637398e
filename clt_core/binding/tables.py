"""Tables of numbers from .json, .csv and .npy files, as nested tuples."""

from __future__ import annotations

import csv
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from clt_core.errors import InputError
from clt_core.support.text import read_text
from clt_core.support.yaml_input.spelling import brief

TABLE_SUFFIXES = (".json", ".csv", ".tsv", ".npy")
_COMMENT = re.compile(r"\s*#(\s|$)")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_DIGIT = re.compile(r"\d")
_NUMBERED = re.compile(r"(\D+)(\d{1,9})")
_DEEPEST = 8


@attrs.frozen
class TableFile:
    """The numbers in a file. Rows may differ in length, and whole floats have become integers.

    A .csv file also gives the `header` that names its columns, if it has one, and the line of each row.
    """

    values: tuple[Any, ...]
    header: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()


def read_table_file(path: Path) -> TableFile:
    """Raises InputError, with the place of the first entry that is no number."""
    match path.suffix.lower():
        case ".json":
            return TableFile(_numbers(_from_json(path), path, ()))
        case ".csv" | ".tsv":
            return _from_csv(path)
        case ".npy":
            return TableFile(_numbers(read_array(path).tolist(), path, ()))
    raise InputError(f"{path}: a table is a .json, .csv or .npy file; save it as one of these")


def read_by_position(path: Path) -> tuple[Any, ...]:
    """For a reader that has no use for the columns' names. Names that number them in another order are refused."""
    table = read_table_file(path)
    found = [_NUMBERED.fullmatch(name) for name in table.header]
    numbers = [int(each[2]) for each in found if each]
    if all(found) and len({each[1] for each in found if each}) == 1 and numbers != sorted(numbers):
        names = brief(", ".join(table.header))
        raise InputError(f"{path}: columns count from the left, whatever their names ({names}); put them in order")
    return table.values


def read_array(path: Path) -> Any:
    """A .npy file's array, mapped and not loaded. Nothing is ever unpickled."""
    import numpy as np

    try:
        return np.lib.format.open_memmap(path, mode="r")  # type: ignore[no-untyped-call, unused-ignore]
    except Exception as error:  # a damaged header can raise nearly anything
        raise InputError(f"{path}: is not a whole array of numbers as numpy.save writes it ({error})") from None


def _text(path: Path) -> str:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: is empty; a table needs a row of numbers")
    if text.lstrip().startswith("```"):
        raise InputError(f"{path}: begins with a Markdown fence; remove the lines with ```")
    return text


def _from_json(path: Path) -> Any:
    try:
        return json.loads(_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: is not JSON: {error.msg}; write it like [[1, 2], [3, 4]]") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: is nested too deeply, or holds too long a number, to be a table") from None


def _numbers(rows: Any, path: Path, place: tuple[int, ...]) -> tuple[Any, ...]:
    if not isinstance(rows, list) or len(place) == _DEEPEST:
        where = f"entry {''.join(f'[{index}]' for index in place)} is" if place else "holds"
        raise InputError(f"{path}: {where} {brief(rows)}; a table is a list of finite numbers, or of such lists")
    return tuple(
        _whole(entry) if _is_number(entry) else _numbers(entry, path, (*place, index))
        for index, entry in enumerate(rows)
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, int) or isinstance(value, float) and math.isfinite(value)


def _whole(number: int | float) -> int | float:
    return int(number) if number == int(number) else number


def _from_csv(path: Path) -> TableFile:
    rows = dict(_csv_rows(path))
    if not rows:
        raise InputError(f"{path}: has no rows; write a row of numbers on each line")
    first = min(rows)
    is_heading = len(rows) > 1 and all(
        cell[:1].isalpha() and cell.lower() not in ("nan", "inf") for cell in rows[first]
    )
    header = tuple(rows.pop(first)) if is_heading else ()
    below = rows[min(rows)]
    if header and len(below) > 1 and (len(header) == 1 or not any(map(_DIGIT.search, below))):
        raise InputError(
            f"{path}:{first}: keep one line of column names above the numbers, and remove titles and units"
        )
    values = tuple(
        tuple(_cell(cell, f"{path}:{line}: column {column}") for column, cell in enumerate(cells, 1))
        for line, cells in rows.items()
    )
    return TableFile(values, header, tuple(rows))


def _csv_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets separate cells by semicolons or tabs too, and begin the text of a failed cell with #."""
    lines = {number: text for number, text in enumerate(_text(path).split("\n"), 1) if not _COMMENT.match(text)}
    delimiter = next((mark for mark in ";\t" if any(mark in text.strip() for text in lines.values())), ",")
    for line, text in lines.items():
        try:
            cells = [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])]
        except csv.Error as error:
            raise InputError(f"{path}:{line}: is not a row of numbers between commas: {error}") from None
        while cells and not cells[-1]:  # a spreadsheet pads short rows
            cells.pop()
        if delimiter != "," and (unclear := next(filter(_THOUSANDS.fullmatch, cells), None)):
            raise InputError(f"{path}:{line}: {unclear} may have a decimal point or thousands; leave out the point")
        if cells:
            yield line, cells


def _cell(text: str, place: str) -> int | float:
    try:
        return int(text) if text.isdecimal() else _whole(float(text))
    except (ValueError, OverflowError):
        found = f"holds {brief(text)}" if text else "is empty"
        raise InputError(
            f"{place} {found}, and a number is needed; separate the numbers by commas, and leave out the names of rows"
        ) from None
