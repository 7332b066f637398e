"""Internal: which package provides a known chip, protocol or workload, for messages that say what to install."""

from __future__ import annotations

import json
from fnmatch import fnmatchcase
from importlib import resources
from typing import Literal

Provided = Literal["target_cpu", "dialect", "profile", "workload", "protocol", "source_suffix", "command"]


def package_for(kind: Provided, name: str) -> str | None:
    packages = json.loads((resources.files(__package__) / "providers.json").read_bytes())["packages"]
    for package, patterns in packages.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns.get(kind, ())):
            return str(package)
    return None


def install_advice(package: str) -> str:
    """Never a bare name, which pip would look up on the index, where anyone could have taken it."""
    folder = package.removeprefix("clt-").replace("-", "_")
    return f"install {package} by its path in CLT's source: pip install ./plugins/{folder}"
