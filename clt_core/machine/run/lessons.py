"""What a run finds out too late to act on. It then starts again, knowing it from the first instruction."""

from __future__ import annotations

from typing import NoReturn

from clt_core.evaluator.contract import Site
from clt_core.machine.waits.sightings import LoopKey


class StartAgain(Exception):
    """Each one follows a new lesson, and there are only so many, so a run ends."""


class Lessons:
    def __init__(self) -> None:
        self.plain_loads: set[Site] = set()  # they race, but are no waits: they see memory as it is
        self.waiting_loads: set[Site] = set()  # a pass that happens not to test one of these changes nothing
        self.wait_loops: dict[Site, set[LoopKey]] = {}  # reads that decide loops in ways that only running shows
        self.live_tables: set[tuple[str, int]] = set()  # (region, segment): host data that a core also writes
        self.skippable: set[Site] = set()  # barriers and events that a wait skips if it passes at once
        self._never_skippable: set[Site] = set()

    def learn_plain_load(self, site: Site) -> None:
        if site not in self.plain_loads and site not in self.waiting_loads:
            self.plain_loads.add(site)
            raise StartAgain

    def learn_wait_loop(self, site: Site, loop: LoopKey) -> None:
        if loop not in self.wait_loops.setdefault(site, set()):
            self.wait_loops[site].add(loop)
            self.plain_loads.clear()  # some may have been this wait's
            raise StartAgain

    def learn_skippable(self, sites: set[Site], *, needed: set[Site]) -> None:
        """`needed` were taken to be skippable, and have now been executed outside a fruitless pass."""
        self._never_skippable |= needed
        skippable = (self.skippable | sites) - self._never_skippable
        if skippable != self.skippable:
            self.skippable = skippable
            raise StartAgain

    def learn_live_table(self, region: str, segment: int) -> NoReturn:
        self.live_tables.add((region, segment))
        raise StartAgain
