"""The HNS 1825 RoCE card. What the kernel writes for it is big-endian, but for the doorbell register."""

from __future__ import annotations

import struct
from typing import Literal

from clt_core.plugin import EvidenceError
from clt_shmem.wire.card import Card, Doorbell, Request, Span
from clt_shmem.wire.fields import Fields, agreed_length, invalid, unsupported

_VERBS: dict[int, Literal["read", "write"]] = {4: "write", 8: "read"}
_LAST_SEGMENT, _KEY = 1 << 31, (1 << 30) - 1
_SEND_DOORBELL = 21
_UNUSED_ENTRY = 31


class Hns1825(Card):
    wire = "hns_1825"
    head_modulus = 1 << 32
    has_head_record = True
    spare_entries = 1024
    blank_entry = struct.pack("<4xI56x", _UNUSED_ENTRY << 27)

    def is_stop_mark(self, offset: int, data: bytes) -> bool:
        return offset == 0 and data in (b"\xff", b"\x7f")

    def request(self, fields: Fields, index: int, depth: int) -> Request:
        opcode = fields.bits("opcode", 16, 0, 5)
        if opcode not in _VERBS:
            raise unsupported(f"opcode {opcode} is not write (4) or read (8)")
        if fields.bits("owner bit", 0, 7, 1) != bool(index & depth):
            raise invalid("its owner bit is that of another lap")
        local_key = fields.number("local key", 60, 4, "big")
        if not local_key & _LAST_SEGMENT:
            raise unsupported("only one SGE is modelled, and the first is not marked as the last")
        return Request(
            _VERBS[opcode],
            agreed_length(fields.number("length", 20, 4, "big"), fields.number("SGE length", 56, 4, "big")),
            local=Span(fields.number("local address", 48, 8, "big"), local_key & _KEY),
            remote=Span(fields.number("remote address", 32, 8, "big"), fields.number("remote key", 40, 4, "big")),
            signalled=bool(fields.bits("completion flag", 16, 5, 1)),
        )

    def doorbell(self, word: int, record: bytes) -> Doorbell:
        head, kind, high = int.from_bytes(record, "big"), word >> 27 & 0x1F, word >> 32 & 0xFF
        if kind != _SEND_DOORBELL:
            raise EvidenceError("missing_doorbell_evidence", f"type {kind} rings no send queue")
        if high != head >> 8 & 0xFF:
            raise EvidenceError("missing_doorbell_evidence", f"its high byte {high} is not that of the head, {head}")
        return Doorbell(head, word & 0xFFFFF)

    def completion(self, index: int, entries: int, number: int) -> bytes:
        return struct.pack("<I60x", bool(index & entries) << 31 | number)

    def acknowledgement(self, word: int) -> Doorbell:
        return Doorbell(int.from_bytes(word.to_bytes(4, "little"), "big") % self.tail_modulus)
