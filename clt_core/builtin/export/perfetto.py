"""A timeline in the Chrome trace format, which Perfetto opens: a process for each rank and a thread for each lane."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from clt_core.builtin.export import times
from clt_core.builtin.export.options import refuse_unknown, run_directory
from clt_core.builtin.export.timeline import Timeline, lay_out, site_names, slice_name
from clt_core.plugin import Run, write_atomically
from clt_core.plugin.analysis import CollectiveTraceIR, Graph

_VERSION = 1


def export(run: Run, out: Path, options: Mapping[str, Any]) -> list[str]:
    refuse_unknown(options, (), "perfetto")
    graph = Graph(run.request_flow)
    simulated, notes = times.load(run_directory(options), graph)
    timeline = lay_out(run.trace, graph, simulated)
    notes.append(timeline.meaning if simulated else f"{timeline.meaning} A step is drawn as 1 us.")
    if run.summary.status != "complete":
        notes.append(f"the trace is not complete (status: {run.summary.status}); blocked operations are not drawn")
    about = {
        "format": "clt.perfetto",
        "version": _VERSION,
        "case": run.summary.case,
        "status": run.summary.status,
        "time": "simulated" if simulated else "logical",
        "notes": notes,
    }
    events = ",\n".join(map(json.JSONEncoder(separators=(",", ":")).encode, _events(run.trace, timeline)))
    write_atomically(out, f'{{"displayTimeUnit":"ns","otherData":{json.dumps(about)},"traceEvents":[\n{events}\n]}}\n')
    return notes


def _events(trace: CollectiveTraceIR, timeline: Timeline) -> Iterator[dict[str, Any]]:
    def nanoseconds(time: int) -> int:
        # Whole ones, or the viewer's own rounding could make neighbours overlap.
        return time // 1000 if timeline.simulated else time * 1000

    # Viewers keep id 0 for the kernel, and take a thread whose id is a process's for its main thread.
    lanes = sorted({piece.lane for piece in timeline.slices})
    tracks = {lane: {"pid": lane.rank + 1, "tid": number} for number, lane in enumerate(lanes, trace.ranks + 1)}
    clock = "simulated" if timeline.simulated else "logical"
    for rank in range(trace.ranks):
        yield {"ph": "M", "pid": rank + 1, "name": "process_name", "args": {"name": f"rank {rank} ({clock} time)"}}
        yield {"ph": "M", "pid": rank + 1, "name": "process_sort_index", "args": {"sort_index": rank}}
    for lane, track in tracks.items():
        yield {"ph": "M", **track, "name": "thread_name", "args": {"name": lane.name}}
    sites, site_of, instance_of = site_names(trace), trace.actions.column("site"), trace.actions.column("instance")
    for piece in timeline.slices:
        details = {
            "action": piece.action,
            "launch": trace.instances[instance_of[piece.action]].launch,
            "source": sites[site_of[piece.action]],
            "critical_path": piece.critical,
        }
        if piece.request is not None:
            details |= {"request": piece.request.id, "bytes": piece.request.bytes, "transport": piece.request.transport}
        start, end = nanoseconds(piece.start), nanoseconds(piece.end)
        span = {"ts": start / 1000, "dur": (end - start) / 1000}
        name = slice_name(trace, piece)
        yield {"ph": "X", **tracks[piece.lane], **span, "name": name, "cat": piece.category, "args": details}
    for number, arrow in enumerate(timeline.arrows, 1):
        source, target = timeline.slices[arrow.source], timeline.slices[arrow.target]
        # Both ends lie strictly inside their slices; on a boundary they would be lost or bound to a neighbour.
        flow = {"id": number, "cat": "wait", "name": "releases"}
        yield {"ph": "s", **flow, **tracks[source.lane], "ts": (nanoseconds(source.end) - 2) / 1000}
        yield {"ph": "f", "bp": "e", **flow, **tracks[target.lane], "ts": (nanoseconds(target.end) - 1) / 1000}
