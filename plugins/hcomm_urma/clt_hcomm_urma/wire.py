"""The RoCE work request and the doorbell word, as a C220 kernel writes them."""

from __future__ import annotations

import struct
from typing import Literal, NamedTuple

from clt_core.plugin import Content, EvidenceError, cut, known_bytes

WIRE = "hns_roce_v2"
WQE_BYTES = 48
DOORBELL_BYTES = 8
DOORBELL_MODULUS = 1 << 16
OWNER_PERIOD = 1 << 15  # kernels derive the owner bit from this bit of the head, whatever the depth

# name: (offset, size)
WQE_FIELDS = {
    "control word": (0, 4),
    "length": (4, 4),
    "immediate data": (8, 4),
    "SGE count": (12, 4),
    "first SGE index": (16, 4),
    "remote key": (20, 4),
    "remote address": (24, 8),
    "SGE length": (32, 4),
    "local key": (36, 4),
    "local address": (40, 8),
}
_WQE = struct.Struct("<6IQ2IQ")
_VERBS: dict[int, Literal["read", "write"]] = {3: "write", 5: "read"}
_OPCODE, _OWNER, _SIGNALLED = 0x1F, 0x80, 0x100


class WorkRequest(NamedTuple):
    verb: Literal["read", "write"]
    owner: int
    signalled: bool
    length: int
    remote_key: int
    remote_address: int
    local_key: int
    local_address: int


class Doorbell(NamedTuple):
    queue_number: int
    command: int
    head: int  # modulo DOORBELL_MODULUS
    service_level: int


def decode_wqe(content: Content, written: int = -1) -> WorkRequest:
    """Bit n of `written` says that byte n was stored for this request; the rest is left from an earlier lap."""
    data = known_bytes(content)
    if data is None or ~written & (1 << WQE_BYTES) - 1:
        raise EvidenceError("missing_descriptor_evidence", _absent_fields(content, written))
    control, length, _, sges, first_sge, remote_key, remote, sge_length, local_key, local = _WQE.unpack(data)
    verb = _VERBS.get(control & _OPCODE)
    if verb is None:
        raise EvidenceError("unsupported_queue_request", f"opcode {control & _OPCODE} is not write (3) or read (5)")
    if control & ~(_OPCODE | _OWNER | _SIGNALLED):
        raise EvidenceError("unsupported_queue_request", f"the control word {control:#x} has bits of unknown meaning")
    if sges != 1 << 24 or first_sge:
        raise EvidenceError(
            "unsupported_queue_request",
            f"only one SGE, at index 0, is modelled; the count word is {sges:#x} and the index {first_sge}",
        )
    if length != sge_length:
        raise EvidenceError("missing_descriptor_evidence", f"its length is {length} but its SGE's is {sge_length}")
    owner = int(bool(control & _OWNER))
    return WorkRequest(verb, owner, bool(control & _SIGNALLED), length, remote_key, remote, local_key, local)


def _absent_fields(content: Content, written: int) -> str:
    unwritten = [name for name, (offset, size) in WQE_FIELDS.items() if ~written >> offset & (1 << size) - 1]
    unknown = [
        name
        for name, (offset, size) in WQE_FIELDS.items()
        if name not in unwritten and known_bytes(cut(content, offset, size)) is None
    ]
    causes = (("never written", unwritten), ("written with an undefined or symbolic value", unknown))
    return "; ".join(f"{cause}: {', '.join(names)}" for cause, names in causes if names)


def decode_doorbell(content: Content) -> Doorbell:
    data = known_bytes(content)
    if data is None:
        raise EvidenceError("missing_doorbell_evidence", "the doorbell word is undefined or symbolic")
    word = int.from_bytes(data, "little")
    return Doorbell(word & 0xFFFFFF, word >> 24 & 0xF, word >> 32 & 0xFFFF, word >> 48 & 7)
