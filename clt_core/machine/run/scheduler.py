"""Chooses which core runs next, and decides what happens when all of them sleep.

A core may have to sleep in the middle of a load, deep inside a handler. So each turn runs on a greenlet, which the core
keeps for as long as it sleeps.
"""

from __future__ import annotations

import enum
import random
from collections import deque
from collections.abc import Callable

import greenlet

from clt_core.machine.waits.tracker import Blocked

_SLICES = (20, 300, 100_000)  # instructions in one turn; a random schedule uses them all, the others the last
_SINGLE_PASSES = 12  # how often a repeating loop is resumed for one pass, before it gets more and more
_MOST_SPARES = 1024
_MOST_PASSES = 8192
_STEPS_PER_PASS = 1000  # what such a pass costs, of the budget that all repeating loops share


class State(enum.Enum):
    READY = "it is in a queue for its turn"
    RUNNING = "it has its turn"
    STALLED = "its scalar pipe waits for an event or for other cores"
    ASLEEP = "it waits inside a read or write of global memory; `Task.reason` says why"
    FINISHED = "it has returned"


class Task:
    """One core, as the scheduler sees it. `turn(instructions)` runs it, and returns the state that it is then in."""

    turn: Callable[[int], State]

    def __init__(self, scheduler: Scheduler, rank: int) -> None:
        self._scheduler, self.rank = scheduler, rank
        self.state = State.STALLED
        self.reason = Blocked.FLAG
        self.sleeps = 0
        self.resumed = 0  # how often in a row it was resumed with no news
        self.starved = False  # it was resumed while a decision held another core back
        self.runs_on = False  # it keeps its turn
        self.passes = 0  # what `block` is to return
        self.changes_at_sleep = 0
        self.suspended: greenlet.greenlet | None = None

    def wake(self) -> None:
        if self.state is State.ASLEEP or self.state is State.STALLED:
            self.resumed = 0
            self._scheduler.enqueue(self)

    def pause(self) -> None:
        self._scheduler.enqueue(self, last=True)
        self._scheduler.suspend(self)

    def block(self, reason: Blocked) -> int:
        self.state, self.reason, self.passes = State.ASLEEP, reason, 0
        self.sleeps += 1
        self._scheduler.suspend(self)
        return self.passes


class Scheduler:
    """Owns the queues of ready cores, the sleepers, and the seed's schedule.

    Seed 0 takes the cores in turn. Of each four seeds after it, one puts a rank far ahead, one puts it far behind, and
    two are random.
    """

    def __init__(self, ranks: int, seed: int, steps: int, changes: Callable[[], int]) -> None:
        """`changes` counts the writes that have changed memory."""
        self._random = random.Random(seed) if seed else None
        chosen = seed // 4 % ranks
        self._ahead = chosen if seed % 4 == 1 else None
        self._behind = chosen if seed % 4 == 2 else None
        self._adversarial = seed % 4 in (1, 2)
        self._queues: tuple[deque[Task], ...] = (deque(), deque(), deque())
        self._asleep: dict[Task, None] = {}
        self._running_on: Task | None = None
        self._changes = changes
        self._budget = steps
        self._main = greenlet.getcurrent()
        self._spares: list[greenlet.greenlet] = []  # making one costs as much as a short turn
        self.out_of_budget = False
        self.cut_short = False  # a decision was dropped that a looping core might yet have made possible
        self.current: Task | None = None

    def enqueue(self, task: Task, *, last: bool = False) -> None:
        self._asleep.pop(task, None)
        task.state = State.READY
        # A core that used up its slice goes last, or an adversarial schedule would starve what it waits for.
        is_last = (last and self._adversarial) or task.rank == self._behind
        self._queues[2 if is_last else 0 if task.rank == self._ahead else 1].append(task)

    def suspend(self, task: Task) -> None:
        if task.state is State.ASLEEP:
            self._asleep[task], task.changes_at_sleep = None, self._changes()
        task.suspended = greenlet.getcurrent()
        self._main.switch()

    def run(self, tick: Callable[[Task], None]) -> None:
        """Until no core can go on. A KernelFault is `current`'s."""
        while self._running_on or any(self._queues) or self._resume_sleepers():
            task = self.current = self._running_on or self._next_in_line()
            self._running_on, task.runs_on = None, False
            task.state = State.RUNNING
            if task.suspended is not None:
                worker, task.suspended = task.suspended, None
            else:
                worker = self._spares.pop() if self._spares else greenlet.greenlet(self._take_turns)
            worker.switch()
            tick(task)

    def _next_in_line(self) -> Task:
        queue = next(filter(None, self._queues))
        if self._random:
            queue.rotate(self._random.randrange(min(len(queue), 64)))
        return queue.popleft()

    def close(self) -> None:
        """Unwinds the cores that never woke."""
        for task in (*self._asleep, *(task for queue in self._queues for task in queue)):
            if task.suspended is not None:
                task.suspended.throw()
                task.suspended = None
        while self._spares:
            self._spares.pop().throw()

    def _take_turns(self) -> None:
        while True:
            task = self.current
            assert task is not None
            state = task.turn(self._random.choice(_SLICES) if self._random and not self._adversarial else _SLICES[-1])
            task.state = state
            if state is State.READY and task.runs_on:
                self._running_on = task
            elif state is State.READY:
                self.enqueue(task, last=True)
            if len(self._spares) >= _MOST_SPARES:
                return
            self._spares.append(greenlet.getcurrent())
            self._main.switch()

    def _resume_sleepers(self) -> bool:
        """Every core sleeps. Resumes those that may yet get on, the most harmless first; False if none may."""
        sleepers: dict[Blocked, list[Task]] = {reason: [] for reason in Blocked}
        for task in self._asleep:
            sleepers[task.reason].append(task)
        repeating, held, timed = sleepers[Blocked.REPEATING], sleepers[Blocked.DECISION], sleepers[Blocked.TIMED]
        changes = self._changes()
        tasks = [task for task in sleepers[Blocked.ECHOING] if task.changes_at_sleep != changes]
        tasks = tasks or [task for task in repeating if task.resumed < _SINGLE_PASSES]
        if not tasks and held:
            self.cut_short |= bool(repeating or timed)
            tasks = held[:1]
        passes = 1
        tasks = tasks or timed[:1]
        if not tasks and repeating:
            tasks = [min(repeating, key=lambda task: task.resumed)]
            passes = min(4 ** (tasks[0].resumed - _SINGLE_PASSES + 1), _MOST_PASSES)
            self.out_of_budget = self._budget <= 0
            if self.out_of_budget:
                return False
            self._budget -= passes * _STEPS_PER_PASS
        for task in tasks:
            task.starved |= bool(held) and task.reason is not Blocked.DECISION
            task.passes, task.resumed = passes, task.resumed + 1
            self.enqueue(task)
        return bool(tasks)
