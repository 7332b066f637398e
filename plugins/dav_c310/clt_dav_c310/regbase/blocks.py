"""Loads and stores that give each of a vector's 8 blocks an address of its own, by a stride or from a vector."""

from __future__ import annotations

from collections.abc import Mapping

from clt_core.plugin import CallSite, Content, Core, Handler, LocalBuffer, Register, Scalar, cut, known
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.regbase.accesses import with_post_update
from clt_dav_c310.regbase.gathers import indices_in
from clt_dav_c310.regbase.lineage import contents_of, fill, peek
from clt_dav_c310.regbase.masks import Mask
from clt_dav_c310.regbase.registers import VECTOR_BYTES, Function, lane_type, with_registers, zeros
from clt_dav_c310.regbase.vector_functions import address_of, issue_load, issue_store

_BLOCKS = VECTOR_BYTES // BLOCK
_OFFSET_BYTES = 4


def _mask_size(site: CallSite) -> int:
    """The hardware has no 64-bit lanes, and reads the predicate as if for 32 bits."""
    return min(lane_type(site).size, 4)


def _active_blocks(core: Core, predicate: Register, size: int) -> list[int]:
    """A block is loaded whole if any of its lanes is active."""
    return sorted({lane * size // BLOCK for lane in Mask.of_access(core, predicate, size).active})


def _read_blocks(buffer: LocalBuffer, addresses: Mapping[int, int]) -> Content:
    """A block that has no address is zero."""
    content: Content = []
    for block in range(_BLOCKS):
        content += peek(buffer.read(addresses[block], BLOCK)) if block in addresses else zeros(BLOCK)
    return content


def _strides(operand: Scalar) -> tuple[int, int]:
    """From one block to the next, and from the pointer to the first block. Both count blocks."""
    return divmod(known(operand, "the strides of the blocks"), 1 << 16)


def _split_strides(operand: Scalar) -> tuple[int, int]:
    block_stride, offset = _strides(operand)
    return block_stride << 16, offset * BLOCK


def _strided_addresses(core: Core, pointer: Scalar, strides: Scalar) -> list[int]:
    block_stride, offset = _strides(strides)
    first = address_of(core, pointer, offset * BLOCK, BLOCK)
    return [first + block * block_stride * BLOCK for block in range(_BLOCKS)]


def _bind_load(site: CallSite) -> Function:
    size = _mask_size(site)

    def load(core: Core, pointer: Scalar, strides: Scalar, mode: Scalar, predicate: Register) -> Register:
        addresses, result = _strided_addresses(core, pointer, strides), Register()

        def effect(buffer: LocalBuffer, action: int) -> None:
            chosen = {block: addresses[block] for block in _active_blocks(core, predicate, size)}
            fill(result, _read_blocks(buffer, chosen), (action,))

        issue_load(core, [predicate], effect)
        return result

    return with_post_update(site, load, _split_strides)


def _bind_store(site: CallSite) -> Function:
    size = _mask_size(site)

    def store(core: Core, vector: Register, to: Scalar, strides: Scalar, mode: Scalar, predicate: Register) -> None:
        addresses = _strided_addresses(core, to, strides)

        def effect(buffer: LocalBuffer) -> None:
            for start, length in Mask.of_access(core, predicate, size).runs:
                end = start + length
                while start < end:
                    block, within = divmod(start, BLOCK)
                    part = min(end - start, BLOCK - within)
                    buffer.write(addresses[block] + within, cut(contents_of(vector), start, part))
                    start += part

        issue_store(core, (vector, predicate), effect)

    return with_post_update(site, store, _split_strides)


def _bind_gather(site: CallSite) -> Function:
    size = _mask_size(site)

    def gather(core: Core, pointer: Scalar, offsets: Register, predicate: Register) -> Register:
        base, result = address_of(core, pointer, 0, BLOCK), Register()

        def effect(buffer: LocalBuffer, action: int) -> None:
            chosen = indices_in(offsets, _OFFSET_BYTES, _active_blocks(core, predicate, size))
            addresses = {block: address_of(core, base, offset, BLOCK) for block, offset in chosen.items()}
            fill(result, _read_blocks(buffer, addresses), (action,))

        issue_load(core, (offsets, predicate), effect)
        return result

    return with_registers(site, gather)


HANDLERS = (
    Handler("c310_vector_load_blocks", _bind_load),
    Handler("c310_vector_store_blocks", _bind_store),
    Handler("c310_vector_gather_blocks", _bind_gather),
)
