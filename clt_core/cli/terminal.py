"""A run's summary, for a person."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path

from clt_core.findings.sources import Sources
from clt_core.findings.wording import coverage, describe, open_timings
from clt_core.ir.run import Figure, Summary, Traffic
from clt_core.support.files import printable

_WIDEST_MATRIX = 16
_RED, _GREEN, _YELLOW = 31, 32, 33


def summary_text(summary: Summary, out: Path | None, *, colour: bool = False, sources: Sources | None = None) -> str:
    colour = colour and not os.environ.get("NO_COLOR")

    def paint(text: str, code: int) -> str:
        return f"\x1b[1;{code}m{printable(text)}\x1b[0m" if colour else printable(text)

    origin = "bundled reference kernel" if summary.artifact.origin == "reference" else "your artifact"
    route = "" if summary.artifact.route == "supplied" else ", built by a stock compiler"
    launches = f", {summary.launches} launches" if summary.launches > 1 else ""
    # A core that faults has not counted its last stretch.
    instructions = "" if summary.status == "fault" else f", {summary.instructions:,} instructions"
    actions = sum(summary.actions.values())
    lines = [
        paint(_headline(summary), _GREEN if summary.ok else _RED),
        printable(f"{summary.case}: {summary.artifact.name} ({origin}{route}) on {summary.dialect}"),
        f"{_count(summary.ranks, 'rank')}{launches}{instructions}, {actions:,} actions",
        "",
        *_traffic_lines(summary),
        *[""] * bool(summary.figures),
        *map(_figure_line, summary.figures),
    ]
    for found in summary.diagnostics:
        first, _, rest = describe(found, sources).partition("\n")
        shade = _RED if found.severity == "error" and found.suppressed is None else _YELLOW
        lines += ["", paint(first, shade), *([printable(rest)] if rest else [])]
    lines.append("")
    if summary.timings and summary.timings.open:
        lines += [printable(line) for line in open_timings(summary.timings)]
        lines += ["--explore N allows more executions; fewer ranks and blocks need fewer."] * summary.ok + [""]
    if any(not frame.source for found in summary.diagnostics for place in found.places for frame in place.stack):
        lines.append("IR lines count in static_kernel.ll, which --out writes; compile with -g for source lines.")
    if summary.assumptions:
        lines.append(printable("Assumed: " + ", ".join(assumed.name for assumed in summary.assumptions)))
    lines.append(printable(f"Wrote {out}") if out else "Add --out DIR to keep the trace and the request flow.")
    return "\n".join(lines)


def _headline(summary: Summary) -> str:
    result = summary.collective
    verdict = f"{result.name} {result.verdict}" if result.name else "no collective expected"
    errors = sum(found.severity == "error" and found.suppressed is None for found in summary.diagnostics)
    clean = f"no race or hazard found {coverage(summary.timings)}" if summary.checked else ""
    findings = _count(errors, "error") if errors else clean
    return ", ".join(filter(None, (f"{summary.status.capitalize()}: {verdict}", findings)))


def _traffic_lines(summary: Summary) -> list[str]:
    if not summary.traffic:
        return ["No traffic between ranks."]
    totals: Counter[tuple[str, str, str]] = Counter()
    requests: Counter[tuple[str, str, str]] = Counter()
    for row in summary.traffic:
        totals[row.role, row.transport, row.verb] += row.bytes
        requests[row.role, row.transport, row.verb] += row.requests
    table = [["role", "request", "count", "bytes"]] + [
        [role, f"{transport} {verb}", f"{requests[role, transport, verb]:,}", size_text(size)]
        for (role, transport, verb), size in sorted(totals.items(), key=lambda item: (item[0][0] != "payload", item[0]))
    ]
    payload = [row for row in summary.traffic if row.role == "payload"]
    return [
        *_by_rank(payload or list(summary.traffic), summary.ranks, "Payload" if payload else "Bytes"),
        "",
        *_aligned(table, 2),
    ]


def _figure_line(figure: Figure) -> str:
    values = figure.values or (0,)
    low, high, mean = (f"{value:,.6g}" for value in (min(values), max(values), sum(values) / len(values)))
    most = f"{low} to {high} {figure.unit}, mean {mean}, most on {figure.label} {values.index(max(values))}"
    spread = f"{low} {figure.unit}" if low == high else most
    return printable(f"{figure.title}: {spread}" + f"; {figure.note}" * bool(figure.note))


def _by_rank(rows: list[Traffic], ranks: int, what: str) -> list[str]:
    pairs: Counter[tuple[int, int]] = Counter()
    for row in rows:
        pairs[(row.peer, row.rank) if row.verb == "read" else (row.rank, row.peer)] += row.bytes
    if ranks > _WIDEST_MATRIX:
        low, high = size_text(min(pairs.values())), size_text(max(pairs.values()))
        spread = low if low == high else f"{low} to {high}"
        return [f"{what}: {spread} on each of {len(pairs):,} ordered pairs. `clt report` draws them all."]
    table = [["", *(f"to {peer}" for peer in range(ranks))]] + [
        [f"from {rank}", *(size_text(pairs[rank, peer]) if pairs[rank, peer] else "-" for peer in range(ranks))]
        for rank in range(ranks)
    ]
    return [f"{what}, by the way the data travels:", *_aligned(table, 1)]


def _aligned(table: list[list[str]], left: int) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table)]
    return [
        "  ".join(
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths))
        )
        for row in table
    ]


def size_text(size: float) -> str:
    for unit in ("B", "KiB", "MiB", "GiB"):
        if size < 1024 or unit == "GiB":
            break
        size /= 1024
    return f"{size:.4g} {unit}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
