"""UDMA requests. The library never clears one, so only the bits that it sets are read."""

from __future__ import annotations

import struct

from clt_core.plugin import DTYPES, DType
from clt_shmem.wire.card import Add, Card, Doorbell, Request, Span, Swap
from clt_shmem.wire.fields import Fields, invalid, unsupported

_WRITE, _WRITE_WITH_NOTIFY, _READ, _SWAP, _ADD = 3, 5, 6, 7, 11
_SLOTS = {_WRITE: 1, _READ: 1, _WRITE_WITH_NOTIFY: 2, _SWAP: 2, _ADD: 2}
_SIGNALLED, _REDUCE = 0x20, 0x80
_REDUCTIONS = {8: "max", 9: "min", 10: "sum"}
_REDUCED_TYPES = ("int8", "int16", "int32", "uint8", "uint16", "uint32", "float16", "float32", "bfloat16")
_LONGEST = 256 << 20
_OPERANDS = 64


class Udma(Card):
    wire = "urma_ctp"
    in_order = False
    doorbell_size = 4
    head_modulus = 1 << 32

    def slots(self, fields: Fields) -> int:
        opcode = fields.number("opcode", 5, 1)
        if opcode not in _SLOTS:
            raise unsupported(f"opcode {opcode} is not a write, a read, a write with notify or an atomic")
        return _SLOTS[opcode]

    def request(self, fields: Fields, index: int, depth: int) -> Request:
        opcode, flags = fields.number("opcode", 5, 1), fields.number("flag byte", 2, 1)
        if flags & ~(_SIGNALLED | _REDUCE) or fields.bits("fence flag", 3, 3, 1):
            raise unsupported("fences, ordering flags and inline payloads are not modelled")
        if flags & _REDUCE and opcode != _WRITE:
            raise unsupported(f"opcode {opcode} cannot reduce")
        if fields.bits("owner bit", 3, 7, 1) == bool(index & depth):
            raise invalid("its owner bit is that of another lap")
        if fields.number("SGE count", 11, 1) != 1:
            raise unsupported("only one SGE is modelled")
        segment = 80 if opcode == _WRITE_WITH_NOTIFY else 48
        length = fields.number("length", segment, 4)
        if length > _LONGEST:
            raise unsupported(f"it moves {length} bytes, and the engine takes at most 256 MiB")
        return Request(
            "read" if opcode == _READ else "write",
            length,
            local=Span(fields.number("local address", segment + 8, 8), None),
            remote=Span(fields.number("remote address", 40, 8), _token(fields, "token", 12, 32)),
            signalled=bool(flags & _SIGNALLED),
            atomic=_atomic(fields, opcode, length) if opcode in (_SWAP, _ADD) else None,
            reduction=_reduction(fields, length) if flags & _REDUCE else None,
            notify=(
                (
                    Span(fields.number("notify address", 56, 8), _token(fields, "notify token", 48, 52)),
                    fields.content("notify data", 64, 8),
                )
                if opcode == _WRITE_WITH_NOTIFY
                else None
            ),
            route=(fields.number("path id", 8, 3), fields.number("EID", 16, 16)),
        )

    def doorbell(self, word: int, record: bytes) -> Doorbell:
        return Doorbell(word)

    def completion(self, index: int, entries: int, number: int) -> bytes:
        return struct.pack("<I60x", 0 if index & entries else 4)


def _token(fields: Fields, name: str, id_offset: int, value_offset: int) -> int:
    """A token's value above its id, as one key."""
    return fields.number(f"{name} value", value_offset, 4) << 20 | fields.bits(f"{name} id", id_offset, 0, 20)


def _atomic(fields: Fields, opcode: int, width: int) -> Add | Swap:
    if width not in (4, 8):
        raise unsupported(f"an atomic works on 4 or 8 bytes, not {width}")
    if opcode == _ADD:
        return Add(fields.content("operand", _OPERANDS, width))
    value, compare = fields.number("new value", _OPERANDS, width), fields.number("comparand", _OPERANDS + width, width)
    return Swap(value, (1 << 8 * width) - 1, compare, (1 << 8 * width) - 1)


def _reduction(fields: Fields, length: int) -> tuple[str, DType]:
    kind, op = fields.bits("reduce type", 37, 0, 4), fields.bits("reduce operation", 37, 4, 4)
    if op not in _REDUCTIONS or kind >= len(_REDUCED_TYPES):
        raise unsupported(f"reduce operation {op} on data type {kind}")
    dtype = DTYPES[_REDUCED_TYPES[kind]]
    if length % dtype.size:
        raise invalid(f"its {length} bytes are not a whole number of {dtype.name}")
    return _REDUCTIONS[op], dtype
