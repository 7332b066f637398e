"""Memory contents as ranges, so that cost follows the number of operations and never the bytes.

Contents are a list of pieces, each `(source, offset, length)`: a slice of an immutable source.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeAlias

import attrs

from clt_core.values.dtypes import DType


@attrs.frozen
class Concrete:
    """Bytes. Bits set in `unknown` (empty, or as long as `data`) are not known, and are 0 in `data`."""

    data: bytes
    unknown: bytes = b""
    origin: str = ""  # of the unknown bits
    payload: bool = False  # computed from input whose values the case supplies


@attrs.frozen
class Fill:
    """`pattern`, repeated without end."""

    pattern: bytes


@attrs.frozen
class Undefined:
    origin: str


@attrs.frozen(cache_hash=True)
class Input:
    """A region as its host filled it before one launch. `data`, if any, gives the values from offset `start`."""

    rank: int
    region: str
    launch: int
    data: bytes = attrs.field(default=b"", eq=False, repr=False)
    start: int = attrs.field(default=0, eq=False)


@attrs.frozen(cache_hash=True)
class Reduction:
    """The lane at offset x combines the lanes at x + shift of every `(source, shift)`. Lanes start at 0."""

    op: str
    dtype: DType
    terms: tuple[tuple[Source, int], ...]  # sorted; a term of a sum may repeat


@attrs.frozen(cache_hash=True)
class Converted:
    """Lane i, of type `dtype`, is lane i of `source` in another type. The source's lanes start at `shift`."""

    source: Source
    shift: int
    source_dtype: DType
    dtype: DType
    rounding: str
    depth: int = attrs.field(eq=False)

    def source_offset(self, offset: int) -> int:
        """Where the lane behind the one that holds `offset` starts."""
        return offset // self.dtype.size * self.source_dtype.size + self.shift


@attrs.frozen(cache_hash=True)
class Scaled:
    """The lane at offset x is the lane of `source` at x + `shift`, times the one lane that `factor` starts."""

    source: Source
    shift: int
    dtype: DType
    factor: tuple[Source, int]
    depth: int = attrs.field(eq=False)


@attrs.frozen
class Computed:
    """Derived from input in a way that CLT does not follow. It is payload, and proves nothing."""

    origin: str


class Provenance(Protocol):
    """Where known bytes came from. See `watched.py`."""

    depth: int

    def scalar(self, position: int, size: int, value: Any) -> Any:
        """`value`, which these bytes hold, as a watched scalar."""

    def pin(self, position: int, size: int, *, close: bool) -> None: ...


@attrs.frozen
class Traced:
    """Known bytes with their provenance, in which the byte at offset x has the position x + shift.

    Only registers, the stack and the local buffer hold these.
    """

    source: Source
    provenance: Provenance
    shift: int


Source: TypeAlias = Concrete | Fill | Undefined | Input | Reduction | Converted | Scaled | Computed | Traced
Piece: TypeAlias = tuple[Source, int, int]
Content: TypeAlias = list[Piece]

ZEROS = Fill(b"\0")
SYMBOLIC = (Input, Reduction, Converted, Scaled)
"""The sources that stand for a function of the inputs which a proof can follow."""
_FROM_INPUT = (*SYMBOLIC, Computed)


def concrete(data: bytes) -> Content:
    return [(Concrete(data), 0, len(data))] if data else []


def size_of(content: Iterable[Piece]) -> int:
    size = 0
    for piece in content:
        size += piece[2]
    return size


class Loaded(list[Piece]):
    """What a load put in a register. It tells `use` how far its bytes are used: to the end of a `cut`, or all."""

    def __init__(self, content: Content, use: Callable[[int], None]) -> None:
        super().__init__(content)
        self.plain, self.use = content, use

    def __iter__(self) -> Iterator[Piece]:
        self.use(size_of(self.plain))
        return iter(self.plain)


def cut(content: Iterable[Piece], start: int, length: int) -> Content:
    """The `length` bytes from `start`."""
    if type(content) is Loaded:
        content.use(start + length)
        content = content.plain
    result: Content = []
    for source, offset, size in content:
        if length <= 0:
            break
        if start < size:
            taken = min(size - start, length)
            result.append((source, offset + start, taken))
            length -= taken
            start = 0
        else:
            start -= size
    return result


def merged(content: Iterable[Piece]) -> Content:
    """The same bytes, with neighbours that continue each other joined."""
    result: Content = []
    for piece in content:
        if result:
            source, offset, size = result[-1]
            continues = offset + size == piece[1] or type(source) in (Undefined, Computed)
            if continues and (source is piece[0] or source == piece[0]):
                result[-1] = (source, offset, size + piece[2])
                continue
        result.append(piece)
    return result


def aligned(left: Iterable[Piece], right: Iterable[Piece]) -> Iterator[tuple[Piece, Piece]]:
    """Two contents of one size, cut into pairs of pieces of equal length."""
    others = iter(right)
    other, other_offset, other_size = ZEROS, 0, 0
    other_source: Source = other
    for source, offset, size in left:
        while size:
            if not other_size:
                other_source, other_offset, other_size = next(others)
            common = min(size, other_size)
            yield (source, offset, common), (other_source, other_offset, common)
            offset, size = offset + common, size - common
            other_offset, other_size = other_offset + common, other_size - common


def is_payload(content: Iterable[Piece]) -> bool:
    """Whether any byte derives from an input region."""
    for source, _, _ in content:
        if type(source) is Traced:
            source = source.source
        if isinstance(source, _FROM_INPUT) or (type(source) is Concrete and source.payload):
            return True
    return False


def has_bytes(source: Source) -> bool:
    """Whether any bits of the source are known, so that a kernel can branch on them."""
    if type(source) is Input:
        return bool(source.data)
    if type(source) is Reduction:
        return has_bytes(source.terms[0][0]) and all(has_bytes(term) for term, _ in source.terms[1:])
    if type(source) is Converted:
        return has_bytes(source.source)
    if type(source) is Scaled:
        return has_bytes(source.source) and has_bytes(source.factor[0])
    return type(source) is not Undefined and type(source) is not Computed


def is_traced(content: Content) -> bool:
    for piece in content.plain if type(content) is Loaded else content:  # noqa: SIM110 (on the path of every move)
        if type(piece[0]) is Traced:
            return True
    return False


def untraced(content: Content) -> Content:
    """The same bytes without their provenance. The caller sees to it that the use is pinned or followed."""
    return [(source.source if type(source) is Traced else source, offset, size) for source, offset, size in content]


def pin_content(content: Iterable[Piece], *, close: bool) -> None:
    for source, offset, size in content:
        if type(source) is Traced:
            source.provenance.pin(offset + source.shift, size, close=close)
