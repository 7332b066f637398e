"""One completion queue: writes the entries, and follows the kernel as it drains them."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from clt_c310_ctp.geometry import COMPLETION_RINGS
from clt_c310_ctp.records import Network, Transaction
from clt_c310_ctp.wire import CQE_BYTES, encode_cqe
from clt_core.plugin import EdgeKind, Location, MemoryEvent, concrete

_FAILED = 1  # the real status codes are not public; kernels only test for zero
_DOORBELL_MODULUS, _INDEX_MODULUS = 1 << 24, 1 << 32


@attrs.define
class _Entry:
    transaction: Transaction | None  # None for a request that could not be recovered
    polled: bool = False


class CompletionQueue:
    """Indexes count entries and never wrap."""

    def __init__(self, network: Network, rank: int, queue: int, name: str) -> None:
        self._network, self._rank, self._name = network, rank, name
        self._base = queue * network.geometry.completion_ring_pitch
        self._depth = network.geometry.options.cq_depth
        self._first = self._released = self._tail = network.geometry.options.initial_head
        self._entries: list[_Entry] = []
        self._last_write: list[int] = []
        self._index_reads: dict[tuple[str, int, int], int] = {}  # (word, launch, block): the latest
        self._awaiting_sq_tail: list[Transaction] = []

    def complete(self, transaction: Transaction | None, end: int, finished: Sequence[int], doorbell: int) -> None:
        """Write the entry for a request, once `finished` have. `end` is the send index after it.

        Without a transaction, the entry reports a failure.
        """
        network, index = self._network, self._first + len(self._entries)
        if index - self._released >= self._depth:
            message = f"{self._name}: all {self._depth} completion entries are in use, so the next one is lost"
            network.error("missing_credit_evidence", message, doorbell)
            return
        after: list[tuple[int, EdgeKind]] = [(action, "queue_credit") for action in finished]
        status, length = _FAILED, 0
        if transaction:
            transaction.entry, length = index, transaction.request.length
            status = _FAILED if transaction.serial == network.geometry.options.fail_request else 0
            if transaction.request.sqe.flags.ordered_completion:
                after += [(action, "queue_order") for action in self._last_write]
                self._last_write = []
        entry = concrete(encode_cqe(index // self._depth, status, end - 1, length))
        slot = Location(self._rank, COMPLETION_RINGS, self._base + index % self._depth * CQE_BYTES)
        self._last_write.append(network.fabric.device_write(slot, entry, after=after, queue=self._name))
        self._entries.append(_Entry(transaction))
        if transaction:
            transaction.witness("entry", self._last_write[-1])

    def ring_read(self, event: MemoryEvent, slots: range) -> None:
        self._network.fabric.relabel(event.action, "sq_poll", self._name)
        for slot in slots:
            position = self._released + (slot - self._released) % self._depth - self._first
            if position < len(self._entries):
                self._polled(self._entries[position], event)

    def _polled(self, entry: _Entry, event: MemoryEvent) -> None:
        transaction, first = entry.transaction, not entry.polled
        entry.polled = True
        if transaction is None:
            return
        transaction.witness("poll", event.action)
        if first:
            self._awaiting_sq_tail.append(transaction)
            self._network.assume("ctp_completion_entry_size")
            if transaction.request.sqe.operation != "read":
                self._network.assume("ctp_completion_means_visible")
            if not transaction.request.sqe.flags.ordered_completion:
                self._network.assume("ctp_completions_in_order")
            for word in ("count", "cq_tail"):
                if (word, event.launch, event.block) in self._index_reads:
                    transaction.witness(f"{word}_read", self._index_reads[word, event.launch, event.block])

    def word_read(self, event: MemoryEvent, word: str) -> None:
        self._index_reads[word, event.launch, event.block] = event.action

    def tail_written(self, event: MemoryEvent, value: int | None) -> None:
        entries = self._advance(self._tail, value, _INDEX_MODULUS) or []
        self._tail += len(entries)
        _witness(entries, "cq_tail_update", event)

    def send_tail_written(self, event: MemoryEvent, *, in_entity: bool) -> None:
        """Any value passes: some versions store a count of entries, and those that keep it in the entity a slot."""
        for transaction in self._awaiting_sq_tail:
            transaction.witness("sq_tail_update", event.action)
            if in_entity and transaction.request.sqe.slots > 1:
                self._network.assume("ctp_entry_index_is_last_slot")
        self._awaiting_sq_tail = []

    def doorbell_written(self, event: MemoryEvent, value: int | None) -> None:
        entries = self._advance(self._released, value, _DOORBELL_MODULUS)
        if entries is None:
            written = self._first + len(self._entries)
            message = f"the CQ doorbell rang for {value}, but the entries in use are {self._released} up to {written}"
            self._network.error("missing_cq_evidence", f"{self._name}: {message}", event.action)
            return
        self._released += len(entries)
        _witness(entries, "cq_doorbell", event)
        if entries and not entries[-1].polled:
            message = f"{self._name}: completion entry {self._released - 1} was released, but never read"
            self._network.error("missing_cq_evidence", message, event.action)

    def _advance(self, start: int, value: int | None, modulus: int) -> list[_Entry] | None:
        """The entries from `start` up to an index that is given modulo `modulus`, if the device wrote them all."""
        if value is None:
            return None
        begin, count = start - self._first, (value - start) % modulus
        return self._entries[begin : begin + count] if begin + count <= len(self._entries) else None


def _witness(entries: Sequence[_Entry], part: str, event: MemoryEvent) -> None:
    for entry in entries:
        if entry.transaction:
            entry.transaction.witness(part, event.action)
