"""What YAML cannot say about Kestrel: its descriptor, and one intrinsic."""

from collections.abc import Callable, Mapping
from typing import Any

from clt_core.plugin import CallSite, Core, Decoder, Handler, IntrinsicFault, Move, Scalar, known


def decode_rows(words: tuple[int, ...], options: Mapping[str, Any], core: Core) -> Move:
    """Bits 15:0 are a row's bytes, 23:16 the rows less one, 63:32 their global pitch. Local rows are packed."""
    (word,) = words
    length, rows, pitch = word & 0xFFFF, (word >> 16 & 0xFF) + 1, word >> 32
    if word >> 24 & 0xFF:
        raise IntrinsicFault(f"the descriptor {word:#x} sets reserved bits")
    in_global, in_local = ((rows, pitch),), ((rows, length),)
    if options["direction"] == "gm_to_local":
        return Move(length, source=in_global, destination=in_local)
    return Move(length, source=in_local, destination=in_global)


def bind_neighbour(site: CallSite) -> Callable[..., int]:
    def neighbour(core: Core, ring: Scalar, hops: Scalar) -> int:
        size = known(ring, "the size of the ring")
        if size == 0:
            raise IntrinsicFault("the ring is empty")
        return (core.rank + known(hops, "the number of hops")) % size

    return neighbour


DECODER = Decoder("kestrel_rows_v1", decode_rows)
HANDLER = Handler("kestrel_neighbour", bind_neighbour, pure=True)
