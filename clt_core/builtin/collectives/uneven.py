"""The collectives whose shares differ in size. Sizes and displacements are in bytes; `size` is the largest share."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from clt_core.builtin.collectives.shares import Exchange, Share, whole_elements
from clt_core.plugin import Content, Expectation, ExpectKeys, Input, size_of


class Alltoallv(Exchange):
    """`sizes` and `send_displacements` have a row for each sender, and `receive_displacements` for each receiver."""

    id = "alltoallv"

    def read_shape(self, keys: ExpectKeys, unit: int) -> tuple[int, dict[str, Any]]:
        sizes = _matrix(keys, "sizes", unit)
        state = {key: _matrix(keys, key, 1) for key in ("send_displacements", "receive_displacements") if keys.has(key)}
        for rank, places in enumerate(state.get("receive_displacements", ())):
            _refuse_overlap(keys, "receive_displacements", places, [row[rank] for row in sizes])
        return max(map(max, sizes)), {"sizes": sizes, **state}

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        state: Any = expect.state
        sizes = state["sizes"][rank]
        return _extent(state["send_displacements"][rank], sizes) if "send_displacements" in state else sum(sizes)

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        state: Any = expect.state
        sizes = [row[rank] for row in state["sizes"]]
        starts = [row[rank] for row in state.get("send_displacements", ())] or [
            sum(row[:rank]) for row in state["sizes"]
        ]
        places = state["receive_displacements"][rank] if "receive_displacements" in state else _packed(sizes)
        return [Share(places[sender], sizes[sender], sender, starts[sender]) for sender in range(ranks)]

    def counted_bytes(self, expect: Expectation, ranks: int) -> tuple[float, float]:
        """Those of the rank that sends or receives the most."""
        sizes: Any = expect.state["sizes"]
        lines = [*enumerate(sizes), *enumerate(zip(*sizes))]
        return max(sum(line) for _, line in lines), max(sum(line) - line[rank] for rank, line in lines)

    def guess_shapes(self, found: Sequence[Content]) -> Iterable[tuple[int, dict[str, Any]]]:
        sizes = [list(row) for row in zip(*(_by_sender(content, len(found)) for content in found))]
        return [(max(map(max, sizes)), {"sizes": sizes})]


class OneSizeEach(Exchange):
    """`sizes` and `displacements` have an entry for each rank: its part of the vector that is gathered or scattered."""

    def read_shape(self, keys: ExpectKeys, unit: int) -> tuple[int, dict[str, Any]]:
        state = {"sizes": _vector(keys, "sizes", unit)}
        if keys.has("displacements"):
            state["displacements"] = _vector(keys, "displacements", 1)
            if not self.reduces:
                _refuse_overlap(keys, "displacements", state["displacements"], state["sizes"])
        return max(state["sizes"]), state

    def parts(self, expect: Expectation) -> tuple[list[int], list[int]]:
        state: Any = expect.state
        return state.get("displacements") or _packed(state["sizes"]), state["sizes"]

    def counted_bytes(self, expect: Expectation, ranks: int) -> tuple[float, float]:
        sizes = self.parts(expect)[1]
        return sum(sizes), sum(sizes) - min(sizes)


class Allgatherv(OneSizeEach):
    id = "allgatherv"

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        return self.parts(expect)[1][rank]

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        return [Share(at, size, sender) for sender, (at, size) in enumerate(zip(*self.parts(expect)))]

    def guess_shapes(self, found: Sequence[Content]) -> Iterable[tuple[int, dict[str, Any]]]:
        sizes = _by_sender(found[0], len(found))
        return [(max(sizes), {"sizes": sizes})]


class ReduceScatterv(OneSizeEach):
    id = "reducescatterv"
    reduces = True

    def input_size(self, expect: Expectation, rank: int, ranks: int) -> int:
        return _extent(*self.parts(expect))

    def shares(self, expect: Expectation, rank: int, ranks: int) -> Iterable[Share]:
        starts, sizes = self.parts(expect)
        return [Share(0, sizes[rank], None, starts[rank])]

    def guess_shapes(self, found: Sequence[Content]) -> Iterable[tuple[int, dict[str, Any]]]:
        sizes = [size_of(content) for content in found]
        return [(max(sizes), {"sizes": sizes})]


def _packed(sizes: Sequence[int]) -> list[int]:
    return list(itertools.accumulate(sizes, initial=0))[:-1]


def _extent(places: Sequence[int], sizes: Sequence[int]) -> int:
    return max((at + size for at, size in zip(places, sizes) if size), default=0)


def _by_sender(content: Content, ranks: int) -> list[int]:
    sizes = [0] * ranks
    for source, _, size in content:
        if isinstance(source, Input):
            sizes[source.rank] += size
    return sizes


def _matrix(keys: ExpectKeys, key: str, unit: int) -> list[list[int]]:
    rows = keys.table(key)
    if len(rows) != keys.ranks or not all(isinstance(row, tuple) for row in rows):
        count = sum(isinstance(row, tuple) for row in rows)
        raise keys.error(key, f"{keys.ranks} ranks need a matrix of {keys.ranks} rows, and this has {count}")
    return [_row(keys, key, row, unit, f"row {number}") for number, row in enumerate(rows)]


def _vector(keys: ExpectKeys, key: str, unit: int) -> list[int]:
    """A list, a single row or a single column; or one row for each sender, all of which are the same."""
    table = keys.table(key)
    if table and all(isinstance(row, tuple) for row in table):
        if all(len(row) == 1 for row in table):
            table = tuple(row[0] for row in table)
        elif len(set(table)) == 1:
            table = table[0]
    return _row(keys, key, table, unit, "this list")


def _row(keys: ExpectKeys, key: str, row: Sequence[Any], unit: int, label: str) -> list[int]:
    if len(row) != keys.ranks:
        raise keys.error(key, f"{label} has {len(row)} entries, and {keys.ranks} ranks need one each")
    for column, entry in enumerate(row):
        if not isinstance(entry, int | float) or entry < 0 or entry % 1:
            raise keys.error(key, f"entry {column} of {label} is {entry!r}, and a count of bytes is needed")
    return [whole_elements(keys, key, int(entry), unit) for entry in row]


def _refuse_overlap(keys: ExpectKeys, key: str, places: Sequence[int], sizes: Sequence[int]) -> None:
    parts = sorted((at, size, sender) for sender, (at, size) in enumerate(zip(places, sizes)) if size)
    for (at, size, first), (following, _, second) in itertools.pairwise(parts):
        if at + size > following:
            raise keys.error(key, f"the shares of ranks {first} and {second} overlap at byte {following} of an output")


COLLECTIVES = (Alltoallv(), Allgatherv(), ReduceScatterv())
