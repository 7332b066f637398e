"""The pairs of accesses that must be ordered for a trace to be free of races.

Each byte's accesses fall into epochs. An epoch begins with a write that changes the byte, or with a run of atomic
updates that commute, and takes in the reads and the writes of the same value that follow. If every access follows
what its epoch requires, then every conflicting pair is ordered, so only those requirements are listed.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from clt_core.plugin.analysis import LOCAL_BUFFER, Access, CollectiveTraceIR, Span, spans, without

Accesses: TypeAlias = "tuple[int, Accesses] | None"
"""A linked list of access indexes, so that splitting a range copies nothing."""

Kind: TypeAlias = tuple[str, bool]
"""Of atomic updates: their operation, and whether they are scalar. They commute if they share either."""


class Excuse(NamedTuple):
    """How else a later access can be in order, if the first writer of its value does not come before it."""

    any_of: Accesses  # other writers of that value, of which one is enough
    or_all_of: Accesses | None = None  # for a write of the same value: what the first writer had to follow
    is_write: bool = False


class _Epoch(NamedTuple):
    atomic: Kind | None
    writers: Accesses  # the one write, or the atomic updates
    followed: Accesses  # what those had to follow
    repeats: Accesses = None  # later writes of the same value
    readers: Accesses = None


def listed(accesses: Accesses) -> Iterator[int]:
    while accesses:
        yield accesses[0]
        accesses = accesses[1]


def spans_of(access: Access) -> list[Span]:
    return spans(access.offset, access.length, access.dimensions)


class Conflicts:
    """Owns the `pairs` of access indexes (earlier, later), and for some of them the `excuses`, which must all hold."""

    def __init__(self, trace: CollectiveTraceIR, polled: Mapping[int, list[Span]]) -> None:
        """For an action that polls, `polled` gives the only global bytes that count as read."""
        self.pairs: list[tuple[int, int]] = []
        self.excuses: dict[tuple[int, int], list[Excuse]] = {}
        self._required: set[int] = set()  # for the access at hand
        self._excused: dict[int, list[Excuse]] = {}
        kinds, instances = trace.actions.column("kind"), trace.actions.column("instance")
        action_of = trace.accesses.column("action")
        repeats: dict[int, list[Span]] = {}
        for mark in trace.marks:
            if mark.kind == "repeats":
                repeats.setdefault(mark.action, []).append((mark.offset, mark.offset + mark.length))
        shadows: dict[tuple[int, str], _Shadow] = {}
        stored: dict[tuple[object, ...], int] = {}  # each core's last store to each word through its cache
        names = ("action", "mode", "path", "owner", "region", "offset", "length", "dimensions", "detail")
        rows = zip(itertools.count(), *map(trace.accesses.column, names))
        for index, action, mode, path, owner, region, offset, length, dimensions, detail in rows:
            if mode == "flush" or not length:
                continue
            ranges = spans(offset, length, dimensions) if dimensions else [(offset, offset + length)]
            is_local = region == LOCAL_BUFFER
            key = instances[action] if is_local else owner, region
            shadow = shadows.get(key) or shadows.setdefault(key, _Shadow())
            word = (instances[action], key, offset, length) if path == "cached" else ()
            if word and mode == "write":
                stored[word] = index
            if mode == "read":
                self._read(shadow, index, ranges if is_local else polled.get(action, ranges), stored.get(word, -1))
            elif mode == "atomic":
                self._update(shadow, index, ranges, (detail or mode, path == "uncached"))
            elif kinds[action] == "doorbell_write" and not is_local:  # a register that takes each write as a command
                self._update(shadow, index, ranges, ("doorbell", False))
            elif detail == "unchanged":
                self._repeat(shadow, index, ranges)
            elif action in repeats and not is_local:
                self._repeat(shadow, index, same := sorted(repeats[action]))
                self._write(shadow, index, without(ranges, same))
            else:
                self._write(shadow, index, ranges)
            if self._excused:
                self.excuses.update(
                    ((other, index), excuses) for other, excuses in self._excused.items() if other not in self._required
                )
                self._required.update(self._excused)
                self._excused = {}
            if self._required:
                self.pairs += [(other, index) for other in self._required if action_of[other] != action]
                self._required = set()

    def _read(self, shadow: _Shadow, index: int, ranges: list[Span], own_store: int) -> None:
        """A core that has stored the epoch's value itself needs no other writer of it, nor that writer's flush."""
        epochs = shadow.epochs
        for start, end in ranges:
            for position in shadow.positions(start, end):
                atomic, writers, followed, repeats, readers = epochs[position]
                if writers and own_store >= writers[0] and not atomic:
                    self._required.add(own_store)
                elif writers and repeats and not atomic:
                    self._excused.setdefault(writers[0], []).append(Excuse(repeats))
                else:
                    self._require(writers)
                epochs[position] = _Epoch(atomic, writers, followed, repeats, (index, readers))

    def _repeat(self, shadow: _Shadow, index: int, ranges: list[Span]) -> None:
        """Wherever it lands among the epoch's other accesses, none can tell. It must not land in the one before."""
        epochs = shadow.epochs
        for start, end in ranges:
            for position in shadow.positions(start, end):
                epoch = epochs[position]
                if epoch.writers and not epoch.atomic:
                    self._excused.setdefault(epoch.writers[0], []).append(Excuse(epoch.repeats, epoch.followed, True))
                else:
                    self._require(epoch.writers)
                epochs[position] = epoch._replace(repeats=(index, epoch.repeats))

    def _update(self, shadow: _Shadow, index: int, ranges: list[Span], kind: Kind) -> None:
        epochs = shadow.epochs
        for start, end in ranges:
            for position in shadow.positions(start, end):
                epoch = epochs[position]
                shared = epoch.atomic and (kind[0] if kind[0] == epoch.atomic[0] else "", kind[1] and epoch.atomic[1])
                if shared and any(shared) and not epoch.readers and not epoch.repeats:
                    epochs[position] = _Epoch(shared, (index, epoch.writers), epoch.followed)
                else:
                    epochs[position] = _Epoch(kind, (index, None), _last_accesses(epoch))
                self._require(epochs[position].followed)

    def _write(self, shadow: _Shadow, index: int, ranges: list[Span]) -> None:
        epochs = shadow.epochs
        for start, end in ranges:
            positions = shadow.positions(start, end)
            followed = _last_accesses(epochs[positions[0]])
            if len(positions) > 1:
                followed = _linked({each for at in positions for each in listed(_last_accesses(epochs[at]))})
            self._require(followed)
            shadow.replace(positions, _Epoch(None, (index, None), followed))

    def _require(self, accesses: Accesses) -> None:
        while accesses:
            self._required.add(accesses[0])
            accesses = accesses[1]


def _last_accesses(epoch: _Epoch) -> Accesses:
    """Following these is following the whole epoch."""
    if not epoch.repeats:
        return epoch.readers or epoch.writers
    return _linked({*listed(epoch.readers), *listed(epoch.repeats), *listed(epoch.writers)})


def _linked(indexes: set[int]) -> Accesses:
    accesses: Accesses = None
    for index in sorted(indexes):
        accesses = index, accesses
    return accesses


class _Shadow:
    """The current epoch of every byte of one region or local buffer, by range."""

    __slots__ = ("epochs", "starts")

    def __init__(self) -> None:
        self.starts = [0]
        self.epochs = [_Epoch(None, None, None)]

    def positions(self, start: int, end: int) -> range:
        """Splits the ranges at both ends, and returns those in between."""
        starts, epochs = self.starts, self.epochs
        first = bisect_right(starts, start) - 1
        if starts[first] != start:
            first += 1
            starts.insert(first, start)
            epochs.insert(first, epochs[first - 1])
        last = bisect_left(starts, end, first)
        if last == len(starts) or starts[last] != end:
            starts.insert(last, end)
            epochs.insert(last, epochs[last - 1])
        return range(first, last)

    def replace(self, positions: range, epoch: _Epoch) -> None:
        self.epochs[positions.start : positions.stop] = (epoch,)
        del self.starts[positions.start + 1 : positions.stop]
