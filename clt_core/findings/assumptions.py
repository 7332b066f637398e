"""What the built-in checks assume of the hardware, beyond what the trace does."""

from __future__ import annotations

from clt_core.ir.diagnostic import Assumption
from clt_core.ir.run import Run

ASSUMPTIONS = {
    "cache_lives_one_launch": "A core's scalar cache is empty at launch.",
    "write_back_at_return": "A core's scalar cache is written back when its kernel returns.",
    "whole_line_write_back": "A dirty cache line is written back whole, with the last values that its core stored.",
    "events_match_in_issue_order": "A set of an event that is issued after the wait for the previous set is not lost.",
}


def assumed_by_checks(run: Run) -> list[Assumption]:
    trace, names = run.trace, []
    if not run.bound_case.automatic_cache_maintenance and "cached" in trace.accesses.column("path"):
        names += ["cache_lives_one_launch", "whole_line_write_back"]
        names += ["write_back_at_return"] * run.bound_case.write_back_at_return
    if "wait_event" in trace.actions.column("operation"):
        names.append("events_match_in_issue_order")
    return [Assumption(name, ASSUMPTIONS[name]) for name in names]
