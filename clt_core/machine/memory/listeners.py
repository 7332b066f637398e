"""An index of byte ranges, each with somebody who wants to hear of accesses to it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from typing import Generic, TypeVar

Listener = TypeVar("Listener")
_BUCKET_BITS = 7
_MOST_BUCKETS = 64


class Listeners(Generic[Listener]):
    """Who is interested in which bytes of one buffer."""

    __slots__ = ("_buckets", "_keys", "_wide")

    def __init__(self) -> None:
        self._buckets: dict[int, list[tuple[int, int, Listener]]] = {}
        self._keys: list[int] = []  # of the buckets, in order
        self._wide: list[tuple[int, int, Listener]] = []

    def add(self, start: int, end: int, listener: Listener) -> None:
        entry, keys = (start, end, listener), range(start >> _BUCKET_BITS, (end - 1 >> _BUCKET_BITS) + 1)
        if len(keys) > _MOST_BUCKETS:
            self._wide.append(entry)
            return
        for key in keys:
            if key in self._buckets:
                self._buckets[key].append(entry)
            else:
                self._buckets[key] = [entry]
                insort(self._keys, key)

    def is_near(self, start: int, end: int) -> bool:
        """False only if nothing is `overlapping`."""
        keys = self._keys
        first = bisect_left(keys, start >> _BUCKET_BITS)
        if first < len(keys) and keys[first] << _BUCKET_BITS < end:
            return True
        return bool(self._wide and self.overlapping(start, end))

    def overlapping(self, start: int, end: int) -> list[Listener]:
        keys, last = self._keys, end - 1 >> _BUCKET_BITS
        near = self._wide
        first = bisect_left(keys, start >> _BUCKET_BITS)
        if first < len(keys) and keys[first] <= last:
            near = near.copy()
            for key in keys[first : bisect_right(keys, last, first)]:
                near += self._buckets[key]
        return list({listener: None for low, high, listener in near if low < end and high > start}) if near else []
