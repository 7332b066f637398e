"""A predicate, read as the mask of an operation on lanes of one size. It has one bit for each byte of a vector."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from clt_core.plugin import Content, Core, Register, concrete, cut, from_content, is_traced, known, lanes
from clt_dav_c310.regbase.lineage import contents_of
from clt_dav_c310.regbase.registers import PREDICATE_BYTES, VECTOR_BYTES, integers, round_up, undefined, zeros

# What an operation leaves in its inactive lanes, as the intrinsics' names spell it.
ZEROING, MERGING, UNDEFINED = "z", "m", "x"


def predicate_of_bits(bits: int) -> Content:
    return concrete(bits.to_bytes(PREDICATE_BYTES, "little"))


def predicate_of_flags(flags: Content, size: int) -> Content:
    """For lanes of `size` bytes. `flags` has one byte for each lane, which is 0 or 1."""
    return lanes.pack(flags if size == 1 else lanes.convert(integers(1), integers(size), flags))


def first_lanes(size: int, count: int) -> int:
    """The predicate bits that make the first `count` lanes of `size` bytes active."""
    every_byte = (1 << min(count * size, VECTOR_BYTES)) - 1
    return every_byte // ((1 << size) - 1)  # leaves the lowest bit of each group of `size`


class Mask:
    """Which lanes of `size` bytes are active. A lane's bit is that of its byte number `phase`.

    No lane from the byte `extent` on is active. A predicate with unknown or watched bits is not plain: it selects
    lane by lane, until something needs its `runs`.
    """

    def __init__(self, core: Core, predicate: Content, size: int, phase: int = 0) -> None:
        core.assume("predicate_bit_per_byte")
        self._core, self._predicate, self._size, self._phase = core, predicate, size, phase
        self._relevant = first_lanes(size, VECTOR_BYTES) << phase
        value = None if is_traced(predicate) else from_content(predicate)
        self._bits = (value & self._relevant) >> phase if isinstance(value, int) else None
        self.extent = VECTOR_BYTES if self._bits is None else round_up(self._bits.bit_length(), size)

    @staticmethod
    def of_access(core: Core, predicate: Register, size: int) -> Mask:
        """The mask of a load or store, which counts as a use of the whole predicate."""
        return Mask(core, list(contents_of(predicate)), size)

    @property
    def is_plain(self) -> bool:
        return self._bits is not None

    @property
    def runs(self) -> Sequence[tuple[int, int]]:
        """(offset, length) in bytes of each stretch of active lanes. Stops the core if a lane's bit is unknown."""
        bits = self._bits
        if bits is None:
            bits = known(from_content(self._predicate), "the predicate", self._relevant) >> self._phase
        return _runs(bits, self._size)

    @property
    def active(self) -> list[int]:
        """The numbers of the active lanes."""
        size = self._size
        return [lane for start, length in self.runs for lane in range(start // size, (start + length) // size)]

    @property
    def flags(self) -> Content:
        """One byte for each lane, which is 1 if it is active."""
        if self._bits is None:
            return lanes.take(lanes.unpack(self._predicate), 1, range(self._phase, VECTOR_BYTES, self._size))
        return concrete(_flags(self._bits, self._size))

    def blend(self, active: Content, inactive: Content | str) -> Content:
        """A whole vector. Active lanes come from `active`, which ends at `extent`, and the others from `inactive`.

        In place of contents, `inactive` may be ZEROING or UNDEFINED.
        """
        return self._blend(active, inactive, self._size)

    def predicate_where(self, flags: Content) -> Content:
        """A predicate of the active lanes whose flag is set. `flags` has a byte for each lane up to `extent`."""
        return predicate_of_flags(self._blend(flags, ZEROING, 1), self._size)

    def _blend(self, active: Content, inactive: Content | str, size: int) -> Content:
        count = self.extent // self._size
        end, total = count * size, VECTOR_BYTES // self._size * size
        has_no_gaps = self._bits == first_lanes(self._size, count)
        if has_no_gaps and end == total:
            return active
        if inactive == UNDEFINED:
            self._core.assume("inactive_lanes_undefined")
            inactive = undefined(total, "an inactive lane of a vector result")
        elif isinstance(inactive, str):
            inactive = zeros(total)
        padded = [*active, *cut(inactive, end, total - end)]
        return padded if has_no_gaps else lanes.select(size, self.flags, padded, inactive)


@functools.lru_cache(256)
def _runs(bits: int, size: int) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for offset in range(0, bits.bit_length(), size):
        if not bits >> offset & 1:
            continue
        if runs and sum(runs[-1]) == offset:
            runs[-1] = runs[-1][0], runs[-1][1] + size
        else:
            runs.append((offset, size))
    return runs


@functools.lru_cache(256)
def _flags(bits: int, size: int) -> bytes:
    return bytes(bits >> offset & 1 for offset in range(0, VECTOR_BYTES, size))
