"""One core: what translated code and intrinsic handlers call. It only passes each call on to one of its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

import attrs

from clt_core.errors import IntrinsicFault, KernelFault
from clt_core.evaluator.contract import Site
from clt_core.evaluator.program import Program
from clt_core.ir.bound_case import BoundCaseIR, RankLaunch
from clt_core.ir.collective_trace import Instance, Leftover
from clt_core.ir.core_execution import PathRun, SsaValue
from clt_core.machine.memory.global_memory import TABLE_WORD, GlobalMemory, TableWritten
from clt_core.machine.memory.local_buffer import LocalMemory, VectorOperation
from clt_core.machine.memory.registers import Registers
from clt_core.machine.memory.scalar_cache import CacheLines, ScalarCache
from clt_core.machine.order.accessor_events import AccessorEvents
from clt_core.machine.order.cross_core import CrossCoreFlags
from clt_core.machine.order.happens_before import Learnt, Moment
from clt_core.machine.order.pipes import Pipe, Pipes, Step
from clt_core.machine.record.recorder import CoreLog, Recorder
from clt_core.machine.run.limits import StepBudget
from clt_core.machine.run.local_polls import LocalPoll
from clt_core.machine.run.moves import Mover, prepare
from clt_core.machine.run.port import Port, Watches
from clt_core.machine.run.scalar_access import LocalAccess, ScalarPort, Tables
from clt_core.machine.run.scheduler import State, Task
from clt_core.machine.waits.checkpoints import Checkpoints
from clt_core.machine.waits.footprint import GlobalAccess
from clt_core.machine.waits.journal import Event, Look
from clt_core.machine.waits.tracker import Blocked, Shared, Tracker
from clt_core.plugin.device import Atomic, Direction, LocalBuffer, Move
from clt_core.plugin.dialect import Dialect
from clt_core.values.content import Content, concrete
from clt_core.values.dtypes import DType
from clt_core.values.scalars import from_content, known, to_content
from clt_core.values.watched import Scalar, Watched, plain

CoreStatus = Literal["returned", "waiting", "fault", "not_started"]


@attrs.frozen
class Chip:
    """What the cores of one execution are built from. A core hands each of its parts just the pieces it needs."""

    case: BoundCaseIR
    dialect: Dialect
    program: Program
    recorder: Recorder
    memory: GlobalMemory
    lines: CacheLines
    watches: Watches
    waits: Shared
    tables: Sequence[Tables]  # by rank
    lists_accesses: bool


@attrs.frozen
class CoreRecord:
    """What is kept of a core once it has stopped."""

    log: CoreLog
    entry: str
    status: CoreStatus
    steps: int
    returned: int | None
    path: tuple[PathRun, ...]
    values: tuple[SsaValue, ...]
    events: list[Event]
    reads_clock: bool
    cache: ScalarCache
    accesses: list[GlobalAccess] | None
    signals: list[Moment]
    gave_up: Look | None


class Core:
    """Owns one thread and the parts that it drives: pipes, local buffer, registers, cache and the tracker of waits."""

    __slots__ = (
        "__dict__", "_accessor_events", "_budget", "_cache", "_entry", "_flags", "_local_access", "_poll", "_port",
        "_result", "_signals", "_system_base", "_table_words", "_window", "assume", "block", "blocks", "chip",
        "core_id", "hurried", "launch", "local", "local_offset", "log", "mover", "parameter_table", "pipes", "rank",
        "registers", "scalar_port", "site", "stalled", "step_limit", "steps", "sub_block", "sub_blocks", "task",
        "thread", "tracker", "who",
    )  # fmt: skip

    site: Site

    def __init__(
        self, chip: Chip, who: Instance, plan: RankLaunch, flags: CrossCoreFlags, learnt: Learnt | None, task: Task
    ) -> None:
        case, dialect = chip.case, chip.dialect
        self.chip, self.who, self.task, self._entry = chip, who, task, plan.entry
        self.launch, self.rank, self.block, self.sub_block = who.launch, who.rank, who.block, who.sub_block
        self.blocks, self.sub_blocks, self.parameter_table = plan.blocks, plan.sub_blocks, plan.parameter_table
        number = who.block * plan.sub_blocks + who.sub_block
        self.core_id = case.core_ids[number] if case.core_ids and number < len(case.core_ids) else None
        self.stalled = False
        self.steps = self.step_limit = 0
        self.hurried: set[object] = set()
        self.assume = chip.recorder.assume
        self._system_base, self._flags, self._table_words = case.system_base, flags, chip.tables[who.rank].words
        self._window = range(case.system_base + dialect.window_local, case.system_base + dialect.window_stack)
        self._result: list[Any] = []  # of the entry, once it has returned
        self._signals: list[Moment] = []
        self._budget = StepBudget(case.limits, (0, learnt))

        self.log = log = CoreLog(chip.recorder, who)
        self.thread = chip.program.start(self, plan.entry, plan.arguments)
        self.registers = Registers(dialect, self.assume)
        self.pipes = pipes = Pipes(dialect, log, chip.waits.ordering, learnt)
        self.local = local = LocalMemory(dialect.local_size, case.undefined_fill, self._window)
        self.local_offset = local.offset_of
        checkpoints = Checkpoints(self.thread, log, pipes, local, self.registers)
        self.tracker = tracker = Tracker(chip.waits, log, pipes, checkpoints, task, self.hurried)
        self._accessor_events: AccessorEvents | None = None
        self._poll: LocalPoll | None = None
        self._cache = ScalarCache(chip.lines)
        self._port = port = Port(chip.memory, chip.watches, log, pipes, tracker, lists=chip.lists_accesses)
        self.mover = Mover(log, pipes, local, port)
        self._local_access = LocalAccess(dialect, log, pipes, local)
        self.scalar_port = ScalarPort(case, log, pipes, port, tracker, self._cache, chip.tables[who.rank])
        log.site = self.site

    # For the scheduler and the host

    def take_turn(self, instructions: int) -> State:
        pipes = self.pipes
        if pipes.held:
            self._serve(pipes.drain)
        if not self.stalled and not self._result:
            self.step_limit = self.steps + instructions
            try:
                next(self.thread.generator)
            except StopIteration as stop:
                self._result.append(plain(stop.value))
                self._submit(pipes.scalar, pipes.barrier_all, "return")
            else:
                self.thread.compact()
                if not self.stalled:
                    self._spend_steps()
        return State.STALLED if self.stalled else State.FINISHED if self._result else State.READY

    def _spend_steps(self) -> None:
        task, tables = self.task, self.scalar_port.tables_read
        try:
            self._budget.spend(self.steps, len(self.log.actions), (task.sleeps, self.pipes.learnt))
        except KernelFault:
            if tables:  # it may be waiting for a flag that the host has preset
                raise TableWritten(*min(tables)) from None
            raise
        task.runs_on = self._budget.runs_on(self.tracker.journal.tests, reads_tables=bool(tables))
        self.scalar_port.watch_tables(self._budget.is_long)
        if self._budget.is_suspect and not tables:
            self._poll = LocalPoll(self.thread, self.pipes, self.local, self._surroundings)

    def _surroundings(self) -> object:
        tracker = self.tracker
        return tracker.reads, tracker.writes, tracker.effects, tracker.clock.readings, self.registers.version

    def _sleep_if_endless(self, poll: LocalPoll) -> None:
        while poll.is_endless(self.site):
            self.task.block(Blocked.FLAG)
        if poll.loads_left <= 0:
            self._poll = None

    def retire(self, status: CoreStatus) -> CoreRecord:
        """Frees its parts too. Some refer to each other, and the cycle collector is off."""
        thread, tracker, recorder = self.thread, self.tracker, self.log.recorder
        returned = None
        if status == "returned":
            returned = int(self._result[0]) if isinstance(self._result[0], int) else None
            for site, what in self.registers.unrestored():
                recorder.leftovers.append(Leftover(self.who.id, recorder.site_id(site), what))
        tracker.finish(returned=status == "returned")
        record = CoreRecord(
            self.log, self._entry, status, self.steps, returned, thread.path(), thread.values(), tracker.journal.events,
            tracker.clock.ahead > 0, self._cache, self._port.accesses, self._signals, tracker.gave_up,
        )  # fmt: skip
        thread.release()
        del self.thread, self.tracker, self.pipes, self.mover, self.scalar_port, self._port, self._local_access
        del self.local, self.local_offset, self.task, self._accessor_events, self._poll
        return record

    def _submit(self, pipe: Pipe, step: Step, *arguments: Any) -> None:
        pipes = self.pipes
        self.log.site = self.site
        if self.scalar_port.loaded_tables:
            self.record_table_loads()
        if pipes.held:
            self._serve(pipes.submit, pipe, step, arguments)
        else:
            pipes.submit(pipe, step, arguments)
            self.stalled = bool(pipes.scalar.queue)

    def record_table_loads(self) -> None:
        """One action stands for all of them since the core's last operation."""
        self.log.site, self.scalar_port.loaded_tables = self.site, False
        self.pipes.start(self.pipes.scalar, "scalar_region", "table_loads", [], -1, True)

    def _serve(self, work: Callable[..., None], *arguments: Any) -> None:
        """Work that may carry out queued operations. If one of those faults, the fault is at its site."""
        try:
            work(*arguments)
        except KernelFault:
            self.site = self.log.site
            raise
        self.stalled = bool(self.pipes.scalar.queue)

    # For translated code

    def load(self, address: int, size: int, local: bool) -> Scalar:
        if not local and size <= TABLE_WORD and (value := self._table_words[size].get(address)) is not None:
            self.scalar_port.loaded_tables = True
            return value
        return from_content(self.read(address, size, local))

    def store(self, address: int, size: int, value: Scalar, local: bool) -> None:
        self.write(address, to_content(value, size), local)

    def read(self, address: int, size: int, local: bool) -> Content:
        self.log.site = self.site
        if not size:
            return []
        if local or address in self._window:
            if self._poll:
                self._sleep_if_endless(self._poll)
            return self._local_access.read(self.local_offset(address), size)
        return self.scalar_port.read(address, size, "cached")

    def write(self, address: int, content: Content, local: bool) -> None:
        self.log.site = self.site
        if content and (local or address in self._window):
            self._local_access.write(self.local_offset(address), content)
        elif content:
            self.scalar_port.write(address, content, "cached")

    def branch(self, site: Site, condition: Watched) -> None:
        self.tracker.tested(condition, site)

    def unsupported(self, message: str) -> None:
        self.unknown_action("unsupported", "unsupported_side_effecting_opcode", message)

    def unknown_action(self, operation: str, code: str, message: str, hint: str = "") -> None:
        self.log.site = self.site
        self.log.report_unknown(code, message, hint)
        self.tracker.had_effect(progress=False)
        self.pipes.start(self.pipes.scalar, "unknown_device_action", operation, [])

    # For handlers

    @property
    def system_base(self) -> int:
        self.assume("system_base")
        return self._system_base

    def set_register(self, name: str, value: Scalar) -> None:
        self.registers.write(name, value, self.site)

    def clock(self) -> Scalar:
        self.assume("logical_clock")
        self.log.site = self.site
        return self.tracker.read_clock(self.steps)

    def move(
        self, pipe: str, direction: Direction, destination: int, source: int, move: Move, atomic: Atomic | None = None
    ) -> None:
        if not move.length or (move.source and not all(count for count, _ in move.source)):
            return
        on, move, offset_of = self.pipes[pipe], prepare(move), self.local_offset
        if direction == "gm_to_local":
            self._submit(on, self.mover.load, offset_of(destination), source, move)
        elif direction == "local_to_gm":
            self._submit(on, self.mover.store, destination, offset_of(source), move, atomic)
        else:
            self._submit(on, self.mover.copy, offset_of(destination), offset_of(source), move)

    def compute(self, pipe: str, effect: Callable[[LocalBuffer], None], *, reduces: bool = False) -> None:
        self._submit(self.pipes[pipe], self._compute, effect, reduces)

    def _compute(self, pipe: Pipe, effect: Callable[[LocalBuffer], None], reduces: bool) -> None:
        operation = VectorOperation(self.local, self.log.recorder)
        effect(operation)
        operation.finish(self.pipes, pipe, reduces)

    def barrier(self, pipe: str | None) -> None:
        if pipe is None:
            self._submit(self.pipes.scalar, self.pipes.barrier_all, "barrier_all")
        else:
            self._submit(self.pipes[pipe], self.pipes.barrier)

    def set_event(self, source: str, destination: str, event: int) -> None:
        self._submit(self.pipes[source], self.pipes.set_event, (source, destination, event))

    def wait_event(self, source: str, destination: str, event: int) -> None:
        self._submit(self.pipes[destination], self.pipes.wait_event, (source, destination, event))

    def get_lock(self, pipe: str, lock: int, *, blocking: bool) -> None:
        pipes, on = self.pipes, self.pipes[pipe]
        self._submit(on, pipes.get_lock, lock, pipes.earlier_releases(on, lock) if blocking else [])

    def release_lock(self, pipe: str, lock: int, *, chained: bool) -> None:
        pipes, on = self.pipes, self.pipes[pipe]
        earlier = pipes.earlier_releases(on, lock) if chained else []
        self._submit(on, pipes.release_lock, lock, pipes.new_release(on, lock), earlier)

    def signal_cores(self, pipe: str, scope: Literal["launch", "block"], flag: int) -> None:
        self.tracker.had_effect(progress=True)
        self._submit(self.pipes[pipe], self._flags.signal, self.pipes, self.log, scope, flag, self._signals)

    def wait_cores(self, pipe: str, flag: int) -> None:
        self.tracker.had_effect(progress=True)
        self._signals.append(self.pipes.moment(self.pipes.scalar, self.log.recorder.count))
        self._submit(self.pipes[pipe], self._flags.wait, self.pipes, self.log, flag, self.task.wake)

    def conflicting_pipes(self, offset: int, size: int, writes: bool, event: int) -> list[str]:
        if self._accessor_events is None:
            self._accessor_events = AccessorEvents(self.log, self.pipes)
        return self._accessor_events.conflicts(offset, size, writes, event)

    def flush(self, address: int | None) -> None:
        self._submit(self.pipes.scalar, self.scalar_port.flush, address)

    def fence(self) -> None:
        self.barrier(self.pipes.scalar.name)

    def load_uncached(self, address: int, size: int) -> Scalar:
        self.log.site = self.site
        return from_content(self.scalar_port.read(address, size, "uncached"))

    def store_uncached(self, address: int, size: int, value: Scalar) -> None:
        self.log.site = self.site
        self.scalar_port.write(address, to_content(value, size), "uncached")

    def update_atomically(
        self, address: int, dtype: DType, op: str, update: Callable[[int], int], *, local: bool = False
    ) -> Scalar:
        if address % dtype.size:
            raise IntrinsicFault(f"an atomic {op} of {dtype.name} at {address:#x} is misaligned")
        self.log.site = self.site
        if not local:
            return self.scalar_port.update(address, dtype, op, update)
        old = known(self.load(address, dtype.size, True), "an atomic update")
        self.write(address, concrete((update(old) & (1 << 8 * dtype.size) - 1).to_bytes(dtype.size, "little")), True)
        return old
