"""The options of `hcomm_c310_ctp_v1` in a case. Checked, and with their defaults, they are the recognizer's state."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal

import attrs

from clt_core.plugin import InputError, read_options


def _between(default: int, lowest: int, highest: int) -> Any:
    return attrs.field(default=default, metadata={"range": (lowest, highest)})


@attrs.frozen
class Place:
    region: str
    offset: int = _between(0, 0, 1 << 48)


@attrs.frozen
class Span(Place):
    """Part of a region. Without `size`, it runs to the region's end."""

    size: int | None = None


@attrs.frozen
class Options:
    buffers: list[Span]
    handles: Place | None = None
    own_handles: bool = True
    channels: int = _between(1, 1, 256)
    queue_per: Literal["channel", "peer", "rank"] = "channel"
    remote_addresses: Literal["mapped", "own"] = "mapped"
    sq_depth: int = _between(32768, 2, 1 << 20)
    cq_depth: int = _between(32768, 2, 1 << 20)
    initial_head: int = _between(0, 0, 0xFFFFFFFF)
    fence: Literal["reads", "all"] = "reads"
    fail_request: int = _between(-1, -1, 1 << 62)
    evidence: bool = False


def options_of(given: Mapping[str, Any], number: Callable[[Any], int] | None = None) -> Options:
    """`number` evaluates the case language's sizes and expressions."""
    given = dict(given)
    if isinstance(given.get("buffers"), str):  # as --set gives it
        given["buffers"] = [name.strip() for name in given["buffers"].split(",")]
    if isinstance(given.get("buffers"), list):
        given["buffers"] = list(map(_in_full, given["buffers"]))
    options = read_options(Options, {**given, "handles": _in_full(given.get("handles"))}, number)
    if not options.buffers:
        raise InputError("buffers is empty; list the registered regions, each a name or {region, offset, size}")
    for name, depth in (("sq_depth", options.sq_depth), ("cq_depth", options.cq_depth)):
        if depth & depth - 1:
            raise InputError(f"{name} is {depth}; give a power of two")
    return options


def _in_full(place: object) -> object:
    return {"region": place} if isinstance(place, str) else place
