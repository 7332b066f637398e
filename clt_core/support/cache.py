"""Keeps derived data on disk, by a hash of its sources. It is only a short cut: any trouble is a miss."""

from __future__ import annotations

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

DIRECTORY_VARIABLE = "CLT_CACHE_DIR"
OFF_VARIABLE = "CLT_NO_CACHE"

_SUFFIX = ".entry"
_MOST_BYTES = 1 << 30


def enabled() -> bool:
    return os.environ.get(OFF_VARIABLE, "") in ("", "0")


def _folder() -> Path:
    return Path(os.environ.get(DIRECTORY_VARIABLE) or platformdirs.user_cache_dir("clt", appauthor=False)) / "entries"


def _seal(key: str, contents: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(contents)
    return digest.digest()


def cache_fetch(key: str) -> bytes | None:
    """What was kept under this key, which should be a hexadecimal hash of all that the contents depend on."""
    if enabled():
        with contextlib.suppress(OSError, RuntimeError), (_folder() / (key + _SUFFIX)).open("rb") as file:
            seal, contents = file.read(32), file.read()
            if seal == _seal(key, contents):
                with contextlib.suppress(OSError):
                    os.utime(file.name)
                return contents
    return None


def cache_keep(key: str, contents: bytes) -> None:
    if not enabled():
        return
    with contextlib.suppress(OSError, RuntimeError):
        folder = _folder()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(_SUFFIX, "partial-", folder)
        try:
            with open(descriptor, "wb") as file:
                file.write(_seal(key, contents))
                file.write(contents)
            os.replace(temporary, folder / (key + _SUFFIX))
        finally:
            Path(temporary).unlink(missing_ok=True)
        # Listing the folder costs more than a small entry is worth, so only one in sixteen of those pays for it.
        if len(contents) > 1 << 20 or key[0] == "0":
            _evict(folder)


def _evict(folder: Path) -> None:
    entries = [(entry.stat(), entry.path) for entry in os.scandir(folder) if entry.name.endswith(_SUFFIX)]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > _MOST_BYTES:
            os.unlink(path)
