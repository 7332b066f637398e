"""Splits preprocessed C++ into its declarations, and finds what each declares. It needs to know no type."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import attrs

from clt_ascendc.tokens import Tokens

# The preprocessor leaves these in place (`include/basic/language.h`).
DEVICE_WORDS = frozenset(
    ("__aicore__", "__global__", "__simd_vf__", "__simd_callee__", "__simt_vf__", "__simt_callee__")
)
_WITH_OPERAND = frozenset(
    ("__attribute__", "alignas", "decltype", "__typeof__", "noexcept", "__asm__", "asm", "throw", "__mix__")
)
_TYPE_KEYS = frozenset(("struct", "class", "union", "enum"))
_AFTER_A_NAME = frozenset(("=", ";", ",", "[", "{", "__attribute__"))

Kind = Literal["function", "type", "variable", "nameless"]


@attrs.define(eq=False)
class Declaration:
    """Tokens `start` to `end`. `head` is the first after any `template <...>`, and `body` the `{` of a definition."""

    start: int
    head: int
    scope: tuple[str, ...]
    end: int = 0
    body: int | None = None
    name_at: int = 0
    kind: Kind = "variable"
    names: list[str] = attrs.Factory(list)
    words: frozenset[str] = frozenset()

    @property
    def is_template(self) -> bool:
        return self.head != self.start

    @property
    def is_kernel(self) -> bool:
        return self.kind == "function" and "__global__" in self.words

    @property
    def is_device(self) -> bool:
        return not self.words.isdisjoint(DEVICE_WORDS)


def declarations(tokens: Tokens, start: int, end: int, scope: tuple[str, ...] = ()) -> Iterator[Declaration]:
    """Those of a file or of a class's body, with those inside namespaces and `extern "C"` blocks."""
    words, at = tokens.words, start
    while at < end:
        if words[at] in ("public", "private", "protected", ":", ";", "}"):
            at += 1
        elif (brace := _scope_brace(tokens, at)) is not None:
            named = [word for word in words[at:brace] if word.isidentifier()]
            inner = (*scope, *(word for word in named if word not in ("inline", "namespace", "extern")))
            at = tokens.after(brace)
            yield from declarations(tokens, brace + 1, at - 1, inner)
        else:
            found = declaration_at(tokens, at, end, scope)
            at = found.end
            yield found


def _scope_brace(tokens: Tokens, at: int) -> int | None:
    words = tokens.words
    if words[at] == "extern" and words[at + 1].startswith('"'):
        return at + 2 if words[at + 2] == "{" else None
    if words[at + (words[at] == "inline")] != "namespace":
        return None
    while words[at] not in ("{", ";", ""):
        at = tokens.after(at)
    return at if words[at] == "{" else None


def declaration_at(tokens: Tokens, start: int, end: int, scope: tuple[str, ...] = ()) -> Declaration:
    words, at = tokens.words, start
    while words[at] == "template" and words[at + 1] == "<":
        at = tokens.after_angles(at + 1)
    found = Declaration(start, at, scope)
    if words[at] == "static_assert" or words[at : at + 2] == ["using", "namespace"]:
        found.kind = "nameless"
    else:
        at = _read_declarators(tokens, found, end)
    if found.kind == "function":
        at = _read_function(tokens, found, at, end)
    else:
        while at < end and words[at] != ";":
            at = tokens.after(at)
        at += 1
    found.end = min(at, end)
    found.words = frozenset(words[start : found.end])
    return found


def _read_declarators(tokens: Tokens, found: Declaration, end: int) -> int:
    """Collects the names. Stops at the closing `;`, or at the parameters of a function."""
    words, at = tokens.words, found.head
    is_alias = words[at] in ("typedef", "using")
    while at < end and words[at] != ";":
        word, following = words[at], tokens.after(at)
        if word in _WITH_OPERAND and words[following] == "(":
            following = tokens.after(following)
        elif word in _TYPE_KEYS:
            following = _read_type(tokens, found, at)
        elif word == "=":
            while following < end and words[following] not in (",", ";"):
                is_angle = words[following] == "<" and words[following - 1].isidentifier()
                following = tokens.after_angles(following) if is_angle else tokens.after(following)
        elif word == "operator":
            found.kind, found.names, found.name_at = "function", [word], at
            return next((index for index in range(at + 2, end) if words[index] == "("), end)
        elif word == "(" and words[at + 1] in ("*", "&"):  # a pointer to a function or an array
            found.names += [name for name in words[at:following] if name.isidentifier()][-1:]
        elif word.isidentifier():
            if words[following] == "<":
                following = tokens.after_angles(following)
            if words[following] == "(" and words[following + 1] not in ("*", "&"):
                if not is_alias and not _is_literal(words[following + 1]):
                    found.kind, found.names, found.name_at = "function", [word], at
                    return following
                found.names.append(word)
            elif words[following] in _AFTER_A_NAME:
                found.names.append(word)
        at = following
    return at


def _is_literal(word: str) -> bool:
    return word[:1].isdigit() or word[:1] in "\"'-"


def _read_type(tokens: Tokens, found: Declaration, at: int) -> int:
    """Reads from `struct` or its kin to the end of the body, or of the name where there is no body."""
    words, name = tokens.words, None
    is_open_enum = words[at] == "enum" and words[at + 1] not in _TYPE_KEYS
    while words[at] in _TYPE_KEYS or words[at] in _WITH_OPERAND or words[at] in ("(", "["):
        at = tokens.after(at)
    while words[at].isidentifier() and (name is None or words[at - 1] == "::"):
        name, at = words[at], tokens.after_angles(at + 1) if words[at + 1] == "<" else at + 1
        at += words[at] == "::"
    if words[at] not in ("final", ":", "{", ";"):
        return at
    found.kind = "type"
    found.names += [name] if name else []
    while words[at] not in ("{", ";", ""):
        at = tokens.after(at)
    if words[at] != "{":
        return at
    found.body, end = at, tokens.after(at)
    if is_open_enum:
        found.names += [words[index + 1] for index in range(at, end - 2) if words[index] in ("{", ",")]
    return end


def _read_function(tokens: Tokens, found: Declaration, at: int, end: int) -> int:
    words = tokens.words
    while at < end and words[at] != ";":
        following = tokens.after(at)
        if words[at] == "{" and words[following] not in (",", "{", "catch"):  # else a member's initialiser
            found.body = at
            return following
        at = following
    return at + 1
