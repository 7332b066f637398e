"""The XSCALE RoCE card, in its second format. It is the only card with atomics."""

from __future__ import annotations

import struct
from typing import Literal

from clt_core.plugin import EvidenceError, concrete
from clt_shmem.wire.card import Add, Card, Doorbell, Request, Span, Swap
from clt_shmem.wire.fields import Fields, agreed_length, invalid, unsupported

_VERBS: dict[int, Literal["read", "write"]] = {1: "write", 2: "read"}
_SWAP, _ADD, _MASKED_SWAP_8, _MASKED_ADD_8, _MASKED_SWAP_4, _MASKED_ADD_4 = 26, 27, 31, 32, 33, 34
_WIDTHS = {_SWAP: 8, _ADD: 8, _MASKED_SWAP_8: 8, _MASKED_ADD_8: 8, _MASKED_SWAP_4: 4, _MASKED_ADD_4: 4}
_SEGMENTS_A_SLOT = 8  # ids and doorbells count segments of 16 bytes
_OPERANDS = 48


def _entry(owner: int, number: int) -> bytes:
    return struct.pack("<I24xI32x", (number & 0x7FFF) << 8, owner << 31)


class Xscale(Card):
    wire = "xscale_roce_v2"
    slot_size = request_size = 128
    head_modulus = (1 << 21) // _SEGMENTS_A_SLOT
    blank_entry = _entry(1, 0)  # on the first lap, an owner of 0 means done
    acknowledgement_size = 8
    tail_modulus = 1 << 23
    moves_send_tail = False

    def request(self, fields: Fields, index: int, depth: int) -> Request:
        opcode = fields.number("opcode", 0, 1)
        if opcode not in _VERBS and opcode not in _WIDTHS:
            raise unsupported(f"opcode {opcode} is not a write, a read or an atomic")
        if fields.bits("id", 12, 12, 20) != index * _SEGMENTS_A_SLOT & 0xFFFFF:
            raise invalid("its id is that of another request")
        segments = 2 if opcode in _VERBS else 4 if opcode == _MASKED_SWAP_8 else 3
        if (count := fields.bits("segment count", 1, 3, 5)) != segments:
            raise invalid(f"it has {count} segments, where opcode {opcode} needs {segments}")
        if fields.bits("immediate flag", 1, 0, 1) or fields.bits("inline flag", 12, 2, 1) != (opcode in _WIDTHS):
            raise unsupported("immediate data and inline payloads are not modelled")
        lengths = fields.number("remote length", 16, 4), fields.number("local length", 32, 4)
        width = _WIDTHS.get(opcode)
        return Request(
            _VERBS.get(opcode, "write"),
            agreed_length(width or fields.number("length", 4, 4), *lengths),
            local=Span(fields.number("local address", 40, 8), fields.number("local key", 36, 4)),
            remote=Span(fields.number("remote address", 24, 8), fields.number("remote key", 20, 4)),
            signalled=bool(fields.bits("completion flag", 12, 1, 1)),
            atomic=_atomic(fields, opcode, width) if width else None,
            result_order="big" if width == 4 else "little",
        )

    def doorbell(self, word: int, record: bytes) -> Doorbell:
        head, rest = divmod(word & 0x1FFFFF, _SEGMENTS_A_SLOT)
        if rest:
            raise EvidenceError("missing_doorbell_evidence", "its head lies in the middle of a slot")
        return Doorbell(head, word >> 21 & 0xFFFF)

    def completion(self, index: int, entries: int, number: int) -> bytes:
        return _entry(index // entries & 1, number)

    def acknowledgement(self, word: int) -> Doorbell:
        return Doorbell(word % self.tail_modulus, word >> 23 & 0xFFFF)


def _atomic(fields: Fields, opcode: int, width: int) -> Add | Swap:
    def operand(name: str, position: int) -> int:
        return fields.number(name, _OPERANDS + position * width, width, "big")

    if opcode in (_ADD, _MASKED_ADD_8, _MASKED_ADD_4):
        boundary = 0 if opcode == _ADD else operand("field boundary", 1)
        return Add(concrete(operand("operand", 0).to_bytes(width, "little")), boundary)
    value, compare = operand("new value", 0), operand("comparand", 1)
    if opcode == _SWAP:
        return Swap(value, (1 << 64) - 1, compare, (1 << 64) - 1)
    return Swap(value, operand("swap mask", 2), compare, operand("compare mask", 3))
