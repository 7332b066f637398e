"""The functions that profiles and cases can call in their arithmetic."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from clt_core.plugin import InputError
from clt_mc2 import quantization, tensors
from clt_mc2.routing import batches, files, generators, placement
from clt_mc2.routing.model import Routing, Shape

_KINDS = {"Routing": Routing, "Shape": Shape, "int": int, "str": str}
_PROPERTIES = ("topk", "experts", "local_experts", "most_tokens")


def _shape(ranks: int, tokens: Any, topk: Any, experts: Any, shared_experts: int = 0, shared_ranks: int = 0) -> Shape:
    def given(name: str, value: Any, least: int) -> int | None:
        if str(value).lower() == "auto":
            return None
        if type(value) is not int or value < least:
            raise InputError(f"`{name}` is {value!r}; give a whole number from {least} up, or auto")
        return value

    numbers = given("tokens", tokens, 0), given("topk", topk, 1), given("experts", experts, 1)
    return Shape(ranks, *numbers, shared_experts, shared_ranks)


def _property(routing: Routing, name: str) -> int:
    if name not in _PROPERTIES:
        raise InputError(f"a routing has no {name!r}; use one of {', '.join(_PROPERTIES)}")
    return int(getattr(routing, name))


def _tokens(routing: Routing, rank: int) -> int:
    return len(routing.batches[rank])


def _checked(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """A case may pass anything, so the arguments are held against the function's annotations."""
    signature = inspect.signature(function)

    def call(*arguments: Any) -> Any:
        try:
            given = signature.bind(*arguments).arguments
        except TypeError:
            raise InputError(f"{name} takes ({', '.join(signature.parameters)})") from None
        for key, value in given.items():
            kind = signature.parameters[key].annotation
            if not isinstance(value, _KINDS.get(kind, object)) or kind == "int" and value < 0:
                raise InputError(f"{name}: `{key}` cannot be {value!r:.60}")
        if "rank" in given and "routing" in given and given["rank"] >= given["routing"].ranks:
            raise InputError(f"{name}: the routing has no rank {given['rank']}")
        return function(*arguments)

    return call


_PLAIN: dict[str, Callable[..., Any]] = {
    "moe_shape": _shape,
    "moe_read": files.read_routing,
    "moe_loads": files.read_loads,
    "moe_uniform": generators.uniform,
    "moe_zipf": generators.zipf,
    "moe_hot": generators.hot,
    "moe_grouped": generators.grouped,
    "moe_place": placement.place,
    "moe_pad": batches.with_padding,
    "moe_never_empty": batches.never_empty,
    "moe_trim": batches.trimmed,
    "moe_mask": batches.least_mask,
    "moe_get": _property,
    "moe_tokens": _tokens,
    "moe_tensor": tensors.tensor_bytes,
    "moe_sample": quantization.sample_tokens,
}
FUNCTIONS = {name: _checked(name, function) for name, function in _PLAIN.items()}
