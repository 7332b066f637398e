"""The functions that profiles and cases can call in their arithmetic."""

from __future__ import annotations

import inspect
import pkgutil
from typing import Any

from clt_core.plugin import InputError
from clt_mc2.routing.model import Routing, Shape

# Each is imported when it is first called, since every command loads this table and some need numpy.
FUNCTIONS = {
    "moe_shape": "routing.values:shape_of",
    "moe_read": "routing.files:read_routing",
    "moe_loads": "routing.files:read_loads",
    "moe_uniform": "routing.generators:uniform",
    "moe_zipf": "routing.generators:zipf",
    "moe_hot": "routing.generators:hot",
    "moe_grouped": "routing.generators:grouped",
    "moe_place": "routing.placement:place",
    "moe_pad": "routing.batches:with_padding",
    "moe_never_empty": "routing.batches:never_empty",
    "moe_trim": "routing.batches:trimmed",
    "moe_mask": "routing.batches:least_mask",
    "moe_get": "routing.values:property_of",
    "moe_tokens": "routing.values:tokens_of",
    "moe_tensor": "tensors:tensor_bytes",
    "moe_sample": "quantization:sample_tokens",
}
_KINDS = {"Routing": Routing, "Shape": Shape, "int": int, "str": str}


def call(name: str, *arguments: Any) -> Any:
    """A case may pass anything, so the arguments are held against the function's annotations."""
    function = pkgutil.resolve_name(f"clt_mc2.{FUNCTIONS[name]}")
    signature = inspect.signature(function)
    try:
        given = signature.bind(*arguments).arguments
    except TypeError:
        raise InputError(f"{name} takes ({', '.join(signature.parameters)})") from None
    for key, value in given.items():
        kind = signature.parameters[key].annotation
        if not isinstance(value, _KINDS.get(kind, object)) or kind == "int" and given[key] < 0:
            raise InputError(f"{name}: `{key}` cannot be {value!r:.60}")
    if "rank" in given and "routing" in given and given["rank"] >= given["routing"].ranks:
        raise InputError(f"{name}: the routing has no rank {given['rank']}")
    return function(*arguments)
