"""`clt workloads`."""

from __future__ import annotations

import json
from typing import Annotated

import attrs
import typer

from clt_core.binding.catalog import CatalogRow, catalog_row
from clt_core.plugin.registry import installed
from clt_core.support.files import printable

_HASH_DIGITS = 12


def workloads(as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False) -> None:
    """List the workloads that can be run by name."""
    registry = installed()
    rows = [catalog_row(workload, registry) for workload in registry.workloads.values()]
    if as_json:
        typer.echo(json.dumps([attrs.asdict(row) for row in rows], indent=2))
    elif not rows:
        typer.echo("No workload is installed. Workloads come with the package for a chip.")
    else:
        typer.echo("\n".join(map(printable, _lines(rows))))


def _lines(rows: list[CatalogRow]) -> list[str]:
    """One table for each dialect and profile, so that no name has to be cut short."""
    header = ("workload", "entry", "blocks", "ranks", "link", "LLVM", "bundled reference")
    cells = {
        row: (
            row.name,
            row.entry or "-",
            f"{row.blocks} at {row.ranks} ranks",
            f"{row.min_ranks}-{row.max_ranks}",
            row.link,
            str(row.llvm_major or "-"),
            row.sha256[:_HASH_DIGITS],
        )
        for row in rows
    }
    widths = [max(map(len, column)) for column in zip(header, *cells.values())]
    lines = []
    for group in dict.fromkeys((row.dialect, row.profile) for row in rows):
        lines.append(f"dialect {group[0] or 'by target-cpu'}, profile {group[1] or 'none'}")
        members = [cells[row] for row in rows if (row.dialect, row.profile) == group]
        lines += ["  " + "  ".join(map(str.ljust, line, widths)).rstrip() for line in (header, *members)]
        lines.append("")
    lines.append("Each runs a bundled reference kernel, which is not the vendor's code. --artifact FILE runs your own.")
    return lines
