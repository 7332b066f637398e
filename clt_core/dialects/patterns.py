"""A selector's pattern: `*` is any text and `{a,b}` one of several. Options refer to those groups as `$1`, `$2` ..."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import Any

import attrs

_GROUP = re.compile(r"(\*|\{[^{}]*\})")


@attrs.frozen
class Capture:
    """An option whose value is the text that a group matched, or that text's entry in `spellings`."""

    group: int
    spellings: Mapping[str, Any]


def group_count(pattern: str) -> int:
    """Raises ValueError if the braces do not pair up."""
    parts = _GROUP.split(pattern)
    if any("{" in text or "}" in text for text in parts[::2]):
        raise ValueError("its braces do not pair up; write alternatives as {a,b}, without nesting")
    return len(parts) // 2


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    pieces = []
    for part in _GROUP.split(pattern):
        if part == "*":
            pieces.append("(.*)")
        elif part.startswith("{"):
            pieces.append(f"({'|'.join(map(re.escape, _alternatives(part)))})")
        else:
            pieces.append(re.escape(part))
    return re.compile("".join(pieces), re.DOTALL)


def alternatives(pattern: str, group: int) -> list[str]:
    """Of the group `{a,b}` with this number, from 1."""
    return _alternatives(_GROUP.findall(pattern)[group - 1])


def _alternatives(group: str) -> list[str]:
    return [word.strip() for word in group[1:-1].split(",")]


def match(pattern: str, name: str) -> re.Match[str] | None:
    # Most patterns fail on their first letters, and then need not be compiled.
    return _compiled(pattern).fullmatch(name) if name.startswith(_prefix(pattern)) else None


@functools.cache
def _prefix(pattern: str) -> str:
    return _GROUP.split(pattern, 1)[0]


def with_captures(options: Mapping[str, Any], found: re.Match[str]) -> dict[str, Any]:
    return {
        key: value.spellings.get(found[value.group], found[value.group]) if isinstance(value, Capture) else value
        for key, value in options.items()
    }


def sample_names(pattern: str) -> list[str]:
    """Names that match, which between them use every alternative of every group."""
    choices = [
        ["any"] if part == "*" else _alternatives(part) if part.startswith("{") else [part]
        for part in _GROUP.split(pattern)
    ]
    return ["".join(words[index % len(words)] for words in choices) for index in range(max(map(len, choices)))]
