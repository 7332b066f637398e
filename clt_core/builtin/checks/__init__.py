"""Internal: the built-in checks, registered like any plugin."""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from clt_core.plugin.hookspecs import hookimpl

if TYPE_CHECKING:
    from clt_core.ir.diagnostic import Diagnostic
    from clt_core.ir.run import Run
    from clt_core.plugin.extensions import Check

_CHECKS = {
    "races": ("find_races", ("data_race", "stale_flag")),
    "pairing": (
        "find_unpaired",
        ("event_set_twice", "event_not_consumed", "unbalanced_lock", "barrier_mismatch", "mode_left_on"),
    ),
    "cache": ("find_cache_hazards", ("cache_hazard",)),
    "outputs": ("describe_outputs", ("inferred_collective", "undefined_output")),
}


@hookimpl
def clt_checks() -> Iterable[Check]:
    return [_check(module, function, codes) for module, (function, codes) in _CHECKS.items()]


def _check(module: str, function: str, codes: tuple[str, ...]) -> Check:
    from clt_core.findings.catalogue import core_codes
    from clt_core.plugin.extensions import Check

    def run(run: Run) -> Iterable[Diagnostic]:
        # Imported here: every command loads this package, and only `check` needs numpy.
        from clt_core.builtin.checks.analysis import analysis_of

        return list(getattr(importlib.import_module(f"{__name__}.{module}"), function)(analysis_of(run)))

    return Check(module, run, {code: core_codes()[code].explanation for code in codes})
