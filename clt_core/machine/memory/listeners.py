"""An index of byte ranges, each with somebody who wants to hear of accesses to it."""

from __future__ import annotations

from typing import Generic, TypeVar

Listener = TypeVar("Listener")
_BUCKET_BITS = 7
_MOST_BUCKETS = 64


class Listeners(Generic[Listener]):
    """Who is interested in which bytes of one buffer."""

    __slots__ = ("_buckets", "_wide")

    def __init__(self) -> None:
        self._buckets: dict[int, dict[tuple[int, int, Listener], None]] = {}
        self._wide: dict[tuple[int, int, Listener], None] = {}

    def add(self, start: int, end: int, listener: Listener) -> None:
        for group in self._groups(start, end):
            group[start, end, listener] = None

    def _groups(self, start: int, end: int) -> list[dict[tuple[int, int, Listener], None]]:
        keys = _bucket_keys(start, end)
        return [self._wide] if len(keys) > _MOST_BUCKETS else [self._buckets.setdefault(key, {}) for key in keys]

    def overlapping(self, start: int, end: int) -> list[Listener]:
        keys, buckets = _bucket_keys(start, end), self._buckets
        near = [key for key in buckets if key in keys] if len(keys) > len(buckets) else keys
        found = {
            listener: None
            for group in (self._wide, *[buckets[key] for key in near if key in buckets])
            for low, high, listener in group
            if low < end and high > start
        }
        return list(found)


def _bucket_keys(start: int, end: int) -> range:
    return range(start >> _BUCKET_BITS, (end - 1 >> _BUCKET_BITS) + 1)
