"""Rates, times and frequencies as people write them."""

from __future__ import annotations

import re
from decimal import Decimal

from clt_core.plugin import InputError

_QUANTITY = re.compile(r"([0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})\s*(\S*)")
_RATE_UNIT = re.compile(r"([kmgt]?)(i?)(b)(its?|ytes?)?(?:ps|/s)", re.IGNORECASE)
_MICRO = str.maketrans("\u00b5\u03bc", "uu")
_NANOSECONDS = {"ps": 1e-3, "ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
_GIGAHERTZ = {"mhz": 1e-3, "ghz": 1.0}


def bits_per_second(value: object, where: str) -> int:
    number, unit = _split(value)
    found = _RATE_UNIT.fullmatch(unit)
    # B is bytes and b is bits, so GBPS could be either.
    if number and found and not (unit.isupper() and not found[4]):
        in_bytes = found[4].lower().startswith("y") if found[4] else found[3] == "B"
        scale: int = (1024 if found[2] else 1000) ** " kmgt".index(found[1].lower() or " ")
        bits = int(number * scale * (8 if in_bytes else 1))
        if 0 < bits < 2**63:
            return bits
    raise InputError(f"{where}: expected a rate such as 400Gbps (bits) or 50GB/s (bytes), found {value!r}")


def bytes_per_nanosecond(value: object, where: str) -> float:
    """The same number as GB/s."""
    return bits_per_second(value, where) / 8e9


def time_and_unit(value: object, where: str) -> tuple[Decimal, str]:
    number, unit = _split(value)
    unit = unit.lower().translate(_MICRO)
    if number == 0 and not unit:
        return Decimal(0), "ns"
    if number is None or unit not in _NANOSECONDS:
        raise InputError(f"{where}: expected a time with its unit, such as 20ns or 1.5us, found {value!r}")
    return number, unit


def nanoseconds(value: object, where: str) -> float:
    number, unit = time_and_unit(value, where)
    if (time := float(number) * _NANOSECONDS[unit]) > 1000 * _NANOSECONDS["s"]:
        raise InputError(f"{where}: {value} is more than 1,000 seconds; check the unit")
    return time


def gigahertz(value: object, where: str) -> float:
    number, unit = _split(value)
    if not number or unit.lower() not in _GIGAHERTZ:
        raise InputError(f"{where}: expected a frequency such as 1.85GHz, found {value!r}")
    return float(number) * _GIGAHERTZ[unit.lower()]


def _split(value: object) -> tuple[Decimal | None, str]:
    found = _QUANTITY.fullmatch(str(value).strip().replace("_", ""))
    return (Decimal(found[1]), found[2]) if found else (None, "")
