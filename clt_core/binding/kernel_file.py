"""Reads a kernel that a command names with no case: IR, or source with the options of a compiler."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

from clt_core.binding.artifacts import compiler_for
from clt_core.binding.chip import chip_choices, installed_dialect
from clt_core.binding.spec import not_installed
from clt_core.errors import InputError
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.registry import Registry


@attrs.frozen
class KernelFile:
    """A file, and what the command line says of it. `settings` holds `KEY=VALUE` for further keys of `compile`."""

    path: Path
    entry: str | None = None
    chip: str | None = None
    include: Sequence[Path] = ()
    define: Sequence[str] = ()
    settings: Sequence[str] = ()

    def dialect(self, registry: Registry) -> Dialect | None:
        if self.chip is None:
            return None
        if dialect := installed_dialect(self.chip, registry):
            return dialect
        problem = not_installed("dialect", self.chip, registry.dialects)
        raise InputError(f"--chip: {problem}. The chips are {chip_choices(registry)}")

    def compile_options(self) -> dict[str, Any]:
        """As under a case's `compile`."""
        options: dict[str, Any] = {"include": [str(each) for each in self.include], "define": list(self.define)}
        for setting in self.settings:
            key, equals, value = setting.removeprefix("compile.").partition("=")
            if not equals:
                raise InputError(f"--set {setting}: write compile.KEY=VALUE, such as compile.tiling_key=1")
            if key in ("include", "define", "force_include"):
                options.setdefault(key, []).append(value)
            else:
                options[key] = {"true": True, "false": False}.get(value.lower(), value)
        return {key: value for key, value in options.items() if value != []}

    def compiled(self, registry: Registry) -> bytes | None:
        """The IR of a source file, or None for a file that is IR already."""
        dialect, options = self.dialect(registry), self.compile_options()
        compiler = compiler_for(self.path, registry)
        if compiler is None:
            if options:
                raise InputError(f"{self.path}: is compiled already, so -I, -D and --set do not apply; drop them")
            return None
        if dialect is None:
            raise InputError(f"{self.path}: to compile it, give --chip: {chip_choices(registry)}")
        if compiler.takes_entries and self.entry:
            options["entries"] = [self.entry]
        return compiler.compile(self.path, dialect.id, options).encode()
