"""Empties the bitcode functions whose casts a stand-in type has made invalid, so that LLVM reads the others.

A stand-in has another size than the vendor's type, and one bad cast makes LLVM refuse a whole module. Such a function
could not have run anyway. This decodes every instruction, which is slow, so it is done only after a refusal.
"""

from __future__ import annotations

from collections.abc import Iterable

from clt_core.llvm.bitstream import (
    CALL_RECORD,
    FUNCTION_BLOCK,
    FUNCTION_RECORD,
    MODULE_BLOCK,
    STAND_IN_CODES,
    TYPE_BLOCK,
    Bitstream,
    Block,
)

_CONSTANTS_BLOCK, _SET_TYPE = 11, 1
_NOT_TYPES = (1, 19)  # the number of types, and a struct's name
_COMPOUND_TYPES = (11, 12, 18, 20, 21)  # array, vector, two kinds of struct, function: one number, then types
_DECLARE_BLOCKS, _CAST, _UNREACHABLE, _PHI, _LOAD = 1, 3, 15, 16, 20
_SIZED_CASTS = (7, 8, 11)  # fptrunc, fpext, bitcast
_CALL_HAS_FLAGS = 1 << 17


def without_invalid_casts(data: bytes, stand_ins: Iterable[str]) -> bytes:
    """Raises BitstreamError or IndexError for damaged bitcode."""
    codes = [STAND_IN_CODES[name] for name in stand_ins if name in STAND_IN_CODES]
    stream = Bitstream(data)
    origins: dict[int, int] = {}
    own_types: list[int] = []
    bodies: list[Block] = []
    for module in (block for block in stream.top_level() if block.id == MODULE_BLOCK):
        for entry in stream.entries(module):
            if not isinstance(entry, Block):
                if entry[0].value == FUNCTION_RECORD and not entry[5].value:
                    own_types.append(entry[3].value)
            elif entry.id == TYPE_BLOCK:
                origins = _types_that_hold(stream, entry, codes)
            elif entry.id == FUNCTION_BLOCK:
                bodies.append(entry)
    for own_type, body in zip(own_types, bodies):
        used, casts = _survey(stream, body)
        if casts and (own_type in origins or used & origins.keys()):
            # The phi keeps a use of the stand-in, by which the function is later known as one that cannot run.
            witness = [] if own_type in origins else [[_PHI, origins[min(used & origins.keys())]]]
            stream.replace_contents(body, [[_DECLARE_BLOCKS, 1], *witness, [_UNREACHABLE]])
    return bytes(stream.mended or data)


def _types_that_hold(stream: Bitstream, table: Block, codes: list[int]) -> dict[int, int]:
    """For the id of each type that is or holds a stand-in, the stand-in's id."""
    origins = {}
    records = ([field.value for field in record] for record in stream.records(table))
    for id, (code, *operands) in enumerate(record for record in records if record[0] not in _NOT_TYPES):
        if code in codes:
            origins[id] = id
        elif code in _COMPOUND_TYPES and (held := [origins[each] for each in operands[1:] if each in origins]):
            origins[id] = held[0]
    return origins


def _survey(stream: Bitstream, body: Block) -> tuple[set[int], bool]:
    """The types by which values enter a function, and whether it has a cast that depends on sizes."""
    used, casts = set(), False
    for entry in stream.entries(body):
        if isinstance(entry, Block):
            if entry.id == _CONSTANTS_BLOCK:
                used |= {record[1].value for record in stream.records(entry) if record[0].value == _SET_TYPE}
            continue
        code, *operands = (field.value for field in entry)
        if code == _CAST:
            forward = not 0 < operands[0] < 1 << 31  # a value that is defined later is followed by its type
            used.add(operands[1 + forward])
            casts |= operands[2 + forward] in _SIZED_CASTS
        elif code == _LOAD:
            used.add(operands[-3])
        elif code == _PHI:
            used.add(operands[0])
        elif code == CALL_RECORD:
            used.add(operands[3 if operands[1] & _CALL_HAS_FLAGS else 2])
    return used, casts
