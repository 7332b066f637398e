"""Intrinsics that make predicates from scalars and from each other."""

from __future__ import annotations

from typing import Any

from clt_core.plugin import CallSite, Content, Core, Handler, Register, Scalar, cut, known, lanes
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, same, whole
from clt_dav_c310.regbase.masks import first_lanes, predicate_content
from clt_dav_c310.regbase.registers import (
    PREDICATE_BYTES,
    Function,
    integers,
    lane_type,
    produce,
    with_registers,
    zeros,
)
from clt_dav_c310.regbase.shuffles import deinterleave, interleave

_LANES_BY_PATTERN = {0: VECTOR_BYTES, 1: 1, 2: 2, 3: 3, 4: 4, 5: 8, 6: 16, 7: 32, 8: 64, 9: 128, 15: 0}
_STEP_BY_PATTERN = {10: 3, 11: 4}
_SHARE_BY_PATTERN = {12: 2, 13: 4}


def _first(size: int, count: int) -> Register:
    return Register(predicate_content(first_lanes(size, count)))


def _bind_pattern(site: CallSite) -> Function:
    size = lane_type(site).size

    def pattern(core: Core, argument: Scalar, *unused: Scalar) -> Register:
        code = known(argument, "the predicate's pattern")
        if code in _STEP_BY_PATTERN:
            return Register(
                predicate_content(sum(1 << at for at in range(0, VECTOR_BYTES, size * _STEP_BY_PATTERN[code])))
            )
        if code in _SHARE_BY_PATTERN:
            return _first(size, VECTOR_BYTES // size // _SHARE_BY_PATTERN[code])
        return _first(size, _LANES_BY_PATTERN[code])

    return pattern


def _bind_first(site: CallSite) -> Function:
    size, counts_down = lane_type(site).size, site.result.kind == "struct"

    def first(core: Core, argument: Scalar) -> Any:
        count = known(argument, "the predicate's lane count")
        return (_first(size, count), max(count - VECTOR_BYTES // size, 0)) if counts_down else _first(size, count)

    return first


def _bind_first_in_pass(site: CallSite) -> Function:
    size = lane_type(site).size

    def first(core: Core, index: Scalar, total: Scalar) -> Register:
        done = known(index, "the predicate's pass") * (VECTOR_BYTES // size)
        return _first(size, max(known(total, "the predicate's lane count") - done, 0))

    return first


def _bind_from_mask_registers(site: CallSite) -> Function:
    size = lane_type(site).size

    def predicate(core: Core) -> Register:
        words = [known(core.registers[f"MASK{half}"], "the vector mask") for half in range(4 // size)]
        bits = [word >> bit & 1 for word in words for bit in range(64)]
        return Register(predicate_content(sum(bit * ((1 << size) - 1) << lane * size for lane, bit in enumerate(bits))))

    return predicate


def stretched(bits: Content, times: int) -> Content:
    """Each bit repeated, to fill a predicate."""
    return lanes.pack(lanes.take(lanes.unpack(bits), 1, [at // times for at in range(VECTOR_BYTES)]))


def thinned(bits: Content, total: int, step: int) -> Content:
    """Every `step`th of `total` bits."""
    return lanes.pack(lanes.take(lanes.unpack(bits), 1, range(0, total, step)))


def _bind_from_vector(site: CallSite) -> Function:
    size = lane_type(site).size
    length = PREDICATE_BYTES // size

    def predicate(core: Core, vector: Register, part: Scalar) -> Any:
        start = known(part, "the part of the vector") * length % VECTOR_BYTES
        return produce(
            core, [vector], lambda bits: [stretched(cut(bits, start, length), size)], lambda _: start + length
        )

    return with_registers(site, predicate)


def _bind_logic(site: CallSite) -> Function:
    op, words = site.options["op"], integers(8)

    def made(*predicates: Content) -> list[Content]:
        *operands, mask = predicates
        if op == "select":
            passed_over = lanes.apply("and", words, operands[1], lanes.apply("not", words, mask))
            return [lanes.apply("or", words, lanes.apply("and", words, operands[0], mask), passed_over)]
        return [lanes.apply("and", words, operands[0] if op == "move" else lanes.apply(op, words, *operands), mask)]

    return with_registers(site, lambda core, *predicates: produce(core, predicates, made, same))


def _bind_shuffle(site: CallSite) -> Function:
    size, shuffle = lane_type(site).size, interleave if site.options["shuffle"] == "intlv" else deinterleave

    def made(left: Content, right: Content) -> list[Content]:
        return [lanes.pack(half) for half in shuffle(lanes.unpack(left), lanes.unpack(right), size)]

    return with_registers(site, lambda core, left, right: produce(core, (left, right), made, whole, count=2))


def _pack(core: Core, predicate: Register, half: Scalar) -> Any:
    order = -1 if known(half, "the half of the predicate") else 1

    def made(bits: Content) -> list[Content]:
        first, second = (thinned(bits, VECTOR_BYTES, 2), zeros(PREDICATE_BYTES // 2))[::order]
        return [first + second]

    return produce(core, [predicate], made, whole)


def _unpack(core: Core, predicate: Register, half: Scalar) -> Any:
    which = known(half, "the half of the predicate")

    def made(bits: Content) -> list[Content]:
        return [lanes.pack(interleave(lanes.unpack(bits), zeros(VECTOR_BYTES), 1)[which])]

    return produce(core, [predicate], made, whole)


HANDLERS = (
    Handler("c310_predicate_pattern", _bind_pattern, pure=True),
    Handler("c310_predicate_first", _bind_first, pure=True),
    Handler("c310_predicate_first_in_pass", _bind_first_in_pass, pure=True),
    Handler("c310_predicate_from_mask_registers", _bind_from_mask_registers),
    Handler("c310_predicate_from_vector", _bind_from_vector),
    Handler("c310_predicate_logic", _bind_logic),
    Handler("c310_predicate_shuffle", _bind_shuffle),
    Handler("c310_predicate_pack", lambda site: with_registers(site, _pack)),
    Handler("c310_predicate_unpack", lambda site: with_registers(site, _unpack)),
)
