"""Takes every point to a row: binds it here, looks it up in the journal, and otherwise hands it to a pool."""

from __future__ import annotations

import contextlib
import pickle
import queue
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import attrs

from clt_core.binding.bind import Overrides, bind
from clt_core.builtin.timing.scenario import Scenario
from clt_core.errors import CltError
from clt_core.exploration.search import Search
from clt_core.ir.bound_case import BoundCaseIR
from clt_core.plugin.registry import installed
from clt_core.sweep.grid import Point
from clt_core.sweep.jobs import Job
from clt_core.sweep.journal import Journal
from clt_core.sweep.outcome import Outcome, Row, failed

ATTEMPTS = 3


class Pool(Protocol):
    def capacity(self) -> int:
        """How many points should be under way."""

    def submit(self, job: bytes, timeout: float | None) -> Any:
        """Returns a future that has `add_done_callback`."""

    def outcome(self, future: Any) -> Outcome:
        """Of a future that is done. Raises InputError if the pool cannot go on."""

    def close(self) -> None:
        """Ends whatever still runs."""


@attrs.frozen
class Plan:
    """What all the points share."""

    target: str
    overrides: Overrides
    seed: int
    search: Search | None
    timeout: float | None
    software: dict[str, str]
    scenario: Scenario | None = None


@attrs.define
class _Task:
    asked: Point
    bound: Point
    key: str
    job: bytes
    attempts: int = 0


class Runner:
    """Owns one sweep's rows, and the points that are still under way."""

    def __init__(self, plan: Plan, pool: Pool, journal: Journal, on_row: Callable[[Row], None]) -> None:
        self._plan, self._pool, self._journal, self._on_row = plan, pool, journal, on_row
        self._rows: dict[Point, Row] = {}
        self._done: queue.SimpleQueue[tuple[_Task, Any]] = queue.SimpleQueue()
        self._under_way: dict[Point, Any] = {}  # Dask drops a task once nobody holds its future
        self._last_attempts: list[_Task] = []

    def run(self, points: Sequence[Point]) -> list[Row]:
        try:
            for point in points:
                task = self._prepare(point)
                self._collect(leave=self._pool.capacity() - 1 if task else len(points))
                if task:
                    self._submit(task)
            self._collect(leave=0)
            for task in self._last_attempts:  # alone, in case its neighbours had taken the memory
                self._submit(task)
                self._collect(leave=0)
        except KeyboardInterrupt:
            with contextlib.suppress(CltError):
                while not self._done.empty():
                    task, future = self._done.get()
                    self._journal.record(task.key, self._pool.outcome(future))
            raise
        return [self._rows[point] for point in points]

    def _prepare(self, point: Point) -> _Task | None:
        """None if the point has its row already."""
        plan = self._plan
        overrides = attrs.evolve(plan.overrides, ranks=point.ranks, blocks=point.blocks, size=point.size)
        try:
            job = Job(bind(plan.target, overrides, installed()), plan.seed, plan.search, plan.scenario)
            key, bound = job.key(plan.software), _as_bound(point, job.binding.case)
            outcome = self._journal.find(key, plan.timeout)
            if outcome is None:
                return _Task(point, bound, key, pickle.dumps(job))
            row = Row(point, bound, outcome, resumed=True)
        except Exception as error:
            row = Row(point, point, failed(error))
        self._add(row)
        return None

    def _submit(self, task: _Task) -> None:
        task.attempts += 1
        future = self._under_way[task.asked] = self._pool.submit(task.job, self._plan.timeout)
        future.add_done_callback(lambda done: self._done.put((task, done)))

    def _collect(self, leave: int) -> None:
        """Takes all that is done, and waits until at most `leave` points are under way."""
        while len(self._under_way) > leave or not self._done.empty():
            try:
                task, future = self._done.get(timeout=1)  # on Windows an endless wait is deaf to Ctrl-C
            except queue.Empty:
                continue
            del self._under_way[task.asked]
            self._settle(task, self._pool.outcome(future))

    def _settle(self, task: _Task, outcome: Outcome) -> None:
        if outcome.status == "killed":
            if task.attempts < ATTEMPTS - 1:
                return self._submit(task)
            if task.attempts < ATTEMPTS:
                return self._last_attempts.append(task)
            outcome = attrs.evolve(outcome, reason=f"tried {ATTEMPTS} times; {outcome.reason}")
        self._journal.record(task.key, outcome)
        self._add(Row(task.asked, task.bound, outcome))

    def _add(self, row: Row) -> None:
        self._rows[row.asked] = row
        self._on_row(row)


def _as_bound(point: Point, case: BoundCaseIR) -> Point:
    size = case.parameters.get("size") if point.size is None else point.size
    blocks = point.blocks or max(rank.blocks for launch in case.launches for rank in launch.ranks)
    return Point(case.ranks, blocks, size if isinstance(size, int) else None)
