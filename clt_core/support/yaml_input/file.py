"""A file's data, and errors that point into it."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clt_core.errors import InputError
from clt_core.support.yaml_input.spelling import brief

if TYPE_CHECKING:
    from clt_core.support.yaml_input.tree import Node

KeyPath = Sequence[str | int]


class YamlFile(dict[str, Any]):
    """A file's top-level mapping, as JSON data: every key is text. It knows the line of each value."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self._text = text

    @functools.cached_property
    def _root(self) -> Node:
        from clt_core.support.yaml_input.tree import parse

        return parse(self._text, self.path)

    def _node(self, keys: KeyPath) -> Node:
        node = self._root
        for key in keys:
            child = node.children.get(key) or node.children.get(str(key))
            if child is None:
                break
            node = child
        return node

    def line(self, keys: KeyPath) -> int:
        """The line of the value at these keys and list indexes, or of its nearest parent that exists."""
        return self._node(keys).line

    def written(self, keys: KeyPath) -> str:
        """A scalar as the file spells it."""
        return self._node(keys).text

    def error(self, keys: KeyPath, message: str) -> InputError:
        """An error, for the caller to raise, that reads `file:line: a.b[2]: message`."""
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{_shown(key)}" for key in keys).removeprefix(".")
        return InputError(f"{self.path}:{self.line(keys)}: {place + ': ' if place else ''}{message}")


def _shown(key: str) -> str:
    return key if key.isprintable() and len(key) <= 80 else brief(key)
