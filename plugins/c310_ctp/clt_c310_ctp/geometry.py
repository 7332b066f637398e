"""Where every channel and queue lies. All ranks have the same regions, so a place is a region and an offset."""

from __future__ import annotations

import attrs

from clt_c310_ctp.options import Options
from clt_c310_ctp.wire import CQE_BYTES, SLOT, Token

CHANNELS = "ctp_channels"
HANDLES = "ctp_handles"
CONTEXTS = "ctp_contexts"
BUFFERS = "ctp_buffers"
SEND_RINGS = "ctp_send_rings"
COMPLETION_RINGS = "ctp_completion_rings"
INDICES = "ctp_indices"
DOORBELLS = "ctp_doorbells"

ENTITY_BYTES, CONTEXT_BYTES, BUFFER_BYTES = 256, 128, 64
LINE = 64  # every index word and doorbell has a cache line to itself

# Offsets in a queue's share of INDICES and of DOORBELLS.
SQ_HEAD, SQ_TAIL, CQ_HEAD, CQ_TAIL = range(0, 4 * LINE, LINE)
SQ_DOORBELL, CQ_DOORBELL = 0, LINE
INDICES_PITCH, DOORBELLS_PITCH = 4 * LINE, 2 * LINE

# The library has moved its indexes from version to version. These are the u32 words that have held each.
INDEX_WORDS = {SQ_HEAD: "head", SQ_HEAD + 4: "count", SQ_TAIL: "sq_tail", CQ_TAIL: "cq_tail"}
ENTITY_WORDS = {
    start + 4 * position: name
    for start in (96, 144)
    for position, name in enumerate(("head", "sq_tail", "count", "cq_tail"))
}
DOORBELL_WORDS = {SQ_DOORBELL: "doorbell", CQ_DOORBELL: "cq_doorbell"}

# table: (bytes in a row, the bytes whose reading shows that a request came from that row)
TABLE_ROWS = {
    CHANNELS: (ENTITY_BYTES, range(80, 88)),  # the pointer to the SQ context
    CONTEXTS: (2 * CONTEXT_BYTES, range(8, 16)),  # the ring's address
    BUFFERS: (BUFFER_BYTES, range(28, 36)),  # the token
}


@attrs.frozen
class Geometry:
    """Channel number `peer * channels + index` leads to `peer`; a rank's rows for itself stay zero."""

    options: Options
    ranks: int

    @property
    def channel_count(self) -> int:
        return self.ranks * self.options.channels

    @property
    def channels_per_queue(self) -> int:
        return {"channel": 1, "peer": self.options.channels, "rank": self.channel_count}[self.options.queue_per]

    @property
    def queue_count(self) -> int:
        return self.channel_count // self.channels_per_queue

    @property
    def send_ring_pitch(self) -> int:
        """One slot more than the ring, so that a request that runs off its end spoils no other queue."""
        return (self.options.sq_depth + 1) * SLOT

    @property
    def completion_ring_pitch(self) -> int:
        return self.options.cq_depth * CQE_BYTES

    def queue_of(self, channel: int) -> int:
        return channel // self.channels_per_queue

    def peer_of(self, channel: int) -> int:
        return channel // self.options.channels

    def queue_name(self, rank: int, queue: int) -> str:
        if self.options.queue_per == "rank":
            return f"ctp:{rank}>*"
        peer, index = divmod(queue * self.channels_per_queue, self.options.channels)
        return f"ctp:{rank}>{peer}#{index}"

    def token(self, rank: int, buffer: int) -> Token:
        """Tokens differ by rank and buffer, so that one taken from the wrong row is caught."""
        number = 1 + rank * len(self.options.buffers) + buffer
        return Token(number, 0x70000000 | number)


def tp_id(channel: int) -> int:
    return channel + 1


def channel_of(tp_id: int) -> int:
    return tp_id - 1


def eid(rank: int) -> int:
    return 0xE1D << 64 | rank + 1
