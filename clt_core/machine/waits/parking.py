"""A core's wish to be parked until a flag changes. The scheduler grants it at the loop's next back edge."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clt_core.machine.waits.sightings import LoopKey, Sighting

if TYPE_CHECKING:
    from clt_core.machine.run.core import Core


class Parking:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.clocked: set[LoopKey] = set()  # loops whose exit has depended on the clock
        self.cancel()

    def cancel(self) -> None:
        self.flags: list[Sighting] = []
        self.loop: LoopKey | None = None  # that it is parked in, or was resumed in
        self.proven_idle = False  # a whole pass saw and did nothing new
        self.allowance = 0  # idle passes that it may make before it parks again

    @property
    def timed(self) -> bool:
        return self.loop in self.clocked or any(flag.loops & self.clocked for flag in self.flags)

    def request(self, flags: list[Sighting], *, proven: bool) -> None:
        if proven:
            self.proven_idle = True
        elif self.loop:
            return  # it was woken or resumed in this loop; let it finish a pass
        if self.allowance:
            self.allowance -= 1
        elif not has_news(flags):
            first = flags[0]
            deciding = [key for key in first.around if key in first.loops]
            self.loop = deciding[-1] if deciding else first.around[first.left]
            self.flags = flags
            self._core.step_limit = -1

    def may_end_by_itself(self) -> bool:
        """Whether a counter or the clock may end the loop; so may anything, if no flag is seen to decide it."""
        return self.timed or any(not flag.loops or any(loop.counted for _, loop in flag.loops) for flag in self.flags)


def has_news(flags: list[Sighting]) -> bool:
    return any(flag.has_news() for flag in flags if not flag.outvoted)
