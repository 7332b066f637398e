"""Handlers for a vector unit that works from the local buffer to the local buffer, by repeats, strides and a mask.

A dialect's `vector_unit` says where its config words keep each field, and which registers hold the mask.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

from clt_core.plugin.device import CallSite, Handler

_MODULES = {
    "elementwise": "elementwise",
    "library": "library",
    "choices": "compare select compress",
    "reductions": "reduce reduce_all reduce_axis scan",
    "gathers": "index broadcast gather scatter",
    "transposes": "rearrange interleave set_addresses transpose_blocks",
    "sorting": "sort sort_keys merge",
    "results": "get_result set_result load_result store_result set_control order",
}


def _handler(module: str, name: str) -> Handler:
    def bind(site: CallSite) -> Callable[..., Any]:
        # Imported only now: numpy is slow to load, and many kernels do no vector work.
        function: Callable[..., Any] = getattr(importlib.import_module(f"{__name__}.{module}"), f"bind_{name}")(site)
        return function

    return Handler(f"vector_{name}", bind)


def vector_handlers() -> list[Handler]:
    return [_handler(module, name) for module, names in _MODULES.items() for name in names.split()]
