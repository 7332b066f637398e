"""How a load or store maps bytes of memory to lanes. Each key is an intrinsic's code, with the API's name beside."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs

from clt_core.plugin import Content
from clt_dav_c310.decoders import BLOCK
from clt_dav_c310.regbase.arrangements import (
    broadcast,
    deinterleave,
    each_bit_repeated,
    each_repeated,
    every,
    every_bit,
    spaced,
)
from clt_dav_c310.regbase.registers import PREDICATE_BYTES, VECTOR_BYTES, round_up


@attrs.frozen
class Load:
    """Reads `length` bytes in elements of `size`, and `arrange` makes the contents of its registers of them."""

    length: int
    size: int
    arrange: Callable[[Content], Sequence[Content]]

    def reach(self, used: int) -> int:
        """How many of the bytes read lie behind the first `used` bytes of a register."""
        return round_up(used * self.length, VECTOR_BYTES * self.size) // VECTOR_BYTES


def _plain(length: int) -> Load:
    return Load(length, 1, lambda read: [read])


def _broadcast(size: int) -> Load:
    return Load(size, size, lambda read: [broadcast(read)])


def _each_repeated(size: int, times: int) -> Load:
    return Load(VECTOR_BYTES // times, size, lambda read: [each_repeated(read, size, times)])


def _every_second(size: int) -> Load:
    return Load(2 * VECTOR_BYTES, size, lambda read: [every(read, size, 2)])


def _widened(size: int, ratio: int) -> Load:
    return Load(VECTOR_BYTES // ratio, size, lambda read: [spaced(read, size, ratio)])


def _even_and_odd(size: int) -> Load:
    return Load(2 * VECTOR_BYTES, 2 * size, lambda read: deinterleave(read, [], size))


LOADS = {
    0: _plain(VECTOR_BYTES),  # DIST_NORM
    1: _broadcast(1),  # DIST_BRC_B8
    2: _broadcast(2),  # DIST_BRC_B16
    3: _broadcast(4),  # DIST_BRC_B32
    6: _each_repeated(1, 2),  # DIST_US_B8
    7: _each_repeated(2, 2),  # DIST_US_B16
    8: _every_second(1),  # DIST_DS_B8
    9: _every_second(2),  # DIST_DS_B16
    13: _widened(1, 2),  # DIST_UNPACK_B8
    14: _widened(2, 2),  # DIST_UNPACK_B16
    15: _broadcast(BLOCK),  # DIST_BLK
    16: _each_repeated(2, BLOCK // 2),  # DIST_E2B_B16
    17: _each_repeated(4, BLOCK // 4),  # DIST_E2B_B32
    18: _widened(4, 2),  # DIST_UNPACK_B32
    20: _widened(1, 4),  # DIST_UNPACK4_B8
}
PAIRED_LOADS = {
    10: _even_and_odd(BLOCK),  # DIST_BDINTLV
    11: _even_and_odd(1),  # DIST_DINTLV_B8
    12: _even_and_odd(2),  # DIST_DINTLV_B16
    19: _even_and_odd(4),  # DIST_DINTLV_B32
}
PREDICATE_LOADS = {
    0: _plain(PREDICATE_BYTES),  # DIST_NORM
    1: Load(PREDICATE_BYTES // 2, 1, lambda read: [each_bit_repeated(read, 2)]),  # DIST_US
    2: Load(2 * PREDICATE_BYTES, 1, lambda read: [every_bit(read, 2)]),  # DIST_DS
}

# The size of a lane in the register, and how many of its low bytes are stored.
STORES = {
    0: (1, 1),  # DIST_NORM_B8
    1: (2, 2),  # DIST_NORM_B16
    2: (4, 4),  # DIST_NORM_B32
    6: (2, 1),  # DIST_PACK_B16
    7: (4, 2),  # DIST_PACK_B32
    10: (8, 4),  # DIST_PACK_B64
    12: (4, 1),  # DIST_PACK4_B32
}
# The size of a lane. These stores ignore their mask.
FIRST_LANE_STORES = {3: 1, 4: 2, 5: 4}  # DIST_FIRST_ELEMENT_B8, _B16 and _B32
INTERLEAVING_STORES = {8: 1, 9: 2, 11: 4}  # DIST_INTLV_B8, _B16 and _B32
