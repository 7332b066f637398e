"""Values in registers. A known scalar, floats and pointers included, is a plain unsigned `int` of its bits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeAlias

from clt_core.errors import Underdetermined
from clt_core.values.content import Computed, Concrete, Content, Undefined, concrete, is_payload
from clt_core.values.lanes import known_bytes


class Unknown:
    """A scalar whose bits in `mask` are not known; they are 0 in `bits`. `origin` says where they came from.

    `content` is set on a value loaded from symbolic memory, so that storing it again keeps the proof.
    `sightings` are those that its known bits derive from, as for a Watched.
    """

    __slots__ = ("bits", "content", "mask", "origin", "payload", "poison", "sightings")

    def __init__(
        self,
        bits: int,
        mask: int,
        origin: str,
        *,
        poison: bool = False,
        payload: bool = False,
        content: Content | None = None,
        sightings: tuple[Sighting, ...] = (),
    ) -> None:
        self.bits = bits & ~mask
        self.mask = mask
        self.origin = origin
        self.poison = poison
        self.payload = payload
        self.content = content
        self.sightings = sightings


class Sighting(Protocol):
    """One look at global memory that may turn out to be a wait. It is `open` until the machine has decided."""

    open: bool


class Watched:
    """A known scalar that derives from open sightings, so that the machine learns which branches they decide.

    `replay`, if there is one sighting, gives this value as it would be had that sighting seen another.
    """

    __slots__ = ("replay", "sightings", "value")

    def __init__(self, value: int, sightings: tuple[Sighting, ...], replay: Callable[[int], int] | None) -> None:
        self.value = value
        self.sightings = sightings
        self.replay = replay


class Register:
    """A vector held as ranges. A vector pipe that is blocked fills `content` later, in order."""

    __slots__ = ("content",)

    def __init__(self, content: Content | None = None) -> None:
        self.content = content


Scalar: TypeAlias = int | Unknown | Watched


def unknown(width: int, origin: str) -> Unknown:
    return Unknown(0, (1 << width) - 1, origin)


def known(value: Scalar, what: str, mask: int = -1) -> int:
    """The bits of `value` in `mask`, as a plain int. Stops the core if one is unknown; `what` names the use."""
    if type(value) is int:
        return value & mask
    if type(value) is Watched:
        return value.value & mask
    if isinstance(value, Unknown):
        if value.poison or value.mask & mask:
            raise Underdetermined(what, value.origin)
        return value.bits & mask
    return value & mask  # type: ignore[operator]


def to_content(value: Scalar, size: int) -> Content:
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


def from_content(content: Content) -> int | Unknown:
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
