"""One send queue: collects the evidence for each post, and serves it as the network card would."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import attrs

from clt_core.plugin import EdgeKind, Fabric, Location, MemoryEvent, concrete, known_bytes
from clt_hcomm_urma.codes import ASSUMPTIONS, HINTS
from clt_hcomm_urma.tables import Memory, Queue
from clt_hcomm_urma.wire import DOORBELL_MODULUS, OWNER_PERIOD, WIRE, WQE_BYTES, EvidenceError, WorkRequest, decode_wqe

_INDEX_BYTES = 4
_INDEX_MODULUS = 1 << 32


@attrs.frozen
class _Post:
    """A request that the device has served, and that waits for its head update."""

    index: int
    doorbell: int
    transfer: int | None  # None if other evidence is missing


class SendQueue:
    """Indexes count requests and never wrap; the words in memory hold them modulo 2^32."""

    def __init__(self, fabric: Fabric, name: str, rank: int, peer: int, row: Queue, memory: Sequence[Memory]) -> None:
        self.name = name
        self._fabric, self._rank, self._peer, self._row = fabric, rank, peer, row
        self._local, self._remote = memory[0::2], memory[1::2]
        self._ring, self._head, self._tail = (
            place(fabric, rank, address) for address in (row.ring, row.head_address, row.tail_address)
        )
        self._next = self._credited = self._head_word() or 0  # the first request not served; the tail last on offer
        self._polled = False
        self._head_read_in = 0  # a launch
        self._stores: dict[int, list[int]] = {}  # slot: the actions that wrote it since the device last fetched it
        self._posts: deque[_Post] = deque()
        self._complete: list[int] = []
        self._last_write: int | None = None
        self._last_read: int | None = None
        self._last_tail: int | None = None
        self._unreported: list[int] = []  # finished, but not yet covered by a move of the tail
        fabric.watch(self._ring, row.depth * row.wqe_size, self._ring_written)
        fabric.watch(self._head, _INDEX_BYTES, self._head_touched, reads=True)
        fabric.watch(self._tail, _INDEX_BYTES, self._tail_touched, reads=True)

    def _ring_written(self, event: MemoryEvent) -> None:
        self._fabric.relabel(event.action, "descriptor_write", self.name)
        start, size = event.location.offset - self._ring.offset, self._row.wqe_size
        for slot in range(max(start, 0) // size, min((start + event.length - 1) // size + 1, self._row.depth)):
            self._stores.setdefault(slot, []).append(event.action)

    def _head_touched(self, event: MemoryEvent) -> None:
        if event.mode == "read":
            self._head_read_in = event.launch
            self._fabric.relabel(event.action, "sq_poll", self.name)
        else:
            self._fabric.relabel(event.action, "queue_head_update", self.name)
            self._settle()

    def _tail_touched(self, event: MemoryEvent) -> None:
        if event.mode == "read":
            self._polled, self._credited = True, self._next
            self._fabric.relabel(event.action, "sq_poll", self.name)

    def ring(self, event: MemoryEvent, head: int) -> None:
        """The doorbell names this queue, and a head modulo 2^16."""
        self._fabric.relabel(event.action, "doorbell_write", self.name)
        count = (head - self._next) % DOORBELL_MODULUS
        if count > self._row.depth or not count:
            self._explain_stuck_doorbell(event, head, repeated=not count)
            return
        for _ in range(count):
            if self._next % self._row.depth not in self._stores:
                self._report(
                    "missing_descriptor_evidence",
                    f"the doorbell rang for head {head}, but no field of request {self._next} was written",
                    event.action,
                )
                # One finding serves the whole gap, which may be thousands of slots.
                self._next += (head - self._next) % DOORBELL_MODULUS
                break
            self._serve(event.action)
            self._next += 1
        self._settle()

    def _explain_stuck_doorbell(self, event: MemoryEvent, head: int, *, repeated: bool) -> None:
        lost = self._stores.pop((head - 1) % self._row.depth, None)
        if repeated and not lost:
            return
        what = f"the doorbell rang for head {head}, but the device is at {self._next}, so the request is lost"
        if self._head_read_in != event.launch:
            self._report("missing_head_read_evidence", f"{what}: this launch never read the head word", event.action)
        elif self._posts:
            self._report("missing_head_update_evidence", f"{what}: the head word was not updated", event.action)
        elif repeated or (self._next - head) % DOORBELL_MODULUS <= self._row.depth:
            self._report("missing_doorbell_evidence", f"{what}: two posts may have read the same head", event.action)
        else:
            self._report("missing_credit_evidence", f"{what}: the ring has {self._row.depth} slots", event.action)

    def _serve(self, doorbell: int) -> None:
        fabric, index = self._fabric, self._next
        slot = self._slot(index)
        stores = self._stores.pop(index % self._row.depth)
        written = 0
        for offset, length, action in fabric.writers(slot, WQE_BYTES):
            if action in stores:
                written |= (1 << length) - 1 << offset
        try:
            request = decode_wqe(fabric.peek(slot, WQE_BYTES), written)
            self._check_owner(request, index)
            local = self._resolve("local", request.local_key, request.local_address, request.length)
            remote = self._resolve("remote", request.remote_key, request.remote_address, request.length)
        except EvidenceError as error:
            self._report(error.code, f"request {index} is not sent: {error}", doorbell)
            self._finished(doorbell, signalled=True)
            self._posts.append(_Post(index, doorbell, None))
            return
        sound = self._check_publication(slot, index, doorbell)
        transfer = self._transfer(request, local, remote, slot, doorbell)
        self._posts.append(_Post(index, doorbell, transfer if sound else None))
        self._finished(transfer, signalled=request.signalled)

    def _check_owner(self, request: WorkRequest, index: int) -> None:
        # Real kernels use bit 15 at any depth, which tracks laps only at the default one; either reading passes.
        if request.owner not in {int(not index & OWNER_PERIOD), int(not index & self._row.depth)}:
            raise EvidenceError("missing_descriptor_evidence", f"its owner bit is {request.owner}, as on another lap")

    def _resolve(self, side: str, key: int, address: int, length: int) -> Location:
        owner, buffers = (self._rank, self._local) if side == "local" else (self._peer, self._remote)
        keyed = [buffer for buffer in buffers if buffer.size and buffer.key == key]
        if not keyed:
            keys = ", ".join(f"{buffer.key:#x}" for buffer in buffers if buffer.size) or "none"
            raise EvidenceError(
                "missing_key_evidence", f"its {side} key {key:#x} is not one of rank {owner}'s ({keys})"
            )
        found = self._fabric.locate(owner, address, length)
        for buffer in keyed:
            start = place(self._fabric, owner, buffer.address)
            if found and (found.rank, found.region) == (owner, start.region):  # noqa: SIM102
                if start.offset <= found.offset <= start.offset + buffer.size - length:
                    return found
        raise EvidenceError(
            "missing_registration_evidence",
            f"its {length} {side} bytes at {address:#x} are not inside the {buffer.size} bytes at {buffer.address:#x} "
            f"(rank {owner}'s {start.region}) that key {key:#x} registers",
        )

    def _check_publication(self, slot: Location, index: int, doorbell: int) -> bool:
        flushes = self._fabric.flushes(slot, WQE_BYTES)
        for flush in flushes or ():
            self._fabric.relabel(flush, "cache_maintenance", self.name)
        if flushes is None:
            self._report("missing_flush_evidence", f"request {index} is still in the cache at its doorbell", doorbell)
        overrun = index - self._row.depth >= self._credited
        if overrun:
            self._report(
                "missing_credit_evidence",
                f"request {index} reuses the slot of request {index - self._row.depth} with no poll of the tail since",
                doorbell,
            )
        elif not self._polled:
            message = f"{self.name}: a request was posted without a look at the tail"
            hint = HINTS["queue_space_unchecked"]
            self._fabric.report("queue_space_unchecked", message, action=doorbell, severity="warning", hint=hint)
        return flushes is not None and not overrun

    def _transfer(self, request: WorkRequest, local: Location, remote: Location, slot: Location, doorbell: int) -> int:
        self._assume("roce_remote_address_space")
        if self._last_write is not None:
            self._assume("roce_queue_order")
        # Nothing waits for a read to finish: only a fence would order a later request after it.
        transfer = self._fabric.transfer(
            request.verb,
            local=local,
            remote=remote,
            length=request.length,
            doorbell=doorbell,
            after=_queue_order(self._last_write),
            started_after=_queue_order(self._last_read),
            descriptor=[(slot, WQE_BYTES)],
            queue=self.name,
            wire=WIRE,
        )
        if request.verb == "write":
            self._last_write, self._last_read = transfer, None
        else:
            self._last_read = transfer
        return transfer

    def _finished(self, action: int, *, signalled: bool) -> None:
        """The tail moves at once. A poll sees its values in order, so it depends on no more credit than it needs."""
        self._unreported.append(action)
        if signalled:
            self._assume("roce_host_moves_tail")
            after: list[tuple[int, EdgeKind]] = [(finished, "queue_credit") for finished in self._unreported]
            word = concrete(((self._next + 1) % _INDEX_MODULUS).to_bytes(_INDEX_BYTES, "little"))
            after += _queue_order(self._last_tail)
            self._last_tail = self._fabric.device_write(self._tail, word, after=after, queue=self.name)
            self._unreported = []

    def _settle(self) -> None:
        """The head word may move before or after the doorbell, and once for many requests."""
        head = self._head_word()
        while self._posts and head is not None:
            end = self._posts[0].index + 1
            if (head - end) % _INDEX_MODULUS > self._next - end + len(self._stores):
                break
            transfer = self._posts.popleft().transfer
            if transfer is not None:
                self._complete.append(transfer)

    def finish(self, *, doorbell_published: bool) -> None:
        """Every core has stopped, so what is missing now stays missing."""
        if doorbell_published:
            for transfer in self._complete:
                self._fabric.confirm(transfer)
        for post in self._posts:
            self._report(
                "missing_head_update_evidence",
                f"request {post.index} was rung, but the head word was never set to {post.index + 1}",
                post.doorbell,
            )
        for slot, stores in self._stores.items():
            # Clearing a slot posts nothing.
            if known_bytes(self._fabric.peek(self._slot(slot), WQE_BYTES)) != bytes(WQE_BYTES):
                self._report("missing_doorbell_evidence", f"slot {slot} was written but never rung", stores[0])

    def _slot(self, index: int) -> Location:
        return Location(self._rank, self._ring.region, self._ring.offset + index % self._row.depth * self._row.wqe_size)

    def _head_word(self) -> int | None:
        data = known_bytes(self._fabric.peek(self._head, _INDEX_BYTES))
        return None if data is None else int.from_bytes(data, "little")

    def _report(self, code: str, message: str, action: int) -> None:
        self._fabric.report(code, f"{self.name}: {message}", action=action, hint=HINTS[code])

    def _assume(self, name: str) -> None:
        self._fabric.assume(name, ASSUMPTIONS[name])


def place(fabric: Fabric, rank: int, address: int) -> Location:
    """An address from the tables, which binding has put inside a region."""
    location = fabric.locate(rank, address)
    assert location is not None
    return location


def _queue_order(action: int | None) -> list[tuple[int, EdgeKind]]:
    return [] if action is None else [(action, "queue_order")]
