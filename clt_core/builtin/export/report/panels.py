"""The report's panels of figures: message sizes, times, the load on links, and what plugins add."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from clt_core.builtin.export.report.markup import Markup, bar_table, quiet, section, size_text, tag
from clt_core.builtin.export.time_sets import TimeSet
from clt_core.builtin.timing.columns import Words
from clt_core.builtin.timing.estimate import Estimate
from clt_core.plugin import Figure
from clt_core.plugin.analysis import CollectiveTraceIR

_LOADS_SHOWN = 8
_MOST_SPACED = 100  # columns


def sizes(trace: CollectiveTraceIR) -> Markup:
    """A bar for each size; where there are many, for each power of two."""
    kinds = Words.together(trace.requests, "bytes", "role")
    exact = Counter[tuple[int, bool]]()
    for (size, role), count in zip(kinds.values, np.bincount(kinds.codes).tolist()):
        exact[size, role == "payload"] += count
    if not exact:
        return quiet("No rank touches another's memory.")
    coarse = len(exact) > 10
    counts = Counter[tuple[int, bool]]()
    for (size, payload), count in exact.items():
        counts[1 << max(size - 1, 0).bit_length() if coarse else size, payload] += count
    most = max(counts.values())
    return bar_table(
        (
            f"\u2264 {size_text(size)}" if coarse else size_text(size) if size % 1024 == 0 else f"{size:,} B",
            count / most,
            "payload" if payload else "control",
            f"{count:,}",
        )
        for (size, payload), count in sorted(counts.items())
    )


def critical_path(found: Estimate) -> Markup:
    rows = (
        (cause, time / found.time_us, "blocked" if cause == found.limit else "local", f"{time:,.2f} \u00b5s")
        for cause, time in found.critical_path_us.items()
    )
    about = " ".join([f"An estimate, not a measurement. {found.accuracy}", *(f"Note: {n}." for n in found.notes)])
    return section("Where the critical path spends its time", bar_table(rows), quiet(about))


def loads(found: Estimate) -> Markup:
    links = [load for load in found.loads if load.kind != "memory"]
    shown = links[:_LOADS_SHOWN] + [load for load in found.loads if load.kind == "memory"][:1]
    rows = (
        (
            load.name,
            load.busy,
            "local" if load.kind == "memory" else "payload",
            f"{load.busy:.0%}, {size_text(load.bytes)}",
        )
        for load in shown
    )
    about = "The share of the time for which each is busy. A link counts once for each direction."
    if rest := links[_LOADS_SHOWN:]:
        shares = dict.fromkeys(f"{load.busy:.0%}" for load in (rest[-1], rest[0]))
        about += f" The other {len(rest):,} are busy for {' to '.join(shares)}."
    return section("Load on the busiest links and memory", bar_table(rows), quiet(about), kind="wide")


def figure(series: Figure) -> Markup:
    """A column for each value."""
    values = series.values or (0,)
    most = max(values)
    columns = (
        tag(
            "i",
            kind="blocked" if value == most > min(values) else "payload",
            style=f"height:{max(value, 0) / most if most > 0 else 0:.1%}",
            title=f"{series.label} {index}: {value:,.6g} {series.unit}",
        )
        for index, value in enumerate(values)
    )
    about = f"By {series.label}, 0 to {len(values) - 1}: from {min(values):,.6g} to {most:,.6g} {series.unit}"
    chart = tag("div", *columns, kind="columns" + " many" * (len(values) > _MOST_SPACED))
    return section(series.title, chart, quiet(about + f"; {series.note}" * bool(series.note) + "."))


def time_table(sets: Sequence[TimeSet], shown: TimeSet | None) -> Markup:
    rows = [tag("tr", *(tag("th", text) for text in ("name", "from", "time", "bus bandwidth", "limited by")))]
    for each in sets:
        bandwidth = "" if each.busbw_gb_per_s is None else f"{each.busbw_gb_per_s:,.1f} GB/s"
        cells = each.name, f"{each.kind}: {each.system}", f"{each.time_us:,.2f} \u00b5s", bandwidth, each.limit or ""
        rows.append(tag("tr", *(tag("td", cell) for cell in cells), kind="shown" * (each is shown)))
    return section("This run's times", tag("table", *rows, kind="times"), quiet("--times NAME chooses which is drawn."))
