"""A system as a user varies it: another shape of network, slow links, late ranks, or no local costs."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from clt_core.builtin.timing.system import SHAPES, Machine, Network
from clt_core.builtin.timing.system_file import load_system
from clt_core.builtin.timing.units import nanoseconds
from clt_core.plugin import InputError

_SLOW_LINK = re.compile(r"(?:leaf([0-9]{1,9})|([0-9]{1,9})(?:-([0-9]{1,9}))?)=([0-9]*\.?[0-9]+)(%?)")
_LATE_RANK = re.compile(r"([0-9]{1,9})=(.+)")


@attrs.frozen
class SlowLink:
    """The link from `rank` towards `peer`, every link of `rank`, or the uplinks of `leaf`, in both directions."""

    text: str
    factor: float
    rank: int | None
    peer: int | None
    leaf: int | None

    def __str__(self) -> str:
        if self.leaf is not None:
            return f"uplinks of leaf {self.leaf} at {self.factor:g}"
        return f"{'links of rank' if self.peer is None else 'link'} {self.text} at {self.factor:g}"


@attrs.frozen
class Scenario:
    """All that an estimate needs beside the run. It holds no file name, so it can travel to a sweep's workers."""

    system: Machine
    topology: str | None = None
    ranks_per_leaf: int | None = None
    oversubscription: float | None = None
    slow_links: tuple[SlowLink, ...] = ()
    late_ranks: Mapping[int, float] = attrs.field(factory=dict)
    network_only: bool = False

    @property
    def accuracy(self) -> str:
        """How far estimates are from measurements, which never leave out local work."""
        if self.network_only:
            return "It leaves out launches and all local work."
        return self.system.accuracy or "This system has not been compared with measurements."

    def machine(self, ranks: int) -> Machine:
        """The system with the network that was asked for."""
        for rank in self.late_ranks:
            if rank >= ranks:
                raise InputError(f"--late-rank {rank}: the run has only ranks 0 to {ranks - 1}")
        system = self.system.without_local_costs() if self.network_only else self.system
        if self.topology is None:
            return system
        main = system.network(system.main_network)
        device = main.bandwidth * (max((main.ranks or ranks) - 1, 1) if main.shape == "mesh" else 1)
        network = Network(
            self.topology,
            self.topology,
            device / max(ranks - 1, 1) if self.topology == "mesh" else device,
            main.latency,
            write_efficiency=main.write_efficiency,
            ranks_per_leaf=self.ranks_per_leaf or 4,
            oversubscription=self.oversubscription or 1.0,
        )
        transports = {name: attrs.evolve(each, network=None) for name, each in system.transports.items()}
        return attrs.evolve(system, networks=(network,), main_network=network.name, transports=transports)

    def words(self) -> list[str]:
        return [
            self.system.name,
            *([self.topology] if self.topology else []),
            *([f"{self.ranks_per_leaf} ranks a leaf"] if self.ranks_per_leaf else []),
            *([f"{self.oversubscription:g} to 1"] if self.oversubscription else []),
            *map(str, self.slow_links),
            *(f"rank {rank} late {delay / 1000:g} us" for rank, delay in self.late_ranks.items()),
            *(["network only"] if self.network_only else []),
        ]

    def __str__(self) -> str:
        return ", ".join(self.words())


def make_scenario(
    system: str | Path,
    *,
    topology: str | None = None,
    ranks_per_leaf: int | None = None,
    oversubscription: float | None = None,
    slow_links: Sequence[str] = (),
    late_ranks: Sequence[str] = (),
    network_only: bool = False,
) -> Scenario:
    shape = None if topology is None else topology.strip().lower()
    if shape is not None and shape not in SHAPES:
        raise InputError(f"--topology {topology}: with --system, expected one of {', '.join(SHAPES)}")
    for option, value in (("--ranks-per-leaf", ranks_per_leaf), ("--oversubscription", oversubscription)):
        if value is not None and shape != "clos":
            raise InputError(f"{option} describes a Clos; add --topology clos")
        if value is not None and not 1 <= value < math.inf:
            raise InputError(f"{option} {value}: expected 1 or more")
    late = dict(map(_late_rank, late_ranks))
    if len(late) < len(late_ranks):
        raise InputError("--late-rank names a rank twice; keep one")
    slow = tuple(map(_slow_link, slow_links))
    return Scenario(load_system(system), shape, ranks_per_leaf, oversubscription, slow, late, network_only)


def _slow_link(text: str) -> SlowLink:
    plain = "".join(text.lower().split())
    found = _SLOW_LINK.fullmatch(plain)
    factor = float(found[4]) / (100 if found[5] else 1) if found else 0.0
    if found is None or not 1e-6 <= factor <= 1 or (found[2] and found[3] and int(found[2]) == int(found[3])):
        raise InputError(
            f"--slow-link {text}: name the link and the share of its rate that is left, above 0 and at most 1. "
            "Write 0-1=0.25 for the link from rank 0 to rank 1, 0=0.25 for all of rank 0's, or leaf0=0.25 for uplinks."
        )
    leaf, rank, peer = (None if number is None else int(number) for number in found.groups()[:3])
    return SlowLink(plain.partition("=")[0], factor, rank, peer, leaf)


def _late_rank(text: str) -> tuple[int, float]:
    found = _LATE_RANK.fullmatch("".join(text.split()))
    if found is None:
        raise InputError(f"--late-rank {text}: write the rank and its delay, such as 3=10us")
    return int(found[1]), nanoseconds(found[2], f"--late-rank {text}")
