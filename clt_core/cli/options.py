"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from clt_core.errors import InputError

Target = Annotated[str, typer.Argument(metavar="TARGET", help="A case file, or a workload's name.", show_default=False)]
Artifact = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own build of the kernel.")]
Entry = Annotated[str | None, typer.Option(metavar="SYMBOL", help="The kernel to launch.")]
Launches = Annotated[int | None, typer.Option(metavar="N", help="Launches, one after another.")]
DType = Annotated[str | None, typer.Option(metavar="TYPE", help="The element type, such as int32.")]
Profile = Annotated[str | None, typer.Option(metavar="NAME_OR_FILE", help="The ABI profile.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A parameter or a limit.")]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="The schedule.")]
Explore = Annotated[int | None, typer.Option(metavar="N", help="The most executions to spend on other timings.")]
RequireAllTimings = Annotated[bool, typer.Option("--require-all-timings", help="Make partial coverage an error.")]


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    parsed: dict[str, str] = {}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {setting}: write KEY=VALUE, such as --set mode=first")
        if parsed.setdefault(key.strip(), value) != value:
            raise InputError(f"--set gives {key.strip()} two values; keep one")
    return parsed
