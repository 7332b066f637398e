"""Internal: writing files so that an interruption leaves the old ones, and showing untrusted text."""

from __future__ import annotations

import os

from clt_core.errors import InputError


def printable(text: str) -> str:
    """`text` with control and direction characters spelt out, so that it cannot drive a terminal. Newlines stay."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() or character == "\n" else character.encode("unicode_escape").decode()
        for character in text
    )


def limit(variable: str, default: int) -> int:
    """A limit that the user can change through an environment variable."""
    given = os.environ.get(variable, "").strip()
    if not given:
        return default
    if not (given.isascii() and given.isdigit() and len(given) < 10 and int(given) > 0):
        raise InputError(f"{variable} must be a whole number from 1 to 999999999, not {given!r}")
    return int(given)
