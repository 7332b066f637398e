"""The oracle's ordering rules for one core: as little order as barriers, events, locks and flags allow."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from tools.mutation.timeline import Step, Timeline


class Pipe:
    __slots__ = ("gate", "open")

    def __init__(self) -> None:
        self.gate: Step | None = None  # later work starts after it
        self.open: list[Step] = []  # earlier work that may not have finished

    def everything(self) -> list[Step | None]:
        return [self.gate, *self.open]


class Counted:
    """Matches the n-th wait for a key with the n-th signal, whichever of the two is issued first."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._steps: dict[tuple[Hashable, int], Step] = defaultdict(lambda: Step(None, 0.0))
        self._signalled: Counter[Hashable] = Counter()
        self._awaited: Counter[Hashable] = Counter()

    def signal(self, key: Hashable, after: Iterable[Step | None]) -> Step:
        self._signalled[key] += 1
        return self._timeline.arm(self._steps[key, self._signalled[key]], after)

    def next_signal(self, key: Hashable) -> Step:
        self._awaited[key] += 1
        return self._steps[key, self._awaited[key]]


class Pipes:
    def __init__(self, timeline: Timeline, scalar: str, in_order: Sequence[str]) -> None:
        self._timeline, self._in_order = timeline, in_order
        self._pipes: dict[str, Pipe] = defaultdict(Pipe)
        self.scalar = self._pipes[scalar]
        self._events = Counted(timeline)
        self.flags = Counted(timeline)
        self._releases: dict[int, dict[str, Step]] = defaultdict(dict)

    def work(self, name: str, phases: Sequence[tuple[Callable[[], None], float]]) -> Step:
        """One operation: its phases in turn, each after its own delay."""
        pipe = self._pipes[name]
        last = pipe.gate
        for effect, delay in phases:
            last = self._timeline.step([last], effect, delay)
        assert last is not None
        if name in self._in_order:
            pipe.gate = last
        pipe.open.append(last)
        return last

    def barrier(self, name: str | None) -> None:
        drained = list(self._pipes.values()) if name is None else [self._pipes[name]]
        gate = self._timeline.step([step for pipe in drained for step in pipe.everything()])
        for pipe in drained:
            pipe.gate, pipe.open = gate, []

    def after_work(self, name: str, also: Iterable[Step] = ()) -> Step:
        """A point that follows the pipe's earlier work and holds up none of its later work."""
        pipe = self._pipes[name]
        pipe.open = [self._timeline.step([*pipe.everything(), *also])]
        return pipe.open[0]

    def block(self, name: str, until: Iterable[Step]) -> None:
        pipe = self._pipes[name]
        pipe.gate = self._timeline.step([pipe.gate, *until])

    def set_event(self, source: str, destination: str, event: int) -> None:
        self._events.signal((source, destination, event), [self.after_work(source)])

    def wait_event(self, source: str, destination: str, event: int) -> None:
        self.block(destination, [self._events.next_signal((source, destination, event))])

    def releases(self, name: str, lock: int) -> list[Step]:
        """Pairs on one pipe do not order that pipe."""
        return [step for pipe, step in self._releases[lock].items() if pipe != name]

    def release(self, name: str, lock: int, *, chained: bool) -> None:
        self._releases[lock][name] = self.after_work(name, self.releases(name, lock) if chained else ())
