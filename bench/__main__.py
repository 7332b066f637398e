"""Measures CLT against its speed and memory targets, and prints a Markdown table.

Every figure comes from a fresh process, whose CPU time, wall time and peak memory stand beside it. Times are the best
of --repeats, but whole commands take turns with the release c822568, which is installed under build/ unless
CLT_BENCH_RELEASE names an interpreter that has it; their times are means. Scaling and move cost are CPU time and
allocated bytes of the engine alone. A missed target does not change the exit status; a command that fails does.
"""

from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from bench.figures import Figure, Setting
from bench.processes import Failed
from bench.rows import LARGE_ROWS, ROWS


def _line(figure: Figure, quick: bool) -> str:
    cost = figure.cost
    spent = (
        [f"{cost.cpu_seconds:.2f}", f"{cost.wall_seconds:.2f}".replace("nan", ""), f"{cost.peak_bytes >> 20}"]
        if cost
        else [""] * 3
    )
    met = "" if quick or figure.met is None else "yes" if figure.met else "NO"
    return "| " + " | ".join([figure.work, figure.measured, figure.target, met, *spent]) + " |"


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"only these: {', '.join(ROWS | LARGE_ROWS)}")
    parser.add_argument("--large", action="store_true", help=f"allow {', '.join(LARGE_ROWS)}, which take minutes")
    parser.add_argument("--quick", action="store_true", help="tiny runs, only to see that the rows work")
    parser.add_argument("--repeats", type=int, help="default 3, or 1 with --quick")
    options = parser.parse_args()
    if options.repeats is not None and options.repeats < 1:
        parser.error("--repeats must be 1 or more")
    allowed = ROWS | LARGE_ROWS if options.large else ROWS
    for name in options.rows:
        if name not in allowed:
            parser.error(f"{name} needs --large" if name in LARGE_ROWS else f"there is no row {name!r}; see --help")
    options.rows = {name: allowed[name] for name in options.rows or allowed}
    return options


def main() -> int:
    options = _options()
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"{machine}, Python {platform.python_version()}" + ", reduced scale" * options.quick)
    print("\n| Work | Measured | Target | Met | CPU s | Wall s | Peak MiB |\n|---|---|---|---|--:|--:|--:|", flush=True)
    status = 0
    for name, row in options.rows.items():
        with tempfile.TemporaryDirectory(prefix="clt-bench-") as folder:
            os.environ["CLT_CACHE_DIR"] = str(Path(folder, "cache"))
            try:
                for figure in row(Setting(Path(folder), options.repeats or (1 if options.quick else 3), options.quick)):
                    print(_line(figure, options.quick), flush=True)
            except Failed as failure:
                print(_line(Figure(name, "failed"), options.quick), flush=True)
                print(failure, file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
