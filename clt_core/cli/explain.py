"""`clt explain`: what a diagnostic code means."""

from __future__ import annotations

import difflib
from typing import Annotated

import typer

from clt_core.errors import InputError
from clt_core.findings.catalogue import core_codes, explanations, headline, markdown_page
from clt_core.plugin.registry import installed


def explain(
    code: Annotated[str | None, typer.Argument(help="A code such as data_race. Leave it out to list them all.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print every code as one Markdown page.")] = False,
) -> None:
    """Say what a diagnostic code means and how to mend it."""
    if markdown:
        if code is not None:
            raise InputError("--markdown prints every code; leave out either it or the code")
        typer.echo(markdown_page(installed()), nl=False)
        return
    known = explanations(installed())
    if code is None:
        width = max(map(len, known))
        typer.echo("\n".join(f"{name:{width}}  {headline(text)}" for name, text in known.items()))
        return
    name = code.strip().lower().replace("-", "_")
    if name not in known:
        close = [other for other in known if name and name in other] or difflib.get_close_matches(name, known)
        guess = f" Did you mean {' or '.join(close[:3])}?" if close else ""
        raise InputError(f"there is no diagnostic code {code!r}.{guess} `clt explain` lists them all.")
    severity = f" ({core_codes()[name].severity})" if name in core_codes() else ""
    typer.echo(f"{name}{severity}\n\n{known[name]}")
