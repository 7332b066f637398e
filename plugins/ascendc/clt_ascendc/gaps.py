"""Lets a file compile although it names parts of the documented API that CLT lacks.

The statement that names one becomes a stop that reports the name. What follows it in its block cannot be reached, and
goes too, with the uses of whatever the statement declared. A declaration that names one outside a function's body, such
as a class with a member of a missing type, goes whole, and what it declared is then missing in the same way.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from clt_ascendc.declarations import Declaration, declarations
from clt_ascendc.messages import Error
from clt_ascendc.statements import Statement, is_label, statement_at
from clt_ascendc.tokens import Tokens


@functools.cache
def _documented_names() -> frozenset[str]:
    lines = Path(__file__).with_name("api_names.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(name for line in lines if not line.startswith("#") for name in line.split())


def _needs_cube_cores(head: Sequence[str]) -> bool:
    """`__mix__(cube, vector)` and the attribute `core_ratio` give the cores of a block."""
    cubes = [head[at + 2] for at, word in enumerate(head[:-2]) if word in ("__mix__", "core_ratio")]
    return "__cube__" in head or any(count != "0" for count in cubes)


class Gaps:
    """The statements and declarations that have been replaced so far."""

    def __init__(self, tokens: Tokens, found: Sequence[Declaration]) -> None:
        self._tokens, self._found = tokens, found
        self._stops: dict[int, tuple[int, str]] = {}  # by their first token: their end, and the name
        self._dropped: set[Declaration] = set()
        self._causes: dict[str, str] = {}  # for each name that those declared, the part of the API that is missing
        for each in found:
            if each.is_kernel and each.body is not None and _needs_cube_cores(tokens.words[each.start : each.body]):
                self._stops[each.body + 1] = each.end - 1, "a kernel with cube cores"

    def close(self, errors: Iterable[Error]) -> bool:
        """Replaces the code at those errors that are about a gap. Returns whether there was a new one."""
        before = len(self._stops), len(self._dropped)
        for error in errors:
            if (cause := self._cause(error)) is None:
                continue
            for at in self._tokens.find(error.unknown_name, error.file, error.line):
                if (body := self._body_around(at, self._found)) is None:
                    self._drop(at, cause)
                else:
                    start, end = self._unreachable_from(at, statement_at(self._tokens, body))
                    self._stops.setdefault(start, (end, cause))
        return (len(self._stops), len(self._dropped)) != before

    def _cause(self, error: Error) -> str | None:
        name = error.unknown_name
        if name in self._causes:
            return self._causes[name]
        return name if error.may_be_api and name in _documented_names() and not self._is_declared(name) else None

    def _is_declared(self, name: str) -> bool:
        """Then the error is the author's: a namespace is missing, or the declaration comes too late."""
        return self._tokens.is_ours(name) or any(
            name in each.names and not self._is_qualified(each, name) for each in self._found
        )

    def _is_qualified(self, each: Declaration, name: str) -> bool:
        """Whether it only refers to what another scope declares, as `using A::b;` and `void A::b() {}` do."""
        words = self._tokens.words
        at = each.name_at if each.kind == "function" else words.index(name, each.head, each.end)
        return words[at - 1] in ("::", "~")

    def _drop(self, at: int, cause: str) -> None:
        """All declarations of a name go together, or another would take this one's place unseen."""
        for each in self._found:
            if each.start <= at < each.end:
                names = {name for name in each.names if not self._is_qualified(each, name)}
                namesakes = [other for other in self._found if other is each or not names.isdisjoint(other.names)]
                if not any(other.is_kernel for other in namesakes) and not any(map(self._tokens.is_ours, names)):
                    self._dropped.update(namesakes)
                    self._causes.update(dict.fromkeys(names, cause))

    def _body_around(self, at: int, found: Iterable[Declaration]) -> int | None:
        for each in found:
            if each.body is not None and each.body < at < each.end:
                if each.kind == "function":
                    return each.body
                return self._body_around(at, declarations(self._tokens, each.body + 1, each.end))
        return None

    def _unreachable_from(self, at: int, outer: Statement) -> tuple[int, int]:
        words = self._tokens.words
        index, inner = next((index, part) for index, part in enumerate(outer.parts) if part.start <= at < part.end)
        if any(part.start <= at < part.end for part in inner.parts):
            return self._unreachable_from(at, inner)
        if words[outer.start] != "{":
            return inner.start, inner.end
        labels = (part.start for part in outer.parts[index + 1 :] if is_label(words[part.start]))
        return inner.start, next(labels, outer.end - 1)

    def edits(self) -> Iterator[tuple[int, int, str]]:
        for start, (end, name) in self._stops.items():
            yield start, end, f'::AscendC::Detail::Unsupported("{name}");'
        for each in self._dropped:
            yield each.start, each.end, ""

    def warnings(self) -> Iterator[str]:
        first: dict[str, int] = {}
        for start, (_, name) in sorted(self._stops.items()):
            first.setdefault(name, start)
        for name, start in first.items():
            file, line = self._tokens.place(start)
            yield f"{file}:{line}: warning: CLT does not implement {name}, so a kernel that gets here stops"
