"""The options of `hcomm.aiv_urma` in a case."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from clt_core.plugin import InputError, Layout, read_options
from clt_hcomm_urma.wire import OWNER_PERIOD

ROLES = ("input", "output")
_GEOMETRY = ("depth", "initial_head", "queue_pairs", "wqe_size", "service_level")


@attrs.frozen
class Buffer:
    """The registered part of a region. Without `size`, it runs to the region's end."""

    region: str
    offset: int = attrs.field(default=0, metadata={"range": (0, 1 << 48)})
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
    rma: Literal["synthetic", "snapshot"] = "synthetic"
    file: str | None = None
    input: Buffer | None = None
    output: Buffer | None = None
    depth: int = attrs.field(default=OWNER_PERIOD, metadata={"range": (2, OWNER_PERIOD)})
    initial_head: int = attrs.field(default=0, metadata={"range": (0, 0xFFFFFFFF)})
    queue_pairs: int = attrs.field(default=1, metadata={"range": (1, 32)})
    wqe_size: int = attrs.field(default=64, metadata={"range": (64, 1024)})
    service_level: int = attrs.field(default=4, metadata={"range": (0, 7)})

    @property
    def buffers(self) -> dict[str, Buffer]:
        return {role: buffer for role, buffer in zip(ROLES, (self.input, self.output)) if buffer}


def options_of(given: Mapping[str, Any], layout: Layout) -> Options:
    named = {role: {"region": given[role]} for role in ROLES if isinstance(given.get(role), str)}
    options = read_options(Options, {**given, **named}, layout.number)
    for name, value in (("depth", options.depth), ("wqe_size", options.wqe_size)):
        if value & value - 1:
            raise InputError(f"{name} is {value}; give a power of two")
    if not options.buffers:
        raise InputError("no memory is registered; name a region as `input`, as `output`, or one for each")
    if options.rma == "synthetic" and options.file:
        raise InputError("`file` is only read with `rma: snapshot`; set that, or remove `file`")
    if options.rma == "snapshot" and not options.file:
        raise InputError("`rma: snapshot` needs `file`, the path of the dumped tables")
    if options.file and (fixed := [name for name in _GEOMETRY if name in given]):
        raise InputError(f"{fixed[0]} comes from the snapshot; remove the option, or use `rma: synthetic`")
    return options
