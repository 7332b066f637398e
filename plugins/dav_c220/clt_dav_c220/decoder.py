"""C220 move descriptors. They give gaps, from the end of one burst to the start of the next."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

from clt_core.plugin import DTYPES, Core, Decoder, Dimensions, IntrinsicFault, Move

BLOCK = 32


def decode(words: tuple[int, ...], options: Mapping[str, Any], core: Core) -> Move:
    """One word is a plain move, counted in blocks. Two are an ALIGN move, counted in bytes."""
    if len(words) == 1:
        return _block_move(words[0])
    if len(words) != 2 or options["direction"] == "local_to_local":
        raise IntrinsicFault(f"no C220 move in this direction has a descriptor of {len(words)} words")
    element = DTYPES[options.get("dtype", "uint8")].size
    shape, gaps = words
    count, length = shape >> 4 & 0xFFF, shape >> 16 & 0x1FFFFF
    if length % element:
        raise IntrinsicFault(f"the length, {length} bytes, is not a whole number of {element}-byte elements")
    source_gap, destination_gap = gaps & 0xFFFFFFFF, gaps >> 32
    if options["direction"] == "local_to_gm":
        source_pitch = length + -length % BLOCK + source_gap * BLOCK
        return Move(
            length, _bursts(count, source_pitch), _bursts(count, length + destination_gap), element_size=element
        )

    left, right = (shape >> 48 & 0x3F) * element, (shape >> 54 & 0x3F) * element
    if max(left, right) > BLOCK:
        raise IntrinsicFault(f"the padding is {left} bytes on the left and {right} on the right; the limit is {BLOCK}")
    pad_value = core.registers["MOV.PAD.VAL"] if left or right else None
    right += -(left + length + right) % BLOCK
    return Move(
        length,
        _bursts(count, length + source_gap),
        _bursts(count, left + length + right + destination_gap * BLOCK),
        left_pad=left,
        right_pad=right,
        element_size=element,
        pad_value=pad_value,
    )


@functools.lru_cache(maxsize=1024)
def _block_move(word: int) -> Move:
    count, blocks = word >> 4 & 0xFFF, word >> 16 & 0xFFFF
    source_gap, destination_gap = word >> 32 & 0xFFFF, word >> 48
    return Move(
        blocks * BLOCK,
        _bursts(count, (blocks + source_gap) * BLOCK),
        _bursts(count, (blocks + destination_gap) * BLOCK),
    )


def _bursts(count: int, pitch: int) -> Dimensions:
    return () if count == 1 else ((count, pitch),)


DECODER = Decoder("c220_normal_v1", decode)
