"""How sightings pass from operands to results."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from clt_core.values.scalars import Sighting, Unknown, Watched

_REPLAY_OPERATIONS = 100  # a loop that keeps computing with one sighting must not build an endless formula


class _Replay:
    """An operation applied to the replays of its operands."""

    __slots__ = ("exact", "operands", "seen", "size")

    def __init__(self, exact: Callable[..., int], operands: list[Any], seen: int, size: int) -> None:
        self.exact = exact
        self.operands = operands
        self.seen = seen
        self.size = size

    def __call__(self, other: int) -> int:
        try:
            return self.exact(*[operand(other) if callable(operand) else operand for operand in self.operands])
        except ArithmeticError:
            return self.seen


def open_sightings(values: Iterable[Any]) -> tuple[Sighting, ...]:
    found: dict[int, Sighting] = {}
    for value in values:
        if type(value) is Watched or type(value) is Unknown:
            for sighting in value.sightings:
                if sighting.open:
                    found[id(sighting)] = sighting
    return tuple(found.values())


def derived(result: int, exact: Callable[..., int], operands: Sequence[Any]) -> int | Watched:
    """`result`, which is `exact` of known operands, watched by whatever still watches them."""
    sightings = open_sightings(operands)
    if not sightings:
        return result
    if len(sightings) > 1:
        return Watched(result, sightings, None)
    parts: list[Any] = []
    size = 1
    for operand in operands:
        if type(operand) is not Watched:
            parts.append(operand)
        elif not any(sighting.open for sighting in operand.sightings):
            parts.append(operand.value)
        elif operand.replay is None or len(operand.sightings) > 1:
            return Watched(result, sightings, None)
        else:
            parts.append(operand.replay)
            size += getattr(operand.replay, "size", 1)
    return Watched(result, sightings, _Replay(exact, parts, result, size) if size <= _REPLAY_OPERATIONS else None)


def tainted(value: Any, causes: Sequence[Any]) -> Any:
    """`value`, also watched by what watches `causes`: they chose it, though it was not computed from them."""
    if not open_sightings(causes):
        return value
    if type(value) is tuple:
        return tuple([tainted(element, causes) for element in value])
    sightings = open_sightings((value, *causes))
    if type(value) is Unknown:
        return Unknown(
            value.bits,
            value.mask,
            value.origin,
            poison=value.poison,
            payload=value.payload,
            content=value.content,
            sightings=sightings,
        )
    if type(value) is Watched:
        return Watched(value.value, sightings, None)
    return Watched(value, sightings, None) if isinstance(value, int) else value


def plain(value: Any) -> Any:
    return value.value if type(value) is Watched else value
