"""A predicate, read as the mask of an operation on lanes of one size."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from clt_core.plugin import DTYPES, Content, Core, Register, concrete, cut, from_content, is_traced, known, lanes
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, Reach, same, whole
from clt_dav_c310.regbase.registers import PREDICATE_BYTES, integers, produce, undefined, zeros


def predicate_content(bits: int) -> Content:
    return concrete(bits.to_bytes(PREDICATE_BYTES, "little"))


def first_lanes(size: int, count: int) -> int:
    """The predicate bits that make the first `count` lanes of `size` bytes active."""
    return ((1 << min(count * size, VECTOR_BYTES)) - 1) // ((1 << size) - 1)


def predicate_of(flags: Content, size: int) -> Content:
    """From one byte a lane, each 0 or 1."""
    return lanes.pack(flags if size == 1 else lanes.convert(DTYPES["uint8"], integers(size), flags))


class Mask:
    """Which lanes of `size` bytes are active. A lane's bit is that of its byte `phase`.

    No lane from the byte `extent` on is active. A predicate with unknown or watched bits is not `plain`: it selects
    lane by lane, until something needs its `runs`.
    """

    def __init__(self, core: Core, predicate: Content, size: int, phase: int = 0) -> None:
        core.assume("predicate_bit_per_byte")
        self._core, self._predicate, self._size, self._phase = core, predicate, size, phase
        self._relevant = first_lanes(size, VECTOR_BYTES) << phase
        value = None if is_traced(predicate) else from_content(predicate)
        self._bits = (value & self._relevant) >> phase if isinstance(value, int) else None
        self.is_plain = self._bits is not None
        self.extent = VECTOR_BYTES if self._bits is None else -(-self._bits.bit_length() // size) * size

    @property
    def runs(self) -> Sequence[tuple[int, int]]:
        """(offset, length) in bytes of each stretch of active lanes. Stops the core if a lane's bit is unknown."""
        if self._bits is None:
            return _runs(
                known(from_content(self._predicate), "the predicate", self._relevant) >> self._phase, self._size
            )
        return _runs(self._bits, self._size)

    @property
    def active(self) -> list[int]:
        size = self._size
        return [lane for start, length in self.runs for lane in range(start // size, (start + length) // size)]

    @property
    def flags(self) -> Content:
        if self._bits is None:
            return lanes.take(lanes.unpack(self._predicate), 1, range(self._phase, VECTOR_BYTES, self._size))
        return concrete(_flags(self._bits, self._size))

    def over(self, active: Content, inactive: Content | str, size: int = 0) -> Content:
        """Lanes of `active`, which ends at `extent`, where the mask is set. The others come from `inactive`, or are
        zero (mode `z`) or undefined (mode `x`). `size` is that of these lanes, if it is not the mask's."""
        size = size or self._size
        total, end = VECTOR_BYTES // self._size * size, self.extent // self._size * size
        is_prefix = self._bits == first_lanes(self._size, self.extent // self._size)
        if is_prefix and end == total:
            return active
        if inactive == "x":
            self._core.assume("inactive_lanes_undefined")
            inactive = undefined(total, "an inactive lane of a vector result")
        elif isinstance(inactive, str):
            inactive = zeros(total)
        padded = [*active, *cut(inactive, end, total - end)]
        return padded if is_prefix else lanes.select(size, self.flags, padded, inactive)


@functools.lru_cache(256)
def _runs(bits: int, size: int) -> list[tuple[int, int]]:
    runs, active = [], bits * ((1 << size) - 1)
    while active:
        start = (active & -active).bit_length() - 1
        beyond = active + (1 << start)
        runs.append((start, (beyond & -beyond).bit_length() - 1 - start))
        active &= beyond
    return runs


@functools.lru_cache(256)
def _flags(bits: int, size: int) -> bytes:
    return bytes(bits >> offset & 1 for offset in range(0, VECTOR_BYTES, size))


def under_mask(
    core: Core,
    operands: Sequence[Register],
    predicate: Register,
    size: int,
    make: Callable[..., Sequence[Content]],
    *,
    kept: Sequence[Register] = (),
    phase: int = 0,
    across: bool = False,
    count: int = 1,
    reduces: bool = False,
) -> Any:
    """Registers from `make(mask, *kept, *operands)`, which gets the operands only as far as the mask's extent.

    A lane of a result depends on the same lane of each operand, unless the operation works `across` lanes.
    """
    extent = 0

    def made(predicate: Content, *contents: Content) -> Sequence[Content]:
        nonlocal extent
        mask = Mask(core, predicate, size, phase)
        extent = mask.extent
        return make(mask, *contents[: len(kept)], *[cut(content, 0, extent) for content in contents[len(kept) :]])

    def masked(used: int) -> int:
        return extent if across and used else min(-(-used // size) * size, extent)

    reaches: list[Reach] = [whole if across else same, *[same] * len(kept), *[masked] * len(operands)]
    return produce(core, [predicate, *kept, *operands], made, reaches, count=count, reduces=reduces)
