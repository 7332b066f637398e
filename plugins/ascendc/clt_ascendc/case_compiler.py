"""Lets a case name an Ascend C file as its artifact."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clt_ascendc.chips import CHIPS
from clt_ascendc.compiler import compile_source
from clt_core.plugin import InputError

SUFFIXES = (".cpp", ".cc", ".cxx", ".cce", ".asc", ".h", ".hpp")
_KEYS = ("include", "define", "force_include", "optimize", "debug")


def compile_for_case(source: Path, dialect: str, options: Mapping[str, Any]) -> str:
    """Line tables are on unless `debug` is false, so that reports give source lines."""
    if unknown := [key for key in options if key not in _KEYS]:
        raise InputError(f"{source}: there is no compile option {unknown[0]!r}; choose from {', '.join(_KEYS)}")
    chips = [name for name in CHIPS if name in dialect]
    if len(chips) != 1:
        raise InputError(
            f"{source}: cannot tell which chip to compile for from dialect {dialect!r}; "
            f"name a dialect for {' or '.join(CHIPS)}, or build the IR with `clt compile --chip`"
        )
    debug = options.get("debug", True)
    if not isinstance(debug, bool):
        raise InputError(f"{source}: compile option `debug` is {debug!r}; write true or false")
    level = str(options.get("optimize", 2)).lstrip("-O")
    if not level.isdecimal():
        raise InputError(f"{source}: compile option `optimize` is {options['optimize']!r}; choose 0, 1, 2 or 3")
    return compile_source(
        source,
        chips[0],
        include=_words(source, options, "include"),
        define=_words(source, options, "define"),
        force_include=_words(source, options, "force_include"),
        optimize=int(level),
        debug=debug,
    )


def _words(source: Path, options: Mapping[str, Any], key: str) -> list[str]:
    given = options.get(key, ())
    if key == "define" and isinstance(given, Mapping):
        return [name if value is None else f"{name}={_spelling(value)}" for name, value in given.items()]
    items = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(item, str | Path) for item in items):
        raise InputError(f"{source}: compile option `{key}` is {given!r}; write a list of strings")
    return [str(item) for item in items]


def _spelling(value: object) -> str:
    return str(int(value)) if isinstance(value, bool) else str(value)
