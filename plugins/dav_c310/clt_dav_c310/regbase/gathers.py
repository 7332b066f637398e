"""Loads and stores whose addresses come from a vector."""

from __future__ import annotations

from clt_core.plugin import (
    CallSite,
    Content,
    Core,
    Handler,
    LocalBuffer,
    Register,
    Scalar,
    cut,
    known_bytes,
    lanes,
)
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.regbase.accesses import read_blocks
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, descended, held, unused
from clt_dav_c310.regbase.masks import Mask
from clt_dav_c310.regbase.registers import Function, integers, lane_type, on_lanes, undefined, with_registers, zeros
from clt_dav_c310.regbase.vector_functions import access, address_of


def _indices(register: Register, size: int, chosen: list[int]) -> dict[int, int]:
    """By lane. Stops the core if one is not known."""
    if not chosen:
        return {}
    content = lanes.take(cut(held(register), 0, (chosen[-1] + 1) * size), size, chosen)
    return dict(zip(chosen, lanes.numbers(content, integers(size), "the index of a gather or scatter").tolist()))


def _bind_gather(site: CallSite) -> Function:
    """An element is zero-extended to the size of its index, and inactive lanes are zero."""
    size = lane_type(site).size
    wide = max(size, site.options["index_size"])

    def gather(core: Core, pointer: Scalar, index: Register, predicate: Register) -> Register:
        base, result = address_of(core, pointer, 0, size), Register()

        def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
            indices = _indices(index, wide, Mask(core, list(held(predicate)), wide).active)
            places = {index: place for place, index in enumerate(sorted(set(indices.values())))}
            read = [piece for index in places for piece in unused(buffer.read(base + index * size, size))]
            chosen = [len(places)] * (VECTOR_BYTES // size)
            for lane, element in indices.items():
                chosen[lane * wide // size] = places[element]
            result.content = descended(lanes.take(read + zeros(size), size, chosen), made, ())

        access(core, (index, predicate), effect)
        return result

    return on_lanes(site, gather)


def _bind_gather_blocks(site: CallSite) -> Function:
    size = min(lane_type(site).size, 4)

    def gather(core: Core, pointer: Scalar, index: Register, predicate: Register) -> Register:
        base, result = address_of(core, pointer, 0, BLOCK), Register()

        def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
            active = sorted({lane * size // BLOCK for lane in Mask(core, list(held(predicate)), size).active})
            offsets = _indices(index, 4, active)
            blocks = range(VECTOR_BYTES // BLOCK)
            addresses = [address_of(core, base, offsets[at], BLOCK) if at in offsets else None for at in blocks]
            result.content = descended(read_blocks(buffer, addresses), made, ())

        access(core, (index, predicate), effect)
        return result

    return with_registers(site, gather)


def _bind_scatter(site: CallSite) -> Function:
    """Bytes come from the even lanes. Which of two different values for one element is stored is not defined."""
    size = lane_type(site).size
    wide = max(size, 2)

    def scatter(core: Core, vector: Register, pointer: Scalar, index: Register, predicate: Register) -> None:
        base = address_of(core, pointer, 0, size)

        def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
            elements: dict[int, Content] = {}
            for lane, element in _indices(index, wide, Mask(core, list(held(predicate)), wide).active).items():
                value = cut(held(vector), lane * wide, size)
                if element in elements and (known_bytes(value) or b"") != known_bytes(elements[element]):
                    value = undefined(size, "an element that one scatter stored twice")
                elements[element] = value
            for element in sorted(elements):
                buffer.write(base + element * size, elements[element])

        access(core, (vector, index, predicate), effect)

    return on_lanes(site, scatter)


HANDLERS = (
    Handler("c310_vector_gather", _bind_gather),
    Handler("c310_vector_gather_blocks", _bind_gather_blocks),
    Handler("c310_vector_scatter", _bind_scatter),
)
