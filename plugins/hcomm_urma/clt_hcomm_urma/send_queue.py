"""One send queue: collects the evidence for each post, and serves it as the network card would."""

from __future__ import annotations

from collections.abc import Sequence

from clt_core.plugin import EdgeKind, EvidenceError, Fabric, Location, MemoryEvent, SendRing, concrete, known_bytes
from clt_hcomm_urma.codes import ASSUMPTIONS, HINTS
from clt_hcomm_urma.tables import Memory, Queue
from clt_hcomm_urma.wire import DOORBELL_MODULUS, OWNER_PERIOD, WIRE, WQE_BYTES, WorkRequest, decode_wqe

_INDEX_BYTES = 4
_INDEX_MODULUS = 1 << 32


class SendQueue:
    """Indexes count requests and never wrap; the words in memory hold them modulo 2^32."""

    def __init__(self, fabric: Fabric, name: str, rank: int, peer: int, row: Queue, memory: Sequence[Memory]) -> None:
        self.name = name
        self._fabric, self._rank, self._peer, self._row = fabric, rank, peer, row
        self._local, self._remote = memory[0::2], memory[1::2]
        start, self._head, self._tail = (
            place(fabric, rank, address) for address in (row.ring, row.head_address, row.tail_address)
        )
        # What it holds for a request is the transfer, or None if other evidence is missing.
        self._ring: SendRing[int | None] = SendRing(
            fabric, name, start, depth=row.depth, slot_size=WQE_BYTES, pitch=row.wqe_size, head=self._head_word() or 0,
            doorbell_modulus=DOORBELL_MODULUS, report=self._report,
        )  # fmt: skip
        self._credited = self._ring.next  # the tail that was last on offer
        self._polled = False
        self._complete: list[int] = []
        self._last_write: int | None = None
        self._last_read: int | None = None
        self._last_tail: int | None = None
        self._unreported: list[int] = []  # finished, but not yet covered by a move of the tail
        fabric.watch(start, row.depth * row.wqe_size, self._ring.written)
        fabric.watch(self._head, _INDEX_BYTES, self._head_touched, reads=True)
        fabric.watch(self._tail, _INDEX_BYTES, self._tail_touched, reads=True)

    def _head_touched(self, event: MemoryEvent) -> None:
        if event.mode == "read":
            self._ring.head_read(event)
        else:
            self._ring.head_written(event, self._head_word())
            self._settle()

    def _tail_touched(self, event: MemoryEvent) -> None:
        if event.mode == "read":
            self._polled, self._credited = True, self._ring.next
            self._fabric.relabel(event.action, "sq_poll", self.name)

    def ring(self, event: MemoryEvent, head: int) -> None:
        """The doorbell names this queue, and a head modulo 2^16."""
        ring = self._ring
        end = ring.rung(event, head)
        while end is not None and ring.next < end:
            if ring.is_written(ring.next):
                self._serve(event.action)
            else:
                message = f"the doorbell rang for head {head}, but no field of request {ring.next} was written"
                self._report("missing_descriptor_evidence", message, event.action)
                ring.skip_to(end)  # one finding serves the whole gap, which may be thousands of slots
        self._settle()

    def _serve(self, doorbell: int) -> None:
        ring, index = self._ring, self._ring.next
        posting = ring.fetch()
        try:
            request = decode_wqe(posting.content, posting.written)
            self._check_owner(request, index)
            local = self._resolve("local", request.local_key, request.local_address, request.length)
            remote = self._resolve("remote", request.remote_key, request.remote_address, request.length)
        except EvidenceError as error:
            self._report(error.code, f"request {index} is not sent: {error}", doorbell)
            self._finished(doorbell, signalled=True)
            ring.served(None, doorbell)
            return
        is_published, has_room = ring.publication(doorbell) is not None, self._check_room(index, doorbell)
        transfer = self._transfer(request, local, remote, ring.slot(index), doorbell)
        self._finished(transfer, signalled=request.signalled)
        ring.served(transfer if is_published and has_room else None, doorbell)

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

    def _check_room(self, index: int, doorbell: int) -> bool:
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
        return not overrun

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
            word = concrete(((self._ring.next + 1) % _INDEX_MODULUS).to_bytes(_INDEX_BYTES, "little"))
            after += _queue_order(self._last_tail)
            self._last_tail = self._fabric.device_write(self._tail, word, after=after, queue=self.name)
            self._unreported = []

    def _settle(self) -> None:
        self._complete += [transfer for transfer, _ in self._ring.settled() if transfer is not None]

    def finish(self, *, doorbell_published: bool) -> None:
        """Every core has stopped, so what is missing now stays missing."""
        if doorbell_published:
            for transfer in self._complete:
                self._fabric.confirm(transfer)
        self._ring.finish()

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
