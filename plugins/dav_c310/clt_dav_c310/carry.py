"""64-bit addition as the vendor builds it: vaddc on the low words, then vaddcs on the high ones.

Two 32-bit sums and a carry would prove nothing. So the carry remembers the low words, and vaddcs states both halves
as slices of one 64-bit sum, which join up again when they are interleaved.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from clt_core.plugin import (
    DTYPES,
    CallSite,
    Content,
    Core,
    DType,
    Handler,
    LocalBuffer,
    Register,
    concrete,
    cut,
    from_content,
    known_bytes,
    map_lanes,
    reduce_lanes,
    to_content,
    unknown,
)
from clt_dav_c310.registers import (
    PIPE,
    PREDICATE_BYTES,
    VECTOR_BYTES,
    Function,
    active_runs,
    deinterleave,
    held,
    interleave,
    masked,
    predicate_content,
    with_registers,
)

_WORD = DTYPES["uint32"]


class _LowCarry(list[Any]):
    """The contents of a carry predicate, with the addition that made them."""

    left: Content
    right: Content
    runs: list[tuple[int, int]]
    total: Register


def _add(core: Core, operands: Sequence[Content], predicate: Register) -> tuple[Content, Content]:
    """The sum of 32-bit lanes, and the carry out of each."""

    def lanes(start: int, length: int) -> list[Content]:
        return [cut(operand, start, length) for operand in operands]

    def total(start: int, length: int) -> Content:
        return map_lanes("an addition with carry", lambda *terms: sum(terms), _WORD, lanes(start, length))

    sums, bits = masked(core, predicate, 4, total), 0
    for start, length in active_runs(core, predicate, 4):
        carries = map_lanes("a carry", lambda *terms: int(sum(terms)) >> 32, _WORD, lanes(start, length))
        if (data := known_bytes(carries)) is None:
            return sums, _not_known(carries, PREDICATE_BYTES)
        bits |= sum(flag << start + offset for offset, flag in enumerate(data))
    return sums, predicate_content(bits)


def _not_known(content: Content, size: int) -> Content:
    """`size` bytes that depend on `content`: payload if it is, and otherwise undefined."""
    value = from_content(content)
    lost = unknown(8 * size, getattr(value, "origin", ""))
    lost.payload = getattr(value, "payload", False)
    return to_content(lost, size)


def _add_low(core: Core, left: Register, right: Register, predicate: Register) -> tuple[Register, Register]:
    total, carry = Register(), Register()

    def effect(buffer: LocalBuffer) -> None:
        total.content, carries = _add(core, [held(left), held(right)], predicate)
        carry.content = low = _LowCarry(carries)
        low.left, low.right, low.total = held(left), held(right), total
        low.runs = list(active_runs(core, predicate, 4))

    core.compute(PIPE, effect, reduces=True)
    return total, carry


def _carry_lanes(carry: Content) -> Content:
    bits = from_content(carry)
    if not isinstance(bits, int):
        return _not_known(carry, VECTOR_BYTES)
    return concrete(bytes(offset % 4 == 0 and bits >> offset & 1 for offset in range(VECTOR_BYTES)))


def _restate_as_wide(
    core: Core, dtype: DType, low: _LowCarry, highs: Sequence[Content], predicate: Register
) -> Content:
    """The high words of the 64-bit sum. The earlier low words keep their value, and become slices of it too."""
    left, right = interleave(low.left, highs[0], 4), interleave(low.right, highs[1], 4)
    low_words, high_words = deinterleave(reduce_lanes("sum", dtype, left, right), 4)
    low.total.content = masked(core, predicate, 4, lambda start, length: cut(low_words, start, length))
    return masked(core, predicate, 4, lambda start, length: cut(high_words, start, length))


def _bind_add_high(site: CallSite) -> Function:
    wide = DTYPES[site.options["dtype"].replace("32", "64")]

    def add(core: Core, left: Register, right: Register, carry_in: Register, predicate: Register) -> Any:
        total, carry = Register(), Register()

        def effect(buffer: LocalBuffer) -> None:
            low, highs = held(carry_in), [held(left), held(right)]
            total.content, carry.content = _add(core, [*highs, _carry_lanes(low)], predicate)
            if isinstance(low, _LowCarry) and low.runs == list(active_runs(core, predicate, 4)):
                total.content = _restate_as_wide(core, wide, low, highs, predicate)

        core.compute(PIPE, effect, reduces=True)
        return total, carry

    return with_registers(site, add)


HANDLERS = (
    Handler("c310_vector_add_low", lambda site: with_registers(site, _add_low)),
    Handler("c310_vector_add_high", _bind_add_high),
)
