"""Lane-by-lane arithmetic that keeps provenance: a lane of the result is watched if a lane behind it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clt_core.values import lanes
from clt_core.values.content import Content, Traced, Undefined, cut, has_bytes, is_traced, pin_content, untraced
from clt_core.values.dtypes import DType
from clt_core.values.lanes import REDUCTIONS, Number
from clt_core.values.scalars import from_content, joined, sliced, unknown
from clt_core.values.watched import DEEPEST_FORMULA, Scalar, Unknown, derive


def map_lanes(
    what: str, function: Callable[..., Number], dtype: DType, operands: Sequence[Content], result: DType | None = None
) -> Content:
    """`function` of each lane's numbers. A lane with symbolic or undefined bytes gives such a lane."""
    if not any(map(is_traced, operands)):
        return lanes.map_lanes(what, function, dtype, operands, result)
    content = lanes.map_lanes(what, function, dtype, [untraced(operand) for operand in operands], result)
    return _Lanewise(function, dtype, result or dtype, operands).attach(content)


def reduce_lanes(op: str, dtype: DType, left: Content, right: Content) -> Content:
    """`sum`, `max` or `min` of two contents. Symbolic lanes become a multiset of terms, so order does not matter."""
    if not is_traced(left) and not is_traced(right):
        return lanes.reduce_lanes(op, dtype, left, right)
    content = lanes.reduce_lanes(op, dtype, untraced(left), untraced(right))
    return _Lanewise(REDUCTIONS[op], dtype, dtype, (left, right)).attach(content)


class _Lanewise:
    """The provenance of one operation's result. A lane's formula is built only when the kernel asks for that lane."""

    def __init__(
        self, function: Callable[..., Number], source: DType, result: DType, operands: Sequence[Content]
    ) -> None:
        self._function, self._source, self._result = function, source, result
        self._operands = [list(operand) for operand in operands]
        self._lanes: dict[int, Scalar] = {}
        self._pinned: set[tuple[int, int, bool]] = set()
        self.depth = 1 + max(
            piece[0].provenance.depth for operand in self._operands for piece in operand if type(piece[0]) is Traced
        )

    def attach(self, content: Content) -> Content:
        traced: Content = []
        position = 0
        for source, offset, size in content:
            if has_bytes(source) and self.depth < DEEPEST_FORMULA:
                source = Traced(source, self, position - offset)
            elif type(source) is not Undefined:
                self.pin(position, size, close=False)
            traced.append((source, offset, size))
            position += size
        return traced

    def scalar(self, position: int, size: int, value: int | Unknown) -> Scalar:
        width = self._result.size
        first, end = position // width, -(-(position + size) // width)
        whole = joined([(self._lane(index), width) for index in range(first, end)])
        return sliced(whole, (end - first) * width, position - first * width, size)

    def pin(self, position: int, size: int, *, close: bool) -> None:
        if (position, size, close) not in self._pinned:  # operands are often shared, and chains of them are long
            self._pinned.add((position, size, close))
            first, end = position // self._result.size, -(-(position + size) // self._result.size)
            for operand in self._operands:
                pin_content(cut(operand, first * self._source.size, (end - first) * self._source.size), close=close)

    def _lane(self, index: int) -> Scalar:
        if index not in self._lanes:
            width = self._source.size
            operands = [from_content(cut(operand, index * width, width)) for operand in self._operands]
            self._lanes[index] = derive(self._on_bits, *operands)
        return self._lanes[index]

    def _on_bits(self, *operands: int | Unknown) -> int | Unknown:
        numbers = [self._source.decode(bits) for bits in operands if not isinstance(bits, Unknown)]
        if len(numbers) < len(operands):
            return unknown(8 * self._result.size, "a lane that is not known")
        return self._result.encode(self._function(*numbers))
