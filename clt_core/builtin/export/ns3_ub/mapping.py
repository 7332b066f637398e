"""The topology mapping: which network to simulate, and where each rank sits in it."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from clt_core.builtin.export.ns3_ub.units import duration, rate
from clt_core.builtin.export.options import choice, integer, refuse_unknown
from clt_core.plugin import InputError

SHAPES = ("mesh", "switch", "clos")


@attrs.frozen
class Placement:
    """`io_die` and `sllc` mean nothing to the public simulator; they pass through to the manifest."""

    node: int
    io_die: int | str | None = None
    sllc: int | str | None = None


@attrs.frozen
class TopologyMapping:
    ranks: tuple[Placement, ...]
    topology: str = "mesh"  # a shape, or `directory`
    directory: Path | None = None
    bandwidth: str = "400Gbps"
    latency: str = "20ns"
    node_delay: str = "1ns"
    ranks_per_leaf: int = 4
    spines: int | None = None  # None: as many as a leaf has ranks
    uplink_bandwidth: str | None = None
    priority: int = 7
    issue_delay: str = "0ns"
    ldst_window: int | None = None
    ldst_as: str = "ldst"
    max_dependencies: int = 20_000_000


_POSITIVE = functools.partial(integer, low=1)
_READERS: dict[str, Callable[[Any, str], Any]] = {
    "bandwidth": rate,
    "latency": duration,
    "node_delay": duration,
    "ranks_per_leaf": _POSITIVE,
    "spines": _POSITIVE,
    "uplink_bandwidth": rate,
    "priority": functools.partial(integer, low=1, high=15),
    "issue_delay": duration,
    "ldst_window": _POSITIVE,
    "ldst_as": functools.partial(choice, choices=("ldst", "urma")),
    "max_dependencies": _POSITIVE,
}
_ONLY_FOR = {
    **dict.fromkeys(("bandwidth", "latency", "node_delay"), SHAPES),
    **dict.fromkeys(("ranks_per_leaf", "spines", "uplink_bandwidth"), ("clos",)),
}


def read_mapping(options: Mapping[str, Any]) -> TopologyMapping:
    """`topology` is a shape, a mapping file or a case directory; other options override the file's keys.

    `ranks` is empty when no rank-to-node map was given.
    """
    refuse_unknown(options, ("topology", "nodes", *_READERS), "ns3-ub")
    given = _named(str(options.get("topology", "mesh")))
    given |= {key: (value, f"--set {key}") for key, value in options.items() if key == "nodes" or key in _READERS}
    topology = given["topology"][0]
    for key, shapes in _ONLY_FOR.items():
        if key in given and topology not in shapes:
            raise InputError(f"{given[key][1]}: applies only to {' or '.join(shapes)}, not to a {topology}. Remove it.")
    return TopologyMapping(
        _placements(*given["nodes"]) if "nodes" in given else (),
        topology,
        given["directory"][0] if "directory" in given else None,
        **{key: read(*given[key]) for key, read in _READERS.items() if key in given},
    )


def place(mapping: TopologyMapping, ranks: int, devices: list[int]) -> TopologyMapping:
    """Checks the rank-to-node map against the network. Without one, ranks take the devices in order."""
    name = mapping.directory or f"the {mapping.topology}"
    placed = mapping.ranks or tuple(map(Placement, devices))
    if len(placed) < ranks:
        lacking = f"`nodes` places {len(placed)}" if mapping.ranks else f"{name} has devices for {len(placed)}"
        raise InputError(f"the run has {ranks} ranks, but {lacking}. Each rank needs a device of its own.")
    known = set(devices)
    for rank, placement in enumerate(placed[:ranks]):
        if placement.node not in known:
            raise InputError(f"`nodes` puts rank {rank} on node {placement.node}, which is not a DEVICE of {name}")
    return attrs.evolve(mapping, ranks=placed[:ranks])


def node_range(value: object, where: str) -> range:
    """One id, or `a..b` with both ends."""
    first, dots, last = str(value).partition("..")
    low = integer(first, where, 0, 65_535)
    return range(low, (integer(last, where, low, 65_535) if dots else low) + 1)


def _named(name: str) -> dict[str, tuple[Any, str]]:
    """Each key's value, and where it was given."""
    path = Path(name)
    if name.lower() in SHAPES:
        return {"topology": (name.lower(), "--topology")}
    if path.is_dir():
        return {"topology": ("directory", "--topology"), "directory": (path, "--topology")}
    if not path.exists():
        raise InputError(f"--topology {name}: not {', '.join(SHAPES)}, a mapping file or an ns-3-ub case directory")
    from clt_core.plugin import read_yaml

    file = read_yaml(path, "topology")
    data = {"topology": "directory" if "directory" in file else "mesh", **file}
    if (data["topology"] == "directory") != ("directory" in data):
        raise file.error(["topology"], f"give either a shape ({', '.join(SHAPES)}) or `directory: PATH`")
    if "directory" in data:
        data["directory"] = path.parent / data["directory"].replace("\\", "/")
    return {key: (value, f"{path}:{file.line([key])}: {key}") for key, value in data.items()}


def _placements(value: Any, where: str) -> tuple[Placement, ...]:
    entries = value if isinstance(value, list | tuple) else re.findall(r"[^\s,\[\]]+", str(value))
    placed: dict[int, Placement] = {}
    for entry in entries:
        fields = entry if isinstance(entry, Mapping) else {"node": entry}
        for node in node_range(fields.get("node"), where):
            if node in placed:
                raise InputError(f"{where}: node {node} is given twice. Each rank needs a device of its own.")
            placed[node] = Placement(node, fields.get("io_die"), fields.get("sllc"))
    if not placed:
        raise InputError(f"{where}: is empty. List each rank's node, such as 0,2,4,6 or 0..7.")
    return tuple(placed.values())
