"""The chip-neutral handlers that any dialect can bind to its intrinsics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_core.plugin import Handler


@hookimpl
def clt_handlers() -> list[Handler]:
    from clt_core.builtin.handlers import memory, scalar, sync
    from clt_core.kits.vector_unit import vector_handlers

    return [*scalar.HANDLERS, *sync.HANDLERS, *memory.HANDLERS, *vector_handlers()]
