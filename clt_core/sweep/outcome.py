"""What became of a point."""

from __future__ import annotations

from collections import Counter
from typing import Literal

import attrs

from clt_core.errors import CltError
from clt_core.ir.run import Summary
from clt_core.sweep.grid import Point

Status = Literal["complete", "incomplete", "deadlock", "fault", "bad_input", "timeout", "crashed", "killed"]
ESTIMATED = ("time_us", "algbw_gb_per_s", "busbw_gb_per_s", "limit", "notes")
"""The fields that an outcome takes from an estimate, if the sweep has a system."""


@attrs.frozen
class Outcome:
    """The figures are None if the point gave no trace."""

    status: Status
    ok: bool = False
    verdict: str | None = None
    errors: int | None = None
    warnings: int | None = None
    instructions: int | None = None
    actions: int | None = None
    requests: int | None = None
    payload_requests: int | None = None
    payload_bytes: int | None = None
    control_requests: int | None = None
    control_bytes: int | None = None
    poll_requests: int | None = None
    poll_bytes: int | None = None
    seconds: float | None = None
    reason: str = ""
    coverage: str | None = None  # of timings, if the point was checked
    time_us: float | None = None
    algbw_gb_per_s: float | None = None
    busbw_gb_per_s: float | None = None
    limit: str | None = None
    notes: tuple[str, ...] = ()


@attrs.frozen
class Row:
    """`bound` is `asked` with whatever the case decides filled in."""

    asked: Point
    bound: Point
    outcome: Outcome
    resumed: bool = False


def traced(summary: Summary, seconds: float) -> Outcome:
    requests: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for each in summary.traffic:
        requests[each.role] += each.requests
        sizes[each.role] += each.bytes
    findings = [found for found in summary.diagnostics if found.suppressed is None]
    errors = [found for found in findings if found.severity == "error"]
    reason = (
        f"{errors[0].code}: {errors[0].message}" if errors else "" if summary.ok else f"the run is {summary.status}"
    )
    if others := sorted({found.code for found in errors} - {found.code for found in errors[:1]}):
        reason += f" (also {', '.join(others)})"
    return Outcome(
        summary.status,
        summary.ok,
        summary.collective.verdict,
        errors=len(errors),
        warnings=sum(found.severity == "warning" for found in findings),
        instructions=summary.instructions,
        actions=sum(summary.actions.values()),
        requests=requests.total(),
        payload_requests=requests["payload"],
        payload_bytes=sizes["payload"],
        control_requests=requests["control"],
        control_bytes=sizes["control"],
        poll_requests=requests["poll"],
        poll_bytes=sizes["poll"],
        seconds=round(seconds, 3),
        reason=reason,
        coverage=summary.timings.coverage if summary.timings else None,
    )


def failed(error: Exception) -> Outcome:
    if isinstance(error, CltError):
        return Outcome("bad_input", reason=str(error))
    if isinstance(error, MemoryError):
        return Outcome("crashed", reason="out of memory; try fewer --jobs")
    return Outcome("crashed", reason=f"{type(error).__name__}: {error}; `clt run` on this point shows where")
