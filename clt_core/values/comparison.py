"""Compares what memory holds with what it should hold, range by range, and puts both into words."""

from __future__ import annotations

from collections import Counter

import attrs

from clt_core.values.content import (
    Computed,
    Content,
    Converted,
    Fill,
    Input,
    Piece,
    Reduction,
    Scaled,
    Source,
    Undefined,
    aligned,
    cut,
    has_bytes,
    merged,
)
from clt_core.values.dtypes import DType
from clt_core.values.lanes import known_bytes, same_piece
from clt_core.values.normal_form import NormalForm
from clt_core.values.precision import rounding_error, smallest_value

_SHOWN_BYTES = 16
_SHOWN_TERMS = 6
_SHOWN_DEPTH = 6
_ARITHMETIC = (Reduction, Converted, Scaled)


@attrs.frozen
class Difference:
    """A range that does not hold what it should. `found` and `wanted` are in words, and `piece` is what it holds.

    It is `unproved`, and not known to be wrong, if it holds a value that CLT does not follow.
    """

    offset: int
    length: int
    found: str
    wanted: str
    unproved: bool
    piece: Piece


def first_difference(found: Content, wanted: Content) -> Difference | None:
    """The first range that is wrong, or else the first that is unproved. Both contents have one size.

    Arithmetic is compared up to its order, its rounding and its overflow, as long as no step is in a coarser type than
    `wanted` computes in.
    """
    position = 0
    unproved = None
    for got, due in aligned(merged(found), wanted):
        length = got[2]
        if not _same(got, due) and (skip := _equal_by_value(got, due)) < length:
            got, due = cut([got], skip, length)[0], cut([due], skip, length)[0]
            is_unfollowed = type(got[0]) is Computed
            if not is_unfollowed or not unproved:
                unproved = Difference(position + skip, got[2], describe(got), describe(due), is_unfollowed, got)
            if not is_unfollowed:
                break
        position += length
    return unproved


def _same(got: Piece, due: Piece) -> bool:
    left, right = got[0], due[0]
    if type(left) is Undefined:
        return left == right  # only bytes that are to be left alone may stay undefined
    if got == due:
        return type(left) is not Computed
    if not isinstance(left, _ARITHMETIC) or not isinstance(right, _ARITHMETIC):
        return same_piece(got, due)
    if type(left) is Reduction and type(right) is Reduction and got[1] == due[1] and _differ_in_sign(left, right):
        return True
    in_step = (got[1] - due[1]) % right.dtype.size == 0
    return in_step and NormalForm(left, got[1]).agrees_with(NormalForm(right, due[1]))


def _differ_in_sign(left: Reduction, right: Reduction) -> bool:
    """A wrapping sum has the same bits whether its lanes are called signed or unsigned."""
    integers = {left.dtype.kind, right.dtype.kind} <= {"signed", "unsigned"} and left.dtype.size == right.dtype.size
    return integers and left.op == right.op == "sum" and left.terms == right.terms


def _equal_by_value(got: Piece, due: Piece) -> int:
    """How many bytes agree, where the case supplied the data. Floats that were computed may differ by rounding."""
    left, right = (known_bytes([piece]) if has_bytes(got[0]) and has_bytes(due[0]) else None for piece in (got, due))
    if left is None or right is None:
        return 0
    if left == right:
        return len(left)
    source, offset, size = due
    if not isinstance(source, _ARITHMETIC) or not rounding_error(source.dtype) or offset % source.dtype.size:
        return next(at for at in range(size) if left[at] != right[at])
    dtype, steps = source.dtype, NormalForm(source, offset).steps
    for at in range(0, size, dtype.size):
        first, second = left[at : at + dtype.size], right[at : at + dtype.size]
        if first != second:
            slack = steps * (rounding_error(dtype) * _rounded(source, offset + at, dtype) + smallest_value(dtype))
            if not abs(_number(first, dtype) - _number(second, dtype)) <= slack < float("inf"):
                return at
    return size


def _rounded(source: Source, offset: int, dtype: DType) -> float:
    """A bound on the partial results of a lane, to which the error of each rounding is proportional."""
    if type(source) is Converted and source.dtype == dtype:
        return _rounded(source.source, source.source_offset(offset), source.source_dtype)
    if type(source) is Scaled and source.dtype == dtype:
        return _rounded(source.source, offset + source.shift, dtype) * _rounded(*source.factor, dtype)
    if type(source) is Reduction and source.dtype == dtype:
        return sum(_rounded(term, offset + shift, dtype) for term, shift in source.terms) if source.op == "sum" else 0
    return abs(_number(known_bytes([(source, offset, dtype.size)]) or b"", dtype))


def _number(data: bytes, dtype: DType) -> int | float:
    return dtype.decode(int.from_bytes(data, "little"))


def describe(piece: Piece) -> str:
    """What a range holds, as a phrase such as "rank 1's input from byte 64 (launch 1)"."""
    source, offset, length = piece
    if isinstance(source, (Input, Undefined, Computed, *_ARITHMETIC)):
        return _describe(source, offset, 0)
    data = known_bytes([(source, offset, min(length, _SHOWN_BYTES))])
    return "partly undefined bytes" if data is None else f"the constant bytes {data.hex(' ')}"


def _describe(source: Source, offset: int, depth: int) -> str:
    if type(source) is Input:
        return f"rank {source.rank}'s {source.region} from byte {offset} (launch {source.launch})"
    if type(source) is Undefined:
        return f"undefined data ({source.origin})"
    if type(source) is Computed:
        return f"a value that CLT does not follow ({source.origin})"
    if not isinstance(source, _ARITHMETIC):
        return "a constant"
    if depth == _SHOWN_DEPTH:
        return "a partial result"
    if isinstance(source, Converted):
        inner = _describe(source.source, source.source_offset(offset), depth + 1)
        return f"{inner} converted from {source.source_dtype.name} to {source.dtype.name}"
    if isinstance(source, Scaled):
        factor, at = source.factor
        by = f"{_number(factor.pattern, source.dtype):g}" if type(factor) is Fill else _describe(factor, at, depth + 1)
        return f"{_describe(source.source, offset + source.shift, depth + 1)} times {by}"
    terms = Counter(_describe(term, offset + shift, depth + 1) for term, shift in source.terms)
    shown = [text if count == 1 else f"{count} times {text}" for text, count in terms.items()]
    more = f" and {len(shown) - _SHOWN_TERMS} more" if len(shown) > _SHOWN_TERMS else ""
    return f"the {source.dtype.name} {source.op} of {len(source.terms)} terms ({', '.join(shown[:_SHOWN_TERMS])}{more})"
