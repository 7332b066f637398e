"""The topology mapping: which network to simulate, and where each rank sits in it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from clt_core.builtin.export.ns3_ub.units import duration, integer, rate
from clt_core.builtin.export.options import own_options
from clt_core.plugin import InputError

SHAPES = ("mesh", "switch", "clos")


@attrs.frozen
class Placement:
    """`io_die` and `sllc` mean nothing to the public simulator; they pass through to the manifest."""

    node: int
    io_die: int | str | None = None
    sllc: int | str | None = None


_POSITIVE = {"range": (1, 2**31 - 1)}


@attrs.frozen(kw_only=True)
class _Settings:
    """The keys of a mapping that hold one value each."""

    topology: str = "mesh"  # a shape, or `directory`
    bandwidth: str = "400Gbps"
    latency: str = "20ns"
    node_delay: str = "1ns"
    ranks_per_leaf: int = attrs.field(default=4, metadata=_POSITIVE)
    spines: int | None = attrs.field(default=None, metadata=_POSITIVE)  # None: as many as a leaf has ranks
    uplink_bandwidth: str | None = None
    priority: int = attrs.field(default=7, metadata={"range": (1, 15)})
    issue_delay: str = "0ns"
    ldst_window: int | None = attrs.field(default=None, metadata=_POSITIVE)
    ldst_as: Literal["ldst", "urma"] = "ldst"
    max_dependencies: int = attrs.field(default=20_000_000, metadata=_POSITIVE)


@attrs.frozen
class TopologyMapping(_Settings):
    ranks: tuple[Placement, ...]
    directory: Path | None = None


_UNITS = {
    **dict.fromkeys(("bandwidth", "uplink_bandwidth"), rate),
    **dict.fromkeys(("latency", "node_delay", "issue_delay"), duration),
}
_ONLY_FOR = {
    **dict.fromkeys(("bandwidth", "latency", "node_delay"), SHAPES),
    **dict.fromkeys(("ranks_per_leaf", "spines", "uplink_bandwidth"), ("clos",)),
}


def read_mapping(options: Mapping[str, Any]) -> TopologyMapping:
    """`topology` is a shape, a mapping file or a case directory; other options override the file's keys.

    `ranks` is empty when no rank-to-node map was given.
    """
    given = _named(str(options.get("topology", "mesh")))
    given |= {key: (value, f"--set {key}") for key, value in options.items() if key != "topology"}
    values = {key: _UNITS[key](*found) if key in _UNITS else found[0] for key, found in given.items()}
    directory = values.pop("directory") if given["topology"][0] == "directory" else None
    values.pop("nodes", None)
    settings = own_options(_Settings, values, "ns3-ub")
    for key, shapes in _ONLY_FOR.items():
        if key in given and settings.topology not in shapes:
            kinds = " or ".join(shapes)
            raise InputError(f"{given[key][1]}: applies only to {kinds}, not to a {settings.topology}. Remove it.")
    ranks = _placements(*given["nodes"]) if "nodes" in given else ()
    return TopologyMapping(ranks, Path(directory) if directory else None, **attrs.asdict(settings))


def system_mapping(options: Mapping[str, Any]) -> TopologyMapping:
    """A system brings its own network. Its loads and stores are URMA tasks, which share a link as cores do."""
    for key in ("topology", "nodes", "issue_delay", *_ONLY_FOR):
        if key in options:
            raise InputError(f"--set {key}: the system decides that. Remove it, or give --system a file of your own.")
    return read_mapping({"ldst_as": "urma", **options})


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
    return {key: (value, f"{path}:{file.line([key])}: {key}") for key, value in data.items() if key != "version"}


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
