"""The report's findings, with the kernel's source at each place, and the cores that a deadlock blocks."""

from __future__ import annotations

from clt_core.builtin.export.report.markup import Markup, quiet, section, tag
from clt_core.plugin import Diagnostic, Place
from clt_core.plugin.analysis import Instance, Sources, Summary, chain_lines, open_timings

_PLACES_SHOWN = 8
_SEVERITIES = ("error", "warning", "note")


def findings(summary: Summary, sources: Sources) -> Markup:
    gaps = map(quiet, open_timings(summary.timings))
    if not summary.diagnostics:
        return section("Findings", quiet("None." + " clt check also looks for races." * (not summary.checked)), *gaps)
    ranked = sorted(summary.diagnostics, key=lambda f: (f.suppressed is not None, _SEVERITIES.index(f.severity)))
    return section("Findings", *(_finding(found, sources) for found in ranked), *gaps)


def cores(instances: tuple[Instance, ...], blocked: list[Instance]) -> Markup:
    """A square for each core of each rank's last launch."""
    stuck = {who.id for who in blocked}
    by_rank: dict[int, list[Instance]] = {}
    for who in instances:
        if who.block < 0:
            by_rank[who.rank] = []
        else:
            by_rank.setdefault(who.rank, []).append(who)
    rows = [
        tag("div", tag("span", f"rank {rank}"), *(_square(who, who.id in stuck) for who in members))
        for rank, members in sorted(by_rank.items())
    ]
    ranks = len({who.rank for who in blocked})
    text = f"Blocked cores are red: {len(blocked):,} on {ranks:,} of {len(by_rank):,} ranks. The others have returned."
    return section("Cores at the deadlock", quiet(text), tag("div", *rows, kind="cores"))


def _square(who: Instance, is_blocked: bool) -> Markup:
    name = f"{who.block}.{who.sub_block}" if who.sub_block else str(who.block)
    title = f"launch {who.launch}, rank {who.rank}, block {name}: {'blocked' if is_blocked else 'returned'}"
    return tag("i", name, kind="blocked" if is_blocked else "wait", title=title)


def _finding(found: Diagnostic, sources: Sources) -> Markup:
    facts = [
        found.severity,
        f"{found.count:,} times" if found.count > 1 else "",
        f"seed {found.seed}" if found.seed is not None else "",
        f"--replay {found.replay}" if found.replay else "",
        f"suppressed: {found.suppressed}" if found.suppressed is not None else "",
    ]
    places = [_place(place, sources) for place in found.places]
    if len(places) > _PLACES_SHOWN:
        rest = tag("details", tag("summary", f"{len(places) - _PLACES_SHOWN} more"), *places[_PLACES_SHOWN:])
        places[_PLACES_SHOWN:] = [rest]
    return tag(
        "article",
        tag("h3", tag("code", found.code), " ", tag("span", ", ".join(filter(None, facts)), kind="quiet")),
        tag("p", found.message),
        *places,
        quiet(found.hint),
        kind="note" if found.suppressed is not None else found.severity,
    )


def _place(place: Place, sources: Sources) -> Markup:
    who = {"launch": place.launch, "rank": place.rank, "block": place.block, "pipe": place.pipe}
    where = ", ".join(f"{name} {value}" for name, value in who.items() if value is not None and value != -1)
    parts = [": ".join(filter(None, (place.label, where)))]
    for line in chain_lines(place.stack, sources):
        is_source = line.startswith("    ")
        parts += ["\n      ", tag("mark", line.strip())] if is_source else [f"\n  {line}"]
    return tag("pre", *parts)
