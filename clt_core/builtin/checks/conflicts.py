"""The pairs of accesses that must be ordered for a trace to be free of races.

Each byte's accesses fall into generations: one write, or a run of reads, or a run of atomics of one kind. If every
access follows all of the generation before its own, then every conflicting pair is ordered. So only those are listed.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from clt_core.ir.collective_trace import LOCAL_BUFFER, Access, CollectiveTraceIR, Dimensions

Span = tuple[int, int]
"""(start, end) in bytes."""

Generation: TypeAlias = "tuple[int, Generation] | None"
"""A linked list of access indexes, so that splitting a range copies nothing."""

_History = tuple[str, Generation, Generation]  # what commutes with the newest generation, it, and the one before
_UNTOUCHED: _History = ("", None, None)
_WRITE, _READ = "", "read"


def spans(offset: int, length: int, dimensions: Dimensions) -> list[Span]:
    """The bytes of an access, as sorted ranges that do not touch."""
    result = [(offset, offset + length)]
    for count, stride in dimensions:
        start, end = result[0]
        if len(result) == 1 and 0 <= stride <= end - start:
            result = [(start, end + (count - 1) * stride)]
        else:
            result = joined(sorted((a + i * stride, b + i * stride) for i in range(count) for a, b in result))
    return result


def spans_of(access: Access) -> list[Span]:
    return spans(access.offset, access.length, access.dimensions)


def joined(ranges: Sequence[Span]) -> list[Span]:
    """Sorted ranges, with those that touch made one."""
    result: list[Span] = []
    for start, end in ranges:
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def common(left: Sequence[Span], right: Sequence[Span]) -> list[Span]:
    result: list[Span] = []
    i = j = 0
    while i < len(left) and j < len(right):
        start, end = max(left[i][0], right[j][0]), min(left[i][1], right[j][1])
        if start < end:
            result.append((start, end))
        if left[i][1] < right[j][1]:
            i += 1
        else:
            j += 1
    return result


class _Shadow:
    """The history of every byte of one region or local buffer, by range."""

    __slots__ = ("histories", "starts")

    def __init__(self) -> None:
        self.starts = [0]
        self.histories = [_UNTOUCHED]

    def touch(self, index: int, start: int, end: int, commutes: str, earlier: set[int]) -> None:
        """Record an access, and add to `earlier` those that it must follow."""
        starts, histories = self.starts, self.histories
        first = bisect_right(starts, start) - 1
        if starts[first] != start:
            first += 1
            starts.insert(first, start)
            histories.insert(first, histories[first - 1])
        last = bisect_left(starts, end, first)
        if last == len(starts) or starts[last] != end:
            starts.insert(last, end)
            histories.insert(last, histories[last - 1])
        for position in range(first, last):
            kind, newest, before = histories[position]
            if commutes and kind == commutes:
                histories[position] = (kind, (index, newest), before)
            else:
                before = newest
                histories[position] = (commutes, (index, None), before)
            while before:
                earlier.add(before[0])
                before = before[1]
        if not commutes and last > first + 1:
            del starts[first + 1 : last], histories[first + 1 : last]


def conflicts(trace: CollectiveTraceIR, riders: Mapping[int, list[Span]]) -> Iterator[tuple[int, int]]:
    """(earlier, later) as indexes of `trace.accesses`. Of a wait's global read, only its `riders` count."""
    kinds, instances = trace.actions.column("kind"), trace.actions.column("instance")
    action_of = trace.accesses.column("action")
    waits = set(trace.waits.column("action"))
    shadows: dict[tuple[int, str], _Shadow] = {}
    names = ("action", "mode", "owner", "region", "offset", "length", "dimensions", "detail")
    rows = zip(itertools.count(), *map(trace.accesses.column, names))
    for index, action, mode, owner, region, offset, length, dimensions, detail in rows:
        if mode == "flush" or not length:
            continue
        ranges = spans(offset, length, dimensions) if dimensions else [(offset, offset + length)]
        if region == LOCAL_BUFFER:
            owner = instances[action]
        elif mode == "read" and action in waits:
            ranges = riders.get(action, [])
        if mode == "atomic":
            commutes = detail or mode
        elif mode == "write" and region != LOCAL_BUFFER and kinds[action] == "doorbell_write":
            commutes = "doorbell"  # a device register, which takes each write as a command
        else:
            commutes = _READ if mode == "read" or detail == "unchanged" else _WRITE
        shadow = shadows.get((owner, region))
        if shadow is None:
            shadow = shadows[owner, region] = _Shadow()
        earlier: set[int] = set()
        for start, end in ranges:
            shadow.touch(index, start, end, commutes, earlier)
        for other in earlier:
            if action_of[other] != action:
                yield other, index
