"""The ring kit, against a plain model of memory in which a test can take or leave each step of a post."""

import pytest
from hypothesis import given, strategies as st

from clt_core.plugin import Location, MemoryEvent, SendRing, concrete, known_bytes

SLOT = 8


class Memory:
    """The part of a Fabric that a ring uses. Only `dirty` bytes are unflushed, and only `late` stores unordered."""

    def __init__(self, size):
        self.data, self.writer = bytearray(size), [-1] * size
        self.labels, self.dirty, self.late = {}, set(), set()

    def peek(self, place, length):
        return concrete(bytes(self.data[place.offset : place.offset + length]))

    def writers(self, place, length):
        return [(offset, 1, self.writer[place.offset + offset]) for offset in range(length)]

    def flushes(self, place, length):
        return None if self.dirty & set(range(place.offset, place.offset + length)) else []

    def precedes(self, first, second):
        return first not in self.late

    def relabel(self, action, kind, queue):
        self.labels[action] = kind


class Kernel:
    def __init__(self, depth=4, head=0, pitch=SLOT, **moduli):
        self.memory, self.reports, self.actions, self.launch = Memory(depth * pitch), [], 0, 1
        self.modulus = moduli.get("doorbell_modulus", 2**32)
        self.ring = SendRing(
            self.memory, "queue", Location(0, "ring", 0), depth=depth, slot_size=SLOT, pitch=pitch, head=head,
            report=lambda code, message, action: self.reports.append(code), **moduli,
        )  # fmt: skip

    def event(self, offset=0, length=4):
        self.actions += 1
        return MemoryEvent(self.actions, "write", "dma", Location(0, "ring", offset), length, self.launch, 0, 0)

    def store(self, index, data=b"\1" * SLOT, skip=0):
        start = self.ring.slot(index).offset + skip
        event = self.event(start, len(data))
        self.memory.data[start : start + len(data)] = data
        self.memory.writer[start : start + len(data)] = [event.action] * len(data)
        self.ring.written(event)
        return event.action

    def ring_for(self, head, slots=1):
        """Returns the bytes of each request that the device takes."""
        event, taken = self.event(), []
        end = self.ring.rung(event, head % self.modulus)
        while end is not None and self.ring.next < end:
            taken.append(known_bytes(self.ring.fetch(slots).content))
            self.ring.publication(event.action, slots)
            self.ring.served(self.ring.next, event.action, slots)
        return taken

    def settled(self):
        return [request for request, _ in self.ring.settled()]


@given(
    st.sampled_from([0, 5, 2**16 - 3, 2**32 - 3]),
    st.sampled_from([(2**16, 2**32), (2**32, 2**32), (8, 8)]),
    st.lists(st.tuples(st.integers(1, 3), st.booleans()), max_size=12),
)
def test_every_request_is_served_and_settled_once_across_every_wrap(head, moduli, batches):
    kernel = Kernel(8, head, 2 * SLOT, doorbell_modulus=moduli[0], head_modulus=moduli[1])
    for count, head_first in batches:
        indexes = list(range(head, head + count))
        head += count
        for index in indexes:
            kernel.store(index, (index + 1).to_bytes(SLOT, "little"))
        if head_first:
            kernel.ring.head_written(kernel.event(), head % moduli[1])
        assert kernel.ring_for(head) == [(index + 1).to_bytes(SLOT, "little") for index in indexes]
        if not head_first:
            assert kernel.settled() == []
            kernel.ring.head_written(kernel.event(), head % moduli[1])
        assert kernel.settled() == indexes
    kernel.ring.finish()
    assert kernel.reports == []


def test_each_step_gets_its_label():
    kernel = Kernel()
    kernel.ring.head_read(kernel.event())
    kernel.store(0)
    kernel.ring_for(1)
    kernel.ring.head_written(kernel.event(), 1)
    assert list(kernel.memory.labels.values()) == ["sq_poll", "descriptor_write", "doorbell_write", "queue_head_update"]


def test_a_request_of_two_slots_wraps_round_the_ring():
    kernel = Kernel(head=3)
    kernel.store(3, b"a" * SLOT)
    kernel.store(4, b"b" * SLOT)
    assert kernel.ring_for(5, slots=2) == [b"a" * SLOT + b"b" * SLOT]


def test_bytes_of_an_earlier_lap_do_not_count_as_written():
    kernel = Kernel(depth=1)
    kernel.store(0)
    kernel.ring_for(1)
    assert not kernel.ring.is_written(1)
    action = kernel.store(1, b"xy", skip=2)
    assert kernel.ring.fetch()[1:] == (0b1100, [action])


@pytest.mark.parametrize(
    ("fault", "code"), [("dirty", "missing_flush_evidence"), ("late", "missing_publication_evidence")]
)
def test_a_request_must_be_in_memory_at_its_doorbell(fault, code):
    kernel = Kernel()
    action = kernel.store(0)
    getattr(kernel.memory, fault).add(action if fault == "late" else SLOT - 1)
    kernel.ring_for(1)
    assert kernel.reports == [code]


@pytest.mark.parametrize(
    ("reads_head", "updates_head", "second_head", "code"),
    [
        (False, True, 1, "missing_head_read_evidence"),
        (True, False, 1, "missing_head_update_evidence"),
        (True, True, 1, "missing_doorbell_evidence"),
        (True, True, 6, "missing_credit_evidence"),
    ],
)
def test_a_doorbell_that_loses_requests_names_the_cause(reads_head, updates_head, second_head, code):
    kernel = Kernel()
    if reads_head:
        kernel.ring.head_read(kernel.event())
    kernel.store(0)
    kernel.ring_for(1)
    if updates_head:
        kernel.ring.head_written(kernel.event(), 1)
        kernel.settled()
    kernel.store(0)
    assert kernel.ring_for(second_head) == [] and kernel.reports == [code]


def test_the_same_doorbell_again_does_no_harm():
    kernel = Kernel()
    kernel.store(0)
    assert len(kernel.ring_for(1) + kernel.ring_for(1)) == 1 and kernel.reports == []


@pytest.mark.parametrize("value", [None, 0, 3])
def test_a_head_word_that_is_unknown_behind_or_ahead_settles_nothing(value):
    kernel = Kernel()
    kernel.store(0)
    kernel.ring_for(1)
    kernel.ring.head_written(kernel.event(), value)
    assert kernel.settled() == []
    kernel.ring.finish()
    assert kernel.reports == ["missing_head_update_evidence"]


@pytest.mark.parametrize(("data", "reports"), [(b"\1" * 3 * SLOT, ["missing_doorbell_evidence"]), (bytes(SLOT), [])])
def test_slots_that_are_never_rung_are_one_finding_unless_only_cleared(data, reports):
    kernel = Kernel()
    kernel.store(0, data)
    kernel.ring.finish()
    assert kernel.reports == reports
