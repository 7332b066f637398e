"""The statements of a function's body, as a tree."""

from __future__ import annotations

from typing import NamedTuple

from clt_ascendc.tokens import Tokens

_WITH_CONDITION = ("if", "for", "while", "switch", "catch")


class Statement(NamedTuple):
    """Tokens `start` to `end`. The `parts` of a block are its statements, and those of an `if` its branches."""

    start: int
    end: int
    parts: tuple[Statement, ...] = ()


def statement_at(tokens: Tokens, start: int) -> Statement:
    """A `case` label counts as a statement of its own."""
    words, word = tokens.words, tokens.words[start]
    parts: list[Statement] = []
    if word == "{":
        end, at = tokens.after(start), start + 1
        while at < end - 1:
            parts.append(statement_at(tokens, at))
            at = parts[-1].end
    elif word in _WITH_CONDITION or word in ("do", "try"):
        condition = start + 1 + (words[start + 1] == "constexpr")
        parts.append(statement_at(tokens, tokens.after(condition) if word in _WITH_CONDITION else start + 1))
        end = parts[0].end
        if word == "if" and words[end] == "else":
            parts.append(statement_at(tokens, end + 1))
            end = parts[1].end
        elif word == "do":
            end = statement_at(tokens, end).end
    else:
        end = start
        while words[end] not in (":" if is_label(word) else ";", "}", ""):
            end = tokens.after(end)
        end = min(max(end + (words[end] != "}"), start + 1), tokens.count)
    return Statement(start, end, tuple(parts))


def is_label(word: str) -> bool:
    return word in ("case", "default")
