"""The chip-neutral handlers that any dialect can bind to its intrinsics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clt_core.plugin import hookimpl, vector_handlers

if TYPE_CHECKING:
    from clt_core.plugin import Handler


@hookimpl
def clt_handlers() -> list[Handler]:
    from clt_core.builtin.handlers import memory, scalar, sync

    return [*scalar.HANDLERS, *sync.HANDLERS, *memory.HANDLERS, *vector_handlers()]
