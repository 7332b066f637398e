"""Keeps the instances of template kernels that host code launches.

Host functions are not compiled. One that launches a template shrinks to an outline with no parameters: the launch, as
the address of the instance, and the constants, aliases and `if constexpr` that decide its template arguments.
"""

from __future__ import annotations

from collections.abc import Sequence

from clt_ascendc.declarations import Declaration, declaration_at
from clt_ascendc.statements import Statement, statement_at
from clt_ascendc.tokens import Tokens

_CONSTANT_WORDS = frozenset(("constexpr", "const", "using", "typedef", "enum", "struct"))


def launch_outlines(tokens: Tokens, found: Sequence[Declaration]) -> dict[Declaration, str]:
    """The outline of each host function that leads to the launch of a template."""
    hosts = [each for each in found if each.kind == "function" and not each.is_device]
    kernels = {each.names[0] for each in found if each.is_kernel and each.is_template}
    launchers: set[str] = set()  # host templates, which launch nothing until they are instantiated
    while more := {
        each.names[0] for each in hosts if each.is_template and not each.words.isdisjoint(kernels | launchers)
    }.difference(launchers):
        launchers |= more
    outlines = {}
    for host in hosts:
        if host.words.isdisjoint(kernels | launchers):
            continue
        body = ";" if host.body is None else _Outline(tokens, kernels, launchers).of(host.body)
        if host.is_template or tokens.words[host.head] == "template":
            name_end = host.name_at + 1
            name_end = tokens.after_angles(name_end) if tokens.words[name_end] == "<" else name_end
            prefix = tokens.spelling(host.start, host.head) or "template"
            outlines[host] = f"{prefix} void {tokens.spelling(host.name_at, name_end)}() {body}"
        elif host.body is not None:
            outlines[host] = f"inline void clt_launches_{host.start}() {body}"
    return outlines


class _Outline:
    def __init__(self, tokens: Tokens, kernels: set[str], launchers: set[str]) -> None:
        self._tokens, self._kernels, self._launchers = tokens, kernels, launchers
        self._pieces: list[str | Declaration] = []
        self._needed: set[str] = set()

    def of(self, body: int) -> str:
        self._block("", statement_at(self._tokens, body).parts)
        kept = []
        for piece in reversed(self._pieces):  # a constant is declared before its uses
            if isinstance(piece, str):
                kept.append(piece)
            elif not self._needed.isdisjoint(piece.names):
                self._needed |= piece.words
                kept.append(self._tokens.spelling(piece.start, piece.end))
        return " ".join(reversed(kept))

    def _quote(self, start: int, end: int) -> str:
        self._needed.update(self._tokens.words[start:end])
        return self._tokens.spelling(start, end)

    def _statement(self, statement: Statement) -> None:
        """Only `if constexpr` keeps its condition: every other branch and loop is instantiated anyway."""
        start, end, parts = statement
        words = self._tokens.words
        if words[start : start + 2] == ["if", "constexpr"]:
            for opening, part in zip((self._quote(start, parts[0].start), "else"), parts):
                self._block(opening, [part])
        elif parts:
            self._block("", parts)
        else:
            self._simple(start, end)

    def _block(self, opening: str, parts: Sequence[Statement]) -> None:
        self._pieces.append(opening + "{")
        for part in parts:
            self._statement(part)
        self._pieces.append("}")

    def _simple(self, start: int, end: int) -> None:
        tokens, words = self._tokens, self._tokens.words
        named = [at for at in range(start, end) if words[at] in self._kernels or words[at] in self._launchers]
        for at in named:
            if words[at + 1] == "<":
                first = at
                while words[first - 1] == "::" and words[first - 2].isidentifier():
                    first -= 2
                self._pieces.append(f"(void)&{self._quote(first, tokens.after_angles(at + 1))};")
        if not named and words[start + (words[start] == "static")] in _CONSTANT_WORDS:
            self._pieces.append(declaration_at(tokens, start, end))
