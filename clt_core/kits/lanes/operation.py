"""One lane-by-lane operation, on every kind of lane."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from clt_core.values.arrays import Lanes, content_of, is_symbolic, lanes_of
from clt_core.values.content import Content, cut, is_traced, size_of, untraced
from clt_core.values.lane_provenance import LaneProvenance
from clt_core.values.scalars import from_content, plain_value, to_content
from clt_core.values.spans import Span, joined
from clt_core.values.watched import Scalar, Unknown, derive

_MOST_REMEMBERED = 1 << 14


class Operation:
    """`kernel` computes on arrays, with lanes of `sizes` bytes. `exact` gives the symbolic form, if there is one."""

    def __init__(
        self,
        name: str,
        kernel: Callable[..., Lanes],
        sizes: Sequence[int],
        result_size: int,
        exact: Callable[..., Content | None] | None = None,
    ) -> None:
        self._name, self._kernel, self._exact = name, kernel, exact
        self._sizes, self._result_size = sizes, result_size
        self._results: dict[tuple[int | Unknown, ...], int | Unknown] = {}

    def __call__(self, *contents: Content) -> Content:
        operands = [list(content) for content in contents]
        if not any(map(is_traced, operands)):
            return self._plain(operands)

        def lane(index: int) -> Scalar:
            return self.on_scalars(*map(from_content, self._cut(operands, index, index + 1)))

        def behind(first: int, end: int) -> Content:
            return [piece for part in self._cut(operands, first, end) for piece in part]

        result = self._plain([untraced(operand) for operand in operands])
        return LaneProvenance(operands, self._result_size, lane, behind).attach(result)

    def on_scalars(self, *operands: Scalar) -> Scalar:
        result: Scalar = derive(self._on_bits, *operands)
        return result

    def _on_bits(self, *operands: int | Unknown) -> int | Unknown:
        """The machine runs this again for each value that a flag may have, and flags have few."""
        if operands not in self._results:
            if len(self._results) > _MOST_REMEMBERED:
                self._results.clear()
            self._results[operands] = plain_value(self._computed(list(map(to_content, operands, self._sizes))))
        return self._results[operands]

    def _cut(self, operands: Sequence[Content], first: int, end: int) -> list[Content]:
        return [cut(operand, first * size, (end - first) * size) for operand, size in zip(operands, self._sizes)]

    def _plain(self, operands: Sequence[Content]) -> Content:
        stretches = self._symbolic_stretches(operands) if self._exact else []
        if not stretches or not self._exact:
            return self._computed(operands)
        count = size_of(operands[0]) // self._sizes[0]
        if stretches == [(0, count)]:
            return self._exact(*operands) or self._computed(operands)
        result: Content = []
        done = 0
        for first, end in [*stretches, (count, count)]:
            if done < first:
                result += self._computed(self._cut(operands, done, first))
            if first < end:
                parts = self._cut(operands, first, end)
                result += self._exact(*parts) or self._computed(parts)
            done = end
        return result

    def _symbolic_stretches(self, operands: Sequence[Content]) -> list[Span]:
        found = []
        for operand, size in zip(operands, self._sizes):
            position = 0
            for source, _, length in operand:
                if is_symbolic(source):
                    found.append((position // size, -(-(position + length) // size)))
                position += length
        return joined(sorted(found))

    def _computed(self, operands: Sequence[Content]) -> Content:
        return content_of(self._kernel(*map(lanes_of, operands, self._sizes)), self._name)
