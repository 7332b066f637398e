"""Buffers as arrays: their rows, their integers, and whose row a symbolic byte belongs to."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence

from clt_core.plugin import Content, cut, first_difference, known_bytes
from clt_mc2.routing.model import Routing, Row

Buffers = Mapping[str, Content]


class Wrong(Exception):
    """A rank's result is not what it should be. The text continues "after launch 2, rank 3's"."""

    def __init__(self, message: str, unproved: bool = False) -> None:
        super().__init__(message)
        self.unproved = unproved


def split(content: Content, size: int) -> list[Content]:
    """Rows of `size` bytes, in one pass over the pieces."""
    rows: list[Content] = []
    room = 0
    for source, offset, length in content:
        while length:
            if not room:
                rows.append([])
                room = size
            taken = min(length, room)
            rows[-1].append((source, offset, taken))
            offset, length, room = offset + taken, length - taken, room - taken
    return rows


def integers(content: Content, width: int) -> list[int | None]:
    """None stands for an entry that is not known."""
    data = known_bytes(content)
    entries = (
        (data[at : at + width] for at in range(0, len(data), width))
        if data
        else map(known_bytes, split(content, width))
    )
    return [None if entry is None else int.from_bytes(entry, "little", signed=True) for entry in entries]


def shown(number: int | None) -> str:
    return "no known number" if number is None else str(number)


def require_equal(found: Content, wanted: Content, what: str) -> None:
    if difference := first_difference(found, wanted):
        raise Wrong(f"{what} holds {difference.found}, in place of {difference.wanted}", difference.unproved)


def listed_rows(routing: Routing, rank: int, sources: Content, words: int, *, any_order: bool) -> list[Row]:
    """The rows as `sources` lists them, once it is clear that each choice stands there once, under its expert."""
    numbers = integers(sources, 4)
    rows: list[Row] = []
    for arrivals in routing.arrivals[rank]:
        waiting = {tuple(row): row for row in arrivals}
        for due in arrivals:
            listed = tuple(numbers[len(rows) * words : len(rows) * words + 3])
            if listed not in waiting or not any_order and listed != due:
                missing = next(iter(waiting.values()))
                source, token, choice = map(shown, listed)
                found = "nothing known" if None in listed else f"rank {source}'s token {token}, choice {choice}"
                raise Wrong(
                    f"sources list {found} for row {len(rows)}, and lack {routing.row_name(missing)}, "
                    f"which is its choice {missing.choice}"
                )
            rows.append(waiting.pop(listed))  # type: ignore[arg-type]
    return rows


class Origins:
    """Finds the rank and the position of a symbolic byte among all ranks' copies of one input."""

    def __init__(self, given: Sequence[Buffers], name: str) -> None:
        self._pieces = [piece for rank, buffers in enumerate(given) for piece in _placed(rank, buffers.get(name, []))]

    def find(self, source: Hashable, offset: int) -> tuple[int, int] | None:
        for other, start, length, rank, position in self._pieces:
            if start <= offset < start + length and other == source:
                return rank, position + offset - start
        return None


def _placed(rank: int, content: Content) -> Iterator[tuple[Hashable, int, int, int, int]]:
    position = 0
    for source, offset, length in content:
        yield source, offset, length, rank, position
        position += length


def entry(content: Content, number: int, size: int) -> Content:
    return cut(content, number * size, size)
