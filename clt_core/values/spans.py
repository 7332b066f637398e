"""Sets of bytes, as sorted lists of ranges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

Span = tuple[int, int]
"""(start, end) in bytes."""


def spans(offset: int, length: int, dimensions: Iterable[tuple[int, int]] = ()) -> list[Span]:
    """The bytes of a strided access, as sorted ranges that do not touch."""
    result = [(offset, offset + length)]
    for count, stride in dimensions:
        start, end = result[0]
        if len(result) == 1 and 0 <= stride <= end - start:
            result = [(start, end + (count - 1) * stride)]
        else:
            result = joined(sorted((a + i * stride, b + i * stride) for i in range(count) for a, b in result))
    return result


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


def without(ranges: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    """Both are sorted, and their ranges do not overlap."""
    if not ranges or not holes:
        return list(ranges)
    edges = [ranges[0][0], *(edge for hole in holes for edge in hole), ranges[-1][1]]
    return common(ranges, [(start, end) for start, end in zip(edges[::2], edges[1::2]) if start < end])
