"""The command-line options that name a system and vary it, for every command that shows times."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from clt_core.plugin import InputError

if TYPE_CHECKING:
    from clt_core.builtin.timing.scenario import Scenario

System = Annotated[str | None, typer.Option(metavar="NAME_OR_FILE", help="The system to estimate times on.")]
Topology = Annotated[
    str | None, typer.Option(metavar="SHAPE", help="mesh, switch or clos, with the system's bandwidth for a device.")
]
RanksPerLeaf = Annotated[int | None, typer.Option(metavar="N", help="For --topology clos. Default: 4.")]
Oversubscription = Annotated[float | None, typer.Option(metavar="RATIO", help="For --topology clos. Default: 1.")]
SlowLinks = Annotated[
    list[str] | None, typer.Option("--slow-link", metavar="LINK=SHARE", help="Such as 0-1=0.25, 0=0.5 or leaf1=0.5.")
]
LateRanks = Annotated[list[str] | None, typer.Option("--late-rank", metavar="RANK=TIME", help="Such as 3=10us.")]
NetworkOnly = Annotated[bool, typer.Option("--network-only", help="Let launches and local work take no time.")]


def scenario_from(
    system: str | None,
    topology: str | None = None,
    ranks_per_leaf: int | None = None,
    oversubscription: float | None = None,
    slow_links: list[str] | None = None,
    late_ranks: list[str] | None = None,
    network_only: bool = False,
) -> Scenario | None:
    if system is None:
        variations = {
            "--topology": topology,
            "--ranks-per-leaf": ranks_per_leaf,
            "--oversubscription": oversubscription,
            "--slow-link": slow_links or None,
            "--late-rank": late_ranks or None,
            "--network-only": network_only or None,
        }
        for option, value in variations.items():
            if value is not None:
                raise InputError(f"{option} varies a system; name one with --system")
        return None
    from clt_core.builtin.timing.scenario import make_scenario

    return make_scenario(
        system,
        topology=topology,
        ranks_per_leaf=ranks_per_leaf,
        oversubscription=oversubscription,
        slow_links=slow_links or (),
        late_ranks=late_ranks or (),
        network_only=network_only,
    )
