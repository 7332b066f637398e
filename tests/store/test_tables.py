"""The numpy writer and reader of tables against the json module."""

import io
import json

import attrs
import pytest
from hypothesis import given, settings, strategies as st

from clt_core.ir.table import Table
from clt_core.store import tables
from clt_core.store.tables import Lines, make_table, read_columns, table_text


@attrs.frozen
class Row:
    number: int
    word: str
    maybe: int | None
    flag: bool
    shape: tuple[tuple[int, int], ...]


edges = [sign * (10**power + step) for power in range(19) for step in (-1, 0) for sign in (1, -1)]
numbers = st.one_of(st.sampled_from([*edges, -(2**63), 2**63 - 1, 2**32]), st.integers(-(2**63), 2**63 - 1))
words = st.sampled_from(["", "a", "12345678x12345678", "12345678y12345678", 'é"\\\0']) | st.sampled_from(["", "a,b"])
shapes = st.sampled_from([()] * 20 + [((2, 64), (3, -1))])
rows = st.lists(st.builds(Row, numbers, words, st.none() | st.integers(0, 2**70), st.booleans(), shapes), max_size=8)


def text_of(table):
    return b"".join(table_text(table)).decode()


def read(text):
    lines = Lines(io.StringIO(text + "\n"))
    table = make_table(Row, read_columns(next(lines).rstrip(), lines))
    assert next(lines) == "]}\n"
    return table


@settings(deadline=None)
@given(rows)
def test_rows_are_spelt_as_json_spells_them_and_read_back(rows):
    text = text_of(Table.of(Row, rows))
    spelt = [json.dumps(attrs.astuple(row), separators=(",", ":")) for row in rows]
    assert [line.rstrip(",") for line in text.split("\n")[1:-1]] == spelt
    assert list(read(text)) == rows


def test_a_long_table_is_scanned_without_the_json_parser(monkeypatch):
    rows = [
        Row(index**3 - 1000, "word" * (index % 5), index % 3 or None, index % 2 == 0, ()) for index in range(30_000)
    ]
    parsed, add = [], tables._ColumnReader.add
    monkeypatch.setattr(tables._ColumnReader, "add", lambda self, values: (parsed.extend(values), add(self, values)))
    assert list(read(text_of(Table.of(Row, rows)))) == rows
    assert len(parsed) == len(attrs.fields(Row))  # the first row


@pytest.mark.parametrize("damage", ["017", "1x", "", "1.5", "true", '"17"', "--17", "17,17"])
def test_a_damaged_number_is_never_read_as_a_number(damage):
    text = text_of(Table.of(Row, [Row(index, "a", None, True, ()) for index in range(40)]))
    with pytest.raises(ValueError, match=r"."):
        read(text.replace("[17,", f"[{damage},"))
