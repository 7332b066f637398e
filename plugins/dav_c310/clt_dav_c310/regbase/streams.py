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
from clt_dav_c310.regbase.accesses import with_post_update
from clt_dav_c310.regbase.arrangements import every_bit
from clt_dav_c310.regbase.lineage import contents_of, fill, makers_of, peek, same_lanes
from clt_dav_c310.regbase.registers import (
    PIPE,
    VECTOR_BYTES,
    Function,
    lane_type,
    signed_word,
    undefined,
    with_registers,
    zeros,
)
from clt_dav_c310.regbase.shuffles import SQUEEZED
from clt_dav_c310.regbase.vector_functions import address_of, issue_load, issue_store

_STORED = "AR"
"""The result register that counts the bytes that squeezing stores have written."""


def _start(core: Core) -> Register:
    return Register(zeros(BLOCK))


def _primed(address: int) -> Content:
    """The state for a load from this address. It is the block's number plus 1, since 0 means that it is not primed."""
    return concrete((address // BLOCK + 1).to_bytes(BLOCK, "little", signed=True))


def _prime(core: Core, pointer: Scalar) -> Register:
    return Register(_primed(address_of(core, pointer)))


def _bind_load(site: CallSite) -> Function:
    """Gives the vector, the state for the load `stride` bytes further on, and in most forms the pointer to there."""
    gives_pointer = len(site.result.elements) == 3

    def load(core: Core, pointer: Scalar, state: Register, stride: Scalar = VECTOR_BYTES) -> tuple[Any, ...]:
        address, step, result = address_of(core, pointer), signed_word(stride, "the load's stride"), Register()
        is_primed = from_content(peek(contents_of(state))) == from_content(_primed(address))
        missing = 0 if is_primed else -address % BLOCK

        def effect(buffer: LocalBuffer, action: int) -> None:
            read = buffer.read(address, VECTOR_BYTES)
            start = undefined(missing, "the start of an unaligned load that was not prepared for its address")
            fill(result, start + cut(peek(read), missing, VECTOR_BYTES), (action,), [(read, same_lanes)])

        issue_load(core, (), effect)
        registers = result, Register(_primed(address + step))
        return (*registers, known(pointer, "the address") + step) if gives_pointer else registers

    return with_registers(site, load)


def _holding(pending: Content) -> Content:
    """The state of a store that has yet to write these bytes."""
    count = size_of(pending)
    return pending + zeros(BLOCK - 1 - count) + concrete(bytes([count]))


def _pending(state: Register, end: int) -> Content:
    """The bytes that are still to be written, which end at `end`."""
    count = from_content(cut(contents_of(state), BLOCK - 1, 1))
    if not isinstance(count, int):
        return []
    if count > end % BLOCK:
        raise IntrinsicFault(
            f"an unaligned store goes on at {end:#x}, which is not where the one before it ended; "
            "close each stream of stores with StoreUnAlignPost"
        )
    return cut(contents_of(state), 0, count)


def _append(
    core: Core, source: Register, state: Register, part: Callable[[LocalBuffer], tuple[int, Content]]
) -> Register:
    """Stores the content that `part` gives at its address, up to the last block boundary. Returns the new state."""
    following = Register()

    def effect(buffer: LocalBuffer) -> None:
        address, added = part(buffer)
        earlier = _pending(state, address)
        content, start = earlier + added, address - size_of(earlier)
        length = size_of(content)
        left = min((start + length) % BLOCK, length)
        written = length - left
        buffer.write(start, cut(content, 0, written))
        fill(following, _holding(cut(content, written, left)), makers_of([source] if written else [source, state]))

    issue_store(core, (source, state), effect)
    return following


def _store(core: Core, vector: Register, pointer: Scalar, count: Scalar, state: Register) -> tuple[Register, int]:
    address, length = address_of(core, pointer), known(count, "the length of an unaligned store")
    if length > VECTOR_BYTES:
        raise IntrinsicFault(f"an unaligned store of {length} bytes is longer than a register ({VECTOR_BYTES})")
    following = _append(core, vector, state, lambda buffer: (address, cut(contents_of(vector), 0, length)))
    return following, known(pointer, "the address") + length


def _bind_store_predicate(site: CallSite) -> Function:
    """It stores one bit for each lane."""
    size = lane_type(site).size
    length = BLOCK // size

    def store(core: Core, predicate: Register, pointer: Scalar, state: Register) -> tuple[Register, int]:
        address = address_of(core, pointer, 0, length)
        following = _append(core, predicate, state, lambda buffer: (address, every_bit(contents_of(predicate), size)))
        return following, known(pointer, "the address") + length

    return with_registers(site, store)


def _stored_bytes(buffer: LocalBuffer) -> int:
    return known(from_content(buffer.read_result(_STORED, 8)), "the register AR, which ClearSpr sets")


def _store_squeezed(
    core: Core, vector: Register, pointer: Scalar, state: Register, mode: Scalar, unused: Scalar
) -> Register:
    """Stores the lanes that the last squeeze kept, after the bytes that AR counts."""
    base, counts_them = address_of(core, pointer), known(mode, "the store's mode")

    def part(buffer: LocalBuffer) -> tuple[int, Content]:
        offset = _stored_bytes(buffer)
        length = known(from_content(buffer.read_result(SQUEEZED, 8)), "the length that a storing Squeeze leaves")
        if counts_them:
            buffer.write_result(_STORED, concrete((offset + length).to_bytes(8, "little")))
        return base + offset, cut(contents_of(vector), 0, length)

    return _append(core, vector, state, part)


def _close(core: Core, state: Register, find_end: Callable[[LocalBuffer], int]) -> None:
    def effect(buffer: LocalBuffer) -> None:
        end = find_end(buffer)
        content = _pending(state, end)
        buffer.write(end - size_of(content), content)
        state.content = zeros(BLOCK)  # the intrinsic returns nothing, but the kernel may go on to use the register

    issue_store(core, [state], effect)


def _close_at(core: Core, state: Register, pointer: Scalar, offset: Scalar, mode: Scalar) -> None:
    end = address_of(core, pointer, offset)
    _close(core, state, lambda buffer: end)


def _close_squeezed(core: Core, state: Register, pointer: Scalar, mode: Scalar) -> None:
    base = address_of(core, pointer)
    _close(core, state, lambda buffer: base + _stored_bytes(buffer))


def _clear_count(core: Core, register: Scalar) -> None:
    core.compute(PIPE, lambda buffer: buffer.write_result(_STORED, zeros(8)))


def _store_count(core: Core, register: Scalar, pointer: Scalar, offset: Scalar, mode: Scalar) -> None:
    address = address_of(core, pointer, offset, 4)
    issue_store(core, (), lambda buffer: buffer.write(address, buffer.read_result(_STORED, 4)))


HANDLERS = (
    Handler("c310_stream_start", lambda site: _start, pure=True),
    Handler("c310_stream_prime", lambda site: _prime),
    Handler("c310_stream_load", _bind_load),
    Handler("c310_stream_store", lambda site: with_registers(site, _store)),
    Handler("c310_stream_store_predicate", _bind_store_predicate),
    Handler("c310_stream_store_squeezed", lambda site: with_registers(site, _store_squeezed)),
    Handler("c310_stream_close", lambda site: with_post_update(site, _close_at)),
    Handler("c310_stream_close_squeezed", lambda site: with_registers(site, _close_squeezed)),
    Handler("c310_stream_clear_count", lambda site: _clear_count),
    Handler("c310_stream_store_count", lambda site: _store_count),
)
