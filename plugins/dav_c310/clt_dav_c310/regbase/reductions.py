"""Reductions across the lanes of one vector, and histograms."""

from __future__ import annotations

import itertools
from typing import Any

from clt_core.plugin import (
    CallSite,
    Content,
    Core,
    DType,
    Handler,
    Register,
    Scalar,
    concrete,
    known,
    known_bytes,
    lanes,
    size_of,
    splat,
)
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.regbase.lineage import VECTOR_BYTES
from clt_dav_c310.regbase.masks import Mask, under_mask
from clt_dav_c310.regbase.registers import (
    Function,
    integers,
    lane_type,
    not_known,
    on_lanes,
    with_registers,
    zeros,
)

_BINS = VECTOR_BYTES // 2


def _identity(op: str, dtype: DType) -> int:
    if op == "sum":
        return 0
    if dtype.kind == "float":
        return dtype.encode(float("-inf" if op == "max" else "inf"))
    lowest = -(1 << 8 * dtype.size - 1) if dtype.kind == "signed" else 0
    return dtype.encode(lowest if op == "max" else lowest - 1)


def _bind_reduce(site: CallSite) -> Function:
    """The results stand in the first lanes, with zeros above. A whole vector's extreme is followed by its index."""
    op, dtype, over = site.options["op"], lane_type(site), site.options["over"]
    if site.parameters[0].elements[0].bits == 16 and dtype.size == 4:  # some names give only the result's type
        dtype = integers(2, signed=dtype.kind == "signed")
    size, count = dtype.size, VECTOR_BYTES // dtype.size
    group = {"vector": count, "block": BLOCK // size, "pair": 2}[over]
    widens = op == "sum" and over != "pair" and dtype.kind != "float" and size < 4
    result = integers(2 * size, signed=dtype.kind == "signed") if widens else dtype

    def made(mask: Mask, source: Content) -> list[Content]:
        content = mask.over(source, splat(_identity(op, dtype), size, count))
        values = lanes.fold(op, result, lanes.convert(dtype, result, content) if widens else content, group)
        if over == "vector" and op != "sum":
            flags = known_bytes(mask.flags)
            active = None if flags is None else [bool(flag) for flag in flags]
            values = [*values, *lanes.find_extreme(op, dtype, content, group, active)]  # type: ignore[arg-type]
        return [values + zeros(VECTOR_BYTES - size_of(values))]

    def reduce(core: Core, vector: Register, predicate: Register) -> Any:
        return under_mask(core, [vector], predicate, size, made, across=True, reduces=True)

    return on_lanes(site, reduce)


def _bind_histogram(site: CallSite) -> Function:
    cumulative = site.options["cumulative"]

    def histogram(core: Core, counts: Register, vector: Register, predicate: Register, half: Scalar) -> Any:
        first = _BINS * known(half, "the half of the histogram")

        def made(mask: Mask, earlier: Content, source: Content) -> list[Content]:
            counted = lanes.take(source, 1, mask.active)
            if (data := known_bytes(counted)) is None:
                return [not_known(counted, VECTOR_BYTES)]
            bins = [data.count(value) for value in range(2 * _BINS)]
            bins = list(itertools.accumulate(bins)) if cumulative else bins
            added = concrete(b"".join(count.to_bytes(2, "little") for count in bins[first : first + _BINS]))
            return [lanes.apply("sum", integers(2), earlier, added)]

        return under_mask(core, [vector], predicate, 1, made, kept=[counts], across=True)

    return with_registers(site, histogram)


HANDLERS = (Handler("c310_vector_reduce", _bind_reduce), Handler("c310_vector_histogram", _bind_histogram))
