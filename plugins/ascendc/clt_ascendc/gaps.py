"""Lets a file compile although it names parts of the documented API that CLT lacks.

The statement that names one becomes a stop that reports the name. What follows it in its block cannot be reached, and
goes too, with the uses of whatever the statement declared.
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
    """The statements that have been replaced so far."""

    def __init__(self, tokens: Tokens, found: Sequence[Declaration]) -> None:
        self._tokens, self._found = tokens, found
        self._stops: dict[int, tuple[int, str]] = {}  # by their first token: their end, and the name
        for each in found:
            if each.is_kernel and each.body is not None and _needs_cube_cores(tokens.words[each.start : each.body]):
                self._stops[each.body + 1] = each.end - 1, "a kernel with cube cores"

    def close(self, errors: Iterable[Error]) -> bool:
        """Replaces the statements at those errors that are about a gap. Returns whether there was a new one."""
        before = len(self._stops)
        for error in errors:
            name = error.unknown_name
            if name in _documented_names() and not self._is_declared(name):
                for at in self._tokens.find(name, error.file, error.line):
                    if (body := self._body_around(at, self._found)) is not None:
                        start, end = self._unreachable_from(at, statement_at(self._tokens, body))
                        self._stops.setdefault(start, (end, name))
        return len(self._stops) > before

    def _is_declared(self, name: str) -> bool:
        """Then the error is the author's: a namespace is missing, or the declaration comes too late."""
        return self._tokens.is_ours(name) or any(name in each.names for each in self._found)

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

    def warnings(self) -> Iterator[str]:
        first: dict[str, int] = {}
        for start, (_, name) in sorted(self._stops.items()):
            first.setdefault(name, start)
        for name, start in first.items():
            file, line = self._tokens.place(start)
            yield f"{file}:{line}: warning: CLT does not implement {name}, so a kernel that gets here stops"
