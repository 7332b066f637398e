"""Runs a case under one timing after another, checks each execution, and says what that covers."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Hashable

import attrs

from clt_core.evaluator.contract import Site
from clt_core.exploration import findings
from clt_core.exploration.replay import token_of
from clt_core.exploration.search import Search
from clt_core.exploration.worklist import Candidate, Explored, Worklist
from clt_core.findings.runner import Findings, run_checks, with_advice
from clt_core.findings.wording import where
from clt_core.ir.diagnostic import Diagnostic
from clt_core.ir.run import OpenTiming, Run, Timings
from clt_core.machine.record.sites import stack_of
from clt_core.machine.run.execution import Execution, Progress
from clt_core.machine.run.simulation import Simulation
from clt_core.machine.waits.choices import Alternative
from clt_core.machine.waits.decisions import Timing
from clt_core.pipeline import lower
from clt_core.plugin.registry import Registry
from clt_core.support.collector import collector_paused

# The default budget is in work, not in seconds, so that a result does not depend on the computer. One unit is about
# the cost of executing and checking one action, and the whole budget takes a few seconds.
_WORK = 70_000
_WORK_OF_AN_EXECUTION = 40
_INSTRUCTIONS_PER_UNIT = 500
_EVALUATIONS_PER_UNIT = 20
_FEWEST_EXECUTIONS, _FEWEST_FOR_OVERWRITES = 1, 3  # a flag that may be overwritten is reported unless shown harmless
_LIMITS = ("step_limit", "action_limit", "call_depth_limit")
_MOST_CHECKED_OF_AN_ENDLESS_RUN = 40_000  # actions


class Explorer:
    """Owns one check of one case: its worklist, the findings so far, and the execution that the summary describes.

    That is the first execution that fails, or else the first of all. Once one has failed, the search stops.
    """

    def __init__(self, simulation: Simulation, registry: Registry, progress: Progress | None = None) -> None:
        self._simulation, self._registry, self._progress = simulation, registry, progress
        self._worklist = Worklist()
        self._findings = Findings(simulation.case.suppressions)
        self._described: Run | None = None
        self._has_failed = False
        self._executions = self._work = self._uncollected = 0
        self._usual_actions: int | None = None  # of the first execution
        self._open: Counter[tuple[Site | None, str]] = Counter()
        self._harmless: set[Hashable] = set()  # kinds of overwritten flag after which the wait was released again
        self._hanging: list[Candidate] = []

    @collector_paused()
    def check(self, first: Timing, search: Search) -> Run:
        for seed in range(first.seed, first.seed + search.schedules):
            self._try(first._replace(seed=seed), None)
        roots, work = self._executions, self._work
        while not self._has_failed and (timing := self._worklist.peek()):
            spent = self._executions - roots
            if search.explore is None:
                fewest = _FEWEST_FOR_OVERWRITES if self._worklist.is_overwrite_next() else _FEWEST_EXECUTIONS
                if spent >= fewest and self._work + work // roots > _WORK:
                    break
            elif spent >= search.explore:
                break
            self._try(timing, self._worklist.take(timing))
        timings = self._close()
        if search.require_all_timings and timings.open and not self._has_failed:
            self._findings.add([findings.partial_coverage(timings)])
        assert self._described is not None
        return self._findings.attached_to(self._described, timings)

    def _try(self, timing: Timing, origin: Candidate | None) -> None:
        if self._uncollected > _WORK // 4:
            self._uncollected = 0
            gc.collect()  # earlier executions: the collector is off
        execution = self._simulation.execute(
            timing, thorough=True, progress=self._progress, usual_actions=origin and self._usual_actions
        )
        self._usual_actions = self._usual_actions or execution.recorder.count
        steps = sum(record.steps for record in execution.records)
        work = _WORK_OF_AN_EXECUTION + execution.recorder.count + steps // _INSTRUCTIONS_PER_UNIT
        self._executions += 1
        self._work += work
        self._uncollected += work
        if origin and self._teaches_nothing(execution, origin):
            return
        if _passed_a_limit(execution) and execution.recorder.count > _MOST_CHECKED_OF_AN_ENDLESS_RUN:
            self._judge(execution, with_checks=False)
            self._open[execution.stop and execution.stop.site, "an execution passed a limit, and was not checked"] += 1
            return
        explored = Explored(execution)
        self._work += explored.choices.work // _EVALUATIONS_PER_UNIT
        self._judge(execution)
        if execution.status in ("deadlock", "fault"):
            self._open[execution.stop and execution.stop.site, "an execution stopped before its end"] += 1
        self._open.update((each.site, each.reason) for each in explored.choices.unexplored)
        self._open.update(execution.fabric.unexplored)
        self._worklist.add(explored, origin)

    def _teaches_nothing(self, execution: Execution, origin: Candidate) -> bool:
        """Deals with an execution that needs no checks, and leads to no further timings."""
        alternative, stop = origin.alternative, execution.stop
        is_followed = all(each in execution.waits.script.followed or each.kind == "spin" for each in alternative.forced)
        if stop and stop.is_trap and (stop.starved or any(who is stop.who for who, _ in findings.time_outs(execution))):
            return True  # a time-out that traps is no fault
        if (_passed_a_limit(execution) and not _ran_freely(execution)) or execution.scheduler.out_of_budget:
            self._open[alternative.site, f"{alternative.reason}, and that execution passed a limit"] += 1
            return True
        if alternative.overwrite and is_followed:
            if execution.status == "deadlock" or (stop and stop.is_trap):
                self._hanging.append(origin)
                self._has_failed |= self._findings.would_fail([findings.overwritten_flag(alternative, 1)])
                return True
            self._harmless.add(alternative.kind)
        if not is_followed and execution.scheduler.cut_short:
            self._open[alternative.site, f"{alternative.reason}, but CLT could not bring that about"] += 1
        return False

    def _judge(self, execution: Execution, *, with_checks: bool = True) -> None:
        simulation, timing = self._simulation, execution.timing
        has_failed_passes = with_checks and bool(execution.wait_results.failed)
        run = lower(simulation, execution, failed_passes=has_failed_passes)
        found = [*run.summary.diagnostics, *(run_checks(run, self._registry) if with_checks else ())]
        if with_checks and (execution.status != "complete" or execution.verdict == "wrong"):
            found[:0] = findings.racy_reads(execution)  # the likely cause goes first
        found = [with_advice(each, run, self._registry) for each in found]
        errors = [each for each in found if self._findings.would_fail([each])]
        if errors and (waits := findings.time_outs(execution)):
            found = [findings.unsafe_timeout(execution.recorder.place(*waits[0], "the wait that gives up"), errors)]
        token = token_of(timing, simulation) if timing.decisions else None
        self._findings.add([attrs.evolve(each, seed=timing.seed, replay=token) for each in found])
        fails = self._findings.would_fail(found) or (run.summary.status != "complete" and not timing.decisions)
        if self._described is None or (fails and not self._has_failed):
            self._described = lower(simulation, execution) if has_failed_passes else run
        self._has_failed |= fails

    def _close(self) -> Timings:
        """A flag that may be overwritten is a race even if there was no execution left to show the hang."""
        remaining = self._worklist.remaining()
        suspects = [
            each for each in remaining if each.alternative.overwrite and each.alternative.kind not in self._harmless
        ]
        self._findings.add(self._overwritten_flags([*self._hanging, *suspects]))
        why = "the search stopped at the first failure" if self._has_failed else "the budget ran out"
        self._open.update((each.alternative.site, f"{each.alternative.reason}; {why}") for each in remaining)
        places: Counter[tuple[str, str]] = Counter()
        for (site, reason), count in self._open.items():
            places[where(stack_of(site)) if site is not None else "the kernel", reason] += count
        still_open = tuple(OpenTiming(*place, count) for place, count in places.items())
        return Timings("partial" if still_open else "all", self._executions, still_open)

    def _overwritten_flags(self, candidates: list[Candidate]) -> list[Diagnostic]:
        groups: dict[Hashable, list[Candidate]] = {}
        for candidate in candidates:
            groups.setdefault(_sites_of(candidate.alternative), []).append(candidate)
        found = []
        for (parent, alternative), *others in groups.values():
            timing = parent.timing_for(alternative)
            finding = findings.overwritten_flag(alternative, 1 + len(others))
            found.append(attrs.evolve(finding, seed=timing.seed, replay=token_of(timing, self._simulation)))
        return found


def _passed_a_limit(execution: Execution) -> bool:
    return execution.stop is not None and execution.stop.code in _LIMITS


def _ran_freely(execution: Execution) -> bool:
    """Whether nothing was forced on it any more when it stopped, so that a loop without end is the kernel's own."""
    followed = execution.waits.script.followed
    is_over = all(
        each.kind == "spin" or (each.kind == "see" and each in followed) for each in execution.timing.decisions
    )
    return is_over and execution.stop is not None and execution.stop.code != "call_depth_limit"


def _sites_of(alternative: Alternative) -> Hashable:
    assert alternative.overwrite is not None
    return alternative.overwrite.waiter.stack, alternative.overwrite.writer.stack
