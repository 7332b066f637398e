"""The oracle's global memory: plain bytes."""

from __future__ import annotations

import mmap
from collections.abc import Callable

import numpy as np

from clt_core.ir.bound_case import BoundCaseIR, Region, Segment
from clt_core.plugin import Atomic, Content, known_bytes
from clt_core.values.content import Concrete
from tools.mutation.timeline import Broken

COMBINE: dict[str, np.ufunc] = {"sum": np.add, "max": np.maximum, "min": np.minimum}
GARBAGE = 0xA5


def bytes_of(content: Content) -> bytes:
    """Bits that the translated code holds as unknown become arbitrary ones."""
    return b"".join(
        known_bytes([piece])
        or (
            piece[0].data[piece[1] : piece[1] + piece[2]] if type(piece[0]) is Concrete else bytes([GARBAGE]) * piece[2]
        )
        for piece in content
    )


class Bytes:
    """One region. `watchers` are told (offset, length) of each write, and `readers` of each read by a core."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.data = mmap.mmap(-1, max(region.size, 1), flags=mmap.MAP_PRIVATE)  # zeroed page by page, on first use
        self.watchers: list[Callable[[int, int, object], None]] = []
        self.readers: list[Callable[[int, int, object], None]] = []
        for segment in region.init:
            if segment.kind != "fill" or any(segment.data) or segment is not region.init[0]:
                self.fill(segment)

    def fill(self, segment: Segment) -> None:
        if segment.data:
            data = segment.data * -(-segment.size // len(segment.data))
            self.data[segment.offset : segment.offset + segment.size] = data[: segment.size]

    def read(self, offset: int, length: int, reader: object) -> bytes:
        for tell in self.readers:
            tell(offset, length, reader)
        return self.data[offset : offset + length]

    def write(self, offset: int, data: bytes, writer: object, atomic: Atomic | None = None) -> None:
        end = offset + len(data)
        if atomic:
            old, new = (np.frombuffer(part, atomic.dtype.name) for part in (self.data[offset:end], data))
            with np.errstate(all="ignore"):
                data = COMBINE[atomic.op](old, new).tobytes()
        self.data[offset:end] = data
        for tell in list(self.watchers):
            tell(offset, len(data), writer)


class Memory:
    def __init__(self, case: BoundCaseIR, address_bits: int) -> None:
        self.named = {(region.rank, region.name): Bytes(region) for region in case.regions}
        self._mask = (1 << address_bits) - 1
        self._views = [
            [
                (base, base + each.region.size, each)
                for each in self.named.values()
                for base in {each.region.peer_address, each.region.address if each.region.rank == rank else None}
                if base is not None
            ]
            for rank in range(case.ranks)
        ]

    def find(self, rank: int, address: int, length: int) -> tuple[Bytes, int]:
        address &= self._mask
        for start, end, found in self._views[rank]:
            if start <= address and address + length <= end:
                return found, address - start
        raise Broken(f"{length} bytes at {address:#x} lie in no region")
