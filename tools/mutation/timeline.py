"""The oracle's clock: steps that wait for other steps, and then take a random time."""

from __future__ import annotations

import heapq
import itertools
import random
from collections.abc import Callable, Hashable, Iterable

_SLOWNESS = (30.0, 1000.0, 30_000.0)


class Broken(Exception):
    """The kernel hung, faulted or gave a wrong result."""


class Step:
    __slots__ = ("blockers", "delay", "dependents", "done", "effect")

    def __init__(self, effect: Callable[[], None] | None, delay: float) -> None:
        self.effect, self.delay = effect, delay
        self.blockers = 1  # until it is armed
        self.dependents: list[Step] = []
        self.done = False


class Timeline:
    """Uniform delays would seldom hold one write back for a whole handshake. So each schedule picks some traits
    (a rank, a core, a pipe, a call site) whose steps are all slow by orders of magnitude, and some single steps too.
    """

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._share_slow = self._random.choice((0.04, 0.12, 0.3))
        self._slowness: dict[Hashable, float] = {}
        self._due: list[tuple[float, int, Step]] = []
        self._numbers = itertools.count()
        self._now = 0.0

    def delay(self, *traits: Hashable) -> float:
        rng = self._random
        scale = rng.choice(_SLOWNESS) if rng.random() < self._share_slow / 4 else 1.0
        for trait in traits:
            slowness = self._slowness.get(trait)
            if slowness is None:
                slowness = self._slowness[trait] = rng.choice(_SLOWNESS) if rng.random() < self._share_slow else 1.0
            if slowness > scale:
                scale = slowness
        return scale * (0.1 + rng.random())

    def step(self, after: Iterable[Step | None], effect: Callable[[], None] | None = None, delay: float = 0.0) -> Step:
        return self.arm(Step(effect, delay), after)

    def arm(self, step: Step, after: Iterable[Step | None]) -> Step:
        """A step may be waited for before it is known what it waits for itself."""
        for earlier in after:
            if earlier is not None and not earlier.done:
                earlier.dependents.append(step)
                step.blockers += 1
        step.blockers -= 1
        if not step.blockers:
            if step.effect is None and not step.dependents:
                step.done = True
            else:
                heapq.heappush(self._due, (self._now + step.delay, next(self._numbers), step))
        return step

    def run(self) -> None:
        """Until nothing is due."""
        due = self._due
        while due:
            self._now, _, step = heapq.heappop(due)
            if step.effect:
                step.effect()
            step.done = True
            for later in step.dependents:
                later.blockers -= 1
                if not later.blockers:
                    heapq.heappush(due, (self._now + later.delay, next(self._numbers), later))
            step.dependents = []
