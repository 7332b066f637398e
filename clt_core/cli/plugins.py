"""`clt plugins`: what is installed, and which handler takes each intrinsic."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from clt_core.dialects.coverage import inventory, markdown_page, selector_rows
from clt_core.errors import InputError
from clt_core.plugin.registry import COMMAND_GROUP, DISABLE_VARIABLE, Registry, installed
from clt_core.support.files import printable

_PATTERN_COLUMN = 50


def plugins(
    as_json: Annotated[bool, typer.Option("--json", help="Print the same as JSON.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the selectors as one Markdown page.")] = False,
) -> None:
    """List the installed plugins, and each dialect's selectors with their handlers."""
    if as_json and markdown:
        raise InputError("give either --json or --markdown")
    if markdown:
        typer.echo(markdown_page(installed()), nl=False)
        return
    found = inventory(installed(), Registry(group=COMMAND_GROUP))
    typer.echo(json.dumps(found, indent=2) if as_json else "\n".join(map(printable, _lines(found))))
    if not found["dialects"]:
        typer.echo(
            "\nNo dialect is installed, so no kernel can run. Install the plugin for your chip (see the README), "
            f"and check that {DISABLE_VARIABLE} does not switch it off.",
            err=True,
        )


def _lines(found: dict[str, Any]) -> Iterator[str]:
    for distribution in found["distributions"]:
        yield f"{distribution['name']} {distribution['version']}"
        for kind, identifiers in distribution["provides"].items():
            head = f"  {kind:<13}"
            yield from textwrap.wrap(
                ", ".join(identifiers),
                100,
                initial_indent=head,
                subsequent_indent=" " * len(head),
                break_on_hyphens=False,
            )
    for dialect in found["dialects"]:
        yield from ("", f"{dialect['id']}: selectors after {dialect['intrinsic_prefix']}")
        for pattern, condition, _, handler in selector_rows(dialect):
            if len(pattern) > _PATTERN_COLUMN:
                yield f"  {pattern}"
                pattern = ""
            yield f"  {pattern:<{_PATTERN_COLUMN}}  {handler}" + (f", if {condition}" if condition else "")
