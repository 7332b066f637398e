"""The function behind `clt_core.estimate_time`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from clt_core.builtin.timing.estimate import Estimate, estimate
from clt_core.builtin.timing.scenario import make_scenario
from clt_core.plugin import Run


def estimate_time(
    run: Run,
    system: str | Path,
    *,
    topology: str | None = None,
    ranks_per_leaf: int | None = None,
    oversubscription: float | None = None,
    slow_links: Sequence[str] = (),
    late_ranks: Sequence[str] = (),
    network_only: bool = False,
) -> Estimate:
    """What `clt time` prints, with its options. Write a slow link as `0-1=0.25`, and a late rank as `3=10us`."""
    scenario = make_scenario(
        system,
        topology=topology,
        ranks_per_leaf=ranks_per_leaf,
        oversubscription=oversubscription,
        slow_links=slow_links,
        late_ranks=late_ranks,
        network_only=network_only,
    )
    return estimate(run, scenario)[0]
