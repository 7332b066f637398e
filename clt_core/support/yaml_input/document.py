"""Reads a file, checks it against its schema, and keeps the result in the cache."""

from __future__ import annotations

import functools
import hashlib
import json
import re
from importlib import resources
from pathlib import Path
from typing import Any

from clt_core.errors import InputError
from clt_core.support import cache
from clt_core.support.text import as_text
from clt_core.support.yaml_input.file import YamlFile
from clt_core.support.yaml_input.spelling import brief, integer_or_none
from clt_core.support.yaml_input.text import DEFAULT_LIMITS, as_yaml, limit, read_bytes

_SIBLING_REFERENCE = rb'"\$ref": *"([\w-]+)\.schema\.json'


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
