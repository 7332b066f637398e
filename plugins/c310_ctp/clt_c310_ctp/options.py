"""The options of `hcomm_c310_ctp_v1` in a case. Checked, and with their defaults, they are the recognizer's state."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from clt_core.plugin import InputError

_Validator = Callable[[Any, "attrs.Attribute[Any]", Any], None]


def _requires(wanted: str, test: Callable[[Any], object]) -> _Validator:
    def validate(_: object, field: attrs.Attribute[Any], value: object) -> None:
        if not test(value):
            raise InputError(f"{field.name} is {value!r}; give {wanted}")

    return validate


def _number(lowest: int, highest: int) -> _Validator:
    return _requires(
        f"a whole number from {lowest} to {highest}", lambda value: type(value) is int and lowest <= value <= highest
    )


def _choice(*names: str) -> _Validator:
    return _requires(" or ".join(names), lambda value: value in names)


def _is_place(value: object, *bounds: str) -> bool:
    if not isinstance(value, Mapping):
        return isinstance(value, str)
    numbers = [(name, number) for name, number in value.items() if name != "region"]
    return isinstance(value.get("region"), str) and all(
        name in bounds and type(number) is int and number >= 0 for name, number in numbers
    )


_DEPTH = _requires(
    "a power of two from 2 to 1048576", lambda value: type(value) is int and value in [2 << bit for bit in range(20)]
)
_BUFFERS = _requires(
    "a list of the registered regions, each a name or {region: NAME, offset: BYTES, size: BYTES}",
    lambda value: isinstance(value, list) and value and all(_is_place(item, "offset", "size") for item in value),
)
_HANDLES = _requires(
    "a region's name or {region: NAME, offset: BYTES}", lambda value: value is None or _is_place(value, "offset")
)
_SWITCH = _requires("true or false", lambda value: isinstance(value, bool))


@attrs.frozen
class Span:
    """Part of a region. Without `size`, it runs to the region's end."""

    region: str
    offset: int = 0
    size: int | None = None

    @classmethod
    def of(cls, given: str | Mapping[str, Any]) -> Span:
        return cls(given) if isinstance(given, str) else cls(**given)


@attrs.frozen
class Options:
    buffers: list[str | Mapping[str, Any]] = attrs.field(default=None, validator=_BUFFERS)
    handles: str | Mapping[str, Any] | None = attrs.field(default=None, validator=_HANDLES)
    own_handles: bool = attrs.field(default=True, validator=_SWITCH)
    channels: int = attrs.field(default=1, validator=_number(1, 256))
    queue_per: str = attrs.field(default="channel", validator=_choice("channel", "peer", "rank"))
    remote_addresses: str = attrs.field(default="mapped", validator=_choice("mapped", "own"))
    sq_depth: int = attrs.field(default=32768, validator=_DEPTH)
    cq_depth: int = attrs.field(default=32768, validator=_DEPTH)
    initial_head: int = attrs.field(default=0, validator=_number(0, 0xFFFFFFFF))
    fence: str = attrs.field(default="reads", validator=_choice("reads", "all"))
    fail_request: int = attrs.field(default=-1, validator=_number(-1, 1 << 62))
    evidence: bool = attrs.field(default=False, validator=_SWITCH)


def read_options(given: Mapping[str, Any], number: Callable[[Any], int]) -> Options:
    """`number` evaluates the case language's sizes and expressions."""
    names = attrs.fields_dict(Options)
    for name in given:
        if name not in names:
            raise InputError(f"unknown option {name!r}; the options are {', '.join(names)}")
    options: dict[str, Any] = {
        name: number(value) if type(names[name].default) is int else value for name, value in given.items()
    }
    buffers = options.get("buffers")
    if isinstance(buffers, str):  # as --set gives it
        options["buffers"] = [name.strip() for name in buffers.split(",")]
    elif isinstance(buffers, list):
        options["buffers"] = [_evaluated(buffer, number) for buffer in buffers]
    options["handles"] = _evaluated(options.get("handles"), number)
    return Options(**options)


def _evaluated(place: object, number: Callable[[Any], int]) -> object:
    if not isinstance(place, Mapping):
        return place
    return {name: number(value) if name in ("offset", "size") else value for name, value in place.items()}
