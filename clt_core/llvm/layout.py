"""Sizes and alignments under an LLVM data layout string."""

from __future__ import annotations

import re
from collections.abc import Sequence

from clt_core.errors import InputError
from clt_core.ir.llvm_types import Type

FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}

_LLVM_DEFAULTS = "i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0-p:64:64"
_SPECIFICATION = re.compile(r"([ifva]|p[ue]*)(\d*)(?:\(\w*\))?((?::\d+)+)")


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align


class DataLayout:
    """Makes types. Alignments are the ABI's, in bytes."""

    def __init__(self, text: str) -> None:
        self.big_endian = False
        self.stack_space = 0
        self._aligns: dict[str, dict[int, int]] = {"i": {}, "f": {}, "v": {}, "a": {}}
        self._pointers: dict[int, tuple[int, int]] = {}
        for item in filter(None, f"{_LLVM_DEFAULTS}-{text}".split("-")):
            if item in ("e", "E"):
                self.big_endian = item == "E"
            elif item[0] == "A" and item[1:].isdigit():
                self.stack_space = int(item[1:])
            elif item[0] in "ifvap":
                self._add(item, text)

    def _add(self, item: str, text: str) -> None:
        found = _SPECIFICATION.fullmatch(item)
        if not found or (item[0] == "p" and found[3].count(":") < 2):
            raise InputError(f"the data layout {text!r} has a malformed item, {item!r}")
        key, numbers = int(found[2] or 0), [int(number) for number in found[3][1:].split(":")]
        if item[0] == "p":
            self._pointers[key] = numbers[0], max(numbers[1] // 8, 1)
        else:
            self._aligns[item[0]][key] = max(numbers[0] // 8, 1)

    def _exact_or_natural(self, letter: str, bits: int) -> int:
        return self._aligns[letter].get(bits) or 1 << max((bits + 7) // 8 - 1, 0).bit_length()

    def integer(self, bits: int) -> Type:
        aligns = self._aligns["i"]
        align = aligns[min((width for width in aligns if width >= bits), default=max(aligns))]
        stored = (bits + 7) // 8
        return Type("int", f"i{bits}", bits, stored, _round_up(stored, align), align)

    def floating(self, name: str) -> Type:
        bits = FLOAT_BITS[name]
        align = self._exact_or_natural("f", bits)
        return Type("float", name, bits, bits // 8, _round_up(bits // 8, align), align)

    def pointer(self, space: int) -> Type:
        bits, align = self._pointers.get(space, self._pointers[0])
        stored = (bits + 7) // 8
        text = f"ptr addrspace({space})" if space else "ptr"
        return Type("pointer", text, bits, stored, _round_up(stored, align), align, space)

    def array(self, text: str, count: int, element: Type) -> Type:
        size = count * element.size
        return Type("array", text, 0, size, size, element.align, count=count, elements=(element,))

    def vector(self, text: str, count: int, element: Type) -> Type:
        align = self._exact_or_natural("v", count * element.bits)
        stored = (count * element.bits + 7) // 8
        return Type("vector", text, 0, stored, _round_up(stored, align), align, count=count, elements=(element,))

    def struct(self, text: str, fields: Sequence[Type], packed: bool) -> Type:
        offsets, end, align = [], 0, 1
        for field in fields:
            if not packed:
                end, align = _round_up(end, field.align), max(align, field.align)
            offsets.append(end)
            end += field.size
        stored = _round_up(end, align)
        if not packed:
            align = max(align, self._aligns["a"][0])
        size = _round_up(stored, align)
        return Type("struct", text, 0, stored, size, align, elements=tuple(fields), offsets=tuple(offsets))
