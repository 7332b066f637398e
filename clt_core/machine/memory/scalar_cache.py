"""A core's scalar data cache. Stores take effect at once; this tracks which lines the hardware would still hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from clt_core.evaluator.contract import Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.order.pipes import Pipe
from clt_core.machine.record.recorder import WHOLE_CACHE, site_info
from clt_core.machine.waits.sightings import LoopKey, Read

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core

Line = tuple[Buffer, int]


def lines_of(buffer: Buffer, offset: int, length: int, line_size: int) -> list[Line]:
    """Each line that holds some of these bytes, as the offset at which it starts."""
    first = offset - (buffer.region.address + offset) % line_size
    return [(buffer, start) for start in range(first, offset + length, line_size)]


class ScalarCache:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._world = core.world
        self._dirty: dict[Line, None] = {}
        self._invalidators: dict[Line | None, set[Site]] = {}

    def stored(self, buffer: Buffer, offset: int, length: int) -> None:
        if not self._world.case.automatic_cache_maintenance:
            self._world.assume("scalar_store_visible")
            for line in lines_of(buffer, offset, length, self._world.dialect.cache_line):
                self._dirty[line] = None
                self._world.dirty_lines.setdefault(line, set()).add(self)

    def flush(self, pipe: Pipe, address: int | None) -> None:
        core, world, recorder = self._core, self._world, self._world.recorder
        action = core.pipes.start(pipe, "cache_maintenance", "flush", [], finishes=True)
        manner = recorder.manners["flush", "cached", ""]
        if address is None:
            recorder.accesses.fromlist([action, manner, WHOLE_CACHE, 0, 0, 0])
            self._invalidators.setdefault(None, set()).add(core.site)
            lines = list(self._dirty)
        elif found := world.memory.find(core.rank, address):
            lines = lines_of(*found, 1, world.dialect.cache_line)
            buffer, start = lines[0]
            end = min(start + world.dialect.cache_line, buffer.size)
            recorder.accesses.fromlist([action, manner, buffer.id, max(start, 0), end - max(start, 0), 0])
            self._invalidators.setdefault(lines[0], set()).add(core.site)
        else:
            return  # no line of any region: nothing to write back
        for line in lines:
            if line in self._dirty:
                del self._dirty[line]
                world.dirty_lines[line].discard(self)
                world.published_lines[line] = action

    def invalidated_within(self, read: Read, loops: Iterable[LoopKey]) -> bool:
        if self._world.case.automatic_cache_maintenance:
            return True
        line = lines_of(read.buffer, read.offset, 1, self._world.dialect.cache_line)[0]
        sites = self._invalidators.get(line, set()) | self._invalidators.get(None, set())
        return any(loop in site_info(site).loops for loop in loops for site in sites)
