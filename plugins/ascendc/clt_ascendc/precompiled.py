"""Keeps CLT's headers in precompiled form, since parsing them is most of the work for a small kernel."""

from __future__ import annotations

import hashlib
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from clt_ascendc.clang import Clang, Output
from clt_ascendc.tokens import passages
from clt_core.plugin import cache_fetch, cache_keep

_WORTHWHILE = 100_000  # characters of headers
_CANNOT_LOAD = re.compile(r"error: .*(?:PCH|AST file|precompiled)")


def compile_text(clang: Clang, language: Sequence[str], folders: Sequence[str], text: str, headers: str) -> Output:
    """The IR of preprocessed text, in which the files under `headers` are CLT's.

    `language` has the flags that decide how the headers are read, and `folders` those that only name files.
    """
    flags = [*language, *folders, "-S", "-emit-llvm", "-o", "-"]
    start, rest = _split(text, headers)
    if len(start) >= _WORTHWHILE:
        with tempfile.TemporaryDirectory(prefix="clt-") as folder:
            file = Path(folder, "api.pch")
            if _precompile(clang, language, start, file):
                result = clang.run([*flags, "-Xclang", "-include-pch", "-Xclang", str(file), "-x", "c++", "-"], rest)
                if result.ok or not _CANNOT_LOAD.search(result.messages):
                    return result
    return clang.run([*flags, "-x", "c++", "-"], text)


def _split(text: str, headers: str) -> tuple[str, str]:
    """CLT's headers up to the user's first token, and the text without them. The first names no file of the user.

    Both begin with the macros that precede the first line marker.
    """
    macros = text[: text.index("\n# 1 ") + 1]
    start, markers = [macros], [macros]
    for passage in passages(text):
        code = text[passage.start : passage.end]
        if passage.file.startswith(headers):
            start.append(passage.marker.rpartition('"')[0] + f'"\n{code}')
        elif code.strip():
            return "".join(start), "".join([*markers, passage.marker, text[passage.start :]])
        markers.append(passage.marker)
    return "", text


def _precompile(clang: Clang, flags: Sequence[str], text: str, file: Path) -> bool:
    key = hashlib.sha256(repr(("pch", clang, flags, text)).encode(errors="replace")).hexdigest()
    if kept := cache_fetch(key):
        file.write_bytes(kept)
    elif clang.run([*flags, "-x", "c++-header", "-", "-o", str(file)], text).ok:
        cache_keep(key, file.read_bytes())
    return file.is_file()
