"""Sums and extremes across lanes."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.kits.vector_unit.access import Access
from clt_core.kits.vector_unit.sweep import Operand, Sweep
from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.content import ZEROS, Content, Undefined, cut
from clt_core.values.dtypes import DTYPES, DType
from clt_core.values.scalars import known
from clt_core.values.watched import Scalar

SUM, EXTREME = "sum", "extreme"  # result registers
_VALUE_INDEX, _INDEX_VALUE, _VALUE, _INDEX = range(4)
_INDEX_SIZE = 4
_SCRATCH = Undefined("the scratch buffer of a reduction")


def _padded(content: Content, size: int, to: int) -> Content:
    return [*content, (ZEROS, 0, to - size)] if to > size else content


def _overflow_rule(unit: Unit, core: Core, op: str, dtype: DType) -> Callable[[Content], Content]:
    """What becomes of a reduction's results in the modes that the kernel has set."""
    if op == "sum" and dtype.kind != "float" and unit.mode(core, "saturate_integers"):
        raise IntrinsicFault("CLT does not implement saturating integers for reductions")
    if dtype.name == "float16" and unit.mode(core, "saturate_floats"):
        return functools.partial(lanes.apply, "saturate", dtype)
    return list


def _all_lanes(buffer: LocalBuffer, sweep: Sweep, source: Operand) -> Content:
    return sweep.spread(sweep.access(source).read(buffer), source.size)


def bind_reduce(site: CallSite) -> Function:
    """One result for each `group`: a `pair`, `block` or `repeat`. The destination's stride counts a repeat's results.

    A fourth argument sends a sum to its register instead, or says how an extreme and its index are laid out.
    """
    unit, options = Unit(site), site.options
    op, dtype, result = options["op"], unit.dtype(), unit.dtype("result")
    per_repeat = unit.width // dtype.size
    group = {"pair": 2, "block": unit.block // dtype.size, "repeat": per_repeat}[options["group"]]
    groups, finds_index = per_repeat // group, op != "sum" and options["group"] == "repeat"

    def issue(core: Core, to: Scalar, source: Scalar, config: Scalar, switch: Scalar = 0) -> None:
        fields, mode = unit.fields(config), known(switch, "the reduction's mode")
        if mode > (_INDEX if finds_index else 1):
            raise IntrinsicFault(f"the reduction has no mode {mode}")
        size = (2 * dtype.size, 2 * dtype.size, dtype.size, _INDEX_SIZE)[mode] if finds_index else result.size
        address = unit.address(core, to, min(groups * size, unit.block)) if finds_index or not mode else 0
        operand = unit.operand(core, source, dtype.size, fields, "a")
        sweep, limited = unit.sweep(core, dtype.size, fields["repeats"]), _overflow_rule(unit, core, op, result)

        def effect(buffer: LocalBuffer) -> None:
            content, active = _all_lanes(buffer, sweep, operand), sweep.active()
            wide = content if result == dtype else lanes.convert(dtype, result, content)
            found = limited(lanes.fold(op, result, wide, group, active))
            if finds_index:
                value, index = _extreme_of_all(op, dtype, content, sweep)
                buffer.write_result(EXTREME, [*_padded(limited(value), dtype.size, 4), *_padded(index, dtype.size, 4)])
                found = _with_indices(op, dtype, content, sweep, found, mode)
            elif mode:
                total = cut(lanes.accumulate(op, result, found, 1), (sweep.repeats - 1) * size, size)
                buffer.write_result(SUM, _padded(limited(total), size, 8))
                return
            is_written = active.reshape(-1, group).any(axis=1) | options.get("writes_empty_groups", False)
            places = np.flatnonzero(is_written)
            addresses = address + (places // groups * fields["d_repeat"] * groups + places % groups) * size
            Access.at(addresses, size).write(buffer, lanes.take(found, size, places))

        if sweep.total:
            unit.issue(core, effect)

    return issue


def _extreme_of_all(op: str, dtype: DType, content: Content, sweep: Sweep) -> tuple[Content, Content]:
    total, active = sweep.repeats * sweep.lanes, sweep.active()
    return lanes.fold(op, dtype, content, total, active), lanes.find_extreme(op, dtype, content, total, active)


def _with_indices(op: str, dtype: DType, content: Content, sweep: Sweep, values: Content, order: int) -> Content:
    if order == _VALUE:
        return values
    indices = lanes.find_extreme(op, dtype, content, sweep.lanes, sweep.active())
    if order == _INDEX:
        narrow = DTYPES[f"uint{8 * dtype.size}"]
        return indices if dtype.size == _INDEX_SIZE else lanes.convert(narrow, DTYPES["uint32"], indices)
    both = [*values, *indices] if order == _VALUE_INDEX else [*indices, *values]
    return lanes.take(both, dtype.size, np.arange(2 * sweep.repeats).reshape(2, -1).T)


def bind_reduce_all(site: CallSite) -> Function:
    """One result for all repeats, followed by its index if that is asked for. `used` bytes of scratch are spoilt."""
    unit = Unit(site)
    op, dtype = site.options["op"], unit.dtype()

    def issue(core: Core, to: Scalar, source: Scalar, config: Scalar, scratch: Scalar, *shape: Scalar) -> None:
        fields, (used, with_index) = unit.fields(config), unit.numbers(*shape)
        address, scratch_at = unit.address(core, to, dtype.size), unit.address(core, scratch, 1)
        operand = unit.operand(core, source, dtype.size, fields, "a")
        sweep, limited = unit.sweep(core, dtype.size, fields["repeats"]), _overflow_rule(unit, core, op, dtype)

        def effect(buffer: LocalBuffer) -> None:
            content = _all_lanes(buffer, sweep, operand)
            if used:
                buffer.write(scratch_at, [(_SCRATCH, 0, used)])
            if op == "sum":
                total = lanes.fold(op, dtype, content, sweep.repeats * sweep.lanes, sweep.active())
                buffer.write(address, limited(total))
                return
            value, index = _extreme_of_all(op, dtype, content, sweep)
            value = limited(value)
            buffer.write(address, [*value, *index] if with_index else value)
            buffer.write_result(EXTREME, value)

        if sweep.total:
            unit.issue(core, effect)

    return issue


def _matrix(address: int, rows: int, columns: int, stride: int, size: int) -> Access:
    if stride == columns or rows == 1:
        return Access.whole(address, rows * columns * size)
    return Access([(address + row * stride * size, columns * size) for row in range(rows)])


def bind_reduce_axis(site: CallSite) -> Function:
    """A matrix whose rows lie `stride` elements apart gives one result for each row if `axis` is 1, else column."""
    unit = Unit(site)
    op, dtype = site.options["op"], unit.dtype()

    def issue(core: Core, to: Scalar, source: Scalar, *shape: Scalar) -> None:
        rows, columns, stride, axis = unit.numbers(*shape)
        address, start = unit.address(core, to, dtype.size), unit.address(core, source)
        unit.require_room(rows * columns, dtype.size)
        limited = _overflow_rule(unit, core, op, dtype)

        def effect(buffer: LocalBuffer) -> None:
            content = _matrix(start, rows, columns, stride, dtype.size).read(buffer)
            fold = lanes.fold if axis else lanes.fold_rows
            buffer.write(address, limited(fold(op, dtype, content, columns)))

        if rows and columns:
            unit.issue(core, effect, reduces=not axis)

    return issue


def bind_scan(site: CallSite) -> Function:
    """Running sums of a matrix: along each row if `axis` is 1, else down each column."""
    unit = Unit(site)
    dtype = unit.dtype()

    def issue(core: Core, to: Scalar, source: Scalar, *shape: Scalar) -> None:
        rows, columns, axis = unit.numbers(*shape)
        address, start, size = unit.address(core, to), unit.address(core, source), dtype.size
        unit.require_room(rows * columns, size)
        limited = _overflow_rule(unit, core, "sum", dtype)

        def transposed(content: Content, width: int) -> Content:
            return lanes.take(content, size, np.arange(rows * columns).reshape(-1, width).T)

        def effect(buffer: LocalBuffer) -> None:
            content = list(buffer.read(start, rows * columns * size))
            if axis:
                sums = transposed(lanes.accumulate("sum", dtype, transposed(content, columns), rows), rows)
            else:
                sums = lanes.accumulate("sum", dtype, content, columns)
            buffer.write(address, limited(sums))

        if rows and columns:
            unit.issue(core, effect)

    return issue
