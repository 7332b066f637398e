"""The text of a YAML or JSON file, with the white space that YAML forbids but editors and web pages bring in."""

from __future__ import annotations

import os
import re
from pathlib import Path

from clt_core.errors import InputError
from clt_core.support.yaml_input.spelling import parse_size

UNDECODABLE = "\ufffd"
DEFAULT_LIMITS = {"CLT_MAX_YAML_BYTES": 1 << 20, "CLT_MAX_YAML_VALUES": 200_000, "CLT_MAX_YAML_DEPTH": 32}
_QUOTED = r"""(?<![^\s\[{,:])(?:"(?:\\.|[^"\\\n])*"|'(?:''|[^'\n])*')"""
_ODD_SPACE = re.compile(rf"({_QUOTED})|[\t\u00a0\u2007\u2009\u202f\u3000]")
_SLASH_COMMENT = re.compile(r"^[^\S\n]*//.*", re.MULTILINE)  # as editors allow in JSON
_INDENT = re.compile(r"^[^\S\n]+(?=[^\s#])", re.MULTILINE)
_FENCE = re.compile(r"^ {0,3}(```|~~~)", re.MULTILINE)


def limit(variable: str) -> int:
    return parse_size(os.environ.get(variable, DEFAULT_LIMITS[variable]), variable)


def read_bytes(path: Path) -> bytes:
    most = limit("CLT_MAX_YAML_BYTES")
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}; check the path") from None
    if len(data) > most:
        raise InputError(f"{path}: is larger than {most} bytes; if that is meant, raise CLT_MAX_YAML_BYTES")
    return data


def as_yaml(text: str, path: Path) -> str:
    """Quoted values stay as they are, and so do the numbers of the lines."""
    text = text.rstrip("\0\x1a").lstrip("\ufeff")
    if "\0" in text:
        raise InputError(f"{path}: is a binary file; a YAML or JSON text file is needed here")
    if (uncommented := _SLASH_COMMENT.sub("", text)).lstrip().startswith("{"):
        text = uncommented
    else:
        _refuse_mixed_indents(text, path)
    text = _INDENT.sub(lambda indent: indent[0].replace("\t", "    "), text)
    return _ODD_SPACE.sub(lambda found: found[1] or " ", text)


def fence_line(text: str) -> int | None:
    """Where a Markdown code fence was pasted along with the file."""
    fence = _FENCE.search(text)
    return text.count("\n", 0, fence.start()) + 1 if fence else None


def _refuse_mixed_indents(text: str, path: Path) -> None:
    """Tabs are accepted wherever their width cannot change the meaning."""
    indents = list(_INDENT.finditer(text))
    tabbed = next((indent for indent in indents if "\t" in indent[0]), None)
    if tabbed and any(indent[0][0] != "\t" for indent in indents):
        line = text.count("\n", 0, tabbed.start()) + 1
        raise InputError(f"{path}:{line}: is indented with a tab, and other lines with spaces; use spaces throughout")
