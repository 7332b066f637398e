"""One execution of a bound case, from its first launch to its last."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from clt_core.errors import KernelFault, Trap
from clt_core.evaluator.contract import Site
from clt_core.evaluator.program import Program
from clt_core.ir.bound_case import BoundCaseIR, RankLaunch
from clt_core.ir.collective_trace import Instance, Status, Verdict
from clt_core.ir.diagnostic import Diagnostic
from clt_core.machine.memory.global_memory import GlobalMemory
from clt_core.machine.memory.scalar_cache import CacheLines
from clt_core.machine.order.cross_core import CrossCoreFlags
from clt_core.machine.order.happens_before import Learnt, Ordering
from clt_core.machine.record.edges import after_finish
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.run.core import Chip, Core, CoreRecord, CoreStatus
from clt_core.machine.run.deadlock import Stuck, describe_deadlock
from clt_core.machine.run.fabric import DeviceFabric
from clt_core.machine.run.host import Host, HostBarrier
from clt_core.machine.run.lessons import Lessons
from clt_core.machine.run.limits import RunBudget
from clt_core.machine.run.port import Watches
from clt_core.machine.run.proof import Snapshots, judge
from clt_core.machine.run.scalar_access import Tables
from clt_core.machine.run.scheduler import Scheduler, State, Task
from clt_core.machine.waits.decisions import Script, Timing
from clt_core.machine.waits.results import WaitCollector, WaitResults
from clt_core.machine.waits.tracker import Shared
from clt_core.plugin.dialect import Dialect
from clt_core.plugin.expectations import Collective

Progress = Callable[[int, int, int], None]
"""Called with the cores that have finished, all cores, and the actions so far."""

ASSUMPTIONS = {
    "atoms_land_whole": "Each aligned {atom_size} bytes of one move land whole and are read whole; more do not.",
    "logical_clock": "The cycle counter counts instructions, and leaps ahead where a core only waits for time to pass.",
    "system_base": "The core-local window lies at an address that CLT or the case chose.",
    "remote_write_visible": "Once a move to a peer's memory has finished, that peer's cores can see the data.",
    "scalar_store_visible": "A scalar store to global memory may reach memory at any time before its line is flushed.",
    "undefined_fill": "Undefined stack and local memory holds the byte that the case or profile chose.",
}


class Stop(NamedTuple):
    """The fault that ended an execution."""

    who: Instance
    site: Site
    code: str
    is_trap: bool
    starved: bool  # the core had been left waiting while a decision held another one back


class Execution:
    """Owns everything that one execution is made of. Once `run` has returned, its attributes are the result."""

    status: Status
    verdict: Verdict
    diagnostics: list[Diagnostic]
    wait_results: WaitResults

    def __init__(
        self,
        case: BoundCaseIR,
        dialect: Dialect,
        program: Program,
        timing: Timing,
        lessons: Lessons,
        *,
        thorough: bool,
        usual_actions: int | None = None,
    ) -> None:
        """If `thorough`, the cores keep what is needed to compare this execution with others."""
        self.case, self.dialect, self.timing = case, dialect, timing
        self._budget = RunBudget(case, usual_actions)
        texts = {name: text.format(atom_size=dialect.atom_size) for name, text in ASSUMPTIONS.items()}
        self.recorder = recorder = Recorder(dialect.address_bits, {**texts, **dialect.assumptions})
        recorder.assumptions.update((assumed.name, assumed.text) for assumed in case.assumptions)
        if case.undefined_fill is not None:
            recorder.assume("undefined_fill")
        self.memory = memory = GlobalMemory(case, dialect)
        self.waits = Shared(Ordering(case.ranks), Script(timing.decisions), lessons.data_reads, thorough)
        if lessons.foresight and not (thorough or timing.decisions or case.protocols):  # these all follow idle passes
            self.waits.polls = {}
        self.watches, lines = Watches(), CacheLines(dialect.cache_line)
        self.fabric = DeviceFabric(case, recorder, memory, self.waits.ordering, lines, self.watches)
        self.scheduler = Scheduler(case.ranks, timing.seed, case.limits.steps, lambda: memory.changes)
        self.records: list[CoreRecord] = []
        self.stop: Stop | None = None
        tables = [Tables(lessons.written_tables) for _ in range(case.ranks)]
        self._chip = Chip(case, dialect, program, recorder, memory, lines, self.watches, self.waits, tables, thorough)
        self._snapshots = Snapshots()
        self._running: dict[Task, Core] = {}
        shared, barrier = (case, recorder, memory, self.waits.ordering), HostBarrier(case.ranks)
        self._hosts = [
            Host(rank, *shared, tables[rank], self._snapshots, self._start_core, barrier, self.fabric.notifies[rank])
            for rank in range(case.ranks)
        ]

    def run(
        self,
        devices: Iterable[Callable[[DeviceFabric], Callable[[], None]]],
        collectives: Mapping[str, Collective],
        progress: Progress | None,
    ) -> None:
        """Each of `devices` attaches a recognizer, and returns what to call when all cores have stopped."""
        recorder = self.recorder
        last_calls = [attach(self.fabric) for attach in devices]
        try:
            self._run_cores(progress)
            deadlock = [self._describe_deadlock()] if self._running and self.stop is None else []
            if self.stop is None:
                deadlock[:0] = [found for host in self._hosts if (found := host.missing_notifies())][:1]
        finally:
            self.scheduler.close()
        for core in list(self._running.values()):
            is_faulty = self.stop is not None and core.who is self.stop.who
            has_begun = core.steps or core.task.sleeps or len(core.log.actions) > 1
            self._retire(core, "fault" if is_faulty else "waiting" if has_begun else "not_started")
        if self.stop is None:
            for last_call in last_calls:
                last_call()
        recorder.incomplete |= bool(self.fabric.unconfirmed)
        self.records.sort(key=lambda record: record.log.who.id)
        self.wait_results = self._collect_waits()
        self.status = (
            "fault" if self.stop else "deadlock" if deadlock else "incomplete" if recorder.incomplete else "complete"
        )
        self.verdict, findings = judge(
            self.case, self._snapshots, trustworthy=not recorder.incomplete, collectives=collectives
        )
        self.diagnostics = [*recorder.diagnostics(), *deadlock, *findings]

    def _collect_waits(self) -> WaitResults:
        results = WaitResults()
        collector = WaitCollector(results, self.waits.ordering, self.waits.steering)
        for record in self.records:
            if record.events:
                collector.collect(
                    record.events, record.log, None if self.case.automatic_cache_maintenance else record.cache
                )
        if results.waits:
            self.recorder.assume("atoms_land_whole")
        return results

    def _run_cores(self, progress: Progress | None) -> None:
        """A core that cannot go on ends the whole execution."""
        for host in self._hosts:
            host.start_next_launch()
        tick = functools.partial(self._between_turns, progress)
        try:
            self.scheduler.run(tick)
            while sum(host.take_notifies() for host in self._hosts):  # a notify from another rank's device came late
                self.scheduler.run(tick)
        except KernelFault as fault:
            assert self.scheduler.current is not None
            core = self._running[self.scheduler.current]
            name = core.site.point.name if core.site.point else ""
            message = f"{name}: {fault.message}" if name.startswith(self.dialect.intrinsic_prefix) else fault.message
            self.recorder.report(fault.code, message, (self.recorder.place(core.who, core.site),))
            is_trap = isinstance(fault, Trap) or fault.code == "trap"
            self.stop = Stop(core.who, core.site, fault.code, is_trap, core.task.starved)

    def _between_turns(self, progress: Progress | None, task: Task) -> None:
        actions, returned = self.recorder.count + self.waits.foreseen_actions, len(self.records)
        if progress:
            progress(returned, self._budget.cores, actions)
        if task.state is not State.FINISHED:
            self._budget.check(actions, returned + self.waits.advances, self._running[task].site, runs_on=task.runs_on)

    def _start_core(
        self, who: Instance, plan: RankLaunch, flags: CrossCoreFlags, learnt: Learnt | None, launch: int
    ) -> None:
        task = Task(self.scheduler, who.rank)
        core = self._running[task] = Core(self._chip, who, plan, flags, learnt, task)
        core.pipes.start(core.pipes.scalar, "scalar_region", "entry", [after_finish(launch)], finishes=True)
        task.turn = functools.partial(self._take_turn, core)
        task.wake()

    def _take_turn(self, core: Core, instructions: int) -> State:
        state = core.take_turn(instructions)
        if state is State.FINISHED:
            moment = core.pipes.moment(core.pipes.scalar, core.log.actions[-1])
            self._budget.core_returned(moment.launch, len(core.log.actions))
            self._retire(core, "returned")
            self._hosts[moment.rank].core_returned(moment)
        return state

    def _retire(self, core: Core, status: CoreStatus) -> None:
        del self._running[core.task]
        self.records.append(core.retire(status))

    def _describe_deadlock(self) -> Diagnostic:
        stuck = [
            Stuck(core.who, core.site, core.tracker.waiting_on, core.pipes, self._hosts[core.rank].flags)
            for core in sorted(self._running.values(), key=lambda core: (core.rank, core.block, core.sub_block))
        ]
        finished = [record.log.who for record in self.records]
        return describe_deadlock(self.recorder, stuck, finished, gave_up=self.scheduler.out_of_budget)
