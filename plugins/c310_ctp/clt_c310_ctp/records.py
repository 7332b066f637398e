"""What the device model remembers of a request, and the state that its parts share."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from clt_c310_ctp.codes import ASSUMPTIONS, HINTS
from clt_c310_ctp.geometry import Geometry
from clt_c310_ctp.wire import Request
from clt_core.plugin import Fabric, Location


@attrs.frozen
class Route:
    """A request's addresses, resolved. `local` has one place for each SGE."""

    channel: int
    peer: int
    buffer: int
    remote: Location
    local: tuple[Location, ...]
    notify: Location | None


@attrs.define(eq=False)
class Transaction:
    """`parts` names the actions that witness each step; docs/queue-protocols.md lists the steps."""

    serial: int
    rank: int
    queue: str
    index: int  # of its first slot, never wrapped
    slots: tuple[Location, ...]
    request: Request
    route: Route
    rung_to: int
    sound: bool = False
    confirmed: bool = False
    entry: int | None = None  # the index of its completion entry
    parts: dict[str, list[int]] = attrs.field(factory=dict)

    def witness(self, part: str, *actions: int) -> None:
        self.parts.setdefault(part, []).extend(actions)


@attrs.define
class Network:
    fabric: Fabric
    geometry: Geometry
    registered: Sequence[Sequence[tuple[int, int]]]  # by rank: (address, size)
    entities: Sequence[int]  # by rank: the handle of channel 0
    transactions: list[Transaction] = attrs.field(factory=list)
    # By (rank, block): the latest read of each (table, row). Kept only when the options ask for evidence.
    table_reads: dict[tuple[int, int], dict[tuple[str, int], int]] = attrs.field(factory=dict)

    def buffer(self, rank: int, index: int) -> tuple[Location, int]:
        """Where a registered buffer starts, and its size."""
        address, size = self.registered[rank][index]
        start = self.fabric.locate(rank, address)
        assert start is not None
        return start, size

    def error(self, code: str, message: str, action: int) -> None:
        self.fabric.report(code, message, action=action, hint=HINTS[code])

    def warn(self, code: str, message: str, action: int) -> None:
        self.fabric.report(code, message, action=action, severity="warning", hint=HINTS[code])

    def assume(self, name: str) -> None:
        self.fabric.assume(name, ASSUMPTIONS[name])
