"""Tokens of the text that LLVM prints. A statement is a reversed list: `pop()` takes a token and `[-1]` peeks."""

from __future__ import annotations

import re

from clt_core.support.files import printable

Tokens = list[str]
END = ""
NAME = r'(?:[-\w.$]+|"[^"]*")'

_TOKEN = re.compile(r'[%@!$c]?"[^"]*"|[%@!#]?[-+\w.$\\]+|;.*|\S')
_ESCAPE = re.compile(rb"\\(\\|[0-9A-Fa-f]{2})")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class Malformed(Exception):
    """The text is not what the parser expects, or is past one of its limits."""


def tokenize(statement: str) -> Tokens:
    tokens: Tokens = _TOKEN.findall(statement)
    tokens.append(END)
    tokens.reverse()
    return tokens


def expect(tokens: Tokens, wanted: str) -> None:
    found = tokens.pop()
    if found != wanted:
        raise Malformed(f"expected {wanted!r}, found {found!r}")


def accept(tokens: Tokens, wanted: str) -> bool:
    if tokens[-1] == wanted:
        tokens.pop()
        return True
    return False


def take_group(tokens: Tokens) -> list[str]:
    """Takes a bracket and everything up to its partner; returns what lay between them."""
    opener = tokens.pop()
    closer, depth = _CLOSERS[opener], 1
    inside: list[str] = []
    while True:
        token = tokens.pop()
        depth += (token == opener) - (token == closer)
        if not depth:
            return inside
        inside.append(token)


def take_address_space(tokens: Tokens) -> int:
    """The number in `addrspace(N)` if that comes next, else 0."""
    return int(take_group(tokens)[0]) if accept(tokens, "addrspace") else 0


def unescape(quoted: str) -> bytes:
    """The bytes of a quoted token, whatever its sigil."""
    inside = quoted[quoted.index('"') + 1 : -1].encode()
    return _ESCAPE.sub(lambda found: b"\\" if found[1] == b"\\" else bytes((int(found[1], 16),)), inside)


def string_of(quoted: str) -> str:
    """A quoted token as one line of text that is safe to show."""
    return printable(unescape(quoted).decode(errors="backslashreplace")).replace("\n", "\\n")


def name_of(spelling: str) -> str:
    """A name, given without its sigil. Different names stay different, and none holds a control character.

    So a name that is not printable keeps LLVM's escapes, and `%"5"` becomes `\\35`, since `%5` is another value.
    """
    if spelling[0] != '"':
        return spelling
    inside = spelling[1:-1]
    if inside.isdigit():
        return f"\\{ord(inside[0]):02X}{inside[1:]}"
    if "\\" not in inside:
        return inside
    name = unescape(spelling).decode(errors="surrogateescape")
    return name if name.isprintable() and "\\" not in name else inside
