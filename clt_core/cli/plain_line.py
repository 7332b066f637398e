"""Reads a plain command line without typer's parser, whose type checks take longer to import than a small run takes.

Anything unusual, and so every mistake, is left to typer.
"""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from typer.models import ArgumentInfo

_CONVERTERS: dict[object, type] = {
    **{hint: kind for kind in (str, int, Path) for hint in (kind, kind | None)},
    **{list[kind] | None: kind for kind in (str, Path)},  # type: ignore[valid-type]
}
_COUNT = re.compile(r"[1-9][0-9]{0,8}|0")


def plain_arguments(command: Callable[..., Any], words: Sequence[str]) -> dict[str, Any] | None:
    """The command's arguments, if the words are just its target and `--option value` or `--switch`."""
    hints, arguments = {}, {}
    options: dict[str, str] = {}
    positional: list[str] = []
    for name, parameter in inspect.signature(command, eval_str=True).parameters.items():
        hints[name], info = typing.get_args(parameter.annotation)
        if isinstance(info, ArgumentInfo):
            positional.append(name)
            continue
        arguments[name] = parameter.default
        if info.callback is info.max is None and not info.min:
            options[info.default if isinstance(info.default, str) else "--" + name.replace("_", "-")] = name
    remaining = iter(words)
    for word in remaining:
        if word in options and hints[options[word]] is bool:
            arguments[options[word]] = True
            continue
        if word not in options and not positional:
            return None
        name, text = (options[word], next(remaining, "")) if word in options else (positional.pop(0), word)
        kind = _CONVERTERS.get(hints[name])
        if kind is None or not text or text[0] == "-" or (kind is int and not _COUNT.fullmatch(text)):
            return None
        is_list = hints[name] not in (kind, kind | None)
        arguments[name] = [*(arguments[name] or ()), kind(text)] if is_list else kind(text)
    return None if positional else arguments
