"""Builds the page. Its policy lets only our own script run."""

from __future__ import annotations

import base64
import hashlib
import json
import operator
import string
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from clt_core.builtin.export import time_sets
from clt_core.builtin.export.report import findings, panels
from clt_core.builtin.export.report.charts import heat_maps, pair_times, timeline_data
from clt_core.builtin.export.report.markup import Markup, quiet, size_text, tag
from clt_core.builtin.export.slices import Actions
from clt_core.builtin.export.timeline import blocked_cores, lay_out
from clt_core.builtin.timing.scenario import Scenario
from clt_core.plugin import Run, write_atomically
from clt_core.plugin.analysis import Graph, RequestFlowIR, Sources, Summary, coverage


def write_report(
    run: Run,
    out: Path,
    run_directory: Path | None = None,
    scenario: Scenario | None = None,
    times_name: str | None = None,
    source_folders: Sequence[Path] = (),
) -> list[str]:
    summary, actions = run.summary, Actions(run.trace)
    sets, notes = time_sets.available(run, run_directory, scenario)
    times = time_sets.chosen(sets, times_name)
    timeline = lay_out(run, actions, times)
    drawing, thinning = timeline_data(actions, timeline)
    notes += thinning
    heat = heat_maps(summary.traffic) | {"pairs": pair_times(actions, timeline)}
    data = {"ranks": summary.ranks, "heat": heat, "timeline": drawing}
    sources = Sources([*source_folders, *([run_directory.parent] if run_directory else [])])
    found = findings.findings(summary, sources)  # they go first if the run failed
    blocked = blocked_cores(run)
    estimate = times.estimate if times else None
    script = _asset("charts.js")
    page = string.Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        title=tag("title", f"{summary.case}: CLT report"),
        header=_header(run),
        errors="" if summary.ok else found,
        cores=findings.cores(run.trace.instances, blocked) if blocked else "",
        figures=_figures(run, times),
        sizes=panels.sizes(run.trace),
        series="".join(map(panels.figure, summary.figures)),
        estimate=panels.critical_path(estimate) + panels.loads(estimate) if estimate else "",
        time_sets=panels.time_table(sets, times) if sets not in ([], [times]) else "",
        clock=quiet(" ".join([timeline.meaning, *notes, *["--system gives estimated times."] * (not sets)])),
        findings=found if summary.ok else "",
        assumptions=_assumptions(summary),
    )
    write_atomically(out, page)
    if summary.artifact.origin != "reference" and sources.found_none:
        notes.append("the kernel's source was not found, so findings show none of its text; give --source DIR")
    return notes


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _header(run: Run) -> Markup:
    summary = run.summary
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
        f"{artifact.name} (sha256 {artifact.sha256[:12]}{origin}) on {summary.dialect}; {_launch_facts(run)}, "
        f"{summary.launches} launch{'es' * (summary.launches != 1)}, seed {summary.seed}"
    )
    title = tag("div", tag("h1", summary.case), *(tag("span", text, kind=f"badge {tone}") for text, tone in badges))
    return tag("header", title, tag("p", about, kind="quiet"))


def _launch_facts(run: Run) -> str:
    """The ranks, the blocks on each, and the size and type of the data."""
    cores = [who for who in run.trace.instances if who.block >= 0]
    blocks = max((who.block + 1 for who in cores), default=0)
    facts = [f"{run.summary.ranks} rank{'s' * (run.summary.ranks != 1)} of {blocks} block{'s' * (blocks != 1)}"]
    case = run.bound_case
    expect = next((launch.expect for launch in case.launches if launch.expect), None)
    size = case.parameters.get("size", expect and expect.size)
    if isinstance(size, int):
        facts.append(f"size {size_text(size) if size % 1024 == 0 else f'{size:,} B'}")
    if dtype := (expect and expect.dtype) or case.parameters.get("dtype"):
        facts.append(f"type {dtype}")
    return ", ".join(facts)


def _figures(run: Run, times: time_sets.TimeSet | None) -> Markup:
    traffic = run.summary.traffic
    payload = sum(row.bytes for row in traffic if row.role == "payload")
    figures = [
        (f"{len(run.trace.requests):,}", "requests"),
        (size_text(payload), "payload"),
        (size_text(sum(row.bytes for row in traffic) - payload), "control and polls"),
        (f"{_dependency_depth(run.request_flow):,}", "dependency depth"),
    ]
    if times is not None:
        figures.append((f"{times.time_us:,.2f} \u00b5s", f"{times.kind} time, {times.name}"))
        if times.algbw_gb_per_s is not None:
            figures.append((f"{times.algbw_gb_per_s:,.1f} GB/s", f"{times.kind} algorithm bandwidth"))
            figures.append((f"{times.busbw_gb_per_s:,.1f} GB/s", f"{times.kind} bus bandwidth"))
    return tag("div", *(tag("div", tag("b", value), label) for value, label in figures), kind="figures")


def _dependency_depth(flow: RequestFlowIR) -> int:
    """As `Graph.depth`, from the columns: building that graph would take longer than the rest of the page."""
    if any(set(flow.requests.column("queue"))):
        return Graph(flow).depth()
    counts = [request >= 0 for request in flow.nodes.column("request")]
    start = [0] * len(counts)
    for source, target, order in zip(*map(flow.edges.column, ("source", "target", "order"))):
        start[target] = max(start[target], start[source] + (counts[source] and order == "completion"))
    return max(map(operator.add, start, counts), default=0)


def _assumptions(summary: Summary) -> Markup:
    if not summary.assumptions:
        return tag("p", "None.", kind="quiet")
    return tag("dl", *(tag("div", tag("dt", item.name), tag("dd", item.text)) for item in summary.assumptions))
