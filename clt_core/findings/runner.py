"""Runs every installed check on an execution, and merges what they find in several."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import attrs

from clt_core.errors import CltError
from clt_core.findings.assumptions import assumed_by_checks
from clt_core.findings.suppressions import suppress
from clt_core.findings.wording import finding_key
from clt_core.ir.bound_case import Suppression
from clt_core.ir.diagnostic import Diagnostic
from clt_core.ir.run import Run, Timings
from clt_core.plugin.registry import Registry, broken
from clt_core.support.collector import collector_paused

_SEVERITIES = ("error", "warning", "note")


@collector_paused()
def run_checks(run: Run, registry: Registry) -> list[Diagnostic]:
    """What the installed checks find in one run, fresh or loaded."""
    findings: list[Diagnostic] = []
    for check in registry.checks.values():
        try:
            for found in check.run(run):
                if not isinstance(found, Diagnostic) or found.severity not in _SEVERITIES:
                    raise TypeError(f"the check {check.id!r} gave {found!r}, not a Diagnostic with a known severity")
                findings.append(found)
        except (CltError, MemoryError):
            raise
        except Exception as error:
            provider = registry.provider("checks", check.id)
            if provider == "clt-core":
                raise
            raise broken(provider, error) from error
    return findings


def with_advice(found: Diagnostic, run: Run, registry: Registry) -> Diagnostic:
    """A plugin that knows the kernel's library can say what to do in that library's terms."""
    for check in registry.checks.values():
        if check.advise and (hint := check.advise(found, run)):
            found = attrs.evolve(found, hint=hint)
    return found


class Findings:
    """Owns the findings of all the executions of one check. A finding that several of them make is kept once."""

    def __init__(self, suppressions: Sequence[Suppression]) -> None:
        self._suppressions = suppressions
        self._merged: dict[Hashable, list[Diagnostic]] = {}

    def add(self, findings: list[Diagnostic]) -> None:
        """Those of one execution."""
        new: dict[Hashable, list[Diagnostic]] = {}
        for found in findings:
            new.setdefault((finding_key(found), found.severity), []).append(found)
        self._merged |= {key: group for key, group in new.items() if key not in self._merged}

    def would_fail(self, findings: list[Diagnostic]) -> bool:
        marked = suppress(findings, self._suppressions)
        return any(found.severity == "error" and found.suppressed is None for found in marked)

    def attached_to(self, run: Run, timings: Timings) -> Run:
        findings = suppress([found for group in self._merged.values() for found in group], self._suppressions)
        findings.sort(key=lambda found: (found.suppressed is not None, _SEVERITIES.index(found.severity)))
        assumptions = tuple(sorted({*run.summary.assumptions, *assumed_by_checks(run)}, key=lambda each: each.name))
        summary = attrs.evolve(
            run.summary, checked=True, diagnostics=tuple(findings), assumptions=assumptions, timings=timings
        )
        return run.with_summary(summary)
