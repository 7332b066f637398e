"""Rates and times as people write them, turned into the literals that ns-3 reads."""

from __future__ import annotations

import re
from decimal import Decimal

from clt_core.plugin import InputError

_QUANTITY = re.compile(r"([0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})\s*(\S*)")
_RATE_UNIT = re.compile(r"([kmgt]?)(i?)(b)(its?|ytes?)?(?:ps|/s)", re.IGNORECASE)
_TIME_UNITS = {"ps": "ps", "ns": "ns", "us": "us", "\u00b5s": "us", "\u03bcs": "us", "ms": "ms", "s": "s"}


def rate(value: object, where: str) -> str:
    number, unit = _split(value)
    found = _RATE_UNIT.fullmatch(unit)
    # B is bytes and b is bits, as in ns-3, so GBPS could be either.
    if number and found and not (unit.isupper() and not found[4]):
        in_bytes = found[4].lower().startswith("y") if found[4] else found[3] == "B"
        scale = (1024 if found[2] else 1000) ** " kmgt".index(found[1].lower() or " ")
        bits = int(number * scale * (8 if in_bytes else 1))
        if 0 < bits < 2**63:
            return f"{bits // 10**9}Gbps" if bits % 10**9 == 0 else f"{bits}bps"
    raise InputError(f"{where}: expected a rate such as 400Gbps (bits) or 50GB/s (bytes), found {value!r}")


def duration(value: object, where: str) -> str:
    number, unit = _split(value)
    if number == 0 and not unit:
        return "0ns"
    if number is None or unit.lower() not in _TIME_UNITS:
        raise InputError(
            f"{where}: expected a time with its unit, such as 20ns, found {value!r} "
            "(ns-3 would take a bare number for seconds)"
        )
    return f"{number:f}{_TIME_UNITS[unit.lower()]}"


def _split(value: object) -> tuple[Decimal | None, str]:
    found = _QUANTITY.fullmatch(str(value).strip().replace("_", ""))
    return (Decimal(found[1]), found[2]) if found else (None, "")
