"""For a kernel author's own tests."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import clt_core
from clt_core.findings.wording import describe
from clt_core.ir.run import Run


def assert_clean(target: str | Path, *, schedules: int = 4, **overrides: Any) -> Run:
    """Assert that a case or workload is proved and has no error under `check`, whose arguments this takes.

    Four schedules include one with a rank far ahead and one with a rank far behind.
    """
    __tracebackhide__ = True
    run: Run = clt_core.check(target, schedules=schedules, **overrides)
    summary = run.summary
    verdict = summary.collective.verdict
    if summary.ok and verdict == "proved":
        return run
    lines = [f"{target} is not clean: the run is {summary.status} and the collective is {verdict}"]
    if verdict == "unchecked":
        lines.append("Give the case an `expect`, so that there is something to prove.")
    lines += [describe(found) for found in summary.diagnostics if found.suppressed is None]
    raise AssertionError("\n".join(lines))
