"""Internal: exports that are imported on first use, so that `clt --help` and light plugins start quickly."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from typing import Any


def lazy_exports(package: str, names_by_module: Mapping[str, str]) -> Callable[[str], Any]:
    """A module `__getattr__` for these names, given as a space-separated list for each module."""
    modules = {name: module for module, names in names_by_module.items() for name in names.split()}

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(modules[name]), name)

    return find
