"""How the lanes of a result come from watched lanes. A lane's formula is built only when the kernel asks for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from clt_core.values.content import Content, Piece, Traced, Undefined, has_bytes, pin_content
from clt_core.values.scalars import joined, sliced
from clt_core.values.watched import DEEPEST_FORMULA, Scalar, Unknown


class LaneProvenance:
    """`lane(index)` gives a lane of `size` bytes as a scalar; `behind(first, end)` the bytes that lanes depend on."""

    def __init__(
        self,
        operands: Sequence[Content],
        size: int,
        lane: Callable[[int], Scalar],
        behind: Callable[[int, int], Iterable[Piece]],
        steps: int = 1,
    ) -> None:
        self._size, self._make_lane, self._behind = size, lane, behind
        self._lanes: dict[int, Scalar] = {}
        self._pinned: set[tuple[int, int, bool]] = set()
        self.depth = steps + max(
            piece[0].provenance.depth for operand in operands for piece in operand if type(piece[0]) is Traced
        )

    def attach(self, content: Content) -> Content:
        """What cannot carry a formula depends on its operands for good."""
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
        first, end = self._span(position, size)
        for index in range(first, end):
            if index not in self._lanes:
                self._lanes[index] = self._make_lane(index)
        whole = joined([(self._lanes[index], self._size) for index in range(first, end)])
        return sliced(whole, (end - first) * self._size, position - first * self._size, size)

    def pin(self, position: int, size: int, *, close: bool) -> None:
        if (position, size, close) not in self._pinned:  # operands are often shared, and chains of them are long
            self._pinned.add((position, size, close))
            pin_content(self._behind(*self._span(position, size)), close=close)

    def _span(self, position: int, size: int) -> tuple[int, int]:
        return position // self._size, -(-(position + size) // self._size)
