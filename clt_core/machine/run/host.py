"""A rank's host: it starts each launch, waits for the blocks, reads the output and rewrites the inputs."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from clt_core.ir.bound_case import BoundCaseIR, Buffer as Operand, Launch, RankLaunch, Segment
from clt_core.ir.collective_trace import AccessMode, Instance
from clt_core.ir.diagnostic import Diagnostic, Place
from clt_core.machine.memory.global_memory import Buffer, GlobalMemory, table_in
from clt_core.machine.memory.ranges import content_of
from clt_core.machine.memory.writes import HostWrite, Run
from clt_core.machine.order.cross_core import CrossCoreFlags
from clt_core.machine.order.happens_before import NOTHING_FENCED, OUTSIDE, Learnt, Moment, Ordering
from clt_core.machine.record.edges import after_finish
from clt_core.machine.record.recorder import Recorder
from clt_core.machine.run.proof import Snapshots
from clt_core.machine.run.scalar_access import Tables
from clt_core.values.content import Content, is_payload

StartCore = Callable[[Instance, RankLaunch, CrossCoreFlags, Learnt | None, int], None]
"""Starts a core with its rank's flags and what its host knows, after the host's action."""


class HostBarrier:
    """Where all hosts meet. The last to arrive lets them all go on, so none of them ever sleeps."""

    def __init__(self, ranks: int) -> None:
        self._ranks = ranks
        self._arrived: list[tuple[Moment, Callable[[Moment], None]]] = []

    def arrive(self, moment: Moment, join: Callable[[list[Moment]], Moment], go_on: Callable[[Moment], None]) -> None:
        self._arrived.append((moment, go_on))
        if len(self._arrived) == self._ranks:
            arrived, self._arrived = sorted(self._arrived, key=lambda each: each[0].rank), []
            met = join([moment for moment, _ in arrived])
            for _, release in arrived:
                release(met)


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
        barrier: HostBarrier,
        notifies: deque[Moment],
    ) -> None:
        self._rank, self._recorder, self._memory = rank, recorder, memory
        self._barrier, self._notifies = barrier, notifies
        self._ordering, self._tables, self._snapshots, self._start_core = ordering, tables, snapshots, start_core
        self._all_launches, self._launches = case.launches, iter(case.launches)
        self._launch: Launch = case.launches[0]
        self._instance = -1
        self._last = -1  # its latest action
        self._learnt: Learnt | None = None
        self._originals: dict[str, Buffer] = {}
        self._returns: list[Moment] = []
        self._awaits_notifies = False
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
        self._note_given()
        self._learn([self._moment(action, None)])
        if launch.barrier_before:
            self._meet(self._start_cores)
        else:
            self._start_cores()

    def _note_given(self) -> None:
        """Inputs and earlier outputs as an operation finds them, which is before the first of its launches."""
        launch, rank = self._launch, self._rank
        if launch.number > 1 and not self._all_launches[launch.number - 2].last_piece:
            return
        last = launch
        while not last.last_piece:
            last = self._all_launches[last.number]
        if last.expect:
            plan = last.ranks[rank]
            given = {output.name: self._read(output) for output in plan.outputs}
            self._snapshots.given[last.number, rank] = given | {each.name: self._given(each) for each in plan.inputs}

    def _given(self, operand: Operand) -> Content:
        """The caller's data, whatever a rank that is ahead has done to it since; or else an earlier result."""
        written = _contents(self._as_written(operand.region), operand) if operand.size else []
        return written if is_payload(written) else self._read(operand)

    def _read(self, operand: Operand) -> Content:
        return _contents(self._memory.named(self._rank, operand.region), operand) if operand.size else []

    def _start_cores(self) -> None:
        plan, action = self._launch.ranks[self._rank], self._last
        self.flags = CrossCoreFlags(self._ordering)
        for block in range(plan.blocks):
            for sub_block in range(plan.sub_blocks):
                who = self._recorder.add_instance(self._launch.number, self._rank, block, sub_block)
                self.flags.join(who)
                self._start_core(who, plan, self.flags, self._learnt, action)
        if not plan.blocks * plan.sub_blocks:
            self._kernel_returned()

    def core_returned(self, moment: Moment) -> None:
        plan = self._launch.ranks[self._rank]
        self._returns.append(moment)
        if len(self._returns) == plan.blocks * plan.sub_blocks:
            self._kernel_returned()

    def _kernel_returned(self) -> None:
        self._awaits_notifies = True
        self.take_notifies()

    def take_notifies(self) -> bool:
        """Goes on, if the kernel has returned and the notifies that follow it are there."""
        wanted = self._launch.ranks[self._rank].notifies
        if not self._awaits_notifies or len(self._notifies) < wanted:
            return False
        self._awaits_notifies = False
        moments, self._returns = [*self._returns, *(self._notifies.popleft() for _ in range(wanted))], []
        after = [moment.action for moment in moments] or [self._last]
        self._learn(moments)
        if self._launch.barrier_after:
            self._act("returned", after)
            self._meet(lambda: self._finish_launch([self._last]))
        else:
            self._finish_launch(after)
        return True

    def missing_notifies(self) -> Diagnostic | None:
        if not self._awaits_notifies:
            return None
        number, rank = self._launch.number, self._rank
        wanted = self._launch.ranks[rank].notifies
        message = (
            f"after launch {number}, rank {rank}'s host waits for {wanted} notifies, and got {len(self._notifies)}"
        )
        return Diagnostic("deadlock", "error", message, (Place("wait for notifies", number, rank, pipe="host"),))

    def _meet(self, go_on: Callable[[], None]) -> None:
        def join(arrivals: list[Moment]) -> Moment:
            action = self._act("barrier", [moment.action for moment in arrivals])
            return self._moment(action, self._ordering.learn(None, arrivals))

        def release(met: Moment) -> None:
            if self._last != met.action:
                self._act("barrier", [met.action])
            self._learn([met])
            go_on()

        self._barrier.arrive(self._moment(self._last, self._learnt), join, release)

    def _moment(self, action: int, learnt: Learnt | None) -> Moment:
        return Moment(action, OUTSIDE, self._rank, self._launch.number, NOTHING_FENCED, -1, learnt)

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
        """A region with only the host's writes."""
        if region not in self._originals:
            self._originals[region] = Buffer(-1, self._memory.named(self._rank, region).region, 1)
        return self._originals[region]

    def _finish_launch(self, after: list[int]) -> None:
        action, outputs = self._act("finish", after), self._launch.ranks[self._rank].outputs
        self._snapshots.found[self._launch.number, self._rank] = {each.name: self._read(each) for each in outputs}
        for output in outputs:
            if output.size:
                self._access(action, "read", self._memory.named(self._rank, output.region), output.offset, output.size)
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


def _contents(buffer: Buffer, operand: Operand) -> Content:
    return content_of(buffer.read(operand.offset, operand.size))
