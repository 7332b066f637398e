"""Tools for menders: rewrites a vendor's calling conventions and types into ones that stock LLVM accepts."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress

import attrs

from clt_core.errors import InputError
from clt_core.llvm.bitstream import (
    ANY_NUMBER,
    CALL_RECORD,
    FUNCTION_BLOCK,
    FUNCTION_RECORD,
    MODULE_BLOCK,
    STAND_IN_CODES,
    TRIPLE_RECORD,
    TYPE_BLOCK,
    Bitstream,
    BitstreamError,
    Block,
    Field,
    spelt,
    spelt_operand,
)
from clt_core.plugin.extensions import MendedModule

_SIZED_CAST = re.compile(rb"= (?:bitcast|fptrunc|fpext) [^;\n]* to ([^,;\n]+)")
_TRIPLE_LINE = re.compile(rb'target triple\s*=\s*"([^"]*)"')


@attrs.frozen
class VendorConvention:
    """`name` is the keyword in text and `code` the vendor's number, if known.

    `stand_in` is a number up to 1023 that LLVM leaves unused.
    """

    name: str
    stand_in: int
    code: int | None = None
    kernel: bool = False


@attrs.frozen
class VendorSyntax:
    """What a vendor's LLVM adds to the stock one. Its `mend` method suits a `Mender`.

    Numbers mean something else to other compilers, so they are touched only where the target triple starts with
    `triple`. `type_codes` has the floating-point types that the bitcode's type table adds, each with its keyword
    in text, or with a description if that is not known.
    """

    triple: str
    conventions: Sequence[VendorConvention] = ()
    type_codes: Mapping[int, str] = attrs.field(factory=dict)
    kernel_annotations: tuple[str, ...] = ()

    def mend(self, data: bytes, is_bitcode: bool) -> MendedModule:
        stand_in_types: Mapping[str, str] = {}
        codes = {each.code: each.stand_in for each in self.conventions if each.code is not None}
        if not is_bitcode:
            data, stand_in_types = _mend_type_words(self._mend_conventions(data, codes), self.type_codes.values())
        elif codes or self.type_codes:
            # LLVM describes damaged bitcode better than we could.
            with suppress(BitstreamError):
                data, stand_in_types = _mend_bitcode(data, self.triple, codes, self.type_codes)
        return MendedModule(
            data,
            {f"cc{each.stand_in}": each.name for each in self.conventions},
            tuple(f"cc{each.stand_in}" for each in self.conventions if each.kernel),
            self.kernel_annotations,
            stand_in_types,
        )

    def _mend_conventions(self, text: bytes, codes: Mapping[int, int]) -> bytes:
        replacements = {each.name: f"cc {each.stand_in}" for each in self.conventions if each.name != f"cc{each.code}"}
        triple = _TRIPLE_LINE.search(text)
        if triple and triple[1].startswith(self.triple.encode()):
            for code, stand_in in codes.items():
                replacements |= {f"cc{code}": f"cc {stand_in}", f"cc {code}": f"cc {stand_in}"}
        return _replace_words(text, replacements)


def _word_pattern(words: Iterable[str]) -> re.Pattern[bytes]:
    """Group 1 is a whole keyword, and not a string, a comment, a name or a label that is spelt the same."""
    return re.compile(rf'"[^"]*"|;.*|(?<![-\w.$%@!\\])({"|".join(map(re.escape, words))})(?![-\w.$:])'.encode())


def _words_in(text: bytes, words: Iterable[str]) -> list[str]:
    candidates = [word for word in words if word.encode() in text]
    found = set(_word_pattern(candidates).findall(text)) if candidates else set()
    return [word for word in candidates if word.encode() in found]


def _replace_words(text: bytes, replacements: Mapping[str, str]) -> bytes:
    present = [word for word in replacements if word.encode() in text]
    if not present:
        return text
    return _word_pattern(present).sub(
        lambda found: replacements[found[1].decode()].encode() if found[1] else found[0], text
    )


def _choose_stand_ins(foreign: Sequence[str], in_use: Container[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The stand-in for each vendor type, and what each stands for.

    A stand-in is a stock type that the module does not use itself, so each use of it is a use of the vendor's.
    """
    unused = [name for name in STAND_IN_CODES if name not in in_use]
    if foreign and not unused:
        raise InputError(f"no stock type is free to stand in for {foreign[0]}. Remove the functions that use it.")
    chosen = {name: unused[min(at, len(unused) - 1)] for at, name in enumerate(foreign)}
    return chosen, {stock: " or ".join(name for name in foreign if chosen[name] == stock) for stock in chosen.values()}


def _mend_type_words(text: bytes, names: Iterable[str]) -> tuple[bytes, dict[str, str]]:
    foreign = _words_in(text, names)
    if not foreign:
        return text, {}
    chosen, meanings = _choose_stand_ins(foreign, _words_in(text, STAND_IN_CODES))
    # These casts depend on the size, which the stand-in lacks. Their function cannot run anyway.
    text = _SIZED_CAST.sub(
        lambda cast: b"= freeze %s poison" % cast[1].rstrip() if _words_in(cast[0], foreign) else cast[0], text
    )
    return _replace_words(text, chosen), meanings


def _mend_bitcode(
    data: bytes, triple: str, codes: Mapping[int, int], type_codes: Mapping[int, str]
) -> tuple[bytes, dict[str, str]]:
    stream = Bitstream(data)
    types: list[list[Field]] = []
    bodies: list[Block] = []
    ours = False
    for module in (block for block in stream.top_level() if block.id == MODULE_BLOCK):
        for entry in stream.entries(module):
            if isinstance(entry, Block):
                if entry.id == TYPE_BLOCK:
                    types += stream.records(entry)
                elif entry.id == FUNCTION_BLOCK:
                    bodies.append(entry)
            elif entry[0].value == TRIPLE_RECORD:
                ours = [field.value for field in entry[1 : len(triple) + 1]] == list(triple.encode())
                if not ours:
                    return data, {}
            elif ours and entry[0].value == FUNCTION_RECORD and len(entry) > 4 and entry[4].value in codes:
                stream.overwrite(entry[4], codes[entry[4].value])
    if not ours:
        return data, {}
    if stream.mended:  # a call has its callee's convention, so only now can there be any to mend
        _mend_calls(stream, bodies, codes)
    stand_ins = _mend_types(stream, types, type_codes)
    return bytes(stream.mended or data), stand_ins


def _mend_calls(stream: Bitstream, bodies: list[Block], codes: Mapping[int, int]) -> None:
    """A call's second operand has the convention in bits 1 to 10, between flags."""
    conventions = "|".join(f"{spelt(code & 15, 4)}1{spelt(code >> 4 & 31, 5)}1{code >> 9}" for code in codes)
    wanted = f"{spelt_operand(CALL_RECORD)}{ANY_NUMBER}{ANY_NUMBER}.(?:{conventions})"
    for body in bodies:
        for entry in stream.records(body, wanted):
            if entry[0].value == CALL_RECORD and len(entry) > 2:
                code = entry[2].value >> 1 & 1023
                if code in codes:
                    stream.overwrite(entry[2], entry[2].value ^ (code ^ codes[code]) << 1)


def _mend_types(stream: Bitstream, types: list[list[Field]], type_codes: Mapping[int, str]) -> dict[str, str]:
    present = {record[0].value for record in types if len(record) == 1}
    chosen, meanings = _choose_stand_ins(
        [name for code, name in type_codes.items() if code in present],
        [name for name, code in STAND_IN_CODES.items() if code in present],
    )
    for record in types:
        if len(record) == 1 and record[0].value in type_codes:
            stream.overwrite(record[0], STAND_IN_CODES[chosen[type_codes[record[0].value]]])
    return meanings
