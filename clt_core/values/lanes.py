"""Lane-by-lane arithmetic on contents that have no provenance, and the bytes of any contents where these are known."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence

from clt_core.values.content import (
    SYMBOLIC,
    Computed,
    Concrete,
    Content,
    Converted,
    Fill,
    Input,
    Piece,
    Reduction,
    Scaled,
    Source,
    Traced,
    Undefined,
    aligned,
    cut,
    has_bytes,
    is_payload,
    merged,
    size_of,
)
from clt_core.values.dtypes import DType

Number = int | float
REDUCTIONS: dict[str, Callable[[Number, Number], Number]] = {"sum": operator.add, "max": max, "min": min}


def known_bytes(content: Iterable[Piece]) -> bytes | None:
    """The bytes, if every bit is known. Those that came from a flag are pinned: the result depends on them."""
    parts = []
    for piece in content:
        data = _piece_bytes(*piece)
        if data is None:
            return None
        parts.append(data)
    return b"".join(parts)


def _piece_bytes(source: Source, offset: int, size: int) -> bytes | None:
    if type(source) is Concrete:
        return None if any(source.unknown[offset : offset + size]) else source.data[offset : offset + size]
    if type(source) is Fill:
        phase = offset % len(source.pattern)
        return (source.pattern * ((phase + size) // len(source.pattern) + 1))[phase : phase + size]
    if type(source) is Input and source.data:
        return source.data[offset - source.start : offset - source.start + size]
    if type(source) is Reduction or type(source) is Converted or type(source) is Scaled:
        lane = source.dtype.size
        phase = offset % lane
        data = _evaluated(source, offset - phase, -(-(phase + size) // lane))
        return data and data[phase : phase + size]
    if type(source) is Traced:
        source.provenance.pin(offset + source.shift, size, close=True)
        return _piece_bytes(source.source, offset, size)
    return None


def _evaluated(source: Reduction | Converted | Scaled, offset: int, lanes: int) -> bytes | None:
    """Whole lanes of a symbolic source, if the case supplies the values of all its inputs."""
    if not has_bytes(source):
        return None
    from clt_core.values import evaluation  # numpy, which most runs never need

    dtype = source.dtype
    if isinstance(source, Converted):
        data = _piece_bytes(source.source, source.source_offset(offset), lanes * source.source_dtype.size)
        return data and evaluation.convert(data, source.source_dtype, dtype, source.rounding)
    if isinstance(source, Scaled):
        data = _piece_bytes(source.source, offset + source.shift, lanes * dtype.size)
        factor = _piece_bytes(*source.factor, dtype.size)
        return data and factor and evaluation.combine("multiply", dtype, (data, factor))
    terms = [data for term, shift in source.terms if (data := _piece_bytes(term, offset + shift, lanes * dtype.size))]
    return evaluation.combine(source.op, dtype, terms) if len(terms) == len(source.terms) else None


def same_piece(first: Piece, second: Piece) -> bool:
    """Whether two pieces of one length hold the same value for every input. Undefined bytes equal undefined bytes."""
    (source, offset, size), other = first, second[0]
    if type(source) is Undefined or type(other) is Undefined:
        return type(source) is type(other)
    if type(source) is Computed:
        return False
    if isinstance(source, SYMBOLIC):
        return offset == second[1] and source == other
    if type(source) is Fill and type(other) is Fill:
        size = min(size, len(source.pattern) * len(other.pattern))
    elif type(source) is Concrete and type(other) is Concrete:
        mine, theirs = slice(offset, offset + size), slice(second[1], second[1] + size)
        if source.data[mine].rstrip(b"\0") != other.data[theirs].rstrip(b"\0"):
            return False
        return source.unknown[mine].rstrip(b"\0") == other.unknown[theirs].rstrip(b"\0")
    elif type(other) is not Fill and type(other) is not Concrete:
        return False
    return _piece_bytes(source, offset, size) == _piece_bytes(other, second[1], size)


def same_content(first: Content, second: Content) -> bool:
    return size_of(first) == size_of(second) and all(same_piece(*pair) for pair in aligned(first, second))


def _apply(function: Callable[..., Number], source: DType, result: DType, operands: Sequence[bytes]) -> bytes:
    columns = [
        [
            source.decode(int.from_bytes(data[at : at + source.size], "little"))
            for at in range(0, len(data), source.size)
        ]
        for data in operands
    ]
    return b"".join(result.encode(function(*lane)).to_bytes(result.size, "little") for lane in zip(*columns))


def map_lanes(
    what: str, function: Callable[..., Number], dtype: DType, operands: Sequence[Content], result: DType | None = None
) -> Content:
    """`function` of each lane's numbers. A lane with symbolic or undefined bytes gives such a lane."""
    result = result or dtype
    size = size_of(operands[0])
    bounds = {0, size}
    for operand in operands:
        bounds.update(_lane_bounds(operand, dtype.size))
    ordered = sorted(bounds)
    output: Content = []
    for start, end in zip(ordered, ordered[1:]):
        parts = [cut(operand, start, end - start) for operand in operands]
        length = (end - start) // dtype.size * result.size
        datas = [data for data in map(known_bytes, parts) if data is not None]
        payload = any(map(is_payload, parts))
        if len(datas) == len(parts):
            output.append((Concrete(_apply(function, dtype, result, datas), payload=payload), 0, length))
        else:
            output.append((_undefined_in(parts) or Computed(f"{what} of input data"), 0, length))
    return merged(output)


def _lane_bounds(content: Content, lane: int) -> Iterable[int]:
    """Lane boundaries around every place where the kind of byte may change."""
    position = 0
    for source, _, size in content:
        if type(source) is Concrete and source.unknown:
            yield from range(position - position % lane, position + size, lane)
        position += size
        yield position - position % lane
        yield -(-position // lane) * lane


def _undefined_in(parts: Iterable[Content]) -> Undefined | None:
    for part in parts:
        for source, offset, size in part:
            if type(source) is Undefined:
                return source
            if type(source) is Concrete and any(source.unknown[offset : offset + size]):
                return Undefined(source.origin)
    return None


def reduce_lanes(op: str, dtype: DType, left: Content, right: Content) -> Content:
    """`sum`, `max` or `min` of two contents. Symbolic lanes become a multiset of terms, so order does not matter."""
    if not is_payload(left) and not is_payload(right):
        return _reduce_constants(op, dtype, left, right)
    lane = dtype.size
    output: Content = []
    position = 0  # where `output` ends; it runs ahead of `start` after a lane that spans pieces
    start = 0
    for first, second in aligned(merged(left), merged(right)):
        end = start + first[2]
        whole = (end - position) // lane * lane
        if whole > 0:
            skip = position - start
            output += _reduce_pieces(
                op, dtype, (first[0], first[1] + skip, whole), (second[0], second[1] + skip, whole)
            )
            position += whole
        if position < end:
            output += map_lanes(op, REDUCTIONS[op], dtype, [cut(left, position, lane), cut(right, position, lane)])
            position += lane
        start = end
    return merged(output)


def _reduce_constants(op: str, dtype: DType, left: Content, right: Content) -> Content:
    if len(left) == len(right) == 1 and all(_is_uniform(part[0][0], dtype) for part in (left, right)):
        lane = map_lanes(op, REDUCTIONS[op], dtype, [cut(left, 0, dtype.size), cut(right, 0, dtype.size)])
        return [(Fill(known_bytes(lane) or b""), 0, left[0][2])]
    return map_lanes(op, REDUCTIONS[op], dtype, [left, right])


def _is_uniform(source: Source, dtype: DType) -> bool:
    return type(source) is Fill and dtype.size % len(source.pattern) == 0


def _reduce_pieces(op: str, dtype: DType, first: Piece, second: Piece) -> Content:
    size = first[2]
    for piece, other in ((first, second), (second, first)):
        if _is_identity(op, dtype, piece):
            return [other]
    terms: list[tuple[Source, int]] = []
    for source, offset, _ in (first, second):
        if type(source) is Reduction and source.op == op and source.dtype == dtype and offset % dtype.size == 0:
            terms += [(term, shift + offset) for term, shift in source.terms]
        elif isinstance(source, (*SYMBOLIC, Fill)) or (type(source) is Concrete and not source.unknown):
            terms.append((source, offset))
        else:
            return map_lanes(op, REDUCTIONS[op], dtype, [[first], [second]])
    if not is_payload((first, second)):
        return _reduce_constants(op, dtype, [first], [second])
    return [reduction_of(op, dtype, terms, size)]


def reduction_of(op: str, dtype: DType, terms: Iterable[tuple[Source, int]], size: int) -> Piece:
    """The canonical piece for these terms: equal reductions compare equal, and neighbours merge."""
    ordered = sorted(terms if op == "sum" else set(terms), key=_term_order)
    if len(ordered) == 1:
        return ordered[0][0], ordered[0][1], size
    base = ordered[0][1] // dtype.size * dtype.size
    return Reduction(op, dtype, tuple([(term, shift - base) for term, shift in ordered])), base, size


def _term_order(term: tuple[Source, int]) -> tuple[int, int, str, int, int]:
    source, shift = term
    if type(source) is Input:
        return 0, source.rank, source.region, source.launch, shift
    if type(source) is Converted or type(source) is Scaled:
        return _term_order((source.source, shift))
    if type(source) is Reduction:
        return _term_order((source.terms[0][0], shift))
    return 1, 0, repr(source), 0, shift


def _is_identity(op: str, dtype: DType, piece: Piece) -> bool:
    source, offset, size = piece
    if type(source) is Fill:
        size = min(size, len(source.pattern) * dtype.size)
    elif type(source) is not Concrete:
        return False
    if op == "sum":
        identity: Number = 0
    elif dtype.kind == "float":
        identity = float("-inf" if op == "max" else "inf")
    else:
        lowest = -(1 << 8 * dtype.size - 1) if dtype.kind == "signed" else 0
        identity = lowest if op == "max" else lowest - 1
    lane = dtype.encode(identity).to_bytes(dtype.size, "little")
    return _piece_bytes(source, offset, size) == lane * (size // dtype.size)
