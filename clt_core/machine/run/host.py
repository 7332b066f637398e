"""A rank's host: it starts each launch, waits for the blocks, reads the output and rewrites the inputs."""

from __future__ import annotations

from collections.abc import Callable

from clt_core.ir.bound_case import BoundCaseIR, Launch, RankLaunch, Segment
from clt_core.ir.collective_trace import AccessMode, Instance
from clt_core.machine.memory.global_memory import Buffer, GlobalMemory, table_in
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.memory.writes import HostWrite, Run
from clt_core.machine.order.cross_core import CrossCoreFlags
from clt_core.machine.order.happens_before import NOTHING_FENCED, OUTSIDE, Learnt, Moment, Ordering
from clt_core.machine.record.edges import after_finish
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.run.proof import Snapshots, buffer_sizes
from clt_core.machine.run.scalar_access import Tables
from clt_core.values.content import Content, is_payload

StartCore = Callable[[Instance, RankLaunch, CrossCoreFlags, Learnt | None, int], None]
"""Starts a core with its rank's flags and what its host knows, after the host's action."""


class Host:
    """Owns one rank's place in the sequence of launches, and what the host knows to have finished."""

    def __init__(
        self,
        rank: int,
        case: BoundCaseIR,
        recorder: Recorder,
        memory: GlobalMemory,
        ordering: Ordering,
        tables: Tables,
        snapshots: Snapshots,
        start_core: StartCore,
    ) -> None:
        self._rank, self._ranks, self._recorder, self._memory = rank, case.ranks, recorder, memory
        self._ordering, self._tables, self._snapshots, self._start_core = ordering, tables, snapshots, start_core
        self._launches = iter(case.launches)
        self._launch: Launch = case.launches[0]
        self._instance = -1
        self._last = -1  # its latest action
        self._learnt: Learnt | None = None
        self._originals: dict[str, Buffer] = {}
        self._returns: list[Moment] = []
        self.flags = CrossCoreFlags(ordering)
        for write in self._launch.ranks[rank].host_writes:  # in place on every rank before any rank starts
            memory.named(rank, write.region).preset(write.segment, 1)
            self._as_written(write.region).preset(write.segment, 1)

    def start_next_launch(self) -> None:
        launch = next(self._launches, None)
        if launch is None:
            return
        recorder, rank = self._recorder, self._rank
        self._launch, plan = launch, launch.ranks[rank]
        self._instance = recorder.add_instance(launch.number, rank, -1, 0).id
        action = self._act("launch", [self._last] if self._last >= 0 else [])
        for number, write in enumerate(plan.host_writes if launch.number > 1 else ()):
            self._write(action, number, self._memory.named(rank, write.region), write.segment)
        if launch.expect and plan.input:
            size = buffer_sizes(launch.expect, self._ranks)[0]
            given = _contents(self._as_written(plan.input.region), plan.input.offset, size)
            if not is_payload(given):  # not the caller's data, so perhaps an earlier launch's result
                given = _contents(self._memory.named(rank, plan.input.region), plan.input.offset, size)
            self._snapshots.inputs[launch.number, rank] = given
        self._learn([Moment(action, OUTSIDE, rank, launch.number, NOTHING_FENCED, -1, None)])
        self.flags = CrossCoreFlags(self._ordering)
        for block in range(plan.blocks):
            for sub_block in range(plan.sub_blocks):
                who = recorder.add_instance(launch.number, rank, block, sub_block)
                self.flags.join(who)
                self._start_core(who, plan, self.flags, self._learnt, action)
        if not plan.blocks * plan.sub_blocks:
            self._finish_launch()

    def core_returned(self, moment: Moment) -> None:
        plan = self._launch.ranks[self._rank]
        self._returns.append(moment)
        if len(self._returns) == plan.blocks * plan.sub_blocks:
            self._finish_launch()

    def _write(self, action: int, number: int, buffer: Buffer, segment: Segment) -> None:
        launch = self._launch.number
        if segment.size:
            write = HostWrite(action, ((launch, self._rank, -1, 0), number), self._learnt, table_in(segment))
            buffer.land(
                write, [Run(segment.offset, segment.offset + segment.size, buffer.content_from(segment, launch))]
            )
        self._as_written(buffer.name).preset(segment, launch)
        self._access(action, "write", buffer, segment.offset, segment.size)
        if buffer.folded:
            self._tables.forget()

    def _as_written(self, region: str) -> Buffer:
        """A region with only the host's writes. An operation that is split into launches is judged by these."""
        if region not in self._originals:
            self._originals[region] = Buffer(-1, self._memory.named(self._rank, region).region, 1)
        return self._originals[region]

    def _finish_launch(self) -> None:
        launch, plan = self._launch, self._launch.ranks[self._rank]
        action = self._act("finish", [moment.action for moment in self._returns] or [self._last])
        if launch.expect and plan.output:
            size = buffer_sizes(launch.expect, self._ranks)[1]
            buffer = self._memory.named(self._rank, plan.output.region)
            self._snapshots.outputs[launch.number, self._rank] = _contents(buffer, plan.output.offset, size)
            self._access(action, "read", buffer, plan.output.offset, size)
        self._snapshots.finished.add((launch.number, self._rank))
        self._learn(self._returns)
        self._returns = []
        self.start_next_launch()

    def _learn(self, moments: list[Moment]) -> None:
        self._learnt = self._ordering.learn(self._learnt, moments)

    def _act(self, operation: str, after: list[int]) -> int:
        edges = [after_finish(action) for action in after]
        self._last = self._recorder.add_action(("host", operation, "host"), self._instance, None, -1, edges)
        return self._last

    def _access(self, action: int, mode: AccessMode, buffer: Buffer, offset: int, length: int) -> None:
        if length:
            self._recorder.add_access(action, mode, "host", buffer.id, offset, length)


def _contents(buffer: Buffer, offset: int, size: int) -> Content:
    size = min(size, buffer.size - offset)
    return content_of(buffer.read(offset, size)) if size > 0 else []
