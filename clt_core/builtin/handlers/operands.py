"""What the chip-neutral handlers share: reading and checking their operands."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from clt_core.plugin import CallSite, IntrinsicFault, Scalar, known

Function = Callable[..., Any]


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
