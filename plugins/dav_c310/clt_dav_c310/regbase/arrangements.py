"""Rearrangements of a register's contents that several families of intrinsics share. Lanes have `size` bytes."""

from __future__ import annotations

import functools

from clt_core.plugin import Content, cut, lanes, size_of
from clt_dav_c310.regbase.registers import VECTOR_BYTES, zeros


def interleave(even: Content, odd: Content, size: int) -> tuple[Content, Content]:
    """Lane 0 of `even`, lane 0 of `odd`, lane 1 of `even` and so on, as two vectors."""
    both = lanes.take([*even, *odd], size, _alternating(VECTOR_BYTES // size))
    return cut(both, 0, VECTOR_BYTES), cut(both, VECTOR_BYTES, VECTOR_BYTES)


def deinterleave(first: Content, second: Content, size: int) -> tuple[Content, Content]:
    """The even lanes of both vectors, and their odd lanes."""
    both = [*first, *second]
    return every(both, size, 2), every(both, size, 2, first=1)


def every(content: Content, size: int, step: int, first: int = 0) -> Content:
    """Every `step`th lane, side by side."""
    return lanes.take(content, size, range(first, size_of(content) // size, step))


def spaced(content: Content, size: int, ratio: int, part: int = 0) -> Content:
    """Each lane at place `part` of a lane `ratio` times as wide, which is otherwise zero."""
    return lanes.take([*content, *zeros(size)], size, _spacing(size_of(content) // size, ratio, part))


def each_repeated(content: Content, size: int, times: int) -> Content:
    return lanes.take(content, size, [place // times for place in range(size_of(content) // size * times)])


def broadcast(lane: Content) -> Content:
    """A vector that has this lane everywhere."""
    return lanes.take(lane, size_of(lane), [0] * (VECTOR_BYTES // size_of(lane)))


def each_bit_repeated(bits: Content, times: int) -> Content:
    return lanes.pack(each_repeated(lanes.unpack(bits), 1, times))


def every_bit(bits: Content, step: int) -> Content:
    """Every `step`th bit, side by side."""
    return lanes.pack(every(lanes.unpack(bits), 1, step))


@functools.cache
def _alternating(count: int) -> list[int]:
    return [start + lane for lane in range(count) for start in (0, count)]


@functools.lru_cache(64)
def _spacing(count: int, ratio: int, part: int) -> list[int]:
    """The lane after the last one, number `count`, is the zero."""
    return [place // ratio if place % ratio == part else count for place in range(count * ratio)]
