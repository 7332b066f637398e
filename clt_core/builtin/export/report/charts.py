"""The data that the page's script draws: heat maps and the timeline."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, get_args

from clt_core.builtin.export.timeline import Category, Slice, Timeline, site_names, slice_name
from clt_core.plugin.analysis import CollectiveTraceIR, Traffic

MOST_SLICES = 120_000  # about 4 MB of page, and a redraw in well under a second
_CATEGORIES = get_args(Category)


def heat_maps(traffic: Iterable[Traffic]) -> dict[str, list[list[int]]]:
    """Rows of rank, peer, bytes and requests. Polls count as control."""
    maps: dict[str, dict[tuple[int, int], list[int]]] = {"payload": {}, "control": {}}
    for row in traffic:
        cells = maps["payload" if row.role == "payload" else "control"]
        cell = cells.setdefault((row.rank, row.peer), [row.rank, row.peer, 0, 0])
        cell[2] += row.bytes
        cell[3] += row.requests
    return {name: list(cells.values()) for name, cells in maps.items()}


def timeline_data(trace: CollectiveTraceIR, timeline: Timeline) -> tuple[dict[str, Any], list[str]]:
    """A slice is [lane, start, end, category, critical, name, site, bytes, the slice that released it]."""
    groups, notes = _thinned(timeline.slices)
    drawn_as = {member: number for number, group in enumerate(groups) for member in group}
    released_by = {
        drawn_as[arrow.target]: drawn_as[arrow.source]
        for arrow in timeline.arrows
        if arrow.source in drawn_as and arrow.target in drawn_as
    }
    lanes = {lane: number for number, lane in enumerate(sorted({timeline.slices[group[0]].lane for group in groups}))}
    sites, site_of = site_names(trace), trace.actions.column("site")
    texts: dict[str, int] = {}
    rows = []
    for number, group in enumerate(groups):
        members = [timeline.slices[member] for member in group]
        first = members[0]
        name = slice_name(trace, first) if len(group) == 1 else f"{len(group):,} {first.category} actions"
        rows.append(
            [
                lanes[first.lane],
                first.start,
                max(piece.end for piece in members),
                _CATEGORIES.index(first.category),
                int(first.critical),
                texts.setdefault(name, len(texts)),
                texts.setdefault(sites[site_of[first.action]] if len(group) == 1 else "", len(texts)),
                sum(piece.request.bytes for piece in members if piece.request is not None),
                released_by.get(number, -1),
            ]
        )
    data = {
        "simulated": timeline.simulated,
        "categories": _CATEGORIES,
        "lanes": [[lane.rank, lane.name] for lane in lanes],
        "texts": list(texts),
        "slices": rows,
    }
    return data, notes


def _thinned(slices: list[Slice]) -> tuple[list[list[int]], list[str]]:
    """Which slices are drawn as one. A long run first loses its local actions, then detail; never its critical path."""
    kept = list(range(len(slices)))
    notes = []
    if len(kept) > MOST_SLICES:
        kept = [number for number in kept if slices[number].category != "local" or slices[number].critical]
        if len(kept) < len(slices):
            notes.append(f"{len(slices) - len(kept):,} local actions are not drawn; the Perfetto export has them all.")
    if len(kept) <= MOST_SLICES:
        return [[number] for number in kept], notes
    kinds = {(slices[number].lane, slices[number].category) for number in kept}
    buckets = max(1, MOST_SLICES // len(kinds))
    end = max(piece.end for piece in slices) + 1
    groups: dict[object, list[int]] = {}
    for number in sorted(kept, key=lambda number: slices[number].start):
        piece = slices[number]
        bucket = piece.start * (MOST_SLICES // 10 if piece.critical else buckets) // end
        groups.setdefault((piece.lane, piece.category, piece.critical, bucket), []).append(number)
    notes.append(f"{len(kept):,} actions are drawn as {len(groups):,} bars; the Perfetto export has each one.")
    return list(groups.values()), notes
