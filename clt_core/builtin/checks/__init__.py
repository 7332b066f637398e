"""Internal: the built-in checks, registered like any plugin."""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from clt_core.plugin import hookimpl

if TYPE_CHECKING:
    from clt_core.plugin import Check, Diagnostic, Run

_CHECKS = {
    "races": "find_races",
    "pairing": "find_unpaired",
    "cache": "find_cache_hazards",
    "outputs": "describe_outputs",
}


@hookimpl
def clt_checks() -> Iterable[Check]:
    return [_check(module, function) for module, function in _CHECKS.items()]


def _check(module: str, function: str) -> Check:
    """Its codes are explained in the core's own catalogue."""
    from clt_core.plugin import Check

    def run(run: Run) -> Iterable[Diagnostic]:
        # Imported here: every command loads this package, and only `check` needs numpy.
        from clt_core.builtin.checks.analysis import analysis_of

        return list(getattr(importlib.import_module(f"{__name__}.{module}"), function)(analysis_of(run)))

    return Check(module, run)
