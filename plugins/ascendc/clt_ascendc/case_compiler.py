"""Lets a case name an Ascend C file as its artifact."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clt_core.plugin import InputError

SUFFIXES = (".cpp", ".cc", ".cxx", ".cce", ".asc", ".h", ".hpp")
OWN_OPTIONS = {"tiling_key": str, "hccl_groups": str, "auto_sync": bool}
_KEYS = ("include", "define", "force_include", "optimize", "debug", *OWN_OPTIONS)


def compile_for_case(source: Path, dialect: str, options: Mapping[str, Any]) -> str:
    """Line tables are on unless `debug` is false, so that reports give source lines."""
    # Every command loads this module, and few of them compile.
    from clt_ascendc.chips import CHIPS
    from clt_ascendc.compiler import compile_source
    from clt_ascendc.entries import with_source_names

    if unknown := [key for key in options if key not in (*_KEYS, "entries")]:
        raise InputError(f"{source}: there is no compile option {unknown[0]!r}; choose from {', '.join(_KEYS)}")
    chips = [name for name in CHIPS if name in dialect]
    if len(chips) != 1:
        raise InputError(
            f"{source}: cannot tell which chip to compile for from dialect {dialect!r}; "
            f"name a dialect for {' or '.join(CHIPS)}, or build the IR with `clt compile --chip`"
        )
    level = str(options.get("optimize", 2)).lstrip("-O")
    if not level.isdecimal():
        raise InputError(f"{source}: compile option `optimize` is {options['optimize']!r}; choose 0, 1, 2 or 3")
    entries = _words(source, options, "entries")
    module = compile_source(
        source,
        chips[0],
        include=_words(source, options, "include"),
        define=_words(source, options, "define"),
        force_include=_words(source, options, "force_include"),
        optimize=int(level),
        debug=_flag(source, options, "debug") is not False,
        entries=entries,
        tiling_key=_number(source, options, "tiling_key"),
        hccl_groups=_number(source, options, "hccl_groups"),
        auto_sync=_flag(source, options, "auto_sync"),
    )
    return with_source_names(module, entries)


def _flag(source: Path, options: Mapping[str, Any], key: str) -> bool | None:
    given = options.get(key)
    if given is None or isinstance(given, bool):
        return given
    raise InputError(f"{source}: compile option `{key}` is {given!r}; write true or false")


def _number(source: Path, options: Mapping[str, Any], key: str) -> int | None:
    try:
        return int(str(options[key]), 0) if key in options else None
    except ValueError:
        raise InputError(f"{source}: compile option `{key}` is {options[key]!r}; write a whole number") from None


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
