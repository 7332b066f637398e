"""Contents as numpy arrays, and back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from clt_core.errors import Underdetermined
from clt_core.values.content import (
    Computed,
    Concrete,
    Content,
    Fill,
    Source,
    Traced,
    Undefined,
    concrete,
    is_payload,
    pin_content,
)
from clt_core.values.dtypes import DType
from clt_core.values.lanes import known_bytes
from clt_core.values.rounding import Array, bits_type, numbers_of

UNDEFINED, PAYLOAD = 1, 2
_MOST_PIECES = 16  # beyond this, known and undefined lanes share one piece
_SYMBOLIC_ORIGIN = "symbolic input data (give the region concrete contents)"


class Lanes(NamedTuple):
    """One unsigned integer a lane. `unknown` has the bits that are not known, and `marks` UNDEFINED and PAYLOAD.

    Both are None if every lane is known and none is payload. `origin` is that of the undefined bits.
    """

    bits: Array
    unknown: Array | None = None
    marks: Array | None = None
    origin: str = ""

    def filled(self) -> tuple[Array, Array]:
        """`unknown` and `marks`, as arrays in any case."""
        if self.unknown is None or self.marks is None:
            return np.zeros_like(self.bits), np.zeros(self.bits.shape, np.uint8)
        return self.unknown, self.marks

    def at(self, indices: Array) -> Lanes:
        if self.unknown is None or self.marks is None:
            return Lanes(self.bits[indices])
        return Lanes(self.bits[indices], self.unknown[indices], self.marks[indices], self.origin)


def is_symbolic(source: Source) -> bool:
    """Whether it stands for input in a form that a proof can follow."""
    return type(source.source if type(source) is Traced else source) not in (Concrete, Fill, Undefined, Computed)


def lanes_of(content: Content, size: int) -> Lanes:
    """The caller sees to it that provenance is pinned or followed."""
    datas: list[bytes] = []
    special: list[tuple[int, int, bytes, int]] = []
    origin, position = "", 0
    for source, offset, length in content:
        if type(source) is Traced:
            source = source.source
        if type(source) is Concrete:
            datas.append(source.data[offset : offset + length])
            if source.unknown or source.payload:
                special.append((position, length, source.unknown[offset : offset + length], PAYLOAD * source.payload))
                origin = origin or ("" if source.payload else source.origin)
        else:
            piece = [(source, offset, length)]
            data, mark = known_bytes(piece), PAYLOAD * is_payload(piece)
            datas.append(bytes(length) if data is None else data)
            if data is None or mark:
                special.append((position, length, b"\xff" * length if data is None else b"", mark))
            if type(source) is Undefined:
                origin = origin or source.origin
        position += length
    bits = np.frombuffer(b"".join(datas), bits_type(size))
    if not special:
        return Lanes(bits)
    masks, payload = bytearray(position), bytearray(position)
    for start, length, mask, mark in special:
        masks[start : start + len(mask)] = mask
        if mark:
            payload[start : start + length] = b"\xff" * length
    unknown, of_input = np.frombuffer(masks, bits.dtype), np.frombuffer(payload, bits.dtype)
    marks = (unknown & ~of_input != 0) * np.uint8(UNDEFINED) | (of_input != 0) * np.uint8(PAYLOAD)
    return Lanes(bits, unknown, marks, origin)


def spread(bits: Array, operands: Iterable[Lanes]) -> Lanes:
    """A result in which a lane is wholly unknown if any bit of an operand's lane is."""
    special = [operand for operand in operands if operand.unknown is not None]
    if not special:
        return Lanes(bits)
    lost, marks = np.zeros(bits.shape, bool), np.zeros(bits.shape, np.uint8)
    for operand in special:
        unknown, own_marks = operand.filled()
        lost |= unknown != 0
        marks |= own_marks
    return Lanes(bits, -lost.astype(bits.dtype), marks, first_origin(special))


def first_origin(operands: Iterable[Lanes]) -> str:
    return next((operand.origin for operand in operands if operand.origin), "")


def content_of(lanes: Lanes, what: str) -> Content:
    """`what` names the operation, for lanes that it computed from symbolic input."""
    bits, unknown, marks, origin = lanes
    if unknown is None or marks is None or not len(bits):
        return concrete(bits.tobytes())
    data, size, computed = (bits & ~unknown).tobytes(), bits.itemsize, f"{what} of input data"
    is_lost, of_input = ~unknown == 0, marks & PAYLOAD != 0
    is_computed = is_lost & (marks & UNDEFINED == 0)
    kinds = np.select([is_computed, is_lost, unknown != 0], [6, 4, 2 + of_input], of_input)
    starts = [0, *(np.flatnonzero(kinds[1:] != kinds[:-1]) + 1).tolist(), len(bits)]
    if len(starts) > _MOST_PIECES and not of_input.any():
        return [(Concrete(data, unknown.tobytes(), origin), 0, len(data))]
    sources: dict[int, Source] = {4: Undefined(origin), 6: Computed(computed)}
    content: Content = []
    for start, end, kind in zip(starts, starts[1:], kinds[starts[:-1]].tolist()):
        if kind not in sources:
            mask, payload = unknown.tobytes() if kind & 2 else b"", bool(kind & 1)
            sources[kind] = Concrete(data, mask, (origin or computed) if mask else "", payload)
        content.append((sources[kind], start * size, (end - start) * size))
    return content


def numbers(content: Content, dtype: DType, what: str) -> Array:
    """The values, on which the execution then depends. Stops the core if one is unknown; `what` names the use."""
    content = list(content)
    lanes = lanes_of(content, dtype.size)
    if lanes.unknown is not None and lanes.unknown.any():
        raise Underdetermined(what, lanes.origin or _SYMBOLIC_ORIGIN)
    pin_content(content, close=True)
    return numbers_of(lanes.bits, dtype)


def of_array(array: Array) -> Content:
    return concrete(array.tobytes())
