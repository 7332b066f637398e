"""The completion queue of one RoCE or UDMA send queue."""

from __future__ import annotations

from clt_core.plugin import EdgeKind, EvidenceError, MemoryEvent, concrete
from clt_shmem.posts import PostedQueue, in_order, overlaps, shifted
from clt_shmem.queue_memory import Places, QueueMemory

_CODE = "missing_cq_evidence"


class CompletionQueue:
    """Owns the entries that the device has written, and how many of them the kernel has given back."""

    def __init__(self, queue: PostedQueue, memory: QueueMemory, places: Places, number: int) -> None:
        self._queue, self._card, self._entries, self._places = queue, memory.card, memory.entries, places
        self._number = number
        self._ends = [0]  # item n: the send ring is free up to here once n entries are consumed
        self._acknowledged = 0
        self._unreported: list[int] = []
        self._last_entry: int | None = None
        self._last_step: int | None = None  # of the kernel, in giving entries back

    @property
    def freed(self) -> int:
        return self._ends[self._acknowledged]

    def finished(self, actions: list[int], end: int, *, signalled: bool) -> None:
        """A request is done. Its entry also vouches for the earlier ones that asked for none."""
        self._unreported += actions
        if not signalled:
            return
        queue, index = self._queue, len(self._ends) - 1
        after: list[tuple[int, EdgeKind]] = [(action, "queue_credit") for action in reversed(self._unreported)]
        after += in_order(self._last_entry if self._card.in_order else None)
        place = shifted(self._places.completions, index % self._entries * self._card.entry_size)
        entry = concrete(self._card.completion(index, self._entries, self._number))
        self._last_entry = queue.fabric.device_write(place, entry, after=after, queue=queue.name)
        self._ends.append(end)
        self._unreported = []

    def rung(self, event: MemoryEvent) -> None:
        card, queue, place = self._card, self._queue, self._places.completion_doorbell
        self._last_step = event.action
        try:
            tail, number = card.acknowledgement(queue.register_word(event, place, card.acknowledgement_size, _CODE))
            if number not in (None, self._number):
                raise EvidenceError(_CODE, f"the doorbell names completion queue {number}, not {self._number}")
            acknowledged = self._acknowledged + (tail - self._acknowledged) % card.tail_modulus
            if acknowledged >= len(self._ends):
                written = len(self._ends) - 1
                raise EvidenceError(_CODE, f"the doorbell gives back {tail} completion entries of {written}")
            self._acknowledged = acknowledged
        except EvidenceError as error:
            queue.report(error.code, str(error), event.action)
        else:
            queue.assume("shmem_completion_means_visible")

    def word_written(self, event: MemoryEvent) -> None:
        if overlaps(event, self._places.tail) or overlaps(event, self._places.completion_tail):
            self._last_step = event.action

    def finish(self) -> None:
        if self._last_step is None:
            return
        tails = {"completion queue": self._places.completion_tail}
        if self._card.moves_send_tail:
            tails["send queue"] = self._places.tail
        for name, place in tails.items():
            if (tail := self._queue.word(place)) != self._acknowledged % (1 << 32):
                message = f"the {name}'s tail is {tail}, but the doorbell gave back {self._acknowledged} entries"
                self._queue.report(_CODE, message, self._last_step)
                return
