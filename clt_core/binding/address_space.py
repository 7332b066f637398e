"""Chooses addresses. Regions lie far apart, so that an overrun or a wrong offset reaches no neighbour."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from clt_core.binding.arithmetic import ExpressionError
from clt_core.plugin.dialect import Dialect

_MOST_BITS = 47
_WIDEST_GAP = 1 << 33  # wider than any 32-bit offset reaches
_NARROWEST_GAP = 1 << 12
_HEAP_GAP = 1 << 30
_ALIGNMENT = 2 << 20


def default_system_base(dialect: Dialect) -> int:
    return 7 << min(dialect.address_bits, _MOST_BITS) - 3


class AddressSpace:
    """Hands out addresses from the middle of the space: the low part is where real systems put fixed ones."""

    def __init__(self, dialect: Dialect, system_base: int) -> None:
        top = 1 << min(dialect.address_bits, _MOST_BITS)
        self._limit = 1 << dialect.address_bits
        self._next, self._end = top * 42 // 128, top * 92 // 128
        self._gap = _WIDEST_GAP
        self._window = (system_base, system_base + dialect.window_size)
        self._avoided = {self._window}
        self._fixed: dict[int, list[tuple[int, int, str]]] = {}
        self._given: list[tuple[int, int, str]] = []

    def reserve(self, name: str, rank: int, address: int, size: int) -> None:
        """A range that one rank sees at an address of the user's choice."""
        end = address + size
        if not 0 < address <= end <= self._limit:
            raise ExpressionError(f"{address:#x} to {end:#x} lies outside the chip's addresses, 1 to {self._limit:#x}")
        own = self._fixed.setdefault(rank, [])
        window = (*self._window, "the core-local window (`system_base` moves it)")
        for start, stop, other in (window, *own, *self._given):
            if address < stop and start < end:
                raise ExpressionError(f"{address:#x} to {end:#x} overlaps {other} at {start:#x}; move one of them")
        own.append((address, end, f"the region {name!r}"))
        self._avoided.add((address, end))

    def expect(self, sizes: Sequence[int]) -> None:
        """Narrow the gaps until these regions take at most half of the space; protocols may add more."""
        while self._gap > _NARROWEST_GAP and sum(sizes) + 2 * self._gap * len(sizes) > (self._end - self._next) // 2:
            self._gap //= 2

    def allocate_together(self, name: str, sizes: Sequence[int]) -> list[int]:
        """Addresses for the regions of one heap. Their distances depend on the sizes alone."""
        gap = min(self._gap, _HEAP_GAP)
        alignment = min(_ALIGNMENT, gap)
        offsets = list(itertools.accumulate((size + -size % alignment + gap for size in sizes), initial=0))
        start = self.allocate(name, offsets.pop())
        return [start + offset for offset in offsets]

    def allocate(self, name: str, size: int) -> int:
        alignment = min(_ALIGNMENT, self._gap)
        start = self._next
        for low, high in sorted(self._avoided):
            if start < high + self._gap and low < start + size + 3 * self._gap:
                start = high
        # The uneven step keeps regions from lying at one fixed distance from each other.
        start += self._gap + alignment * (len(self._given) * 40503 % (self._gap // alignment))
        start += -start % alignment
        if start + size > self._end:
            raise ExpressionError("the regions do not fit in the chip's address space; use fewer or smaller ones")
        self._next = start + size
        self._given.append((start, start + size, f"the region {name!r}"))
        return start
