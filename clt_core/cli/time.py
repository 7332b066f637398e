"""`clt time`."""

from __future__ import annotations

import gc
import json
from pathlib import Path
from typing import Annotated

import typer

from clt_core.builtin.timing import options as system_options
from clt_core.cli import options
from clt_core.errors import InputError

_Target = Annotated[str, typer.Argument(metavar="TARGET", help="A case file, a workload's name, or a saved run.")]


def time(
    target: _Target,
    system: system_options.System = None,
    topology: system_options.Topology = None,
    ranks_per_leaf: system_options.RanksPerLeaf = None,
    oversubscription: system_options.Oversubscription = None,
    slow_links: system_options.SlowLinks = None,
    late_ranks: system_options.LateRanks = None,
    network_only: system_options.NetworkOnly = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the estimate, alone, as JSON.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the run and its times here.")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Of the times that the run keeps.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", min=0, help="The schedule.")] = None,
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
) -> None:
    """Estimate how long a run takes on a system, and what limits it."""
    gc.disable()  # everything made here lives until the process ends
    import attrs

    from clt_core.api import Options, perform
    from clt_core.builtin.export import time_sets
    from clt_core.builtin.timing.estimate import estimate
    from clt_core.builtin.timing.text import describe
    from clt_core.plugin.registry import installed_systems
    from clt_core.store.runs import load_run
    from clt_core.support.files import printable

    variations = topology, ranks_per_leaf, oversubscription, slow_links, late_ranks, network_only
    if (scenario := system_options.scenario_from(system, *variations)) is None:
        raise InputError(f"name a system with --system: {', '.join([*sorted(installed_systems()), 'or a YAML file'])}")
    given = Options(
        out=out, artifact=artifact, entry=entry, ranks=ranks, blocks=blocks, launches=launches, size=size, dtype=dtype,
        profile=profile, settings=options.parse_settings(settings), link=link or (), llvm_link=llvm_link,
    )  # fmt: skip
    folder = Path(target) if _is_saved_run(target) else out
    if name is not None and folder is None:
        raise InputError("--name says how a saved run keeps these times; add --out DIR")
    name = time_sets.estimate_name(name, scenario)
    if _is_saved_run(target):
        for key, value in {**given, "seed": seed}.items():
            if value not in (None, (), {}):
                option = "set" if key == "settings" else key.replace("_", "-")
                raise InputError(f"--{option}: {target} is a saved run, which cannot be changed; time its case instead")
        run = load_run(target)
    else:
        given["seed"] = seed or 0
        run = perform(target, given)
    found, actions = estimate(run, scenario)
    gc.freeze()
    lines = list(describe(found))
    try:
        if folder is not None:
            file = time_sets.store_estimate(folder, name, run, found, actions)
            lines.append(f"Wrote {file}, which report, diff and the Perfetto export show.")
    finally:  # a folder that cannot be written must not cost the answer as well
        print(json.dumps(attrs.asdict(found)) if as_json else "\n".join(map(printable, lines)))
    raise typer.Exit(0 if run.summary.ok else 1)


def _is_saved_run(target: str) -> bool:
    """A folder that merely has a workload's name is not."""
    from clt_core.plugin.registry import installed

    folder = Path(target)
    return bool(target) and folder.is_dir() and (target not in installed().workloads or any(folder.glob("summary.*")))
