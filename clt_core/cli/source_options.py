"""The options of the commands that take a kernel's source with no case."""

from pathlib import Path
from typing import Annotated

import typer

Chip = Annotated[
    str | None,
    typer.Option("--chip", "--dialect", metavar="NAME", help="For source: a chip such as 910B, or a dialect's id."),
]
Include = Annotated[list[Path] | None, typer.Option("-I", metavar="DIR", help="For source: search here for headers.")]
Define = Annotated[list[str] | None, typer.Option("-D", metavar="NAME[=VALUE]", help="For source: define a macro.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="compile.KEY=VALUE", help="For source: another compile option.")
]
