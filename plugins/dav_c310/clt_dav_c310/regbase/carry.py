"""Addition and subtraction with carry, from which the vendor builds 64-bit arithmetic.

Two 32-bit sums and a carry would prove nothing. So the carry of vaddc remembers the low words, and vaddcs states both
halves as slices of one 64-bit sum, which join up again when they are interleaved.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs

from clt_core.plugin import DTYPES, CallSite, Content, Core, DType, Handler, Register, cut, lanes, size_of, splat
from clt_dav_c310.regbase.lineage import VECTOR_BYTES, held, unused
from clt_dav_c310.regbase.masks import Mask, predicate_of, under_mask
from clt_dav_c310.regbase.registers import Function, integers, lane_type, with_registers
from clt_dav_c310.regbase.shuffles import deinterleave, interleave

_WORD, _FLAG = DTYPES["uint32"], DTYPES["uint8"]


@attrs.frozen
class _LowWords:
    operands: Sequence[Content]
    runs: Sequence[tuple[int, int]]
    sums: Content  # the very list that their register holds


class _LowCarry(list[Any]):
    """The contents of a carry predicate, with the addition that made them."""

    addition: _LowWords


def _added(mask: Mask, left: Content, right: Content, carry: Content, *, subtracts: bool) -> list[Content]:
    """The sums of 32-bit lanes and of `carry`, which has one flag a lane, and the carry out of each."""

    def total(first: Any, second: Any, flag: Any) -> Any:
        return first.astype("u8") + (~second if subtracts else second) + flag

    operands, dtypes = [left, right, cut(carry, 0, size_of(left) // 4)], [_WORD, _WORD, _FLAG]
    sums = lanes.apply_function("an addition with carry", total, dtypes, operands)
    carries = lanes.apply_function("a carry", lambda *terms: total(*terms) >> 32, dtypes, operands, _FLAG)
    return [mask.over(sums, "x"), predicate_of(mask.over(carries, "z", 1), 4)]


def _bind_low(site: CallSite) -> Function:
    subtracts = site.options.get("op") == "subtract"
    no_carry = splat(int(subtracts), 1, VECTOR_BYTES)

    def add(core: Core, left: Register, right: Register, predicate: Register) -> Any:
        def made(mask: Mask, first: Content, second: Content) -> list[Content]:
            sums, carries = _added(mask, first, second, no_carry, subtracts=subtracts)
            if subtracts or not mask.is_plain:
                return [sums, carries]
            remembering = _LowCarry(carries)
            remembering.addition = _LowWords([unused(held(left)), unused(held(right))], mask.runs, sums)
            return [sums, remembering]

        return under_mask(core, (left, right), predicate, 4, made, count=2, reduces=True)

    return with_registers(site, add)


def _restated_as_wide(mask: Mask, dtype: DType, low: _LowWords, highs: Sequence[Register]) -> Content:
    """The high words of the 64-bit sum. The earlier low words keep their value, and become slices of it too."""
    left, right = (interleave(words, unused(held(high)), 4) for words, high in zip(low.operands, highs))
    first, second = (lanes.apply("sum", dtype, *pair) for pair in zip(left, right))
    low.sums[:], high_words = (mask.over(cut(words, 0, mask.extent), "x") for words in deinterleave(first, second, 4))
    return high_words


def _bind_high(site: CallSite) -> Function:
    subtracts, wide = site.options.get("op") == "subtract", integers(8, signed=lane_type(site).kind == "signed")

    def add(core: Core, left: Register, right: Register, carry: Register, predicate: Register) -> Any:
        def made(mask: Mask, carries: Content, first: Content, second: Content) -> list[Content]:
            sums, carries_out = _added(mask, first, second, Mask(core, carries, 4).flags, subtracts=subtracts)
            low = carries.addition if isinstance(carries, _LowCarry) and not subtracts else None
            if low and mask.is_plain and low.runs == mask.runs:
                core.assume("carry_chain_is_64_bit_add")
                sums = _restated_as_wide(mask, wide, low, (left, right))
            return [sums, carries_out]

        return under_mask(core, (left, right), predicate, 4, made, kept=[carry], count=2, reduces=True)

    return with_registers(site, add)


HANDLERS = (Handler("c310_vector_add_low", _bind_low), Handler("c310_vector_add_high", _bind_high))
