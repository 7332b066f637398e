"""Intrinsics that fill a vector, or move its lanes."""

from __future__ import annotations

import functools
import itertools
from typing import Any

from clt_core.plugin import (
    CallSite,
    Content,
    Core,
    Handler,
    IntrinsicFault,
    LocalBuffer,
    Register,
    Scalar,
    concrete,
    cut,
    known,
    known_bytes,
    lanes,
    merged,
    size_of,
    splat,
)
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, descended, held, makers_of, same, unused, whole
from clt_dav_c310.regbase.masks import Mask, under_mask
from clt_dav_c310.regbase.registers import (
    PIPE,
    Function,
    integers,
    lane_type,
    not_known,
    on_lanes,
    produce,
    with_registers,
    zeros,
)

SQUEEZED = "SQZN"
"""The result register with the bytes that the last squeeze kept, for the store that follows it."""


@functools.cache
def _alternating(count: int) -> list[int]:
    return [lane + half for lane in range(count) for half in (0, count)]


def interleave(even: Content, odd: Content, size: int) -> tuple[Content, Content]:
    """Lane 0 of `even`, lane 0 of `odd`, lane 1 of `even` and so on, as two vectors."""
    pairs = lanes.take([*even, *odd], size, _alternating(VECTOR_BYTES // size))
    return cut(pairs, 0, VECTOR_BYTES), cut(pairs, VECTOR_BYTES, VECTOR_BYTES)


def deinterleave(first: Content, second: Content, size: int) -> tuple[Content, Content]:
    pairs, count = [*first, *second], 2 * VECTOR_BYTES // size
    return lanes.take(pairs, size, range(0, count, 2)), lanes.take(pairs, size, range(1, count, 2))


def spaced(content: Content, size: int, ratio: int, part: int = 0) -> Content:
    """Each lane at place `part` of a lane `ratio` times as wide, which is otherwise zero."""
    count = size_of(content) // size
    return lanes.take([*content, *zeros(size)], size, _spacing(count, ratio, part))


@functools.lru_cache(64)
def _spacing(count: int, ratio: int, part: int) -> list[int]:
    return [at // ratio if at % ratio == part else count for at in range(count * ratio)]


def repeated(lane: Content, count: int) -> Content:
    return lanes.take(lane, size_of(lane), [0] * count)


def _bind_fill(site: CallSite) -> Function:
    dtype, merges = lane_type(site), site.options.get("mode") == "m"
    size = dtype.size
    if site.parameters[merges].bits < 8 * size:
        raise IntrinsicFault(f"its scalar is declared as {site.parameters[merges].text}, too narrow for {dtype.name}")

    def fill(core: Core, *arguments: Any) -> Any:
        kept, (value, *rest) = arguments[:merges], arguments[merges:]
        if not rest:
            return Register(splat(value, size, VECTOR_BYTES // size))

        def made(mask: Mask, inactive: Content | str = "z") -> list[Content]:
            return [mask.over(splat(value, size, mask.extent // size), inactive)]

        return under_mask(core, [], rest[0], size, made, kept=kept)

    return on_lanes(site, fill)


def _bind_spread(site: CallSite) -> Function:
    size, merges = lane_type(site).size, site.options["mode"] == "m"
    start = VECTOR_BYTES - size if site.options["lane"] == "highest" else 0

    def spread(core: Core, *arguments: Any) -> Any:
        kept, (vector, predicate, _) = arguments[:merges], arguments[merges:]

        def made(source: Content, bits: Content, inactive: Content | str = "z") -> list[Content]:
            mask = Mask(core, bits, size)
            return [mask.over(repeated(cut(source, start, size), mask.extent // size), inactive)]

        return produce(core, [vector, predicate, *kept], made, [lambda used: start + size if used else 0, same, same])

    return on_lanes(site, spread)


def _bind_indices(site: CallSite) -> Function:
    dtype = lane_type(site)
    size, count = dtype.size, VECTOR_BYTES // dtype.size
    rising = [dtype.encode(lane).to_bytes(size, "little") for lane in range(count)]

    def indices(core: Core, lowest: Scalar, descending: Scalar) -> Register:
        steps = rising[::-1] if known(descending, "the order of the indices") else rising
        return Register(lanes.apply("sum", dtype, splat(lowest, size, count), concrete(b"".join(steps))))

    return on_lanes(site, indices)


def _bind_select(site: CallSite) -> Function:
    size, order = lane_type(site).size, -1 if site.options.get("mode") == "m" else 1

    def select(core: Core, first: Register, second: Register, predicate: Register) -> Any:
        chosen, otherwise = (first, second)[::order]
        return under_mask(
            core, [chosen], predicate, size, lambda mask, other, active: [mask.over(active, other)], kept=[otherwise]
        )

    return on_lanes(site, select)


def _bind_shuffle(site: CallSite) -> Function:
    size, shuffle = lane_type(site).size, interleave if site.options["shuffle"] == "intlv" else deinterleave

    def shuffled(core: Core, left: Register, right: Register) -> tuple[Register, Register]:
        results = Register(), Register()

        def effect(buffer: LocalBuffer) -> None:
            made, sources = (buffer.describe(makers=makers_of((left, right))),), (held(left), held(right))
            for half, content in enumerate(shuffle(*map(unused, sources), size)):
                if shuffle is interleave:
                    reaches = [functools.partial(_interleaved_reach, half, size)] * 2
                else:
                    reaches = [functools.partial(_deinterleaved_reach, side, size) for side in (0, 1)]
                results[half].content = descended(content, made, zip(sources, reaches))

        core.compute(PIPE, effect)
        return results

    return on_lanes(site, shuffled)


def _interleaved_reach(half: int, size: int, used: int) -> int:
    return used and half * VECTOR_BYTES // 2 + -(-used // (2 * size)) * size


def _deinterleaved_reach(side: int, size: int, used: int) -> int:
    return max(2 * -(-used // size) * size - side * VECTOR_BYTES, 0)


def _bind_permute(site: CallSite) -> Function:
    size = lane_type(site).size

    def made(source: Content, indices: Content) -> list[Content]:
        count = VECTOR_BYTES // size
        if known_bytes(indices) is not None:
            return [
                lanes.take(source, size, lanes.numbers(indices, integers(size), "a lane index").astype(int) % count)
            ]
        result: Content = []
        for offset in range(0, VECTOR_BYTES, size):
            index = cut(indices, offset, size)
            data = known_bytes(index)
            result += not_known(index, size) if data is None else cut(source, data[0] % count * size, size)
        return [merged(result)]

    return on_lanes(site, lambda core, source, indices: produce(core, (source, indices), made, (whole, same)))


def _bind_pack(site: CallSite) -> Function:
    narrow = max(lane_type(site).size // 2, 1)

    def pack(core: Core, vector: Register, half: Scalar) -> Any:
        start = VECTOR_BYTES // 2 * known(half, "the half of the vector")

        def made(source: Content) -> list[Content]:
            packed = lanes.take(source, narrow, range(0, VECTOR_BYTES // narrow, 2))
            return [zeros(start) + packed + zeros(VECTOR_BYTES // 2 - start)]

        return produce(core, [vector], made, lambda used: max(2 * (used - start), 0))

    return with_registers(site, pack)


def _bind_unpack(site: CallSite) -> Function:
    wide, signed = max(lane_type(site).size, 2), site.options["extend"] == "s"

    def unpack(core: Core, vector: Register, half: Scalar) -> Any:
        start = VECTOR_BYTES // 2 * known(half, "the half of the vector")

        def made(source: Content) -> list[Content]:
            part = cut(source, start, VECTOR_BYTES // 2)
            if not signed:
                return [spaced(part, wide // 2, 2)]
            return [lanes.convert(integers(wide // 2, signed=True), integers(wide, signed=True), part)]

        return produce(core, [vector], made, lambda used: used and start + -(-used // wide) * wide // 2)

    return with_registers(site, unpack)


def _bind_squeeze(site: CallSite) -> Function:
    size = lane_type(site).size

    def squeeze(core: Core, vector: Register, predicate: Register, counts: Scalar) -> Register:
        result, keeps_count = Register(), known(counts, "the squeeze's mode")

        def effect(buffer: LocalBuffer) -> None:
            action = buffer.describe(makers=makers_of((vector, predicate)))
            mask = Mask(core, list(held(predicate)), size)
            kept, _ = lanes.compress(unused(held(vector)), size, mask.flags)
            content = kept + zeros(VECTOR_BYTES - size_of(kept))
            result.content = descended(content, (action,), [(held(vector), lambda used: used and mask.extent)])
            if keeps_count:
                buffer.write_result(SQUEEZED, concrete(size_of(kept).to_bytes(8, "little")))

        core.compute(PIPE, effect)
        return result

    return on_lanes(site, squeeze)


def _bind_unsqueeze(site: CallSite) -> Function:
    size = lane_type(site).size

    def unsqueeze(core: Core, replaced: Register, predicate: Register) -> Any:
        def made(bits: Content) -> list[Content]:
            flags = Mask(core, bits, size).flags
            if (data := known_bytes(flags)) is None:
                return [not_known(flags, VECTOR_BYTES)]
            counts = itertools.accumulate(data[:-1], initial=0)
            return [concrete(b"".join(count.to_bytes(size, "little") for count in counts))]

        return produce(core, [predicate], made, same)

    return on_lanes(site, unsqueeze)


HANDLERS = (
    Handler("c310_vector_fill", _bind_fill),
    Handler("c310_vector_spread", _bind_spread),
    Handler("c310_vector_indices", _bind_indices),
    Handler("c310_vector_select", _bind_select),
    Handler("c310_vector_shuffle", _bind_shuffle),
    Handler("c310_vector_permute", _bind_permute),
    Handler("c310_vector_pack", _bind_pack),
    Handler("c310_vector_unpack", _bind_unpack),
    Handler("c310_vector_squeeze", _bind_squeeze),
    Handler("c310_vector_unsqueeze", _bind_unsqueeze),
)
