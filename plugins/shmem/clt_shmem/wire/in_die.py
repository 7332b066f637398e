"""The RoCE engine on the chip itself, which is SHMEM's default card."""

from __future__ import annotations

import struct
from typing import Literal

from clt_core.plugin import EvidenceError
from clt_shmem.wire.card import Card, Doorbell, Request, Span
from clt_shmem.wire.fields import Fields, agreed_length, invalid, unsupported

_VERBS: dict[int, Literal["read", "write"]] = {3: "write", 5: "read"}
_OPCODE, _OWNER, _SIGNALLED = 0x1F, 0x80, 0x100
_OWNER_PERIOD = 1 << 13


class InDie(Card):
    wire = "hns_roce_v2"
    request_size = 48
    head_modulus = 1 << 16
    entry_size = 32

    def request(self, fields: Fields, index: int, depth: int) -> Request:
        control = fields.number("control word", 0, 4)
        if control & _OPCODE not in _VERBS:
            raise unsupported(f"opcode {control & _OPCODE} is not write (3) or read (5)")
        if control & ~(_OPCODE | _OWNER | _SIGNALLED):
            raise unsupported(f"the control word {control:#x} has bits of unknown meaning")
        # The library takes the owner bit from bit 13 of the head, which tracks laps only at the default depth.
        if bool(control & _OWNER) not in {not index & _OWNER_PERIOD, not index & depth}:
            raise invalid("its owner bit is that of another lap")
        if fields.number("SGE count", 12, 4) != 1 << 24 or fields.number("first SGE index", 16, 4):
            raise unsupported("only one SGE, at index 0, is modelled")
        return Request(
            _VERBS[control & _OPCODE],
            agreed_length(fields.number("length", 4, 4), fields.number("SGE length", 32, 4)),
            local=Span(fields.number("local address", 40, 8), fields.number("local key", 36, 4)),
            remote=Span(fields.number("remote address", 24, 8), fields.number("remote key", 20, 4)),
            signalled=bool(control & _SIGNALLED),
        )

    def doorbell(self, word: int, record: bytes) -> Doorbell:
        if command := word >> 24 & 0xF:
            raise EvidenceError("missing_doorbell_evidence", f"command {command} rings no send queue")
        return Doorbell(word >> 32 & 0xFFFF, word & 0xFFFFFF)

    def completion(self, index: int, entries: int, number: int) -> bytes:
        return struct.pack("<I8xI16x", 0 if index & entries else _OWNER, number)
