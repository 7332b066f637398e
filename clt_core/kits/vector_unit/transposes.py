"""Operations that change the order of a tensor's elements by a fixed rule."""

from __future__ import annotations

import math

import numpy as np

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.kits.vector_unit.access import Access
from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.content import cut
from clt_core.values.rounding import Array
from clt_core.values.scalars import known
from clt_core.values.watched import Scalar

_ROWS = 16  # of a transposition through address registers
_PER_REGISTER = 8


def bind_rearrange(site: CallSite) -> Function:
    """A copy into a dense tensor, from one with any strides. The sizes and then the strides follow the pointers.

    The option `shape` gives those numbers for an intrinsic that has none.
    """
    unit = Unit(site)
    size = unit.dtype().size

    def issue(core: Core, to: Scalar, source: Scalar, *shape: Scalar) -> None:
        numbers = unit.numbers(*shape) or site.options["shape"]
        sizes, strides = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
        address, start = unit.address(core, to, size), unit.address(core, source, size)
        if not math.prod(sizes):
            return
        unit.require_room(max(math.prod(sizes), *strides), size)

        def effect(buffer: LocalBuffer) -> None:
            places = np.indices(sizes).reshape(len(sizes), -1).T @ strides
            buffer.write(address, Access.at(start + places * size, size).read(buffer))

        unit.issue(core, effect)

    return issue


def bind_interleave(site: CallSite) -> Function:
    """Two tensors of `count` elements become two others: taken in turn, or with `inverse` the even and odd ones."""
    unit = Unit(site)
    size = unit.dtype().size

    def issue(core: Core, low: Scalar, high: Scalar, a: Scalar, b: Scalar, *shape: Scalar) -> None:
        count, inverse = unit.numbers(*shape)
        addresses, length = [unit.address(core, pointer, size) for pointer in (low, high, a, b)], count * size

        def effect(buffer: LocalBuffer) -> None:
            both = [*buffer.read(addresses[2], length), *buffer.read(addresses[3], length)]
            mixed = lanes.take(both, size, np.arange(2 * count).reshape((-1, 2) if inverse else (2, -1)).T)
            buffer.write(addresses[0], cut(mixed, 0, length))
            buffer.write(addresses[1], cut(mixed, length, length))

        if count:
            unit.issue(core, effect)

    return issue


def _register_name(unit: Unit, register: int, slot: int) -> str:
    if register >= unit.options["registers"] or slot >= _PER_REGISTER:
        raise IntrinsicFault(f"there is no address {slot} in an address register {register}")
    return f"{unit.options['prefix']}{register}.{slot // 2}"


def bind_set_addresses(site: CallSite) -> Function:
    """Two neighbouring addresses of an address register. Each such pair is one control register."""
    unit = Unit(site)

    def issue(core: Core, register: Scalar, slot: Scalar, first: Scalar, second: Scalar) -> None:
        low, high = (unit.address(core, pointer) & 0xFFFFFFFF for pointer in (first, second))
        core.set_register(_register_name(unit, *unit.numbers(register, slot)), low | high << 32)

    return issue


def bind_transpose_blocks(site: CallSite) -> Function:
    """Each repeat takes one element from each of 16 blocks to make a row. Bytes use half a block on each side."""
    unit = Unit(site)
    size = unit.dtype().size
    used = min(unit.block, _ROWS * size)

    def blocks(core: Core, register: Scalar, half: int) -> Array:
        first, pairs = known(register, "the address register"), range(0, _ROWS, 2)
        names = [_register_name(unit, first + row // _PER_REGISTER, row % _PER_REGISTER) for row in pairs]
        words = np.array([known(core.registers[name], f"the addresses in {name}") for name in names], np.uint64)
        return words.view(np.uint32).astype(np.int64) + half * used

    def issue(core: Core, to: Scalar, source: Scalar, config: Scalar, *halves: Scalar) -> None:
        fields, (to_half, source_half) = unit.fields(config), unit.numbers(*halves) or (0, 0)
        repeats = fields["repeats"]
        if not repeats:
            return
        written, read = blocks(core, to, to_half & 1), blocks(core, source, source_half & 1)
        order = np.arange(_ROWS * used // size).reshape(_ROWS, -1).T

        def effect(buffer: LocalBuffer) -> None:
            for repeat in range(repeats) if repeats > 1 else [1]:  # a single repeat starts one stride on
                sources = Access.at(read + repeat * fields["a_repeat"] * unit.block, used)
                rows = lanes.take(sources.read(buffer), size, order)
                Access.at(written + repeat * fields["d_repeat"] * unit.block, used).write(buffer, rows)

        unit.issue(core, effect)

    return issue
