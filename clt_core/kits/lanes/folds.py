"""Reductions across neighbouring lanes."""

from __future__ import annotations

import itertools
from collections.abc import Callable

import numpy as np

from clt_core.kits.lanes.elementwise import operation_for
from clt_core.values.arrays import Lanes, content_of, lanes_of, of_array, spread
from clt_core.values.content import Content, cut, is_traced, merged, size_of
from clt_core.values.dtypes import DType
from clt_core.values.lane_provenance import LaneProvenance
from clt_core.values.numeric import OPERATIONS, identity_of
from clt_core.values.rounding import Array, bits_type, numpy_type
from clt_core.values.scalars import from_content, plain_value, to_content
from clt_core.values.watched import Scalar, Unknown, derive


def fold(op: str, dtype: DType, content: Content, group: int, active: Array | None = None) -> Content:
    """The `sum`, `max` or `min` of each `group` lanes, taken pairwise as a tree.

    `active` has a boolean for each lane; one that is not active counts as 0, or as the least or greatest value.
    """
    groups = _Groups(op, dtype, list(content), group, active)
    numbers = groups.numbers
    with np.errstate(all="ignore"):
        while numbers.shape[1] > 1:
            numbers = OPERATIONS[op](numbers[:, ::2].copy(), numbers[:, 1::2].copy())

    def lane(index: int) -> Scalar:
        # A tree keeps the values that a sum of flags can take as few as the flags.
        combine, level = operation_for(op, dtype, 2).on_scalars, groups.scalars(index)
        while len(level) > 1:
            level = list(map(combine, level[::2], level[1::2]))
        return level[0]

    return groups.result(numbers.ravel().view(bits_type(dtype.size)), lane)


def find_extreme(op: str, dtype: DType, content: Content, group: int, active: Array | None = None) -> Content:
    """Where in each group its `max` or `min` first stands, as an unsigned integer as wide as a lane."""
    groups = _Groups(op, dtype, list(content), group, active)
    with np.errstate(all="ignore"):
        numbers = groups.numbers if groups.numbers.dtype.kind in "iuf" else groups.numbers.astype(np.float32)
        best = (np.max if op == "max" else np.min)(numbers, axis=1, keepdims=True)
        indices = np.argmax(((numbers == best) | (numbers != numbers)) & groups.active, axis=1)

    def lane(index: int) -> Scalar:
        def found(*values: Scalar) -> int | Unknown:
            row = merged(piece for value in values for piece in to_content(value, dtype.size))
            return plain_value(find_extreme(op, dtype, row, len(values), groups.active[index]))

        result: Scalar = derive(found, *groups.scalars(index))
        return result

    return groups.result(indices.astype(bits_type(dtype.size)), lane)


def accumulate(op: str, dtype: DType, content: Content, width: int) -> Content:
    """Rows of `width` lanes. Each row of the result combines the one before it with the same row of `content`."""
    content = list(content)
    numbers = _plain_numbers(content, dtype)
    if numbers is not None and op == "sum":
        with np.errstate(all="ignore"):
            return of_array(np.add.accumulate(numbers.reshape(-1, width), dtype=numbers.dtype))
    rows = itertools.accumulate(_rows(content, width * dtype.size), operation_for(op, dtype, 2))
    return [piece for row in rows for piece in row]


def fold_rows(op: str, dtype: DType, content: Content, width: int) -> Content:
    """Rows of `width` lanes, combined into one as a tree. A proof can follow this, unlike `fold`."""
    content, row = list(content), width * dtype.size
    while (rows := size_of(content) // row) > 1:
        half, middle = rows // 2 * row, rows % 2 * row
        pairs = operation_for(op, dtype, 2)(cut(content, 0, half), cut(content, half + middle, half))
        content = [*pairs, *cut(content, half, middle)]
    return content


def _plain_numbers(content: Content, dtype: DType) -> Array | None:
    lanes = lanes_of(content, dtype.size)
    return None if lanes.unknown is not None or is_traced(content) else lanes.bits.view(numpy_type(dtype))


def _rows(content: Content, length: int) -> list[Content]:
    return [cut(content, start, length) for start in range(0, size_of(content), length)]


class _Groups:
    """Lanes in rows whose length is a power of two. Padding and inactive lanes hold the operation's identity."""

    def __init__(self, op: str, dtype: DType, content: Content, group: int, active: Array | None) -> None:
        self._op, self._content, self._size, self._group = op, content, dtype.size, group
        self._lanes = lanes_of(content, dtype.size)
        rows = self._lanes.bits.view(numpy_type(dtype)).reshape(-1, group)
        shape = len(rows), 1 << (group - 1).bit_length()
        self.active = np.zeros(shape, bool)
        self.active[:, :group] = True if active is None else np.reshape(active, rows.shape)
        self.numbers = np.full(shape, identity_of(op, rows.dtype))
        np.copyto(self.numbers[:, :group], rows, where=self.active[:, :group])

    def scalars(self, index: int) -> list[Scalar]:
        row, size = self._rows(index, index + 1), self._size
        return [
            from_content(cut(row, lane * size, size)) if is_active else bits
            for lane, (bits, is_active) in enumerate(
                zip(self.numbers[index].view(bits_type(size)).tolist(), self.active[index].tolist())
            )
        ]

    def result(self, bits: Array, lane: Callable[[int], Scalar]) -> Content:
        lanes = self._lanes
        if lanes.unknown is not None:
            unknown, marks = (
                np.bitwise_or.reduce(each.reshape(-1, self._group) * self.active[:, : self._group], axis=1)
                for each in lanes.filled()
            )
            lanes = Lanes(bits, unknown, marks, lanes.origin)
        content = content_of(spread(bits, [lanes]), f"the {self._op}")
        if not is_traced(self._content):
            return content
        steps = self._group.bit_length()
        return LaneProvenance([self._content], self._size, lane, self._rows, steps).attach(content)

    def _rows(self, first: int, end: int) -> Content:
        row = self._group * self._size
        return cut(self._content, first * row, (end - first) * row)
