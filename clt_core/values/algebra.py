"""Conversions and products of symbolic lanes, in a form that a proof can follow.

Each costs as much as its operand has pieces, however many lanes these hold.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterator

from clt_core.values.content import (
    SYMBOLIC,
    Computed,
    Concrete,
    Content,
    Converted,
    Fill,
    Piece,
    Reduction,
    Scaled,
    Source,
    cut,
    is_traced,
    merged,
    size_of,
)
from clt_core.values.dtypes import DType
from clt_core.values.lanes import known_bytes
from clt_core.values.precision import holds
from clt_core.values.vectors import map_lanes

_DEEPEST = 100  # conversions and products on top of one another; comparing them is recursive


def convert_lanes(content: Content, source: DType, result: DType, rounding: str = "even") -> Content:
    """Every lane in another type. `rounding` only tells symbolic results apart; known lanes round to even."""

    def computed(part: Content) -> Content:
        return map_lanes("a conversion", lambda number: number, source, [part], result)

    if source == result:
        return content
    if is_traced(content):
        return computed(content)
    return _by_piece(content, source.size, lambda piece: _converted(piece, source, result, rounding), computed)


def _converted(piece: Piece, source: DType, result: DType, rounding: str) -> Piece:
    inner, offset, size = piece
    length = size // source.size * result.size
    in_step = offset % source.size == 0
    if isinstance(inner, Converted) and inner.dtype == source and in_step and holds(source, inner.source_dtype):
        offset, source = inner.source_offset(offset), inner.source_dtype  # that conversion lost nothing: leave it out
        inner = inner.source
        if source == result:
            return inner, offset, length
    depth = _depth(inner) + 1
    if depth > _DEEPEST:
        return _too_deep(length)
    lane, shift = divmod(offset, source.size)
    converted = Converted(inner, shift, source, result, "even" if holds(result, source) else rounding, depth)
    return converted, lane * result.size, length


def scale_lanes(content: Content, dtype: DType, factor: Content) -> Content:
    """Every lane times `factor`, which is one lane: a constant, or a symbolic value such as a weight."""

    def computed(part: Content) -> Content:
        return map_lanes("a product", operator.mul, dtype, [part, factor * (size_of(part) // dtype.size)])

    if is_traced(content):
        return computed(content)
    lane = merged(factor)
    data = known_bytes(lane)
    if data is None:
        if len(lane) > 1 or not isinstance(lane[0][0], SYMBOLIC):
            return computed(content)
        by = lane[0][:2]
    elif dtype.decode(int.from_bytes(data, "little")) == 1:
        return content
    else:
        by = (Fill(data), 0)
    return _by_piece(content, dtype.size, lambda piece: _scaled(piece, dtype, by), computed)


def _scaled(piece: Piece, dtype: DType, factor: tuple[Source, int]) -> Piece:
    source, offset, size = piece
    depth = max(_depth(source), _depth(factor[0])) + 1
    if depth > _DEEPEST:
        return _too_deep(size)
    shift = offset % dtype.size
    return Scaled(source, shift, dtype, factor, depth), offset - shift, size


def multiply_lanes(dtype: DType, left: Content, right: Content) -> Content:
    """The product of each pair of lanes. A proof can follow it where one side repeats a single lane."""
    if is_traced(left) or is_traced(right):
        return map_lanes("a product", operator.mul, dtype, [left, right])
    size = size_of(left)
    for data, factors in sorted(((left, right), (right, left)), key=lambda pair: len(merged(pair[0]))):
        runs = list(_repeated_lanes(merged(factors), dtype.size))
        if sum(length for _, length in runs) == size:
            starts = itertools.accumulate((length for _, length in runs), initial=0)
            parts = (scale_lanes(cut(data, at, length), dtype, [lane]) for at, (lane, length) in zip(starts, runs))
            return merged(itertools.chain.from_iterable(parts))
    return map_lanes("a product", operator.mul, dtype, [left, right])


def _repeated_lanes(content: Content, width: int) -> Iterator[tuple[Piece, int]]:
    """Each lane with the bytes that its repetitions cover, as far as the content is made of such runs."""
    for (source, offset, size), copies in itertools.groupby(content):
        if size % width or size != width and not _is_uniform(source, offset, size, width):
            return
        yield (source, offset, width), size * len(list(copies))


def _is_uniform(source: Source, offset: int, size: int, width: int) -> bool:
    if type(source) is Fill:
        return width % len(source.pattern) == 0
    data = known_bytes([(source, offset, size)]) if type(source) is Concrete else None
    return data is not None and data == data[:width] * (size // width)


def _by_piece(
    content: Content, width: int, symbolic: Callable[[Piece], Piece], computed: Callable[[Content], Content]
) -> Content:
    """Whole lanes of a symbolic piece go to `symbolic`; all else, such as a lane that spans pieces, to `computed`."""
    output: Content = []
    rest: Content = []
    for source, offset, size in merged(content):
        head = min(-size_of(rest) % width, size)
        whole = (size - head) // width * width if isinstance(source, SYMBOLIC) else 0
        if not whole:
            rest.append((source, offset, size))
            continue
        if rest:
            output += computed(rest + cut([(source, offset, size)], 0, head))
        output.append(symbolic((source, offset + head, whole)))
        rest = cut([(source, offset, size)], head + whole, size)
    return merged(output + (computed(rest) if rest else []))


def _depth(source: Source) -> int:
    if type(source) is Reduction:
        return 1 + max(_depth(term) for term, _ in source.terms)
    return source.depth if type(source) is Converted or type(source) is Scaled else 0


def _too_deep(size: int) -> Piece:
    return Computed(f"more than {_DEEPEST} conversions, products and sums on top of one another"), 0, size
