"""Dialects as YAML, and the chip-neutral handlers that any dialect can bind to its intrinsics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clt_core.plugin.hookspecs import hookimpl

if TYPE_CHECKING:
    from clt_core.dialects.neutral import NeutralHandler


@hookimpl
def clt_handlers() -> list[NeutralHandler]:
    from clt_core.builtin.handlers import memory, scalar, sync

    return [*scalar.HANDLERS, *sync.HANDLERS, *memory.HANDLERS]
