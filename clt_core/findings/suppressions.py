"""A case's `suppressions`: findings that its author has looked at and accepts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

import attrs

from clt_core.ir.bound_case import Suppression
from clt_core.ir.diagnostic import Diagnostic


def suppress(findings: Iterable[Diagnostic], suppressions: Sequence[Suppression]) -> list[Diagnostic]:
    """The findings, each marked with the reason that covers it, then a warning for each suppression that is idle."""
    result: list[Diagnostic] = []
    used: set[Suppression] = set()
    for found in findings:
        matching = [rule for rule in suppressions if _matches(rule, found)]
        used.update(matching)
        result.append(attrs.evolve(found, suppressed=matching[0].reason) if matching else found)
    return result + [
        Diagnostic(
            "unused_suppression",
            "warning",
            f"the suppression of {rule.code} at {rule.site!r} matches no finding",
            hint="Remove it, or correct its code or its site: a glob over `file:line` or a function's name.",
        )
        for rule in suppressions
        if rule not in used
    ]


def _matches(rule: Suppression, found: Diagnostic) -> bool:
    if rule.code != found.code:
        return False
    names = {""}  # so that `*` also covers a finding that has no place
    for frame in (frame for place in found.places for frame in place.stack):
        names |= {frame.function, f"ir:{frame.ir_line}"}
        for line in frame.source:
            parts = PurePosixPath(line.file).parts
            names.add(line.function)
            names.add(f"{line.file}:{line.line}")
            names.update(f"{PurePosixPath(*parts[skip:])}:{line.line}" for skip in range(len(parts)))
    return any(fnmatchcase(name, rule.site) for name in names)
