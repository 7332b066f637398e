"""Lane-by-lane arithmetic that keeps provenance: a lane of the result is watched if a lane behind it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clt_core.values import lanes
from clt_core.values.content import Content, cut, is_traced, untraced
from clt_core.values.dtypes import DType
from clt_core.values.lane_provenance import LaneProvenance
from clt_core.values.lanes import REDUCTIONS, Number
from clt_core.values.scalars import from_content, unknown
from clt_core.values.watched import Scalar, Unknown, derive


def map_lanes(
    what: str, function: Callable[..., Number], dtype: DType, operands: Sequence[Content], result: DType | None = None
) -> Content:
    """`function` of each lane's numbers. A lane with symbolic or undefined bytes gives such a lane."""
    if not any(map(is_traced, operands)):
        return lanes.map_lanes(what, function, dtype, operands, result)
    content = lanes.map_lanes(what, function, dtype, [untraced(operand) for operand in operands], result)
    return _provenance(function, dtype, result or dtype, operands).attach(content)


def reduce_lanes(op: str, dtype: DType, left: Content, right: Content) -> Content:
    """`sum`, `max` or `min` of two contents. Symbolic lanes become a multiset of terms, so order does not matter."""
    if not is_traced(left) and not is_traced(right):
        return lanes.reduce_lanes(op, dtype, left, right)
    content = lanes.reduce_lanes(op, dtype, untraced(left), untraced(right))
    return _provenance(REDUCTIONS[op], dtype, dtype, (left, right)).attach(content)


def _provenance(
    function: Callable[..., Number], source: DType, result: DType, contents: Sequence[Content]
) -> LaneProvenance:
    operands = [list(content) for content in contents]

    def lanes_of_each(first: int, end: int) -> list[Content]:
        return [cut(operand, first * source.size, (end - first) * source.size) for operand in operands]

    def on_bits(*values: int | Unknown) -> int | Unknown:
        numbers = [source.decode(bits) for bits in values if not isinstance(bits, Unknown)]
        if len(numbers) < len(values):
            return unknown(8 * result.size, "a lane that is not known")
        return result.encode(function(*numbers))

    def lane(index: int) -> Scalar:
        value: Scalar = derive(on_bits, *map(from_content, lanes_of_each(index, index + 1)))
        return value

    def behind(first: int, end: int) -> Content:
        return [piece for part in lanes_of_each(first, end) for piece in part]

    return LaneProvenance(operands, result.size, lane, behind)
