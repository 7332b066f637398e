"""Runs every installed check under one or more schedules, and merges what they find."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable

import attrs

from clt_core.errors import CltError, InputError
from clt_core.findings.assumptions import assumed_by_checks
from clt_core.findings.suppressions import suppress
from clt_core.findings.wording import finding_key
from clt_core.ir.diagnostic import Diagnostic
from clt_core.ir.run import PARTS, Run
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


def check_schedules(execute: Callable[[int], Run], registry: Registry, *, seed: int, schedules: int) -> Run:
    """Check the seeds from `seed` on. Returns the first run that fails, else the first, with the findings of all."""
    if schedules < 1:
        raise InputError(f"--schedules is {schedules}; give 1 or more")
    merged: dict[Hashable, list[Diagnostic]] = {}
    chosen: Run | None = None
    chosen_fails = False
    for current in range(seed, seed + schedules):
        run = execute(current)
        findings = [*run.summary.diagnostics, *run_checks(run, registry)]
        new: dict[Hashable, list[Diagnostic]] = {}
        for found in findings:
            new.setdefault((finding_key(found), found.severity), []).append(attrs.evolve(found, seed=current))
        merged |= {key: group for key, group in new.items() if key not in merged}
        fails = not _with_findings(run, findings).summary.ok
        if chosen is None or (fails and not chosen_fails):
            chosen, chosen_fails = run, fails
    assert chosen is not None
    return _with_findings(chosen, [found for group in merged.values() for found in group])


def _with_findings(run: Run, findings: list[Diagnostic]) -> Run:
    findings = suppress(findings, run.bound_case.suppressions)
    findings.sort(key=lambda found: (found.suppressed is not None, _SEVERITIES.index(found.severity)))
    assumptions = tuple(sorted({*run.summary.assumptions, *assumed_by_checks(run)}, key=lambda each: each.name))
    summary = attrs.evolve(run.summary, checked=True, diagnostics=tuple(findings), assumptions=assumptions)
    return Run(summary, {part: functools.partial(getattr, run, part) for part in PARTS})
