"""A sweep's one table: for the terminal, as CSV and as JSON."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

import attrs

from clt_core.support.files import printable
from clt_core.sweep.grid import Point
from clt_core.sweep.outcome import ESTIMATED, Outcome, Row
from clt_core.sweep.runner import Plan

FORMAT, VERSION = "clt.sweep", 1

_FORMULA_STARTS = ("=", "+", "-", "@")
_TRAFFIC = ("actions", "requests", "payload", "control", "warnings", "seconds")
_TIMES = ("time (us)", "algbw (GB/s)", "busbw (GB/s)", "limited by", "requests", "warnings")
_LONGEST_REASON = 400


def bytes_text(size: int) -> str:
    """Exact, so that it can be typed back: 1536 is 1.5KiB, and 1537 is 1537."""
    for unit, scale in (("TiB", 1 << 40), ("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size >= scale and size * 4 % scale == 0:
            return f"{size / scale:.12g}{unit}"
    return str(size)


def point_text(point: Point) -> str:
    counts = {"rank": point.ranks, "block": point.blocks}
    parts = [f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count is not None]
    if point.size is not None:
        size = bytes_text(point.size)
        parts.append(size + " bytes" * size.isdigit())
    return ", ".join(parts)


def result_text(row: Row) -> str:
    outcome = row.outcome
    if outcome.status != "complete":
        return outcome.status.replace("_", " ")
    if outcome.ok:
        covered = {"all": ", all timings", "partial": ", some timings"}.get(outcome.coverage or "", "")
        return ("proved" if outcome.verdict == "proved" else "complete") + covered
    return "wrong" if outcome.verdict == "wrong" else "errors"


def is_timed(rows: Sequence[Row]) -> bool:
    return any(row.outcome.time_us is not None for row in rows)


def _records(rows: Sequence[Row]) -> list[dict[str, Any]]:
    unused = () if is_timed(rows) else ESTIMATED
    return [
        attrs.asdict(row.bound) | attrs.asdict(row.outcome, filter=lambda field, _: field.name not in unused)
        for row in rows
    ]


def json_text(plan: Plan, rows: Sequence[Row]) -> str:
    options = attrs.asdict(plan.overrides, filter=lambda _, value: value not in (None, (), {}))
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": plan.target,
        "overrides": options,
        "seed": plan.seed,
        "schedules": plan.search and plan.search.schedules,
        "explore": plan.search and plan.search.explore,
        "system": plan.scenario and str(plan.scenario),
        "software": plan.software,
        "rows": [record | {"resumed": row.resumed} for row, record in zip(rows, _records(rows))],
    }
    return json.dumps(document, default=str) + "\n"


def csv_text(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    records = _records(rows)
    writer.writerow(records[0])
    writer.writerows(map(_cell, record.values()) for record in records)
    return text.getvalue()


def _cell(value: object) -> object:
    """Reasons quote names from the kernel and the case, which a spreadsheet must not take for a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple | list):
        value = ". ".join(value)
    if not isinstance(value, str):
        return value
    first, *rest = printable(" ".join(value.split())).split(";")
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    return ";".join("'" * part.lstrip(' "').startswith(_FORMULA_STARTS) + part for part in (first, *rest))


def terminal_text(rows: Sequence[Row]) -> str:
    notes: dict[str, int] = {}
    timed = is_timed(rows)
    headings = ["ranks", "blocks", "size", "result", *(_TIMES if timed else _TRAFFIC)]
    table = [headings]
    for row in rows:
        point, outcome, result = row.bound, row.outcome, result_text(row)
        if outcome.reason:
            result += f" [{notes.setdefault(outcome.reason, len(notes) + 1)}]"
        table.append(
            [
                *(str(count or "-") for count in (point.ranks, point.blocks)),
                "-" if point.size is None else bytes_text(point.size),
                result,
                *map(_figure, _figures(outcome, timed)),
            ]
        )
    widths = [max(map(len, column)) for column in zip(*table)]
    aligns = [str.ljust if heading in ("result", "limited by") else str.rjust for heading in headings]
    lines = ["  ".join(align(cell, width) for align, cell, width in zip(aligns, line, widths)) for line in table]
    lines += [""] * bool(notes)
    for reason, number in notes.items():
        words = " ".join(reason.split())
        lines.append(f"[{number}] {printable(words[:_LONGEST_REASON])}" + " ..." * (len(words) > _LONGEST_REASON))
    lines += [printable(f"note: {note}") for note in dict.fromkeys(n for row in rows for n in row.outcome.notes)]
    return "\n".join(lines)


def _figures(outcome: Outcome, timed: bool) -> tuple[object, ...]:
    if timed:
        estimated = outcome.time_us, outcome.algbw_gb_per_s, outcome.busbw_gb_per_s, outcome.limit
        return *estimated, outcome.requests, outcome.warnings
    traffic = outcome.actions, outcome.requests, outcome.payload_bytes, outcome.control_bytes
    return *traffic, outcome.warnings, outcome.seconds


def _figure(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return str(value or "-")
