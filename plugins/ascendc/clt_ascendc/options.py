"""How to compile a file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import attrs

from clt_core.plugin import InputError

LEVELS = (0, 1, 2, 3)
MOST_HCCL_GROUPS = 2


@attrs.frozen
class Options:
    """See `compile_source`. `auto_sync` is None where the source is to decide."""

    include: Sequence[str | Path] = ()
    define: Sequence[str] = ()
    force_include: Sequence[str | Path] = ()
    optimize: int = 2
    debug: bool = False
    entries: Sequence[str] = ()
    tiling_key: int | None = None
    hccl_groups: int | None = None
    auto_sync: bool | None = None

    def check(self, source: Path) -> None:
        for file in (source, *self.force_include):
            if not Path(file).is_file():
                raise InputError(f"{file}: no such file; name an Ascend C source or header")
        for folder in self.include:
            if not Path(folder).is_dir():
                raise InputError(f"{folder}: no such folder; correct or remove this include path")
        for macro in self.define:
            if not macro.partition("=")[0].partition("(")[0].isidentifier():
                raise InputError(f"{source}: cannot define {macro!r}; write NAME or NAME=VALUE")
        if self.optimize not in LEVELS:
            raise InputError(f"{source}: there is no optimisation level {self.optimize!r}; choose 0, 1, 2 or 3")
        if not 0 <= (self.tiling_key or 0) < 1 << 64:
            raise InputError(f"{source}: the tiling key {self.tiling_key} is not an unsigned 64-bit number")
        if not 0 <= (self.hccl_groups or 0) <= MOST_HCCL_GROUPS:
            raise InputError(f"{source}: an operator has 0 to {MOST_HCCL_GROUPS} HCCL groups, not {self.hccl_groups}")

    def macros(self) -> list[str]:
        settings = {"TILING_KEY_VAR": self.tiling_key, "CLT_HCCL_GROUPS": self.hccl_groups}
        return [*self.define, *(f"{name}={value}UL" for name, value in settings.items() if value is not None)]
