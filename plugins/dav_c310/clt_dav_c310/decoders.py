"""C310 move descriptors. Those that reach global memory give strides, from the start of one burst to the next."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from clt_core.plugin import DTYPES, Core, Decoder, Dimensions, IntrinsicFault, Move, known

BLOCK = 32
_COUNT = (1 << 21) - 1
_DOCUMENTED_BURSTS = 4095
_ONE_BY_ONE = 1 | 1 << 21


def decode_align_v2(words: tuple[int, ...], options: Mapping[str, Any], core: Core) -> Move:
    direction = options["direction"]
    _need_words(words, 1 if direction == "local_to_local" else 2)
    if direction == "local_to_local":
        return _local_move(words[0])
    shape, loads = words[0], direction == "gm_to_local"
    count, length = shape >> 4 & _COUNT, shape >> 25 & _COUNT
    if not count or not length:
        return Move(0)
    in_gm: Dimensions = ()
    in_local: Dimensions = ()
    compact = False
    if count > 1:
        gm_stride, local_stride = _strides(words[1])
        compact = local_stride == length
        if local_stride % BLOCK and not compact:
            raise IntrinsicFault(
                f"the local stride {local_stride} must be a multiple of {BLOCK}, or the length {length}"
            )
        if count > _DOCUMENTED_BURSTS:
            core.assume("long_burst_count")
        in_gm, in_local = ((count, gm_stride),), ((count, local_stride),)
    gm_loops, local_loops = _loops(core, "OUTTOUB" if loads else "UBTOOUT")
    if not loads:
        return Move(length, in_local + local_loops, in_gm + gm_loops)

    element = DTYPES[options.get("dtype", "uint8")].size
    left, right = (shape >> 46 & 0x3F) * element, (shape >> 52 & 0x3F) * element
    if max(left, right) > BLOCK:
        raise IntrinsicFault(f"a pad of {max(left, right)} bytes is asked for, and the limit is {BLOCK}")
    if gm_loops and (left or right):
        raise IntrinsicFault("padding cannot be combined with loop registers other than 1 x 1")
    tail = 0
    if not compact:
        right += -(left + length + right) % BLOCK
    elif left:
        raise IntrinsicFault("compact mode, in which the local stride is the length, leaves no room for a left pad")
    elif length % BLOCK or right:
        core.assume("compact_filler")
        right, tail = 0, -count * length % BLOCK
    uses_pad_value = shape >> 58 & 1 and (left or right or tail)
    pad_value = core.registers["MOV.PAD.VAL"] if uses_pad_value else None
    return Move(length, in_gm + gm_loops, in_local + local_loops, left, right, tail, element, pad_value)


def _need_words(words: tuple[int, ...], count: int) -> None:
    if len(words) != count:
        raise IntrinsicFault(f"this move's descriptor has {count} words, not {len(words)}")


def _strides(word: int) -> tuple[int, int]:
    """In global memory, then in the local buffer, whichever is the source."""
    return word & (1 << 40) - 1, word >> 40 & _COUNT


def _loops(core: Core, suffix: str) -> tuple[Dimensions, Dimensions]:
    sizes = known(core.registers["LOOP.SIZE." + suffix], "the move's loop size", (1 << 43) - 1)
    if sizes == _ONE_BY_ONE:
        return (), ()
    in_gm, in_local = [], []
    for name, count in (("LOOP1", sizes & _COUNT), ("LOOP2", sizes >> 21)):
        if count > _COUNT:
            raise IntrinsicFault(f"the count of {name} is {count}, but must be below {_COUNT + 1}")
        if count != 1:
            word = known(core.registers[f"{name}.STRIDE.{suffix}"], f"the stride of {name}") if count else 0
            gm_stride, local_stride = _strides(word)
            if local_stride % BLOCK:
                raise IntrinsicFault(f"the local stride of {name}, {local_stride}, must be a multiple of {BLOCK}")
            in_gm.append((count, gm_stride))
            in_local.append((count, local_stride))
    return tuple(in_gm), tuple(in_local)


def _local_move(word: int) -> Move:
    count, blocks, *gaps = (word >> shift & 0xFFFF for shift in range(0, 64, 16))
    source, destination = (((count, (blocks + gap) * BLOCK),) if count != 1 else () for gap in gaps)
    return Move(blocks * BLOCK, source, destination)


def decode_nd(words: tuple[int, ...], options: Mapping[str, Any], core: Core) -> Move:
    """A load of single elements along five dimensions. The sizes are in the words and the strides in registers."""
    _need_words(words, 2)
    element, field = DTYPES[options.get("dtype", "uint8")].size, (1 << 20) - 1
    if words[1] >> 40 & 0xFFFF or known(core.registers["PAD.CNT.NDDMA"], "the move's pad counts"):
        raise IntrinsicFault("CLT does not model the padding of a multi-dimensional move")
    sizes = [word >> shift & field for word, shifts in zip(words, ((4, 24, 44), (0, 20))) for shift in shifts]
    if not all(sizes):
        return Move(0)
    source, destination = [], []
    for index, count in enumerate(sizes):
        if count > 1:
            strides = known(core.registers[f"LOOP{index}.STRIDE.NDDMA"], f"the stride of dimension {index}")
            source.append((count, (strides >> 20 & (1 << 40) - 1) * element))
            destination.append((count, (strides & field) * element))
    return Move(element, tuple(source), tuple(destination), element_size=element)


DECODERS = (Decoder("c310_align_v2_v1", decode_align_v2), Decoder("c310_nd_v1", decode_nd))
