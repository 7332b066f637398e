"""Unaligned loads and stores. The hardware moves whole blocks, and an alignment register holds the part left over.

For a load, that register here holds the address of the block that it was primed with. For a store it holds the bytes
that are not yet written, and their number in its last byte; they reach memory with the next store, or the closing one.
"""

from __future__ import annotations

from collections.abc import Callable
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
    from_content,
    known,
    size_of,
)
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, descended, held, makers_of, same, unused
from clt_dav_c310.regbase.predicates import thinned
from clt_dav_c310.regbase.registers import PIPE, Function, lane_type, signed_word, undefined, with_registers, zeros
from clt_dav_c310.regbase.shuffles import SQUEEZED
from clt_dav_c310.regbase.vector_functions import access, address_of

_STORED = "AR"
"""The result register that counts the bytes that squeezing stores have written."""


def _primed(address: int) -> Content:
    return concrete((address // BLOCK + 1).to_bytes(BLOCK, "little", signed=True))


def _prime(core: Core, pointer: Scalar) -> Register:
    return Register(_primed(address_of(core, pointer)))


def _bind_load(site: CallSite) -> Function:
    fields = len(site.result.elements)

    def load(core: Core, pointer: Scalar, state: Register, step: Scalar = VECTOR_BYTES) -> Any:
        address, advance, result = address_of(core, pointer), signed_word(step, "the load's stride"), Register()
        is_primed = from_content(unused(held(state))) == from_content(_primed(address))
        missing = 0 if is_primed else -address % BLOCK

        def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
            read = buffer.read(address, VECTOR_BYTES)
            content = undefined(missing, "the start of an unaligned load that was not prepared for its address")
            result.content = descended(content + cut(unused(read), missing, VECTOR_BYTES), made, [(read, same)])

        access(core, (), effect)
        return (result, Register(_primed(address + advance)), known(pointer, "the address") + advance)[:fields]

    return with_registers(site, load)


def _pending(state: Register, end: int) -> Content:
    """The bytes that are still to be written, which end at `end`."""
    count = from_content(cut(held(state), BLOCK - 1, 1))
    if not isinstance(count, int):
        return []
    if count > end % BLOCK:
        raise IntrinsicFault(
            f"an unaligned store goes on at {end:#x}, which is not where the one before it ended; "
            "close each stream of stores with StoreUnAlignPost"
        )
    return cut(held(state), 0, count)


def _append(
    core: Core, source: Register, state: Register, part: Callable[[LocalBuffer], tuple[int, Content]]
) -> Register:
    """Stores the content that `part` gives at its address, up to the last block boundary. Returns the new state."""
    following = Register()

    def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
        address, content = part(buffer)
        earlier = _pending(state, address)
        content, start = earlier + content, address - size_of(earlier)
        left = min((start + size_of(content)) % BLOCK, size_of(content))
        written = size_of(content) - left
        buffer.write(start, cut(content, 0, written))
        rest = cut(content, written, left) + zeros(BLOCK - 1 - left) + concrete(bytes([left]))
        following.content = descended(rest, makers_of([source] if written else [source, state]), ())

    access(core, (source, state), effect)
    return following


def _store(core: Core, vector: Register, pointer: Scalar, count: Scalar, state: Register) -> tuple[Register, int]:
    address, length = address_of(core, pointer), known(count, "the length of an unaligned store")
    if length > VECTOR_BYTES:
        raise IntrinsicFault(f"an unaligned store of {length} bytes is longer than a register ({VECTOR_BYTES})")
    following = _append(core, vector, state, lambda buffer: (address, cut(held(vector), 0, length)))
    return following, known(pointer, "the address") + length


def _bind_store_predicate(site: CallSite) -> Function:
    size = lane_type(site).size

    def store(core: Core, predicate: Register, pointer: Scalar, state: Register) -> tuple[Register, int]:
        address = address_of(core, pointer, 0, BLOCK // size)
        following = _append(core, predicate, state, lambda _: (address, thinned(held(predicate), VECTOR_BYTES, size)))
        return following, known(pointer, "the address") + BLOCK // size

    return with_registers(site, store)


def _count(buffer: LocalBuffer, name: str) -> int:
    what = "the register AR, which ClearSpr sets" if name == _STORED else "the length that a storing Squeeze leaves"
    return known(from_content(buffer.read_result(name, 8)), what)


def _store_squeezed(core: Core, vector: Register, pointer: Scalar, state: Register, updates: Scalar, _: Scalar) -> Any:
    base, advances = address_of(core, pointer), known(updates, "the store's mode")

    def part(buffer: LocalBuffer) -> tuple[int, Content]:
        offset, length = _count(buffer, _STORED), _count(buffer, SQUEEZED)
        if advances:
            buffer.write_result(_STORED, concrete((offset + length).to_bytes(8, "little")))
        return base + offset, cut(held(vector), 0, length)

    return _append(core, vector, state, part)


def _close_at(core: Core, state: Register, end: Callable[[LocalBuffer], int]) -> None:
    def effect(buffer: LocalBuffer, made: tuple[int]) -> None:
        content = _pending(state, address := end(buffer))
        buffer.write(address - size_of(content), content)
        state.content = zeros(BLOCK)  # the intrinsic returns nothing, but the kernel may go on to use the register

    access(core, [state], effect)


def _bind_close(site: CallSite) -> Function:
    post = site.options.get("post")

    def close(core: Core, state: Register, pointer: Scalar, offset: Scalar, mode: Scalar) -> int | None:
        end = address_of(core, pointer, 0 if post else offset)
        _close_at(core, state, lambda buffer: end)
        return known(pointer, "the address") + signed_word(offset, "the stride") if post else None

    return with_registers(site, close)


def _close_squeezed(core: Core, state: Register, pointer: Scalar, mode: Scalar) -> None:
    base = address_of(core, pointer)
    _close_at(core, state, lambda buffer: base + _count(buffer, _STORED))


def _clear_count(core: Core, register: Scalar) -> None:
    core.compute(PIPE, lambda buffer: buffer.write_result(_STORED, zeros(8)))


def _store_count(core: Core, register: Scalar, pointer: Scalar, offset: Scalar, mode: Scalar) -> None:
    address = address_of(core, pointer, offset, 4)
    access(core, (), lambda buffer, made: buffer.write(address, buffer.read_result(_STORED, 4)))


HANDLERS = (
    Handler("c310_stream_start", lambda site: lambda core: Register(zeros(BLOCK)), pure=True),
    Handler("c310_stream_prime", lambda site: _prime),
    Handler("c310_stream_load", _bind_load),
    Handler("c310_stream_store", lambda site: with_registers(site, _store)),
    Handler("c310_stream_store_predicate", _bind_store_predicate),
    Handler("c310_stream_store_squeezed", lambda site: with_registers(site, _store_squeezed)),
    Handler("c310_stream_close", _bind_close),
    Handler("c310_stream_close_squeezed", lambda site: with_registers(site, _close_squeezed)),
    Handler("c310_stream_clear_count", lambda site: _clear_count),
    Handler("c310_stream_store_count", lambda site: _store_count),
)
