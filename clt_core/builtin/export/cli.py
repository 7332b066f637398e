"""The commands `export`, `import`, `report` and `diff`."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from clt_core.builtin.export.options import choice
from clt_core.plugin import InputError, printable
from clt_core.plugin.analysis import RUN_FILES, installed_exporters, load_run

RunDirectory = Annotated[Path, typer.Argument(metavar="RUN_DIR", help="What `clt run --out` wrote.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def export_command(
    name: Annotated[str, typer.Argument(metavar="FORMAT", help="ns3-ub, chakra, goal, perfetto, or a plugin's.")],
    run_directory: RunDirectory,
    out: Annotated[Path, typer.Option(help="A directory for ns3-ub and chakra, a file for goal and perfetto.")],
    topology: Annotated[
        str | None,
        typer.Option(help="For ns3-ub: mesh (the default), switch, clos, a mapping file or a case directory."),
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="An option of the format.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Export a trace that is not complete.")] = False,
) -> None:
    """Write a run for a network simulator or a timeline viewer."""
    exporters = installed_exporters()
    exporter = exporters[choice(name, "FORMAT", exporters)]
    options: dict[str, Any] = {"force": force, "run_directory": run_directory}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {setting}: expected KEY=VALUE")
        options[key.strip().replace("-", "_")] = value
    if topology is not None:
        options["topology"] = topology
    _spare_the_run(out, run_directory)
    _wrote(out, list(exporter.export(load_run(run_directory), out, options)))


def import_command(
    name: Annotated[str, typer.Argument(metavar="FORMAT", help="ns3-ub.")],
    run_directory: RunDirectory,
    case: Annotated[Path, typer.Argument(metavar="CASE_DIR", help="The exported case, after the simulator has run.")],
    as_json: AsJson = False,
) -> None:
    """Read a simulator's log back onto a run's requests. Exits with 1 if a task never completed or ran out of order."""
    from clt_core.builtin.export import importing

    choice(name, "FORMAT", ("ns3-ub",))
    if (run_directory / "traffic.csv").exists() and not (case / "traffic.csv").exists():
        run_directory, case = case, run_directory
    result = importing.import_ns3_ub(load_run(run_directory), run_directory, case)
    _show(result, importing.describe(result), as_json)
    if result["status"] != "complete":
        raise typer.Exit(1)


def report_command(
    run_directory: RunDirectory, out: Annotated[Path, typer.Option(help="The HTML file to write.")]
) -> None:
    """Write one self-contained HTML page about a run."""
    from clt_core.builtin.export.report.page import write_report

    _spare_the_run(out, run_directory)
    _wrote(out, write_report(load_run(run_directory), out, run_directory))


def diff_command(
    first: Annotated[Path, typer.Argument(metavar="RUN_A")],
    second: Annotated[Path, typer.Argument(metavar="RUN_B")],
    as_json: AsJson = False,
) -> None:
    """Compare the requests, bytes and dependency depth of two runs."""
    from clt_core.builtin.export import diff

    result = diff.compare(load_run(first), load_run(second))
    _show(result, diff.describe(result), as_json)


def _spare_the_run(out: Path, run_directory: Path) -> None:
    """`--out run/trace.json` is a natural name for a timeline, and would cost the run its trace."""
    file = Path(os.path.realpath(out))
    if file.parent == Path(os.path.realpath(run_directory)) and file.name.removesuffix(".gz") in RUN_FILES:
        raise InputError(f"--out {out}: that name is one of the run's own files; choose another")


def _wrote(out: Path, notes: list[str]) -> None:
    print(printable(f"wrote {out}"))
    for note in notes:
        print(printable(f"note: {note}"))


def _show(result: dict[str, Any], lines: Iterable[str], as_json: bool) -> None:
    print(json.dumps(result, indent=2) if as_json else "\n".join(map(printable, lines)))
