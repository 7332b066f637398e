"""Checks that the ids in a loaded IR point at something, so that no later step indexes past a list or loops."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from clt_core.ir.arrays import numbers, rows_where
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.ir.collective_trace import CollectiveTraceIR
from clt_core.ir.core_execution import CoreExecutions
from clt_core.ir.request_flow import RequestFlowIR
from clt_core.ir.run import Summary
from clt_core.ir.source_execution import SourceExecutionIR
from clt_core.ir.static_kernel import StaticKernelIR
from clt_core.ir.table import Table

Counts = Mapping[str, int]

_ANY = 1 << 64
_FEW = 100  # values, for which numpy is no faster


def trace_counts(trace: CollectiveTraceIR) -> dict[str, int]:
    return {"actions": len(trace.actions), "instances": len(trace.instances)}


def require_sound(ir: Any, counts: Counts) -> None:
    """Raises ValueError. `counts` are those of the run's trace, or empty if it was not written."""
    if type(ir) in _CHECKS:
        _CHECKS[type(ir)](ir, counts)


def _column(rows: Sequence[Any], field: str) -> Sequence[Any]:
    return rows.column(field) if isinstance(rows, Table) else [getattr(row, field) for row in rows]


def _within(what: str, values: Sequence[int], end: int, start: int = 0) -> None:
    if isinstance(values, array) and len(values) > _FEW:
        extremes: Sequence[int] = int(numbers(values).min()), int(numbers(values).max())
    else:
        extremes = values
    if extremes and not start <= min(extremes) <= max(extremes) < end:
        at = next(at for at, value in enumerate(values) if not start <= value < end)
        raise ValueError(f"{what} is {values[at]} in item {at}, outside {start} to {end - 1}")


def _fields(ir: Any, name: str, start: int = 0, **ends: int) -> None:
    for field, end in ends.items():
        _within(f"{name}.{field}", _column(getattr(ir, name), field), end, start)


def _numbered(ir: Any, *names: str) -> None:
    for name in names:
        if any(row.id != at for at, row in enumerate(getattr(ir, name))):
            raise ValueError(f"the ids of {name} do not count up from 0")


def _sorted(ir: Any, name: str, field: str) -> None:
    column = numbers(_column(getattr(ir, name), field))
    if (column[:-1] > column[1:]).any():
        raise ValueError(f"{name} are not sorted by {field}")


def _edges(ir: CollectiveTraceIR | RequestFlowIR, nodes: int) -> None:
    _fields(ir, "edges", source=nodes, target=nodes)
    _sorted(ir, "edges", "target")
    if (numbers(ir.edges.column("source")) >= numbers(ir.edges.column("target"))).any():
        raise ValueError("an edge does not lead from an earlier id to a later one")


def _requests(ir: CollectiveTraceIR | RequestFlowIR, actions: int) -> None:
    _fields(ir, "requests", action=actions, rank=ir.ranks, peer=ir.ranks, bytes=_ANY)


def _trace(trace: CollectiveTraceIR, counts: Counts) -> None:
    if dict(counts) != trace_counts(trace):
        raise ValueError("its numbers of actions and instances are not those in the manifest")
    actions, instances, sites = len(trace.actions), len(trace.instances), len(trace.sites)
    _numbered(trace, "instances", "sites")
    _fields(trace, "instances", rank=trace.ranks)
    _fields(trace, "sites", -1, caller=sites)
    rooted = {-1}
    for site in trace.sites:
        chain, at = set(), site.id
        while at not in rooted:
            if at in chain:
                raise ValueError(f"site {at} is its own caller")
            chain.add(at)
            at = trace.sites[at].caller
        rooted |= chain
    _fields(trace, "actions", instance=instances)
    _fields(trace, "actions", -1, site=sites, sync=len(trace.sync_objects))
    _fields(trace, "accesses", action=actions, length=_ANY)
    _fields(trace, "accesses", -1, owner=trace.ranks)
    _sorted(trace, "accesses", "action")
    _edges(trace, actions)
    _fields(trace, "waits", action=actions, owner=trace.ranks)
    _fields(trace, "waits", -2, writer=actions, stale=actions, overwriter=actions)
    _fields(trace, "marks", action=actions)
    _requests(trace, actions)
    _fields(trace, "final_ranges", rank=trace.ranks)
    _fields(trace, "final_ranges", -1, writer=actions)
    _fields(trace, "leftovers", instance=instances)
    _fields(trace, "leftovers", -1, site=sites)


def _request_flow(flow: RequestFlowIR, counts: Counts) -> None:
    actions = counts.get("actions", _ANY)
    _requests(flow, actions)
    _fields(flow, "nodes", rank=flow.ranks)
    _fields(flow, "nodes", -1, request=len(flow.requests), action=actions)
    if (rows_where(flow.nodes, "kind", "request") != (numbers(flow.nodes.column("request")) >= 0)).any():
        raise ValueError("a node of kind request names no request, or one of another kind does")
    _edges(flow, len(flow.nodes))


def _core_executions(executions: CoreExecutions, counts: Counts) -> None:
    _fields(executions, "cores", instance=counts.get("instances", _ANY))
    _fields(executions, "cores", -1, path=len(executions.paths))
    for at, core in enumerate(executions.cores):
        _within(f"cores[{at}].observations", core.observations, counts.get("actions", _ANY))
        _within(f"cores[{at}].waits", core.waits, counts.get("actions", _ANY))
    for at, path in enumerate(executions.paths):
        _within(f"a block of paths[{at}]", [block for run in path for block in run.blocks], len(executions.blocks))


def _source_execution(source: SourceExecutionIR, counts: Counts) -> None:
    instances = counts.get("instances", _ANY)
    if len(source.actions) != counts.get("actions", len(source.actions)):
        raise ValueError("it does not have one row for each action of the trace")
    _numbered(source, "invocations", "programs", "launches", "fragments")
    _fields(source, "launches", invocation=len(source.invocations), program=len(source.programs))
    _within("launches.instances", [each for launch in source.launches for each in launch.instances], instances)
    _fields(source, "fragments", -1, program=len(source.programs))
    _fields(source, "actions", instance=instances)
    _fields(source, "actions", -1, launch=len(source.launches), fragment=len(source.fragments))


def _bound_case(case: BoundCaseIR, _: Counts) -> None:
    _fields(case, "regions", rank=case.ranks)
    if any(len(launch.ranks) != case.ranks for launch in case.launches):
        raise ValueError(f"a launch does not have {case.ranks} ranks")


def _static_kernel(kernel: StaticKernelIR, _: Counts) -> None:
    for entry in kernel.entries:
        if entry not in kernel.functions:
            raise ValueError(f"the entry {entry!r} is not among the functions")
    for name, function in kernel.functions.items():
        targets = {target for block in function.blocks for target in block.successors}
        if missing := targets - {block.name for block in function.blocks}:
            raise ValueError(f"{name!r} branches to {min(missing)!r}, which is not one of its blocks")


def _summary(summary: Summary, _: Counts) -> None:
    _fields(summary, "traffic", rank=summary.ranks, peer=summary.ranks)


_CHECKS: dict[type, Callable[[Any, Counts], None]] = {
    CollectiveTraceIR: _trace,
    RequestFlowIR: _request_flow,
    CoreExecutions: _core_executions,
    SourceExecutionIR: _source_execution,
    BoundCaseIR: _bound_case,
    StaticKernelIR: _static_kernel,
    Summary: _summary,
}
