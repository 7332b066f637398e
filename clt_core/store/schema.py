"""Derives the JSON Schemas of a run's files from the IR classes. `python -m clt_core.store.schema` rewrites them."""

from __future__ import annotations

import json
import typing
from collections.abc import Mapping, Sequence
from importlib import resources
from typing import Any

import attrs

from clt_core.ir.diagnostic import SourceLine
from clt_core.ir.llvm_types import Type
from clt_core.ir.static_kernel import StaticKernelIR, Value
from clt_core.ir.table import Table
from clt_core.overview import OVERVIEW_FORMAT, OVERVIEW_VERSION, Overview
from clt_core.store.codec import RENAMED, field_types, is_union
from clt_core.store.documents import stored_fields
from clt_core.store.formats import FORMATS
from clt_core.support.files import LEDGER_FORMAT, LEDGER_VERSION, write_atomically

Schema = dict[str, Any]

_PLAIN: dict[Any, Schema] = {
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    bool: {"type": "boolean"},
    type(None): {"type": "null"},
    bytes: {"type": "string", "pattern": "^([0-9a-f]{2})*$"},
    object: {},
}
_IN_KERNEL: dict[Any, Schema] = {
    Type: {"type": "string", "description": "The `text` of an item of `types`."},
    SourceLine: {"type": "integer", "minimum": 0, "description": "An index into `source_lines`."},
}


@attrs.frozen
class _FileList:
    """The files in a folder that each command wrote, and may therefore replace."""

    owners: Mapping[str, tuple[str, ...]]


class _Builder:
    def __init__(self, special: Mapping[Any, Schema]) -> None:
        self._special = special
        self.definitions: dict[str, Schema] = {}

    def of(self, hint: Any) -> Schema:
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if hint in self._special:
            return self._special[hint]
        if attrs.has(hint) and origin is None:
            if hint.__name__ not in self.definitions:
                self.definitions[hint.__name__] = {}  # classes refer to each other in circles
                self.definitions[hint.__name__] = self.record(hint)
            return {"$ref": f"#/$defs/{hint.__name__}"}
        if origin is typing.Literal:
            return {"enum": list(arguments)}
        if is_union(hint):
            return {"anyOf": [self.of(each) for each in arguments]}
        if origin is Table:
            return self._table(arguments[0])
        if origin is Mapping:
            return {"type": "object", "additionalProperties": self.of(arguments[1])}
        if origin is Sequence or (origin is tuple and arguments[-1] is ...):
            return {"type": "array", "items": self.of(arguments[0])}
        if origin is tuple:
            return _fixed([self.of(each) for each in arguments])
        raise TypeError(f"no schema for {hint}")

    def record(self, cls: type) -> Schema:
        keys = RENAMED.get(cls, {})
        properties = {keys.get(name, name): self.of(hint) for name, hint in stored_fields(cls).items()}
        if cls is Value:
            properties["bits"] = {"anyOf": [_PLAIN[int], {"type": "string", "pattern": "^0x[0-9a-f]+$"}]}
        required = [keys.get(field.name, field.name) for field in attrs.fields(cls) if field.default is attrs.NOTHING]
        return _described(cls) | _object(properties, [key for key in required if key in properties])

    def _table(self, row_type: type) -> Schema:
        hints = field_types(row_type)
        row = _described(row_type) | _fixed([{"title": name} | self.of(hint) for name, hint in hints.items()])
        properties = {"count": _PLAIN[int], "fields": {"const": list(hints)}, "rows": {"type": "array", "items": row}}
        return _object(properties, list(properties))


def _described(cls: type) -> Schema:
    return {"description": " ".join(cls.__doc__.split())} if cls.__doc__ else {}


def _object(properties: Schema, required: list[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _fixed(items: list[Schema]) -> Schema:
    return {"type": "array", "prefixItems": items, "minItems": len(items), "items": False}


def _file_schema(id: str, version: int, holds: type) -> Schema:
    builder = _Builder(_PLAIN | _IN_KERNEL if holds is StaticKernelIR else _PLAIN)
    schema = builder.record(holds)
    added: Schema = {"format": {"const": id}, "version": {"const": version}}
    if holds is StaticKernelIR:
        added["types"] = {"type": "array", "items": builder.record(Type)}
        added["source_lines"] = {"type": "array", "items": builder.record(SourceLine)}
    schema["properties"] = added | schema["properties"]
    schema["required"] = [*added, *schema["required"]]
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"{id} version {version}"}
    return head | schema | {"$defs": builder.definitions}


def generated_schemas() -> dict[str, Schema]:
    """By file name."""
    formats = [(format.id, format.version, format.holds) for format in FORMATS]
    formats += [(LEDGER_FORMAT, LEDGER_VERSION, _FileList), (OVERVIEW_FORMAT, OVERVIEW_VERSION, Overview)]
    return {
        id.removeprefix("clt.") + ".schema.json": _file_schema(id, version, holds) for id, version, holds in formats
    }


if __name__ == "__main__":
    for name, generated in generated_schemas().items():
        write_atomically(str(resources.files("clt_core.schemas") / name), json.dumps(generated, indent=1) + "\n")
