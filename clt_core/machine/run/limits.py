"""Stops an execution that will not end or will not fit, early enough to say why."""

from __future__ import annotations

import os
import resource
import sys

from clt_core.errors import KernelFault
from clt_core.evaluator.contract import Site
from clt_core.ir.bound_case import BoundCaseIR, Launch, Limits
from clt_core.ir.diagnostic import Frame
from clt_core.support.room import MEMORY_VARIABLE, gib, memory_allowed, require_room

STEPS_PER_ACTION = 20  # or an endless loop of moves would fill memory long before it met the step limit
_LONG_TURN = 50_000  # instructions
_TURNS_OF_A_TABLE_READER = 3
_FEWEST_STALE_ACTIONS = 600_000
_SHARE_OF_STALE_ACTIONS = 100  # raising `limits.actions` raises that bound too
_SHARE_IF_ONE_ENDED, _TIMES_THE_USUAL = 12, 4  # of that bound, and of the actions of the timing that ended
_ACTIONS_BETWEEN_MEASUREMENTS = 50_000
_ROOM_FOR_THE_TRACE = 0.6  # the share of memory that executing may take


class StepBudget:
    """Owns the count of what one core has done since it last waited."""

    def __init__(self, limits: Limits, waits: object) -> None:
        self._limit = limits.steps
        self._waits = waits
        self._start = self._long_turns = self._tests = 0
        self.is_long = False  # the core has gone for long without a wait
        self.is_suspect = False  # and for twice as long as when this was last set
        self._suspect_after = _LONG_TURN

    def spend(self, steps: int, actions: int, waits: object) -> None:
        """After a turn, with the core's totals. `waits` is anything that changes when it waits."""
        effort = steps + STEPS_PER_ACTION * actions
        if waits != self._waits:
            self._waits, self._start, self._long_turns = waits, effort, 0
            self._suspect_after = _LONG_TURN
        self.is_long = effort - self._start > _LONG_TURN
        self._long_turns += self.is_long
        self.is_suspect = effort - self._start > self._suspect_after
        if self.is_suspect:
            self._suspect_after = 2 * (effort - self._start)
        if effort - self._start > self._limit:
            raise KernelFault(
                "step_limit",
                f"the core ran {self._limit} instructions without waiting on anything "
                f"(each action counts as {STEPS_PER_ACTION}); if that is meant, raise it with --set limits.steps=N",
            )

    def runs_on(self, tests: int, *, reads_tables: bool) -> bool:
        """Whether to leave the core running, so that an endless loop costs the time of one core and not of all.

        A core that `tests` what it reads may need the others to get on, and a table may turn out to hold a flag.
        """
        has_tested, self._tests = tests != self._tests, tests
        return self.is_long and not has_tested and (not reads_tables or self._long_turns > _TURNS_OF_A_TABLE_READER)


class RunBudget:
    """Owns the limits on a whole execution: its actions, its memory, and how long it may go round in circles."""

    def __init__(self, case: BoundCaseIR, usual_actions: int | None = None) -> None:
        """`usual_actions` are those of another timing of the case, which did end."""
        self._case, self._most_actions = case, case.limits.actions
        self._most_stale = max(_FEWEST_STALE_ACTIONS, self._most_actions // _SHARE_OF_STALE_ACTIONS)
        if usual_actions is not None:
            self._most_stale = self._most_stale // _SHARE_IF_ONE_ENDED + _TIMES_THE_USUAL * usual_actions
        self._memory = memory_allowed()
        self._advances = self._actions_at_advance = self._measured_at = 0
        self._its_actions = self._its_cores = 0  # of the first launch, so far
        self.cores = sum(map(_cores_of, case.launches))

    def core_returned(self, launch: int, actions: int) -> None:
        """An operation that the host splits into pieces is estimated from its first piece."""
        launches = self._case.launches
        if launch != 1 or launches[0].last_piece:
            return
        self._its_actions, self._its_cores = self._its_actions + actions, self._its_cores + 1
        if self._its_cores == _cores_of(launches[0]):
            pieces = sum(not each.last_piece for each in launches)
            require_room(f"{pieces:,} pieces like the first", pieces * self._its_actions, self._most_actions)

    def check(self, actions: int, advances: int, site: Site, *, runs_on: bool) -> None:
        """Between turns. `advances` grows when a core returns, or reaches memory that it has not reached before."""
        if advances != self._advances:
            self._advances, self._actions_at_advance = advances, actions
        if actions > self._most_actions:
            problem = f"the run passed {self._most_actions} actions"
            raise KernelFault("action_limit", f"{problem}{_loop(site)}; raise that with --set limits.actions=N")
        if actions - self._actions_at_advance > self._most_stale and not runs_on:
            raise KernelFault(
                "action_limit",
                f"in {self._most_stale} actions no core returned or reached any new memory{_loop(site)}. If that loop "
                f"does end, allow it more with --set limits.actions="
                f"{10 * max(self._most_actions, _FEWEST_STALE_ACTIONS * _SHARE_OF_STALE_ACTIONS)}",
            )
        if actions - self._measured_at > _ACTIONS_BETWEEN_MEASUREMENTS:
            self._measured_at = actions
            if _memory_used() > _ROOM_FOR_THE_TRACE * self._memory:
                raise KernelFault(
                    "action_limit",
                    f"after {actions} actions the trace would outgrow the {gib(self._memory)} that CLT may use "
                    f"here{_loop(site)}. Try a smaller case, or allow more with {MEMORY_VARIABLE}",
                )


def _cores_of(launch: Launch) -> int:
    return sum(plan.blocks * plan.sub_blocks for plan in launch.ranks)


def _loop(site: Site | None) -> str:
    """Names the outermost loop around an instruction."""
    found = ""
    while site is not None and site.point is not None:
        if site.point.loops:
            found = f", while this core went round the loop that holds {_position(site.point.frame)}"
        site = site.caller
    return found


def _position(frame: Frame) -> str:
    if frame.source:
        return f"{os.path.basename(frame.source[-1].file)}:{frame.source[-1].line}"
    return f"block {frame.block} of {frame.function}"


def _memory_used() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak << 10
