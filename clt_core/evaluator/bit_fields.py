"""Cutting scalars up and joining them, keeping unknown bits, symbolic bytes and sightings."""

from __future__ import annotations

from collections.abc import Sequence

from clt_core.evaluator.known_bits import Bits
from clt_core.evaluator.watching import derived, open_sightings, plain, tainted
from clt_core.values.content import cut, merged, size_of
from clt_core.values.scalars import Scalar, Unknown, Watched, from_content, to_content


def bits_of(value: Scalar) -> Bits:
    return (value.bits, value.mask) if isinstance(value, Unknown) else (plain(value), 0)


def poison(width: int, origin: str) -> Unknown:
    return Unknown(0, (1 << width) - 1, origin, poison=True)


def from_bits(result: Bits, operands: Sequence[Scalar]) -> Scalar:
    """A value with these bits that was computed from `operands`."""
    bits, mask = result
    sightings = open_sightings(operands)
    if not mask:
        return Watched(bits, sightings, None) if sightings else bits
    causes = [operand for operand in operands if isinstance(operand, Unknown)]
    payload = any(cause.payload for cause in causes)
    return Unknown(bits, mask, causes[0].origin, payload=payload, sightings=sightings)


def extract(value: Scalar, shift: int, width: int) -> Scalar:
    full = (1 << width) - 1
    if isinstance(value, int):
        return value >> shift & full
    if isinstance(value, Watched):
        return derived(value.value >> shift & full, lambda whole: whole >> shift & full, (value,))
    if value.poison:
        return poison(width, value.origin)
    if value.content and not (shift | width) % 8 and shift + width <= 8 * size_of(value.content):
        part: Scalar = tainted(from_content(cut(value.content, shift // 8, width // 8)), (value,))
        return part
    return from_bits((value.bits >> shift & full, value.mask >> shift & full), (value,))


def join(parts: Sequence[tuple[Scalar, int]]) -> Scalar:
    """Values with their widths, lowest first. Poison in some parts makes only those bits unknown."""
    if len(parts) == 1:
        return parts[0][0]
    values = [value for value, _ in parts]
    widths = [width for _, width in parts]

    def together(*fields: int) -> int:
        total = 0
        for field, width in zip(reversed(fields), reversed(widths)):
            total = total << width | field
        return total

    unknowns = [value for value in values if isinstance(value, Unknown)]
    if not unknowns:
        return derived(together(*map(plain, values)), together, values)
    if len(unknowns) == len(parts) and all(value.poison for value in unknowns):
        return poison(sum(widths), unknowns[0].origin)
    if any(value.payload for value in unknowns) and not any(width % 8 for width in widths):
        content = merged(piece for value, width in parts for piece in to_content(value, width // 8))
        whole: Scalar = tainted(from_content(content), values)
        return whole
    bits, masks = zip(*map(bits_of, values))
    return from_bits((together(*bits), together(*masks)), values)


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
