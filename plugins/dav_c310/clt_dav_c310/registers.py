"""C310 vector and predicate registers, held as ranges so that symbolic data stays provable."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from clt_core.plugin import (
    CallSite,
    Content,
    Core,
    Register,
    Scalar,
    concrete,
    cut,
    from_content,
    known,
    merged,
    to_content,
    unknown,
)

PIPE = "V"
VECTOR_BYTES = 256
PREDICATE_BYTES = VECTOR_BYTES // 8

Function = Callable[..., Any]


def with_registers(site: CallSite, function: Function) -> Function:
    """`function`, given a Register wherever the call passes a plain tuple of lanes."""
    widths = [parameter.elements[0].bits if parameter.kind == "vector" else 0 for parameter in site.parameters]

    def call(core: Core, *arguments: Any) -> Any:
        return function(core, *[_packed(v, width) if type(v) is tuple else v for v, width in zip(arguments, widths)])

    return call


def _packed(lanes: tuple[Scalar, ...], width: int) -> Register:
    if width % 8 == 0:
        return Register(merged(piece for lane in lanes for piece in to_content(lane, width // 8)))
    bits = sum(known(lane, "a predicate") << index * width for index, lane in enumerate(lanes))
    return Register(concrete(bits.to_bytes(len(lanes) * width // 8, "little")))


def held(register: Register) -> Content:
    """What a register holds. The vector pipe is in order, so an effect on it always finds its operands filled."""
    assert register.content is not None
    return register.content


def produce(core: Core, operands: Sequence[Register], count: int, make: Callable[[], Sequence[Content]]) -> Any:
    """Registers made from others without touching memory: at once, unless one waits behind a blocked pipe."""
    results = tuple(Register() for _ in range(count))

    def fill(buffer: object = None) -> None:
        for register, content in zip(results, make(), strict=True):
            register.content = content

    if all(operand.content is not None for operand in operands):
        fill()
    else:
        core.compute(PIPE, fill)
    return results if count > 1 else results[0]


def predicate_content(bits: int) -> Content:
    return concrete(bits.to_bytes(PREDICATE_BYTES, "little"))


def first_lanes(size: int, count: int) -> int:
    """The predicate bits that make the first `count` lanes of `size` bytes active."""
    return ((1 << min(count * size, VECTOR_BYTES)) - 1) // ((1 << size) - 1)


def active_runs(core: Core, predicate: Register, size: int) -> Iterator[tuple[int, int]]:
    """(offset, length) in bytes of each stretch of active lanes."""
    core.assume("predicate_bit_per_byte")
    lanes = known(from_content(held(predicate)), "the predicate", first_lanes(size, VECTOR_BYTES))
    active = lanes * ((1 << size) - 1)
    while active:
        start = (active & -active).bit_length() - 1
        beyond = active + (1 << start)
        yield start, (beyond & -beyond).bit_length() - 1 - start
        active &= beyond


def masked(
    core: Core, predicate: Register, size: int, active: Callable[[int, int], Content], *, zeroing: bool = False
) -> Content:
    """A vector of `active(offset, length)` in the active lanes. The others are 0 if `zeroing`, else undefined."""

    def inactive(length: int) -> Content:
        if zeroing or not length:
            return concrete(bytes(length))
        core.assume("inactive_lanes_undefined")
        return to_content(unknown(8 * length, "an inactive lane of a vector result"), length)

    content: Content = []
    end = 0
    for start, length in active_runs(core, predicate, size):
        content += inactive(start - end) + active(start, length)
        end = start + length
    return content + inactive(VECTOR_BYTES - end)


def interleave(even: Content, odd: Content, size: int) -> Content:
    """Twice the bytes of a vector: lane 0 of `even`, lane 0 of `odd`, lane 1 of `even` and so on."""
    offsets = range(0, VECTOR_BYTES, size)
    return merged(piece for offset in offsets for half in (even, odd) for piece in cut(half, offset, size))


def deinterleave(pairs: Content, size: int) -> tuple[Content, Content]:
    even, odd = (
        merged(piece for offset in range(start, 2 * VECTOR_BYTES, 2 * size) for piece in cut(pairs, offset, size))
        for start in (0, size)
    )
    return even, odd
