"""How the core's chip-neutral handlers are declared, and what they share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from clt_core.errors import IntrinsicFault
from clt_core.plugin.device import CallSite, Handler
from clt_core.values.scalars import Scalar, known

Function = Callable[..., Any]


@attrs.frozen
class NeutralHandler(Handler):
    """It states its signature and its options, so that a dialect's mistakes are found when the dialect is loaded."""

    signature: str = "any (...)"
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


def neutral(
    signature: str, *, required: str = "", optional: str = "", pure: bool = False
) -> Callable[[Callable[[CallSite], Function]], NeutralHandler]:
    """Turns a `bind` function into the handler of the same name. Option names are separated by spaces."""

    def declare(bind: Callable[[CallSite], Function]) -> NeutralHandler:
        return NeutralHandler(bind.__name__, bind, pure, signature, tuple(required.split()), tuple(optional.split()))

    return declare


def pipe_reader(site: CallSite) -> Callable[[Scalar], str]:
    """From an argument to the name of its pipe."""
    pipes = site.dialect.pipes

    def pipe_of(argument: Scalar) -> str:
        number = known(argument, "the pipe")
        if number not in pipes:
            choices = ", ".join(f"{number} ({name})" for number, name in pipes.items())
            raise IntrinsicFault(f"{number} is not a pipe that can be used here; the pipes are {choices}")
        return pipes[number]

    return pipe_of


def known_below(argument: Scalar, limit: int, what: str) -> int:
    number = known(argument, what)
    if number >= limit:
        raise IntrinsicFault(f"{what} is {number}, but must be from 0 to {limit - 1}")
    return number


def bit_field(bits: list[int]) -> tuple[int, int]:
    """The mask and the shift of the bits `[high, low]`."""
    high, low = bits
    return (1 << high + 1) - (1 << low), low


def need_parameters(site: CallSite, count: int) -> None:
    if len(site.parameters) != count:
        raise IntrinsicFault(f"it is declared with {len(site.parameters)} parameters, but must have {count}")
