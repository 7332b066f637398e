"""Intrinsics that make predicates."""

from __future__ import annotations

from typing import Any

from clt_core.plugin import DTYPES, CallSite, Content, Core, Handler, Register, Scalar, from_content, known
from clt_dav_c310.registers import (
    VECTOR_BYTES,
    Function,
    first_lanes,
    held,
    predicate_content,
    produce,
    with_registers,
)

_LANES_BY_PATTERN = {0: VECTOR_BYTES, 1: 1, 2: 2, 3: 3, 4: 4, 5: 8, 6: 16, 7: 32, 8: 64, 9: 128, 15: 0}


def _first(size: int, count: int) -> Register:
    return Register(predicate_content(first_lanes(size, count)))


def _bind_pattern(site: CallSite) -> Function:
    size = DTYPES[site.options["dtype"]].size
    return lambda core, pattern, *unused: _first(size, _LANES_BY_PATTERN[known(pattern, "the predicate's pattern")])


def _bind_first(site: CallSite) -> Function:
    size, counts_down = DTYPES[site.options["dtype"]].size, site.result.kind == "struct"

    def first(core: Core, argument: Scalar) -> Any:
        count = known(argument, "the predicate's lane count")
        return (_first(size, count), max(count - VECTOR_BYTES // size, 0)) if counts_down else _first(size, count)

    return first


def _bind_shuffle(site: CallSite) -> Function:
    size, interleaves = DTYPES[site.options["dtype"]].size, site.options["shuffle"] == "intlv"

    def shuffled(*predicates: Register) -> list[Content]:
        words = [known(from_content(held(predicate)), "the predicate") for predicate in predicates]
        first, second = ([word >> at & (1 << size) - 1 for at in range(0, VECTOR_BYTES, size)] for word in words)
        if interleaves:
            lanes = [lane for pair in zip(first, second) for lane in pair]
            halves = lanes[: len(first)], lanes[len(first) :]
        else:
            halves = (first + second)[::2], (first + second)[1::2]
        return [predicate_content(sum(lane << index * size for index, lane in enumerate(half))) for half in halves]

    return with_registers(
        site, lambda core, left, right: produce(core, (left, right), 2, lambda: shuffled(left, right))
    )


HANDLERS = (
    Handler("c310_predicate_pattern", _bind_pattern, pure=True),
    Handler("c310_predicate_first", _bind_first, pure=True),
    Handler("c310_predicate_shuffle", _bind_shuffle),
)
