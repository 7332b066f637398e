"""Operations that make indices, or move lanes by them."""

from __future__ import annotations

import numpy as np

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.kits.vector_unit.access import Access
from clt_core.kits.vector_unit.sweep import Operand, Sweep
from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.dtypes import DTYPES
from clt_core.values.rounding import numpy_type
from clt_core.values.splat import splat
from clt_core.values.watched import Scalar

_OFFSET = DTYPES["uint32"]


def bind_index(site: CallSite) -> Function:
    """Each lane gets the scalar plus its own number, counted through all repeats."""
    unit = Unit(site)
    dtype = unit.dtype()
    unit.require_scalar(1, dtype)
    wide = DTYPES["float64"] if dtype.kind == "float" else dtype

    def issue(core: Core, to: Scalar, first: Scalar, config: Scalar) -> None:
        fields = unit.fields(config)
        written, sweep = (
            unit.operand(core, to, dtype.size, fields, "d"),
            unit.sweep(core, dtype.size, fields["repeats"]),
        )

        def effect(buffer: LocalBuffer) -> None:
            numbers = lanes.of_array(np.flatnonzero(sweep.active()).astype(numpy_type(wide)))
            sums = lanes.apply_function(
                "an index", np.add, (dtype, wide), [splat(first, dtype.size, sweep.total), numbers]
            )
            sweep.access(written).write(buffer, sums)

        if sweep.total:
            unit.issue(core, effect)

    return issue


def _whole_blocks(unit: Unit, to: Operand, repeats: int) -> Access:
    """Every block of every repeat. Here a block stride of 0 means 1."""
    blocks = unit.width // unit.block
    whole = to._replace(size=unit.block, block_stride=to.block_stride or unit.block)
    return Sweep.of_count(repeats * blocks, blocks).access(whole)


def bind_broadcast(site: CallSite) -> Function:
    """Each element of the source fills one block. There is no mask."""
    unit = Unit(site)
    size = unit.dtype().size

    def issue(core: Core, to: Scalar, source: Scalar, config: Scalar) -> None:
        fields = unit.fields(config)
        written, start = unit.operand(core, to, size, fields, "d"), unit.address(core, source)
        count = fields["repeats"] * unit.width // unit.block

        def effect(buffer: LocalBuffer) -> None:
            blocks = lanes.take(buffer.read(start, count * size), size, np.arange(count).repeat(unit.block // size))
            _whole_blocks(unit, written, fields["repeats"]).write(buffer, blocks)

        if count:
            unit.issue(core, effect)

    return issue


def _offsets_of(offsets: int, sweep: Sweep, unit: Unit) -> Access:
    return sweep.access(Operand(offsets, _OFFSET.size, unit.block, unit.block, sweep.lanes * _OFFSET.size))


def _pointed_at(buffer: LocalBuffer, offsets: Access, base: int, size: int) -> Access:
    addresses = base + lanes.numbers(offsets.read(buffer), _OFFSET, "an element's offset").astype(np.int64)
    if len(misaligned := addresses[addresses % size != 0]):
        raise IntrinsicFault(f"an offset leads to the address {misaligned[0]:#x}, which is not a multiple of {size}")
    return Access.at(addresses, size)


def bind_gather(site: CallSite) -> Function:
    """Each lane, or with `blocks` each block, comes from the field `base` plus its offset in bytes."""
    unit = Unit(site)
    by_blocks = site.options.get("blocks", False)
    size = unit.block if by_blocks else unit.dtype().size

    def issue(core: Core, to: Scalar, offsets: Scalar, config: Scalar) -> None:
        fields, per_repeat = unit.fields(config), unit.width // size
        repeats, base = fields["repeats"], core.local_offset(fields["base"])
        operand, start = unit.operand(core, to, size, fields, "d"), unit.address(core, offsets)
        sweep = Sweep.of_count(repeats * per_repeat, per_repeat) if by_blocks else unit.sweep(core, size, repeats)

        def effect(buffer: LocalBuffer) -> None:
            content = _pointed_at(buffer, _offsets_of(start, sweep, unit), base, size).read(buffer)
            (_whole_blocks(unit, operand, repeats) if by_blocks else sweep.access(operand)).write(buffer, content)

        if sweep.total:
            unit.issue(core, effect)

    return issue


def bind_scatter(site: CallSite) -> Function:
    """Each lane goes to the field `base` plus its offset in bytes."""
    unit = Unit(site)
    size = unit.dtype().size

    def issue(core: Core, source: Scalar, offsets: Scalar, config: Scalar) -> None:
        fields = unit.fields(config)
        operand, start = unit.operand(core, source, size, fields, "d"), unit.address(core, offsets)
        sweep, base = unit.sweep(core, size, fields["repeats"]), core.local_offset(fields["base"])

        def effect(buffer: LocalBuffer) -> None:
            written = _pointed_at(buffer, _offsets_of(start, sweep, unit), base, size)
            if written.indices is not None and written.indices.max() + 1 < sweep.total:
                raise IntrinsicFault("two elements are scattered to one address, and the chip does not say which wins")
            written.write(buffer, sweep.access(operand).read(buffer))

        if sweep.total:
            unit.issue(core, effect)

    return issue
