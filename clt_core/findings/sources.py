"""Finds the source files that debug information names, which it does relative to wherever they were compiled."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from clt_core.errors import InputError
from clt_core.ir.diagnostic import SourceLine
from clt_core.support.text import read_text
from clt_core.support.yaml_input import read_yaml

# A module may name any file, and only source belongs in a report.
_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cce", ".asc", ".h", ".hh", ".hpp", ".inc", ".inl")
_MOST_FOLDERS = 3000


def source_folders(target: str, artifact: Path | None) -> list[Path]:
    """Those that the file names in a kernel's debug information may be relative to."""
    folders = [artifact.parent] if artifact else []
    if os.path.isfile(case := Path(target)):
        named = read_yaml(case, None).get("artifact")
        folders += [(case.parent / named).parent] if isinstance(named, str) else []
        folders.append(case.parent)
    return folders


class Sources:
    """Looks in `folders`, then in the current folder, and then for the one file of that name below it."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._folders = [*folders, Path()]
        self._lines: dict[str, list[str]] = {}

    @property
    def found_none(self) -> bool:
        """Text was asked for, and no file was there."""
        return bool(self._lines) and not any(self._lines.values())

    def path(self, name: str) -> Path | None:
        for folder in self._folders:
            if os.path.isfile(folder / name):
                return folder / name
        parts = tuple(part for part in PurePosixPath(name).parts if part != "..")
        matches = [path for path in self._below.get(PurePosixPath(name).name, ()) if path.parts[-len(parts) :] == parts]
        return matches[0] if len(matches) == 1 else None

    def text(self, line: SourceLine) -> str:
        """The line as the file has it now; empty if there is no such file."""
        if line.file not in self._lines:
            path = self.path(line.file) if line.file.lower().endswith(_SUFFIXES) else None
            try:
                self._lines[line.file] = read_text(path).split("\n") if path else []
            except InputError:
                self._lines[line.file] = []
        lines = self._lines[line.file]
        return lines[line.line - 1] if 0 < line.line <= len(lines) else ""

    @functools.cached_property
    def _below(self) -> dict[str, list[Path]]:
        """By name. Empty for a tree too large to walk, in which no match could be known to be the only one."""
        files: dict[str, list[Path]] = {}
        walk = os.walk(".")
        for folder, inner, names in islice(walk, _MOST_FOLDERS):
            inner[:] = [name for name in inner if not name.startswith(".")]
            for name in names:
                if name.lower().endswith(_SUFFIXES) and os.path.isfile(Path(folder, name)):
                    files.setdefault(name, []).append(Path(folder, name))
        return files if next(walk, None) is None else {}
