"""Conversions between element types, and rounding to whole numbers.

One instruction converts as many lanes as the wider type has. The narrower lanes lie spaced out, each at the place
`part` of a wide one. A predicate's bits are those of the source's lanes.
"""

from __future__ import annotations

import functools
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
from clt_dav_c310.regbase.arrangements import every, spaced
from clt_dav_c310.regbase.control import conversion_saturates, nan_survives_saturation
from clt_dav_c310.regbase.operations import compute_lanewise
from clt_dav_c310.regbase.registers import Function, integers, lane_type, with_registers

_ROUNDINGS = ("even", "away", "floor", "ceiling", "zero", "odd", "hybrid")  # by code
_TWO_TO_A_BYTE = ("int4", "float4_e2m1", "float4_e1m2")
_EXPONENT_ONLY = "float8_e8m0"
_MAY_KEEP_NAN = ("float8_e4m3", "float8_e5m2")
_NAN = 0x7F  # in both of those


def _rounding(code: Scalar) -> str:
    if (index := known(code, "the rounding mode")) >= len(_ROUNDINGS):
        raise IntrinsicFault(f"there is no rounding mode {index}")
    return _ROUNDINGS[index]


def _lane_size(own: DType, other: DType) -> int:
    """A pair of 4-bit lanes counts as one lane, and so does the pair that it is converted to or from."""
    return 2 * own.size if other.name in _TWO_TO_A_BYTE else own.size


def _exponents_moved(content: Content, *, to_bytes: bool) -> Content:
    """Between bfloat16 and its bare exponent. Nothing is rounded, so 0 stays 0 and an infinity comes back as NaN."""

    def as_bfloat16(exponents: Any) -> Any:
        return exponents.astype("u2") << 7 | (exponents == 0xFF) * 0x40

    if to_bytes:
        return lanes.apply_function("a conversion", lambda bits: bits >> 7 & 0xFF, integers(2), [content], integers(1))
    return lanes.apply_function("a conversion", as_bfloat16, integers(1), [content], integers(2))


def _converted(source: DType, result: DType, content: Content, rounding: str, saturate: bool | None) -> Content:
    if _EXPONENT_ONLY in (source.name, result.name):
        return _exponents_moved(content, to_bytes=result.name == _EXPONENT_ONLY)
    if source.name in _TWO_TO_A_BYTE:
        content = lanes.unpack(content, 4)
    content = lanes.convert(source, result, content, rounding, saturate)
    return lanes.pack(content, 4) if result.name in _TWO_TO_A_BYTE else content


def _with_nans(source: DType, content: Content, saturated: Content) -> Content:
    """The 8-bit floats `saturated`, with a NaN wherever `content` has one."""
    is_nan = lanes.compare("ne", source, content, content)
    return lanes.select(1, is_nan, splat(_NAN, 1, size_of(saturated)), saturated)


def _bind_convert(site: CallSite) -> Function:
    """The option `immediates` names the operands after the predicate: some of rounding, saturation and part."""
    source, result = lanes.TYPES[site.options["source"]], lanes.TYPES[site.options["result"]]
    immediates, mode = site.options["immediates"], site.options["mode"]
    if len(site.parameters) != 2 + len(immediates):
        raise IntrinsicFault(f"it must take a vector and a predicate, and then: {', '.join(immediates)}")
    source_size, result_size = _lane_size(source, result), _lane_size(result, source)
    widens, narrows = source_size < result_size, source_size > result_size
    wide = max(source_size, result_size)
    ratio = wide // min(source_size, result_size)

    def convert(core: Core, vector: Register, predicate: Register, *codes: Scalar) -> Register:
        given = dict(zip(immediates, codes))
        rounding, part = _rounding(given.get("rounding", 0)), known(given.get("part", 0), "the part of the vector")
        if part >= ratio:
            raise IntrinsicFault(f"a conversion from {source.name} to {result.name} has no part {part}")
        saturate = None
        if "saturation" in given:
            saturate = conversion_saturates(core, result, bool(known(given["saturation"], "the saturation mode")))
        keeps_nans = saturate and result.name in _MAY_KEEP_NAN and nan_survives_saturation(core)

        def active(content: Content) -> Content:
            if widens:
                content = every(content, source_size, ratio, part)
            converted = _converted(source, result, content, rounding, saturate)
            if keeps_nans:
                converted = _with_nans(source, content, converted)
            return spaced(converted, result_size, ratio, part) if narrows else converted

        phase = part * source_size if widens else 0
        return compute_lanewise(core, active, [vector], predicate, wide, mode, phase=phase)

    return with_registers(site, convert)


def _bind_round(site: CallSite) -> Function:
    dtype, mode = lane_type(site), site.options["mode"]

    def to_whole(core: Core, vector: Register, code: Scalar, predicate: Register) -> Register:
        rounded = functools.partial(lanes.convert, dtype, dtype, rounding=_rounding(code))
        return compute_lanewise(core, rounded, [vector], predicate, dtype.size, mode)

    return with_registers(site, to_whole)


HANDLERS = (Handler("c310_vector_convert", _bind_convert), Handler("c310_vector_round", _bind_round))
