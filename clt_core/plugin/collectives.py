"""The installed collectives, for code that has a run and no registry."""

from __future__ import annotations

from collections.abc import Mapping

from clt_core.ir.bound_case import Expectation
from clt_core.plugin.expectations import Collective
from clt_core.plugin.registry import installed


def installed_collectives() -> Mapping[str, Collective]:
    return installed().collectives


def counted_bytes(expect: Expectation, ranks: int) -> tuple[float, float] | None:
    """The bytes of one operation that count for its algorithm bandwidth and for its bus bandwidth.

    None if the collective defines no bandwidth, or if its plugin is not installed.
    """
    collective = installed_collectives().get(expect.collective)
    return collective.counted_bytes(expect, len(expect.members(ranks)[0])) if collective else None
