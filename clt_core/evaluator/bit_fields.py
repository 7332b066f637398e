"""Cutting scalars up and joining them, keeping unknown bits, symbolic bytes and provenance."""

from __future__ import annotations

from collections.abc import Sequence

from clt_core.evaluator.known_bits import Bits
from clt_core.values.content import cut, merged, size_of
from clt_core.values.scalars import from_content, to_content
from clt_core.values.watched import Scalar, Unknown, derive, plain


def bits_of(value: Scalar) -> Bits:
    return (value.bits, value.mask) if isinstance(value, Unknown) else (plain(value), 0)


def poison(width: int, origin: str) -> Unknown:
    return Unknown(0, (1 << width) - 1, origin, poison=True)


def from_bits(result: Bits, operands: Sequence[Scalar]) -> Scalar:
    """A value with these bits that was computed from `operands`, which are plain."""
    bits, mask = result
    if not mask:
        return bits
    causes = [operand for operand in operands if isinstance(operand, Unknown)]
    return Unknown(bits, mask, causes[0].origin, payload=any(cause.payload for cause in causes))


def extract(value: Scalar, shift: int, width: int) -> Scalar:
    full = (1 << width) - 1
    if isinstance(value, int):
        return value >> shift & full

    def field(whole: int | Unknown) -> Scalar:
        if isinstance(whole, int):
            return whole >> shift & full
        if whole.poison:
            return poison(width, whole.origin)
        if whole.content and not (shift | width) % 8 and shift + width <= 8 * size_of(whole.content):
            return from_content(cut(whole.content, shift // 8, width // 8))
        return from_bits((whole.bits >> shift & full, whole.mask >> shift & full), (whole,))

    result: Scalar = derive(field, value)
    return result


def join(parts: Sequence[tuple[Scalar, int]]) -> Scalar:
    """Values with their widths, lowest first. Poison in some parts makes only those bits unknown."""
    if len(parts) == 1:
        return parts[0][0]
    widths = [width for _, width in parts]

    def together(fields: Sequence[int]) -> int:
        total = 0
        for field, width in zip(reversed(fields), reversed(widths)):
            total = total << width | field
        return total

    def whole(*values: int | Unknown) -> Scalar:
        unknowns = [value for value in values if isinstance(value, Unknown)]
        if len(unknowns) == len(values) and all(value.poison for value in unknowns):
            return poison(sum(widths), unknowns[0].origin)
        if any(value.payload for value in unknowns) and not any(width % 8 for width in widths):
            pieces = (piece for value, width in zip(values, widths) for piece in to_content(value, width // 8))
            return from_content(merged(pieces))
        bits, masks = zip(*map(bits_of, values))
        return from_bits((together(bits), together(masks)), values)

    result: Scalar = derive(whole, *[value for value, _ in parts])
    return result


def regroup(lanes: Sequence[Scalar], width: int, target: int, count: int) -> tuple[Scalar, ...]:
    """The same bits as `count` lanes of `target` bits."""
    if width == target:
        return tuple(lanes)
    result = []
    for start in range(0, count * target, target):
        parts = []
        position = start
        while position < start + target:
            lane, shift = divmod(position, width)
            taken = min(width - shift, start + target - position)
            parts.append((lanes[lane] if taken == width else extract(lanes[lane], shift, taken), taken))
            position += taken
        result.append(join(parts))
    return tuple(result)
