"""`clt inspect`: a module's entries, call graph and intrinsics."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clt_core.cli.source_options import Chip, Define, Include, Settings
from clt_core.support.files import printable
from clt_core.support.providers import install_advice

if TYPE_CHECKING:
    from clt_core.overview import Entry, Overview

_MOST_ITEMS = 40
_MOST_DETAILED_ENTRIES = 3


def inspect(
    file: Annotated[Path, typer.Argument(help="A .ll, .ll.gz or .bc file, or source with --chip.")],
    entry: Annotated[str | None, typer.Option(metavar="SYMBOL", help="Show only what this function reaches.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Do not shorten long lists.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    link: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Link this module too.")] = None,
    llvm_link: Annotated[Path | None, typer.Option(metavar="PATH", help="Read and link with this llvm-link.")] = None,
    chip: Chip = None,
    include: Include = None,
    define: Define = None,
    settings: Settings = None,
) -> None:
    """Show a module's entries, arguments, call graph and intrinsics, and what no installed dialect covers."""
    import attrs

    from clt_core.binding.kernel_file import KernelFile
    from clt_core.overview import OVERVIEW_FORMAT, OVERVIEW_VERSION, inspect_module
    from clt_core.plugin.registry import installed

    data = KernelFile(file, entry, chip, include or (), define or (), settings or ()).compiled(installed())
    overview = inspect_module(file, entry=entry, link=link or (), llvm_link=llvm_link, data=data)
    if as_json:
        header = {"format": OVERVIEW_FORMAT, "version": OVERVIEW_VERSION}
        typer.echo(json.dumps(header | attrs.asdict(overview), indent=1))
    else:
        typer.echo(printable("\n".join(_report(overview, None if everything else _MOST_ITEMS))))


def _report(overview: Overview, most: int | None) -> Iterator[str]:
    artifact, entries = overview.artifact, overview.entries
    facts = {
        "sha256": artifact.sha256,
        "triple": overview.triple or "none",
        "data layout": overview.data_layout or "none: the dialect supplies it",
        "producer": artifact.producer,
        "route": artifact.route,
        "dialect": "; ".join(dict.fromkeys(map(_dialect_of, entries))),
    }
    yield f"{artifact.name}: LLVM {artifact.format}"
    yield from (f"  {name:12}{value}" for name, value in facts.items() if value)
    if most is None or len(entries) <= _MOST_DETAILED_ENTRIES:
        yield from _section("Entries", len(entries), [line for each in entries for line in _in_detail(each)], None)
    else:
        yield from _section("Entries", len(entries), [_in_brief(each) for each in entries], most)
    graph = list(_call_tree(overview.call_graph, [each.name for each in entries]))
    yield from _section("Call graph, functions", len(overview.call_graph), graph, most)
    width = max((len(use.name) for use in overview.intrinsics[:most]), default=0)
    uses = [
        f"{use.call_sites:6}  {use.name:{width}}  {'NOT COVERED' * (use.name in overview.uncovered)}".rstrip()
        for use in overview.intrinsics
    ]
    yield from _section("Intrinsics, with their call sites", len(uses), uses, most)
    gaps = [f"{name}: {why}" for name, why in overview.uncovered.items()]
    yield from _section("Not covered by an installed dialect", len(gaps), gaps, most)
    if overview.unsupported:
        stuck = [f"{name}: {why}" for name, why in overview.unsupported.items()]
        yield from _section("Functions that cannot be executed", len(stuck), stuck, most)
    yield from (f"\n{found.severity}: {found.message}" for found in overview.diagnostics)


def _section(title: str, count: int, lines: Sequence[str], most: int | None) -> Iterator[str]:
    yield f"\n{title}: {count or 'none'}"
    yield from (f"  {line}" for line in lines[:most])
    if most is not None and len(lines) > most:
        yield f"  ... and {len(lines) - most} more lines: use --entry, --all or --json"


def _dialect_of(entry: Entry) -> str:
    if entry.needs:
        return f"none installed for {entry.target_cpu}: {install_advice(entry.needs)}"
    return " or ".join(entry.dialects) or "none installed"


def _remarks(entry: Entry) -> str:
    remarks = ["kernel"] * entry.marked_kernel
    remarks += [f"{len(entry.uncovered)} not covered"] * bool(entry.uncovered)
    remarks += ["reaches a function that cannot be executed"] * bool(entry.unsupported)
    return f"  [{'; '.join(remarks)}]" if remarks else ""


def _in_brief(entry: Entry) -> str:
    types = ", ".join(argument.type for argument in entry.arguments)
    return f"{entry.name}({types if len(types) < 60 else f'{len(entry.arguments)} arguments'}){_remarks(entry)}"


def _in_detail(entry: Entry) -> Iterator[str]:
    yield f"{entry.name} -> {entry.result}{_remarks(entry)}"
    for number, argument in enumerate(entry.arguments):
        name = "" if argument.name.isdigit() else f" {argument.name}"
        yield f"  {number:3}  {argument.type}{name}" + f" (by value, {argument.size} bytes)" * argument.by_value


def _call_tree(graph: Mapping[str, Sequence[str]], entries: Sequence[str]) -> Iterator[str]:
    """A function's callees are shown once, where it first appears."""
    shown: set[str] = set()
    for root in (*entries, *graph):
        pending = [] if root in shown else [(root, 0)]
        while pending:
            name, depth = pending.pop()
            yield "  " * min(depth, 40) + name + " ..." * (name in shown and bool(graph[name]))
            if name not in shown:
                shown.add(name)
                pending += [(callee, depth + 1) for callee in reversed(graph[name])]
