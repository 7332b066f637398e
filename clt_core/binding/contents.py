"""Initialisers: from a region's `init`, or a struct's fields, to the segments that the host writes."""

from __future__ import annotations

import math
import mmap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import attrs

from clt_core.binding.arithmetic import entries
from clt_core.binding.item import Item
from clt_core.binding.scope import Scope
from clt_core.binding.spec import existing_file
from clt_core.binding.tables import read_array
from clt_core.errors import InputError
from clt_core.ir.bound_case import Segment
from clt_core.values.dtypes import DTYPES

ADDRESS_SIZE = 8
FLOAT_TYPES = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}
SCALAR_SIZES = {
    **{f"{sign}{8 * size}": size for sign in "ui" for size in (1, 2, 4, 8)},
    **{name: DTYPES[dtype].size for name, dtype in FLOAT_TYPES.items()},
    "bool": 1,
    "pointer": ADDRESS_SIZE,
}
_EVERYWHERE = {"at", "when", "name", "count", "for", "as_input"}
# What an initialiser may be, and the keys that only it takes.
_FORMS: dict[str, set[str]] = {
    **{name: set() for name in (*SCALAR_SIZES, "value", "bytes", "zeros", "input")},
    "address": {"rank", "offset"},
    "addresses": {"offset"},
    "struct": {"size", "packed"},
    "file": {"offset", "size", "row"},
    "fill": {"size", "type"},
}


@attrs.frozen
class Block:
    """Segments, whose offsets count from the block's own start."""

    segments: tuple[Segment, ...]
    size: int
    align: int = 1


def form_of(item: Item) -> str:
    forms = [key for key in item.fields if key in _FORMS]
    if len(forms) != 1:
        found = " and ".join(forms) + " cannot share an entry" if forms else "this entry has no value"
        raise item.error(f"{found}; give it exactly one of {', '.join(_FORMS)}")
    for key in item.fields.keys() - _EVERYWHERE - _FORMS[forms[0]] - {forms[0]}:
        raise item[key].error(f"{key!r} does not apply to {forms[0]!r}; remove it")
    return forms[0]


def repetitions(item: Item, scope: Scope) -> Iterator[Scope]:
    """A scope for each `index` of the item's `count`; none if its `when` is false."""
    if not scope.flag(item.get("when"), True):
        return
    if not (count := item.get("count")):
        yield scope
        return
    number = scope.integer(count)
    scope.context.budget.spend("table_entries", number, count)
    name = item["for"].value if "for" in item.fields else "index"
    for index in range(number):
        yield scope.with_indexes(**{name: index})


def scalar_bits(kind: str, item: Item, scope: Scope) -> int:
    if kind == "bool":
        return int(scope.flag(item))
    if kind in FLOAT_TYPES:
        return float_bits(FLOAT_TYPES[kind], scope.number(item), item)
    limit = 1 << 8 * SCALAR_SIZES[kind]
    return scope.integer(item, -limit // 2 if kind[0] == "i" else 0, limit - 1) % limit


def _count(item: Item, scope: Scope) -> int:
    item = scope.chosen(item)
    if isinstance(item.value, list):
        return sum(_count(each, scope) for each in item.elements)
    try:
        return sum(1 for _ in entries(scope.value(item)))
    except InputError:  # it may need an address, which comes after measuring; building it reports any other cause
        return 1


def _table_bits(kind: str, item: Item, scope: Scope) -> list[int]:
    """One value, or all those of a table, row after row."""
    item = scope.chosen(item)
    if isinstance(item.value, list):
        return [bits for each in item.elements for bits in _table_bits(kind, each, scope)]
    table = scope.value(item)
    if not isinstance(table, tuple):
        return [scalar_bits(kind, item, scope)]
    return [scalar_bits(kind, Item(entry, item.source, item.keys), scope) for entry in entries(table)]


def float_bits(dtype: str, number: float, item: Item) -> int:
    bits = DTYPES[dtype].encode(float(number))
    if math.isinf(DTYPES[dtype].decode(bits)) and not math.isinf(number):
        raise item.error(f"{number} is too large for {dtype}")
    return bits


def address_of(item: Item, scope: Scope) -> int:
    """The value of `{address: REGION, rank: RANK, offset: BYTES}`."""
    owner = scope.integer(item["rank"], 0, scope.ranks - 1) if "rank" in item.fields else None
    return _address(item, "address", owner, scope)


def _address(item: Item, key: str, owner: int | None, scope: Scope) -> int:
    region = scope.region(item[key])
    address = scope.guarded(item[key], lambda: scope.address(region, owner))
    address += scope.integer(item["offset"], None) if "offset" in item.fields else 0
    if not 0 <= address < 1 << 8 * ADDRESS_SIZE:
        raise item["offset"].error("this offset takes the address outside 64 bits")
    return address


class Builder:
    """Lays out initialisers. What it does not need to build, it only measures, which takes no address."""

    def __init__(self, build: Literal["all", "inputs", "nothing"] = "all") -> None:
        self._build = build
        self._measuring = build != "all"

    def region(self, init: Item, scope: Scope, size: int | None, whole: int | None = None) -> Block:
        """`size` is the region's in this launch; `zeros` covers `whole`, the size that any launch needs."""
        block = self._sequence(scope.chosen(init).listed(), scope, size, whole or size, packed=False)
        return attrs.evolve(block, segments=_with_inputs_trimmed(block.segments))

    def _sequence(
        self, items: Sequence[Item], scope: Scope, size: int | None, whole: int | None, packed: bool
    ) -> Block:
        segments: list[Segment] = []
        cursor, end, align = 0, 0, 1
        for item in map(scope.chosen, items):
            if not isinstance(item.value, dict):
                segments += self._word(item, scope, size, whole)
                continue
            form = form_of(item)
            for repetition, inner in enumerate(repetitions(item, scope)):
                if repetition == 0 and "at" in item.fields:
                    cursor = inner.integer(item["at"])
                block = self._entry(form, item, inner, None if size is None else max(size - cursor, 0))
                if not packed and (repetition or "at" not in item.fields):
                    cursor += -cursor % block.align
                if size is not None and cursor + block.size > size:
                    raise item.error(f"ends at byte {cursor + block.size}, past the size of {size}; enlarge that size")
                segments += [attrs.evolve(part, offset=cursor + part.offset) for part in block.segments if part.size]
                cursor += block.size
                end, align = max(end, cursor), max(align, 1 if packed else block.align)
        return Block(_joined(segments), end, align)

    def _word(self, item: Item, scope: Scope, size: int | None, whole: int | None) -> list[Segment]:
        word = "undefined" if item.value is None else scope.choice(item, ("input", "zeros", "undefined"))
        if word == "undefined":
            return []
        if size is None or whole is None:
            raise item.error(f"`{word}` covers the whole, whose size is not given; add `size`")
        segment = Segment("input", 0, size) if word == "input" else Segment("fill", 0, whole, b"\0")
        return [segment] if segment.size else []

    def _entry(self, form: str, item: Item, scope: Scope, rest: int | None) -> Block:
        if form == "input":
            size = scope.integer(item[form])
            return Block((Segment("input", 0, size),), size)
        is_input = self._build != "nothing" and scope.flag(item.get("as_input"))
        if is_input and self._measuring:
            return Builder()._entry(form, item, scope, rest)
        if form in ("zeros", "fill"):
            block = self._fill(form, item, scope, rest)
        elif form == "struct":
            block = self.struct(item, scope)
        elif form == "file":
            block = self._file(item, scope)
        elif form == "bytes":
            block = _of_bytes(_bytes(item[form], scope), 1)
        else:
            block = self._scalars(form, item, scope)
        if is_input:
            return attrs.evolve(block, segments=(Segment("input", 0, block.size, flatten(block, item, scope)),))
        return block

    def _scalars(self, form: str, item: Item, scope: Scope) -> Block:
        if form == "value":
            raise item.error("a value in memory needs a width; write u32, u64, f32 ... in place of `value`")
        width = SCALAR_SIZES.get(form, ADDRESS_SIZE)
        listed = scope.chosen(item[form]).listed()
        if self._measuring:
            count = {"addresses": scope.ranks, "address": 1}.get(form) or sum(_count(each, scope) for each in listed)
            return _measured(width * count, width)
        if form == "addresses":
            scope.context.budget.spend("table_entries", scope.ranks, item)
            values = [_address(item, form, owner, scope) for owner in range(scope.ranks)]
        elif form == "address":
            values = [address_of(item, scope)]
        else:
            values = [bits for each in listed for bits in _table_bits(form, each, scope)]
        return _of_bytes(b"".join(value.to_bytes(width, "little") for value in values), width)

    def _fill(self, form: str, item: Item, scope: Scope, rest: int | None) -> Block:
        kind = scope.choice(item["type"], SCALAR_SIZES) if "type" in item.fields else "u8"
        width = SCALAR_SIZES[kind]
        given = item.get("zeros" if form == "zeros" else "size")
        size = scope.integer(given) if given else rest
        if size is None:
            raise item.error("this fill has no end; give it, or what holds it, a `size`")
        if size % width:
            raise item.error(f"{size} bytes are not a whole number of {kind}; change `size` or `type`")
        bits = 0 if form == "zeros" or self._measuring else scalar_bits(kind, item["fill"], scope)
        return Block((Segment("fill", 0, size, bits.to_bytes(width, "little") if bits else b"\0"),), size, width)

    def struct(self, item: Item, scope: Scope) -> Block:
        """Fields lie as in C, and the bytes between them are zero."""
        size = scope.integer(item["size"]) if "size" in item.fields else None
        fields = self._sequence(
            scope.chosen(item["struct"]).listed(), scope, size, size, scope.flag(item.get("packed"))
        )
        if size is None:
            size = fields.size + -fields.size % fields.align
        if self._measuring:
            return _measured(size, fields.align)
        return _of_bytes(flatten(attrs.evolve(fields, size=size), item, scope), fields.align)

    def _file(self, item: Item, scope: Scope) -> Block:
        path = existing_file(scope.chosen(item["file"]), scope.text(item["file"]))
        try:
            data = _file_bytes(path, item, scope)
        except OSError as error:
            raise item.error(f"{path} cannot be read: {error.strerror}") from None
        start = scope.integer(item["offset"], 0, len(data)) if "offset" in item.fields else 0
        size = scope.integer(item["size"]) if "size" in item.fields else len(data) - start
        if start + size > len(data):
            raise item.error(f"{path} has {len(data)} bytes, and {start + size} are needed; correct the file or `size`")
        if self._measuring:
            return _measured(size, 1)
        scope.context.budget.spend("host_data", size, item)
        return _of_bytes(bytes(data[start : start + size]), 1)


def _file_bytes(path: Path, item: Item, scope: Scope) -> bytes | mmap.mmap:
    """Of a .npy file, the array's elements in C order and little-endian, unless an `offset` asks for the file's own."""
    if path.suffix.lower() == ".npy":
        try:
            array = read_array(path)
        except InputError as error:
            raise item.error(str(error)) from None
        if "offset" not in item.fields:
            if "row" in item.fields:
                row = scope.integer(item["row"], 0, len(array) - 1 if array.ndim else -1)
                array = array[row : row + 1]
            return bytes(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes())
        if "row" in item.fields or scope.integer(item["offset"]) < array.offset:
            raise item["offset"].error(
                f"this counts from the start of {path}, whose array begins at byte {array.offset}; "
                "remove it, and pick a part of the array with `row`"
            )
    elif "row" in item.fields:
        raise item["row"].error("only a .npy file has rows; use `offset` and `size`")
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def _of_bytes(data: bytes, align: int) -> Block:
    return Block((Segment("bytes", 0, len(data), data),), len(data), align)


def _measured(size: int, align: int) -> Block:
    return Block((Segment("fill", 0, size, b"\0"),), size, align)


def _with_inputs_trimmed(segments: Sequence[Segment]) -> tuple[Segment, ...]:
    """Input is written again before each launch, so it must keep off the bytes that a later entry lays over it."""
    kept: list[Segment] = []
    input_end = 0
    for part in segments:
        if part.kind == "input":
            input_end = max(input_end, part.offset + part.size)
        elif part.offset < input_end:
            kept = [piece for old in kept for piece in (_outside(old, part) if old.kind == "input" else [old])]
        kept.append(part)
    return tuple(kept)


def _outside(segment: Segment, cover: Segment) -> Iterator[Segment]:
    start = cover.offset - segment.offset
    for low, high in ((0, min(start, segment.size)), (max(start + cover.size, 0), segment.size)):
        if low < high:
            yield Segment(segment.kind, segment.offset + low, high - low, segment.data[low:high])


def _bytes(item: Item, scope: Scope) -> bytes:
    if isinstance(computed := scope.expanded(scope.chosen(item)), bytes):
        return computed
    try:
        return bytes.fromhex(scope.text(item))
    except ValueError:
        raise item.error('write two hexadecimal digits for each byte, in quotes: "01 ff 00"') from None


def flatten(block: Block, item: Item, scope: Scope) -> bytes:
    scope.context.budget.spend("host_data", block.size, item)
    data = bytearray(block.size)
    for part in block.segments:
        if part.kind == "input":
            raise item.error("input cannot be part of a struct; put it beside the struct in the region's `init`")
        data[part.offset : part.offset + part.size] = part.data * (part.size // len(part.data))
    return bytes(data)


def _joined(segments: list[Segment]) -> tuple[Segment, ...]:
    """Neighbouring bytes become one segment, so that a table is one piece however it was written."""
    runs: list[list[Segment]] = []
    for part in segments:
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.kind == part.kind != "fill"
            and last.data
            and part.data
            and last.offset + last.size == part.offset
        ):
            runs[-1].append(part)
        else:
            runs.append([part])
    return tuple(
        attrs.evolve(run[0], size=sum(part.size for part in run), data=b"".join(part.data for part in run))
        for run in runs
    )
