"""`clt diff`: what a change to a kernel did to its traffic and its times."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from clt_core.builtin.export.time_sets import TimeSet
from clt_core.plugin import Run
from clt_core.plugin.analysis import Graph

_SHOWN = 16
_KIND = ("transport", "verb", "role")


def compare(
    first: Run, second: Run, first_times: Sequence[TimeSet] = (), second_times: Sequence[TimeSet] = ()
) -> dict[str, Any]:
    """Every figure is {"a": ..., "b": ...}. `pairs` and `sizes` list only what differs."""
    graphs = Graph(first.request_flow), Graph(second.request_flow)
    a, b = _totals(first, graphs[0]), _totals(second, graphs[1])
    result: dict[str, Any] = {name: {"a": a[name], "b": b[name]} for name in a}
    result["kinds"] = _grouped(graphs, _KIND)
    for name, keys in (("pairs", ("rank", "peer", *_KIND)), ("sizes", ("bytes",))):
        result[name] = [row for row in _grouped(graphs, keys) if _differs(row["requests"]) or _differs(row["bytes"])]
    codes = [Counter(found.code for found in run.summary.diagnostics) for run in (first, second)]
    result["diagnostics"] = {code: {"a": codes[0][code], "b": codes[1][code]} for code in sorted(codes[0] | codes[1])}
    result["times"] = _times(first_times, second_times)
    return result


def _times(first: Sequence[TimeSet], second: Sequence[TimeSet]) -> list[dict[str, Any]]:
    """Sets of one name side by side. A figure is None for a run that has no such set."""
    sides = {"a": {each.name: each for each in first}, "b": {each.name: each for each in second}}
    return [
        {"name": name}
        | {
            figure: {side: getattr(sets.get(name), figure, None) for side, sets in sides.items()}
            for figure in ("kind", "system", "time_us", "busbw_gb_per_s", "limit")
        }
        for name in sorted(sides["a"].keys() | sides["b"].keys())
    ]


def describe(result: dict[str, Any]) -> Iterator[str]:
    rows = [(name.replace("_", " "), both) for name, both in result.items() if isinstance(both, dict) and "a" in both]
    for row in result["kinds"]:
        rows += [(f"{_kind(row)} {name}", row[name]) for name in ("requests", "bytes")]
    rows += result["diagnostics"].items()
    for row in result["times"]:
        figures = {"time (us)": "time_us", "bus bandwidth (GB/s)": "busbw_gb_per_s", "limited by": "limit"}
        if None not in row["system"].values() and _differs(row["system"]):
            figures["system"] = "system"
        kind = row["kind"]["a"] or row["kind"]["b"]
        rows += [
            (f"{row['name']}, {kind}: {text}", row[key]) for text, key in figures.items() if any(row[key].values())
        ]
    cells = [("", "A", "B", "change")]
    cells += [(name, _cell(both["a"]), _cell(both["b"]), _change(both["a"], both["b"])) for name, both in rows]
    widths = [max(len(row[column]) for row in cells) for column in range(3)]
    for name, a, b, change in cells:
        yield f"{name:<{widths[0]}}  {a:>{widths[1]}}  {b:>{widths[2]}}  {change}".rstrip()
    if not result["pairs"] and not result["sizes"]:
        yield ""
        yield "Every pair of ranks has the same requests and bytes, in the same message sizes."
    for title, name in (("Message sizes", "sizes"), ("Pairs of ranks", "pairs")):
        changed = sorted(result[name], key=lambda row: -abs(row["bytes"]["b"] - row["bytes"]["a"]))
        if changed:
            yield ""
            yield f"{title} that changed:"
        for row in changed[:_SHOWN]:
            requests = "{a:,} -> {b:,} requests".format(**row["requests"])
            if name == "sizes":
                yield f"  {row['size']:,} B: {requests}"
            else:
                yield f"  {row['from']} to {row['to']}, {_kind(row)}: {requests}, " + "{a:,} -> {b:,} B".format(
                    **row["bytes"]
                )
        if len(changed) > _SHOWN:
            yield f"  ... and {len(changed) - _SHOWN:,} more; --json lists them all"


def _totals(run: Run, graph: Graph) -> dict[str, Any]:
    summary = run.summary
    return {
        "case": summary.case,
        "status": summary.status,
        "verdict": summary.collective.verdict,
        "checked": summary.checked,
        "ranks": summary.ranks,
        "launches": summary.launches,
        "requests": len(graph.requests),
        "bytes": sum(request.bytes for request in graph.requests),
        "dependency_depth": graph.depth(),
        "waits": summary.actions.get("notify_wait", 0),
    }


def _grouped(graphs: tuple[Graph, Graph], keys: tuple[str, ...]) -> list[dict[str, Any]]:
    names = [{"rank": "from", "peer": "to", "bytes": "size"}.get(key, key) for key in keys]
    rows: dict[tuple[Any, ...], dict[str, Any]] = {}
    for side, graph in zip("ab", graphs):
        for request in graph.requests:
            group = tuple(getattr(request, key) for key in keys)
            if group not in rows:
                rows[group] = dict(zip(names, group)) | {"requests": {"a": 0, "b": 0}, "bytes": {"a": 0, "b": 0}}
            rows[group]["requests"][side] += 1
            rows[group]["bytes"][side] += request.bytes
    return [rows[group] for group in sorted(rows)]


def _differs(both: dict[str, int]) -> bool:
    return both["a"] != both["b"]


def _kind(row: dict[str, Any]) -> str:
    return " ".join(row[key] for key in _KIND)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}"
    return f"{value:,}" if type(value) is int else "-" if value is None else str(value)


def _change(a: Any, b: Any) -> str:
    if a == b or type(a) not in (int, float) or type(b) not in (int, float):
        return ""
    return ("+" if b > a else "") + _cell(b - a) + (f" ({(b - a) / a:+.1%})" if a else "")
