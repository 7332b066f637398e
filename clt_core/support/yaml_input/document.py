"""A file's data, and errors that point into it."""

from __future__ import annotations

import functools
import hashlib
import json
import re
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clt_core.errors import InputError
from clt_core.support import cache
from clt_core.support.text import as_text
from clt_core.support.yaml_input.spelling import brief, integer_or_none
from clt_core.support.yaml_input.text import DEFAULT_LIMITS, as_yaml, limit, read_bytes

if TYPE_CHECKING:
    from clt_core.support.yaml_input.tree import Node

KeyPath = Sequence[str | int]
_SIBLING_REFERENCE = rb'"\$ref": *"([\w-]+)\.schema\.json'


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


def read_yaml(path: str | Path, schema_name: str | Path | None) -> YamlFile:
    """Read a YAML or JSON mapping and check it against a schema: one of CLT's by name, or a plugin's by `Path`.

    Where the schema asks for it, `4 KiB` becomes a number, `yes` true, and a name takes the letter case of its `enum`.
    A `version` above the schema's `maximum` or `const` is refused as newer.
    """
    path = Path(path)
    data = read_bytes(path)
    schema = _schema_bytes(schema_name)
    file = YamlFile(path, as_yaml(as_text(data), path))
    key = _cache_key(data, schema)
    if (cached := cache.cache_fetch(key)) is not None:
        file.update(json.loads(cached))
        return file
    value = file._root.value
    if not isinstance(value, dict):
        found = "it is empty" if value is None else f"it holds {brief(value)}"
        raise InputError(f"{path}:{file.line(())}: expected lines of the form `key: value`, but {found}")
    file.update(json.loads(json.dumps(value)))  # a copy in which aliases share nothing
    if schema:
        from clt_core.support.yaml_input.validation import validate

        rules = json.loads(schema)
        _refuse_newer(file, rules)
        validate(file, rules)
    cache.cache_keep(key, json.dumps(file).encode())
    return file


@functools.cache
def _schema_bytes(name: str | Path | None) -> bytes:
    if name is None:
        return b""
    return (
        name if isinstance(name, Path) else resources.files("clt_core.schemas") / f"{name}.schema.json"
    ).read_bytes()


def _refuse_newer(file: YamlFile, schema: dict[str, Any]) -> None:
    rule = schema.get("properties", {}).get("version", {})
    newest = rule.get("maximum", rule.get("const"))
    version = integer_or_none(str(file.get("version")))
    if isinstance(newest, int) and version is not None and version > newest:
        kind = schema.get("title", "file")
        raise file.error(
            ["version"], f"this {kind} has format version {version}, newer than {newest}; upgrade clt-core"
        )


def _cache_key(data: bytes, schema: bytes) -> str:
    """Of all that a file's checked data depends on. A hit spares importing the YAML parser and the validator."""
    referred = [_schema_bytes(name.decode()) for name in sorted(set(re.findall(_SIBLING_REFERENCE, schema)))]
    limits = repr([limit(variable) for variable in DEFAULT_LIMITS]).encode()
    parts = (_reader_source(), limits, schema, *referred, data)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


@functools.cache
def _reader_source() -> bytes:
    return b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
