"""Register-vector loads, stores, fills, shuffles and arithmetic."""

from __future__ import annotations

import operator
from collections.abc import Sequence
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
    Register,
    Scalar,
    cut,
    known,
    map_lanes,
    reduce_lanes,
    splat,
)
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.registers import (
    PIPE,
    VECTOR_BYTES,
    Function,
    active_runs,
    deinterleave,
    held,
    interleave,
    masked,
    produce,
    with_registers,
)


def _address(core: Core, pointer: Scalar, offset: Scalar, alignment: int) -> int:
    signed = (known(offset, "the vector access's offset") ^ 1 << 31) - (1 << 31)
    address = core.local_offset(known(pointer, "the vector access's address")) + signed
    if address % alignment:
        raise IntrinsicFault(f"the vector address {address:#x} is misaligned: it must be a multiple of {alignment}")
    return address


def _load(core: Core, pointer: Scalar, offset: Scalar, distribution: Scalar, mode: Scalar) -> Register:
    broadcast = (0, 1, 2, 4)[known(distribution, "the load's distribution")]
    address, result = _address(core, pointer, offset, broadcast or BLOCK), Register()

    def effect(buffer: LocalBuffer) -> None:
        content = buffer.read(address, broadcast or VECTOR_BYTES)
        result.content = content * (VECTOR_BYTES // broadcast) if broadcast else content

    core.compute(PIPE, effect)
    return result


def _load_pairs(core: Core, pointer: Scalar, offset: Scalar, distribution: Scalar, mode: Scalar) -> Any:
    address, even, odd = _address(core, pointer, offset, BLOCK), Register(), Register()

    def effect(buffer: LocalBuffer) -> None:
        even.content, odd.content = deinterleave(buffer.read(address, 2 * VECTOR_BYTES), 4)

    core.compute(PIPE, effect)
    return even, odd


def _store(
    core: Core, vector: Register, to: Scalar, offset: Scalar, distribution: Scalar, mode: Scalar, predicate: Register
) -> None:
    single, width = divmod(known(distribution, "the store's distribution"), 3)
    size = 1 << width
    address = _address(core, to, offset, size if single else BLOCK)

    def effect(buffer: LocalBuffer) -> None:
        for start, length in [(0, size)] if single else active_runs(core, predicate, size):
            buffer.write(address + start, cut(held(vector), start, length))

    core.compute(PIPE, effect)


def _lane_dtype(site: CallSite) -> DType:
    dtype = DTYPES[site.options["dtype"]]
    if dtype.kind == "float" or "sign" not in site.options:
        return dtype
    return DTYPES[f"{'u' * (site.options['sign'] == 'u')}int{8 * dtype.size}"]


def _on_lanes(site: CallSite, function: Function) -> Function:
    if _lane_dtype(site).size < 8:
        return with_registers(site, function)

    def on_wide_lanes(core: Core, *arguments: Any) -> Any:
        core.assume("native_64_bit_lanes")
        return function(core, *arguments)

    return with_registers(site, on_wide_lanes)


def _bind_fill(site: CallSite) -> Function:
    dtype = _lane_dtype(site)
    size = dtype.size
    if site.parameters[0].bits < 8 * size:
        raise IntrinsicFault(f"its scalar is declared as {site.parameters[0].text}, too narrow for {dtype.name}")

    def fill(core: Core, value: Scalar, predicate: Register | None = None, mode: Scalar = 1) -> Any:
        if predicate is None:
            return Register(splat(value, size, VECTOR_BYTES // size))

        def filled() -> list[Content]:
            return [masked(core, predicate, size, lambda _, length: splat(value, size, length // size), zeroing=True)]

        return produce(core, [predicate], 1, filled)

    return _on_lanes(site, fill)


def _bind_binary(site: CallSite) -> Function:
    op, dtype = site.options["op"], _lane_dtype(site)
    unprovable = {"subtract": operator.sub, "multiply": operator.mul}.get(op)

    def combine(core: Core, left: Register, right: Register, predicate: Register) -> Register:
        result = Register()

        def combined(start: int, length: int) -> Content:
            operands = cut(held(left), start, length), cut(held(right), start, length)
            return map_lanes(op, unprovable, dtype, operands) if unprovable else reduce_lanes(op, dtype, *operands)

        def effect(buffer: LocalBuffer) -> None:
            result.content = masked(core, predicate, dtype.size, combined)

        core.compute(PIPE, effect, reduces=not unprovable)
        return result

    return _on_lanes(site, combine)


def _bind_shuffle(site: CallSite) -> Function:
    size, interleaves = _lane_dtype(site).size, site.options["shuffle"] == "intlv"

    def shuffled(left: Register, right: Register) -> Sequence[Content]:
        if not interleaves:
            return deinterleave([*held(left), *held(right)], size)
        pairs = interleave(held(left), held(right), size)
        return cut(pairs, 0, VECTOR_BYTES), cut(pairs, VECTOR_BYTES, VECTOR_BYTES)

    return _on_lanes(site, lambda core, left, right: produce(core, (left, right), 2, lambda: shuffled(left, right)))


HANDLERS = (
    Handler("c310_vector_load", lambda site: _load),
    Handler("c310_vector_load_pairs", lambda site: _load_pairs),
    Handler("c310_vector_store", lambda site: with_registers(site, _store)),
    Handler("c310_vector_fill", _bind_fill),
    Handler("c310_vector_binary", _bind_binary),
    Handler("c310_vector_shuffle", _bind_shuffle),
)
