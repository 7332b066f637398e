"""`clt sweep`."""

from __future__ import annotations

import contextlib
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clt_core.builtin.timing import options as system_options
from clt_core.cli import options
from clt_core.errors import InputError

if TYPE_CHECKING:
    from clt_core.sweep.outcome import Row
    from clt_core.sweep.runner import Pool

_LONGEST_TIMEOUT = 10**9


def sweep(
    target: options.Target,
    size: Annotated[
        list[str] | None, typer.Option("--size", "--sizes", metavar="LIST", help="Such as 4KiB,1MiB or 1KiB..1MiB:x4.")
    ] = None,
    ranks: Annotated[list[str] | None, typer.Option(metavar="LIST", help="Such as 2,6 or 2..64 or 2..8:+1.")] = None,
    blocks: Annotated[list[str] | None, typer.Option(metavar="LIST", help="Blocks on each rank, likewise.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the table and plot here, and resume.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the table, alone, as JSON.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Also look for races and hazards.")] = False,
    schedules: Annotated[int | None, typer.Option(metavar="N", min=1, help="Check this many seeds of a point.")] = None,
    explore: options.Explore = None,
    require_all_timings: options.RequireAllTimings = False,
    system: system_options.System = None,
    topology: system_options.Topology = None,
    ranks_per_leaf: system_options.RanksPerLeaf = None,
    oversubscription: system_options.Oversubscription = None,
    slow_links: system_options.SlowLinks = None,
    late_ranks: system_options.LateRanks = None,
    network_only: system_options.NetworkOnly = False,
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", metavar="N", min=1, help="Default: every core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Give up on a point after this.")] = None,
    seed: options.Seed = 0,
    artifact: options.Artifact = None,
    entry: options.Entry = None,
    launches: options.Launches = None,
    dtype: options.DType = None,
    profile: options.Profile = None,
    settings: options.Settings = None,
    link: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A further module to link.")] = None,
    llvm_link: Annotated[Path | None, typer.Option(metavar="PATH", help="Read modules with this llvm-link.")] = None,
) -> None:
    """Run every combination of sizes, rank counts and block counts; print one table.

    A LIST holds values and ranges, with commas between. A..B doubles, A..B:x4 multiplies by 4, A..B:+4 adds 4.
    """
    from clt_core.binding.bind import Overrides
    from clt_core.exploration.search import Search
    from clt_core.sweep import folder, table
    from clt_core.sweep.grid import grid
    from clt_core.sweep.jobs import installed_software
    from clt_core.sweep.journal import Journal
    from clt_core.sweep.runner import Plan, Runner

    if timeout is not None and (math.isnan(timeout) or not 0 < timeout < _LONGEST_TIMEOUT):
        raise InputError(f"--timeout {timeout:g}: give a number of seconds above 0, or leave it out for no limit")
    points = grid(ranks or (), blocks or (), size or ())
    overrides = Overrides(
        artifact=artifact, entry=entry, launches=launches, dtype=dtype, profile=profile,
        settings=options.parse_settings(settings), link=tuple(link or ()), llvm_link=llvm_link,
    )  # fmt: skip
    is_check = check or schedules or explore is not None or require_all_timings
    search = Search(schedules or 1, explore, require_all_timings) if is_check else None
    variations = topology, ranks_per_leaf, oversubscription, slow_links, late_ranks, network_only
    scenario = system_options.scenario_from(system, *variations)
    plan = Plan(target, overrides, seed, search, timeout, installed_software(), scenario)
    journal = folder.open_folder(out) if out else Journal(None)
    progress = _Progress(len(points))
    try:
        with contextlib.closing(_pool(scheduler, jobs, plan.software)) as pool:
            rows = Runner(plan, pool, journal, progress.show).run(points)
    except KeyboardInterrupt:
        advice = "the same command resumes" if out else "with --out DIR, a sweep can resume"
        _say(f"clt: interrupted after {progress.count} of {len(points)} points; {advice}")
        raise typer.Exit(130) from None
    if all(row.outcome.status == "bad_input" for row in rows):
        raise InputError(rows[0].outcome.reason + f"\nNone of the {len(rows)} points could run." * (len(rows) > 1))
    try:
        if out:
            folder.write_results(out, plan, rows)
    finally:  # a full disk must not cost the table as well
        sys.stdout.write(table.json_text(plan, rows) if as_json else table.terminal_text(rows) + "\n")
    failures, resumed = sum(not row.outcome.ok for row in rows), sum(row.resumed for row in rows)
    tally = f"{len(rows) - failures} of {len(rows)} points passed" + f", {resumed} from the journal" * bool(resumed)
    files = f"Wrote {', '.join(folder.FILES)} in {out}" if out else "Add --out DIR for a CSV file and a plot."
    sys.stdout.flush()
    if scenario is not None:
        _say(f"Times are estimates on {scenario}, not measurements. {scenario.accuracy}".rstrip())
    _say(f"{tally}. {files}")
    raise typer.Exit(1 if failures else 0)


def _pool(scheduler: str | None, jobs: int | None, software: dict[str, str]) -> Pool:
    from clt_core.sweep.cluster import ClusterPool
    from clt_core.sweep.processes import LocalPool

    if scheduler is None:
        return LocalPool(jobs)
    if not scheduler.strip():
        raise InputError("--scheduler is empty; give a running Dask scheduler as tcp://HOST:PORT")
    return ClusterPool(scheduler, jobs, software, _say)


def _say(message: str) -> None:
    from clt_core.support.files import printable

    print(printable(message), file=sys.stderr, flush=True)


class _Progress:
    """A line for each point that was run; the others take no time."""

    def __init__(self, total: int) -> None:
        self._total = total
        self.count = 0

    def show(self, row: Row) -> None:
        from clt_core.sweep.table import point_text, result_text

        self.count += 1
        if not row.resumed and row.outcome.status != "bad_input":
            _say(f"[{self.count}/{self._total}] {point_text(row.bound)}: {result_text(row)}")
