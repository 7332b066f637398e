"""Loads and stores of single elements, whose indices come from a vector."""

from __future__ import annotations

from clt_core.plugin import CallSite, Content, Core, Handler, LocalBuffer, Register, Scalar, cut, known_bytes, lanes
from clt_dav_c310.regbase.lineage import contents_of, fill, peek
from clt_dav_c310.regbase.masks import Mask
from clt_dav_c310.regbase.registers import VECTOR_BYTES, Function, integers, lane_type, undefined, with_any_lanes, zeros
from clt_dav_c310.regbase.vector_functions import address_of, issue_load, issue_store


def indices_in(register: Register, size: int, chosen: list[int]) -> dict[int, int]:
    """The number in each of the `chosen` lanes, which ascend. Stops the core if one is not known."""
    if not chosen:
        return {}
    content = lanes.take(cut(contents_of(register), 0, (chosen[-1] + 1) * size), size, chosen)
    return dict(zip(chosen, lanes.numbers(content, integers(size), "the index of a gather or scatter").tolist()))


def _active_indices(core: Core, register: Register, predicate: Register, size: int) -> dict[int, int]:
    return indices_in(register, size, Mask.of_access(core, predicate, size).active)


def _bind_gather(site: CallSite) -> Function:
    """An element is zero-extended to the size of its index, and inactive lanes are zero."""
    size = lane_type(site).size
    lane_size = max(size, site.options["index_size"])

    def gather(core: Core, pointer: Scalar, indices: Register, predicate: Register) -> Register:
        base, result = address_of(core, pointer, 0, size), Register()

        def effect(buffer: LocalBuffer, action: int) -> None:
            by_lane = _active_indices(core, indices, predicate, lane_size)
            # Each element is read once into a pool, which starts with a zero for all other places.
            pool, place_in_pool = zeros(size), {}
            for place, index in enumerate(sorted(set(by_lane.values())), start=1):
                pool += peek(buffer.read(base + index * size, size))
                place_in_pool[index] = place
            chosen = [0] * (VECTOR_BYTES // size)
            for lane, index in by_lane.items():
                chosen[lane * lane_size // size] = place_in_pool[index]
            fill(result, lanes.take(pool, size, chosen), (action,))

        issue_load(core, (indices, predicate), effect)
        return result

    return with_any_lanes(site, gather)


def _are_known_equal(first: Content, second: Content) -> bool:
    data = known_bytes(first)
    return data is not None and data == known_bytes(second)


def _bind_scatter(site: CallSite) -> Function:
    """Bytes come from the even lanes. Which of two different values for one element is stored is not defined."""
    size = lane_type(site).size
    lane_size = max(size, 2)

    def scatter(core: Core, vector: Register, pointer: Scalar, indices: Register, predicate: Register) -> None:
        base = address_of(core, pointer, 0, size)

        def effect(buffer: LocalBuffer) -> None:
            values: dict[int, Content] = {}
            for lane, index in _active_indices(core, indices, predicate, lane_size).items():
                value = cut(contents_of(vector), lane * lane_size, size)
                if index in values and not _are_known_equal(value, values[index]):
                    value = undefined(size, "an element that one scatter stored twice")
                values[index] = value
            for index in sorted(values):
                buffer.write(base + index * size, values[index])

        issue_store(core, (vector, indices, predicate), effect)

    return with_any_lanes(site, scatter)


HANDLERS = (Handler("c310_vector_gather", _bind_gather), Handler("c310_vector_scatter", _bind_scatter))
