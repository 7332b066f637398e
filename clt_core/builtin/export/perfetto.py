"""A timeline in the Chrome trace format, which Perfetto opens: a process for each rank and a thread for each lane.

A run has millions of events, so each is put together from pieces of JSON that were encoded once.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from clt_core.builtin.export import time_sets
from clt_core.builtin.export.options import own_options, run_directory, scenario_of
from clt_core.builtin.export.slices import CATEGORIES, Actions, Timeline, site_names
from clt_core.builtin.export.timeline import lay_out
from clt_core.builtin.timing.columns import Integers
from clt_core.plugin import Run, write_atomically

_VERSION = 1
_BATCH = 1000  # events that are held as text at once
_encode = json.JSONEncoder(separators=(",", ":")).encode


@attrs.frozen
class _Options:
    times: str | None = None


def export(run: Run, out: Path, options: Mapping[str, Any]) -> list[str]:
    name = own_options(_Options, options, "perfetto").times
    sets, notes = time_sets.available(run, run_directory(options), scenario_of(options))
    actions, times = Actions(run.trace), time_sets.chosen(sets, name)
    timeline = lay_out(run, actions, times)
    notes.append(
        timeline.meaning if times else f"{timeline.meaning} A step is drawn as 1 us; --system gives real times."
    )
    if run.summary.status != "complete":
        notes.append(f"the trace is not complete (status: {run.summary.status}); blocked operations are not drawn")
    about = {
        "format": "clt.perfetto",
        "version": _VERSION,
        "case": run.summary.case,
        "status": run.summary.status,
        "time": timeline.clock,
        "notes": notes,
    }
    pieces = [f'{{"displayTimeUnit":"ns","otherData":{json.dumps(about)},"traceEvents":[\n'.encode()]
    events = _events(actions, timeline)
    while batch := ",\n".join(islice(events, _BATCH)):
        pieces += [batch.encode(), b",\n"]
    pieces[-1] = b"\n]}\n"
    write_atomically(out, b"".join(pieces))
    return notes


def _events(actions: Actions, timeline: Timeline) -> Iterator[str]:
    ranks = actions.trace.ranks
    # Viewers keep id 0 for the kernel, and take a thread whose id is a process's for its main thread.
    tracks = [f'"pid":{lane.rank + 1},"tid":{number}' for number, lane in enumerate(timeline.lanes, ranks + 1)]
    labels = []
    for rank in range(ranks):
        process = {"ph": "M", "pid": rank + 1}
        labels.append(
            _encode(process | {"name": "process_name", "args": {"name": f"rank {rank} ({timeline.clock} time)"}})
        )
        labels.append(_encode(process | {"name": "process_sort_index", "args": {"sort_index": rank}}))
    for lane, track in zip(timeline.lanes, tracks):
        labels.append(f'{{"ph":"M",{track},"name":"thread_name","args":{{"name":{_encode(lane.name)}}}}}')
    # In whole nanoseconds, or the viewer's own rounding could make neighbours overlap.
    start, end = (
        each * 1000 if timeline.clock == "logical" else each // 1000 for each in (timeline.start, timeline.end)
    )
    return chain(labels, _slices(actions, timeline, tracks, start, end), _arrows(timeline, tracks, end))


def _microseconds(nanoseconds: Integers) -> list[str]:
    distinct, index = np.unique(nanoseconds, return_inverse=True)
    return _picked([repr(time / 1000) for time in distinct.tolist()], index)


def _picked(texts: list[str], index: Integers) -> list[str]:
    picked: list[str] = np.array(texts, object)[index].tolist()
    return picked


def _slices(actions: Actions, timeline: Timeline, tracks: list[str], start: Integers, end: Integers) -> Iterator[str]:
    trace, action = actions.trace, timeline.action
    sites = site_names(trace)
    transports = {name: _encode(name) for name in set(trace.requests.column("transport"))}
    requests = [
        f',"request":{number},"bytes":{size},"transport":{transports[transport]}'
        for number, size, transport in zip(*map(trace.requests.column, ("id", "bytes", "transport")))
    ]
    columns = (
        _picked(tracks, timeline.lane),
        _microseconds(start),
        _microseconds(end - start),
        _picked(list(map(_encode, actions.names)), actions.name[action]),
        _picked(list(CATEGORIES), timeline.category),
        action.tolist(),
        actions.launch[action].tolist(),
        _picked([_encode(sites.get(site, "")) for site in (*range(max(sites) + 1), -1)], actions.site[action]),
        _picked(["false", "true"], timeline.critical.astype(np.int64)),
        _picked([*requests, ""], actions.request[action]),
    )
    return (
        f'{{"ph":"X",{track},"ts":{time},"dur":{length},"name":{name},"cat":"{category}","args":{{"action":{number},'
        f'"launch":{launch},"source":{site},"critical_path":{critical}{request}}}}}'
        for track, time, length, name, category, number, launch, site, critical, request in zip(*columns)
    )


def _arrows(timeline: Timeline, tracks: list[str], end: Integers) -> list[str]:
    source, target = timeline.arrows
    # Both ends lie strictly inside their slices; on a boundary they would be lost or bound to a neighbour.
    columns = (
        _picked(tracks, timeline.lane[source]),
        _microseconds(np.minimum(end[source], end[target]) - 2),
        _picked(tracks, timeline.lane[target]),
        _microseconds(end[target] - 1),
    )
    return [
        f'{{"ph":"s","id":{number},"cat":"wait","name":"releases",{origin},"ts":{leaves}}},\n'
        f'{{"ph":"f","bp":"e","id":{number},"cat":"wait","name":"releases",{goal},"ts":{arrives}}}'
        for number, (origin, leaves, goal, arrives) in enumerate(zip(*columns), 1)
    ]
