"""Which bytes a C220 memory-vector operation touches: its config word, and the mask in bit or count mode."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clt_core.plugin import Core, IntrinsicFault, known
from clt_dav_c220.decoder import BLOCK

_REPEAT = 8 * BLOCK
_COUNT_MODE = 1 << 56
_MOST_REPEATS = 1 << 13  # more than the buffer has blocks, unless every repeat stride is 0


class Operand(NamedTuple):
    """Strides are in bytes, from start to start."""

    address: int
    element: int
    block_stride: int
    repeat_stride: int

    def address_of(self, repeat: int, lane: int) -> int:
        block, offset = divmod(lane * self.element, BLOCK)
        return self.address + repeat * self.repeat_stride + block * self.block_stride + offset


class Run(NamedTuple):
    """Lanes that are adjacent in every operand. `addresses` has the destination first."""

    addresses: tuple[int, ...]
    lanes: int


def decode_strides(config: int, sources: int) -> list[tuple[int, int]]:
    """(block stride, repeat stride) of the destination and of each source, in blocks."""
    if sources == 2:
        return [(config >> 8 * index & 0xFF, config >> 24 + 8 * index & 0xFF) for index in range(3)]
    destination = (config & 0xFFFF, config >> 32 & 0xFF | config >> 44 & 0xF00)
    return [destination, (config >> 16 & 0xFFFF, config >> 40 & 0xFFF)][: 1 + sources]


def plan(core: Core, offsets: Sequence[int], elements: Sequence[int], config: int) -> list[list[Run]]:
    """The operation as steps, each of which reads all of its runs before it writes any."""
    operands = []
    for offset, element, (block, repeat) in zip(offsets, elements, decode_strides(config, len(offsets) - 1)):
        if offset % BLOCK:
            raise IntrinsicFault(f"the vector operand {offset:#x} is misaligned: it must be a multiple of {BLOCK}")
        operands.append(Operand(offset, element, block * BLOCK, repeat * BLOCK))
    lanes = _REPEAT // max(elements)
    repeats, mask, last_mask = _masks(core, lanes, config >> 56)
    if not repeats or not last_mask:
        return []
    full = (1 << lanes) - 1
    if (mask == full or repeats == 1) and not last_mask & last_mask + 1:
        total = (repeats - 1) * lanes + last_mask.bit_length()
        if _is_one_run(operands, lanes, total):
            return [[Run(tuple(offsets), total)]]
    if repeats > _MOST_REPEATS:
        raise IntrinsicFault(f"the element count asks for {repeats} repeats, more than the local buffer can hold")
    return [_runs(operands, repeat, mask if repeat + 1 < repeats else last_mask) for repeat in range(repeats)]


def _masks(core: Core, lanes: int, repeats: int) -> tuple[int, int, int]:
    """The number of repeats, the active lanes of each, and those of the last."""
    registers, full = core.registers, (1 << lanes) - 1
    if known(registers["CTRL"], "the mask mode in CTRL", _COUNT_MODE):
        count = known(registers["MASK0"], "the vector element count", 0xFFFFFFFF)
        return -(-count // lanes), full, (1 << (count - 1) % lanes + 1) - 1
    if not repeats:
        return 0, 0, 0
    mask = known(registers["MASK0"], "the vector mask", full & (1 << 64) - 1)
    if lanes > 64:
        mask |= known(registers["MASK1"], "the vector mask") << 64
    return repeats, mask, mask


def _is_one_run(operands: Sequence[Operand], lanes: int, total: int) -> bool:
    for operand in operands:
        if total * operand.element > BLOCK and operand.block_stride != BLOCK:
            return False
        if total > lanes and operand.repeat_stride != lanes * operand.element:
            return False
    # A later repeat sees what an earlier one wrote, so a destination that runs ahead of a source needs the steps.
    to = operands[0]
    return total <= lanes or all(
        (to.address, to.element) == (source.address, source.element)
        or to.address >= source.address + total * source.element
        or source.address >= to.address + total * to.element
        for source in operands[1:]
    )


def _runs(operands: Sequence[Operand], repeat: int, mask: int) -> list[Run]:
    runs: list[Run] = []
    for lane, count in _spans(mask, BLOCK // max(operand.element for operand in operands)):
        addresses = tuple(operand.address_of(repeat, lane) for operand in operands)
        if runs and all(
            before + runs[-1].lanes * operand.element == address
            for before, operand, address in zip(runs[-1].addresses, operands, addresses)
        ):
            runs[-1] = Run(runs[-1].addresses, runs[-1].lanes + count)
        else:
            runs.append(Run(addresses, count))
    return runs


def _spans(mask: int, per_block: int) -> Iterator[tuple[int, int]]:
    """(first lane, count) of each stretch of active lanes within a block."""
    while mask:
        lane = (mask & -mask).bit_length() - 1
        rest = mask >> lane
        count = min((~rest & rest + 1).bit_length() - 1, per_block - lane % per_block)
        yield lane, count
        mask = rest >> count << lane + count
