"""C220 vector operations, which work from the local buffer to the local buffer."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from clt_core.plugin import (
    DTYPES,
    CallSite,
    Content,
    Core,
    DType,
    Handler,
    IntrinsicFault,
    LocalBuffer,
    Scalar,
    known,
    known_bytes,
    map_lanes,
    reduce_lanes,
    splat,
)
from clt_dav_c220.conversion import convert
from clt_dav_c220.vector_layout import plan

_PIPE = "V"
_UNPROVABLE = {"subtract": operator.sub, "multiply": operator.mul}

Function = Callable[..., Any]


def _issue(
    core: Core,
    pointers: Sequence[Scalar],
    elements: Sequence[int],
    config: Scalar,
    result_of: Callable[..., Content],
    *,
    reduces: bool = False,
) -> None:
    """`result_of(lanes, *sources)` gives the contents of one run of lanes."""
    offsets = [core.local_offset(known(pointer, "the vector operand's address")) for pointer in pointers]
    steps = plan(core, offsets, elements, known(config, "the vector operation's config word"))

    def effect(buffer: LocalBuffer) -> None:
        for runs in steps:
            results = [
                result_of(lanes, *[buffer.read(at, lanes * size) for at, size in zip(addresses[1:], elements[1:])])
                for addresses, lanes in runs
            ]
            for run, result in zip(runs, results):
                buffer.write(run.addresses[0], result)

    if steps:
        core.compute(_PIPE, effect, reduces=reduces)


def _scalar_dtype(site: CallSite) -> DType:
    dtype, scalar = DTYPES[site.options["dtype"]], site.parameters[-2]
    if scalar.bits < 8 * dtype.size or (scalar.kind == "float" and scalar.bits != 8 * dtype.size):
        raise IntrinsicFault(f"its scalar is declared as {scalar.text}, which does not hold the bits of {dtype.name}")
    return dtype


def _combine(op: str, dtype: DType, left: Content, right: Content) -> Content:
    return (
        map_lanes(op, _UNPROVABLE[op], dtype, [left, right])
        if op in _UNPROVABLE
        else reduce_lanes(op, dtype, left, right)
    )


def _bind_fill(site: CallSite) -> Function:
    size = _scalar_dtype(site).size
    return lambda core, to, value, config: _issue(core, [to], [size], config, lambda lanes: splat(value, size, lanes))


def _bind_copy(site: CallSite) -> Function:
    sizes = [DTYPES[site.options["dtype"]].size] * 2
    return lambda core, to, source, config: _issue(core, [to, source], sizes, config, lambda lanes, content: content)


def _bind_convert(site: CallSite) -> Function:
    source, result, mode = DTYPES[site.options["from"]], DTYPES[site.options["to"]], site.options.get("rounding", "")
    sizes = [result.size, source.size]
    if max(sizes) == 1:
        raise IntrinsicFault("there is no conversion between 8-bit types")

    def converted(lanes: int, content: Content) -> Content:
        return map_lanes(
            "a conversion", lambda number: convert(number, source, result, mode), source, [content], result
        )

    return lambda core, to, from_, config: _issue(core, [to, from_], sizes, config, converted)


def _bind_binary(site: CallSite) -> Function:
    op, dtype = site.options["op"], DTYPES[site.options["dtype"]]

    def combined(lanes: int, left: Content, right: Content) -> Content:
        return _combine(op, dtype, left, right)

    return lambda core, to, left, right, config: _issue(
        core, [to, left, right], [dtype.size] * 3, config, combined, reduces=op not in _UNPROVABLE
    )


def _bind_with_scalar(site: CallSite) -> Function:
    op, dtype = site.options["op"], _scalar_dtype(site)
    one = dtype.encode(1).to_bytes(dtype.size, "little")

    def issue(core: Core, to: Scalar, source: Scalar, value: Scalar, config: Scalar) -> None:
        copies = op == "multiply" and known_bytes(splat(value, dtype.size, 1)) == one

        def combined(lanes: int, content: Content) -> Content:
            return content if copies else _combine(op, dtype, content, splat(value, dtype.size, lanes))

        _issue(core, [to, source], [dtype.size] * 2, config, combined)

    return issue


HANDLERS = (
    Handler("c220_vector_fill", _bind_fill),
    Handler("c220_vector_copy", _bind_copy),
    Handler("c220_vector_convert", _bind_convert),
    Handler("c220_vector_binary", _bind_binary),
    Handler("c220_vector_with_scalar", _bind_with_scalar),
)
