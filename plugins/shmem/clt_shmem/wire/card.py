"""What the formats with a send queue and a completion queue have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from clt_core.plugin import Content, DType
from clt_shmem.wire.fields import Fields


class Span(NamedTuple):
    """One side of a request. `key` is None where the format sends none."""

    address: int
    key: int | None


class Add(NamedTuple):
    """An integer addition. No carry leaves a bit that is set in `boundary`, so all ones make it an exclusive or."""

    operand: Content  # little-endian; it may be symbolic
    boundary: int = 0


class Swap(NamedTuple):
    """If the word equals `compare` under `compare_mask`, its bits under `mask` become those of `value`."""

    value: int
    mask: int
    compare: int
    compare_mask: int


class Request(NamedTuple):
    """For an `atomic`, `local` is where the old value goes, in the byte order `result_order`."""

    verb: Literal["read", "write"]
    length: int
    local: Span
    remote: Span
    signalled: bool
    atomic: Add | Swap | None = None
    result_order: Literal["little", "big"] = "little"
    reduction: tuple[str, DType] | None = None
    notify: tuple[Span, Content] | None = None
    route: tuple[int, ...] = ()  # what else the request copies from the peer's memory row


class Doorbell(NamedTuple):
    """`number` is the queue's, if the word names it."""

    position: int
    number: int | None = None


class Card(ABC):
    """One format. Indexes count from the queue's creation, and `depth` and `entries` are the sizes of its rings."""

    wire: str
    in_order = True  # a request waits for the earlier writes of its queue
    slot_size = 64
    request_size = 64  # of a slot, the bytes that the device reads
    doorbell_size = 8
    head_modulus: int  # of a doorbell
    has_head_record = False  # the head goes to a word in memory, and the doorbell only tells the card to read it
    entry_size = 64
    spare_entries = 0  # by which the completion ring is longer than its row says
    blank_entry = b"\0"  # what fills a new completion ring
    acknowledgement_size = 4
    tail_modulus = 1 << 24  # of an acknowledgement
    moves_send_tail = True  # the kernel does, after it has polled; on the other cards both tails are one word

    def slots(self, fields: Fields) -> int:
        """How many the request takes, by its first."""
        return 1

    def is_stop_mark(self, offset: int, data: bytes) -> bool:
        """Whether a store at this offset of a slot only says that the slot holds no request."""
        return False

    @abstractmethod
    def request(self, fields: Fields, index: int, depth: int) -> Request:
        """Raises EvidenceError."""

    @abstractmethod
    def doorbell(self, word: int, record: bytes) -> Doorbell:
        """Raises EvidenceError."""

    @abstractmethod
    def completion(self, index: int, entries: int, number: int) -> bytes:
        """The entry for a request that succeeded."""

    def acknowledgement(self, word: int) -> Doorbell:
        """The completion queue's doorbell."""
        return Doorbell(word % self.tail_modulus)
