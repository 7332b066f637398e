"""One core's execution of one entry."""

from __future__ import annotations

import hashlib
from collections.abc import Generator, Hashable
from typing import Any

import attrs

from clt_core.evaluator.access import Access
from clt_core.evaluator.function import FILE_PREFIX
from clt_core.evaluator.paths import Path, PathLog
from clt_core.evaluator.watching import plain
from clt_core.ir.core_execution import SsaValue
from clt_core.values.content import Content, size_of
from clt_core.values.scalars import Register, Unknown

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

    def fingerprint(self) -> Hashable:
        """Equal for two suspensions only if the thread would go on in the same way, given the same answers."""
        access = self._access
        access.spill()
        tables: list[dict[int, Any]] = [*access.cells.values(), access.odd]
        state: list[Any] = [sorted((at, _essence(value)) for at, value in table.items()) for table in tables]
        generator: Any = self.generator
        while generator is not None and generator.gi_frame is not None:
            frame = generator.gi_frame
            if frame.f_code.co_filename.startswith(FILE_PREFIX):
                held = [(name, _essence(value)) for name, value in frame.f_locals.items() if name[0] in "vx"]
                state.append((frame.f_code.co_filename, frame.f_lasti, frame.f_locals.get("to"), sorted(held)))
            generator = generator.gi_yieldfrom
        digest = hashlib.blake2b(repr(state).encode())
        for segment in (access.stack, *access.globals.values()):
            digest.update(segment.state)
            digest.update(segment.data)
        return digest.digest()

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

    def read_private(self, address: int, size: int) -> Content:
        return self._access.read_content(address, size)

    def write_private(self, address: int, content: Content) -> None:
        self._access.write_content(address, size_of(content), content)


def _essence(value: Any) -> str:
    if type(value) is tuple:
        return f"({','.join(map(_essence, value))})"
    if type(value) is Unknown:
        return f"{value.bits:x}/{value.mask:x}/{value.poison}/{value.content}"
    return repr(value.content) if type(value) is Register else f"{plain(value):x}"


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
