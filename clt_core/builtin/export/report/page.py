"""Builds the page. Text goes through `_tag`, which escapes it, and the page's policy lets only our own script run."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import string
from collections import Counter
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from clt_core.builtin.export import times
from clt_core.builtin.export.report.charts import heat_maps, timeline_data
from clt_core.builtin.export.timeline import lay_out
from clt_core.plugin import Diagnostic, Place, Run, printable, write_atomically
from clt_core.plugin.analysis import Graph, Summary, coverage, open_timings

_PLACES_SHOWN = 8
_UNITS = ("B", "KiB", "MiB", "GiB", "TiB", "PiB")


class _Markup(str):
    """HTML that `_tag` made, and so need not be escaped again."""


def write_report(run: Run, out: Path, run_directory: Path | None = None) -> list[str]:
    summary, graph = run.summary, Graph(run.request_flow)
    simulated, notes = times.load(run_directory, graph)
    timeline = lay_out(run.trace, graph, simulated)
    drawing, thinning = timeline_data(run.trace, timeline)
    notes += thinning
    metrics = None if simulated is None else times.metrics(run, graph, times.node_times(graph, simulated))
    data = {"ranks": summary.ranks, "heat": heat_maps(summary.traffic), "timeline": drawing}
    findings = _tag("section", _tag("h2", "Findings"), _findings(summary))  # they go first if the run failed
    script = _asset("charts.js")
    page = string.Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        title=_tag("title", f"{summary.case}: CLT report"),
        header=_header(summary),
        figures=_figures(summary, graph, metrics),
        sizes=_sizes(graph),
        clock=_tag("p", " ".join([timeline.meaning, *notes]), kind="quiet"),
        errors="" if summary.ok else findings,
        findings=findings if summary.ok else "",
        assumptions=_assumptions(summary),
    )
    write_atomically(out, page)
    return notes


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _tag(name: str, *children: str, kind: str = "", style: str = "") -> _Markup:
    attributes = "".join(f' {key}="{html.escape(text)}"' for key, text in (("class", kind), ("style", style)) if text)
    body = "".join(child if isinstance(child, _Markup) else html.escape(printable(child)) for child in children)
    return _Markup(f"<{name}{attributes}>{body}</{name}>")


def _header(summary: Summary) -> _Markup:
    verdict, artifact = summary.collective.verdict, summary.artifact
    errors = sum(found.severity == "error" and found.suppressed is None for found in summary.diagnostics)
    is_covered = summary.ok and summary.timings is not None and not summary.timings.open
    ordering = (
        f"checked {coverage(summary.timings)}" if summary.checked else "ordering not checked",
        "good" * is_covered,
    )
    result = (f"{summary.collective.name or 'result'} {verdict}", {"proved": "good", "wrong": "bad"}.get(verdict, ""))
    badges = [
        (f"{result[0]} for this schedule only", "") if verdict == "proved" and errors else result,
        (summary.status, "good" if summary.status == "complete" else "bad"),
        *([(f"{errors} error{'s' * (errors > 1)}", "bad")] if errors else []),
        ordering,
    ]
    origin = ", a CLT reference kernel" if artifact.origin == "reference" else ""
    about = (
        f"{artifact.name} (sha256 {artifact.sha256[:12]}{origin}) on {summary.dialect}; {summary.ranks} ranks, "
        f"{summary.launches} launch{'es' * (summary.launches != 1)}, seed {summary.seed}"
    )
    title = _tag("div", _tag("h1", summary.case), *(_tag("span", text, kind=f"badge {tone}") for text, tone in badges))
    return _tag("header", title, _tag("p", about, kind="quiet"))


def _figures(summary: Summary, graph: Graph, metrics: times.Metrics | None) -> _Markup:
    payload = sum(row.bytes for row in summary.traffic if row.role == "payload")
    figures = [
        (f"{len(graph.requests):,}", "requests"),
        (_size(payload), "payload"),
        (_size(sum(row.bytes for row in summary.traffic) - payload), "control and polls"),
        (f"{graph.depth():,}", "dependency depth"),
    ]
    if metrics is not None:
        figures.append((f"{metrics.completion_ps / 1e6:,.2f} \u00b5s", "simulated completion"))
        if metrics.algorithm_bandwidth is not None:
            figures.append((f"{metrics.algorithm_bandwidth:,.1f} GB/s", "simulated algorithm bandwidth"))
            figures.append((f"{metrics.bus_bandwidth:,.1f} GB/s", "simulated bus bandwidth"))
    return _tag("div", *(_tag("div", _tag("b", value), label) for value, label in figures), kind="figures")


def _sizes(graph: Graph) -> _Markup:
    """A bar for each size; where there are many, for each power of two."""
    exact = Counter((request.bytes, request.role == "payload") for request in graph.requests)
    if not exact:
        return _tag("p", "No rank touches another's memory.", kind="quiet")
    coarse = len(exact) > 10
    counts = Counter[tuple[int, bool]]()
    for (size, payload), count in exact.items():
        counts[1 << max(size - 1, 0).bit_length() if coarse else size, payload] += count
    most = max(counts.values())
    rows = [
        _tag(
            "tr",
            _tag("td", f"\u2264 {_size(size)}" if coarse else _size(size) if size % 1024 == 0 else f"{size:,} B"),
            _tag("td", _tag("i", kind="payload" if payload else "control", style=f"width:{count / most:.1%}")),
            _tag("td", f"{count:,}"),
        )
        for (size, payload), count in sorted(counts.items())
    ]
    return _tag("table", *rows, kind="sizes")


def _findings(summary: Summary) -> _Markup:
    gaps = [_tag("p", line, kind="quiet") for line in open_timings(summary.timings)]
    if not summary.diagnostics:
        advice = "" if summary.checked else " clt check also looks for races."
        return _tag("div", _tag("p", f"None.{advice}", kind="quiet"), *gaps)
    order = ("error", "warning", "note")
    ranked = sorted(summary.diagnostics, key=lambda found: (found.suppressed is not None, order.index(found.severity)))
    return _tag("div", *map(_finding, ranked), *gaps)


def _finding(found: Diagnostic) -> _Markup:
    facts = [
        found.severity,
        f"{found.count:,} times" if found.count > 1 else "",
        f"seed {found.seed}" if found.seed is not None else "",
        f"--replay {found.replay}" if found.replay else "",
        f"suppressed: {found.suppressed}" if found.suppressed is not None else "",
    ]
    places = [_place(place) for place in found.places]
    if len(places) > _PLACES_SHOWN:
        rest = _tag("details", _tag("summary", f"{len(places) - _PLACES_SHOWN} more"), *places[_PLACES_SHOWN:])
        places[_PLACES_SHOWN:] = [rest]
    return _tag(
        "article",
        _tag("h3", _tag("code", found.code), " ", _tag("span", ", ".join(filter(None, facts)), kind="quiet")),
        _tag("p", found.message),
        *places,
        _tag("p", found.hint, kind="quiet"),
        kind="note" if found.suppressed is not None else found.severity,
    )


def _place(place: Place) -> _Markup:
    who = {"launch": place.launch, "rank": place.rank, "block": place.block, "pipe": place.pipe}
    where = ", ".join(f"{name} {value}" for name, value in who.items() if value is not None and value != -1)
    lines: list[str] = []
    for frame in place.stack:
        lines += [f"{line.file}:{line.line} in {line.function}" for line in frame.source] or [
            f"{frame.function}, block {frame.block}, IR line {frame.ir_line}"
        ]
    return _tag("pre", _joined([": ".join(filter(None, (place.label, where))), *lines], "\n  "))


def _assumptions(summary: Summary) -> _Markup:
    if not summary.assumptions:
        return _tag("p", "None.", kind="quiet")
    return _tag("dl", *(_tag("div", _tag("dt", item.name), _tag("dd", item.text)) for item in summary.assumptions))


def _joined(parts: Iterable[str], between: str) -> str:
    return between.join(filter(None, parts))


def _size(size: int) -> str:
    power = min(max(size.bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{size / 1024**power:.4g} {_UNITS[power]}"
