"""The figures that a person or a script reads first."""

from __future__ import annotations

from collections import Counter
from typing import Any

from clt_core.ir.collective_trace import LOCAL_BUFFER, CollectiveTraceIR
from clt_core.ir.run import CollectiveResult, Summary, Traffic
from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.machine.record.geometry import bursts
from clt_core.machine.run.execution import Execution


def summarise(kernel: StaticKernelIR, execution: Execution, trace: CollectiveTraceIR) -> Summary:
    case = execution.case
    collectives = dict.fromkeys(launch.expect.collective for launch in case.launches if launch.expect)
    first_core = [
        record.returned
        for record in execution.records
        if (who := record.log.who).rank == who.block == who.sub_block == 0 and record.status == "returned"
    ]
    return Summary(
        case=case.name,
        artifact=trace.artifact,
        dialect=case.dialect,
        status=trace.status,
        ranks=case.ranks,
        launches=len(case.launches),
        seed=trace.seed,
        checked=False,
        instructions=sum(record.steps for record in execution.records),
        returned=first_core[-1] if first_core else None,
        actions=dict(sorted(Counter(trace.actions.column("kind")).items())),
        moved_bytes=_moved_bytes(trace),
        traffic=_traffic(trace),
        collective=CollectiveResult(", ".join(collectives) or None, trace.verdict),
        assumptions=trace.assumptions,
        diagnostics=(*kernel.diagnostics, *case.diagnostics, *trace.diagnostics),
    )


def _moved_bytes(trace: CollectiveTraceIR) -> dict[str, int]:
    moved = {"gm_to_local": 0, "local_to_gm": 0}
    columns = (trace.accesses.column(name) for name in ("path", "region", "mode", "length", "dimensions"))
    for (path, region, mode, length, dimensions), count in Counter(zip(*columns)).items():
        if path == "dma" and region != LOCAL_BUFFER:
            moved["gm_to_local" if mode == "read" else "local_to_gm"] += count * length * bursts(dimensions)
    return moved


def _traffic(trace: CollectiveTraceIR) -> tuple[Traffic, ...]:
    columns = [trace.requests.column(name) for name in ("rank", "peer", "transport", "verb", "role")]
    counts: Counter[Any] = Counter(zip(*columns))
    sizes = dict.fromkeys(counts, 0)
    for key, size in zip(zip(*columns), trace.requests.column("bytes")):
        sizes[key] += size
    rows: list[Any] = [(*key, counts[key], sizes[key]) for key in sorted(counts)]
    return tuple(Traffic(*row) for row in rows)
