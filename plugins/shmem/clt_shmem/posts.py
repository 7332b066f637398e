"""What the queues of all three engines do alike: follow a doorbell, and confirm a post once its evidence is whole."""

from __future__ import annotations

from collections.abc import Callable

from clt_core.plugin import EdgeKind, EvidenceError, Fabric, InputError, Location, MemoryEvent, SendRing, known_bytes
from clt_shmem.codes import ASSUMPTIONS, HINTS

WORD = 4


def checked_depth(depth: int, usual: int) -> int:
    if depth & depth - 1 or depth == 1:
        raise InputError(f"the depth is {depth}; give a power of two from 2")
    return depth or usual


def shifted(place: Location, offset: int) -> Location:
    return Location(place.rank, place.region, place.offset + offset)


def overlaps(event: MemoryEvent, place: Location, length: int = WORD) -> bool:
    start = event.location.offset
    return (
        event.location.region == place.region and start < place.offset + length and place.offset < start + event.length
    )


def in_order(*actions: int | None) -> list[tuple[int, EdgeKind]]:
    return [(action, "queue_order") for action in actions if action is not None]


class PostedQueue:
    """Owns one ring, and the transfers of each request until its head update confirms them."""

    def __init__(
        self, fabric: Fabric, name: str, start: Location, head: Location, doorbell: Location, **geometry: int
    ) -> None:
        self.name, self.fabric, self._head, self.doorbell = name, fabric, head, doorbell
        self.ring: SendRing[list[int]] = SendRing(fabric, name, start, report=self.report, **geometry)
        self._cached_doorbell: MemoryEvent | None = None
        self._settled: list[int] = []

    def head_touched(self, event: MemoryEvent) -> None:
        if not overlaps(event, self._head):
            return
        if event.mode == "read":
            self.ring.head_read(event)
        else:
            self.ring.head_written(event, self.word(self._head))
            self._settle()

    def word(self, place: Location, size: int = WORD) -> int | None:
        data = known_bytes(self.fabric.peek(place, size))
        return None if data is None else int.from_bytes(data, "little")

    def register_word(self, event: MemoryEvent, place: Location, size: int, code: str) -> int:
        """What a write puts in a device register, which takes only whole, known words."""
        if (event.location, event.length) != (place, size):
            raise EvidenceError(code, f"a write of {event.length} bytes is not exactly the {size}-byte doorbell")
        word = self.word(place, size)
        if word is None:
            raise EvidenceError(code, "the doorbell word is undefined or symbolic")
        return word

    def follow_doorbell(self, event: MemoryEvent, head_of: Callable[[], int], serve: Callable[[int], None]) -> None:
        """`serve(doorbell)` takes the next request out of the ring."""
        ring = self.ring
        try:
            end = ring.rung(event, head_of())
        except EvidenceError as error:
            self.fabric.relabel(event.action, "doorbell_write", self.name)
            self.report(error.code, str(error), event.action)
            return
        if event.path == "cached":
            self._cached_doorbell = event
        while end is not None and ring.next < end:
            if ring.is_written(ring.next):
                serve(event.action)
            else:
                message = f"the doorbell rang for request {ring.next}, but no field of it was written"
                self.report("missing_descriptor_evidence", message, event.action)
                ring.skip_to(end)  # one finding serves the whole gap, which may be thousands of slots
        self._settle()

    def _settle(self) -> None:
        self._settled += [transfer for transfers, _ in self.ring.settled() for transfer in transfers]
        if self._cached_doorbell is None:
            self._confirm()

    def _confirm(self) -> None:
        while self._settled:
            self.fabric.confirm(self._settled.pop())

    def finish(self) -> None:
        """Every core has stopped, so what is missing now stays missing."""
        if (rung := self._cached_doorbell) and self.fabric.flushes(rung.location, rung.length) is None:
            self.report("missing_flush_evidence", "a scalar store rang it, and never left the cache", rung.action)
        else:
            self._confirm()
        self.ring.finish()

    def report(self, code: str, message: str, action: int) -> None:
        self.fabric.report(code, f"{self.name}: {message}", action=action, hint=HINTS[code])

    def assume(self, name: str) -> None:
        self.fabric.assume(name, ASSUMPTIONS[name])
