"""Checks a file against its JSON Schema. Where the schema settles what a spelling means, the value is coerced."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from importlib import resources
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry, Resource

from clt_core.errors import InputError
from clt_core.support.yaml_input.file import KeyPath, YamlFile
from clt_core.support.yaml_input.spelling import brief, same_name, size_or_none, suggestion, truth_or_none

# The standard lets 4.0 pass for an integer; readers of the data should get a real int.
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int),
)
_TYPE_NAMES = {
    "object": "a mapping (key: value)",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "nothing",
}
_COERCING_PASSES = 4


def validate(file: YamlFile, schema: Mapping[str, Any]) -> None:
    validator = _Validator(schema, registry=Registry(retrieve=_sibling))  # type: ignore[call-arg]
    for passes_left in reversed(range(_COERCING_PASSES)):
        errors = [_most_telling(error) for error in validator.iter_errors(file)]
        if not errors:
            return
        if not passes_left or not sum(_coerce(file, error) for error in errors):
            # A misspelt key also shows as a missing one; the misspelling is the more useful report.
            first = min(errors, key=lambda e: (e.validator != "additionalProperties", file.line(_keys(e))))
            raise _explain(file, first)


@functools.cache
def _sibling(name: str) -> Resource[Any]:
    """A `$ref` to another file means one of CLT's own schemas; nothing is ever fetched."""
    file = resources.files("clt_core.schemas") / name.rpartition("/")[2]
    return Resource.from_contents(json.loads(file.read_bytes()))


def _keys(error: ValidationError) -> KeyPath:
    return tuple(error.absolute_path)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _most_telling(error: ValidationError) -> ValidationError:
    """Among alternatives, the complaint of the one whose type fits."""
    wrong_type = {e.relative_schema_path[0] for e in error.context or () if e.validator == "type" and not e.path}
    fitting = [e for e in error.context or () if e.relative_schema_path[0] not in wrong_type]
    if not fitting:
        return error
    return _most_telling(max(fitting, key=lambda e: (len(e.path), e.validator == "additionalProperties")))


def _wanted_types(error: ValidationError) -> list[str]:
    return [name for e in error.context or [error] if e.validator == "type" for name in _listed(e.validator_value)]


def _coerce(file: YamlFile, error: ValidationError) -> bool:
    keys = _keys(error)
    if not keys:
        return False
    for value in _readings(error, file.written(keys)):
        parent: Any = file
        for key in keys[:-1]:
            parent = parent[key]
        parent[keys[-1]] = value
        return True
    return False


def _readings(error: ValidationError, written: str) -> Iterator[Any]:
    value, wanted = error.instance, _wanted_types(error)
    if isinstance(value, str):
        if error.validator in ("enum", "const"):
            names = [name for name in _listed(error.validator_value) if isinstance(name, str)]
            if name := same_name(value, names):
                yield name
            elif (number := size_or_none(value)) is not None and number in _listed(error.validator_value):
                yield number
        if {"integer", "number"} & set(wanted) and (size := size_or_none(value)) is not None:
            yield size
        if "number" in wanted and re.fullmatch(r"[-+]?[0-9]+\.[0-9]+", value.strip()):
            yield float(value)
        if "boolean" in wanted and (truth := truth_or_none(value)) is not None:
            yield truth
    elif isinstance(value, float) and "integer" in wanted and value.is_integer() and abs(value) < 2**53:
        yield int(value)
    elif isinstance(value, int | float) and "string" in wanted:
        yield written
    elif isinstance(value, int) and "boolean" in wanted and value in (0, 1):
        yield bool(value)
    elif value is None and wanted in (["object"], ["array"]):
        yield {} if wanted == ["object"] else []


def _either(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} or {last}" if others else last


def _explain(file: YamlFile, error: ValidationError) -> InputError:
    keys, value = _keys(error), error.instance
    schema: Any = error.schema
    rule: Any = error.validator_value
    if error.validator == "additionalProperties" and isinstance(value, dict):
        valid, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        key = next(key for key in value if key not in valid and not any(re.search(p, key) for p in patterns))
        remedy = "put quotes around a value that holds a comma" if key.endswith(")") else suggestion(key, valid)
        return file.error((*keys, key), f"unknown key {brief(key)}; {remedy}")
    if error.validator == "required" and isinstance(value, dict):
        return file.error(keys, f"the key {next(key for key in rule if key not in value)!r} is missing; add it")
    if error.validator in ("enum", "const"):
        return file.error(keys, f"{brief(value)} is not allowed; {suggestion(str(value), map(str, _listed(rule)))}")
    if wanted := _wanted_types(error):
        return file.error(keys, f"expected {_either(_TYPE_NAMES[name] for name in wanted)}, found {brief(value)}")
    description = schema.get("description", "") if isinstance(schema, dict) else ""
    message = error.message.replace(repr(value), brief(value))[:300]
    return file.error(keys, f"{message}. {description}" if description else message)
