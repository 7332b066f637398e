"""Internal: public names that are imported on first use, so that `clt --help` and light plugins start quickly."""

from __future__ import annotations

import ast
import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def lazy_exports(module: str, file: str) -> tuple[list[str], Callable[[str], Any]]:
    """A module's `__all__` and `__getattr__`, from the imports of the stub file beside it.

    This is the scheme of the `lazy_loader` package, which only takes names from a package's own submodules.
    """
    stub = ast.parse(Path(file).with_suffix(".pyi").read_bytes())
    imports = [line for line in stub.body if isinstance(line, ast.ImportFrom)]
    homes = {name.name: str(line.module) for line in imports for name in line.names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        home = importlib.import_module(homes[name]) if homes[name] != module else None
        value = getattr(home, name) if hasattr(home, name) else importlib.import_module(f"{homes[name]}.{name}")
        setattr(sys.modules[module], name, value)
        return value

    return sorted(homes), find
