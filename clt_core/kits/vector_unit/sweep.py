"""Which lanes one operation visits, and where each of them lies in each operand."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from clt_core.kits import lanes
from clt_core.kits.vector_unit.access import Access
from clt_core.values.content import ZEROS, Content
from clt_core.values.rounding import Array


class Operand(NamedTuple):
    """Everything is in bytes, and strides run from start to start."""

    address: int
    size: int
    block: int
    block_stride: int
    repeat_stride: int


class Sweep(NamedTuple):
    """`repeats` of `lanes` lanes. A bit of `mask` is set for each active lane, and the last repeat has `last_mask`."""

    repeats: int
    lanes: int
    mask: int
    last_mask: int

    @staticmethod
    def of_count(count: int, lanes: int) -> Sweep:
        return Sweep(-(-count // lanes), lanes, (1 << lanes) - 1, (1 << (count - 1) % lanes + 1) - 1)

    @property
    def total(self) -> int:
        return (self.repeats - 1) * self.mask.bit_count() + self.last_mask.bit_count() if self.repeats else 0

    @property
    def is_dense(self) -> bool:
        """Whether the active lanes are just the first `total`."""
        return (self.repeats == 1 or self.mask + 1 == 1 << self.lanes) and not self.last_mask & self.last_mask + 1

    def unmasked(self) -> Sweep:
        return Sweep.of_count(self.repeats * self.lanes, self.lanes)

    def in_pairs(self) -> Sweep:
        """Each two lanes as one, for elements of half a byte."""
        masks = (int(f"{mask:0{self.lanes}b}"[1::2], 2) for mask in (self.mask, self.last_mask))
        return Sweep(self.repeats, self.lanes // 2, *masks)

    def active(self) -> Array:
        """A boolean for each lane of each repeat."""
        return _active(self)

    def access(self, operand: Operand) -> Access:
        """The operand's active lanes."""
        if self._is_one_run(operand):
            return Access.whole(operand.address, self.total * operand.size)
        return _access(self, operand)

    def steps(self, written: Operand, read: tuple[Operand, ...]) -> list[tuple[Access, list[Access]]]:
        """One step if it can be. A repeat sees what earlier ones wrote, and then each repeat is a step."""
        if all(map(self._is_one_run, (written, *read))):
            count, start = self.total, written.address
            if self.repeats == 1 or all(
                (start, written.size) == (each.address, each.size)
                or not each.address - count * written.size < start < each.address + count * each.size
                for each in read
            ):
                return [(self.access(written), [self.access(each) for each in read])]
        return _steps(self, written, read)

    def spread(self, content: Content, size: int) -> Content:
        """The active lanes' contents in their places among all lanes, with zeros between."""
        count, room = self.total, self.repeats * self.lanes
        if self.is_dense:
            return [*content, (ZEROS, 0, (room - count) * size)] if room > count else content
        active = self.active()
        indices = np.where(active, np.cumsum(active).reshape(active.shape) - 1, count + np.arange(self.lanes))
        return lanes.take([*content, (ZEROS, 0, self.lanes * size)], size, indices)

    def addresses(self, operand: Operand) -> Array:
        block, offset = np.divmod(np.arange(self.lanes) * operand.size, operand.block)
        starts = operand.address + np.arange(self.repeats) * operand.repeat_stride
        return np.asarray(starts[:, None] + (block * operand.block_stride + offset))

    def _is_one_run(self, operand: Operand) -> bool:
        return (
            self.is_dense
            and (operand.block_stride == operand.block or self.total * operand.size <= operand.block)
            and (self.repeats == 1 or operand.repeat_stride == self.lanes * operand.size)
        )


# A kernel's loops come back to the same few shapes and addresses.
@functools.lru_cache(256)
def _active(sweep: Sweep) -> Array:
    def row(mask: int) -> Array:
        packed = np.frombuffer(mask.to_bytes(-(-sweep.lanes // 8), "little"), np.uint8)
        return np.unpackbits(packed, count=sweep.lanes, bitorder="little").view(bool)

    active = np.tile(row(sweep.mask), (sweep.repeats, 1))
    active[-1] = row(sweep.last_mask)
    return active


@functools.lru_cache(256)
def _access(sweep: Sweep, operand: Operand) -> Access:
    return Access.at(sweep.addresses(operand)[sweep.active()], operand.size)


@functools.lru_cache(256)
def _steps(sweep: Sweep, written: Operand, read: tuple[Operand, ...]) -> list[tuple[Access, list[Access]]]:
    active = sweep.active()
    grids = [sweep.addresses(operand) for operand in (written, *read)]
    repeat_of = np.nonzero(active)[0]
    blocks, first = np.unique(grids[0][active] // written.block, return_index=True)

    def sees_earlier_repeat(grid: Array) -> bool:
        wanted = grid[active] // written.block
        found = np.minimum(np.searchsorted(blocks, wanted), len(blocks) - 1)
        return bool(np.any((blocks[found] == wanted) & (repeat_of[first[found]] < repeat_of)))

    parts = range(sweep.repeats) if any(map(sees_earlier_repeat, grids[1:])) else [slice(None)]
    steps = []
    for part in parts:
        to, *sources = (Access.at(grid[part][active[part]], each.size) for grid, each in zip(grids, (written, *read)))
        steps.append((to, sources))
    return steps
