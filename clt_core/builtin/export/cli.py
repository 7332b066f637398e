"""The commands `export`, `import`, `report` and `diff`."""

import json
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from clt_core.builtin.timing import options as system_options
from clt_core.plugin import InputError, printable
from clt_core.plugin.analysis import RUN_FILES, installed_exporters, load_run

RunDirectory = Annotated[Path, typer.Argument(metavar="RUN_DIR", help="What `clt run --out` wrote.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Times = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which of the run's times to draw, or logical. Default: the newest.")
]


def export_command(
    name: Annotated[str, typer.Argument(metavar="FORMAT", help="ns3-ub, chakra, goal, perfetto, or a plugin's.")],
    run_directory: RunDirectory,
    out: Annotated[Path, typer.Option(help="A directory for ns3-ub and chakra, a file for goal and perfetto.")],
    topology: Annotated[
        str | None,
        typer.Option(help="mesh, switch or clos. For ns3-ub without --system, also a mapping file or a case."),
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="An option of the format.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Export a trace that is not complete.")] = False,
    system: system_options.System = None,
    ranks_per_leaf: system_options.RanksPerLeaf = None,
    oversubscription: system_options.Oversubscription = None,
    slow_links: system_options.SlowLinks = None,
    late_ranks: system_options.LateRanks = None,
    network_only: system_options.NetworkOnly = False,
    times: Times = None,
) -> None:
    """Write a run for a network simulator or a timeline viewer."""
    exporters = installed_exporters()
    exporter = exporters[_format(name, exporters)]
    options: dict[str, Any] = {"force": force, "run_directory": run_directory}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: expected KEY=VALUE")
        options[key.strip().replace("-", "_")] = value
    shape = None if system is None else topology
    variations = ranks_per_leaf, oversubscription, slow_links, late_ranks, network_only
    scenario = system_options.scenario_from(system, shape, *variations)
    given = {"system": scenario, "topology": None if scenario else topology, "times": times}
    options |= {key: value for key, value in given.items() if value is not None}
    _spare_the_run(out, run_directory)
    _wrote(out, list(exporter.export(load_run(run_directory), out, options)))


def import_command(
    name: Annotated[str, typer.Argument(metavar="FORMAT", help="ns3-ub.")],
    run_directory: RunDirectory,
    case: Annotated[Path, typer.Argument(metavar="CASE_DIR", help="The exported case, after the simulator has run.")],
    times_name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The name under which the run keeps these times.")
    ] = "ns3-ub",
    as_json: AsJson = False,
) -> None:
    """Read a simulator's log back onto a run's requests. Exits with 1 if a task never completed or ran out of order."""
    from clt_core.builtin.export import importing, time_sets

    _format(name, ("ns3-ub",))
    time_sets.checked_name(times_name)
    if (run_directory / "traffic.csv").exists() and not (case / "traffic.csv").exists():
        run_directory, case = case, run_directory
    result = importing.import_ns3_ub(load_run(run_directory), run_directory, case, times_name)
    _show(result, importing.describe(result), as_json)
    if result["status"] != "complete":
        raise typer.Exit(1)


def report_command(
    run_directory: RunDirectory,
    out: Annotated[Path, typer.Option(help="The HTML file to write.")],
    system: system_options.System = None,
    topology: system_options.Topology = None,
    times: Times = None,
    source: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Where the kernel's source is, if not below this folder.")
    ] = None,
) -> None:
    """Write one self-contained HTML page about a run."""
    from clt_core.builtin.export.report.page import write_report

    _spare_the_run(out, run_directory)
    scenario = system_options.scenario_from(system, topology)
    _wrote(out, write_report(load_run(run_directory), out, run_directory, scenario, times, source or ()))


def diff_command(
    first: Annotated[Path, typer.Argument(metavar="RUN_A")],
    second: Annotated[Path, typer.Argument(metavar="RUN_B")],
    as_json: AsJson = False,
    system: system_options.System = None,
    topology: system_options.Topology = None,
) -> None:
    """Compare the requests, bytes, dependency depth and times of two runs."""
    from clt_core.builtin.export import diff, time_sets

    scenario = system_options.scenario_from(system, topology)
    runs = load_run(first), load_run(second)
    times = [time_sets.available(run, folder, scenario)[0] for run, folder in zip(runs, (first, second))]
    result = diff.compare(*runs, *times)
    _show(result, diff.describe(result), as_json)


def _format(name: str, known: Collection[str]) -> str:
    for each in known:
        if each.lower() == name.strip().lower():
            return each
    raise InputError(f"FORMAT: expected one of {', '.join(known)}, found {name!r}")


def _spare_the_run(out: Path, run_directory: Path) -> None:
    """`--out run/trace.json` is a natural name for a timeline, and would cost the run its trace."""
    file = Path(os.path.realpath(out))
    folder = Path(os.path.realpath(run_directory))
    is_own = file.parent == folder and file.name.removesuffix(".gz") in {*RUN_FILES, "simulated_times.json"}
    if is_own or (file.parent == folder / "times" and file.suffix == ".json"):
        raise InputError(f"--out {out}: that name is one of the run's own files; choose another")


def _wrote(out: Path, notes: list[str]) -> None:
    print(printable(f"wrote {out}"))
    for note in notes:
        print(printable(f"note: {note}"))


def _show(result: dict[str, Any], lines: Iterable[str], as_json: bool) -> None:
    print(json.dumps(result, indent=2) if as_json else "\n".join(map(printable, lines)))
