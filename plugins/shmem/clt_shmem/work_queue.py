"""One RoCE or UDMA send queue: collects the evidence for each post, and serves it as the card would."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import NamedTuple

from clt_core.plugin import DTYPES, EvidenceError, Fabric, Location, MemoryEvent, concrete, known_bytes
from clt_shmem.atomics import Contention, Visit, effect_of, known_word
from clt_shmem.completion_queue import CompletionQueue
from clt_shmem.heap import Heaps
from clt_shmem.posts import WORD, PostedQueue, in_order, overlaps
from clt_shmem.queue_memory import Places, QueueMemory
from clt_shmem.wire.card import Request, Span, Swap
from clt_shmem.wire.fields import Fields, invalid


class Link(NamedTuple):
    """What the tables say of one queue. A key is None where the format has none."""

    name: str
    number: int
    rank: int
    peer: int
    places: Places
    remote_key: int
    local_key: int | None = None
    result_key: int | None = None
    route: tuple[int, ...] = ()
    refusal: str | None = None  # why the engine does not reach that peer


class WorkQueue(PostedQueue):
    """Owns a send queue, its completion queue, and the order among its requests."""

    def __init__(self, fabric: Fabric, memory: QueueMemory, link: Link, heaps: Heaps, contention: Contention) -> None:
        card, places = memory.card, link.places
        super().__init__(
            fabric, link.name, places.ring, places.head, places.doorbell,
            depth=memory.depth, slot_size=card.request_size, pitch=card.slot_size, doorbell_modulus=card.head_modulus,
        )  # fmt: skip
        self._card, self._depth, self._link, self._places = card, memory.depth, link, places
        self._heaps, self._contention = heaps, contention
        self._completions = CompletionQueue(self, memory, places, link.number)
        self._requests = 0
        self._last_doorbell = -1
        self._last_write: int | None = None
        self._last_read: int | None = None
        self._last_atomic: Visit | None = None

    # What the cores do

    def ring_written(self, event: MemoryEvent) -> None:
        data = known_bytes(self.fabric.peek(event.location, 1)) if event.length == 1 else None
        is_mark = data is not None and self._card.is_stop_mark(event.location.offset % self._card.slot_size, data)
        self.ring.written(event, () if is_mark else None)

    def word_touched(self, event: MemoryEvent) -> None:
        self.head_touched(event)
        if event.mode == "write":
            self._completions.word_written(event)
        elif self._last_atomic and overlaps(event, self._places.result):
            self._last_atomic.is_fetched = True

    def doorbell_written(self, event: MemoryEvent) -> None:
        if event.location.offset >= self._places.completion_doorbell.offset:
            self._completions.rung(event)
        else:
            self.follow_doorbell(event, lambda: self._head_of(event), self._serve)

    def _head_of(self, event: MemoryEvent) -> int:
        code, fabric, record = "missing_doorbell_evidence", self.fabric, b""
        word = self.register_word(event, self.doorbell, self._card.doorbell_size, code)
        if self._card.has_head_record:
            place = self._places.head_record
            record = known_bytes(fabric.peek(place, WORD)) or b""
            stores = [action for _, _, action in fabric.writers(place, WORD)]
            if not record or min(stores) < 0:
                raise EvidenceError(code, "the doorbell rang, but its head record holds no head")
            if fabric.flushes(place, WORD) is None or not all(fabric.precedes(each, event.action) for each in stores):
                raise EvidenceError(
                    "missing_publication_evidence", "the doorbell may ring before its head record lands"
                )
        head, number = self._card.doorbell(word, record)
        if number not in (None, self._link.number):
            raise EvidenceError(code, f"the doorbell names queue {number:#x}, not {self._link.number:#x}")
        return head

    # What the card does

    def _serve(self, doorbell: int) -> None:
        ring, index, slots = self.ring, self.ring.next, 1
        self._requests, self._last_doorbell = self._requests + 1, doorbell
        try:
            slots = self._card.slots(self._fetch(1))
            if self._link.refusal:
                raise EvidenceError("unreachable_peer", self._link.refusal)
            request = self._card.request(self._fetch(slots), index, self._depth)
            perform = self._prepared(request)
        except EvidenceError as error:
            self.report(error.code, f"request {index} is not sent: {error}", doorbell)
            self._completions.finished([doorbell], index + slots, signalled=True)  # so that a quiet still returns
            ring.served([], doorbell, slots)
            return
        is_published, has_room = ring.publication(doorbell, slots) is not None, self._has_room(index + slots, doorbell)
        transfers, last = perform(doorbell, [(ring.slot(index + n), self._card.request_size) for n in range(slots)])
        self._completions.finished([last], index + slots, signalled=request.signalled)
        ring.served(transfers if is_published and has_room else [], doorbell, slots)

    def _fetch(self, slots: int) -> Fields:
        posting = self.ring.fetch(slots)
        return Fields(posting.content, posting.written)

    def _has_room(self, end: int, doorbell: int) -> bool:
        if end - self._completions.freed <= self._depth:
            return True
        message = f"slot {(end - 1) % self._depth} is reused before the completion of its last request was consumed"
        self.report("missing_credit_evidence", message, doorbell)
        return False

    def _prepared(self, request: Request) -> Callable[[int, list[tuple[Location, int]]], tuple[list[int], int]]:
        """Checks a request. Returns what performs it, and gives its transfers and the action that ends it."""
        link, length = self._link, request.length
        if request.route != link.route:
            raise EvidenceError("missing_key_evidence", f"its path or its EID is not that of PE {link.peer}")
        remote = self._remote(request.remote, length, "remote side")
        local = self._local(request)
        if request.atomic is not None:
            if request.remote.address % length:
                raise invalid(f"an atomic on {length} bytes at offset {remote.offset} of {remote.region} is misaligned")
            if effect_of(request.atomic, length).function or request.result_order == "big":
                known_word(self.fabric.peek(remote, length), f"word at offset {remote.offset} of {remote.region}")
            return functools.partial(self._update, request, local, remote)
        flag = self._remote(request.notify[0], 8, "notify word") if request.notify else None
        return functools.partial(self._copy, request, local, remote, flag)

    def _remote(self, span: Span, length: int, what: str) -> Location:
        link = self._link
        if span.key != link.remote_key:
            message = f"the key of its {what} is {span.key:#x}, not PE {link.peer}'s {link.remote_key:#x}"
            raise EvidenceError("missing_key_evidence", message)
        return self._heaps.symmetric(link.peer, span.address, length, what)

    def _local(self, request: Request) -> Location:
        link, (address, key), length = self._link, request.local, request.length
        if key is not None and key == link.local_key:
            return self._heaps.symmetric(link.rank, address, length, "local side")
        if key not in (None, link.result_key):
            raise EvidenceError("missing_key_evidence", f"its local key {key:#x} is not one of PE {link.rank}'s")
        place = self._heaps.anywhere(link.rank, address, length, "local side")
        if place.rank != link.rank or (key is not None and (place != link.places.result or length > 8)):
            raise EvidenceError(
                "missing_registration_evidence", f"its local side is rank {place.rank}'s {place.region}"
            )
        return place

    def _earlier(self) -> tuple[int | None, int | None]:
        """The requests that must have finished, and have started. Only a fence would wait for a read to finish."""
        if not self._card.in_order:
            return None, None
        if self._last_write is not None:
            self.assume("roce_queue_order")
        return self._last_write, self._last_read

    def _copy(
        self,
        request: Request,
        local: Location,
        remote: Location,
        flag: Location | None,
        doorbell: int,
        descriptor: list[tuple[Location, int]],
    ) -> tuple[list[int], int]:
        send = functools.partial(self.fabric.transfer, doorbell=doorbell, queue=self.name, wire=self._card.wire)
        finished, started = self._earlier()
        data = send(
            request.verb, local=local, remote=remote, length=request.length, descriptor=descriptor,
            after=in_order(finished), started_after=in_order(started), atomic=request.reduction,
        )  # fmt: skip
        if request.verb == "write":
            self._last_write, self._last_read = data, None
        else:
            self._last_read = data
        if flag is None or request.notify is None:
            return [data], data
        self.assume("udma_notify_follows_data")
        notify = send("write", local=request.notify[1], remote=flag, length=8, after=in_order(data))
        return [data, notify], notify

    def _update(
        self, request: Request, result: Location, word: Location, doorbell: int, descriptor: list[tuple[Location, int]]
    ) -> tuple[list[int], int]:
        assert request.atomic is not None
        fabric, width = self.fabric, request.length
        effect, old = effect_of(request.atomic, width), fabric.peek(word, width)
        finished, started = self._earlier()
        # A comparison is how a lock is taken, so it follows the atomic whose value it finds.
        compares = isinstance(request.atomic, Swap) and request.atomic.compare_mask
        update = self._last_write = fabric.transfer(
            "write", local=effect.operand, remote=word, length=width, doorbell=doorbell, descriptor=descriptor,
            after=in_order(finished, self._contention.newest(word) if compares else None),
            started_after=in_order(started), queue=self.name, wire=self._card.wire,
            atomic=(effect.op, DTYPES[f"int{8 * width}"]), function=effect.function,
        )  # fmt: skip
        self._last_atomic = self._contention.visited(word, self.name, update, doorbell)
        if request.result_order == "big":
            old = concrete(known_word(old, "word").to_bytes(width, "big"))
        return [update], fabric.device_write(result, old, after=in_order(update), queue=self.name)

    def finish(self) -> None:
        super().finish()
        self._completions.finish()
        if self._places.request_count and (count := self.word(self._places.request_count) or 0) < self._requests:
            message = f"{self._requests} requests were rung, but the request count is {count}"
            self.report("missing_head_update_evidence", message, self._last_doorbell)
