"""Numbers, rates and times as people write them, turned into the literals that ns-3 reads."""

from __future__ import annotations

import re
from decimal import Decimal

from clt_core.builtin.timing.units import bits_per_second, time_and_unit
from clt_core.plugin import InputError


def integer(value: object, where: str, low: int = 0, high: int = 2**31 - 1) -> int:
    text = str(value).strip().lower().replace("_", "")
    # A spreadsheet writes whole numbers as 3.0 or 3E+00.
    found = re.fullmatch(r"(0x[0-9a-f]{1,16})|\+?[0-9]{1,20}(\.0+|(\.[0-9]{1,20})?e\+?[0-9]{1,2})?", text)
    number = None if found is None else int(text, 16) if found[1] else Decimal(text)
    if number is None or not low <= number <= high or number != int(number):
        raise InputError(f"{where}: expected a whole number from {low} to {high}, found {value!r}")
    return int(number)


def rate(value: object, where: str) -> str:
    bits = bits_per_second(value, where)
    return f"{bits // 10**9}Gbps" if bits % 10**9 == 0 else f"{bits}bps"


def duration(value: object, where: str) -> str:
    try:
        number, unit = time_and_unit(value, where)
    except InputError as error:
        raise InputError(f"{error} (ns-3 would take a bare number for seconds)") from None
    return f"{number:f}{unit}"


def picoseconds(nanoseconds: float) -> str:
    return f"{round(nanoseconds * 1000)}ps"
