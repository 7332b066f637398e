"""The sizes and lane types of vector and predicate registers, and how a handler receives them.

A register holds ranges, as memory does, so that symbolic data stays provable.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from clt_core.plugin import (
    DTYPES,
    CallSite,
    Content,
    Core,
    DType,
    Register,
    Scalar,
    concrete,
    from_content,
    known,
    lanes,
    merged,
    splat,
    to_content,
    unknown,
)

PIPE = "V"
VECTOR_BYTES = 256
PREDICATE_BYTES = VECTOR_BYTES // 8

Function = Callable[..., Any]

_SUFFIX = re.compile(r"\.v\d+(bf|[isufb])(8|16|32|64)(?=\.|$)")
_KINDS = {"i": "int", "s": "int", "u": "uint", "b": "uint", "f": "float", "bf": "bfloat"}


def integers(size: int, *, signed: bool = False) -> DType:
    return DTYPES[f"int{8 * size}" if signed else f"uint{8 * size}"]


def lane_type(site: CallSite) -> DType:
    """From the option `dtype`, else from the name's last suffix, such as `v64f32`. The option `sign` overrides both."""
    dtype = DTYPES[site.options["dtype"]] if "dtype" in site.options else _type_in_name(site.name)
    if dtype.kind == "float" or "sign" not in site.options:
        return dtype
    return integers(dtype.size, signed=site.options["sign"] == "s")


def _type_in_name(name: str) -> DType:
    """8-bit floats count as bytes, since an intrinsic that has them in its suffix only moves them."""
    if not (suffixes := _SUFFIX.findall(name)):
        return integers(1)
    kind, bits = suffixes[-1]
    return DTYPES.get(_KINDS[kind] + bits, integers(1))


def with_registers(site: CallSite, function: Function) -> Function:
    """`function`, given a Register wherever the call passes a plain tuple of lanes, as it does for a constant."""
    lane_bits = [parameter.elements[0].bits if parameter.kind == "vector" else 0 for parameter in site.parameters]

    def call(core: Core, *arguments: Any) -> Any:
        given = [_register_of(each, bits) if type(each) is tuple else each for each, bits in zip(arguments, lane_bits)]
        return function(core, *given)

    return call


def with_any_lanes(site: CallSite, function: Function) -> Function:
    """As `with_registers`, for an intrinsic that CLT also offers for 64-bit lanes although the hardware does not."""

    def on_wide_lanes(core: Core, *arguments: Any) -> Any:
        core.assume("native_64_bit_lanes")
        return function(core, *arguments)

    return with_registers(site, on_wide_lanes if lane_type(site).size == 8 else function)


def _register_of(values: tuple[Scalar, ...], lane_bits: int) -> Register:
    if all(type(value) is int for value in values):
        bits = sum(known(value, "a lane") << lane * lane_bits for lane, value in enumerate(values))
        return Register(concrete(bits.to_bytes(len(values) * lane_bits // 8, "little")))
    size = round_up(lane_bits, 8) // 8
    if all(value is values[0] for value in values):
        content = splat(values[0], size, len(values))
    else:
        content = merged(piece for value in values for piece in to_content(value, size))
    return Register(lanes.pack(content, lane_bits) if lane_bits < 8 else content)


def zeros(size: int) -> Content:
    return splat(0, 1, size) if size else []


def undefined(size: int, origin: str) -> Content:
    return to_content(unknown(8 * size, origin), size) if size else []


def not_known(content: Content, size: int) -> Content:
    """`size` bytes that depend on `content`: payload if it is, and otherwise undefined."""
    value = from_content(content)
    lost = unknown(8 * size, getattr(value, "origin", ""))
    lost.payload = getattr(value, "payload", False)
    return to_content(lost, size)


def signed_word(value: Scalar, what: str) -> int:
    """An `i32` operand as a signed number."""
    word = known(value, what, 0xFFFFFFFF)
    return word - (1 << 32) if word >> 31 else word


def round_up(number: int, step: int) -> int:
    return -(-number // step) * step
