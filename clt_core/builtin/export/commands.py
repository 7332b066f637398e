"""Registers the commands that work on a saved run. `clt --help` imports this, so it imports next to nothing."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Iterable
from typing import Any

from clt_core.plugin import Command, hookimpl

_COMMANDS = {
    "export": "Write a run for a network simulator or a timeline viewer.",
    "import": "Read a simulator's log back onto a run's requests.",
    "report": "Write one self-contained HTML page about a run.",
    "diff": "Compare the requests, bytes, dependency depth and times of two runs.",
}


@hookimpl
def clt_commands() -> Iterable[Command]:
    return [Command(name, text, functools.partial(_load, name)) for name, text in _COMMANDS.items()]


def _load(name: str) -> Any:
    return getattr(importlib.import_module("clt_core.builtin.export.cli"), f"{name}_command")
