"""Writes an export that is a directory."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from clt_core.plugin import replace_directory


def write_folder(out: Path, owner: str, files: Mapping[str, bytes | str]) -> None:
    """Replaces what the exporter `owner` wrote there before, and nothing else."""
    with replace_directory(out, owner) as staging:
        for name, contents in files.items():
            (staging / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
