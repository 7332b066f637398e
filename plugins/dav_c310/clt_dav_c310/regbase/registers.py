"""C310 vector and predicate registers, held as ranges so that symbolic data stays provable."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from clt_core.plugin import (
    DTYPES,
    CallSite,
    Content,
    Core,
    DType,
    Loaded,
    LocalBuffer,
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
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, Reach, descended, held, makers_of, unused

PIPE = "V"
PREDICATE_BYTES = VECTOR_BYTES // 8

Function = Callable[..., Any]

_SUFFIX = re.compile(r"\.v\d+(bf|[isufb])(8|16|32|64)(?=\.|$)")
_KINDS = {"i": "int", "s": "int", "u": "uint", "b": "uint", "f": "float", "bf": "bfloat"}


def lane_type(site: CallSite) -> DType:
    """From the option `dtype`, else from the name's last suffix, such as `v64f32`. The option `sign` comes first."""
    if "dtype" in site.options:
        dtype = DTYPES[site.options["dtype"]]
    else:
        kind, bits = (_SUFFIX.findall(site.name) or [("u", "8")])[-1]  # 8-bit floats are only ever moved
        dtype = DTYPES.get(_KINDS[kind] + bits, DTYPES["uint8"])
    if dtype.kind == "float" or "sign" not in site.options:
        return dtype
    return integers(dtype.size, signed=site.options["sign"] == "s")


def integers(size: int, *, signed: bool = False) -> DType:
    return DTYPES[f"{'' if signed else 'u'}int{8 * size}"]


def with_registers(site: CallSite, function: Function) -> Function:
    """`function`, given a Register wherever the call passes a plain tuple of lanes."""
    widths = [parameter.elements[0].bits if parameter.kind == "vector" else 0 for parameter in site.parameters]

    def call(core: Core, *arguments: Any) -> Any:
        return function(core, *[_packed(v, width) if type(v) is tuple else v for v, width in zip(arguments, widths)])

    return call


def on_lanes(site: CallSite, function: Function) -> Function:
    """As `with_registers`, for an intrinsic that the hardware has only for lanes of up to 32 bits."""

    def on_wide_lanes(core: Core, *arguments: Any) -> Any:
        core.assume("native_64_bit_lanes")
        return function(core, *arguments)

    return with_registers(site, on_wide_lanes if lane_type(site).size == 8 else function)


def _packed(values: tuple[Scalar, ...], width: int) -> Register:
    if all(type(value) is int for value in values):
        bits = sum(known(value, "a lane") << index * width for index, value in enumerate(values))
        return Register(concrete(bits.to_bytes(len(values) * width // 8, "little")))
    size = -(-width // 8)
    if all(value is values[0] for value in values):
        content = splat(values[0], size, len(values))
    else:
        content = merged(piece for value in values for piece in to_content(value, size))
    return Register(lanes.pack(content, width) if width < 8 else content)


def produce(
    core: Core,
    operands: Sequence[Register],
    make: Callable[..., Sequence[Content]],
    reach: Reach | Sequence[Reach],
    *,
    count: int = 1,
    reduces: bool = False,
) -> Any:
    """`count` registers that `make` computes from the operands' contents, without touching memory.

    `reach` serves every operand, or has one entry for each. Registers that come from scalars alone are made at once,
    and leave no action.
    """
    results = tuple(Register() for _ in range(count))
    reaches = [reach] * len(operands) if callable(reach) else reach

    def effect(buffer: LocalBuffer) -> None:
        action = buffer.describe(makers=makers_of(operands))
        sources = list(map(held, operands))
        for register, content in zip(results, make(*map(unused, sources)), strict=True):
            register.content = descended(content, (action,), zip(sources, reaches))

    if reduces or any(operand.content is None or type(operand.content) is Loaded for operand in operands):
        core.compute(PIPE, effect, reduces=reduces)
    else:
        for register, content in zip(results, make(*map(held, operands)), strict=True):
            register.content = content
    return results if count > 1 else results[0]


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
    return (known(value, what, 0xFFFFFFFF) ^ 1 << 31) - (1 << 31)
