"""Between the values of a case and a routing."""

from __future__ import annotations

from typing import Any

from clt_core.plugin import InputError
from clt_mc2.routing.model import Routing, Shape

_PROPERTIES = ("topk", "experts", "local_experts", "most_tokens")


def shape_of(ranks: int, tokens: Any, topk: Any, experts: Any, shared_experts: int = 0, shared_ranks: int = 0) -> Shape:
    def given(name: str, value: Any, least: int) -> int | None:
        if str(value).lower() == "auto":
            return None
        if type(value) is not int or value < least:
            raise InputError(f"`{name}` is {value!r}; give a whole number from {least} up, or auto")
        return value

    numbers = given("tokens", tokens, 0), given("topk", topk, 1), given("experts", experts, 1)
    return Shape(ranks, *numbers, shared_experts, shared_ranks)


def property_of(routing: Routing, name: str) -> int:
    if name not in _PROPERTIES:
        raise InputError(f"a routing has no {name!r}; use one of {', '.join(_PROPERTIES)}")
    return int(getattr(routing, name))


def tokens_of(routing: Routing, rank: int) -> int:
    return len(routing.batches[rank])
