"""For a kernel author's own tests."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import clt_core
from clt_core.findings.sources import Sources
from clt_core.findings.wording import coverage, describe, open_timings
from clt_core.ir.run import Run


def assert_clean(target: str | Path, *, schedules: int = 4, **overrides: Any) -> Run:
    """Assert that a case or workload is proved and has no error under `check`, whose arguments this takes.

    If it is clean but some timings were not covered, that is a warning; `require_all_timings=True` makes it a failure.
    """
    __tracebackhide__ = True
    run: Run = clt_core.check(target, schedules=schedules, **overrides)
    summary = run.summary
    verdict = summary.collective.verdict
    if summary.ok and verdict == "proved":
        if summary.timings and summary.timings.open:
            lines = [f"{target} is clean {coverage(summary.timings)}", *open_timings(summary.timings)]
            warnings.warn("\n".join(lines), stacklevel=2)
        return run
    lines = [f"{target} is not clean: the run is {summary.status} and the collective is {verdict}"]
    if verdict == "unchecked":
        lines.append("Give the case an `expect`, so that there is something to prove.")
    lines += [
        describe(found, Sources([Path(target).parent])) for found in summary.diagnostics if found.suppressed is None
    ]
    raise AssertionError("\n".join(lines))
