"""The data that the page's script draws: heat maps and the timeline."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from clt_core.builtin.export.slices import CATEGORIES, LOCAL, Actions, Timeline, site_names
from clt_core.builtin.timing.columns import Integers, integers
from clt_core.plugin.analysis import Traffic

MOST_SLICES = 120_000  # about 4 MB of page, and a redraw in well under a second


def heat_maps(traffic: Iterable[Traffic]) -> dict[str, list[list[int]]]:
    """Rows of rank, peer, bytes and requests. Polls count as control."""
    maps: dict[str, dict[tuple[int, int], list[int]]] = {"payload": {}, "control": {}}
    for row in traffic:
        cells = maps["payload" if row.role == "payload" else "control"]
        cell = cells.setdefault((row.rank, row.peer), [row.rank, row.peer, 0, 0])
        cell[2] += row.bytes
        cell[3] += row.requests
    return {name: list(cells.values()) for name, cells in maps.items()}


def pair_times(actions: Actions, timeline: Timeline) -> list[list[int]]:
    """Rows of rank, peer, and the picoseconds from their first payload request's start to their last one's end."""
    if timeline.clock == "logical":
        return []
    requests, ranks = actions.trace.requests, actions.trace.ranks
    payload = timeline.category == CATEGORIES.index("payload")
    pair_of = integers(requests.column("rank")) * ranks + integers(requests.column("peer"))
    pairs, index = np.unique(pair_of[actions.request[timeline.action[payload]]], return_inverse=True)
    first, last = np.full(len(pairs), np.iinfo(np.int64).max), np.zeros(len(pairs), np.int64)
    np.minimum.at(first, index, timeline.start[payload])
    np.maximum.at(last, index, timeline.end[payload])
    rows: list[list[int]] = np.column_stack([pairs // ranks, pairs % ranks, last - first, first, last]).tolist()
    return rows


def timeline_data(actions: Actions, timeline: Timeline) -> tuple[dict[str, Any], list[str]]:
    """Columns by bar. `name` and `site` index `texts`, and `releasedBy` is another bar or -1."""
    kept, bar, notes = _thinned(timeline)
    _, leading, members = np.unique(bar, return_index=True, return_counts=True)
    first = kept[leading]
    end, size = np.zeros(len(first), np.int64), np.zeros(len(first), np.int64)
    np.maximum.at(end, bar, timeline.end[kept])
    np.add.at(size, bar, actions.bytes[timeline.action[kept]])
    bar_of = np.full(len(timeline.start), -1)
    bar_of[kept] = bar
    source, target = (bar_of[ends] for ends in timeline.arrows)
    released_by = np.full(len(first), -1)
    released_by[target[(source >= 0) & (target >= 0)]] = source[(source >= 0) & (target >= 0)]
    lanes, lane = np.unique(timeline.lane[first], return_inverse=True)
    sites, action = site_names(actions.trace), timeline.action[first]
    used, site = np.unique(np.where(members == 1, actions.site[action], -1), return_inverse=True)
    columns = {
        "lane": lane,
        "start": timeline.start[first],
        "end": end,
        "category": timeline.category[first],
        "critical": timeline.critical[first].astype(np.int64),
        "name": actions.name[action] % len(actions.names),
        "members": members,
        "site": site + len(actions.names),
        "bytes": size,
        "releasedBy": released_by,
    }
    data = {
        "timed": timeline.clock != "logical",
        "categories": CATEGORIES,
        "lanes": [[timeline.lanes[number].rank, timeline.lanes[number].name] for number in lanes.tolist()],
        "texts": [*actions.names, *(sites[number] for number in used.tolist())],
        "columns": {name: column.tolist() for name, column in columns.items()},
    }
    return data, notes


def _thinned(timeline: Timeline) -> tuple[Integers, Integers, list[str]]:
    """The slices that are drawn, and the bar of each.

    A long run first loses its local actions, then detail; never its critical path.
    """
    kept, notes = np.arange(len(timeline.start)), []
    if len(kept) > MOST_SLICES:
        kept = np.flatnonzero((timeline.category != LOCAL) | timeline.critical)
        if dropped := len(timeline.start) - len(kept):
            notes.append(f"{dropped:,} local actions are not drawn; the Perfetto export has them all.")
    if len(kept) <= MOST_SLICES:
        return kept, np.arange(len(kept)), notes
    kept = kept[np.argsort(timeline.start[kept], kind="stable")]
    kind, critical = timeline.lane[kept] * len(CATEGORIES) + timeline.category[kept], timeline.critical[kept]
    buckets = np.where(critical, MOST_SLICES // 10, max(1, MOST_SLICES // len(np.unique(kind))))
    bucket = (timeline.start[kept] / (timeline.end.max() + 1) * buckets).astype(np.int64)
    bars, bar = np.unique((2 * kind + critical) * MOST_SLICES + bucket, return_inverse=True)
    notes.append(f"{len(kept):,} actions are drawn as {len(bars):,} bars; the Perfetto export has each one.")
    return kept, bar, notes
