"""Intrinsics that choose and move the lanes of vectors."""

from __future__ import annotations

import functools
import itertools

from clt_core.plugin import (
    CallSite,
    Content,
    Core,
    Handler,
    LocalBuffer,
    Register,
    Scalar,
    concrete,
    cut,
    known,
    known_bytes,
    lanes,
    merged,
    size_of,
)
from clt_dav_c310.regbase.arrangements import deinterleave, every, interleave, spaced
from clt_dav_c310.regbase.lineage import all_lanes, contents_of, fill, makers_of, peek, same_lanes
from clt_dav_c310.regbase.masks import MERGING, Mask
from clt_dav_c310.regbase.operations import compute, compute_lanewise
from clt_dav_c310.regbase.registers import (
    PIPE,
    VECTOR_BYTES,
    Function,
    integers,
    lane_type,
    not_known,
    round_up,
    with_any_lanes,
    with_registers,
    zeros,
)

SQUEEZED = "SQZN"
"""The result register with the bytes that the last squeeze kept, for the store that follows it."""

_HALF = VECTOR_BYTES // 2


def _bind_select(site: CallSite) -> Function:
    size = lane_type(site).size

    def select(core: Core, chosen: Register, otherwise: Register, predicate: Register) -> Register:
        return compute_lanewise(core, list, [chosen], predicate, size, otherwise)

    def move(core: Core, otherwise: Register, chosen: Register, predicate: Register) -> Register:
        return select(core, chosen, otherwise, predicate)

    return with_any_lanes(site, move if site.options.get("mode") == MERGING else select)


def _reach_of_interleaving(size: int, result: int, operand: int, used: int) -> int:
    """The first result takes turns among the low halves of the operands, and the second among their high halves."""
    return result * _HALF + round_up(used, 2 * size) // 2 if used else 0


def _reach_of_deinterleaving(size: int, result: int, operand: int, used: int) -> int:
    """The low half of each result comes from the first operand, and its high half from the second."""
    return max(2 * round_up(used, size) - operand * VECTOR_BYTES, 0)


def _bind_interleaving(site: CallSite) -> Function:
    size = lane_type(site).size
    interleaves = site.options["shuffle"] == "intlv"
    arrange = interleave if interleaves else deinterleave
    reach = _reach_of_interleaving if interleaves else _reach_of_deinterleaving

    def shuffle(core: Core, left: Register, right: Register) -> tuple[Register, Register]:
        results = Register(), Register()

        def effect(buffer: LocalBuffer) -> None:
            action = buffer.describe(makers=makers_of((left, right)))
            sources = contents_of(left), contents_of(right)
            for result, content in enumerate(arrange(peek(sources[0]), peek(sources[1]), size)):
                reaches = [functools.partial(reach, size, result, operand) for operand in (0, 1)]
                fill(results[result], content, (action,), zip(sources, reaches))

        core.compute(PIPE, effect)
        return results

    return with_any_lanes(site, shuffle)


def _bind_permute(site: CallSite) -> Function:
    """Each lane comes from the lane that its index names, modulo the number of lanes."""
    size = lane_type(site).size
    count = VECTOR_BYTES // size

    def permuted(source: Content, indices: Content) -> Content:
        if known_bytes(indices) is not None:
            return lanes.take(source, size, lanes.numbers(indices, integers(size), "a lane index").astype(int) % count)
        result: Content = []
        for offset in range(0, VECTOR_BYTES, size):
            index = cut(indices, offset, size)
            data = known_bytes(index)
            result += not_known(index, size) if data is None else cut(source, data[0] % count * size, size)
        return merged(result)

    def permute(core: Core, source: Register, indices: Register) -> Register:
        return compute(core, permuted, (source, all_lanes), (indices, same_lanes))

    return with_any_lanes(site, permute)


def _bind_pack(site: CallSite) -> Function:
    """The low half of each lane goes to one half of the result, whose other half is zero."""
    narrow = max(lane_type(site).size // 2, 1)

    def pack(core: Core, vector: Register, half: Scalar) -> Register:
        start = _HALF * known(half, "the half of the vector")

        def packed(source: Content) -> Content:
            return zeros(start) + every(source, narrow, 2) + zeros(_HALF - start)

        def reach(used: int) -> int:
            return max(2 * (used - start), 0)

        return compute(core, packed, (vector, reach))

    return with_registers(site, pack)


def _bind_unpack(site: CallSite) -> Function:
    """The lanes of one half of the vector become twice as wide."""
    wide, signed = max(lane_type(site).size, 2), site.options["extend"] == "s"
    narrow = wide // 2

    def unpack(core: Core, vector: Register, half: Scalar) -> Register:
        start = _HALF * known(half, "the half of the vector")

        def unpacked(source: Content) -> Content:
            part = cut(source, start, _HALF)
            if signed:
                return lanes.convert(integers(narrow, signed=True), integers(wide, signed=True), part)
            return spaced(part, narrow, 2)

        def reach(used: int) -> int:
            return start + round_up(used, wide) // 2 if used else 0

        return compute(core, unpacked, (vector, reach))

    return with_registers(site, unpack)


def _bind_squeeze(site: CallSite) -> Function:
    """The active lanes side by side, with zeros after them."""
    size = lane_type(site).size

    def squeeze(core: Core, vector: Register, predicate: Register, mode: Scalar) -> Register:
        result, keeps_length = Register(), known(mode, "the squeeze's mode")

        def effect(buffer: LocalBuffer) -> None:
            action = buffer.describe(makers=makers_of((vector, predicate)))
            mask, source = Mask.of_access(core, predicate, size), contents_of(vector)
            kept, _ = lanes.compress(peek(source), size, mask.flags)
            padded = kept + zeros(VECTOR_BYTES - size_of(kept))
            fill(result, padded, (action,), [(source, lambda used: mask.extent if used else 0)])
            if keeps_length:
                buffer.write_result(SQUEEZED, concrete(size_of(kept).to_bytes(8, "little")))

        core.compute(PIPE, effect)
        return result

    return with_any_lanes(site, squeeze)


def _bind_unsqueeze(site: CallSite) -> Function:
    """Each lane gets the number of active lanes before it."""
    size = lane_type(site).size

    def unsqueeze(core: Core, replaced: Register, predicate: Register) -> Register:
        def counted(bits: Content) -> Content:
            flags = Mask(core, bits, size).flags
            if (data := known_bytes(flags)) is None:
                return not_known(flags, VECTOR_BYTES)
            counts = itertools.accumulate(data[:-1], initial=0)
            return concrete(b"".join(count.to_bytes(size, "little") for count in counts))

        return compute(core, counted, (predicate, same_lanes))

    return with_any_lanes(site, unsqueeze)


HANDLERS = (
    Handler("c310_vector_select", _bind_select),
    Handler("c310_vector_shuffle", _bind_interleaving),
    Handler("c310_vector_permute", _bind_permute),
    Handler("c310_vector_pack", _bind_pack),
    Handler("c310_vector_unpack", _bind_unpack),
    Handler("c310_vector_squeeze", _bind_squeeze),
    Handler("c310_vector_unsqueeze", _bind_unsqueeze),
)
