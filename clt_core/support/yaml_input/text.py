"""From a file's bytes to text, whatever editor saved it."""

from __future__ import annotations

import codecs
import os
import re
from pathlib import Path

from clt_core.errors import InputError
from clt_core.support.yaml_input.spelling import parse_size

UNDECODABLE = "\ufffd"
DEFAULT_LIMITS = {"CLT_MAX_YAML_BYTES": 1 << 20, "CLT_MAX_YAML_VALUES": 200_000, "CLT_MAX_YAML_DEPTH": 32}
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WIDE_SPACES = dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " ")
_SLASH_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)  # as editors allow in JSON
_INDENT = re.compile(r"^[ \t]+(?=[^\s#])", re.MULTILINE)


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


def decode(data: bytes, path: Path) -> str:
    """Bytes of a legacy encoding become UNDECODABLE, which is harmless in a comment and refused elsewhere."""
    text = data.decode(_encoding(data), "replace").rstrip("\0\x1a").lstrip("\ufeff")
    if "\0" in text:
        raise InputError(f"{path}: is a binary file; a YAML or JSON text file is needed here")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").translate(_WIDE_SPACES)
    if _SLASH_COMMENT.sub("", text).lstrip().startswith("{"):
        text = _SLASH_COMMENT.sub("", text)
    return _without_tabs(text, path)


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def _without_tabs(text: str, path: Path) -> str:
    """YAML forbids tabs in most places. They are accepted wherever their width cannot change the meaning."""
    if "\t" not in text:
        return text
    indents = list(_INDENT.finditer(text))
    tabbed = next((indent for indent in indents if "\t" in indent[0]), None)
    if tabbed and not text.lstrip().startswith("{") and any(indent[0][0] == " " for indent in indents):
        line = text.count("\n", 0, tabbed.start()) + 1
        raise InputError(f"{path}:{line}: is indented with a tab, and other lines with spaces; use spaces throughout")
    return _INDENT.sub(lambda indent: indent[0].replace("\t", "    "), text).replace("\t", " ")
