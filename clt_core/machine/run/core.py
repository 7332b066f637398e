"""One core: what translated code and intrinsic handlers call."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from clt_core.errors import IntrinsicFault
from clt_core.evaluator.contract import Loop, Site
from clt_core.ir.bound_case import RankLaunch
from clt_core.machine.memory.global_memory import TABLE_WORD
from clt_core.machine.memory.local_buffer import LocalRanges, LocalWrite, VectorOperation
from clt_core.machine.memory.scalar_cache import ScalarCache
from clt_core.machine.order.cross_core import CrossCoreFlags
from clt_core.machine.order.ordering import Learnt
from clt_core.machine.order.pipes import Pipe, Pipes
from clt_core.machine.run import moves, scalar_access
from clt_core.machine.run.registers import Registers
from clt_core.machine.run.scheduler import STEPS_PER_ACTION
from clt_core.machine.waits.parking import Parking
from clt_core.machine.waits.passes import Passes
from clt_core.machine.waits.polling import CLOCK, Poller
from clt_core.machine.waits.sightings import Read
from clt_core.plugin.device import Atomic, Direction, LocalBuffer, Move
from clt_core.values.content import Content, Fill, Undefined, concrete
from clt_core.values.dtypes import DType
from clt_core.values.scalars import Scalar, Watched, known, to_content

if TYPE_CHECKING:
    from clt_core.evaluator.thread import Thread
    from clt_core.machine.run.world import World

_NEVER_WRITTEN = Undefined("bytes of the local buffer that nothing wrote")
_NO_WRITER = LocalWrite(-1)


class Core:
    site: Site
    thread: Thread

    def __init__(
        self, world: World, flags: CrossCoreFlags, launch: int, rank: int, plan: RankLaunch, block: int, sub_block: int
    ) -> None:
        case, dialect = world.case, world.dialect
        self.world = world
        self.launch, self.rank, self.block, self.sub_block = launch, rank, block, sub_block
        self.blocks, self.sub_blocks, self.parameter_table = plan.blocks, plan.sub_blocks, plan.parameter_table
        number = block * plan.sub_blocks + sub_block
        self.core_id = case.core_ids[number] if case.core_ids and number < len(case.core_ids) else None
        self.instance = world.recorder.add_instance(launch, rank, block, sub_block)
        self.stalled = False
        self.retired = False
        self.watching = False
        self.steps = 0
        self.step_limit = 0
        self.waited_at = 0  # `effort` when it last waited for another core
        self.clock_skew = 0
        self.log = array("i")  # its actions
        self.learnt: Learnt | None = None
        self.loaded_tables = False
        self.local_changes = 0
        self.vector_reads: tuple[Read, ...] = ()  # behind what its vector registers hold
        self.tables = world.tables[rank]
        self.registers = Registers(world)
        fill = _NEVER_WRITTEN if case.undefined_fill is None else Fill(bytes([case.undefined_fill]))
        self.local = LocalRanges(dialect.local_size, fill, _NO_WRITER)
        self.local.size = dialect.local_size
        self._window = range(case.system_base + dialect.window_local, case.system_base + dialect.window_stack)
        self._flags = flags
        self._skippable = world.lessons.skippable
        self.pipes = Pipes(self)
        self.poller = Poller(self)
        self.passes = Passes(self, self.poller)
        self.parking = Parking(self)
        self.cache = ScalarCache(self)

    def retire(self) -> None:
        """Frees its parts. They refer back to it, and the cycle collector is off."""
        self.thread.release()
        self.retired = True
        del self.thread, self.poller, self.passes, self.parking, self.local, self.pipes, self.cache, self.registers

    @property
    def effort(self) -> int:
        return self.steps + STEPS_PER_ACTION * len(self.log)

    def waited(self) -> None:
        self.waited_at = self.effort

    def report_unknown(self, code: str, message: str, hint: str = "") -> None:
        recorder = self.world.recorder
        recorder.incomplete = True
        recorder.report(code, message, (recorder.place(self.instance, self.site),), hint=hint)

    def unknown_action(self, pipe: Pipe, operation: str, code: str, message: str, hint: str = "") -> int:
        self.report_unknown(code, message, hint)
        return self.pipes.start(pipe, "unknown_device_action", operation, [])

    def unresolved(self, pipe: Pipe, operation: str, address: int) -> int:
        hint = "Declare that memory under `regions`, or check the argument or table that the address came from."
        return self.unknown_action(
            pipe, operation, "unresolved_gm_owner", self.world.memory.describe_miss(address), hint
        )

    # For translated code

    def load(self, address: int, size: int, local: bool) -> Scalar:
        if not local and size <= TABLE_WORD and (value := self.tables[size].get(address)) is not None:
            self.loaded_tables = True
            return value
        if local or address in self._window:
            return scalar_access.load_local(self, self.local_offset(address), size)
        return scalar_access.load_global(self, address, size, "cached")

    def store(self, address: int, size: int, value: Scalar, local: bool) -> None:
        if local or address in self._window:
            scalar_access.write_local(self, self.local_offset(address), to_content(value, size), value)
        else:
            scalar_access.write_global(self, address, to_content(value, size), "cached")

    def read(self, address: int, size: int, local: bool) -> Content:
        if not size:
            return []
        if local or address in self._window:
            return scalar_access.copy_local(self, self.local_offset(address), size)
        return scalar_access.copy_global(self, address, size)

    def write(self, address: int, content: Content, local: bool) -> None:
        if not content:
            return
        if local or address in self._window:
            scalar_access.write_local(self, self.local_offset(address), content)
        else:
            scalar_access.write_global(self, address, content, "cached")

    def branch(self, site: Site, condition: Watched) -> None:
        self.poller.branch(site, condition)

    def compare(self, left: Watched, right: Watched) -> None:
        self.poller.compare(left, right)

    def leave_loop(self, context: Site, loop: Loop) -> None:
        self.poller.leave_loop(context, loop)

    def unsupported(self, message: str) -> None:
        self.unknown_action(self.pipes.scalar, "unsupported", "unsupported_side_effecting_opcode", message)

    # For handlers

    @property
    def system_base(self) -> int:
        self.world.assume("system_base")
        return self.world.case.system_base

    def set_register(self, name: str, value: Scalar) -> None:
        self.registers.write(name, value, self.site)

    def assume(self, name: str) -> None:
        self.world.assume(name)

    def clock(self) -> Scalar:
        self.world.assume("logical_clock")
        self.clock_skew += 1
        return Watched(self.steps + self.clock_skew, (CLOCK,), None)

    def local_offset(self, address: int) -> int:
        return address - self._window.start if address in self._window else address

    def move(
        self, pipe: str, direction: Direction, destination: int, source: int, move: Move, atomic: Atomic | None = None
    ) -> None:
        if not move.length or (move.source and not all(count for count, _ in move.source)):
            return
        on, move = self.pipes[pipe], moves.prepare(move)
        if direction == "gm_to_local":
            self.pipes.submit(on, moves.load, self, self.local_offset(destination), source, move)
        elif direction == "local_to_gm":
            self.pipes.submit(on, moves.store, self, destination, self.local_offset(source), move, atomic)
        else:
            self.pipes.submit(on, moves.copy, self, self.local_offset(destination), self.local_offset(source), move)

    def compute(self, pipe: str, effect: Callable[[LocalBuffer], None], *, reduces: bool = False) -> None:
        self.pipes.submit(self.pipes[pipe], self._compute, effect, reduces)

    def _compute(self, pipe: Pipe, effect: Callable[[LocalBuffer], None], reduces: bool) -> None:
        operation = VectorOperation(self)
        effect(operation)
        operation.finish(pipe, reduces)

    def barrier(self, pipe: str | None) -> None:
        pipes = self.pipes
        if self.site in self._skippable:
            pipes.submit(pipes.scalar, pipes.idle_barrier)
        elif pipe is None:
            pipes.submit(pipes.scalar, pipes.barrier_all, "barrier_all")
        else:
            pipes.submit(pipes[pipe], pipes.barrier)

    def set_event(self, source: str, destination: str, event: int) -> None:
        self.pipes.submit(self.pipes[source], self.pipes.set_event, destination, event, self.site in self._skippable)

    def wait_event(self, source: str, destination: str, event: int) -> None:
        self.pipes.submit(self.pipes[destination], self.pipes.wait_event, source, event)

    def get_lock(self, pipe: str, lock: int, *, blocking: bool) -> None:
        pipes, on = self.pipes, self.pipes[pipe]
        pipes.submit(on, pipes.get_lock, lock, pipes.earlier_releases(on, lock) if blocking else [])

    def release_lock(self, pipe: str, lock: int, *, chained: bool) -> None:
        pipes, on = self.pipes, self.pipes[pipe]
        earlier = pipes.earlier_releases(on, lock) if chained else []
        pipes.submit(on, pipes.release_lock, lock, pipes.new_release(on, lock), earlier)

    def signal_cores(self, pipe: str, scope: Literal["launch", "block"], flag: int) -> None:
        self.poller.before_write(flag)
        self.pipes.submit(self.pipes[pipe], self._flags.signal, self, scope, flag)

    def wait_cores(self, pipe: str, flag: int) -> None:
        self.pipes.submit(self.pipes[pipe], self._flags.wait, self, flag)

    def flush(self, address: int | None) -> None:
        self.pipes.submit(self.pipes.scalar, self.cache.flush, address)

    def fence(self) -> None:
        self.barrier(self.pipes.scalar.name)

    def load_uncached(self, address: int, size: int) -> Scalar:
        return scalar_access.load_global(self, address, size, "uncached")

    def store_uncached(self, address: int, size: int, value: Scalar) -> None:
        scalar_access.write_global(self, address, to_content(value, size), "uncached")

    def update_atomically(
        self, address: int, dtype: DType, op: str, update: Callable[[int], int], *, local: bool = False
    ) -> Scalar:
        if address % dtype.size:
            raise IntrinsicFault(f"an atomic {op} of {dtype.name} at {address:#x} is misaligned")
        if not local:
            return scalar_access.update_global(self, address, dtype.size, f"{op}:{dtype.name}", update)
        old = known(self.load(address, dtype.size, True), "an atomic update")
        self.write(address, concrete((update(old) & (1 << 8 * dtype.size) - 1).to_bytes(dtype.size, "little")), True)
        return old
