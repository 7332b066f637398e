"""The metadata that matters: source lines, loop tags and named lists. Nodes are read only when asked for."""

from __future__ import annotations

import re
from functools import cached_property

from clt_core.ir.diagnostic import SourceLine
from clt_core.llvm.tokens import string_of, tokenize

_NODE = re.compile(r"^(![^ ]+) = (?:distinct )?(.*)", re.MULTILINE)
_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,)]*)')
_REFERENCE = re.compile(r"!\d+")


class Metadata:
    """Nodes are named as in the text: `!7`, `!llvm.ident`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._sources: dict[str, tuple[SourceLine, ...]] = {}
        self._scopes: dict[str, tuple[str, str]] = {}

    @cached_property
    def _nodes(self) -> dict[str, str]:
        return dict(_NODE.findall(self._text))

    def _fields(self, node: str) -> dict[str, str]:
        return dict(_FIELD.findall(self._nodes.get(node, "")))

    def tuple_tokens(self, node: str) -> list[str]:
        """The tokens inside `!{...}`, in order; none for a node of another kind."""
        text = self._nodes.get(node, "")
        return tokenize(text[2:-1])[:0:-1] if text.startswith("!{") else []

    def strings(self, node: str) -> tuple[str, ...]:
        """The strings in a tuple and in the tuples that it lists."""
        found = []
        for token in self.tuple_tokens(node):
            inner = self.tuple_tokens(token) if token != node and _REFERENCE.fullmatch(token) else [token]
            found += [string_of(item) for item in inner if item.startswith('!"')]
        return tuple(dict.fromkeys(found))

    def source(self, location: str) -> tuple[SourceLine, ...]:
        """A location and those that it was inlined at, innermost first."""
        pending: dict[str, SourceLine] = {}
        node = location
        while node and node not in self._sources and node not in pending:
            fields = self._fields(node)
            if "scope" not in fields:
                break
            file, function = self._scope(fields["scope"])
            pending[node] = SourceLine(file, int(fields.get("line", 0)), int(fields.get("column", 0)), function)
            node = fields.get("inlinedAt", "")
        chain = self._sources.get(node, ())
        for node, line in reversed(pending.items()):
            chain = self._sources[node] = (line, *chain)
        return chain

    def _scope(self, scope: str) -> tuple[str, str]:
        """The file of the innermost scope that has one, and the name of the function around it."""
        if scope not in self._scopes:
            file, function, node, seen = "", '""', scope, set()
            while node and node not in seen:
                seen.add(node)
                fields = self._fields(node)
                file = file or self._fields(fields.get("file", "")).get("filename", "")
                if self._nodes.get(node, "").startswith("!DISubprogram"):
                    function = fields.get("name") or fields.get("linkageName", function)
                    break
                node = fields.get("scope", "")
            self._scopes[scope] = string_of(file or '""'), string_of(function)
        return self._scopes[scope]
