"""Intrinsics that fill a vector: with a scalar, with one of its own lanes, or with rising numbers."""

from __future__ import annotations

from typing import Any

from clt_core.plugin import (
    CallSite,
    Content,
    Core,
    Handler,
    IntrinsicFault,
    Register,
    Scalar,
    concrete,
    cut,
    known,
    lanes,
    splat,
)
from clt_dav_c310.regbase.arrangements import broadcast
from clt_dav_c310.regbase.control import float_overflow_rule
from clt_dav_c310.regbase.lineage import same_lanes
from clt_dav_c310.regbase.masks import MERGING, ZEROING, Mask
from clt_dav_c310.regbase.operations import compute, compute_lanewise, split_inactive
from clt_dav_c310.regbase.registers import VECTOR_BYTES, Function, lane_type, with_any_lanes


def _bind_fill(site: CallSite) -> Function:
    dtype, mode = lane_type(site), site.options.get("mode", ZEROING)
    scalar = site.parameters[1 if mode == MERGING else 0]
    if scalar.bits < 8 * dtype.size:
        raise IntrinsicFault(f"its scalar is declared as {scalar.text}, too narrow for {dtype.name}")

    def fill_all(core: Core, value: Scalar) -> Register:
        return Register(splat(value, dtype.size, VECTOR_BYTES // dtype.size))

    def fill_active(core: Core, *arguments: Any) -> Register:
        inactive, (value, predicate, _) = split_inactive(mode, arguments)
        return compute_lanewise(core, list, [fill_all(core, value)], predicate, dtype.size, inactive)

    return with_any_lanes(site, fill_all if len(site.parameters) == 1 else fill_active)


def _bind_spread(site: CallSite) -> Function:
    """The lowest or the highest lane of a vector goes to each active lane."""
    size, mode = lane_type(site).size, site.options["mode"]
    start = VECTOR_BYTES - size if site.options["lane"] == "highest" else 0

    def up_to_that_lane(used: int) -> int:
        return start + size if used else 0

    def spread(core: Core, *arguments: Any) -> Register:
        inactive, (vector, predicate, _) = split_inactive(mode, arguments)

        def blended(source: Content, bits: Content, others: Content | str = ZEROING) -> Content:
            mask = Mask(core, bits, size)
            return mask.blend(cut(broadcast(cut(source, start, size)), 0, mask.extent), others)

        merged = [(inactive, same_lanes)] if isinstance(inactive, Register) else []
        return compute(core, blended, (vector, up_to_that_lane), (predicate, same_lanes), *merged)

    return with_any_lanes(site, spread)


def _bind_indices(site: CallSite) -> Function:
    dtype = lane_type(site)
    count = VECTOR_BYTES // dtype.size
    rising = [dtype.encode(lane).to_bytes(dtype.size, "little") for lane in range(count)]

    def indices(core: Core, lowest: Scalar, descending: Scalar) -> Register:
        steps = reversed(rising) if known(descending, "the order of the indices") else rising
        numbers = lanes.apply("sum", dtype, splat(lowest, dtype.size, count), concrete(b"".join(steps)))
        return Register(float_overflow_rule(core, dtype)(numbers))

    return with_any_lanes(site, indices)


HANDLERS = (
    Handler("c310_vector_fill", _bind_fill),
    Handler("c310_vector_spread", _bind_spread),
    Handler("c310_vector_indices", _bind_indices),
)
