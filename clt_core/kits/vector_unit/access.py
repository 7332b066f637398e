"""The bytes of the local buffer that one operand of a vector operation covers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clt_core.kits import lanes
from clt_core.plugin.device import LocalBuffer
from clt_core.values.content import Content
from clt_core.values.rounding import Array


class Access(NamedTuple):
    """`runs` has the (address, length) of the lanes in their order.

    Where lanes repeat or go backwards, a read takes each `distinct` run once and picks from those by `indices`.
    """

    runs: list[tuple[int, int]]
    distinct: list[tuple[int, int]] | None = None
    indices: Array | None = None
    size: int = 1

    @staticmethod
    def whole(address: int, length: int) -> Access:
        return Access([(address, length)] if length else [])

    @staticmethod
    def at(addresses: Array, size: int) -> Access:
        """Lanes of `size` bytes. Two of them are the same or do not overlap."""
        addresses = addresses.ravel()
        if np.all(np.diff(addresses) > 0):
            return Access(_runs(addresses, size))
        distinct, indices = np.unique(addresses, return_inverse=True)
        return Access(_runs(addresses, size), _runs(distinct, size), indices, size)

    def read(self, buffer: LocalBuffer) -> Content:
        content: Content = []
        for address, length in self.distinct or self.runs:
            content += buffer.read(address, length)
        return content if self.indices is None else lanes.take(content, self.size, self.indices)

    def write(self, buffer: LocalBuffer, content: Content) -> None:
        if len(self.runs) == 1:
            buffer.write(self.runs[0][0], content)
            return
        pieces, left = iter(content), 0
        for address, length in self.runs:
            part: Content = []
            while length:
                if not left:
                    source, offset, left = next(pieces)
                taken = min(left, length)
                part.append((source, offset, taken))
                offset, left, length = offset + taken, left - taken, length - taken
            buffer.write(address, part)


def _runs(addresses: Array, size: int) -> list[tuple[int, int]]:
    if not len(addresses):
        return []
    bounds = np.concatenate(([0], np.flatnonzero(np.diff(addresses) != size) + 1, [len(addresses)]))
    return list(zip(addresses[bounds[:-1]].tolist(), (np.diff(bounds) * size).tolist()))
