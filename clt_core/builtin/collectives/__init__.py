"""The collectives that every case can expect."""

from clt_core.builtin.collectives import copies, reductions, uneven
from clt_core.plugin import Collective, hookimpl


@hookimpl
def clt_collectives() -> list[Collective]:
    return [*copies.COLLECTIVES, *reductions.COLLECTIVES, *uneven.COLLECTIVES]
