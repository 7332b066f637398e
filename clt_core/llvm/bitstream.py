"""Internal: walks LLVM's bitstream container, and overwrites numbers in it without moving anything."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MODULE_BLOCK, ATTRIBUTE_GROUP_BLOCK, FUNCTION_BLOCK, TYPE_BLOCK = 8, 10, 12, 17
TRIPLE_RECORD, FUNCTION_RECORD, CALL_RECORD = 2, 8, 34
STAND_IN_CODES = {"ppc_fp128": 15, "fp128": 14, "x86_fp80": 13}
"""Stock types that can take a vendor type's place, the least likely in device code first."""

_END_BLOCK, _ENTER_BLOCK, _DEFINE_ABBREVIATION, _UNABBREVIATED = range(4)
_LITERAL, _FIXED, _VARIABLE, _ARRAY, _CHARACTER, _BLOB = range(6)
_BLOCK_INFO = 0
_CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

Abbreviation = list[tuple[int, int]]
"""An encoding for each operand, with its width or its literal value."""


class BitstreamError(Exception):
    """The stream is damaged."""


class Field(NamedTuple):
    """A number in the bits from `start` to `end`, in chunks of `chunk` bits, or in one piece if that is 0."""

    value: int
    start: int
    end: int
    chunk: int = 0


class Block(NamedTuple):
    """`start` and `end` are in bits; `width` is that of its abbreviation ids."""

    id: int
    width: int
    start: int
    end: int


ANY_NUMBER = "(?:.{5}1)*+.{5}0"
"""A pattern for one operand of an unabbreviated record, in a string of bits that starts with the first one read."""


def spelt(value: int, width: int) -> str:
    return f"{value:0{width}b}"[::-1]


def spelt_operand(value: int) -> str:
    """The bits of the code, the length or an operand of an unabbreviated record."""
    return spelt(value & 31, 5) + ("1" + spelt_operand(value >> 5) if value >> 5 else "0")


@functools.cache
def _other_records(width: int, abbreviations: tuple[tuple[tuple[int, int], ...], ...], wanted: str) -> re.Pattern[str]:
    """Matches a run of simple records that are not `wanted`. Decoding them would take far longer."""
    lengths = "|".join(f"{spelt_operand(count)}(?:{ANY_NUMBER}){{{count}}}" for count in range(32))
    choices = [f"{spelt(_UNABBREVIATED, width)}(?!{wanted}){ANY_NUMBER}(?:{lengths})"]
    for id, abbreviation in enumerate(abbreviations[: (1 << width) - 4], 4):
        if all(encoding <= _VARIABLE for encoding, _ in abbreviation):
            operands = (
                f".{{{bits}}}" if encoding == _FIXED else f"(?:.{{{bits - 1}}}1)*+.{{{bits - 1}}}0"
                for encoding, bits in abbreviation
                if encoding != _LITERAL
            )
            choices.append(spelt(id, width) + "".join(operands))
    return re.compile(f"(?:{'|'.join(choices)})*+")


class Bitstream:
    """Owns a position in a module's bits, and the mended copy once a number has been overwritten."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.mended: bytearray | None = None
        self._at = 0
        self._shared: dict[int, list[Abbreviation]] = {}

    def top_level(self) -> Iterator[Block]:
        position = 32
        while position + 64 <= 8 * len(self.data) and self.data[position >> 3] & 3 == _ENTER_BLOCK:
            self._at = position + 2
            block = self._enter()
            yield block
            position = block.end

    def entries(self, block: Block, wanted: str = "") -> Iterator[Block | list[Field]]:
        """A block's inner blocks, which are not entered, and its records: the code, then the operands.

        With `wanted`, a pattern for the bits that start an unabbreviated record, other records may be left out.
        """
        abbreviations = list(self._shared.get(block.id, ()))
        position = block.start
        if wanted:
            contents = int.from_bytes(self.data[block.start >> 3 : block.end >> 3], "little")
            bits = spelt(contents, block.end - block.start)
            if not re.search(wanted, bits):
                return
            others = _other_records(block.width, tuple(map(tuple, abbreviations)), wanted)
        while position < block.end:
            if wanted and (passed := others.match(bits, position - block.start)):
                position = block.start + passed.end()
            self._at = position
            choice = self._fixed(block.width)
            if choice == _END_BLOCK:
                return
            if choice == _DEFINE_ABBREVIATION:
                abbreviations.append(self._abbreviation())
                position = self._at
            elif choice == _ENTER_BLOCK:
                inner = self._enter()
                position = inner.end
                if inner.id == _BLOCK_INFO:
                    self._read_block_info(inner)
                yield inner
            elif choice - 4 < len(abbreviations):
                record = self._record(None if choice == _UNABBREVIATED else abbreviations[choice - 4])
                position = self._at
                yield record
            else:
                raise BitstreamError("an undefined abbreviation")

    def records(self, block: Block, wanted: str = "") -> Iterator[list[Field]]:
        return (entry for entry in self.entries(block, wanted) if isinstance(entry, list))

    def overwrite(self, field: Field, value: int) -> None:
        """Readers accept a number in more chunks than it needs, so the new one only has to fit."""
        width, bits = field.end - field.start, 0
        if field.chunk:
            for shift in range(0, width, field.chunk):
                more = shift + field.chunk < width
                bits |= (value & ((1 << field.chunk - 1) - 1) | more << field.chunk - 1) << shift
                value >>= field.chunk - 1
        else:
            bits, value = value, value >> width
        if value or not width:
            raise BitstreamError("a number has no room for its replacement")
        self._put(field.start, width, bits)

    def replace_contents(self, block: Block, records: Sequence[Sequence[int]]) -> None:
        """The block keeps its length, so a reader must skip it or jump to it, as LLVM does with functions."""
        bits = "".join(
            spelt(_UNABBREVIATED, block.width) + "".join(map(spelt_operand, (code, len(operands), *operands)))
            for code, *operands in records
        )
        if len(bits) + block.width > block.end - block.start:
            raise BitstreamError("a block has no room for its replacement")
        self._put(block.start, block.end - block.start, int(bits[::-1], 2))

    def _put(self, start: int, width: int, bits: int) -> None:
        if self.mended is None:
            self.mended = bytearray(self.data)
        first, last, shift = start >> 3, (start + width + 7) >> 3, start & 7
        word = int.from_bytes(self.mended[first:last], "little") & ~(((1 << width) - 1) << shift) | bits << shift
        self.mended[first:last] = word.to_bytes(last - first, "little")

    def _fixed(self, width: int) -> int:
        at = self._at
        self._at = end = at + width
        if end > 8 * len(self.data):
            raise BitstreamError("the stream ends too early")
        return int.from_bytes(self.data[at >> 3 : (end + 7) >> 3], "little") >> (at & 7) & ((1 << width) - 1)

    def _variable(self, chunk: int) -> int:
        value, more = 0, 1 << chunk - 1
        for shift in range(0, 128, chunk - 1):
            piece = self._fixed(chunk)
            value |= (piece & (more - 1)) << shift
            if piece < more:
                return value
        raise BitstreamError("a number without an end")

    def _align(self) -> None:
        self._at = (self._at + 31) & ~31

    def _enter(self) -> Block:
        id, width = self._variable(8), self._variable(4)
        self._align()
        end = 32 * self._fixed(32) + self._at
        if not 2 <= width <= 32 or end > 8 * len(self.data):
            raise BitstreamError("a malformed block")
        return Block(id, width, self._at, end)

    def _abbreviation(self) -> Abbreviation:
        abbreviation = []
        for _ in range(self._variable(5)):
            encoding = _LITERAL if self._fixed(1) else self._fixed(3) or -1
            number = self._variable(8 if encoding == _LITERAL else 5) if 0 <= encoding <= _VARIABLE else 0
            if encoding in (_FIXED, _VARIABLE) and not number:
                encoding = _LITERAL
            elif not 0 <= encoding <= _BLOB or (encoding and number > 64) or (encoding, number) == (_VARIABLE, 1):
                raise BitstreamError("a malformed abbreviation")
            abbreviation.append((encoding, number))
        return abbreviation

    def _read_block_info(self, block: Block) -> None:
        self._at, described = block.start, -1
        while self._at < block.end and (choice := self._fixed(block.width)) != _END_BLOCK:
            if choice == _DEFINE_ABBREVIATION:
                self._shared.setdefault(described, []).append(self._abbreviation())
            elif choice != _UNABBREVIATED:
                raise BitstreamError("a malformed list of abbreviations")
            elif (record := self._record(None))[0].value == 1:
                described = record[-1].value

    def _field(self, encoding: int, number: int) -> Field:
        start = self._at
        if encoding == _VARIABLE:
            return Field(self._variable(number), start, self._at, number)
        if encoding == _FIXED:
            return Field(self._fixed(number), start, self._at)
        if encoding == _CHARACTER:
            return Field(_CHARACTERS[self._fixed(6)], start, start)
        return Field(number, start, start)

    def _record(self, abbreviation: Abbreviation | None) -> list[Field]:
        if abbreviation is None:
            code = self._field(_VARIABLE, 6)
            return [code, *[self._field(_VARIABLE, 6) for _ in range(self._variable(6))]]
        record = []
        for at, (encoding, number) in enumerate(abbreviation):
            if encoding == _ARRAY:
                if at != len(abbreviation) - 2 or abbreviation[-1][0] not in (_FIXED, _VARIABLE, _CHARACTER):
                    raise BitstreamError("a malformed array")
                record += [self._field(*abbreviation[-1]) for _ in range(self._variable(6))]
                break
            if encoding == _BLOB:
                length = self._variable(6)
                self._align()
                self._at += 8 * length
                self._align()
            else:
                record.append(self._field(encoding, number))
        if not record:
            raise BitstreamError("a record without a code")
        return record
