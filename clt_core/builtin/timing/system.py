"""A system: a device's costs and the networks between devices. Times are in ns, and rates in bytes a ns (GB/s)."""

from __future__ import annotations

import math
from collections.abc import Mapping

import attrs

SHAPES = ("mesh", "switch", "clos")


@attrs.frozen
class LaunchCosts:
    overhead: float = 0.0
    per_core: float = 0.0  # each core starts this long after the one before


@attrs.frozen
class CoreCosts:
    count: int | None = None
    clock: float = math.inf  # GHz
    cycles_per_instruction: float = 1.0
    vector_bytes_per_cycle: float = math.inf
    load_bandwidth: float = math.inf
    store_bandwidth: float = math.inf
    move_overhead: float = 0.0  # the least time for which a move holds its pipe
    buffer_access: float = 0.0  # of the scalar unit to the local buffer
    event: float = 0.0  # between two pipes
    barrier: float = 0.0  # between cores


@attrs.frozen
class MemoryCosts:
    bandwidth: float = math.inf
    latency: float = 0.0


@attrs.frozen
class Network:
    """Joins each group of `ranks` consecutive ranks, or all of them.

    `bandwidth` is the payload that one link carries in one direction, and `latency` is one link's, one way. A mesh has
    a link for each pair. On a switch or a Clos, a device's ports count as one link, and so do a leaf's uplinks.
    """

    name: str
    shape: str
    bandwidth: float
    latency: float
    ranks: int | None = None
    write_efficiency: float = 1.0  # the share of `bandwidth` that writes reach
    ranks_per_leaf: int = 4
    oversubscription: float = 1.0
    uplink_latency: float | None = None
    queues_only: bool = False

    def joins(self, rank: int, peer: int) -> bool:
        return self.ranks is None or rank // self.ranks == peer // self.ranks


@attrs.frozen
class Transport:
    """The engine behind a work queue."""

    overhead: float = 0.0  # added to each request's latency
    bandwidth: float = math.inf  # of one queue
    network: str | None = None  # None: the one that a load would take


@attrs.frozen
class Machine:
    """What a system file describes. `networks` runs from the smallest group to the largest."""

    name: str
    networks: tuple[Network, ...]
    main_network: str
    launch: LaunchCosts = LaunchCosts()
    core: CoreCosts = CoreCosts()
    memory: MemoryCosts = MemoryCosts()
    transports: Mapping[str, Transport] = attrs.field(factory=dict)
    dialects: tuple[str, ...] = ()
    accuracy: str = ""

    def network(self, name: str) -> Network:
        return next(network for network in self.networks if network.name == name)

    def without_local_costs(self) -> Machine:
        transports = {name: Transport(network=each.network) for name, each in self.transports.items()}
        return attrs.evolve(self, launch=LaunchCosts(), core=CoreCosts(), memory=MemoryCosts(), transports=transports)
