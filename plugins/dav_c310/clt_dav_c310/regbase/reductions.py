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
    IntrinsicFault,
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
from clt_dav_c310.regbase.control import float_overflow_rule, integers_saturate
from clt_dav_c310.regbase.masks import Mask
from clt_dav_c310.regbase.operations import compute_masked
from clt_dav_c310.regbase.registers import (
    VECTOR_BYTES,
    Function,
    integers,
    lane_type,
    not_known,
    with_any_lanes,
    with_registers,
    zeros,
)

_BINS = VECTOR_BYTES // 2  # of 16 bits, for half of the values that a byte can have


def _identity(op: str, dtype: DType) -> int:
    """The bits that an inactive lane counts as."""
    if op == "sum":
        return 0
    if dtype.kind == "float":
        return dtype.encode(float("-inf" if op == "max" else "inf"))
    lowest = -(1 << (8 * dtype.size - 1)) if dtype.kind == "signed" else 0
    highest = lowest + (1 << 8 * dtype.size) - 1
    return dtype.encode(lowest if op == "max" else highest)


def _source_type(site: CallSite) -> DType:
    """The name of a sum that widens its lanes may give only the result's type."""
    dtype = lane_type(site)
    if site.parameters[0].elements[0].bits == 16 and dtype.size == 4:
        return integers(2, signed=dtype.kind == "signed")
    return dtype


def _index_of_extreme(op: str, dtype: DType, content: Content, mask: Mask) -> Content:
    flags = known_bytes(mask.flags)
    active: Any = None if flags is None else [bool(flag) for flag in flags]
    return lanes.find_extreme(op, dtype, content, VECTOR_BYTES // dtype.size, active)


def _bind_reduce(site: CallSite) -> Function:
    """The results stand in the first lanes, with zeros above. A whole vector's extreme is followed by its index."""
    op, over, dtype = site.options["op"], site.options["over"], _source_type(site)
    size, count = dtype.size, VECTOR_BYTES // dtype.size
    group = {"vector": count, "block": BLOCK // size, "pair": 2}[over]
    widens = op == "sum" and over != "pair" and dtype.kind != "float" and size < 4
    result = integers(2 * size, signed=dtype.kind == "signed") if widens else dtype

    def reduce(core: Core, vector: Register, predicate: Register) -> Register:
        if op == "sum" and not widens and integers_saturate(core, dtype):
            raise IntrinsicFault("CLT does not implement saturating integers for reductions")
        limited = float_overflow_rule(core, dtype)

        def reduced(mask: Mask, source: Content) -> list[Content]:
            content = mask.blend(source, splat(_identity(op, dtype), size, count))
            terms = lanes.convert(dtype, result, content) if widens else content
            values = limited(lanes.fold(op, result, terms, group))
            if over == "vector" and op != "sum":
                values += _index_of_extreme(op, dtype, content, mask)
            return [values + zeros(VECTOR_BYTES - size_of(values))]

        return compute_masked(core, 1, reduced, [vector], predicate, size, across_lanes=True, reduces=True)[0]

    return with_any_lanes(site, reduce)


def _bind_histogram(site: CallSite) -> Function:
    """Adds to the counts of the byte values below 128, or to those of the others."""
    is_cumulative = site.options["cumulative"]

    def histogram(core: Core, counts: Register, vector: Register, predicate: Register, half: Scalar) -> Register:
        first = _BINS * known(half, "the half of the histogram")

        def counted(mask: Mask, source: Content, earlier: Content) -> list[Content]:
            active = lanes.take(source, 1, mask.active)
            if (data := known_bytes(active)) is None:
                return [not_known(active, VECTOR_BYTES)]
            bins = [data.count(value) for value in range(2 * _BINS)]
            if is_cumulative:
                bins = list(itertools.accumulate(bins))
            added = concrete(b"".join(count.to_bytes(2, "little") for count in bins[first : first + _BINS]))
            return [lanes.apply("sum", integers(2), earlier, added)]

        return compute_masked(core, 1, counted, [vector], predicate, 1, uncut=[counts], across_lanes=True)[0]

    return with_registers(site, histogram)


HANDLERS = (Handler("c310_vector_reduce", _bind_reduce), Handler("c310_vector_histogram", _bind_histogram))
