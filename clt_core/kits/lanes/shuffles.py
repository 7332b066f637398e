"""Operations that move lanes and bits without computing on them. Symbolic lanes stay what they are."""

from __future__ import annotations

import functools
import itertools
from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from clt_core.errors import Underdetermined
from clt_core.kits.lanes.elementwise import convert
from clt_core.kits.lanes.folds import fold
from clt_core.kits.lanes.operation import Operation
from clt_core.values.arrays import Lanes, content_of, first_origin, is_symbolic, lanes_of
from clt_core.values.content import Content, Piece, concrete, is_traced, merged, pin_content, untraced
from clt_core.values.dtypes import DTYPES
from clt_core.values.lane_provenance import LaneProvenance
from clt_core.values.rounding import Array, bits_type
from clt_core.values.scalars import from_content

_FEW_RUNS = 4


def take(content: Content, size: int, indices: Sequence[int] | Array) -> Content:
    """The lanes of `size` bytes at these indices: any permutation, gather or broadcast."""
    content, chosen = list(content), np.asarray(indices, np.int64).ravel()
    if not len(chosen):
        return []
    pieces = _Pieces(content, size)
    if chosen.min() < 0 or chosen.max() >= pieces.lanes:
        raise IndexError(f"a lane outside the {pieces.lanes} that there are")
    is_short = size not in (1, 2, 4, 8) or np.count_nonzero(np.diff(chosen) != 1) < _FEW_RUNS
    if is_short or any(is_symbolic(piece[0]) for piece in content):
        return merged(pieces.at(chosen))
    result = content_of(lanes_of(content, size).at(chosen), "a rearrangement")
    if not is_traced(content):
        return result
    return LaneProvenance(
        [content],
        size,
        lambda index: from_content(list(pieces.at(chosen[index : index + 1]))),
        lambda first, end: pieces.at(np.unique(chosen[first:end])),
    ).attach(result)


class _Pieces:
    """A content in which lanes are found by bisection."""

    def __init__(self, content: Content, size: int) -> None:
        self._content, self._size = content, size
        self._starts = [0, *itertools.accumulate(piece[2] for piece in content)]
        self.lanes = self._starts[-1] // size

    def at(self, indices: Array) -> Iterator[Piece]:
        breaks = np.flatnonzero(np.diff(indices) != 1)
        firsts, lasts = indices[np.append(0, breaks + 1)], indices[np.append(breaks, len(indices) - 1)]
        for start, end in zip((firsts * self._size).tolist(), ((lasts + 1) * self._size).tolist()):
            index = bisect_right(self._starts, start) - 1
            while start < end:
                source, offset, _ = self._content[index]
                stop = min(end, self._starts[index + 1])
                if stop > start:
                    yield source, offset + start - self._starts[index], stop - start
                start, index = stop, index + 1


def select(size: int, flags: Content, chosen: Content, otherwise: Content) -> Content:
    """Lanes of `chosen` where the flag is set. What is in the lane that is passed over does not matter."""
    flags, chosen, otherwise = list(flags), list(chosen), list(otherwise)
    if not any(is_symbolic(piece[0]) for piece in (*chosen, *otherwise)):
        return _selection(size)(flags, chosen, otherwise)
    pin_content(flags, close=False)
    lanes = lanes_of(flags, 1)
    count, unknown = len(lanes.bits), lanes.filled()[0] != 0
    undecided = _selection(size)(*map(untraced, (flags, chosen, otherwise))) if unknown.any() else []
    operand = np.where(unknown, 2, lanes.bits == 0)
    return take([*chosen, *otherwise, *undecided], size, operand * count + np.arange(count))


@functools.cache
def _selection(size: int) -> Operation:
    def kernel(flags: Lanes, chosen: Lanes, otherwise: Lanes) -> Lanes:
        is_set = flags.bits != 0
        bits = np.where(is_set, chosen.bits, otherwise.bits)
        if flags.unknown is None and chosen.unknown is None and otherwise.unknown is None:
            return Lanes(bits)
        unknown, marks = (np.where(is_set, *pair) for pair in zip(chosen.filled(), otherwise.filled()))
        flag_unknown, flag_marks = flags.filled()
        undecided = flag_unknown != 0
        marks = np.where(undecided, flag_marks, marks | flag_marks)
        return Lanes(bits, unknown | -undecided.astype(bits.dtype), marks, first_origin((flags, chosen, otherwise)))

    return Operation("a selection", kernel, (1, size, size), size)


def compress(content: Content, size: int, flags: Content) -> tuple[Content, Content]:
    """The lanes whose flag is set, side by side, and their number in 8 bytes. Stops the core if a flag is unknown."""
    flags = list(flags)
    lanes = lanes_of(flags, 1)
    if lanes.unknown is not None and lanes.unknown.any():
        raise Underdetermined("the choice of lanes to keep", lanes.origin or "a comparison of symbolic input data")
    pin_content(flags, close=False)  # they decide where each lane goes
    kept = np.flatnonzero(lanes.bits)
    if is_traced(flags):  # a loop may wait on the count, so it needs a formula
        count = fold("sum", DTYPES["uint64"], convert(DTYPES["uint8"], DTYPES["uint64"], flags), len(lanes.bits))
    else:
        count = concrete(len(kept).to_bytes(8, "little"))
    return take(content, size, kept), count


def pack(content: Content, bits: int = 1) -> Content:
    """The low `bits` (1, 2 or 4) of each byte, side by side, lowest first. They must fill whole bytes."""
    return _packing(bits)(content)


def unpack(content: Content, bits: int = 1) -> Content:
    """Each group of `bits` (1, 2 or 4) in a byte of its own."""
    return _unpacking(bits)(content)


@functools.cache
def _packing(bits: int) -> Operation:
    shifts = np.arange(0, 8, bits, dtype=np.uint8)

    def packed(wide: Array) -> Array:
        fields = wide.view(np.uint8).reshape(-1, len(shifts)) & (1 << bits) - 1
        return np.asarray(np.bitwise_or.reduce(fields << shifts, axis=1))

    def kernel(lanes: Lanes) -> Lanes:
        return lanes._replace(bits=packed(lanes.bits), unknown=None if lanes.unknown is None else packed(lanes.unknown))

    return Operation("a comparison" if bits == 1 else "a conversion", kernel, [len(shifts)], 1)


@functools.cache
def _unpacking(bits: int) -> Operation:
    shifts = np.arange(0, 8, bits, dtype=np.uint8)

    def unpacked(narrow: Array) -> Array:
        return (narrow[:, None] >> shifts & np.uint8((1 << bits) - 1)).ravel()

    def kernel(lanes: Lanes) -> Lanes:
        wide = bits_type(len(shifts))
        unknown = None if lanes.unknown is None else (-(unpacked(lanes.unknown) != 0).astype(np.uint8)).view(wide)
        return lanes._replace(bits=unpacked(lanes.bits).view(wide), unknown=unknown)

    return Operation("a conversion", kernel, [1], len(shifts))
