"""A core's cycle counter. It counts instructions, and leaps where the kernel only waits for time to pass."""

from __future__ import annotations

from clt_core.evaluator.contract import Site
from clt_core.machine.waits.journal import ClockReading
from clt_core.values.watched import Watched

_CYCLES = (1 << 64) - 1


class Clock:
    """Owns how far the counter is ahead of the instructions, and numbers its readings."""

    def __init__(self) -> None:
        self.readings = 0  # not counting those of undone passes
        self.ahead = 0
        self._last: ClockReading | None = None
        self._stride = 1

    def read(self, steps: int, site: Site, position: int) -> Watched:
        """`position` is the length of the core's log."""
        reading, last = ClockReading(self.readings, site, position), self._last
        if last is not None and last.site is site and last.position == position:
            reading.sleeps = last.sleeps = True
            reading.index, self._stride = last.index, 2 * self._stride  # so a sleep takes few passes and one number
        else:
            self.readings, self._stride = self.readings + 1, 1
        self._last = reading
        self.ahead += self._stride
        return Watched(steps + self.ahead & _CYCLES, reading)

    def rewind(self, readings: int) -> None:
        self.readings, self._last = readings, None
