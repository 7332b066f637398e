"""`clt import`: judges a simulation, stores its times with the run, and says what they mean."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clt_core.builtin.export import time_sets, times
from clt_core.builtin.export.ns3_ub.log import read_times
from clt_core.plugin import Run
from clt_core.plugin.analysis import crosses_network

_SHOWN = 12


def import_ns3_ub(run: Run, run_directory: Path, case: Path, name: str = time_sets.IMPORTED) -> dict[str, Any]:
    """Times are stored only when the `status` is `complete`: every task finished, and none started too early."""
    simulated = read_times(case, run.request_flow)
    graph = times.graph_of(run, simulated)

    def requests(ids: list[int]) -> list[dict[str, Any]]:
        fields = ("id", "rank", "peer", "transport", "verb", "role", "bytes")
        return [
            {field: getattr(graph.requests[index], field) for field in fields}
            | {"start_us": _us(simulated.start_ps[index]), "finish_us": _us(simulated.finish_ps[index])}
            for index in ids
        ]

    result = {
        "simulator": simulated.simulator,
        "network": simulated.network,
        "trace_status": run.summary.status,
        "requests": sum(map(crosses_network, graph.requests)),
    }
    if missing := times.unfinished(graph, simulated):
        return {"status": "unfinished", **result, "unfinished": requests(missing)}
    by_node = times.node_times(graph, simulated)
    if by_node.too_early:
        early = [request.id for node in by_node.too_early if (request := graph.request[node]) is not None]
        return {"status": "out_of_order", **result, "out_of_order": requests(early)}
    found = times.metrics(run, graph, by_node, simulated.tail_ps)
    time_sets.store_simulated(run_directory, name, simulated)
    return {
        "status": "complete",
        **result,
        "name": name,
        "local_work": simulated.tail_ps is not None,
        "launches": run.summary.launches,
        "completion_us": _us(found.completion_ps),
        "rank_completion_us": [_us(time) for time in found.rank_completion_ps],
        "algbw_gb_per_s": found.algorithm_bandwidth,
        "busbw_gb_per_s": found.bus_bandwidth,
        "critical_path": requests(found.critical_path),
    }


def describe(result: dict[str, Any]) -> Iterator[str]:
    status, total = result["status"], result["requests"]
    if status != "complete":
        what = "never completed" if status == "unfinished" else "started before what they depend on"
        yield f"{len(result[status]):,} of {total:,} requests {what}; no times were stored."
        yield from _table(result[status])
        yield (
            "The simulator may have been stopped early (--stop-ms), or have dropped a packet."
            if status == "unfinished"
            else "traffic.csv may have been edited. Export and simulate again."
        )
        return
    launches = result["launches"]
    yield f"All {total:,} requests completed in order ({result['simulator']}: {result['network']})."
    if result["trace_status"] != "complete":
        yield f"The trace is not complete (status: {result['trace_status']}), so requests may be missing."
    work = "local work is estimated" if result["local_work"] else "local work takes none"
    yield f"These are simulated network times: {work}, and nothing was measured on hardware."
    yield f"completion           {result['completion_us']:.3f} us" + (
        f" for {launches} launches" if launches > 1 else ""
    )
    if result["algbw_gb_per_s"] is not None:
        yield f"algorithm bandwidth  {result['algbw_gb_per_s']:.2f} GB/s"
        yield f"bus bandwidth        {result['busbw_gb_per_s']:.2f} GB/s"
    by_rank = result["rank_completion_us"]
    for first in range(0, len(by_rank), 8):
        row = by_rank[first : first + 8]
        yield f"{f'ranks {first}-{first + len(row) - 1} (us)':<21}" + "  ".join(f"{time:.3f}" for time in row)
    yield f"critical path: {len(result['critical_path']):,} requests"
    yield from _table(result["critical_path"])


def _table(requests: list[dict[str, Any]]) -> Iterator[str]:
    for request in requests[:_SHOWN]:
        start, finish = request["start_us"], request["finish_us"]
        when = "never started" if start is None else f"{start:.3f} us to " + (f"{finish:.3f} us" if finish else "never")
        yield (
            "  request {id}: rank {rank} {verb}s {bytes:,} B of {role} at rank {peer} ({transport}), ".format(**request)
            + when
        )
    if len(requests) > _SHOWN:
        yield f"  ... and {len(requests) - _SHOWN:,} more; --json lists them all"


def _us(picoseconds: int | None) -> float | None:
    return None if picoseconds is None else picoseconds / 1e6
