"""Reads the fields of a posted request, some of whose other bits hold whatever the scratch or the ring held."""

from __future__ import annotations

from typing import Literal

from clt_core.plugin import Content, EvidenceError, Underdetermined, cut, from_content, known


class Fields:
    """One request's bytes. Bit n of `written` says that byte n was stored for it, and is not from an earlier lap."""

    def __init__(self, content: Content, written: int = -1) -> None:
        self._content, self._written = content, written

    def content(self, name: str, offset: int, size: int) -> Content:
        """A field that may be symbolic."""
        if ~self._written >> offset & (1 << size) - 1:
            raise invalid(f"its {name} was never written")
        return cut(self._content, offset, size)

    def bits(self, name: str, offset: int, low: int, width: int) -> int:
        """`width` bits, from bit `low` of the little-endian number at byte `offset`."""
        offset, low = offset + low // 8, low % 8
        value = from_content(self.content(name, offset, (low + width + 7) // 8))
        try:
            return known(value, name, (1 << width) - 1 << low) >> low
        except Underdetermined:
            raise invalid(f"its {name} is undefined or symbolic") from None

    def number(self, name: str, offset: int, size: int, order: Literal["little", "big"] = "little") -> int:
        return int.from_bytes(self.bits(name, offset, 0, 8 * size).to_bytes(size, "little"), order)


def invalid(message: str) -> EvidenceError:
    return EvidenceError("missing_descriptor_evidence", message)


def unsupported(message: str) -> EvidenceError:
    return EvidenceError("unsupported_queue_request", message)


def agreed_length(*lengths: int) -> int:
    if len(set(lengths)) > 1:
        raise invalid(f"its lengths differ: {', '.join(map(str, lengths))}")
    return lengths[0]
