"""A point as a worker gets it: already bound, so that it needs none of the user's files."""

from __future__ import annotations

import hashlib
import importlib.util
from pathlib import Path

import attrs

from clt_core.binding.bind import Binding
from clt_core.builtin.timing.scenario import Scenario
from clt_core.exploration.search import Search
from clt_core.plugin.registry import PLUGIN_GROUP, distribution_of, entry_points


@attrs.frozen
class Job:
    binding: Binding
    seed: int
    search: Search | None  # None: no checks
    scenario: Scenario | None = None  # None: no estimate

    def key(self, software: dict[str, str]) -> str:
        """Covers all that decides the result. The binding holds whatever came from headers, profiles and data files."""
        kernel, case = self.binding.kernel, self.binding.case
        digest = hashlib.sha256()
        about = (kernel.artifact, kernel.entries, kernel.data_layout, kernel.diagnostics, self.binding.dialect)
        for part in (sorted(software.items()), self.seed, self.search, self.scenario, about, kernel.text, case):
            digest.update(ascii(part).encode() + b"\n")
        return digest.hexdigest()


def installed_software() -> dict[str, str]:
    """By distribution, its version and a hash of its source: a plugin under development changes with no new version."""
    versions: dict[str, str] = {}
    packages: dict[str, set[str]] = {}
    for point in entry_points(PLUGIN_GROUP):
        versions[distribution_of(point)] = point.dist.version if point.dist else ""
        packages.setdefault(distribution_of(point), set()).add(point.module.partition(".")[0])
    return {name: f"{version}+{_source_hash(packages[name])}" for name, version in versions.items()}


def _source_hash(packages: set[str]) -> str:
    digest = hashlib.sha256()
    for spec in filter(None, map(importlib.util.find_spec, sorted(packages))):
        files = [path for folder in spec.submodule_search_locations or () for path in Path(folder).rglob("*.py")]
        if not files and spec.origin:
            files = [Path(spec.origin)]
        for path in sorted(filter(Path.is_file, files), key=Path.as_posix):
            digest.update(hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()[:12]
