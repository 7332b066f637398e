"""Finds headers in a source tree of operators, whose kernels name them as the installed tree has them.

The source has `NAME/op_kernel/x.h`, and the build installs that as `NAME/x.h`, beside the other operators and the
folders that they share.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

MOST_LEVELS_UP = 4
_KERNEL_FOLDER = "op_kernel"
_NEIGHBOUR = re.compile(rf"(?:\.\./){{1,{MOST_LEVELS_UP}}}(\w+)/((?:[\w-]+/)*[\w.-]+)")


def kernel_folder(source: Path) -> Path | None:
    return next((folder for folder in Path(os.path.abspath(source)).parents if folder.name == _KERNEL_FOLDER), None)


def in_source_tree(kernels: Path, name: str) -> str | None:
    """The path from the kernel folder to a header such as `../NAME/x.h`, if just one file can be meant."""
    if not (parts := _NEIGHBOUR.fullmatch(name)):
        return None
    neighbour = kernels.parent.parent / parts[1]
    usual = neighbour / _KERNEL_FOLDER / parts[2]
    found = [usual] if usual.is_file() else list(neighbour.rglob(parts[2]))
    return os.path.relpath(found[0], kernels) if len(found) == 1 else None
