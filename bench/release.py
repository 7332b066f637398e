"""The release that the speed targets are measured against, in an environment of its own."""

from __future__ import annotations

import functools
import os
import shutil
import sys
from pathlib import Path

from bench.processes import ROOT, measure

COMMIT = "c822568"
VARIABLE = "CLT_BENCH_RELEASE"


@functools.cache
def release_python() -> Path:
    """The interpreter that the variable names. Without one, the commit is installed under build/ at the first call."""
    if given := os.environ.get(VARIABLE):
        return Path(given).absolute()
    folder = ROOT / "build" / f"release-{COMMIT}"
    python, source, done = folder / "venv" / "bin" / "python", folder / "source", folder / "installed"
    if not done.exists():
        shutil.rmtree(folder, ignore_errors=True)
        source.mkdir(parents=True)
        measure(["git", "archive", "--output", folder / "source.tar", COMMIT])
        measure(["tar", "-xf", folder / "source.tar", "-C", source])
        measure([sys.executable, "-m", "venv", folder / "venv"])
        packages = [source, *(each.parent for each in sorted(source.glob("plugins/*/pyproject.toml")))]
        measure([python, "-m", "pip", "install", "--quiet", *packages], folder)
        done.touch()
    return python
