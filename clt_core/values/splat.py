"""One scalar in many lanes."""

from __future__ import annotations

from clt_core.values.content import Concrete, Content, Fill, merged
from clt_core.values.scalars import to_content
from clt_core.values.watched import Scalar


def splat(value: Scalar, size: int, count: int) -> Content:
    """`count` lanes of `size` bytes, each holding `value`: one range, unless the value is symbolic or partly known."""
    lane = to_content(value, size)
    source = lane[0][0]
    if count and len(lane) == 1 and type(source) is Concrete and not source.unknown and not source.payload:
        return [(Fill(source.data[lane[0][1] : lane[0][1] + size]), 0, size * count)]
    return merged(lane * count)
