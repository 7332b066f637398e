"""The device state that SHMEM's host library writes at a fixed address, where every kernel looks for it."""

from __future__ import annotations

import struct
from collections.abc import Mapping

from clt_core.plugin import Layout

REGION = "shmem_state"
ADDRESS, AREA_SIZE = 0x17FFBE000000, 32 << 20
_RECORD, _STATE, _STATE_SIZE = 128, 0x10000, 32992
_ENGINE_BYTES, _SDMA_WORKSPACE = 80, 32968
_RECORD_PITCH, _STATE_PITCH = 2 * 128, 2 * 0x10000  # an instance of the library takes two entities
QUEUE_TABLE = _RECORD + 24  # kernels take it from the first instance, whichever they use
ENGINE_BITS = {"mte": 1, "roce": 2, "sdma": 4, "udma": 8}
_POOLS = ("shmem_team_sync", "shmem_team_counters", "shmem_core_sync", "shmem_core_counter")
# (address in the local buffer, size) of the default scratch of MTE, SDMA, RoCE and UDMA
_SCRATCH = ((0, 16 << 10), (191 << 10, 64), (190 << 10, 128), (189 << 10, 128))


def write_state(
    layout: Layout, rank: int, heap: tuple[int, int], bases: int, engines: bytes, teams: Mapping[int, int]
) -> None:
    """`bases` is the address of the table of heap bases, and `engines` has a byte of ENGINE_BITS for each PE."""

    def put(offset: int, form: str, *values: int | bytes) -> None:
        layout.write(rank, REGION, offset, struct.pack(f"<{form}", *values))

    def share(pool: str, instance: int) -> int:
        return layout.address(rank, pool) + layout.size(rank, pool) // instances * instance

    (base, size), instances = heap, layout.size(rank, REGION) // _STATE_PITCH
    for instance in range(instances):
        state = _STATE + instance * _STATE_PITCH
        put(_RECORD + instance * _RECORD_PITCH, "4IQ", 2 * instance, rank, layout.ranks, _STATE_SIZE, size)
        put(state, "3i4x3Q40x", 0x10000 + _STATE_SIZE, rank, layout.ranks, base, 0, bases)
        put(state + _ENGINE_BYTES, f"{layout.ranks}s", engines)
        put(state + 16464, "Q", size)
        for handle, address in teams.items():
            put(state + 16472 + 8 * handle, "Q", address)
        put(state + 32856, "4Q2?", *(share(pool, instance) for pool in _POOLS), True, True)
        for number, (address, length) in enumerate(_SCRATCH):  # apart, since a kernel may store new settings in one
            put(state + 32896 + 16 * number, "Q2I", address, length, 0)
        put(state + 32976, "2Q", 0, share("shmem_signal_staging", instance))


def engine_tables(region_size: int) -> range:
    """Their offsets in REGION, one for each instance. A table has a byte for each PE."""
    return range(_STATE + _ENGINE_BYTES, region_size, _STATE_PITCH)


def sdma_workspace_pointers(region_size: int) -> range:
    """Their offsets in REGION, one for each instance."""
    return range(_STATE + _SDMA_WORKSPACE, region_size, _STATE_PITCH)


def set_pointer(layout: Layout, rank: int, offset: int, region: str) -> None:
    """Points a word of the state at an engine's region."""
    layout.write(rank, REGION, offset, struct.pack("<Q", layout.address(rank, region)))
