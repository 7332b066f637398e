"""Intrinsics that make predicates from scalars and from each other."""

from __future__ import annotations

from clt_core.plugin import CallSite, Content, Core, Handler, Register, Scalar, cut, known, lanes
from clt_dav_c310.regbase.arrangements import deinterleave, each_bit_repeated, every_bit, interleave
from clt_dav_c310.regbase.lineage import all_lanes, same_lanes
from clt_dav_c310.regbase.masks import first_lanes, predicate_of_bits
from clt_dav_c310.regbase.operations import compute, compute_several
from clt_dav_c310.regbase.registers import (
    PREDICATE_BYTES,
    VECTOR_BYTES,
    Function,
    integers,
    lane_type,
    with_registers,
    zeros,
)

# By a pattern's code: the first so many lanes, every third or fourth lane, or the first half or quarter.
_COUNT_BY_PATTERN = {0: VECTOR_BYTES, 1: 1, 2: 2, 3: 3, 4: 4, 5: 8, 6: 16, 7: 32, 8: 64, 9: 128, 15: 0}
_STEP_BY_PATTERN = {10: 3, 11: 4}
_SHARE_BY_PATTERN = {12: 2, 13: 4}
_MASK_REGISTER_BITS = 64


def _first(size: int, count: int) -> Register:
    return Register(predicate_of_bits(first_lanes(size, count)))


def _bind_pattern(site: CallSite) -> Function:
    size = lane_type(site).size

    def pattern(core: Core, argument: Scalar, *unused: Scalar) -> Register:
        code = known(argument, "the predicate's pattern")
        if code in _STEP_BY_PATTERN:
            offsets = range(0, VECTOR_BYTES, size * _STEP_BY_PATTERN[code])
            return Register(predicate_of_bits(sum(1 << offset for offset in offsets)))
        if code in _SHARE_BY_PATTERN:
            return _first(size, VECTOR_BYTES // size // _SHARE_BY_PATTERN[code])
        return _first(size, _COUNT_BY_PATTERN[code])

    return pattern


def _bind_first(site: CallSite) -> Function:
    """The first `count` lanes. One form also gives what is left of the count after this vector."""
    size, counts_down = lane_type(site).size, site.result.kind == "struct"

    def first(core: Core, argument: Scalar) -> Register | tuple[Register, int]:
        count = known(argument, "the predicate's lane count")
        predicate = _first(size, count)
        return (predicate, max(count - VECTOR_BYTES // size, 0)) if counts_down else predicate

    return first


def _bind_first_in_pass(site: CallSite) -> Function:
    """The lanes that pass `index` of a loop over `total` lanes works on."""
    size = lane_type(site).size

    def first(core: Core, index: Scalar, total: Scalar) -> Register:
        done = known(index, "the predicate's pass") * (VECTOR_BYTES // size)
        return _first(size, max(known(total, "the predicate's lane count") - done, 0))

    return first


def _bind_from_mask_registers(site: CallSite) -> Function:
    """The mask of the classic API has one bit a lane, which goes to each byte of that lane."""
    size = lane_type(site).size
    count, whole_lane = VECTOR_BYTES // size, (1 << size) - 1

    def predicate(core: Core) -> Register:
        mask = 0
        for word in range(count // _MASK_REGISTER_BITS):
            mask |= known(core.registers[f"MASK{word}"], "the vector mask") << word * _MASK_REGISTER_BITS
        return Register(predicate_of_bits(sum(whole_lane << lane * size for lane in range(count) if mask >> lane & 1)))

    return predicate


def _bind_from_vector(site: CallSite) -> Function:
    """One part of a vector holds a bit for each lane."""
    size = lane_type(site).size
    length = PREDICATE_BYTES // size

    def predicate(core: Core, vector: Register, part: Scalar) -> Register:
        start = known(part, "the part of the vector") * length % VECTOR_BYTES

        def stretched(content: Content) -> Content:
            return each_bit_repeated(cut(content, start, length), size)

        return compute(core, stretched, (vector, lambda used: start + length))

    return with_registers(site, predicate)


def _bitwise(op: str, *operands: Content) -> Content:
    return lanes.apply(op, integers(8), *operands)


def _bind_logic(site: CallSite) -> Function:
    """The last predicate chooses between the other two for `select`, and otherwise masks the result."""
    op = site.options["op"]

    def combined(*predicates: Content) -> Content:
        *operands, mask = predicates
        if op == "select":
            chosen, otherwise = operands
            return _bitwise("or", _bitwise("and", chosen, mask), _bitwise("and", otherwise, _bitwise("not", mask)))
        return _bitwise("and", operands[0] if op == "move" else _bitwise(op, *operands), mask)

    def logic(core: Core, *predicates: Register) -> Register:
        return compute(core, combined, *[(predicate, same_lanes) for predicate in predicates])

    return with_registers(site, logic)


def _bind_interleaving(site: CallSite) -> Function:
    size = lane_type(site).size
    arrange = interleave if site.options["shuffle"] == "intlv" else deinterleave

    def arranged(left: Content, right: Content) -> list[Content]:
        return [lanes.pack(flags) for flags in arrange(lanes.unpack(left), lanes.unpack(right), size)]

    def shuffle(core: Core, left: Register, right: Register) -> tuple[Register, ...]:
        return compute_several(core, 2, arranged, (left, all_lanes), (right, all_lanes))

    return with_registers(site, shuffle)


def _pack(core: Core, predicate: Register, half: Scalar) -> Register:
    """The even bits go to the low or the high half of the result, whose other half is zero."""
    is_high = known(half, "the half of the predicate")

    def packed(bits: Content) -> Content:
        even, rest = every_bit(bits, 2), zeros(PREDICATE_BYTES // 2)
        return rest + even if is_high else even + rest

    return compute(core, packed, (predicate, all_lanes))


def _unpack(core: Core, predicate: Register, half: Scalar) -> Register:
    """The bits of the low or the high half go to the even places of the result."""
    which = known(half, "the half of the predicate")

    def unpacked(bits: Content) -> Content:
        return lanes.pack(interleave(lanes.unpack(bits), zeros(VECTOR_BYTES), 1)[which])

    return compute(core, unpacked, (predicate, all_lanes))


HANDLERS = (
    Handler("c310_predicate_pattern", _bind_pattern, pure=True),
    Handler("c310_predicate_first", _bind_first, pure=True),
    Handler("c310_predicate_first_in_pass", _bind_first_in_pass, pure=True),
    Handler("c310_predicate_from_mask_registers", _bind_from_mask_registers),
    Handler("c310_predicate_from_vector", _bind_from_vector),
    Handler("c310_predicate_logic", _bind_logic),
    Handler("c310_predicate_shuffle", _bind_interleaving),
    Handler("c310_predicate_pack", lambda site: with_registers(site, _pack)),
    Handler("c310_predicate_unpack", lambda site: with_registers(site, _unpack)),
)
