"""One send queue: collects the evidence for each post, and decodes the ring when the doorbell rings."""

from __future__ import annotations

from collections import deque

from clt_c310_ctp.completion_queue import CompletionQueue
from clt_c310_ctp.engine import Engine
from clt_c310_ctp.geometry import BUFFERS, CHANNELS, CONTEXTS, SEND_RINGS
from clt_c310_ctp.records import Network, Transaction
from clt_c310_ctp.routing import resolve
from clt_c310_ctp.wire import SLOT, Entry, EvidenceError, Sqe, decode_request, decode_sqe
from clt_core.plugin import ActionKind, Content, Location, MemoryEvent, known_bytes

_INDEX_MODULUS = 1 << 32
_KINDS: dict[str, ActionKind] = {
    "head": "queue_head_update",
    "doorbell": "doorbell_write",
    "cq_doorbell": "doorbell_write",
}


class Jetty:
    """Indexes count slots and never wrap; the words in memory hold them modulo 2^32."""

    def __init__(self, network: Network, rank: int, queue: int) -> None:
        self.name = network.geometry.queue_name(rank, queue)
        self.completions = CompletionQueue(network, rank, queue, self.name)
        self._network, self._rank, self._queue = network, rank, queue
        self._engine = Engine(network, self.name)
        self._base = queue * network.geometry.send_ring_pitch
        self._depth = network.geometry.options.sq_depth
        self._next = network.geometry.options.initial_head  # the first slot not served
        self._stores: dict[int, list[int]] = {}  # slot: the actions that wrote it since the device last fetched it
        self._table_reads: dict[int, dict[tuple[str, int], int]] = {}  # slot: what its writer had read by then
        self._heads: deque[tuple[int, int]] = deque()  # (value, action) of head updates that a request may yet need
        self._unsettled: deque[Transaction] = deque()  # served, but not covered by a head update
        self._last_users: dict[Location, list[int]] = {}  # slot: the actions that end its last request
        self._head_read_in = 0  # a launch
        self._head_in_entity = False
        self._last_doorbell: MemoryEvent | None = None

    def ring_written(self, event: MemoryEvent, slots: range) -> None:
        self._network.fabric.relabel(event.action, "descriptor_write", self.name)
        for slot in slots:
            if slot == self._depth:
                self._error("missing_sqe_evidence", "a request runs off the end of the ring; wrap it", event.action)
                continue
            self._stores.setdefault(slot, []).append(event.action)
            if self._network.geometry.options.evidence:
                self._table_reads[slot] = dict(self._network.table_reads.get((self._rank, event.block), {}))

    def word_read(self, event: MemoryEvent, word: str) -> None:
        self._network.fabric.relabel(event.action, "sq_poll", self.name)
        self.completions.word_read(event, word)
        if word == "head":
            self._head_read_in = event.launch

    def word_written(self, event: MemoryEvent, word: str, value: int | None) -> None:
        """An index word or a doorbell. `value` is None unless the write gave the whole word a known value."""
        if word in _KINDS:
            self._network.fabric.relabel(event.action, _KINDS[word], self.name)
        if word == "doorbell":
            self._last_doorbell = event
            self._doorbell_written(event, value)
        elif word == "cq_doorbell":
            self.completions.doorbell_written(event, value)
        elif word == "cq_tail":
            self.completions.tail_written(event, value)
        elif word == "sq_tail":
            self.completions.send_tail_written(event, in_entity=event.location.region == CHANNELS)
        elif word == "head" and value is not None:
            self._heads.append((value, event.action))
            self._head_in_entity = event.location.region == CHANNELS
            self._settle()

    def _doorbell_written(self, event: MemoryEvent, head: int | None) -> None:
        if head is None:
            self._error("missing_doorbell_evidence", "the doorbell is not given a whole, known u32", event.action)
            return
        count = (head - self._next) % _INDEX_MODULUS
        if not 0 < count <= self._depth:
            self._explain_stuck_doorbell(event, head, count)
            return
        end = self._next + count
        while self._next < end:
            self._serve(event.action, end)
        self._settle()

    def _explain_stuck_doorbell(self, event: MemoryEvent, head: int, count: int) -> None:
        if not count and (head - 1) % self._depth not in self._stores:
            return  # a Commit with nothing new
        self._stores.clear()
        if self._unsettled:
            code, cause = "missing_head_update_evidence", "the head word was not updated"
        elif self._head_read_in < event.launch and self._head_reads_are_seen():
            code, cause = "missing_head_read_evidence", "this launch never read the head word"
        elif 0 < count < _INDEX_MODULUS // 2:
            code, cause = "missing_credit_evidence", f"the ring has only {self._depth} slots"
        else:
            code, cause = "missing_doorbell_evidence", "two posts may have read the same head"
        what = f"the doorbell rang for head {head}, but the device is at {self._next}, so requests are lost"
        self._error(code, f"{what}: {cause}", event.action)
        self.completions.complete(None, self._next, [event.action], event.action)

    def _head_reads_are_seen(self) -> bool:
        """Loads from the entities, where later versions keep the head, are watched only for an extraction."""
        return self._network.geometry.options.evidence or not self._head_in_entity

    def _serve(self, doorbell: int, end: int) -> None:
        index, sqe = self._next, None
        try:
            sqe = decode_sqe(self._fetch(index, 1))
            self._check_place(sqe, index, end)
            request = decode_request(sqe, self._fetch(index, sqe.slots))
            route = resolve(self._network, self._rank, self._queue, request, doorbell)
            serial = len(self._network.transactions)
            slots = tuple(self._slot(index + slot) for slot in range(sqe.slots))
            transaction = Transaction(serial, self._rank, self.name, index, slots, request, route, end)
            finished = self._engine.perform(transaction, doorbell)
        except EvidenceError as error:
            # Without a size, nothing says where the next request starts: the rest of the batch goes with this one.
            self._consume(min(index + sqe.slots, end) if sqe else end)
            self._error(error.code, f"the request at index {index} is not sent: {error}", doorbell)
            self.completions.complete(None, self._next, [doorbell], doorbell)
            return
        self._network.transactions.append(transaction)
        self._unsettled.append(transaction)
        self._gather_evidence(transaction, doorbell)
        self._consume(index + sqe.slots)
        self._check_publication(transaction, doorbell)
        self._check_reuse(transaction, finished, doorbell)
        if sqe.flags.signalled:
            self.completions.complete(transaction, self._next, finished, doorbell)

    def _check_place(self, sqe: Sqe, index: int, end: int) -> None:
        if sqe.owner != (not index & self._depth):
            raise EvidenceError("missing_sqe_evidence", f"its owner bit is {sqe.owner}, as on another lap")
        if index + sqe.slots > end:
            raise EvidenceError(
                "missing_doorbell_evidence", f"the doorbell covers {end - index} of its {sqe.slots} slots"
            )

    def _fetch(self, index: int, slots: int) -> Entry:
        content: Content = []
        written = 0
        for position in range(slots):
            slot, stores = self._slot(index + position), self._stores.get((index + position) % self._depth, ())
            content += self._network.fabric.peek(slot, SLOT)
            for offset, length, action in self._network.fabric.writers(slot, SLOT):
                if action in stores:
                    written |= (1 << length) - 1 << position * SLOT + offset
        return Entry(content, written)

    def _check_publication(self, transaction: Transaction, doorbell: int) -> None:
        fabric, stores = self._network.fabric, transaction.parts["descriptor"]
        flushes = [fabric.flushes(slot, SLOT) for slot in transaction.slots]
        for flush in (flush for found in flushes for flush in found or ()):
            fabric.relabel(flush, "cache_maintenance", self.name)
            transaction.witness("flush", flush)
        what = f"the request at index {transaction.index}"
        if None in flushes:
            self._error("missing_flush_evidence", f"{what} is still in the cache at its doorbell", doorbell)
        elif not all(fabric.precedes(store, doorbell) for store in stores):
            self._error("missing_publication_evidence", f"{what} may not be in the ring yet at its doorbell", doorbell)
        else:
            transaction.sound = True

    def _check_reuse(self, transaction: Transaction, finished: list[int], doorbell: int) -> None:
        """Only a warning: the library itself leaves the send queue's room to the kernel."""
        for slot in transaction.slots:
            earlier, self._last_users[slot] = self._last_users.get(slot, []), finished
            if not all(
                self._network.fabric.precedes(action, transaction.parts["descriptor"][-1]) for action in earlier
            ):
                message = f"{self.name}: the ring wrapped onto a request that may not have finished"
                self._network.warn("queue_slot_reused", message, doorbell)

    def _gather_evidence(self, transaction: Transaction, doorbell: int) -> None:
        route = transaction.route
        transaction.witness("doorbell", doorbell)
        for index in range(transaction.index, transaction.index + transaction.request.sqe.slots):
            transaction.witness("descriptor", *self._stores.get(index % self._depth, ()))
        reads = self._table_reads.get(transaction.index % self._depth, {})
        buffer_row = route.peer * len(self._network.registered[route.peer]) + route.buffer
        for part, row in {
            "entity_read": (CHANNELS, route.channel),
            "context_read": (CONTEXTS, route.channel),
            "buffer_read": (BUFFERS, buffer_row),
        }.items():
            if row in reads:
                transaction.witness(part, reads[row])

    def _consume(self, end: int) -> None:
        for index in range(self._next, end):
            self._stores.pop(index % self._depth, None)
            self._table_reads.pop(index % self._depth, None)
        self._next = end

    def _settle(self) -> None:
        """The head word may move before or after the doorbell, and once for many requests."""
        while self._unsettled and self._heads:
            transaction, (value, action) = self._unsettled[0], self._heads[0]
            end = transaction.index + transaction.request.sqe.slots
            if (value - end) % _INDEX_MODULUS > self._next - end + len(self._stores):
                self._heads.popleft()
                continue
            transaction.witness("head_update", action)
            transaction.confirmed = transaction.sound
            self._unsettled.popleft()

    def finish(self) -> None:
        """Every core has stopped, so what is missing now stays missing."""
        last = self._last_doorbell
        if last and self._network.fabric.flushes(last.location, last.length) is None:
            self._error(
                "missing_flush_evidence", "a scalar store rang the doorbell, and never left the cache", last.action
            )
            for transaction in self._network.transactions:
                transaction.confirmed &= transaction.queue != self.name
        for transaction in self._unsettled:
            message = f"the request at index {transaction.index} was rung, but the head word never moved past it"
            self._error("missing_head_update_evidence", message, transaction.parts["doorbell"][0])
        reported = set()
        for slot, (store, *_) in self._stores.items():
            # Clearing a slot posts nothing.
            if store not in reported and known_bytes(self._network.fabric.peek(self._slot(slot), SLOT)) != bytes(SLOT):
                reported.add(store)
                self._error("missing_doorbell_evidence", f"slot {slot} was written but never rung", store)

    def _slot(self, index: int) -> Location:
        return Location(self._rank, SEND_RINGS, self._base + index % self._depth * SLOT)

    def _error(self, code: str, message: str, action: int) -> None:
        self._network.error(code, f"{self.name}: {message}", action)
