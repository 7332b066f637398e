"""Numbers, truth values and names as people type them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable

from clt_core.errors import InputError

_DIGITS = r"[0-9](?:_?[0-9]){0,39}"
WITH_UNIT = rf"({_DIGITS})(?:\.([0-9]{{1,20}}))?\s*(?:([kmgt])(?:i?b|i)?|b|bytes?)"
_WITH_UNIT = re.compile(WITH_UNIT, re.IGNORECASE | re.ASCII)
_INTEGER = re.compile(
    rf"[-+]?(?:{_DIGITS}|0[xX](?:_?[0-9a-fA-F]){{1,40}}|0[oO](?:_?[0-7]){{1,50}}|0[bB](?:_?[01]){{1,128}})"
)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHOWN_CHOICES = 24


def integer_or_none(text: str) -> int | None:
    if not _INTEGER.fullmatch(text):
        return None
    return int(text, 0 if text.lstrip("+-")[1:2].isalpha() else 10)


def size_or_none(text: str) -> int | None:
    text = " ".join(text.split())
    found = _WITH_UNIT.fullmatch(text)
    if not found:
        return integer_or_none(text)
    whole, fraction, unit = found.groups("")
    scale = 1024 ** ("kmgt".index(unit.lower()) + 1) if unit else 1
    size, rest = divmod(int(whole + fraction) * scale, 10 ** len(fraction))
    return None if rest else int(size)


def parse_size(value: int | str, what: str = "size") -> int:
    """A count of bytes such as 4096, 0x1000, 4_096, 4k, 4 KiB or 1.5M. Every unit is a power of 1024."""
    size = size_or_none(value) if isinstance(value, str) else value
    if not isinstance(size, int) or isinstance(size, bool) or size < 0:
        raise InputError(f"{what}: {brief(value)} is not a whole number of bytes; write it like 4096, 0x1000 or 4KiB")
    return size


def truth_or_none(text: str) -> bool | None:
    return _TRUTH.get(text.strip().lower())


def same_name(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` spells, whatever its letter case."""
    names = list(names)
    if word in names:
        return word
    return next((name for name in names if name.casefold() == word.strip().casefold()), None)


def nearest(word: str, names: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in names}
    close = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def suggestion(word: str, names: Iterable[str]) -> str:
    """The end of a message about a name that is not one of `names`."""
    names = list(names)
    if close := nearest(word, names):
        return f"did you mean {close!r}?"
    if not names:
        return "there are none here"
    return f"use one of {', '.join(names[:_SHOWN_CHOICES])}" + (", ..." if len(names) > _SHOWN_CHOICES else "")


def brief(value: object) -> str:
    """A value from a file, short and safe to print."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None:
        return "nothing"
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 80 else text[:77] + "..."
