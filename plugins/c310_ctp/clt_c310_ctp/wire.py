"""The URMA send-queue entry with what follows it, and the completion entry."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from typing import Literal, NamedTuple

from clt_core.plugin import DTYPES, Content, DType, EvidenceError, KernelFault, cut, from_content, known

WIRE = "urma_ctp"
SLOT = 64
SQE_BYTES, SGE_BYTES, NOTIFY_BYTES, CQE_BYTES = 48, 16, 32, 64
LONGEST_TRANSFER = (256 << 20) - 1

Operation = Literal["write", "write_with_notify", "read", "compare_and_swap", "fetch_and_add"]
_OPERATIONS: dict[int, Operation] = {
    3: "write",
    5: "write_with_notify",
    6: "read",
    7: "compare_and_swap",
    11: "fetch_and_add",
}
_REDUCTIONS = {8: "max", 9: "min", 10: "sum"}
_REDUCED_TYPES = ("int8", "int16", "int32", "uint8", "uint16", "uint32", "float16", "float32", "bfloat16")

# name: (first bit, width). Bits that are not listed keep stale data in real kernels, and are ignored.
_Table = Mapping[str, tuple[int, int]]
SQE_FIELDS: _Table = {
    "flags": (16, 8),
    "nf": (27, 1),
    "token enable": (28, 1),
    "remote jetty type": (29, 2),
    "owner": (31, 1),
    "target hint": (32, 8),
    "opcode": (40, 8),
    "inline length": (54, 10),
    "tpID": (64, 24),
    "SGE count": (88, 8),
    "token id": (96, 20),
    "remote EID": (128, 128),
    "token value": (256, 32),
    "remote address": (320, 64),
}
_REDUCE_FIELDS: _Table = {"reduce data type": (296, 4), "reduce operation": (300, 4)}
SGE_FIELDS: _Table = {"length": (0, 32), "local address": (64, 64)}
NOTIFY_FIELDS: _Table = {"token id": (0, 20), "token value": (32, 32), "address": (64, 64), "value": (128, 64)}


class Flags(NamedTuple):
    order: int  # 0 none, 1 relaxed, 2 strong
    ordered_completion: bool
    fence: bool
    solicited: bool
    signalled: bool
    inline: bool
    reduce: bool

    @classmethod
    def of(cls, byte: int) -> Flags:
        return cls(byte & 3, *(bool(byte >> bit & 1) for bit in range(2, 8)))


class Token(NamedTuple):
    id: int
    value: int


class Sqe(NamedTuple):
    operation: Operation
    opcode: int
    flag_byte: int
    owner: int
    tp_id: int
    eid: int
    token: Token
    remote_address: int
    sge_count: int
    inline_length: int
    reduction: tuple[str, DType] | None

    @property
    def flags(self) -> Flags:
        return Flags.of(self.flag_byte)

    @property
    def atomic(self) -> bool:
        return self.operation in ("compare_and_swap", "fetch_and_add")

    @property
    def data_offset(self) -> int:
        """Of the SGEs, or of inline data."""
        return SQE_BYTES + NOTIFY_BYTES * (self.operation == "write_with_notify")

    @property
    def slots(self) -> int:
        size = self.data_offset + self.inline_length + SGE_BYTES * (self.sge_count + self.atomic)
        return -(-size // SLOT)


class Sge(NamedTuple):
    length: int
    address: int


class Notify(NamedTuple):
    token: Token
    address: int
    value: int


class Request(NamedTuple):
    sqe: Sqe
    sges: tuple[Sge, ...]
    notify: Notify | None
    inline: Content | None  # the data of an inline write, or an atomic's addend or swap value
    compare: int | None

    @property
    def length(self) -> int:
        return self.sqe.inline_length + sum(sge.length for sge in self.sges)


class Entry(NamedTuple):
    """Ring bytes from a request's first slot on. Bit n of `written` says that byte n was stored for this request."""

    content: Content
    written: int = -1

    def fields(self, table: _Table, offset: int, code: str, what: str) -> list[int]:
        size = max(bit + width + 7 for bit, width in table.values()) // 8
        bits = from_content(cut(self.content, offset, size))
        values, absent = [], []
        for name, (bit, width) in table.items():
            try:
                values.append(known(bits, name, (1 << width) - 1 << bit) >> bit)
            except KernelFault:
                absent.append(name)
            else:
                if not self._stored(offset + bit // 8, (bit % 8 + width + 7) // 8):
                    absent.append(name)
        if absent:
            raise EvidenceError(code, f"never written, or not known, in its {what}: {', '.join(absent)}")
        return values

    def data(self, offset: int, size: int, code: str, what: str) -> Content:
        """Bytes that the device carries without looking at them, so they may be symbolic."""
        if not self._stored(offset, size):
            raise EvidenceError(code, f"its {what} was never written")
        return cut(self.content, offset, size)

    def _stored(self, offset: int, size: int) -> bool:
        return not ~self.written >> offset & (1 << size) - 1


def decode_sqe(entry: Entry) -> Sqe:
    """Needs only the first slot, and says how many there are."""
    byte, nf, token_enable, jetty_type, owner, _, opcode, inline_length, tp_id, sges, token_id, eid, token, address = (
        entry.fields(SQE_FIELDS, 0, "missing_sqe_evidence", "SQE")
    )
    flags, operation = Flags.of(byte), _OPERATIONS.get(opcode)
    if operation is None:
        raise EvidenceError("unsupported_queue_request", f"opcode {opcode} is none of {list(_OPERATIONS)}")
    if nf or jetty_type != 1 or flags.order == 3:
        raise EvidenceError(
            "unsupported_queue_request", f"nf {nf}, remote jetty type {jetty_type}, execution order {flags.order}"
        )
    if not token_enable:
        raise EvidenceError("missing_key_evidence", "its token is not enabled")
    if (flags.inline or flags.reduce) and not operation.startswith("write"):
        raise EvidenceError("unsupported_queue_request", f"a {operation} cannot be inline or reduce")
    if (bool(inline_length), bool(sges)) != (flags.inline, not flags.inline):
        raise EvidenceError(
            "missing_sge_evidence",
            f"its inline flag is {flags.inline:d}, with {inline_length} inline bytes and {sges} SGEs",
        )
    reduction = _reduction(entry) if flags.reduce else None
    return Sqe(
        operation, opcode, byte, owner, tp_id, eid, Token(token_id, token), address, sges, inline_length, reduction
    )


def _reduction(entry: Entry) -> tuple[str, DType]:
    dtype, op = entry.fields(_REDUCE_FIELDS, 0, "missing_sqe_evidence", "SQE")
    if op not in _REDUCTIONS or dtype >= len(_REDUCED_TYPES):
        raise EvidenceError("unsupported_queue_request", f"reduce operation {op} on data type {dtype}")
    return _REDUCTIONS[op], DTYPES[_REDUCED_TYPES[dtype]]


def decode_request(sqe: Sqe, entry: Entry) -> Request:
    """`entry` holds all of the request's slots."""
    notify = inline = compare = None
    if sqe.operation == "write_with_notify":
        block = entry.fields(NOTIFY_FIELDS, SQE_BYTES, "missing_notify_evidence", "notify block")
        notify = Notify(Token(*block[:2]), *block[2:])
    sges = tuple(
        Sge(*entry.fields(SGE_FIELDS, sqe.data_offset + index * SGE_BYTES, "missing_sge_evidence", "SGE"))
        for index in range(sqe.sge_count)
    )
    if sqe.inline_length:
        inline = entry.data(sqe.data_offset, sqe.inline_length, "missing_sge_evidence", "inline data")
    if sqe.atomic:
        size = sges[0].length
        if len(sges) > 1 or size not in (4, 8):
            raise EvidenceError("unsupported_queue_request", "an atomic takes one SGE, of 4 or 8 bytes")
        inline = entry.data(SLOT, size, "missing_sge_evidence", "operand")
        if sqe.operation == "compare_and_swap":
            (compare,) = entry.fields({"compare value": (0, 8 * size)}, SLOT + size, "missing_sge_evidence", "operands")
    request = Request(sqe, sges, notify, inline, compare)
    if request.length > LONGEST_TRANSFER:
        raise EvidenceError("unsupported_queue_request", f"its {request.length} bytes are not under 256 MiB")
    if sqe.reduction and any(size % sqe.reduction[1].size for size in (sqe.inline_length, *(sge[0] for sge in sges))):
        raise EvidenceError("unsupported_queue_request", f"its length is not whole {sqe.reduction[1].name} elements")
    return request


def encode_cqe(lap: int, status: int = 0, entry_index: int = 0, length: int = 0) -> bytes:
    """The owner bit is 1 on even laps, so that a zeroed ring holds nothing valid."""
    return struct.pack("<BxxBH10xI44x", 0 if lap & 1 else 4, status, entry_index & 0xFFFF, length)
