"""Subcommands of `clt`."""

from __future__ import annotations

from clt_core.plugin import Command, hookimpl


def _ctp() -> object:
    from clt_c310_ctp.extract_command import app

    return app


@hookimpl
def clt_commands() -> list[Command]:
    return [Command("ctp", "Extract the CTP transactions of a C310 kernel, with their evidence.", _ctp)]
