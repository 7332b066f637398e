"""`shmem_sdma_v1`: SHMEM's SDMA engine. Each core has one queue, whose entries name two flat addresses."""

from __future__ import annotations

import struct
from collections.abc import Callable, Mapping
from typing import Any, Literal

import attrs

from clt_core.plugin import EvidenceError, Fabric, Layout, Location, MemoryEvent, read_options
from clt_shmem import state
from clt_shmem.heap import Heaps
from clt_shmem.host import Reach, reach_in
from clt_shmem.posts import WORD, PostedQueue, checked_depth, in_order
from clt_shmem.wire.fields import Fields, invalid, unsupported
from clt_shmem.wire.sdma import ENTRY_SIZE, WIRE, Copy, Notify, decode_entry

_WORKSPACE, _RINGS, _REGISTERS = "shmem_sdma_workspace", "shmem_sdma_rings", "shmem_sdma_doorbells"
_CHANNELS, _USUAL_DEPTH = 48, 2048
_WORKSPACE_SIZE, _NOTIFY_IDS, _FIRST_NOTIFY = 16 << 10, 14 << 10, 0x200
_PITCH = 64  # of the header, of a channel, and of a channel's registers
_TAIL = 4
_CHANNEL = struct.Struct("<2Q4I12x2I4x")  # from byte 8, after the head and the tail


@attrs.frozen
class Options:
    depth: int = attrs.field(default=0, metadata={"range": (0, 1 << 16)})


def bind(given: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    options = read_options(Options, given, layout.number)
    depth = checked_depth(options.depth, _USUAL_DEPTH)
    layout.add_region(_WORKSPACE, _WORKSPACE_SIZE)
    layout.add_region(_RINGS, _CHANNELS * depth * ENTRY_SIZE)
    layout.add_region(_REGISTERS, _CHANNELS * _PITCH)
    notify_ids = struct.pack(f"<{_CHANNELS}I", *range(_FIRST_NOTIFY, _FIRST_NOTIFY + _CHANNELS))
    for rank in range(layout.ranks):
        rings, registers = layout.address(rank, _RINGS), layout.address(rank, _REGISTERS)
        layout.write(rank, _WORKSPACE, 0, struct.pack("<2I", 1, _CHANNELS))
        for core in range(_CHANNELS):
            places = rings + core * depth * ENTRY_SIZE, registers + core * _PITCH
            channel = _CHANNEL.pack(*places, depth, core, core, core, core + 1, rank)
            layout.write(rank, _WORKSPACE, (core + 1) * _PITCH + 8, channel)
        layout.write(rank, _WORKSPACE, _NOTIFY_IDS, notify_ids)
        for pointer in state.sdma_workspace_pointers(layout.size(rank, state.REGION)):
            state.set_pointer(layout, rank, pointer, _WORKSPACE)
    return {"depth": depth, "depth_is_assumed": not options.depth}


def attach(bound: Mapping[str, Any], fabric: Fabric) -> Callable[[], None]:
    heaps, reach, depth = Heaps(fabric), reach_in(fabric), bound["depth"]
    channels: dict[tuple[int, int], Channel] = {}

    def watch(region: str, start: int, pitch: int, tell: Callable[[Channel, MemoryEvent], None], reads: bool) -> None:
        def touched(event: MemoryEvent) -> None:
            key = event.location.rank, max(event.location.offset - start, 0) // pitch
            if key not in channels:
                channels[key] = Channel(fabric, *key, depth, heaps, reach)
            tell(channels[key], event)

        for rank in range(fabric.case.ranks):
            fabric.watch(Location(rank, region, start), _CHANNELS * pitch, touched, reads=reads)

    def finish() -> None:
        for _, channel in sorted(channels.items()):
            channel.finish()
            if bound["depth_is_assumed"]:
                channel.assume("sdma_queue_depth")

    watch(_RINGS, 0, depth * ENTRY_SIZE, lambda channel, event: channel.ring.written(event), False)
    watch(_REGISTERS, 0, _PITCH, Channel.doorbell_written, False)
    watch(_WORKSPACE, _PITCH, _PITCH, Channel.head_touched, True)
    return finish


class Channel(PostedQueue):
    """One core's queue. What SDMA calls its tail is the index of the next post, the head of the other engines."""

    def __init__(self, fabric: Fabric, rank: int, core: int, depth: int, heaps: Heaps, reach: Reach) -> None:
        register = 0 if "c310" in fabric.case.dialect else 8
        super().__init__(
            fabric,
            f"sdma:{rank}#{core}",
            Location(rank, _RINGS, core * depth * ENTRY_SIZE),
            Location(rank, _WORKSPACE, (core + 1) * _PITCH + _TAIL),
            Location(rank, _REGISTERS, core * _PITCH + register),
            depth=depth, slot_size=ENTRY_SIZE, doorbell_modulus=depth, head_modulus=depth,
        )  # fmt: skip
        self._rank, self._depth, self._heaps, self._reach = rank, depth, heaps, reach
        self._last: int | None = None
        self._copies: dict[int, int] = {}  # the last one of each slot

    def doorbell_written(self, event: MemoryEvent) -> None:
        def head() -> int:
            word = self.register_word(event, self.doorbell, WORD, "missing_doorbell_evidence")
            if word >= self._depth:
                raise EvidenceError("missing_doorbell_evidence", f"the ring has no entry {word}")
            return word

        self.follow_doorbell(event, head, self._serve)

    def _serve(self, doorbell: int) -> None:
        ring, index = self.ring, self.ring.next
        posting = ring.fetch()
        transfers = []
        try:
            entry = decode_entry(Fields(posting.content, posting.written))
            is_published, has_room = ring.publication(doorbell) is not None, self._has_room(index, doorbell)
            if isinstance(entry, Copy):
                copy = self._last = self._copies[index % self._depth] = self._copy(entry, doorbell)
                transfers = [copy] if is_published and has_room else []
            elif isinstance(entry, Notify):
                self._notify(entry, doorbell)
            else:
                self._heaps.anywhere(self._rank, entry.address, 1, "address")
        except EvidenceError as error:
            self.report(error.code, f"entry {index} is not carried out: {error}", doorbell)
        ring.served(transfers, doorbell)

    def _has_room(self, index: int, doorbell: int) -> bool:
        earlier = self._copies.pop(index % self._depth, None)
        if earlier is None or self.fabric.precedes(earlier, doorbell):
            return True
        message = f"entry {index} reuses the slot of entry {index - self._depth}, with no quiet since that one"
        self.report("missing_credit_evidence", message, doorbell)
        return False

    def _copy(self, entry: Copy, doorbell: int) -> int:
        rank, length = self._rank, entry.length
        source = self._heaps.anywhere(rank, entry.source, length, "source")
        destination = self._heaps.anywhere(rank, entry.destination, length, "destination")
        if rank not in (source.rank, destination.rank):
            raise unsupported(f"it copies from rank {source.rank} to rank {destination.rank}, and neither is its own")
        verb: Literal["read", "write"] = "write" if source.rank == rank else "read"
        local, remote = (source, destination) if verb == "write" else (destination, source)
        if refusal := self._reach.refusal("sdma", rank, remote.rank):
            raise EvidenceError("unreachable_peer", refusal)
        if self._last is not None:
            self.assume("sdma_queue_order")
        return self.fabric.transfer(
            verb, local=local, remote=remote, length=length, doorbell=doorbell, after=in_order(self._last),
            descriptor=[(self.ring.slot(self.ring.next), ENTRY_SIZE)], queue=self.name, wire=WIRE,
        )  # fmt: skip

    def _notify(self, entry: Notify, doorbell: int) -> None:
        if not 0 <= entry.id - _FIRST_NOTIFY < _CHANNELS:
            raise invalid(f"the host made no notify with the id {entry.id}")
        self.assume("sdma_queue_order")
        self._last = self.fabric.notify(self._rank, after=in_order(doorbell, self._last), queue=self.name)
