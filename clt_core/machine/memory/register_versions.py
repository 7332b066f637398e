"""Control registers that can tell at a glance that none of them has changed."""

from __future__ import annotations

from collections.abc import Callable

from clt_core.machine.memory.registers import Registers, SavedRegisters
from clt_core.plugin.dialect import Dialect
from clt_core.values.watched import Scalar


class VersionedRegisters(Registers):
    """`version` is a new object after every change, so no two cores and no two states share one."""

    def __init__(self, dialect: Dialect, assume: Callable[[str], None]) -> None:
        super().__init__(dialect, assume)
        self.version = object()

    def __setitem__(self, name: str, value: Scalar) -> None:
        self.version = object()
        Registers.__setitem__(self, name, value)

    def __delitem__(self, name: str) -> None:
        self.version = object()
        super().__delitem__(name)

    def restore(self, saved: SavedRegisters) -> None:
        self.version = object()
        super().restore(saved)
