"""Sorting by descending score. A record has the score at its start and a 32-bit index at its end."""

from __future__ import annotations

import numpy as np

from clt_core.errors import IntrinsicFault
from clt_core.kits import lanes
from clt_core.kits.vector_unit.unit import Function, Unit
from clt_core.plugin.device import CallSite, Core, LocalBuffer
from clt_core.values.content import ZEROS, Content
from clt_core.values.dtypes import DTYPES, DType
from clt_core.values.rounding import Array
from clt_core.values.watched import Scalar

MERGED = "merged"  # the result register: how many records of each list were taken
_RECORD, _INDEX, _RUN, _LISTS = 8, 4, 32, 4


def _ranks(scores: Content, dtype: DType) -> Array:
    """Integers in the order of the scores. A NaN lies beyond the infinity of its sign."""
    if dtype.kind != "float":
        return lanes.numbers(scores, dtype, "a score to sort by")
    bits = lanes.numbers(scores, DTYPES[f"int{8 * dtype.size}"], "a score to sort by").astype(np.int64)
    return np.asarray(np.sign(bits) * (bits & (1 << 8 * dtype.size - 1) - 1))


def _descending(scores: Content, dtype: DType, run: int) -> Array:
    """The order within each run. The first of equals stays first."""
    ranks = _ranks(scores, dtype)
    order = np.argsort(~ranks.reshape(-1, run), axis=1, kind="stable")
    return np.asarray((order + np.arange(0, len(ranks), run)[:, None]).ravel())


def bind_sort(site: CallSite) -> Function:
    """Each repeat turns 32 scores and 32 indices into records. With the option `whole`, all are sorted together."""
    unit = Unit(site)
    dtype = unit.dtype()
    size = dtype.size

    def issue(core: Core, to: Scalar, scores: Scalar, indices: Scalar, config: Scalar) -> None:
        count = unit.fields(config)["repeats"] * _RUN
        address, scores_at, indices_at = (unit.address(core, pointer) for pointer in (to, scores, indices))

        def effect(buffer: LocalBuffer) -> None:
            values = list(buffer.read(scores_at, count * size))
            order, parts = _descending(values, dtype, count if site.options.get("whole") else _RUN), _INDEX // size
            padding = [np.full(count, count * (1 + parts))] * (parts - 1)
            columns = [order, *padding, *(count + order * parts + part for part in range(parts))]
            pool = [*values, *buffer.read(indices_at, count * _INDEX), (ZEROS, 0, size)]
            buffer.write(address, lanes.take(pool, size, np.stack(columns, axis=1)))

        if count:
            unit.issue(core, effect)

    return issue


def bind_sort_keys(site: CallSite) -> Function:
    """Sorts plain elements. Unless `index_size` is 0, it also writes their places, or the indices that are `given`."""
    unit = Unit(site)
    dtype = unit.dtype()

    def issue(core: Core, to: Scalar, source: Scalar, to_indices: Scalar, indices: Scalar, *shape: Scalar) -> None:
        count, descends, index_size, given = unit.numbers(*shape)
        address, start, order_at, given_at = (unit.address(core, each) for each in (to, source, to_indices, indices))
        if index_size not in (0, 4, 8):
            raise IntrinsicFault(f"an index to sort has {index_size} bytes, but must have 4 or 8")

        def effect(buffer: LocalBuffer) -> None:
            keys = list(buffer.read(start, count * dtype.size))
            order = _descending(keys, dtype, count) if descends else np.argsort(_ranks(keys, dtype), kind="stable")
            if index_size and given:
                buffer.write(order_at, lanes.take(buffer.read(given_at, count * index_size), index_size, order))
            elif index_size:
                buffer.write(order_at, lanes.of_array(order.astype(f"u{index_size}")))
            buffer.write(address, lanes.take(keys, dtype.size, order))

        if count:
            unit.issue(core, effect)

    return issue


def bind_merge(site: CallSite) -> Function:
    """Merges up to four sorted lists. `lists` packs their addresses, counted in records, `lengths` their sizes."""
    unit = Unit(site)
    dtype = unit.dtype()

    def issue(core: Core, to: Scalar, lists: Scalar, lengths: Scalar, config: Scalar) -> None:
        fields, address = unit.fields(config), unit.address(core, to, _RECORD)
        starts, counts = np.array(unit.numbers(lists, lengths), np.uint64).view(np.uint16).reshape(2, -1).astype(int)
        counts = counts * (fields["lists"] >> np.arange(_LISTS) & 1)
        total, owners = int(counts.sum()), np.arange(_LISTS).repeat(counts)
        unit.require_room(total * max(fields["repeats"], 1), _RECORD)

        def effect(buffer: LocalBuffer) -> None:
            for skipped in range(0, fields["repeats"] * total, total):
                records: Content = []
                for start, count in zip(starts.tolist(), counts.tolist()):
                    records += buffer.read((start + skipped) * _RECORD, count * _RECORD)
                scores = lanes.take(records, dtype.size, np.arange(total) * (_RECORD // dtype.size))
                order = _descending(scores, dtype, total)
                if np.any(np.diff(order[np.argsort(owners[order], kind="stable")]) != 1):
                    raise IntrinsicFault("a list to merge is not sorted by descending score")
                if fields["stops_early"]:
                    order = order[: np.flatnonzero(np.isin(order, np.cumsum(counts) - 1))[0] + 1]
                buffer.write(address + skipped * _RECORD, lanes.take(records, _RECORD, order))
                taken = np.bincount(owners[order], minlength=_LISTS)
                buffer.write_result(MERGED, lanes.of_array(taken.astype(np.uint16)))

        if total and fields["repeats"]:
            unit.issue(core, effect)

    return issue
