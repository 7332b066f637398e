"""One send queue: collects the evidence for each post, and decodes the ring when the doorbell rings."""

from __future__ import annotations

from clt_c310_ctp.completion_queue import CompletionQueue
from clt_c310_ctp.engine import Engine
from clt_c310_ctp.geometry import BUFFERS, CHANNELS, CONTEXTS, SEND_RINGS
from clt_c310_ctp.records import Network, Transaction
from clt_c310_ctp.routing import resolve
from clt_c310_ctp.wire import SLOT, Entry, Sqe, decode_request, decode_sqe
from clt_core.plugin import EvidenceError, Location, MemoryEvent, SendRing


class Jetty:
    """Indexes count slots and never wrap; the words in memory hold them modulo 2^32."""

    def __init__(self, network: Network, rank: int, queue: int) -> None:
        self.name = network.geometry.queue_name(rank, queue)
        self.completions = CompletionQueue(network, rank, queue, self.name)
        self._network, self._rank, self._queue = network, rank, queue
        self._engine = Engine(network, self.name)
        options = network.geometry.options
        self._depth = options.sq_depth
        self._ring: SendRing[Transaction] = SendRing(
            network.fabric, self.name, Location(rank, SEND_RINGS, queue * network.geometry.send_ring_pitch),
            depth=self._depth, slot_size=SLOT, head=options.initial_head, report=self._error,
        )  # fmt: skip
        self._table_reads: dict[int, dict[tuple[str, int], int]] = {}  # slot: what its writer had read by then
        self._last_users: dict[Location, list[int]] = {}  # slot: the actions that end its last request
        self._head_in_entity = False
        self._last_doorbell: MemoryEvent | None = None

    def ring_written(self, event: MemoryEvent, slots: range) -> None:
        if self._depth in slots:
            self._error("missing_sqe_evidence", "a request runs off the end of the ring; wrap it", event.action)
        self._ring.written(event, [slot for slot in slots if slot != self._depth])
        for slot in slots if self._network.geometry.options.evidence else ():
            self._table_reads[slot] = dict(self._network.table_reads.get((self._rank, event.block), {}))

    def word_read(self, event: MemoryEvent, word: str) -> None:
        self._network.fabric.relabel(event.action, "sq_poll", self.name)
        self.completions.word_read(event, word)
        if word == "head":
            self._ring.head_read(event)

    def word_written(self, event: MemoryEvent, word: str, value: int | None) -> None:
        """An index word or a doorbell. `value` is None unless the write gave the whole word a known value."""
        if word in ("doorbell", "cq_doorbell"):
            self._network.fabric.relabel(event.action, "doorbell_write", self.name)
        if word == "doorbell":
            self._last_doorbell = event
            self._doorbell_written(event, value)
        elif word == "cq_doorbell":
            self.completions.doorbell_written(event, value)
        elif word == "cq_tail":
            self.completions.tail_written(event, value)
        elif word == "sq_tail":
            self.completions.send_tail_written(event, in_entity=event.location.region == CHANNELS)
        elif word == "head":
            self._ring.head_written(event, value)
            self._head_in_entity = event.location.region == CHANNELS
            self._settle()

    def _doorbell_written(self, event: MemoryEvent, head: int | None) -> None:
        if head is None:
            self._error("missing_doorbell_evidence", "the doorbell is not given a whole, known u32", event.action)
            return
        # Loads from the entities, where later versions keep the head, are watched only for an extraction.
        sees_head_reads = self._network.geometry.options.evidence or not self._head_in_entity
        end = self._ring.rung(event, head, sees_head_reads=sees_head_reads)
        if end is None:
            self.completions.complete(None, self._ring.next, [event.action], event.action)
            return
        while self._ring.next < end:
            self._serve(event.action, end)
        self._settle()

    def _serve(self, doorbell: int, end: int) -> None:
        ring, index, sqe = self._ring, self._ring.next, None
        try:
            sqe = decode_sqe(Entry(*ring.fetch()[:2]))
            self._check_place(sqe, index, end)
            posting = ring.fetch(sqe.slots)
            request = decode_request(sqe, Entry(posting.content, posting.written))
            route = resolve(self._network, self._rank, self._queue, request, doorbell)
            serial = len(self._network.transactions)
            slots = tuple(ring.slot(index + slot) for slot in range(sqe.slots))
            transaction = Transaction(serial, self._rank, self.name, index, slots, request, route, end)
            finished = self._engine.perform(transaction, doorbell)
        except EvidenceError as error:
            # Without a size, nothing says where the next request starts: the rest of the batch goes with this one.
            ring.skip_to(min(index + sqe.slots, end) if sqe else end)
            self._error(error.code, f"the request at index {index} is not sent: {error}", doorbell)
            self.completions.complete(None, ring.next, [doorbell], doorbell)
            return
        self._network.transactions.append(transaction)
        self._gather_evidence(transaction, doorbell, posting.stores)
        flushes = ring.publication(doorbell, sqe.slots)
        transaction.sound = flushes is not None
        if flushes:
            transaction.witness("flush", *flushes)
        ring.served(transaction, doorbell, sqe.slots)
        self._check_reuse(transaction, finished, doorbell)
        if sqe.flags.signalled:
            self.completions.complete(transaction, ring.next, finished, doorbell)

    def _check_place(self, sqe: Sqe, index: int, end: int) -> None:
        if sqe.owner != (not index & self._depth):
            raise EvidenceError("missing_sqe_evidence", f"its owner bit is {sqe.owner}, as on another lap")
        if index + sqe.slots > end:
            raise EvidenceError(
                "missing_doorbell_evidence", f"the doorbell covers {end - index} of its {sqe.slots} slots"
            )

    def _check_reuse(self, transaction: Transaction, finished: list[int], doorbell: int) -> None:
        """Only a warning: the library itself leaves the send queue's room to the kernel."""
        for slot in transaction.slots:
            earlier, self._last_users[slot] = self._last_users.get(slot, []), finished
            if not all(
                self._network.fabric.precedes(action, transaction.parts["descriptor"][-1]) for action in earlier
            ):
                message = f"{self.name}: the ring wrapped onto a request that may not have finished"
                self._network.warn("queue_slot_reused", message, doorbell)

    def _gather_evidence(self, transaction: Transaction, doorbell: int, stores: list[int]) -> None:
        route = transaction.route
        transaction.witness("doorbell", doorbell)
        transaction.witness("descriptor", *stores)
        reads = self._table_reads.pop(transaction.index % self._depth, {})
        buffer_row = route.peer * len(self._network.registered[route.peer]) + route.buffer
        for part, row in {
            "entity_read": (CHANNELS, route.channel),
            "context_read": (CONTEXTS, route.channel),
            "buffer_read": (BUFFERS, buffer_row),
        }.items():
            if row in reads:
                transaction.witness(part, reads[row])

    def _settle(self) -> None:
        for transaction, head_update in self._ring.settled():
            transaction.witness("head_update", head_update)
            transaction.confirmed = transaction.sound

    def finish(self) -> None:
        """Every core has stopped, so what is missing now stays missing."""
        last = self._last_doorbell
        if last and self._network.fabric.flushes(last.location, last.length) is None:
            self._error(
                "missing_flush_evidence", "a scalar store rang the doorbell, and never left the cache", last.action
            )
            for transaction in self._network.transactions:
                transaction.confirmed &= transaction.queue != self.name
        self._ring.finish()

    def _error(self, code: str, message: str, action: int) -> None:
        self._network.error(code, f"{self.name}: {message}", action)
