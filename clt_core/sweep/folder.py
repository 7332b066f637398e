"""A sweep's output folder."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from clt_core.support.files import LEDGER, replace_directory, require_folder, require_free
from clt_core.sweep.journal import Journal
from clt_core.sweep.outcome import Row
from clt_core.sweep.plot import plot_svg
from clt_core.sweep.runner import Plan
from clt_core.sweep.table import csv_text, json_text

FILES = ("sweep.csv", "sweep.json", "sweep.svg")


def open_folder(folder: Path) -> Journal:
    """Refuses now what would otherwise be refused after hours of work. Writes nothing."""
    require_folder(folder)
    if not (folder / LEDGER).exists():
        require_free(folder, FILES)
    return Journal(folder)


def write_results(folder: Path, plan: Plan, rows: Sequence[Row]) -> None:
    title = plan.target if plan.scenario is None else f"{plan.target} on {plan.scenario}"
    with replace_directory(folder, "sweep") as staging:
        for name, text in zip(FILES, (csv_text(rows), json_text(plan, rows), plot_svg(title, rows))):
            (staging / name).write_bytes(text.encode(errors="backslashreplace"))
