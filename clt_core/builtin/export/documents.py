"""The versioned JSON files of the exporters: a manifest, and sets of times."""

from __future__ import annotations

import json
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from clt_core.plugin import InputError

_VERSION = 1
_ROWS_CHECKED = 20


def encode(name: str, document: Mapping[str, Any]) -> str:
    """One key a line, and one row a line in a list of mappings."""
    lines = []
    for key, value in {"format": f"clt.{name}", "version": _VERSION, **document}.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            lines.append(f'"{key}": [\n' + ",\n".join(map(json.dumps, value)) + "\n]")
        else:
            lines.append(f'"{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def decode(path: Path, *names: str) -> dict[str, Any]:
    """Checks only the first rows of each list against the schema, which is slow; the caller checks what it uses."""
    import jsonschema

    try:
        document: dict[str, Any] = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, str(error)) from error
    name = next((name for name in names if isinstance(document, dict) and document.get("format") == f"clt.{name}"), "")
    if not name:
        raise damaged(path, f"its format is not clt.{names[0]}")
    if isinstance(version := document.get("version"), int) and version > _VERSION:
        raise InputError(f"{path}: clt.{name} has format version {version}, newer than {_VERSION}. Upgrade clt-core.")
    schema = json.loads((resources.files("clt_core.schemas") / f"{name}.schema.json").read_bytes())
    sample = {key: value[:_ROWS_CHECKED] if isinstance(value, list) else value for key, value in document.items()}
    for fault in jsonschema.Draft202012Validator(schema).iter_errors(sample):
        raise damaged(path, f"{fault.json_path}: {fault.message[:200]}")
    return document


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: is damaged, or CLT did not write it ({cause}). Remove it, and make it again.")
