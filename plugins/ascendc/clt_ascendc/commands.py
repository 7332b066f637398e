"""Subcommands of `clt`."""

from __future__ import annotations

from collections.abc import Iterable

from clt_core.plugin import Command, hookimpl


def _load() -> object:
    from clt_ascendc.compile_command import compile_command

    return compile_command


@hookimpl
def clt_commands() -> Iterable[Command]:
    return [Command("compile", "Compile Ascend C to LLVM IR with a stock clang.", _load)]
