"""`clt run` and `clt check`, which differ only by the checks and their options."""

from __future__ import annotations

import gc
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from clt_core.cli import dump, options
from clt_core.cli.progress import progress_shown


def check(
    target: options.Target,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the summary and the IRs here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary, alone, as JSON.")] = False,
    seed: options.Seed = 0,
    schedules: Annotated[int | None, typer.Option(metavar="N", help="Try this many seeds, from --seed on.")] = 1,
    explore: options.Explore = None,
    require_all_timings: options.RequireAllTimings = False,
    replay: Annotated[str | None, typer.Option(metavar="TOKEN", help="Take the timing that a finding names.")] = None,
    sarif: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the findings as SARIF.")] = None,
    artifact: options.Artifact = None,
    entry: options.Entry = None,
    ranks: Annotated[int | None, typer.Option(metavar="N", help="How many ranks.")] = None,
    blocks: Annotated[int | None, typer.Option(metavar="N", help="Blocks on each rank.")] = None,
    launches: options.Launches = None,
    size: Annotated[str | None, typer.Option(metavar="BYTES", help="The collective's size, such as 1MiB.")] = None,
    dtype: options.DType = None,
    profile: options.Profile = None,
    settings: options.Settings = None,
    link: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A further module to link.")] = None,
    llvm_link: Annotated[Path | None, typer.Option(metavar="PATH", help="Read modules with this llvm-link.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="PART", help="Write only this IR: request_flow ...")] = None,
    gzip: Annotated[bool, typer.Option("--gzip", help="Compress the IRs.")] = False,
    values: Annotated[bool, typer.Option("--values", help="Record each core's last SSA values.")] = False,
    dumps: dump.Option = None,
) -> None:
    """Run, and look for races, hazards and synchronisation faults."""
    gc.disable()  # everything made here lives until the process ends
    from clt_core.api import Options, perform
    from clt_core.cli.terminal import summary_text
    from clt_core.exploration.search import Search
    from clt_core.findings.sources import Sources, source_folders
    from clt_core.support.files import write_atomically

    given = Options(
        out=out, only=only or (), gzip=gzip, seed=seed, values=values, artifact=artifact, entry=entry, ranks=ranks,
        blocks=blocks, launches=launches, size=size, dtype=dtype, profile=profile,
        settings=options.parse_settings(settings), link=link or (), llvm_link=llvm_link, replay=replay,
    )  # fmt: skip
    wanted = dump.parse(dumps, as_json=as_json)
    search = None if schedules is None else Search(schedules, explore, require_all_timings)
    with progress_shown() as progress:
        result = perform(target, given, search, progress)
    summary = result.summary
    gc.freeze()  # or Python spends minutes at exit collecting what a large run made
    if sarif:
        from clt_core.findings.sarif import sarif_json

        write_atomically(sarif, json.dumps(sarif_json(summary, source_folders(target, artifact)), indent=1) + "\n")
    if as_json:
        from clt_core.store.summary import summary_json

        print(json.dumps(summary_json(summary)))
    else:
        print(summary_text(summary, out, colour=sys.stdout.isatty(), sources=Sources(source_folders(target, artifact))))
    for each in wanted:
        each.carry_out(result)
    raise typer.Exit(0 if summary.ok else 1)


def run(**arguments: Any) -> None:
    """Execute every rank and block, write the IRs, and print a summary."""
    check(**arguments, schedules=None)


def _without(function: Callable[..., None], *names: str) -> inspect.Signature:
    signature = inspect.signature(function, eval_str=True)
    return signature.replace(parameters=[each for each in signature.parameters.values() if each.name not in names])


run.__signature__ = _without(check, "schedules", "explore", "require_all_timings", "sarif")  # type: ignore[attr-defined]
