"""The entries of an SDMA queue."""

from __future__ import annotations

from typing import NamedTuple

from clt_shmem.wire.fields import Fields, unsupported

WIRE = "stars_sqe"
ENTRY_SIZE = 64
_NOTIFY, _SDMA = 6, 11
_COPY, _CACHE_OPERATIONS = 0, range(6, 10)


class Copy(NamedTuple):
    source: int
    destination: int
    length: int


class Notify(NamedTuple):
    id: int


class CacheOperation(NamedTuple):
    """A prefetch, or maintenance of the shared cache. No byte changes."""

    address: int


def decode_entry(fields: Fields) -> Copy | Notify | CacheOperation:
    kind = fields.bits("type", 0, 0, 6)
    if kind == _NOTIFY:
        return Notify(fields.bits("notify id", 8, 0, 13))
    if kind != _SDMA:
        raise unsupported(f"type {kind} is not a copy (11) or a notify (6)")
    if fields.bits("pointer mode", 15, 0, 1):
        raise unsupported("an entry that points to its description is not modelled")
    opcode, source = fields.number("opcode", 16, 1), fields.number("source", 32, 8)
    if opcode in _CACHE_OPERATIONS:
        return CacheOperation(source)
    if opcode != _COPY:
        raise unsupported(f"opcode {opcode} is not a plain copy (0) or a cache operation (6 to 9)")
    return Copy(source, fields.number("destination", 40, 8), fields.number("length", 28, 4))
