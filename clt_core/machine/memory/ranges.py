"""A buffer held as ranges, each remembering who wrote it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import itemgetter
from typing import Generic, TypeAlias, TypeVar

from clt_core.values.content import Content, Source

Writer = TypeVar("Writer")
Cell: TypeAlias = tuple[int, int, Source, int, Writer]
"""(start, end, source, shift, writer): the byte at `offset` is the source's byte at `offset + shift`."""

_START = itemgetter(0)


def clip(cells: Iterable[Cell[Writer]], start: int, end: int) -> list[Cell[Writer]]:
    clipped = []
    for low, high, source, shift, writer in cells:
        if low < end and high > start:
            clipped.append((low if low > start else start, high if high < end else end, source, shift, writer))
    return clipped


def content_of(cells: list[Cell[Writer]]) -> Content:
    if len(cells) == 1:
        start, end, source, shift, _ = cells[0]
        return [(source, start + shift, end - start)]
    return [(source, start + shift, end - start) for start, end, source, shift, _ in cells]


class Ranges(Generic[Writer]):
    """Cells that cover [0, size) without gaps. Callers check bounds."""

    __slots__ = ("_cells", "_starts")

    def __init__(self, size: int, source: Source, writer: Writer) -> None:
        self._starts = [0]
        self._cells: list[Cell[Writer]] = [(0, size, source, 0, writer)]

    def cell_at(self, offset: int) -> Cell[Writer]:
        return self._cells[bisect_right(self._starts, offset) - 1]

    def read(self, start: int, length: int) -> list[Cell[Writer]]:
        end = start + length
        first = bisect_right(self._starts, start) - 1
        _, high, source, shift, writer = self._cells[first]
        if high >= end:
            return [(start, end, source, shift, writer)]
        cells = self._cells[first : bisect_left(self._starts, end, first)]
        cells[0] = (start, high, source, shift, writer)
        low, _, source, shift, writer = cells[-1]
        cells[-1] = (low, end, source, shift, writer)
        return cells

    def write(self, start: int, content: Content, writer: Writer) -> None:
        starts, cells = self._starts, self._cells
        first = bisect_right(starts, start) - 1
        head = cells[first]
        if len(content) == 1:
            source, offset, length = content[0]
            end = start + length
            if end <= head[1]:  # as nearly every write: it lies within one cell
                if end < head[1]:
                    cells.insert(first + 1, (end, head[1], head[2], head[3], head[4]))
                    starts.insert(first + 1, end)
                if head[0] < start:
                    cells.insert(first, (head[0], start, head[2], head[3], head[4]))
                    first += 1
                    starts.insert(first, start)
                cells[first] = (start, end, source, offset - start, writer)
                return
        fresh: list[Cell[Writer]] = [(head[0], start, head[2], head[3], head[4])] if head[0] < start else []
        end = start
        for source, offset, length in content:
            fresh.append((end, end + length, source, offset - end, writer))
            end += length
        after = first + 1 if head[1] >= end else bisect_left(starts, end, first)
        tail = cells[after - 1]
        if tail[1] > end:
            fresh.append((end, tail[1], tail[2], tail[3], tail[4]))
        cells[first:after] = fresh
        starts[first:after] = map(_START, fresh)

    def put(self, cells: Iterable[Cell[Writer]]) -> None:
        for start, end, source, shift, writer in cells:
            self.write(start, [(source, start + shift, end - start)], writer)

    def save(self) -> tuple[list[int], list[Cell[Writer]]]:
        return self._starts.copy(), self._cells.copy()

    def restore(self, saved: tuple[list[int], list[Cell[Writer]]]) -> None:
        self._starts, self._cells = saved[0].copy(), saved[1].copy()
