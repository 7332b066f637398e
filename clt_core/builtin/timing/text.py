"""An estimate, for a person."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from clt_core.builtin.timing.estimate import Estimate

_BAR = 30


def describe(found: Estimate) -> Iterator[str]:
    launches = f", {found.launches} launches" if found.launches > 1 else ""
    yield f"Estimated time: {found.time_us:,.2f} us"
    yield f"{found.case}, {found.ranks} rank{'s' * (found.ranks != 1)}{launches}, on {found.system}"
    yield ""
    if found.algbw_gb_per_s is not None:
        yield f"algorithm bandwidth  {found.algbw_gb_per_s:,.2f} GB/s"
        yield f"bus bandwidth        {found.busbw_gb_per_s:,.2f} GB/s"
    resource = f" ({found.limiting_resource})" if found.limiting_resource != found.limit else ""
    yield f"limited by           {found.limit}{resource}"
    for kind in ("link", "port", "uplink", "memory"):
        if load := next((load for load in found.loads if load.kind == kind), None):
            yield f"{'busiest ' + kind:<21}{load.name}, busy for {load.busy:.0%} of the time"
    if found.critical_path_us:
        yield ""
        yield "The critical path spends its time on:"
    for cause, time in found.critical_path_us.items():
        share = time / found.time_us
        yield f"  {cause:<19}{time:>10,.2f} us {share:>5.0%}  {'#' * round(share * _BAR)}".rstrip()
    yield ""
    yield from (f"note: {note}" for note in found.notes)
    yield from textwrap.wrap(f"This is an estimate from a model, not a measurement. {found.accuracy}", 100)
