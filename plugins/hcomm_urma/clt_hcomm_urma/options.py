"""The options of `hcomm.aiv_urma` in a case."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs

from clt_core.plugin import InputError, Layout
from clt_hcomm_urma.wire import OWNER_PERIOD

# name: (default, lowest, highest)
_GEOMETRY = {
    "depth": (OWNER_PERIOD, 2, OWNER_PERIOD),
    "initial_head": (0, 0, 0xFFFFFFFF),
    "queue_pairs": (1, 1, 32),
    "wqe_size": (64, 64, 1024),
    "service_level": (4, 0, 7),
}
_OTHERS = ("rma", "file", "input", "output")


@attrs.frozen
class Buffer:
    """The registered part of a region. Without `size`, it runs to the region's end."""

    region: str
    offset: int = 0
    size: int | None = None

    def span(self, layout: Layout, rank: int) -> tuple[int, int]:
        """(address, size), as the owner sees it."""
        room = layout.size(rank, self.region) - self.offset
        size = room if self.size is None else self.size
        if not 0 < size <= room:
            raise InputError(f"the buffer at offset {self.offset} does not fit in the region {self.region!r}")
        return layout.address(rank, self.region) + self.offset, size


@attrs.frozen
class Options:
    snapshot: str | None
    buffers: Mapping[str, Buffer]  # by role: input, output
    depth: int
    initial_head: int
    queue_pairs: int
    wqe_size: int
    service_level: int


def read_options(given: Mapping[str, Any], layout: Layout) -> Options:
    if unknown := sorted(set(given) - {*_GEOMETRY, *_OTHERS}):
        raise InputError(f"unknown option {unknown[0]!r}; the options are {', '.join([*_OTHERS, *_GEOMETRY])}")
    geometry = {name: layout.number(given.get(name, default)) for name, (default, _, _) in _GEOMETRY.items()}
    for name, value in geometry.items():
        _, lowest, highest = _GEOMETRY[name]
        if not lowest <= value <= highest:
            raise InputError(f"{name} is {value!r}; give a whole number from {lowest} to {highest}")
        if name in ("depth", "wqe_size") and value & value - 1:
            raise InputError(f"{name} is {value}; give a power of two")
    buffers = {role: _buffer(role, given[role], layout) for role in ("input", "output") if role in given}
    if not buffers:
        raise InputError("no memory is registered; name a region as `input`, as `output`, or one for each")
    return Options(_snapshot(given), buffers, **geometry)


def _snapshot(given: Mapping[str, Any]) -> str | None:
    source = given.get("rma", "synthetic")
    if source == "synthetic":
        if given.get("file"):
            raise InputError("`file` is only read with `rma: snapshot`; set that, or remove `file`")
        return None
    if source != "snapshot":
        raise InputError(f"rma is {source!r}; give synthetic or snapshot")
    if not given.get("file") or not isinstance(given["file"], str):
        raise InputError("`rma: snapshot` needs `file`, the path of the dumped tables")
    if fixed := sorted(set(given) & set(_GEOMETRY)):
        raise InputError(f"{fixed[0]} comes from the snapshot; remove the option, or use `rma: synthetic`")
    return str(given["file"])


def _buffer(role: str, given: object, layout: Layout) -> Buffer:
    if isinstance(given, str):
        return Buffer(given)
    if isinstance(given, Mapping) and isinstance(given.get("region"), str):
        bounds = {name: layout.number(given[name]) for name in ("offset", "size") if name in given}
        if len(given) == 1 + len(bounds) and min(bounds.values(), default=0) >= 0:
            return Buffer(given["region"], **bounds)
    raise InputError(f"{role} is {given!r}; give a region's name, or {{region: NAME, offset: BYTES, size: BYTES}}")
