"""Aligned loads and stores of vectors and predicates, with their distributions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from clt_core.plugin import CallSite, Content, Core, Handler, LocalBuffer, Register, Scalar, cut, known, lanes
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, descended, held, unused
from clt_dav_c310.regbase.masks import Mask
from clt_dav_c310.regbase.predicates import stretched, thinned
from clt_dav_c310.regbase.registers import PREDICATE_BYTES, Function, lane_type, signed_word, with_registers, zeros
from clt_dav_c310.regbase.shuffles import deinterleave, interleave, repeated, spaced
from clt_dav_c310.regbase.vector_functions import access, address_of

_BLOCKS = VECTOR_BYTES // BLOCK


@attrs.frozen
class _Distribution:
    """A load reads `length` bytes in lanes of `size`, and `arrange` makes its registers of them."""

    length: int
    size: int
    arrange: Callable[[Content], Sequence[Content]]

    def reach(self, used: int) -> int:
        return -(-used * self.length // (VECTOR_BYTES * self.size)) * self.size


def _broadcast(size: int) -> _Distribution:
    return _Distribution(size, size, lambda read: [repeated(read, VECTOR_BYTES // size)])


def _each_repeated(size: int, times: int) -> _Distribution:
    indices = [lane // times for lane in range(VECTOR_BYTES // size)]
    return _Distribution(VECTOR_BYTES // times, size, lambda read: [lanes.take(read, size, indices)])


def _every_second(size: int) -> _Distribution:
    indices = range(0, 2 * VECTOR_BYTES // size, 2)
    return _Distribution(2 * VECTOR_BYTES, size, lambda read: [lanes.take(read, size, indices)])


def _widened(size: int, ratio: int) -> _Distribution:
    return _Distribution(VECTOR_BYTES // ratio, size, lambda read: [spaced(read, size, ratio)])


def _parted(size: int) -> _Distribution:
    return _Distribution(2 * VECTOR_BYTES, 2 * size, lambda read: deinterleave(read, [], size))


_LOADS = {
    0: _Distribution(VECTOR_BYTES, 1, lambda read: [read]),
    **{code: _broadcast(size) for code, size in {1: 1, 2: 2, 3: 4, 15: BLOCK}.items()},
    **{
        code: _each_repeated(size, times)
        for code, (size, times) in {6: (1, 2), 7: (2, 2), 16: (2, 16), 17: (4, 8)}.items()
    },
    **{code: _every_second(size) for code, size in {8: 1, 9: 2}.items()},
    **{code: _widened(size, ratio) for code, (size, ratio) in {13: (1, 2), 14: (2, 2), 18: (4, 2), 20: (1, 4)}.items()},
    **{code: _parted(size) for code, size in {10: BLOCK, 11: 1, 12: 2, 19: 4}.items()},
}
_PREDICATE_LOADS = {
    0: _Distribution(PREDICATE_BYTES, 1, lambda read: [read]),
    1: _Distribution(PREDICATE_BYTES // 2, 1, lambda read: [stretched(read, 2)]),
    2: _Distribution(2 * PREDICATE_BYTES, 1, lambda read: [thinned(read, 2 * VECTOR_BYTES, 2)]),
}
# By distribution: the size of a lane in the register, and how many of its low bytes are stored.
_STORES = {0: (1, 1), 1: (2, 2), 2: (4, 4), 6: (2, 1), 7: (4, 2), 10: (8, 4), 12: (4, 1)}
_FIRST_LANE_STORES = {3: 1, 4: 2, 5: 4}
_INTERLEAVING_STORES = {8: 1, 9: 2, 11: 4}


def _updating(site: CallSite, function: Function, step: Callable[[Scalar], int], keep: int = 0) -> Function:
    """A form named `.post` accesses its bare pointer, and also returns that plus the offset, which follows it.

    The bits of that operand in `keep` are no part of the offset.
    """
    if not site.options.get("post"):
        return with_registers(site, function)
    at = next(index for index, parameter in enumerate(site.parameters) if parameter.kind == "pointer")

    def call(core: Core, *arguments: Any) -> Any:
        pointer, offset = arguments[at : at + 2]
        result = function(core, *arguments[: at + 1], known(offset, "the offset", keep), *arguments[at + 2 :])
        following = known(pointer, "the vector access's address") + step(offset) & (1 << 64) - 1
        return following if result is None else (*(result if type(result) is tuple else [result]), following)

    return with_registers(site, call)


def _bytes(offset: Scalar) -> int:
    return signed_word(offset, "the vector access's offset")


def _bind_load(distributions: dict[int, _Distribution], count: int) -> Callable[[CallSite], Function]:
    def load(core: Core, pointer: Scalar, offset: Scalar, code: Scalar, mode: Scalar) -> Any:
        distribution = distributions[known(code, "the load's distribution")]
        address = address_of(core, pointer, offset, min(distribution.length, BLOCK))
        results = tuple(Register() for _ in range(count))

        def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
            read = buffer.read(address, distribution.length)
            for register, content in zip(results, distribution.arrange(unused(read))):
                register.content = descended(content, made, [(read, distribution.reach)])

        access(core, (), effect)
        return results if count > 1 else results[0]

    return lambda site: _updating(site, load, _bytes)


def _store(
    core: Core, vector: Register, to: Scalar, offset: Scalar, distribution: Scalar, mode: Scalar, predicate: Register
) -> None:
    code = known(distribution, "the store's distribution")
    address = address_of(core, to, offset, _FIRST_LANE_STORES.get(code, BLOCK))

    def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
        if code in _FIRST_LANE_STORES:
            return buffer.write(address, cut(held(vector), 0, _FIRST_LANE_STORES[code]))
        size, stored = _STORES[code]
        ratio, runs = size // stored, Mask(core, list(held(predicate)), size).runs
        end = sum(runs[-1]) if runs else 0
        content = cut(held(vector), 0, end)
        if ratio > 1:
            content = lanes.take(content, stored, range(0, end // stored, ratio))
        for start, length in runs:
            buffer.write(address + start // ratio, cut(content, start // ratio, length // ratio))
        return None

    access(core, (vector, predicate), effect)


def _store_pairs(
    core: Core, even: Register, odd: Register, to: Scalar, offset: Scalar, code: Scalar, mode: Scalar, _: Register
) -> None:
    address, size = address_of(core, to, offset, BLOCK), _INTERLEAVING_STORES[known(code, "the store's distribution")]

    def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
        first, second = interleave(held(even), held(odd), size)
        buffer.write(address, first + second)

    access(core, (even, odd), effect)


def _store_predicate(core: Core, predicate: Register, to: Scalar, offset: Scalar, code: Scalar, mode: Scalar) -> None:
    packs = known(code, "the store's distribution")
    address = address_of(core, to, offset, PREDICATE_BYTES // (1 + packs))

    def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
        bits = list(held(predicate))
        buffer.write(address, thinned(bits, VECTOR_BYTES, 2) if packs else bits)

    access(core, [predicate], effect)


def _block_addresses(core: Core, pointer: Scalar, strides: Scalar) -> list[int]:
    step, skipped = divmod(known(strides, "the strides of the blocks"), 1 << 16)
    first = address_of(core, pointer, skipped * BLOCK, BLOCK)
    return [first + block * step * BLOCK for block in range(_BLOCKS)]


def _repeat_stride(strides: Scalar) -> int:
    return known(strides, "the strides of the blocks", 0xFFFF) * BLOCK


def read_blocks(buffer: LocalBuffer, addresses: Sequence[int | None]) -> Content:
    return [piece for at in addresses for piece in (zeros(BLOCK) if at is None else unused(buffer.read(at, BLOCK)))]


def _bind_load_blocks(site: CallSite) -> Function:
    size = min(lane_type(site).size, 4)

    def load(core: Core, pointer: Scalar, strides: Scalar, mode: Scalar, predicate: Register) -> Register:
        addresses, result = _block_addresses(core, pointer, strides), Register()

        def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
            active = {lane * size // BLOCK for lane in Mask(core, list(held(predicate)), size).active}
            chosen = [address if block in active else None for block, address in enumerate(addresses)]
            result.content = descended(read_blocks(buffer, chosen), made, ())

        access(core, [predicate], effect)
        return result

    return _updating(site, load, _repeat_stride, keep=0xFFFF0000)


def _bind_store_blocks(site: CallSite) -> Function:
    size = min(lane_type(site).size, 4)

    def store(core: Core, vector: Register, to: Scalar, strides: Scalar, mode: Scalar, predicate: Register) -> None:
        addresses = _block_addresses(core, to, strides)

        def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
            for start, length in Mask(core, list(held(predicate)), size).runs:
                for block in range(start // BLOCK, -(-(start + length) // BLOCK)):
                    first, end = max(start, block * BLOCK), min(start + length, (block + 1) * BLOCK)
                    buffer.write(addresses[block] + first % BLOCK, cut(held(vector), first, end - first))

        access(core, (vector, predicate), effect)

    return _updating(site, store, _repeat_stride, keep=0xFFFF0000)


HANDLERS = (
    Handler("c310_vector_load", _bind_load(_LOADS, 1)),
    Handler("c310_vector_load_pairs", _bind_load(_LOADS, 2)),
    Handler("c310_vector_load_blocks", _bind_load_blocks),
    Handler("c310_predicate_load", _bind_load(_PREDICATE_LOADS, 1)),
    Handler("c310_vector_store", lambda site: _updating(site, _store, _bytes)),
    Handler("c310_vector_store_pairs", lambda site: with_registers(site, _store_pairs)),
    Handler("c310_vector_store_blocks", _bind_store_blocks),
    Handler("c310_predicate_store", lambda site: _updating(site, _store_predicate, _bytes)),
)
