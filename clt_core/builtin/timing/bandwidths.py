"""Algorithm and bus bandwidth, as nccl-tests defines them."""

from __future__ import annotations

from clt_core.plugin import Run, counted_bytes


def bandwidths(run: Run, nanoseconds: float) -> tuple[float, float] | tuple[None, None]:
    """In GB/s, over all the run's operations. One that the host splits is counted once, at its last launch."""
    case = run.bound_case
    operations = [launch.expect for launch in case.launches if launch.last_piece or launch.expect]
    counts = [None if expect is None else counted_bytes(expect, case.ranks) for expect in operations]
    known = [count for count in counts if count is not None]
    if not nanoseconds or not known or len(known) < len(counts) or run.summary.status != "complete":
        return None, None
    return sum(count[0] for count in known) / nanoseconds, sum(count[1] for count in known) / nanoseconds
