"""One scalar in many lanes."""

from __future__ import annotations

from clt_core.values.content import Computed, Concrete, Content, Fill, Traced, Undefined, cut, merged, pin_content
from clt_core.values.scalars import from_content, to_content
from clt_core.values.watched import Scalar, Unknown


def splat(value: Scalar, size: int, count: int) -> Content:
    """`count` lanes of `size` bytes, each holding `value`: one range, unless the value is symbolic."""
    return repeated(to_content(value, size), count)


def repeated(lane: Content, count: int) -> Content:
    if count > 1 and len(lane) == 1:
        source, offset, size = lane[0]
        if type(source) is Undefined or type(source) is Computed:
            return [(source, 0, size * count)]
        if type(source) is Traced and len(plain := repeated([(source.source, offset, size)], count)) == 1:
            return [(Traced(plain[0][0], _Repeated(lane, source), 0), 0, size * count)]
        if type(source) is Fill:
            offset %= len(source.pattern)
            source = Concrete(source.pattern * (size + 1))
        if type(source) is Concrete:
            data, unknown = source.data[offset : offset + size], source.unknown[offset : offset + size]
            if not any(unknown) and not source.payload:
                return [(Fill(data), 0, size * count)]
            return [(Concrete(data * count, unknown * count, source.origin, source.payload), 0, size * count)]
    return merged(lane * count)


class _Repeated:
    """The provenance of bytes in which one watched lane repeats."""

    def __init__(self, lane: Content, source: Traced) -> None:
        self._lane, self._size, self.depth = lane, lane[0][2], source.provenance.depth + 1

    def scalar(self, position: int, size: int, value: int | Unknown) -> Scalar:
        pieces = cut(self._lane * (size // self._size + 2), position % self._size, size)
        return from_content(pieces)

    def pin(self, position: int, size: int, *, close: bool) -> None:
        pin_content(self._lane, close=close)
