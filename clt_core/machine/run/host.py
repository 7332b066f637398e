"""A rank's host: it starts each launch, waits for the blocks, reads the output and rewrites the inputs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import attrs

from clt_core.ir.bound_case import Launch
from clt_core.ir.collective_trace import Leftover
from clt_core.ir.core_execution import PathRun, SsaValue
from clt_core.machine.memory import global_memory as memory
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.order.cross_core import CrossCoreFlags
from clt_core.machine.order.ordering import NOTHING_FENCED, OUTSIDE, Learnt, Moment
from clt_core.machine.record.recorder import COMPLETION, EDGE_SHIFT
from clt_core.machine.run.core import Core
from clt_core.machine.run.proof import Snapshots, buffer_sizes
from clt_core.machine.run.world import World
from clt_core.values.content import Content, is_payload
from clt_core.values.scalars import Watched

if TYPE_CHECKING:
    from array import array

    from clt_core.evaluator.program import Program


@attrs.frozen
class CoreRecord:
    """What is kept of a core once it has stopped."""

    instance: int
    entry: str
    status: str
    steps: int
    returned: int | None
    path: tuple[PathRun, ...]
    log: array[int]
    values: tuple[SsaValue, ...]


def _contents(buffer: memory.Buffer, offset: int, size: int) -> Content:
    size = min(size, buffer.size - offset)
    return content_of(buffer.read(offset, size)) if size > 0 else []


class Host:
    def __init__(
        self, world: World, program: Program, rank: int, snapshots: Snapshots, records: list[CoreRecord]
    ) -> None:
        self._world, self._program, self._rank = world, program, rank
        self._snapshots, self._records = snapshots, records
        self._launches = iter(world.case.launches)
        self._launch: Launch = world.case.launches[0]
        self._instance = -1
        self._last = -1  # its latest action
        self._learnt: Learnt | None = None
        self._originals: dict[str, memory.Buffer] = {}
        self._returns: list[Moment] = []
        self.flags = CrossCoreFlags()
        self.running: dict[Core, None] = {}

    def start_next_launch(self) -> None:
        launch = next(self._launches, None)
        if launch is None:
            return
        world, recorder, rank = self._world, self._world.recorder, self._rank
        self._launch, plan = launch, launch.ranks[rank]
        self._instance = recorder.add_instance(launch.number, rank, -1, 0)
        action = self._act("launch", [self._last] if self._last >= 0 else [])
        for write in plan.host_writes:
            buffer, segment = world.memory.named(rank, write.region), write.segment
            if launch.number == 1:
                continue  # already in place before any rank started
            buffer.fill(segment, action, launch.number, self._learnt)
            self._as_written(write.region).fill(segment, action, launch.number, None)
            world.scheduler.written(buffer, segment.offset, segment.size)
            self._access(action, "write", buffer.id, segment.offset, segment.size)
            if buffer.folded:
                for table in world.tables[rank]:
                    table.clear()
        if launch.expect and plan.input:
            size = buffer_sizes(launch.expect, world.case.ranks)[0]
            given = _contents(self._as_written(plan.input.region), plan.input.offset, size)
            if not is_payload(given):  # not the caller's data, so perhaps an earlier launch's result
                given = _contents(world.memory.named(rank, plan.input.region), plan.input.offset, size)
            self._snapshots.inputs[launch.number, rank] = given
        self._learn([Moment(action, OUTSIDE, rank, launch.number, NOTHING_FENCED, -1, None)])
        self.flags = CrossCoreFlags()
        for block in range(plan.blocks):
            for sub_block in range(plan.sub_blocks):
                core = world.scheduler.current = Core(world, self.flags, launch.number, rank, plan, block, sub_block)
                core.learnt = self._learnt
                core.thread = self._program.start(core, plan.entry, plan.arguments)
                core.pipes.start(
                    core.pipes.scalar, "scalar_region", "entry", [action << EDGE_SHIFT | COMPLETION], -1, True
                )
                self.flags.cores.append(core)
                self.running[core] = None
                world.scheduler.wake(core)
        if not self.running:
            self._finish_launch()

    def write_first_launch(self) -> None:
        """Initial contents are in place on every rank before any rank starts."""
        for write in self._launch.ranks[self._rank].host_writes:
            self._world.memory.named(self._rank, write.region).fill(write.segment, -1, 1, None)
            self._as_written(write.region).fill(write.segment, -1, 1, None)

    def _as_written(self, region: str) -> memory.Buffer:
        """A region with only the host's writes. An operation that is split into launches is judged by these."""
        if region not in self._originals:
            self._originals[region] = memory.Buffer(-1, self._world.memory.named(self._rank, region).region)
        return self._originals[region]

    def core_returned(self, core: Core, result: Any) -> None:
        recorder = self._world.recorder
        for site, what in core.registers.unrestored():
            recorder.leftovers.append(Leftover(core.instance, recorder.site_id(site), what))
        self._returns.append(core.pipes.moment(core.pipes.scalar, core.log[-1]))
        result = result.value if type(result) is Watched else result
        self.retire(core, "returned", int(result) if isinstance(result, int) else None)
        if not self.running:
            self._finish_launch()

    def retire(self, core: Core, status: str, returned: int | None = None) -> None:
        thread, entry = core.thread, self._launch.ranks[self._rank].entry
        self._records.append(
            CoreRecord(core.instance, entry, status, core.steps, returned, thread.path(), core.log, thread.values())
        )
        del self.running[core]
        core.retire()

    def _finish_launch(self) -> None:
        launch, plan = self._launch, self._launch.ranks[self._rank]
        action = self._act("finish", [moment.action for moment in self._returns] or [self._last])
        if launch.expect and plan.output:
            size = buffer_sizes(launch.expect, self._world.case.ranks)[1]
            buffer = self._world.memory.named(self._rank, plan.output.region)
            self._snapshots.outputs[launch.number, self._rank] = _contents(buffer, plan.output.offset, size)
            self._access(action, "read", buffer.id, plan.output.offset, size)
        self._snapshots.finished.add((launch.number, self._rank))
        self._learn(self._returns)
        self._returns = []
        self.start_next_launch()

    def _learn(self, moments: list[Moment]) -> None:
        self._learnt = self._world.ordering.learn(self._learnt, moments)

    def _act(self, operation: str, after: list[int]) -> int:
        recorder = self._world.recorder
        edges = [action << EDGE_SHIFT | COMPLETION for action in after]
        self._last = recorder.add(recorder.labels["host", operation, "host"], self._instance, None, -1, edges)
        return self._last

    def _access(self, action: int, mode: str, buffer: int, offset: int, length: int) -> None:
        if length:
            recorder = self._world.recorder
            recorder.accesses.fromlist([action, recorder.manners[mode, "host", ""], buffer, offset, length, 0])
