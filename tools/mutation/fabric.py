"""Queues in the oracle. A recognizer decodes the doorbells; its transfers then read and land late.

What a recognizer says about missing evidence is ignored: the oracle judges by bytes alone.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

from clt_core.ir.bound_case import BoundCaseIR
from clt_core.plugin import Atomic, Content, DType, Location, MemoryEvent, concrete
from tools.mutation.core import Core
from tools.mutation.memory import Bytes, Memory, bytes_of
from tools.mutation.timeline import Broken, Step, Timeline

Edges = Sequence[tuple[int, str]]


class Fabric:
    """Owns the transfers that the recognizers have started under one random schedule."""

    def __init__(self, case: BoundCaseIR, memory: Memory, timeline: Timeline) -> None:
        self.case, self._memory, self._timeline = case, memory, timeline
        self._actions: list[tuple[Step | None, Step | None]] = []  # start and finish; None for what is over
        self._writes: dict[Bytes, list[tuple[int, int, int]]] = {}

    def _bytes(self, location: Location) -> Bytes:
        return self._memory.named[location.rank, location.region]

    def _action(self, start: Step | None = None, finish: Step | None = None) -> int:
        self._actions.append((start, finish))
        return len(self._actions) - 1

    def locate(self, rank: int, address: int, length: int = 1) -> Location | None:
        try:
            found, offset = self._memory.find(rank, address, length)
        except Broken:
            return None
        return Location(found.region.rank, found.region.name, offset)

    def peek(self, location: Location, length: int) -> Content:
        return concrete(self._bytes(location).data[location.offset : location.offset + length])

    def writers(self, location: Location, length: int) -> list[tuple[int, int, int]]:
        last = [-1] * length
        for start, end, action in self._writes.get(self._bytes(location), ()):
            for position in range(max(start, location.offset), min(end, location.offset + length)):
                last[position - location.offset] = action
        return [(offset, 1, action) for offset, action in enumerate(last)]

    def flushes(self, location: Location, length: int) -> list[int]:
        return []

    def watch(
        self, location: Location, length: int, callback: Callable[[MemoryEvent], None], *, reads: bool = False
    ) -> None:
        found = self._bytes(location)

        def observer(mode: Literal["read", "write"]) -> Callable[[int, int, object], None]:
            def observe(offset: int, size: int, core: object) -> None:
                if isinstance(core, Core) and offset < location.offset + length and location.offset < offset + size:
                    action = self._action()
                    if mode == "write":
                        self._writes.setdefault(found, []).append((offset, offset + size, action))
                    place = Location(location.rank, location.region, offset)
                    callback(MemoryEvent(action, mode, "dma", place, size, core.launch, core.rank, core.block))

            return observe

        found.watchers.append(observer("write"))
        if reads:
            found.readers.append(observer("read"))

    def transfer(
        self,
        verb: str,
        *,
        local: Location | Content,
        remote: Location,
        length: int,
        after: Edges = (),
        started_after: Edges = (),
        queue: str,
        atomic: tuple[str, DType] | None = None,
        **ignored: Any,
    ) -> int:
        source, target = (local, remote) if verb == "write" else (remote, local)
        assert isinstance(target, Location)
        data: list[bytes] = []

        def read() -> None:
            data.append(bytes_of(self.peek(source, length) if isinstance(source, Location) else source))

        def land() -> None:
            self._bytes(target).write(target.offset, data.pop(), self, Atomic(*atomic) if atomic else None)

        timeline = self._timeline
        earlier = [self._actions[action][1] for action, _ in after]
        start = timeline.step(earlier + [self._actions[action][0] for action, _ in started_after])
        fetched = timeline.step([start], read, timeline.delay(queue, "fetch"))
        return self._action(start, timeline.step([fetched], land, timeline.delay(queue, ("land", length))))

    def device_write(self, location: Location, content: Content, *, after: Edges, queue: str) -> int:
        step = self._timeline.step(
            [self._actions[action][1] for action, _ in after],
            lambda: self._bytes(location).write(location.offset, bytes_of(content), self),
            self._timeline.delay((queue, "completion")),
        )
        return self._action(step, step)

    def precedes(self, first: int, second: int) -> bool:
        return True

    def stack(self, action: int) -> tuple[()]:
        return ()

    def _ignore(self, *arguments: Any, **keywords: Any) -> None:
        """There is no trace to annotate."""

    relabel = confirm = report = assume = note = _ignore
