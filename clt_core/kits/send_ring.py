"""What every send queue has in common: a ring of slots, a head word and a doorbell, and the evidence for each post."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from clt_core.plugin.queues import Fabric, Location, MemoryEvent
from clt_core.values.content import Content
from clt_core.values.lanes import known_bytes

Request = TypeVar("Request")
_HEAD_MODULUS = 1 << 32


class EvidenceError(Exception):
    """Why a request cannot be recovered. `code` is the diagnostic's."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Posting(NamedTuple):
    """A request as the device finds it in the ring."""

    content: Content
    written: int  # a bit for each byte that a core has stored since the device last fetched it
    stores: list[int]  # the actions that did


class SendRing(Generic[Request]):
    """Owns the device's place in one ring, the stores to each slot, and the requests that await their head update.

    Indexes count slots and never wrap. A recognizer passes on the events that it watches, decodes what `fetch` gives,
    and confirms the requests that `settled` hands back. `report(code, message, action)` gets each missing step.
    """

    def __init__(
        self,
        fabric: Fabric,
        name: str,
        start: Location,
        *,
        depth: int,
        slot_size: int,
        pitch: int | None = None,
        head: int = 0,
        doorbell_modulus: int = _HEAD_MODULUS,
        head_modulus: int = _HEAD_MODULUS,
        report: Callable[[str, str, int], None],
    ) -> None:
        self._fabric, self._name, self._start, self._report = fabric, name, start, report
        self._depth, self._size, self._pitch, self._modulus = depth, slot_size, pitch or slot_size, doorbell_modulus
        self._head_modulus = head_modulus
        self.next = head  # the first index that the device has not served
        self._stores: dict[int, list[int]] = {}  # by slot
        self._heads: deque[tuple[int, int]] = deque()  # (value, action) of head updates that a request may yet need
        self._unsettled: deque[tuple[Request, int, int, int]] = deque()  # with its index, its end and its doorbell
        self._head_read_in = 0  # a launch

    def slot(self, index: int) -> Location:
        start = self._start
        return Location(start.rank, start.region, start.offset + index % self._depth * self._pitch)

    # What the cores do

    def written(self, event: MemoryEvent, slots: Iterable[int] | None = None) -> None:
        """A write to the ring. By default the `slots` are those that it overlaps."""
        self._fabric.relabel(event.action, "descriptor_write", self._name)
        if slots is None:
            start, pitch = event.location.offset - self._start.offset, self._pitch
            slots = range(max(start, 0) // pitch, min((start + event.length - 1) // pitch + 1, self._depth))
        for slot in slots:
            self._stores.setdefault(slot, []).append(event.action)

    def head_read(self, event: MemoryEvent) -> None:
        self._fabric.relabel(event.action, "sq_poll", self._name)
        self._head_read_in = event.launch

    def head_written(self, event: MemoryEvent, value: int | None) -> None:
        """`value` is None unless the whole word is known."""
        self._fabric.relabel(event.action, "queue_head_update", self._name)
        if value is not None:
            self._heads.append((value, event.action))

    def rung(self, event: MemoryEvent, head: int, *, sees_head_reads: bool = True) -> int | None:
        """The index up to which a doorbell asks the device to serve. None, and a report, if it loses requests."""
        self._fabric.relabel(event.action, "doorbell_write", self._name)
        count = (head - self.next) % self._modulus
        if 0 < count <= self._depth or (not count and not self.is_written(head - 1)):
            return self.next + count
        self._stores.clear()
        if self._head_read_in < event.launch and sees_head_reads and not (self._unsettled and self._head_read_in):
            code, cause = "missing_head_read_evidence", "this launch never read the head word"
        elif self._unsettled:
            code, cause = "missing_head_update_evidence", "the head word was not updated"
        elif 0 < count < self._modulus - self._depth:
            code, cause = "missing_credit_evidence", f"the ring has only {self._depth} slots"
        else:
            code, cause = "missing_doorbell_evidence", "two posts may have read the same head"
        what = f"the doorbell rang for head {head}, but the device is at {self.next}, so requests are lost"
        self._report(code, f"{what}: {cause}", event.action)
        return None

    # What the device does

    def is_written(self, index: int) -> bool:
        return index % self._depth in self._stores

    def fetch(self, slots: int = 1) -> Posting:
        """The next request, if it takes so many slots."""
        content: Content = []
        written, stores = 0, []
        for position in range(slots):
            slot, own = self.slot(self.next + position), self._stores.get((self.next + position) % self._depth, [])
            content += self._fabric.peek(slot, self._size)
            stores += own
            for offset, length, action in self._fabric.writers(slot, self._size):
                if action in own:
                    written |= (1 << length) - 1 << position * self._size + offset
        return Posting(content, written, stores)

    def publication(self, doorbell: int, slots: int = 1) -> list[int] | None:
        """The flushes that published the next request. None, and a report, if it may not be in memory at `doorbell`."""
        fabric, what = self._fabric, f"the request at index {self.next}"
        found = [fabric.flushes(self.slot(self.next + position), self._size) for position in range(slots)]
        flushes = [flush for each in found for flush in each or ()]
        for flush in flushes:
            fabric.relabel(flush, "cache_maintenance", self._name)
        if None in found:
            self._report("missing_flush_evidence", f"{what} is still in the cache at its doorbell", doorbell)
        elif not all(fabric.precedes(store, doorbell) for store in self.fetch(slots).stores):
            self._report("missing_publication_evidence", f"{what} may not be in the ring yet at its doorbell", doorbell)
        else:
            return flushes
        return None

    def served(self, request: Request, doorbell: int, slots: int = 1) -> None:
        """Moves past the next request, which now awaits its head update."""
        self._unsettled.append((request, self.next, self.next + slots, doorbell))
        self.skip_to(self.next + slots)

    def skip_to(self, end: int) -> None:
        for index in range(self.next, end):
            self._stores.pop(index % self._depth, None)
        self.next = end

    def settled(self) -> Iterator[tuple[Request, int]]:
        """The requests that a head update now covers, each with that update. It may come before the doorbell."""
        while self._unsettled and self._heads:
            (request, _, end, _), (value, action) = self._unsettled[0], self._heads[0]
            if (value - end) % self._head_modulus > self.next - end + len(self._stores):
                self._heads.popleft()
            else:
                self._unsettled.popleft()
                yield request, action

    def finish(self) -> None:
        """Every core has stopped, so what is missing now stays missing."""
        for _, index, _, doorbell in self._unsettled:
            message = f"the request at index {index} was rung, but the head word never moved past it"
            self._report("missing_head_update_evidence", message, doorbell)
        reported = set()
        for slot, (store, *_) in self._stores.items():
            is_cleared = known_bytes(self._fabric.peek(self.slot(slot), self._size)) == bytes(self._size)
            if store not in reported and not is_cleared:
                reported.add(store)
                self._report("missing_doorbell_evidence", f"slot {slot} was written but never rung", store)
