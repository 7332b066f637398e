"""Conversions between element types, and rounding to whole numbers.

One instruction converts as many lanes as the wider type has. The narrower lanes lie spaced out, each at the place
`part` of a wide one. A predicate's bits are those of the source's lanes.
"""

from __future__ import annotations

from typing import Any

from clt_core.plugin import (
    CallSite,
    Content,
    Core,
    DType,
    Handler,
    IntrinsicFault,
    Register,
    Scalar,
    known,
    lanes,
    size_of,
    splat,
)
from clt_dav_c310.regbase.control import conversion_saturates, nan_survives_saturation
from clt_dav_c310.regbase.masks import Mask, under_mask
from clt_dav_c310.regbase.registers import Function, lane_type, with_registers
from clt_dav_c310.regbase.shuffles import spaced

_ROUNDINGS = ("even", "away", "floor", "ceiling", "zero", "odd", "hybrid")
_TWO_TO_A_BYTE = ("int4", "float4_e2m1", "float4_e1m2")


def _rounding(code: Scalar) -> str:
    if (index := known(code, "the rounding mode")) >= len(_ROUNDINGS):
        raise IntrinsicFault(f"there is no rounding mode {index}")
    return _ROUNDINGS[index]


def _converted(source: DType, result: DType, content: Content, rounding: str, saturate: bool | None) -> Content:
    if source.name in _TWO_TO_A_BYTE:
        content = lanes.unpack(content, 4)
    content = lanes.convert(source, result, content, rounding, saturate)
    return lanes.pack(content, 4) if result.name in _TWO_TO_A_BYTE else content


def _with_nans(source: DType, content: Content, saturated: Content) -> Content:
    nans = splat(0x7F, 1, size_of(saturated))
    return lanes.select(1, lanes.compare("ne", source, content, content), nans, saturated)


def _bind_convert(site: CallSite) -> Function:
    source, result = lanes.TYPES[site.options["source"]], lanes.TYPES[site.options["result"]]
    immediates, mode = site.options["immediates"], site.options["mode"]
    if len(site.parameters) != 2 + len(immediates):
        raise IntrinsicFault(f"it must take a vector and a predicate, and then: {', '.join(immediates)}")
    # A pair of 4-bit lanes counts as one, and so does the pair that it is converted to or from.
    narrow_source, narrow_result = source.name in _TWO_TO_A_BYTE, result.name in _TWO_TO_A_BYTE
    source_size, result_size = source.size * (1 + narrow_result), result.size * (1 + narrow_source)
    wide = max(source_size, result_size)
    ratio = wide // min(source_size, result_size)

    def convert(core: Core, vector: Register, predicate: Register, *codes: Scalar) -> Any:
        given = dict(zip(immediates, codes))
        rounding, part = _rounding(given.get("rounding", 0)), known(given.get("part", 0), "the part of the vector")
        if part >= ratio:
            raise IntrinsicFault(f"a conversion from {source.name} to {result.name} has no part {part}")
        saturate = None
        if "saturation" in given:
            saturate = conversion_saturates(core, result, bool(known(given["saturation"], "the saturation mode")))
        keeps_nans = saturate and result.name in ("float8_e4m3", "float8_e5m2") and nan_survives_saturation(core)

        def made(mask: Mask, content: Content) -> list[Content]:
            if not mask.extent:
                return [mask.over([], mode)]
            if source_size < wide:
                content = lanes.take(content, source_size, range(part, mask.extent // source_size, ratio))
            active = _converted(source, result, content, rounding, saturate)
            if keeps_nans:
                active = _with_nans(source, content, active)
            if result_size < wide:
                active = spaced(active, result_size, ratio, part)
            return [mask.over(active, mode)]

        phase = part * source_size if source_size < wide else 0
        return under_mask(core, [vector], predicate, wide, made, phase=phase)

    return with_registers(site, convert)


def _bind_round(site: CallSite) -> Function:
    dtype, mode = lane_type(site), site.options["mode"]

    def to_whole(core: Core, vector: Register, code: Scalar, predicate: Register) -> Any:
        rounding = _rounding(code)

        def made(mask: Mask, content: Content) -> list[Content]:
            return [mask.over(content and lanes.convert(dtype, dtype, content, rounding), mode)]

        return under_mask(core, [vector], predicate, dtype.size, made)

    return with_registers(site, to_whole)


HANDLERS = (Handler("c310_vector_convert", _bind_convert), Handler("c310_vector_round", _bind_round))
