"""Generated tables: every rank has queues to every other, and no two queues share memory."""

from __future__ import annotations

from clt_core.plugin import Layout
from clt_hcomm_urma.options import ROLES, Options
from clt_hcomm_urma.tables import UNREGISTERED, Link, Memory, Queue

RINGS, INDICES, DOORBELLS = "rma_rings", "rma_indices", "rma_doorbells"
_WORD_PITCH = 64  # a cache line each, so that flushing one word never touches another


def synthetic_links(options: Options, layout: Layout) -> list[dict[int, Link]]:
    """Adds the queues' regions, and returns each rank's links by peer."""
    count = layout.ranks * options.queue_pairs
    ring_size = options.depth * options.wqe_size
    # A kernel's flush of "the slot and the byte after it" must not leave the region.
    layout.add_region(RINGS, count * ring_size + _WORD_PITCH)
    layout.add_region(INDICES, count * 2 * _WORD_PITCH)
    layout.add_region(DOORBELLS, count * _WORD_PITCH)
    local = [[_memory(options, layout, rank, role, 0) for role in ROLES] for rank in range(layout.ranks)]
    remote = [[_memory(options, layout, rank, role, 1) for role in ROLES] for rank in range(layout.ranks)]
    everyone = []
    for rank in range(layout.ranks):
        if options.initial_head:
            word = options.initial_head.to_bytes(_WORD_PITCH, "little")
            layout.write(rank, INDICES, 0, word * 2 * count)
        rings, indices, doorbells = (layout.address(rank, region) for region in (RINGS, INDICES, DOORBELLS))
        queues = [
            Queue(
                number=0x100 + index,
                ring=rings + index * ring_size,
                wqe_size=options.wqe_size,
                depth=options.depth,
                head_address=indices + 2 * index * _WORD_PITCH,
                tail_address=indices + (2 * index + 1) * _WORD_PITCH,
                doorbell=doorbells + index * _WORD_PITCH,
                service_level=options.service_level,
            )
            for index in range(count)
        ]
        everyone.append(
            {
                peer: Link(
                    tuple(queues[peer * options.queue_pairs : (peer + 1) * options.queue_pairs]),
                    (local[rank][0], remote[peer][0], local[rank][1], remote[peer][1]),
                )
                for peer in range(layout.ranks)
                if peer != rank
            }
        )
    return everyone


def _memory(options: Options, layout: Layout, rank: int, role: str, remote: int) -> Memory:
    if role not in options.buffers:
        return UNREGISTERED
    address, size = options.buffers[role].span(layout, rank)
    # Keys differ by rank, role and side, so that one taken from the wrong row is caught.
    return Memory(size, address, (rank + 1) << 8 | 0xA0 | 2 * ROLES.index(role) | remote)
