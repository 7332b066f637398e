"""Keeps clang's recent results, so that running a source file again does not compile it again."""

from __future__ import annotations

import contextlib
import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Sequence
from pathlib import Path

from clt_ascendc.clang import Clang, Output
from clt_ascendc.writing import replace_file

_KEPT = 64


def run_cached(clang: Clang, arguments: Sequence[str]) -> Output:
    """The key covers the compiler, the arguments and the exact text of every file that the source includes."""
    folder = _folder()
    if folder is None or not (expanded := clang.run([*arguments, "-E", "-frewrite-includes"])).ok:
        return clang.run(arguments)
    key = json.dumps([clang.command, clang.version, arguments, expanded.text])
    entry = folder / f"{hashlib.sha256(key.encode()).hexdigest()}.gz"
    # A cache that is missing, damaged or read-only only costs time.
    with contextlib.suppress(OSError, ValueError, EOFError, zlib.error):
        text, messages = json.loads(gzip.decompress(entry.read_bytes()))
        entry.touch()
        return Output(True, text, messages)
    result = clang.run(arguments)
    if result.ok:
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(entry, gzip.compress(json.dumps([result.text, result.messages]).encode(), 1))
            for stale in sorted(folder.glob("*.gz"), key=os.path.getmtime)[:-_KEPT]:
                stale.unlink()
    return result


def _folder() -> Path | None:
    """Follows the variables that govern the core's cache."""
    if os.environ.get("CLT_NO_CACHE", "") not in ("", "0"):
        return None
    if chosen := os.environ.get("CLT_CACHE_DIR"):
        return Path(chosen) / "ascendc"
    base = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return base / "clt" / "ascendc" if base.is_absolute() else None
