"""A core's control registers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from clt_core.errors import IntrinsicFault
from clt_core.evaluator.contract import Site
from clt_core.values.scalars import Scalar, Unknown, Watched

if TYPE_CHECKING:
    from clt_core.machine.run.world import World

_ALL_BITS = (1 << 64) - 1


class Registers(dict[str, Scalar]):
    """A register takes its entry value when it is first read, and only then does the trace rely on that value."""

    __slots__ = ("_last_set", "_world")

    def __init__(self, world: World) -> None:
        self._world = world
        self._last_set: dict[str, Site] = {}

    def __missing__(self, name: str) -> Scalar:
        dialect = self._world.dialect
        if name not in dialect.registers:
            raise IntrinsicFault(f"{dialect.id} declares no register {name}")
        entry = dialect.registers[name]
        if entry.assumption:
            self._world.assume(entry.assumption)
        unknown = _ALL_BITS & ~entry.known
        value = self[name] = Unknown(entry.value, unknown, f"{name} at kernel entry") if unknown else entry.value
        return value

    def get(self, name: str, default: Scalar | None = None) -> Scalar | None:  # type: ignore[override]
        return self[name] if name in self or name in self._world.dialect.registers else default

    def write(self, name: str, value: Scalar, site: Site) -> None:
        self[name] = value.value if type(value) is Watched else value
        self._last_set[name] = site

    def unrestored(self) -> Iterator[tuple[Site, str]]:
        for name, site in self._last_set.items():
            entry, value = self._world.dialect.registers.get(name), self[name]
            if entry and entry.restore:
                bits, unknown = (value.bits, value.mask) if isinstance(value, Unknown) else (value, 0)
                if isinstance(bits, int) and (bits ^ entry.value) & entry.restore & ~unknown:
                    yield site, entry.restore_meaning or f"{name} changed"
