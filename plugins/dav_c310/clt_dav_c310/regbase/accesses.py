"""Aligned loads and stores of vectors and predicates. Offsets count bytes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from clt_core.plugin import CallSite, Core, Handler, LocalBuffer, Register, Scalar, cut, known
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.regbase import distributions
from clt_dav_c310.regbase.arrangements import every, every_bit, interleave
from clt_dav_c310.regbase.lineage import contents_of, fill, peek
from clt_dav_c310.regbase.masks import Mask
from clt_dav_c310.regbase.registers import PREDICATE_BYTES, Function, signed_word, with_registers
from clt_dav_c310.regbase.vector_functions import address_of, issue_load, issue_store

SplitOffset = Callable[[Scalar], tuple[int, int]]
"""From the operand after the pointer: what the access gets in its place, and the bytes by which the pointer moves."""


def _plain_offset(offset: Scalar) -> tuple[int, int]:
    return 0, signed_word(offset, "the vector access's offset")


def with_post_update(site: CallSite, function: Function, split: SplitOffset = _plain_offset) -> Function:
    """A form with the option `post` accesses its bare pointer, and returns the moved pointer after any registers."""
    if not site.options.get("post"):
        return with_registers(site, function)
    at = next(index for index, parameter in enumerate(site.parameters) if parameter.kind == "pointer")

    def call(core: Core, *arguments: Any) -> Any:
        before, (pointer, offset, *after) = arguments[:at], arguments[at:]
        rest_of_offset, step = split(offset)
        loaded = function(core, *before, pointer, rest_of_offset, *after)
        moved = (known(pointer, "the vector access's address") + step) % (1 << 64)
        if loaded is None:
            return moved
        return (*loaded, moved) if type(loaded) is tuple else (loaded, moved)

    return with_registers(site, call)


def _bind_load(table: Mapping[int, distributions.Load], count: int = 1) -> Callable[[CallSite], Function]:
    def load(core: Core, pointer: Scalar, offset: Scalar, code: Scalar, mode: Scalar) -> Any:
        distribution = table[known(code, "the load's distribution")]
        address = address_of(core, pointer, offset, min(distribution.length, BLOCK))
        results = tuple(Register() for _ in range(count))

        def effect(buffer: LocalBuffer, action: int) -> None:
            read = buffer.read(address, distribution.length)
            for result, content in zip(results, distribution.arrange(peek(read))):
                fill(result, content, (action,), [(read, distribution.reach)])

        issue_load(core, (), effect)
        return results if count > 1 else results[0]

    return lambda site: with_post_update(site, load)


def _store(
    core: Core, vector: Register, to: Scalar, offset: Scalar, distribution: Scalar, mode: Scalar, predicate: Register
) -> None:
    code = known(distribution, "the store's distribution")
    first_lane = distributions.FIRST_LANE_STORES.get(code)
    address = address_of(core, to, offset, first_lane or BLOCK)

    def effect(buffer: LocalBuffer) -> None:
        if first_lane:
            buffer.write(address, cut(contents_of(vector), 0, first_lane))
            return
        size, stored = distributions.STORES[code]
        runs, ratio = Mask.of_access(core, predicate, size).runs, size // stored
        content = cut(contents_of(vector), 0, sum(runs[-1]) if runs else 0)
        if ratio > 1:
            content = every(content, stored, ratio)
        for start, length in runs:
            buffer.write(address + start // ratio, cut(content, start // ratio, length // ratio))

    issue_store(core, (vector, predicate), effect)


def _store_interleaved(
    core: Core, even: Register, odd: Register, to: Scalar, offset: Scalar, code: Scalar, mode: Scalar, _: Register
) -> None:
    size = distributions.INTERLEAVING_STORES[known(code, "the store's distribution")]
    address = address_of(core, to, offset, BLOCK)

    def effect(buffer: LocalBuffer) -> None:
        first, second = interleave(contents_of(even), contents_of(odd), size)
        buffer.write(address, first + second)

    issue_store(core, (even, odd), effect)


def _store_predicate(core: Core, predicate: Register, to: Scalar, offset: Scalar, code: Scalar, mode: Scalar) -> None:
    packs = known(code, "the store's distribution")
    address = address_of(core, to, offset, PREDICATE_BYTES // 2 if packs else PREDICATE_BYTES)

    def effect(buffer: LocalBuffer) -> None:
        bits = list(contents_of(predicate))
        buffer.write(address, every_bit(bits, 2) if packs else bits)

    issue_store(core, [predicate], effect)


HANDLERS = (
    Handler("c310_vector_load", _bind_load(distributions.LOADS)),
    Handler("c310_vector_load_pairs", _bind_load(distributions.PAIRED_LOADS, count=2)),
    Handler("c310_predicate_load", _bind_load(distributions.PREDICATE_LOADS)),
    Handler("c310_vector_store", lambda site: with_post_update(site, _store)),
    Handler("c310_vector_store_pairs", lambda site: with_registers(site, _store_interleaved)),
    Handler("c310_predicate_store", lambda site: with_post_update(site, _store_predicate)),
)
