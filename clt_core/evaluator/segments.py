"""Stretches of private memory, and the objects in them."""

from __future__ import annotations

from bisect import bisect_right

import attrs

# The state of one byte. From CELL up, the value is in a cell, and the first byte's state tells in which table.
GAP, FRESH, COPIED, KNOWN, CELL, ODD_HEAD = range(6)
HEADS = {1: 6, 2: 7, 4: 8, 8: 9}
GUARD = 16  # bytes between objects, so that an overrun touches a gap
MOST_BYTES = 64 << 20  # of one stack or one global


def align_up(value: int, alignment: int) -> int:
    return -(-value // alignment) * alignment


@attrs.define(eq=False)
class Segment:
    """`data` holds the KNOWN bytes, and is only as long as they need. Cores share a `constant` segment."""

    base: int
    state: bytearray
    data: bytearray
    layout: Layout | None = None  # None for the stack
    constant: bool = False

    def copy(self) -> Segment:
        return Segment(self.base, self.state.copy(), self.data.copy(), self.layout)

    def put(self, at: int, data: bytes | bytearray) -> None:
        if len(self.data) < at:
            self.data += bytes(at - len(self.data))
        self.data[at : at + len(data)] = data


class Layout:
    """The objects of one stack frame, or one global."""

    def __init__(self) -> None:
        self.size = GUARD
        self.alignment = GUARD
        self.template = b""
        self._offsets: list[int] = []
        self._objects: list[tuple[int, str]] = []

    def add(self, size: int, alignment: int, name: str) -> int:
        offset = align_up(self.size if self._offsets else 0, max(alignment, 1))
        self.alignment = max(self.alignment, alignment)
        self.size = align_up(offset + size + GUARD, GUARD)
        self._offsets.append(offset)
        self._objects.append((size, name))
        return offset

    def make_template(self) -> bytes:
        states = bytearray(self.size)
        for offset, (size, _) in zip(self._offsets, self._objects):
            states[offset : offset + size] = bytes([FRESH]) * size
        self.template = bytes(states)
        return self.template

    def object_at(self, offset: int) -> tuple[int, int, str] | None:
        """The offset, size and name of the object at or before `offset`."""
        index = bisect_right(self._offsets, offset) - 1
        return (self._offsets[index], *self._objects[index]) if index >= 0 else None
