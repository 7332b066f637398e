"""The cores' scalar data caches. Stores take effect at once; this tracks which lines the hardware would still hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from clt_core.evaluator.contract import Site
from clt_core.machine.memory.global_memory import Buffer
from clt_core.machine.record.sites import LoopSite, site_info

Line = tuple[Buffer, int]


class CacheLines:
    """What all caches together mean for memory: the lines that are dirty somewhere, and the flush of each other."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.dirty: Counter[Line] = Counter()
        self.written_back: dict[Line, int] = {}

    def holding(self, buffer: Buffer, offset: int, length: int) -> list[Line]:
        """Each line that holds some of these bytes, as the offset at which it starts."""
        first = offset - (buffer.region.address + offset) % self.size
        return [(buffer, start) for start in range(first, offset + length, self.size)]


class ScalarCache:
    """Owns one core's dirty lines, and the sites at which the core has invalidated each line."""

    def __init__(self, lines: CacheLines) -> None:
        self.lines = lines
        self._dirty: dict[Line, None] = {}
        self._invalidators: dict[Line | None, set[Site]] = {}

    def stored(self, buffer: Buffer, offset: int, length: int) -> None:
        for line in self.lines.holding(buffer, offset, length):
            if line not in self._dirty:
                self._dirty[line] = None
                self.lines.dirty[line] += 1

    def flush(self, line: Line | None, action: int, site: Site) -> bool:
        """Writes back and invalidates one line, or all. Returns whether any was dirty."""
        self._invalidators.setdefault(line, set()).add(site)
        dirty = list(self._dirty) if line is None else [line] if line in self._dirty else []
        for each in dirty:
            del self._dirty[each]
            self.lines.dirty[each] -= 1
            self.lines.written_back[each] = action
        return bool(dirty)

    def invalidators(self, buffer: Buffer, offset: int) -> set[Site]:
        """The sites at which the core has invalidated this byte's line."""
        line = self.lines.holding(buffer, offset, 1)[0]
        return self._invalidators.get(line, set()) | self._invalidators.get(None, set())

    def invalidated_within(self, buffer: Buffer, offset: int, loops: Iterable[LoopSite]) -> bool:
        sites = self.invalidators(buffer, offset)
        return any(loop in site_info(site).loops for loop in loops for site in sites)
