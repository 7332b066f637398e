"""Values in registers. A known scalar, floats and pointers included, is a plain unsigned `int` of its bits."""

from __future__ import annotations

from collections.abc import Sequence

from clt_core.errors import Underdetermined
from clt_core.values.content import (
    Computed,
    Concrete,
    Content,
    Traced,
    Undefined,
    concrete,
    cut,
    has_bytes,
    is_payload,
    is_traced,
    merged,
)
from clt_core.values.lanes import known_bytes
from clt_core.values.watched import Scalar, Unknown, Watched, derive, formula_of, pin, plain


class Register:
    """A vector held as ranges. A vector pipe that is blocked fills `content` later, in order."""

    __slots__ = ("content",)

    def __init__(self, content: Content | None = None) -> None:
        self.content = content


def unknown(width: int, origin: str) -> Unknown:
    return Unknown(0, (1 << width) - 1, origin)


def known(value: Scalar, what: str, mask: int = -1) -> int:
    """The bits of `value` in `mask`, as a plain int. Stops the core if one is unknown; `what` names the use."""
    if type(value) is int:
        return value & mask
    if type(value) is Watched:
        pin(value)
        bits: int = value.value
        return bits & mask
    if isinstance(value, Unknown):
        if value.poison or value.mask & mask:
            raise Underdetermined(what, value.origin)
        pin(value)
        return value.bits & mask
    return value & mask  # type: ignore[operator]


def to_content(value: Scalar, size: int) -> Content:
    """The `size` bytes that a store of `value` writes, little-endian. They keep its provenance."""
    if type(value) is int:
        return concrete((value & (1 << 8 * size) - 1).to_bytes(size, "little"))
    if formula := formula_of(value):
        return _Stored(value, size, formula.depth).content()
    value = plain(value)
    if not isinstance(value, Unknown):
        return concrete(known(value, "", (1 << 8 * size) - 1).to_bytes(size, "little"))
    if value.content is not None and sum(piece[2] for piece in value.content) == size:
        return value.content
    if value.payload:
        return [(Computed(value.origin), 0, size)]
    full = (1 << 8 * size) - 1
    if value.poison or value.mask & full == full:
        return [(Undefined(value.origin), 0, size)]
    data, mask = (value.bits & full).to_bytes(size, "little"), (value.mask & full).to_bytes(size, "little")
    return [(Concrete(data, mask, value.origin), 0, size)]


def from_content(content: Content) -> Scalar:
    """What a load of these bytes gives, little-endian. Take its bits with `known`."""
    if not is_traced(content):
        return plain_value(content)
    parts: list[tuple[Scalar, int]] = []
    for source, offset, size in content:
        if type(source) is Traced:
            value = plain_value([(source.source, offset, size)])
            parts.append((source.provenance.scalar(offset + source.shift, size, value), size))
        else:
            parts.append((plain_value([(source, offset, size)]), size))
    return joined(parts)


def joined(parts: Sequence[tuple[Scalar, int]]) -> Scalar:
    """Scalars with their sizes in bytes, as one; the lowest comes first."""
    if len(parts) == 1:
        return parts[0][0]
    sizes = [size for _, size in parts]

    def whole(*values: Scalar) -> Scalar:
        return plain_value(merged(piece for value, size in zip(values, sizes) for piece in to_content(value, size)))

    result: Scalar = derive(whole, *[value for value, _ in parts])
    return result


def sliced(value: Scalar, size: int, start: int, length: int) -> Scalar:
    """`length` bytes of a scalar of `size` bytes."""
    if length == size:
        return value
    result: Scalar = derive(lambda whole: plain_value(cut(to_content(whole, size), start, length)), value)
    return result


class _Stored:
    """The provenance of bytes that hold a watched scalar."""

    def __init__(self, value: Scalar, size: int, depth: int) -> None:
        self._value, self._size, self.depth = value, size, depth

    def content(self) -> Content:
        content: Content = []
        position = 0
        for source, offset, size in to_content(plain(self._value), self._size):
            if has_bytes(source):
                source = Traced(source, self, position - offset)
            elif type(source) is not Undefined:
                pin(self._value, close=False)
            content.append((source, offset, size))
            position += size
        return content

    def scalar(self, position: int, size: int, value: int | Unknown) -> Scalar:
        # The value may be wider than the bytes that were stored, so it is cut even for a load of them all.
        stored = self._size
        result: Scalar = derive(lambda whole: plain_value(cut(to_content(whole, stored), position, size)), self._value)
        return result

    def pin(self, position: int, size: int, *, close: bool) -> None:
        pin(self._value, close=close)


def plain_value(content: Content) -> int | Unknown:
    """As `from_content`, for bytes that have no provenance."""
    if len(content) == 1:
        source, offset, size = content[0]
        if type(source) is Concrete and not source.unknown:
            return int.from_bytes(source.data[offset : offset + size], "little")
    bits = mask = shift = 0
    origin = ""
    for piece in content:
        source, offset, size = piece
        data = known_bytes((piece,))
        if data is not None:
            bits |= int.from_bytes(data, "little") << shift
        elif type(source) is Concrete:
            bits |= int.from_bytes(source.data[offset : offset + size], "little") << shift
            mask |= int.from_bytes(source.unknown[offset : offset + size], "little") << shift
            origin = origin or source.origin
        else:
            mask |= (1 << 8 * size) - 1 << shift
            origin = origin or getattr(source, "origin", "symbolic input data (give the region concrete contents)")
        shift += 8 * size
    if not mask:
        return bits
    payload = is_payload(content)
    return Unknown(bits, mask, origin, payload=payload, content=content if payload else None)
