"""One core's execution of one entry."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import Any

import attrs

from clt_core.evaluator.access import Access
from clt_core.evaluator.contract import Site
from clt_core.evaluator.paths import Path, PathLog
from clt_core.evaluator.snapshot import ThreadSnapshot, take_snapshot
from clt_core.ir.core_execution import SsaValue
from clt_core.values.scalars import Register
from clt_core.values.watched import Unknown, plain

_CELL_BUDGET = 4_000_000  # for all live threads together; a cell takes about 100 bytes
_SHORTEST_TRAIL = 64


@attrs.define
class Population:
    """What the threads of one program share."""

    alive: int = 0
    paths: dict[bytes, Path] = attrs.field(factory=dict)


class Thread:
    """`generator` yields whenever the machine should take over, and returns the entry's result."""

    __slots__ = ("_access", "_log", "_population", "_released", "generator")

    def __init__(self, generator: Generator[None, None, Any], access: Access, population: Population) -> None:
        self.generator = generator
        self._access = access
        self._population = population
        self._log = PathLog()
        self._released = False
        population.alive += 1

    def compact(self) -> None:
        """Trades a little time for memory. Call it at yields."""
        access = self._access
        if len(access.trail) > _SHORTEST_TRAIL:
            self._log.take(access.trail)
        if (len(access.m1) + len(access.m2) + len(access.m4) + len(access.m8)) * self._population.alive > _CELL_BUDGET:
            access.spill()

    def path(self) -> Path:
        self._log.take(self._access.trail)
        return self._log.path(self._population.paths)

    def values(self) -> tuple[SsaValue, ...]:
        return tuple(SsaValue(function, name, _shown(value)) for (function, name), value in self._access.seen.items())

    def snapshot(self, site: Site) -> ThreadSnapshot | None:
        """Its state, while it executes the instruction at `site`."""
        return take_snapshot(site, self._access)

    def restore(self, snapshot: ThreadSnapshot) -> None:
        """It is back in that state; forget what the passes in between left in uninitialised memory."""
        snapshot.restore(self._access)

    def loop_test(self, now: ThreadSnapshot) -> Callable[[int], bool] | None:
        """Whether a pass from `now` repeats on a value, if that can be told and the pass would end within the turn."""
        loop, machine = now.loop, self._access.machine
        return now.loop_test() if loop is not None and machine.steps + loop.steps <= machine.step_limit else None

    def count_pass(self, now: ThreadSnapshot) -> None:
        """Its instructions and its path become what they would be after that pass."""
        assert now.loop is not None
        self._access.machine.steps += now.loop.steps
        self._access.trail += now.loop.trail
        now.count_loop_test()

    def release(self) -> None:
        """Frees the frames and private memory. The path and the values stay."""
        if not self._released:
            self._released = True
            self._population.alive -= 1
            self.generator.close()
            old = self._access
            self._log.take(old.trail)
            self._access = Access(old.statics, old.machine)
            self._access.seen = old.seen


def _shown(value: Any) -> str:
    if type(value) is tuple:
        return f"[{', '.join(map(_shown, value))}]"
    if type(value) is Register:
        return "vector register"
    if type(value) is not Unknown:
        bits: int = plain(value)
        return f"{bits:d}" if bits.bit_length() <= 256 else hex(bits)
    if value.poison or value.payload:
        return "poison" if value.poison else "input data"
    return (
        f"{value.bits:#x} with unknown bits {value.mask:#x}" if value.bits or value.mask & value.mask + 1 else "unknown"
    )
