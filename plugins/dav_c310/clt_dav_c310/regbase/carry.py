"""Addition and subtraction with carry, from which the vendor builds 64-bit arithmetic.

Two 32-bit sums and a carry would prove nothing. So the carry of vaddc remembers the low words, and vaddcs states both
halves as slices of one 64-bit sum, which join up again when they are interleaved.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs

from clt_core.plugin import DTYPES, CallSite, Content, Core, DType, Handler, Register, cut, lanes, size_of, splat
from clt_dav_c310.regbase.arrangements import deinterleave, interleave
from clt_dav_c310.regbase.lineage import contents_of, peek
from clt_dav_c310.regbase.masks import UNDEFINED, Mask
from clt_dav_c310.regbase.operations import compute_masked
from clt_dav_c310.regbase.registers import VECTOR_BYTES, Function, integers, lane_type, with_registers

_WORD, _FLAG = DTYPES["uint32"], DTYPES["uint8"]


@attrs.frozen
class _LowAddition:
    """An addition of low words: its whole operands, its active lanes, and the very list that holds its sums."""

    left: Content
    right: Content
    runs: Sequence[tuple[int, int]]
    sums: Content


class _LowCarry(list[Any]):
    """The contents of a carry predicate, with the addition that made them."""

    def __init__(self, content: Content, addition: _LowAddition) -> None:
        super().__init__(content)
        self.addition = addition


def _whole(register: Register) -> Content:
    return peek(contents_of(register))


def _added(mask: Mask, left: Content, right: Content, carry: Content, *, subtracts: bool) -> tuple[Content, Content]:
    """The sums of 32-bit lanes and of `carry`, which has one flag a lane, and the predicate of their carries.

    A subtraction adds the complement, so its carry is set where it does not borrow.
    """

    def total(first: Any, second: Any, flag: Any) -> Any:
        return first.astype("u8") + (~second if subtracts else second) + flag

    operands, dtypes = [left, right, cut(carry, 0, size_of(left) // _WORD.size)], [_WORD, _WORD, _FLAG]
    sums = lanes.apply_function("an addition with carry", total, dtypes, operands)
    carries = lanes.apply_function("a carry", lambda *terms: total(*terms) >> 32, dtypes, operands, _FLAG)
    return mask.blend(sums, UNDEFINED), mask.predicate_where(carries)


def _bind_low(site: CallSite) -> Function:
    subtracts = site.options.get("op") == "subtract"
    carry_in = splat(int(subtracts), _FLAG.size, VECTOR_BYTES)

    def add(core: Core, left: Register, right: Register, predicate: Register) -> tuple[Register, ...]:
        def added(mask: Mask, first: Content, second: Content) -> tuple[Content, Content]:
            sums, carries = _added(mask, first, second, carry_in, subtracts=subtracts)
            if mask.is_plain and not subtracts:
                carries = _LowCarry(carries, _LowAddition(_whole(left), _whole(right), mask.runs, sums))
            return sums, carries

        return compute_masked(core, 2, added, (left, right), predicate, _WORD.size, reduces=True)

    return with_registers(site, add)


def _restate_as_wide(mask: Mask, dtype: DType, low: _LowAddition, left: Register, right: Register) -> Content:
    """Gives the high words of the 64-bit sums. The earlier low words keep their value, and become slices of them."""
    wide_left = interleave(low.left, _whole(left), _WORD.size)
    wide_right = interleave(low.right, _whole(right), _WORD.size)
    first, second = (lanes.apply("sum", dtype, *pair) for pair in zip(wide_left, wide_right))
    low_words, high_words = deinterleave(first, second, _WORD.size)
    low.sums[:] = mask.blend(cut(low_words, 0, mask.extent), UNDEFINED)
    return mask.blend(cut(high_words, 0, mask.extent), UNDEFINED)


def _bind_high(site: CallSite) -> Function:
    subtracts = site.options.get("op") == "subtract"
    wide = integers(8, signed=lane_type(site).kind == "signed")

    def add(core: Core, left: Register, right: Register, carry: Register, predicate: Register) -> tuple[Register, ...]:
        def added(mask: Mask, first: Content, second: Content, carry_in: Content) -> tuple[Content, Content]:
            sums, carries = _added(mask, first, second, Mask(core, carry_in, _WORD.size).flags, subtracts=subtracts)
            low = carry_in.addition if isinstance(carry_in, _LowCarry) and not subtracts else None
            if low and mask.is_plain and low.runs == mask.runs:
                core.assume("carry_chain_is_64_bit_add")
                sums = _restate_as_wide(mask, wide, low, left, right)
            return sums, carries

        return compute_masked(core, 2, added, (left, right), predicate, _WORD.size, uncut=[carry], reduces=True)

    return with_registers(site, add)


HANDLERS = (Handler("c310_vector_add_low", _bind_low), Handler("c310_vector_add_high", _bind_high))
